//! The image formats that one device has and another lacks.

use std::collections::BTreeSet;

use super::change::{AttributeChange, only_in};
use super::rules::DiffRules;
use crate::snapshot::property::format_names;
use crate::snapshot::{Device, ImageFormats};

/// Image types and kinds of access that gained and lost the same formats share one change.
pub fn compare_image_formats(
    old: &Device,
    new: &Device,
    rules: &DiffRules,
) -> Vec<AttributeChange> {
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
        let before = formats_for(old, image_type, access, rules);
        let after = formats_for(new, image_type, access, rules);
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

fn formats_for(
    lists: &[ImageFormats],
    image_type: &str,
    access: &str,
    rules: &DiffRules,
) -> BTreeSet<String> {
    let found = ImageFormats::find(lists, image_type, access);
    let mut formats = found.cloned().unwrap_or_default();
    formats.retain(|order, _| rules.counts_item(order));
    format_names(&formats).collect()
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
