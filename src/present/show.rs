//! The reports of `list` and `show`.

use super::machine;
use super::table::{self, Key, Row, Standing};
use super::values::{NOT_SUPPORTED, View, failed};
use super::{Block, Field, Span, Tone, notes};
use crate::catalog::{QueryId, extensions, names, query};
use crate::model::{Answer, DeviceAt, Origin, Platform, Snapshot, Subject};

const CARD: [QueryId; 13] = [
    query!("CL_PLATFORM_NAME"),
    query!("CL_PLATFORM_VENDOR"),
    query!("CL_PLATFORM_VERSION"),
    query!("CL_DEVICE_NAME"),
    query!("CL_DEVICE_TYPE"),
    query!("CL_DEVICE_OPENCL_C_VERSION"),
    query!("CL_DEVICE_MAX_COMPUTE_UNITS"),
    query!("CL_DEVICE_LOCAL_MEM_SIZE"),
    query!("CL_DEVICE_GLOBAL_MEM_SIZE"),
    query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
    query!("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"),
    query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"),
    query!("CL_DEVICE_MAX_WORK_GROUP_SIZE"),
];

/// Which rows a report has.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub brief: bool,
    /// Also what does not apply.
    pub all: bool,
    /// Also what needs a context.
    pub deep: bool,
    /// If any, only the rows whose name or label holds one of these.
    pub props: Vec<String>,
}

/// A platform's or a device's share of a report.
pub struct Part<'a> {
    pub platform: &'a Platform,
    pub device: Option<DeviceAt<'a>>,
    pub rows: Vec<Row>,
}

impl Contents {
    pub fn is_whole(&self) -> bool {
        !self.brief && self.props.is_empty()
    }

    /// With `--prop` for plain queries, nothing is gained by a context.
    pub fn needs_context(&self) -> bool {
        let names_plain_query = |prop: &String| {
            let named = || QueryId::all().filter(|id| id.names().any(|name| holds(name, prop)));
            named().next().is_some()
                && !named().any(|id| id.needs_kernel())
                && !holds(table::images::TITLE, prop)
        };
        self.deep
            && !self.brief
            && (self.props.is_empty() || !self.props.iter().all(names_plain_query))
    }

    fn asks_for<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> bool {
        self.props.is_empty() || names.any(|name| self.props.iter().any(|prop| holds(name, prop)))
    }

    pub fn names_query(&self, id: QueryId) -> bool {
        (!self.brief || CARD.contains(&id)) && self.asks_for(id.names().chain([id.label]))
    }

    pub fn has_query(&self, id: QueryId, origin: Origin) -> bool {
        // Our own snapshots hold more than a live run shows. Another tool's report is shown whole.
        (self.deep || !id.needs_kernel() || origin != Origin::Clexplore) && self.names_query(id)
    }

    fn has_row(&self, row: &Row, subject: &dyn Subject, origin: Origin) -> bool {
        let is_named = match &row.key {
            Key::Query(id) => self.has_query(*id, origin),
            Key::Capability(name) => {
                let list = if extensions::is_feature(name) {
                    query!("CL_DEVICE_OPENCL_C_FEATURES")
                } else {
                    subject.identity().extensions
                };
                self.asks_for([name, list.name].into_iter())
            }
            Key::ImageFormats(_) => {
                self.deep && self.asks_for([&**row.section, &row.label].into_iter())
            }
            Key::Derived(_) | Key::Other(_) => self.asks_for([&*row.label].into_iter()),
        };
        is_named && !row.is_summary() && (self.all || row.standing != Standing::Absent)
    }

    /// Made one at a time, since all rows of thousands of devices would take much memory.
    pub fn parts<'a>(
        &'a self,
        snapshot: &'a Snapshot,
        view: View,
    ) -> impl Iterator<Item = Part<'a>> {
        let choose = move |mut rows: Vec<Row>, subject: &dyn Subject| {
            rows.retain(|row| self.has_row(row, subject, snapshot.origin));
            if self.all {
                rows.iter_mut()
                    .for_each(|row| explain_absence(row, subject, view));
            }
            rows
        };
        let part = move |platform, device: Option<DeviceAt<'a>>| {
            let rows = match device {
                Some(at) if self.brief => self.card(at, view),
                Some(at) => choose(table::of_devices(&[at.device], view), at.device),
                None if self.brief => Vec::new(),
                None => choose(table::of_platform(platform, view), platform),
            };
            (!rows.is_empty()).then_some(Part {
                platform,
                device,
                rows,
            })
        };
        snapshot.platforms.iter().flat_map(move |platform| {
            [None]
                .into_iter()
                .chain(platform.devices().map(Some))
                .filter_map(move |device| part(platform, device))
        })
    }

    fn card(&self, at: DeviceAt, view: View) -> Vec<Row> {
        let ids = CARD.into_iter().filter(|id| self.names_query(*id));
        ids.map(|id| table::card_row(id, at, view)).collect()
    }
}

