//! The reports of `list` and `show`: which rows they have, and the documents that hold them.

use crate::catalog::{QueryId, Scope, extensions, names, query};
use crate::document::block::{Block, Field, Span, Tone};
use crate::document::layout::StyledLine;
use crate::document::rows::{AttributeRow, Cell, Relevance, Remark, RowKey, RowSection};
use crate::document::safe_text::{Text, count};
use crate::document::values::View;
use crate::document::{machine, rows};
use crate::report::notes;
use crate::snapshot::property::derived;
use crate::snapshot::{Answer, DeviceAt, Origin, Platform, Property, Snapshot, Subject};

/// The rows of `show --brief`.
const BRIEF_QUERIES: [QueryId; 14] = [
    query!("CL_PLATFORM_NAME"),
    query!("CL_PLATFORM_VENDOR"),
    query!("CL_PLATFORM_VERSION"),
    query!("CL_DEVICE_NAME"),
    query!("CL_DEVICE_TYPE"),
    query!("CL_DRIVER_VERSION"),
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
    /// Also list the queries that do not apply.
    pub all: bool,
    /// Also list what can be learned only by creating a context.
    pub deep: bool,
    /// If there are any, list only the rows whose name or label contains one of these.
    pub props: Vec<String>,
}

/// The rows of a report that belong to one platform or one device. Each row has one cell.
pub struct ReportPart<'a> {
    pub platform: &'a Platform,
    pub device: Option<DeviceAt<'a>>,
    pub rows: Vec<AttributeRow>,
}

impl Contents {
    pub fn is_whole(&self) -> bool {
        !self.brief && self.props.is_empty()
    }

    /// A context takes time, and adds nothing if `--prop` names only ordinary queries.
    pub fn needs_context(&self) -> bool {
        let names_only_ordinary_queries =
            !self.props.is_empty() && self.props.iter().all(|prop| names_ordinary_queries(prop));
        self.deep && !self.brief && !names_only_ordinary_queries
    }

    /// Whether `--prop` asks for any of these names. Without `--prop`, everything is asked for.
    fn asks_for<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> bool {
        let is_asked_for = |name| self.props.iter().any(|prop| contains(name, prop));
        self.props.is_empty() || names.into_iter().any(is_asked_for)
    }

    pub fn names_query(&self, id: QueryId) -> bool {
        let fits_length = !self.brief || BRIEF_QUERIES.contains(&id);
        fits_length && self.asks_for(id.names().chain([id.label]))
    }

    pub fn has_query(&self, id: QueryId, origin: Origin) -> bool {
        // Our own snapshots hold more than a live run shows. Another tool's report is shown whole.
        let fits_depth = self.deep || !id.needs_kernel() || origin != Origin::Clexplore;
        fits_depth && self.names_query(id)
    }

    fn has_row(&self, row: &AttributeRow, subject: &Subject, origin: Origin) -> bool {
        if row.relevance == Relevance::Absent && !self.all {
            return false;
        }
        match &row.key {
            RowKey::Property(Property::Query(id)) => self.has_query(*id, origin),
            RowKey::Property(Property::Capability(name)) => {
                let list = if extensions::is_feature(name) {
                    rows::capabilities::FEATURE_LIST
                } else {
                    subject.identity().extensions
                };
                self.asks_for([name, list.row().name])
            }
            RowKey::ChannelOrder { .. } | RowKey::Property(Property::ImageFormats) => {
                let labels = [row.label(View::PLAIN), row.label(View::API)];
                self.deep && self.asks_for([row.section.title(), &labels[0], &labels[1]])
            }
            _ => self.asks_for([&*row.label(View::PLAIN)]),
        }
    }

    /// The parts are made one at a time, since all rows of thousands of devices take much memory.
    pub fn parts<'a>(&'a self, snapshot: &'a Snapshot) -> impl Iterator<Item = ReportPart<'a>> {
        let mut subjects = Vec::new();
        for platform in &snapshot.platforms {
            subjects.push((platform, None));
            subjects.extend(platform.devices().map(|at| (platform, Some(at))));
        }
        subjects
            .into_iter()
            .map(|(platform, device)| ReportPart {
                platform,
                device,
                rows: self.rows(platform, device, snapshot.origin),
            })
            .filter(|part| !part.rows.is_empty())
    }

    fn rows(
        &self,
        platform: &Platform,
        device: Option<DeviceAt>,
        origin: Origin,
    ) -> Vec<AttributeRow> {
        let (mut rows, subject): (_, &Subject) = match device {
            Some(at) if self.brief => return self.brief_rows(at),
            None if self.brief => return Vec::new(),
            Some(at) => (rows::of_devices(&[at.device]), at.device),
            None => (rows::of_platform(platform), platform),
        };
        rows.retain(|row| self.has_row(row, subject, origin));
        if self.all {
            for row in &mut rows {
                explain_absence(row, subject);
            }
        }
        rows
    }

    fn brief_rows(&self, at: DeviceAt) -> Vec<AttributeRow> {
        let section = || RowSection::Summary;
        let mut rows = Vec::new();
        for id in BRIEF_QUERIES.into_iter().filter(|id| self.names_query(*id)) {
            rows.push(AttributeRow::of(id, section(), &[at.into()]));
            // Most OpenCL 3.0 devices give 1.2 as their one version, although they compile 3.0 too.
            if id == query!("CL_DEVICE_OPENCL_C_VERSION")
                && at
                    .device
                    .value(query!("CL_DEVICE_OPENCL_C_ALL_VERSIONS"))
                    .is_some()
            {
                rows.push(AttributeRow::of(
                    &derived::OPENCL_C,
                    section(),
                    &[at.into()],
                ));
            }
        }
        rows
    }
}

