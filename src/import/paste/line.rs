//! A line of the file, with what is known about how it was pasted.

use crate::import::format::{LineFormat, ReportLine, Separator};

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

    pub fn append(&mut self, joint: &str, rest: &Self) {
        self.text.push_str(joint);
        self.text.push_str(&rest.text);
        self.width.columns += rest.width.columns;
        self.width.characters += rest.width.characters;
        self.end = rest.end;
    }

    /// What the line is in each format that recognises it.
    pub fn entries(&self, formats: &[&LineFormat]) -> impl Iterator<Item = ReportLine<'_>> {
        formats
            .iter()
            .filter_map(|format| (format.recognize)(self.trimmed()))
    }

    /// Whether the line is an entry of its own, rather than the rest of the line above.
    pub fn begins_entry(&self, formats: &[&LineFormat]) -> bool {
        let text = self.trimmed();
        if text.contains("\" :") || text.contains("\":") {
            // JSON that is laid out over many lines has each key on an indented line of its own.
            return self.text.starts_with("  ") && text.starts_with('"');
        }
        let has_columns = text.contains("   ") || text.contains('\t');
        if has_columns && text.starts_with(char::is_uppercase) {
            return true;
        }
        // An error that names its query may be broken just before that name.
        let ends_error = text.contains(" : ") && text.contains('>') && !text.contains('<');
        let is_labelled =
            |entry: ReportLine| !entry.has_common_label() || entry.separator != Separator::Space;
        !ends_error && self.entries(formats).any(is_labelled)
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
