//! The sections into which a table's rows fall.

use std::sync::Arc;

use crate::catalog::{QueryId, Section};

pub const IMAGE_FORMATS: &str = "Image formats";

#[derive(Clone, Debug)]
pub enum RowSection {
    /// The build of the user's program, or one of its kernels, as the title says.
    Kernels {
        title: Arc<str>,
    },
    /// The rows that answer the most common questions, which the explorer shows first.
    Summary,
    Catalog(&'static Section),
    /// The formats for the image types and kinds of access that the title names.
    ImageFormats {
        title: Arc<str>,
    },
    /// What a file holds that the catalog does not know.
    OtherLines,
}

impl RowSection {
    pub fn of(id: QueryId) -> Self {
        Self::Catalog(id.section())
    }

    pub fn title(&self) -> &str {
        match self {
            Self::Summary => "Summary",
            Self::Catalog(section) => section.title,
            Self::Kernels { title } | Self::ImageFormats { title } => title,
            Self::OtherLines => "Other lines",
        }
    }
}

impl PartialEq for RowSection {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Summary, Self::Summary) | (Self::OtherLines, Self::OtherLines) => true,
            (Self::Catalog(own), Self::Catalog(other)) => std::ptr::eq(*own, *other),
            (Self::Kernels { title: own }, Self::Kernels { title: other })
            | (Self::ImageFormats { title: own }, Self::ImageFormats { title: other }) => {
                own == other
            }
            _ => false,
        }
    }
}