/// Whether the text names some queries, and nothing that needs a context.
fn names_ordinary_queries(prop: &str) -> bool {
    let named: Vec<_> = QueryId::all()
        .filter(|id| id.names().any(|name| contains(name, prop)))
        .collect();
    let needs_context =
        named.iter().any(|id| id.needs_kernel()) || contains(rows::IMAGE_FORMATS, prop);
    !named.is_empty() && !needs_context
}

fn contains(name: &str, prop: &str) -> bool {
    names::normalize(name).contains(&names::normalize(prop))
}

/// Says why a query does not apply, and what the driver answered all the same.
fn explain_absence(row: &mut AttributeRow, subject: &Subject) {
    let Some(id) = row.key.query() else {
        return;
    };
    let Some(unmet) = subject.unmet(id) else {
        return;
    };
    let tried = &subject.unadvertised;
    let attempt = match (tried.attributes.get(id), tried.failures.get(id)) {
        (Some(value), _) => Answer::Value(value.clone()),
        // An older device may have what the query describes.
        _ if row.cells[0] != Cell::Unsupported => return,
        (None, Some(failure)) => Answer::Failed(failure.clone()),
        (None, None) => Answer::NotSupported,
    };
    let remark = Remark::Unadvertised(notes::reason(id, unmet));
    row.cells = vec![Cell::Answer(id.into(), attempt, Some(remark))];
}

/// A document for each part of the report.
pub fn report<'a>(
    snapshot: &'a Snapshot,
    contents: &'a Contents,
    view: View,
) -> impl Iterator<Item = Vec<Block>> {
    let parts = contents
        .parts(snapshot)
        .map(move |part| part_document(&part, contents.is_whole(), view));
    let notice = sample_notice(snapshot).map(|notice| vec![Block::Paragraph(notice)]);
    let ending = machine_document(snapshot).filter(|_| contents.is_whole());
    notice.into_iter().chain(parts).chain(ending)
}

fn sample_notice(snapshot: &Snapshot) -> Option<Span> {
    snapshot.sample.then(|| Tone::Warning.of(machine::SAMPLE))
}

fn machine_document(snapshot: &Snapshot) -> Option<Vec<Block>> {
    let mut blocks = machine::about(snapshot);
    if blocks.is_empty() {
        return None;
    }
    blocks.insert(0, Block::title("Machine"));
    Some(blocks)
}

fn part_document(part: &ReportPart, has_sections: bool, view: View) -> Vec<Block> {
    let title = match part.device {
        Some(at) => format!("Device {}", machine::device_title(at)),
        None => format!("Platform {}", machine::platform_line(part.platform)),
    };
    // Image formats make no sense without their headings, so even an excerpt has those.
    let has_heading = |row: &AttributeRow| has_sections || row.is_image_format();
    let belong_together = |a: &AttributeRow, b: &AttributeRow| {
        a.section == b.section || !(has_heading(a) || has_heading(b))
    };
    let mut blocks = vec![Block::title(title)];
    for rows in part.rows.chunk_by(belong_together) {
        if has_heading(&rows[0]) {
            blocks.push(Block::heading(rows[0].section.title()));
        }
        let fields = rows.iter().map(|row| field(row, view));
        blocks.push(Block::Fields(fields.collect()));
    }
    blocks
}

fn field(row: &AttributeRow, view: View) -> Field {
    let cell = &row.cells[0];
    let mut value = cell.span(view);
    // A report gets pasted, so in either view it says what the driver did not say itself.
    if cell.remark() == Some(&Remark::Implied) && !view.api {
        value = value.tone.of(format!("{} (implied)", value.text));
    }
    Field {
        label: label(row, view),
        value,
        hint: row.hint(),
    }
}

/// A brief report mixes a platform's rows with a device's, so there the label says whose it is.
fn label(row: &AttributeRow, view: View) -> Text {
    match row.key.query() {
        Some(id) if row.is_summary() && id.scope() == Scope::Platform && !view.api => {
            format!("Platform {}", id.label.to_lowercase()).into()
        }
        _ => row.label(view),
    }
}

/// A line for each platform, device and failed driver.
pub fn list(snapshot: &Snapshot, view: View) -> Vec<StyledLine> {
    let mut lines = Vec::new();
    if let Some(notice) = sample_notice(snapshot) {
        lines.push(vec![notice]);
    }
    for platform in &snapshot.platforms {
        lines.push(vec![Tone::Title.of(machine::platform_line(platform))]);
        for at in platform.devices() {
            lines.push(vec![
                Tone::Plain.of(format!("  {}", machine::device_line(at))),
                Tone::Faint.of(device_facts(at, view)),
            ]);
        }
    }
    for problem in machine::problems(snapshot) {
        lines.push(vec![Tone::Bad.of(format!("✗ {}", problem.line()))]);
    }
    lines
}

/// What follows a device's name in a list, such as ` · OpenCL 3.0 · 132 compute units · 139.80 GiB`.
pub fn device_facts(at: DeviceAt, view: View) -> String {
    let mut facts = String::new();
    if let Some(version) = at.device.version() {
        facts += &format!(" · OpenCL {}", version.short());
    }
    if let Some(units) = at.device.number(query!("CL_DEVICE_MAX_COMPUTE_UNITS")) {
        facts += &format!(" · {}", count(units as usize, "compute unit"));
    }
    let memory = Cell::of(query!("CL_DEVICE_GLOBAL_MEM_SIZE"), at.device);
    if memory.has_value() {
        facts += &format!(" · {}", memory.span(view).text);
    }
    facts
}
