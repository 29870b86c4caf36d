//! How a format with one entry to a line describes itself.
//!
//! The shared reading code knows a format only through a [`LineFormat`], so all that is particular
//! to a program stays in its own file under `formats/`.

use super::fact::Fact;
use super::values::ConstantWords;
use crate::catalog::{Kind, QueryId};
use crate::snapshot::{Loader, Origin};

/// Reads the text of one value in a format's own spelling. `None` means that it is not understood.
pub type ValueReader = fn(QueryId, &str) -> Option<Fact>;

pub struct LineFormat {
    pub origin: Origin,
    /// Says what a line means, if it is one of this format's. The line comes without indentation.
    pub recognize: fn(&str) -> Option<ReportLine<'_>>,
    pub read_value: ValueReader,
    /// Words with which only a line of this format begins, so that whatever precedes them was added.
    pub line_starts: &'static [&'static str],
    pub arrangement: Arrangement,
    /// Queries that the program prints for every platform, in its order.
    pub platform_order: &'static [QueryId],
    /// Queries that the program prints for every device, in its order. The first one begins a
    /// device and the last one ends it. When one is missing, lines were cut out.
    pub device_order: &'static [QueryId],
    /// True when the program prints more after its last device, so that a report without that was cut off.
    pub has_appendix: bool,
    /// True when a label followed by a single space is more likely a sentence than an entry.
    pub has_value_column: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    /// One program prints it, always in the same order.
    Fixed,
    /// It has only the names of platforms and devices.
    NamesOnly,
    /// Many programs print it, each with its own choice and order of queries.
    AnyOrder,
}

/// What a label stands for.
#[derive(Clone, Copy)]
pub enum LineMeaning {
    Query(QueryId),
    /// A platform's query before the first device, and a device's query after that.
    PlatformOrDevice(QueryId, QueryId),
    /// Several queries, with this character between their values.
    Parts(char, &'static [QueryId]),
    /// Queries whose values the function works out. An error in the line is that of the given query.
    Derived(QueryId, fn(&str) -> Option<Vec<Fact>>),
    /// One number of a list that has a line for each of its numbers.
    Element(QueryId),
    /// A bitfield, with a yes or a no for each bit on the lines below.
    Flags(QueryId, &'static FlagLabels),
    /// A bitfield for which the program leaves out some bits, so that its value stays unknown.
    PartialFlags(&'static FlagLabels),
    PlatformCount(usize),
    DeviceCount(usize),
    /// The heading of the platform with this index. Its value, if it has one, is the name.
    Platform(usize),
    /// The heading of the device with this index. Its value, if it has one, is the name.
    Device(usize),
    /// A device's heading whose number, if it has one, cannot be relied on.
    NextDevice,
    /// The start of a list of devices that the machine does not have.
    AbsentDevices,
    /// A line of the part after the last platform, which may name platforms and devices again.
    Appendix {
        names_follow: bool,
    },
    /// One of the facts about the loader. The function picks its place.
    Loader(fn(&mut Loader) -> &mut Option<String>),
    /// A line that only groups or underlines others.
    Decoration,
    /// A line of this format that stands for no query.
    Other,
}

/// The lines below the heading of a bitfield.
pub struct FlagLabels {
    /// Each line's label with the constant that it stands for, in the order of printing.
    pub flags: ConstantWords,
    /// How many of them, counted from the first, every version of the program prints.
    pub required: usize,
}

/// What stands between a label and its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    /// A tab or several spaces, as in a table.
    Column,
    Colon,
    /// A single space, as in a sentence.
    Space,
}

/// A line that a format has recognised.
#[derive(Clone, Copy)]
pub struct ReportLine<'a> {
    pub label: &'a str,
    pub value: &'a str,
    pub meaning: LineMeaning,
    pub separator: Separator,
    pub tag: Option<OwnerTag<'a>>,
    /// True when other formats have such lines too, so that this one proves little.
    pub is_ambiguous: bool,
}

/// A mark on a line that says which platform and device it belongs to.
#[derive(Clone, Copy)]
pub struct OwnerTag<'a> {
    /// The platform's `CL_PLATFORM_ICD_SUFFIX_KHR`, which two platforms may share.
    pub suffix: &'a str,
    pub platform: Option<usize>,
    pub device: Option<usize>,
}

impl LineFormat {
    pub fn first_device_query(&self) -> Option<QueryId> {
        self.device_order.first().copied()
    }

    pub fn last_device_query(&self) -> Option<QueryId> {
        self.device_order.last().copied()
    }
}

impl LineMeaning {
    /// The query that the line answers, or the first one if it answers several.
    pub fn query(self) -> Option<QueryId> {
        match self {
            Self::Query(id) | Self::Derived(id, _) | Self::Element(id) | Self::Flags(id, _) => {
                Some(id)
            }
            Self::Parts(_, ids) => ids.first().copied(),
            _ => None,
        }
    }
}

impl FlagLabels {
    pub const fn all_required(flags: ConstantWords) -> Self {
        let required = flags.len();
        Self { flags, required }
    }
}

impl<'a> ReportLine<'a> {
    /// `rest` is all that follows the label.
    pub fn new(label: &'a str, rest: &'a str, meaning: LineMeaning) -> Self {
        let is_in_column = rest.is_empty() || find_column_break(rest) == Some(0);
        Self {
            label,
            value: rest.trim(),
            meaning,
            separator: if is_in_column {
                Separator::Column
            } else {
                Separator::Space
            },
            tag: None,
            is_ambiguous: false,
        }
    }

    /// `rest` is all that follows the colon after the label.
    pub fn after_colon(label: &'a str, rest: &'a str, meaning: LineMeaning) -> Self {
        let mut line = Self::new(label, rest, meaning);
        if line.separator == Separator::Space {
            line.separator = Separator::Colon;
        }
        line
    }

    /// Whether the label is a single word such as `Name`, which any program may print.
    pub fn has_common_label(&self) -> bool {
        !self.label.is_empty() && self.label.bytes().all(|byte| byte.is_ascii_alphabetic())
    }

    /// Whether the value is free text, in which no mistake would show.
    pub fn is_free_text(&self) -> bool {
        matches!(self.meaning, LineMeaning::Query(id) if matches!(id.kind, Kind::Text))
    }
}

/// Where the first run of spaces begins that is wider than the space between two words.
pub fn find_column_break(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    (0..bytes.len()).find(|&start| matches!(bytes[start..], [b'\t', ..] | [b' ', b' ' | b'\t', ..]))
}
