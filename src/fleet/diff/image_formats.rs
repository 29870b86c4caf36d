//! The image formats that one device has and another lacks.

use std::collections::BTreeSet;

use super::change::{AttributeChange, only_in};
use crate::snapshot::{Device, Formats, ImageFormats};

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
        let before = formats_for(old, image_type, access);
        let after = formats_for(new, image_type, access);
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

/// Each format as `ORDER/TYPE`.
pub fn format_names(formats: &Formats) -> impl Iterator<Item = String> {
    formats.iter().flat_map(|(order, data_types)| {
        data_types
            .iter()
            .map(move |data_type| format!("{order}/{data_type}"))
    })
}

fn formats_for(lists: &[ImageFormats], image_type: &str, access: &str) -> BTreeSet<String> {
    match ImageFormats::find(lists, image_type, access) {
        Some(formats) => format_names(formats).collect(),
        None => BTreeSet::new(),
    }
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
