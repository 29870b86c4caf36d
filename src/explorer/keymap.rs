//! The one list of keys.
//!
//! It decides what a key does, and the footer, the help and the man page are made from it. A test
//! compares the table in the manual with it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use self::Keystroke::{Char, Code, Ctrl};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Motion),
    /// The wheel was turned over the right pane, by this many lines.
    Scroll(isize),
    /// The row at this position of the right pane was clicked.
    Choose(usize),
    Left,
    Right,
    OtherPane,
    PreviousSection,
    NextSection,
    GoToExtensions,
    GoToOverview,
    GoToProblem,
    ToggleList,
    ToggleNames,
    ToggleSizes,
    ToggleUnsupported,
    ToggleDifferences,
    Search,
    Open,
    Back,
    Mark,
    MarkAll,
    Measure,
    Copy,
    CopyReport,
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
        let target = match self {
            Self::Lines(lines) => position.saturating_add_signed(lines),
            Self::Pages(pages) => position.saturating_add_signed(pages * page.max(1).cast_signed()),
            Self::First => 0,
            Self::Last => last,
        };
        target.min(last)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keystroke {
    Char(char),
    Ctrl(char),
    Code(KeyCode),
}

/// Keys that belong together, and one line of help for them.
pub struct Binding {
    pub keys: &'static [(Keystroke, Action)],
    pub help: &'static str,
    /// What the footer says about them in each situation in which it mentions them.
    pub hints: &'static [FooterHint],
}

