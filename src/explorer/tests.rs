//! No sequence of keys and no size of window may panic. `tests/explorer` looks at what is on the screen.

use std::sync::Arc;

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use proptest::prelude::*;
use ratatui::backend::TestBackend;

use super::health::MachineHealth;
use super::keymap::{self, Keystroke};
use super::messages::FilesRead;
use super::overview::{FleetRecord, Overview};
use super::views::PaneContent;
use super::{App, OpenedSource, Sources, Theme, Update, draw};
use crate::document::View;
use crate::document::rows::AttributeRow;
use crate::snapshot::{Driver, DriverStatus, Snapshot};

/// The rows that the explorer has for a machine with one device, to hold against the commands' answers.
pub fn rows_of_only_device(machine: &Snapshot) -> Vec<AttributeRow> {
    let mut source = OpenedSource::this_machine("here");
    source.finish(machine.clone());
    let sources = Sources::new(
        vec![source],
        Box::new(|_| Err("there is no file".to_owned())),
    );
    let mut app = App::new(sources, View::PLAIN, Theme { colors: true }, Vec::new());
    // Every digest is put into words on the way.
    for _ in 0..app.table.sections.len() {
        draw_at(&mut app, 120, 60);
        app.handle(&key(']'));
    }
    app.table.sheet.rows.clone()
}

fn sample() -> Snapshot {
    crate::import::sample().unwrap()
}

/// A file with a broken driver, an unreadable file, and this machine before its first result.
fn app() -> App {
    let mut broken = sample();
    broken.drivers.push(Driver {
        status: DriverStatus::NotLoaded,
        ..Driver::registered("gone.icd", "libgone.so".to_owned())
    });
    let mut record = FleetRecord::default();
    record.add(
        "a 显卡",
        Some(&broken),
        Arc::new(MachineHealth::of(&broken)),
    );
    let unreadable = MachineHealth::of_unreadable_file("cannot read b.json");
    record.add("b", None, Arc::new(unreadable));
    let list = vec![
        OpenedSource::file("a 显卡.json".into(), "a 显卡".into()),
        OpenedSource::file("b.json".into(), "b".into()),
        OpenedSource::this_machine("here"),
    ];
    let sources = Sources::new(list, Box::new(|_| Err("few files are kept".to_owned())));
    let mut app = App::new(sources, View::PLAIN, Theme { colors: true }, Vec::new());
    app.update(Update::FilesRead(FilesRead {
        overview: Arc::new(Overview::new(record)),
        kept: [(0, Arc::new(broken))].into(),
        ..FilesRead::default()
    }));
    app
}

/// Returns whether the selected row is on the screen.
fn draw_at(app: &mut App, width: u16, height: u16) -> bool {
    let mut terminal = ratatui::Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| draw::screen(frame, app)).unwrap();
    match &app.content {
        PaneContent::DeviceList(list) => app.geometry.rows.contains(&list.cursor),
        _ => app.table.len() == 0 || app.geometry.rows.contains(&app.table.cursor),
    }
}

fn key(typed: char) -> Event {
    let code = match typed {
        '\n' => KeyCode::Enter,
        letter => KeyCode::Char(letter),
    };
    Event::Key(code.into())
}

#[test]
fn every_screen_draws_at_every_small_size() {
    let scripts = [
        "", "l", "?", "/image", "jjjs", "A", "Al", "G", "l\n", "jjjl", "t", "p", "e",
    ];
    for keys in scripts {
        let mut app = app();
        for typed in keys.chars() {
            app.handle(&key(typed));
        }
        for width in (0..24).chain([40, 69, 70]) {
            for height in (0..6).chain([10, 13, 14, 18]) {
                draw_at(&mut app, width, height);
            }
        }
        assert!(draw_at(&mut app, 80, 24), "{keys:?}");
    }
}

fn any_key() -> impl Strategy<Value = Event> {
    let mut codes = vec![KeyCode::Char('显'), KeyCode::Char('İ'), KeyCode::Backspace];
    for (key, _) in keymap::keystrokes() {
        match key {
            Keystroke::Char(letter) => codes.push(KeyCode::Char(letter)),
            Keystroke::Code(code) => codes.push(code),
            Keystroke::Ctrl(_) => {}
        }
    }
    prop::sample::select(codes).prop_map(|code| Event::Key(code.into()))
}

fn any_mouse_event() -> impl Strategy<Value = Event> {
    let kinds = prop::sample::select(vec![
        MouseEventKind::ScrollUp,
        MouseEventKind::ScrollDown,
        MouseEventKind::Down(MouseButton::Left),
    ]);
    (kinds, 0..100_u16, 0..30_u16).prop_map(|(kind, column, row)| {
        Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        })
    })
}

fn any_events() -> impl Strategy<Value = Vec<Event>> {
    prop::collection::vec(prop_oneof![6 => any_key(), 1 => any_mouse_event()], 60)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_selection_stays_in_view_while_devices_come_and_go(events in any_events()) {
        let mut app = app();
        let sample = sample();
        for (turn, event) in events.iter().enumerate() {
            app.handle(event);
            if turn % 7 == 0 {
                let mut found = sample.clone();
                found.platforms.truncate(turn % 3);
                app.update(Update::Probed(found));
            }
            prop_assert!(draw_at(&mut app, 80 + turn as u16, 24));
        }
    }
}
