//! The image formats that one device has and another lacks.

use std::collections::BTreeSet;

use super::change::{AttributeChange, only_in};
use crate::model::{Device, ImageFormats};

/// Image types and kinds of access that gained and lost the same formats share one change.
pub fn compare_image_formats(old: &Device, new: &Device) -> Vec<AttributeChange> {
    let (Some(old), Some(new)) = (&old.image_formats, &new.image_formats) else {
        return Vec::new();
    };
    if old == new {
        return Vec::new();
    }
    let lists = old.iter().chain(new);
    let uses: BTreeSet<_> = lists.map(|list| (&list.image_type, &list.access)).collect();
    let mut changes = Vec::new();
    for (image_type, access) in uses {
        let before = format_names(old, image_type, access);
        let after = format_names(new, image_type, access);
        if before != after {
            let this_use = (image_type.clone(), access.clone());
            record(
                &mut changes,
                this_use,
                only_in(&after, &before),
                only_in(&before, &after),
            );
        }
    }
    changes
}

/// Each format of one image type and kind of access, as `ORDER/TYPE`.
fn format_names(lists: &[ImageFormats], image_type: &str, access: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let Some(formats) = ImageFormats::find(lists, image_type, access) else {
        return names;
    };
    for (order, data_types) in formats {
        for data_type in data_types {
            names.insert(format!("{order}/{data_type}"));
        }
    }
    names
}

fn record(
    changes: &mut Vec<AttributeChange>,
    this_use: (String, String),
    gained: Vec<String>,
    lost: Vec<String>,
) {
    for change in changes.iter_mut() {
        if let AttributeChange::ImageFormats {
            uses,
            added,
            removed,
        } = change
            && *added == gained
            && *removed == lost
        {
            uses.push(this_use);
            return;
        }
    }
    changes.push(AttributeChange::ImageFormats {
        uses: vec![this_use],
        added: gained,
        removed: lost,
    });
}