pub struct FooterHint {
    pub label: &'static str,
    /// A narrow footer leaves out the hints with the highest numbers first.
    pub priority: u8,
    pub situation: Situation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Situation {
    Always,
    /// The right pane shows the table.
    Table,
    /// The table has a column for each of several devices.
    Columns,
    /// The tree's cursor is on a device, and there is another to compare it with.
    CanCompare,
    /// The right pane shows the list of devices.
    DeviceList,
    /// There is a search or a mark to clear.
    Narrowed,
    /// The table has a device of this machine.
    CanMeasure,
    /// There is a problem or a warning.
    Trouble,
    /// `y` would copy the fix for a problem.
    FixInView,
    /// The table has the rows of the user's program.
    Builds,
    /// One of those rows is selected.
    BuildRow,
}

const fn hint(label: &'static str, priority: u8, situation: Situation) -> FooterHint {
    FooterHint {
        label,
        priority,
        situation,
    }
}

const UP: Action = Action::Move(Motion::Lines(-1));
const DOWN: Action = Action::Move(Motion::Lines(1));
const PAGE_UP: Action = Action::Move(Motion::Pages(-1));
const PAGE_DOWN: Action = Action::Move(Motion::Pages(1));
const FIRST: Action = Action::Move(Motion::First);
const LAST: Action = Action::Move(Motion::Last);

#[rustfmt::skip]
pub static KEYMAP: &[Binding] = {
    use Situation::*;
    &[
    Binding { keys: &[(Code(KeyCode::Up), UP), (Code(KeyCode::Down), DOWN), (Char('k'), UP), (Char('j'), DOWN)],
        help: "move; the selected attribute stays selected on another device", hints: &[hint("move", 12, Always)] },
    Binding { keys: &[(Code(KeyCode::PageUp), PAGE_UP), (Code(KeyCode::PageDown), PAGE_DOWN)],
        help: "move by a page", hints: &[] },
    Binding { keys: &[(Code(KeyCode::Home), FIRST), (Code(KeyCode::End), LAST), (Char('g'), FIRST), (Char('G'), LAST)],
        help: "go to the first or the last row", hints: &[] },
    Binding { keys: &[(Code(KeyCode::Left), Action::Left), (Code(KeyCode::Right), Action::Right),
                      (Char('h'), Action::Left), (Char('l'), Action::Right), (Code(KeyCode::Tab), Action::OtherPane)],
        help: "fold the tree, go to the other pane, or scroll the columns", hints: &[hint("pane", 3, Always)] },
    Binding { keys: &[(Char('['), Action::PreviousSection), (Char(']'), Action::NextSection)],
        help: "go to the previous or next section; in the list, sort by another row",
        hints: &[hint("section", 8, Table), hint("attribute", 3, DeviceList)] },
    Binding { keys: &[(Char('e'), Action::GoToExtensions)],
        help: "go to the extensions", hints: &[hint("extensions", 14, Table)] },
    Binding { keys: &[(Char('o'), Action::GoToOverview)],
        help: "go to the Overview", hints: &[] },
    Binding { keys: &[(Char('p'), Action::GoToProblem)],
        help: "go to the next problem, with its cause and its fix", hints: &[hint("problems", 7, Trouble)] },
    Binding { keys: &[(Char('/'), Action::Search)],
        help: "search attributes and extensions; Enter keeps the filter", hints: &[hint("search", 4, Table)] },
    Binding { keys: &[(Code(KeyCode::Esc), Action::Back)],
        help: "leave the list, or clear the search, or clear the marks", hints: &[hint("clear", 2, Narrowed)] },
    Binding { keys: &[(Char('c'), Action::ToggleNames)],
        help: "switch between plain words and the CL_ queries with exact values", hints: &[hint("CL names", 10, Table)] },
    Binding { keys: &[(Char('u'), Action::ToggleSizes)],
        help: "show sizes in bytes or in KiB, MiB and GiB", hints: &[hint("sizes", 16, Table), hint("sizes", 9, DeviceList)] },
    Binding { keys: &[(Char('t'), Action::ToggleList)],
        help: "list all devices, sorted by the selected attribute", hints: &[hint("list", 13, Table), hint("table", 2, DeviceList)] },
    Binding { keys: &[(Code(KeyCode::Enter), Action::Open)],
        help: "show the whole of a value or a build's log; in the list, go to the device",
        hints: &[hint("device", 2, DeviceList), hint("log", 2, BuildRow)] },
    Binding { keys: &[(Char('a'), Action::ToggleUnsupported)],
        help: "also list what is folded, empty or not supported", hints: &[hint("all rows", 15, Table)] },
    Binding { keys: &[(Char(' '), Action::Mark)],
        help: "mark a device, to compare it side by side", hints: &[hint("compare", 11, CanCompare), hint("mark", 8, DeviceList)] },
    Binding { keys: &[(Char('A'), Action::MarkAll)],
        help: "mark all devices", hints: &[hint("mark all", 15, CanCompare)] },
    Binding { keys: &[(Char('d'), Action::ToggleDifferences)],
        help: "hide the rows on which the devices agree", hints: &[hint("differences", 11, Columns)] },
    Binding { keys: &[(Char('m'), Action::Measure)],
        help: "measure the speed of the devices that are shown", hints: &[hint("measure", 5, CanMeasure)] },
    Binding { keys: &[(Char('y'), Action::Copy)],
        help: "copy the exact value, a build's log or a problem's fix",
        hints: &[hint("copy fix", 9, FixInView), hint("copy", 17, Always)] },
    Binding { keys: &[(Char('Y'), Action::CopyReport)],
        help: "copy what is on screen as redacted Markdown, for a bug report", hints: &[hint("copy report", 6, Always)] },
    Binding { keys: &[(Char('s'), Action::Save)],
        help: "save a snapshot", hints: &[hint("save", 18, Always)] },
    Binding { keys: &[(Char('r'), Action::Reload)],
        help: "ask the drivers again, read the files again, or build the kernels again", hints: &[hint("build again", 2, Builds)] },
    Binding { keys: &[(Char('?'), Action::Help)],
        help: "show the keys and the signs", hints: &[hint("help", 0, Always)] },
    Binding { keys: &[(Char('q'), Action::Quit), (Ctrl('c'), Action::Interrupt)],
        help: "quit", hints: &[hint("quit", 1, Always)] },
    Binding { keys: &[(Ctrl('z'), Action::Suspend)],
        help: "suspend", hints: &[] },
    ]
};

/// Every key with its action.
pub fn keystrokes() -> impl Iterator<Item = (Keystroke, Action)> {
    KEYMAP.iter().flat_map(|binding| binding.keys).copied()
}

pub fn action(event: KeyEvent) -> Option<Action> {
    // Windows reports AltGr, which many keyboards need for `[` and `]`, as Ctrl and Alt together.
    let held = event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
    let pressed = match event.code {
        KeyCode::Char(letter) if held == KeyModifiers::CONTROL => Ctrl(letter),
        KeyCode::Char(letter) => Char(letter),
        KeyCode::BackTab => Code(KeyCode::Tab),
        code => Code(code),
    };
    let (_, action) = keystrokes().find(|(key, _)| *key == pressed)?;
    Some(action)
}

impl Keystroke {
    pub fn name(self) -> String {
        let name = match self {
            Char(' ') => "space",
            Char(letter) => return letter.to_string(),
            Ctrl(letter) => return format!("Ctrl-{}", letter.to_ascii_uppercase()),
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

    /// The keys as the footer shows them: a pair such as `↑↓`, or else the first key.
    pub fn hinted_keys(&self) -> String {
        match self.keys {
            [(first, _), (second @ (Char(_) | Code(_)), _), ..] => first.name() + &second.name(),
            _ => self.keys[0].0.name(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        let keys: Vec<_> = keystrokes().map(|(key, _)| key).collect();
        for (position, key) in keys.iter().enumerate() {
            assert!(!keys[..position].contains(key), "{key:?} is bound twice");
        }
    }

    #[test]
    fn the_manual_has_the_keymap() {
        let mut table = "| key | action |\n| --- | --- |\n".to_owned();
        for binding in KEYMAP {
            let keys = binding.key_names().join("` `");
            table += &format!("| `{keys}` | {} |\n", binding.help);
        }
        assert!(
            include_str!("../../docs/explorer.md").contains(&(table.clone() + "\n")),
            "docs/explorer.md should have:\n{table}"
        );
    }
}
