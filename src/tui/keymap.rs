//! The one list of keys. It drives dispatch, the footer and the help, and a test holds the README to it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use self::Key::{Char, Code, Ctrl};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Motion),
    Left,
    Right,
    OtherPane,
    PreviousSection,
    NextSection,
    ToggleNames,
    ToggleSizes,
    Search,
    Open,
    Back,
    ToggleUnsupported,
    Mark,
    ToggleDifferences,
    Copy,
    Save,
    Reload,
    Help,
    Quit,
    Interrupt,
    Suspend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Lines(isize),
    Pages(isize),
    First,
    Last,
}

impl Motion {
    /// Where the motion leads from `position`, in a list whose last position is `last`.
    pub fn apply(self, position: usize, last: usize, page: usize) -> usize {
        match self {
            Self::Lines(lines) => position.saturating_add_signed(lines),
            Self::Pages(pages) => position.saturating_add_signed(pages * page.max(1).cast_signed()),
            Self::First => 0,
            Self::Last => last,
        }
        .min(last)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Code(KeyCode),
}

/// Keys that belong together, and one line of help.
pub struct Binding {
    pub keys: &'static [(Key, Action)],
    pub help: &'static str,
    pub hint: Option<Hint>,
}

/// A binding's place in the footer.
pub struct Hint {
    /// How many of the binding's keys are shown.
    keys: usize,
    pub label: &'static str,
    /// A narrow footer drops the highest first.
    pub rank: u8,
    pub when: When,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    Comparing,
    /// There is a filter or a mark to clear.
    Narrowed,
}

const fn hint(keys: usize, label: &'static str, rank: u8, when: When) -> Option<Hint> {
    Some(Hint {
        keys,
        label,
        rank,
        when,
    })
}

const UP: Action = Action::Move(Motion::Lines(-1));
const DOWN: Action = Action::Move(Motion::Lines(1));
const FIRST: Action = Action::Move(Motion::First);
const LAST: Action = Action::Move(Motion::Last);

#[rustfmt::skip]
pub static KEYMAP: &[Binding] = &[
    Binding { keys: &[(Code(KeyCode::Up), UP), (Code(KeyCode::Down), DOWN), (Char('k'), UP), (Char('j'), DOWN)],
        help: "move; another device keeps the selected attribute", hint: hint(2, "move", 5, When::Always) },
    Binding { keys: &[(Code(KeyCode::PageUp), Action::Move(Motion::Pages(-1))),
                      (Code(KeyCode::PageDown), Action::Move(Motion::Pages(1)))],
        help: "move by a page", hint: None },
    Binding { keys: &[(Code(KeyCode::Home), FIRST), (Code(KeyCode::End), LAST), (Char('g'), FIRST), (Char('G'), LAST)],
        help: "first and last row", hint: None },
    Binding { keys: &[(Code(KeyCode::Left), Action::Left), (Code(KeyCode::Right), Action::Right),
                      (Char('h'), Action::Left), (Char('l'), Action::Right), (Code(KeyCode::Tab), Action::OtherPane)],
        help: "fold the tree; cross between panes and compared devices", hint: hint(2, "pane", 6, When::Always) },
    Binding { keys: &[(Char('['), Action::PreviousSection), (Char(']'), Action::NextSection)],
        help: "previous and next section", hint: hint(2, "section", 9, When::Always) },
    Binding { keys: &[(Char('/'), Action::Search)],
        help: "search extensions and attributes; Enter keeps the filter", hint: hint(1, "search", 3, When::Always) },
    Binding { keys: &[(Code(KeyCode::Esc), Action::Back)],
        help: "clear the filter, or else the marks", hint: hint(1, "clear", 2, When::Narrowed) },
    Binding { keys: &[(Char('c'), Action::ToggleNames)],
        help: "switch between plain words and CL_ names with exact numbers", hint: hint(1, "CL names", 4, When::Always) },
    Binding { keys: &[(Char('u'), Action::ToggleSizes)],
        help: "switch the sizes alone", hint: hint(1, "sizes", 8, When::Always) },
    Binding { keys: &[(Code(KeyCode::Enter), Action::Open)],
        help: "the whole of a value; run the diagnosis", hint: None },
    Binding { keys: &[(Char('a'), Action::ToggleUnsupported)],
        help: "also list what the device does not support", hint: hint(1, "all", 10, When::Always) },
    Binding { keys: &[(Char(' '), Action::Mark)],
        help: "mark a device, to compare it side by side", hint: hint(1, "compare", 7, When::Always) },
    Binding { keys: &[(Char('d'), Action::ToggleDifferences)],
        help: "hide the rows on which the compared devices agree", hint: hint(1, "differences", 2, When::Comparing) },
    Binding { keys: &[(Char('y'), Action::Copy)],
        help: "copy the exact value, through the terminal (OSC 52)", hint: hint(1, "copy", 11, When::Always) },
    Binding { keys: &[(Char('s'), Action::Save)],
        help: "save a snapshot", hint: hint(1, "save", 12, When::Always) },
    Binding { keys: &[(Char('r'), Action::Reload)],
        help: "probe again, or read the file again", hint: None },
    Binding { keys: &[(Char('?'), Action::Help)],
        help: "help", hint: hint(1, "help", 0, When::Always) },
    Binding { keys: &[(Char('q'), Action::Quit), (Ctrl('c'), Action::Interrupt)],
        help: "quit", hint: hint(1, "quit", 1, When::Always) },
    Binding { keys: &[(Ctrl('z'), Action::Suspend)],
        help: "suspend", hint: None },
];

pub fn action(event: KeyEvent) -> Option<Action> {
    // Windows reports AltGr, which many keyboards need for `[` and `]`, as Ctrl and Alt together.
    let held = event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
    let pressed = match event.code {
        KeyCode::Char(c) if held == KeyModifiers::CONTROL => Ctrl(c),
        KeyCode::Char(c) => Char(c),
        KeyCode::BackTab => Code(KeyCode::Tab),
        code => Code(code),
    };
    KEYMAP
        .iter()
        .flat_map(|binding| binding.keys)
        .find(|(key, _)| *key == pressed)
        .map(|(_, action)| *action)
}

impl Key {
    pub fn name(self) -> String {
        let name = match self {
            Char(' ') => "space",
            Char(c) => return c.to_string(),
            Ctrl(c) => return format!("Ctrl-{}", c.to_ascii_uppercase()),
            Code(KeyCode::Up) => "↑",
            Code(KeyCode::Down) => "↓",
            Code(KeyCode::Left) => "←",
            Code(KeyCode::Right) => "→",
            Code(KeyCode::PageUp) => "PgUp",
            Code(KeyCode::PageDown) => "PgDn",
            Code(code) => return format!("{code:?}"),
        };
        name.to_owned()
    }
}

impl Binding {
    pub fn key_names(&self) -> Vec<String> {
        self.keys.iter().map(|(key, _)| key.name()).collect()
    }

    /// The keys as the footer shows them.
    pub fn hinted_keys(&self) -> String {
        self.key_names()[..self.hint.as_ref().map_or(0, |hint| hint.keys)].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        let keys: Vec<_> = KEYMAP
            .iter()
            .flat_map(|binding| binding.keys)
            .map(|(key, _)| key)
            .collect();
        for (position, key) in keys.iter().enumerate() {
            assert!(!keys[..position].contains(key), "{key:?} is bound twice");
        }
    }

    #[test]
    fn the_readme_has_the_keymap() {
        let row = |binding: &Binding| {
            format!(
                "| `{}` | {} |\n",
                binding.key_names().join("` `"),
                binding.help
            )
        };
        let table = format!(
            "| key | action |\n| --- | --- |\n{}\n",
            KEYMAP.iter().map(row).collect::<String>()
        );
        assert!(
            include_str!("../../README.md").contains(&table),
            "README.md should have:\n{table}"
        );
    }
}