fn holds(name: &str, prop: &str) -> bool {
    names::normalize(name).contains(&names::normalize(prop))
}

/// Says why a query does not apply, and what the driver answered all the same.
fn explain_absence(row: &mut Row, subject: &dyn Subject, view: View) {
    let Key::Query(id) = row.key else { return };
    let Answer::DoesNotApply(unmet) = subject.answer(id) else {
        return;
    };
    let reason = notes::reason(id, unmet);
    let tried = subject.unadvertised();
    row.cells = vec![match (tried.attributes.get(id), tried.failures.get(id)) {
        (Some(value), _) => Tone::Plain.of(format!(
            "{} (not advertised: {reason})",
            view.value(id, value)
        )),
        (None, Some(failure)) => Tone::Bad.of(format!(
            "{} (not advertised: {reason})",
            failed(failure).text
        )),
        (None, None) => Tone::Faint.of(format!("{NOT_SUPPORTED}: {reason}")),
    }];
}

/// A document for each part of the report.
pub fn report<'a>(
    snapshot: &'a Snapshot,
    contents: &'a Contents,
    view: View,
) -> impl Iterator<Item = Vec<Block>> {
    let notice = snapshot
        .sample
        .then(|| vec![Block::Paragraph(Tone::Warning.of(machine::SAMPLE))]);
    let parts = contents
        .parts(snapshot, view)
        .map(|part| document(&part, contents.is_whole()));
    let about =
        Some(machine::about(snapshot)).filter(|about| contents.is_whole() && !about.is_empty());
    notice
        .into_iter()
        .chain(parts)
        .chain(about.map(|about| [vec![Block::title("Machine")], about].concat()))
}

fn document(part: &Part, has_sections: bool) -> Vec<Block> {
    let mut blocks = vec![Block::title(match part.device {
        Some(at) => format!("Device {}", machine::device_title(at)),
        None => format!("Platform {}", machine::platform_line(part.platform)),
    })];
    // Image formats make no sense without their sections.
    let heading = |row: &Row| {
        (has_sections || matches!(row.key, Key::ImageFormats(_))).then(|| row.section.clone())
    };
    for section in part.rows.chunk_by(|a, b| heading(a) == heading(b)) {
        blocks.extend(heading(&section[0]).map(|title| Block::heading((*title).clone())));
        blocks.push(Block::Fields(section.iter().map(field).collect()));
    }
    blocks
}

fn field(row: &Row) -> Field {
    Field {
        label: row.label.clone(),
        value: row.cells[0].clone(),
        hint: row.hint(),
    }
}

/// A line for each platform, device and failed driver.
pub fn list(snapshot: &Snapshot, view: View) -> Vec<Vec<Span>> {
    let mut lines = Vec::from_iter(
        snapshot
            .sample
            .then(|| vec![Tone::Warning.of(machine::SAMPLE)]),
    );
    for platform in &snapshot.platforms {
        lines.push(vec![Tone::Title.of(machine::platform_line(platform))]);
        lines.extend(platform.devices().map(|at| {
            let value = |id| at.device.value(id).map(|value| view.value(id, value));
            let facts = [
                at.device
                    .version()
                    .map(|version| format!("OpenCL {}", version.short())),
                at.device
                    .number(query!("CL_DEVICE_MAX_COMPUTE_UNITS"))
                    .map(|units| super::count(units as usize, "compute unit")),
                value(query!("CL_DEVICE_GLOBAL_MEM_SIZE")),
            ];
            let facts: String = facts
                .into_iter()
                .flatten()
                .map(|fact| format!(" · {fact}"))
                .collect();
            vec![
                Tone::Plain.of(format!("  {}", machine::device_line(at))),
                Tone::Faint.of(facts),
            ]
        }));
    }
    lines.extend(
        machine::problems(snapshot)
            .iter()
            .map(|problem| vec![Tone::Bad.of(format!("✗ {}", problem.line()))]),
    );
    lines
}
