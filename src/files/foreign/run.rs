//! One run of a program: a list of platforms, and then a section of devices for each of them.

use std::collections::VecDeque;
use std::sync::Arc;

use super::record::Record;
use crate::catalog::{QueryId, query};
use crate::model::{Extra, Loader, Platform, Value};

#[derive(Default)]
pub struct Run {
    /// How many platforms the report says that there are.
    pub announced: Option<usize>,
    pub listed: Vec<Record>,
    pub sections: Vec<Section>,
    pub loader: Option<Loader>,
    pub extras: Vec<Extra>,
    /// True once the report has gone on to what follows the last device.
    pub is_over: bool,
}

#[derive(Default)]
pub struct Section {
    pub platform: Record,
    /// What the tags of its lines call the platform.
    pub suffix: Option<String>,
    /// How many devices the report says that there are.
    pub announced: Option<usize>,
    pub devices: Vec<Record>,
}

impl Section {
    pub fn of(platform: Record) -> Self {
        Self {
            platform,
            ..Self::default()
        }
    }

    /// Whether this is the section of an entry in the list, if they share anything by which to tell.
    pub fn is_for(&self, entry: &Record) -> Option<bool> {
        let by_index = self
            .platform
            .index
            .zip(entry.index)
            .map(|(ours, theirs)| ours == theirs);
        let by_name = || Some(self.platform.platform_name()? == entry.platform_name()?);
        let by_suffix = || {
            Some(
                Value::Text(self.suffix.clone()?)
                    == *entry.value(query!("CL_PLATFORM_ICD_SUFFIX_KHR"))?,
            )
        };
        by_index.or_else(by_name).or_else(by_suffix)
    }

    pub fn is_full(&self) -> bool {
        self.announced
            .is_some_and(|announced| self.devices.len() >= announced)
    }
}

impl Run {
    pub fn is_empty(&self) -> bool {
        self.announced.is_none() && self.listed.is_empty() && self.sections.is_empty()
    }

    /// Whether the report stops before `last`, the query with which a whole device ends.
    pub fn stops_before(&self, last: QueryId) -> bool {
        let unfinished = |section: &Section| {
            section
                .devices
                .last()
                .is_some_and(|device| !device.has(last))
        };
        let lacks_sections = self.sections.len() < self.announced.unwrap_or(self.listed.len());
        self.sections.last().is_some_and(unfinished) || lacks_sections && !self.is_over
    }

    /// Pairs each section with its entry in the list, and says where the counts are not as announced.
    pub fn take_platforms(&mut self, warnings: &mut Vec<String>) -> Vec<Platform> {
        let sections = self.take_paired();
        if let Some(announced) = self
            .announced
            .filter(|announced| *announced != sections.len())
        {
            warnings.push(format!(
                "the report announces {announced} platform(s) and describes {}",
                sections.len()
            ));
        }
        let mut platforms: Vec<Platform> = Vec::new();
        for Section {
            platform,
            announced,
            devices,
            ..
        } in sections
        {
            let devices = devices
                .into_iter()
                .enumerate()
                .map(|(at, device)| Arc::new(device.into_device(at)));
            let next = platforms
                .last()
                .map_or(0, |previous| previous.index.saturating_add(1));
            let platform = platform.into_platform(next, devices.collect());
            let (index, found) = (platform.index, platform.devices.len());
            if let Some(announced) = announced.filter(|announced| *announced != found) {
                warnings.push(format!(
                    "platform {index} announces {announced} device(s) and describes {found}"
                ));
            }
            platforms.push(platform);
        }
        platforms
    }

    fn take_paired(&mut self) -> Vec<Section> {
        let mut listed = VecDeque::from(std::mem::take(&mut self.listed));
        let sections = std::mem::take(&mut self.sections);
        let mut paired = Vec::new();
        let mut left = sections.len();
        for mut section in sections {
            // With nothing to compare, the order tells, provided that each entry left has its section.
            let in_order = listed.len() == left;
            let fits = |(at, entry): (usize, &Record)| {
                section.is_for(entry).unwrap_or(at == 0 && in_order)
            };
            if let Some(at) = listed.iter().enumerate().position(fits) {
                paired.extend(listed.drain(..at).map(Section::of));
                let heading = std::mem::replace(
                    &mut section.platform,
                    listed.pop_front().unwrap_or_default(),
                );
                section.platform.absorb(heading);
            }
            paired.push(section);
            left -= 1;
        }
        paired.extend(listed.into_iter().map(Section::of));
        paired
    }
}
