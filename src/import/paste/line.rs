//! A line of the file, with what is known about how it was pasted.

/// A line that is not blank.
#[derive(Clone, Default)]
pub struct TextLine {
    /// Its number in the file, counted from 1.
    pub number: usize,
    pub text: String,
    /// How wide it was before its quoting and its prefix were removed.
    pub width: LineWidth,
    /// How many code fences stand between the previous line and this one.
    pub fences_before: usize,
    /// True for the first line of each host or process, in a file that mingles several.
    pub starts_stream: bool,
    pub end: LineEnd,
}

/// Whether anything may be missing at the end of a line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LineEnd {
    #[default]
    Whole,
    /// The file ends here without a line break.
    EndOfFile,
    /// The line reaches the edge at which lines were cut.
    Cut,
}

/// A window measures a line in columns, whereas `cut -c` counts a tab as one character.
#[derive(Clone, Copy, Default)]
pub struct LineWidth {
    pub columns: usize,
    pub characters: usize,
}

impl TextLine {
    pub fn trimmed(&self) -> &str {
        self.text.trim()
    }
}

impl LineWidth {
    pub fn of(text: &str) -> Self {
        const TAB_STOP: usize = 8;
        let mut width = Self::default();
        for character in text.chars() {
            width.characters += 1;
            width.columns += match character {
                '\t' => TAB_STOP - width.columns % TAB_STOP,
                _ => 1,
            };
        }
        width
    }
}
