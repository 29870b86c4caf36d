//! What a report's counts say: whether a platform or a device is missing from the file, and where.

use super::run::{PlatformSection, ReportRun};

/// Whether a platform or a device is missing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    No,
    /// The report has no count by which to tell.
    Perhaps,
    Yes,
}

/// What follows a section in its run.
pub struct Sequel {
    /// Whether the heading of another platform is missing, whose devices would then seem to be this one's.
    pub platform_is_missing: Missing,
    /// True when a whole section is gone, whose last lines would look just like this one's.
    pub lacks_section: bool,
    /// How many of the listed platforms right after this one have no section.
    pub skipped_platforms: usize,
    /// True when more of the report follows, so that it was not merely cut off in this section.
    pub goes_on: bool,
}

impl Missing {
    pub fn by_count(announced: Option<usize>, found: usize) -> Self {
        match announced {
            Some(announced) if found < announced => Self::Yes,
            Some(_) => Self::No,
            None => Self::Perhaps,
        }
    }
}

impl Sequel {
    /// `platform_count` is how many platforms there should be.
    pub fn of(
        position: usize,
        sections: &[PlatformSection],
        run: &ReportRun,
        platform_count: Option<usize>,
    ) -> Self {
        let section = &sections[position];
        let later = &sections[position + 1..];
        let skipped_platforms = later.iter().take_while(|next| next.is_only_listed).count();

        // Without counts, the report was filtered, and the filter may have removed the headings.
        let has_counts = run.announced.is_some() || section.announced.is_some();
        // A section that is not paired may lie before any of the platforms that have none.
        let is_found = |other: &&PlatformSection| !section.is_unpaired || !other.is_only_listed;
        let found_count = sections.iter().filter(is_found).count();
        let by_count = Missing::by_count(platform_count.filter(|_| has_counts), found_count);
        // The suffix on each line shows a change of platform, unless the two platforms share it.
        let skips_lookalike = later[..skipped_platforms]
            .iter()
            .any(|skipped| section.has_suffix_of(&skipped.platform) != Some(false));
        let has_suffix = section.suffix.is_some();
        let lacks_section =
            has_counts && skips_lookalike || by_count == Missing::Yes && !has_suffix;

        let next_lacks_heading =
            section.has_heading() && later.first().is_some_and(|next| !next.has_heading());
        let platform_is_missing = if lacks_section || has_counts && next_lacks_heading {
            Missing::Yes
        } else if has_suffix && platform_count.is_none() {
            Missing::No
        } else {
            by_count
        };
        Self {
            platform_is_missing,
            // A cut that begins in the list lies before every device.
            lacks_section: lacks_section && !run.list_is_cut,
            skipped_platforms,
            goes_on: run.is_past_devices || skipped_platforms < later.len(),
        }
    }
}
