//! The explorer's styles, from the terminal's own palette and on its own background.
//!
//! Each colour has one meaning, and a sign or a word always says the same. Text uses only colours
//! that can be read on both dark and light backgrounds, which rules out plain blue, cyan and yellow.

use ratatui::style::{Color, Modifier, Style};

use crate::document::Tone;

/// The bright blue of the palette. It marks headings and where the user is, and draws the bars.
const ACCENT: Color = Color::LightBlue;

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    /// Without colours, none may be set at all: crossterm would reset the cell and lose the selection.
    pub colors: bool,
}

impl Theme {
    pub const PLAIN: Style = Style::new();
    pub const FAINT: Style = Style::new().add_modifier(Modifier::DIM);
    pub const STRONG: Style = Style::new().add_modifier(Modifier::BOLD);

    pub fn tone(self, tone: Tone) -> Style {
        match tone {
            Tone::Plain => Self::PLAIN,
            Tone::Title | Tone::Heading => Self::STRONG,
            Tone::Faint => Self::FAINT,
            Tone::Good => self.color(Color::Green),
            Tone::Warning => self.color(Color::Magenta),
            Tone::Bad => self.color(Color::Red),
        }
    }

    pub fn accent(self) -> Style {
        self.color(ACCENT)
    }

    /// The letters that a search matched.
    pub fn found(self) -> Style {
        Self::STRONG.underlined()
    }

    /// The sign for a yes or a no.
    pub fn answer(self, answer: bool) -> Style {
        match answer {
            true => self.tone(Tone::Good).bold(),
            false => self.tone(Tone::Bad),
        }
    }

    pub fn border(self, has_focus: bool) -> Style {
        if has_focus {
            self.accent()
        } else {
            Self::FAINT
        }
    }

    fn color(self, color: Color) -> Style {
        if self.colors {
            Style::new().fg(color)
        } else {
            Self::PLAIN
        }
    }
}
