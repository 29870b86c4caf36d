//! No sequence of keys and no size of window may panic. `tests/explorer` looks at what is on the screen.

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use proptest::prelude::*;
use ratatui::backend::TestBackend;

use super::keymap::{KEYMAP, Key};
use super::{App, Source, Theme, Update, draw};
use crate::model::Snapshot;
use crate::present::View;

fn sample() -> Snapshot {
    crate::files::sample().unwrap()
}

fn app() -> App {
    let sources = vec![
        Source::new("a 显卡.json".into(), sample()),
        Source::live("here".into()),
    ];
    App::new(sources, View::PLAIN, Theme { colors: true }, Vec::new())
}

/// Returns whether the selected row is on the screen.
fn draw_at(app: &mut App, width: u16, height: u16) -> bool {
    let mut terminal = ratatui::Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| draw::screen(frame, app)).unwrap();
    app.table.len() == 0 || app.geometry.table_lines.contains(&Some(app.table.cursor))
}

#[test]
fn every_screen_draws_at_every_small_size() {
    for keys in ["", "l", "?", "/image", "s", " jj l", "G", "l\n", "jjjl"] {
        let mut app = app();
        for key in keys.chars() {
            app.handle(&Event::Key(
                if key == '\n' {
                    KeyCode::Enter
                } else {
                    KeyCode::Char(key)
                }
                .into(),
            ));
        }
        for width in (0..24).chain([40, 69, 70]) {
            for height in (0..8).chain([13, 14]) {
                draw_at(&mut app, width, height);
            }
        }
        assert!(draw_at(&mut app, 80, 24), "{keys:?}");
    }
}

fn event() -> impl Strategy<Value = Event> {
    let keys = KEYMAP
        .iter()
        .flat_map(|binding| binding.keys)
        .filter_map(|(key, _)| match key {
            Key::Char(c) => Some(KeyCode::Char(*c)),
            Key::Code(code) => Some(*code),
            Key::Ctrl(_) => None,
        });
    let keys: Vec<_> = keys
        .chain([KeyCode::Char('显'), KeyCode::Char('İ'), KeyCode::Backspace])
        .collect();
    let buttons = vec![
        MouseEventKind::ScrollUp,
        MouseEventKind::ScrollDown,
        MouseEventKind::Down(MouseButton::Left),
    ];
    let mouse =
        (prop::sample::select(buttons), 0..100_u16, 0..30_u16).prop_map(|(kind, column, row)| {
            Event::Mouse(MouseEvent {
                kind,
                column,
                row,
                modifiers: KeyModifiers::NONE,
            })
        });
    prop_oneof![6 => prop::sample::select(keys).prop_map(|code| Event::Key(code.into())), 1 => mouse]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_selection_stays_in_view_while_devices_come_and_go(events in prop::collection::vec(event(), 60)) {
        let (mut app, sample) = (app(), sample());
        for (turn, event) in events.iter().enumerate() {
            app.handle(event);
            if turn % 7 == 0 {
                let mut found = sample.clone();
                found.platforms.truncate(turn % 3);
                app.update(1, Update::Loaded(found));
            }
            prop_assert!(draw_at(&mut app, 80 + turn as u16, 24));
        }
    }
}
