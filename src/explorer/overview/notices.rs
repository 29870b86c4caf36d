//! The problems and warnings of all sources, with each one that several machines share said once.

use std::collections::HashMap;

use super::fleet_record::FleetRecord;
use crate::doctor::Severity;
use crate::document::safe_text::Text;

pub struct Notice {
    /// The first source that has it.
    pub source: usize,
    pub subject: NoticeSubject,
    /// The hosts that have it, as ranges. It is empty if there is only one source.
    pub hosts: Text,
}

/// A position in the source's [`MachineHealth`](crate::explorer::health::MachineHealth).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeSubject {
    Problem(usize),
    Warning(usize),
}

/// The sources that have a notice with one and the same text.
struct Sharers {
    severity: Severity,
    subject: NoticeSubject,
    sources: Vec<usize>,
}

pub fn gather(record: &FleetRecord) -> Vec<Notice> {
    let mut all_sharers: Vec<Sharers> = Vec::new();
    let mut positions: HashMap<&Text, usize> = HashMap::new();
    for (source, health) in record.healths.iter().enumerate() {
        let mut own = Vec::new();
        for (position, problem) in health.problems.iter().enumerate() {
            let subject = NoticeSubject::Problem(position);
            own.push((&problem.summary, problem.severity, subject));
        }
        for (position, warning) in health.warnings.iter().enumerate() {
            own.push((warning, Severity::Note, NoticeSubject::Warning(position)));
        }
        for (text, severity, subject) in own {
            let position = *positions.entry(text).or_insert(all_sharers.len());
            if position == all_sharers.len() {
                all_sharers.push(Sharers {
                    severity,
                    subject,
                    sources: Vec::new(),
                });
            }
            all_sharers[position].sources.push(source);
        }
    }
    all_sharers.sort_by_key(|sharers| sharers.severity);
    let notices = all_sharers.into_iter();
    notices.map(|sharers| sharers.into_notice(record)).collect()
}

impl Sharers {
    fn into_notice(self, record: &FleetRecord) -> Notice {
        Notice {
            source: self.sources[0],
            subject: self.subject,
            hosts: match record.hosts.len() {
                1 => Text::default(),
                _ => record.name_hosts(self.sources).into(),
            },
        }
    }
}
