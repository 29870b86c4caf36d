//! Styles from the terminal's own palette, on its own background.

use ratatui::style::{Color, Modifier, Style};

use crate::present::Tone;

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    /// Without colours none may be set at all: crossterm would reset the cell, and with it the selection.
    pub colors: bool,
}

impl Theme {
    pub const SELECTED: Style = Style::new().add_modifier(Modifier::REVERSED);
    pub const FAINT: Style = Style::new().add_modifier(Modifier::DIM);
    pub const STRONG: Style = Style::new().add_modifier(Modifier::BOLD);

    pub fn tone(self, tone: Tone) -> Style {
        match tone {
            Tone::Plain => Style::new(),
            Tone::Title => Self::STRONG,
            Tone::Heading => self.color(Color::Blue).bold(),
            Tone::Faint => Self::FAINT,
            Tone::Good => self.color(Color::Green),
            // Yellow cannot be read on white.
            Tone::Warning => self.color(Color::Magenta),
            Tone::Bad => self.color(Color::Red),
        }
    }

    pub fn found(self) -> Style {
        self.color(Color::Green).bold().underlined()
    }

    pub fn different(self) -> Style {
        self.tone(Tone::Warning).bold()
    }

    pub fn border(self, focused: bool) -> Style {
        if focused {
            self.color(Color::Blue)
        } else {
            Self::FAINT
        }
    }

    /// The cursor's row. Only the pane with the focus shows a bar.
    pub fn cursor(focused: bool) -> Style {
        if focused {
            Self::SELECTED
        } else {
            Self::STRONG
        }
    }

    fn color(self, color: Color) -> Style {
        if self.colors {
            Style::new().fg(color)
        } else {
            Style::new()
        }
    }
}
