//! Reads one of clinfo's JSON reports from its tree.
//!
//! A cut in JSON changes the depth of everything after it, so nothing shows which platform the later
//! devices belong to. Reading therefore stops at the first sign of a cut.

use super::node::{JsonMember, JsonNode};
use crate::catalog::{Kind, QueryId, Scope, query};
use crate::import::choice::FoundRun;
use crate::import::fact::Fact;
use crate::import::format::{LineFormat, LineMeaning};
use crate::import::formats::clinfo::lines::{meaning_of_name, raw_list};
use crate::import::formats::clinfo::order::DEVICE_ORDER;
use crate::import::formats::clinfo::spelling::read_value;
use crate::import::formats::clinfo::{JSON, JSON_LIST};
use crate::import::limit::Limit;
use crate::import::paste::line::{LineEnd, TextLine};
use crate::import::runs::builder::{FileTotals, RunBuilder};
use crate::import::runs::record::{EntryPlace, RecordStart};
use crate::import::{partial, values};
use crate::snapshot::Extra;

/// Lists that repeat one name, which clinfo writes as objects with repeated keys.
const LISTS_WITH_REPEATED_KEYS: [QueryId; 2] = [
    query!("CL_DEVICE_OPENCL_C_ALL_VERSIONS"),
    query!("CL_DEVICE_ILS_WITH_VERSION"),
];

/// Lines as one text, with the way back from an offset in that text to its line.
pub struct JoinedLines<'a> {
    pub text: String,
    lines: &'a [TextLine],
    starts: Vec<usize>,
}

/// Why reading has stopped before the end of a report.
enum Interruption {
    /// Lines are missing at this line.
    Cut(usize),
    TooLarge(Limit),
}

struct ClinfoJsonReader<'a> {
    builder: RunBuilder<'a>,
    source: &'a JoinedLines<'a>,
    /// True when another program has parsed the JSON and written it again.
    is_reformatted: bool,
    /// False when there are more or fewer sections than platforms, so that order cannot pair them.
    can_pair_by_order: bool,
}

impl<'a> JoinedLines<'a> {
    pub fn new(lines: &'a [TextLine]) -> Self {
        let mut text = String::new();
        let mut starts = Vec::new();
        for line in lines {
            starts.push(text.len());
            text.push_str(&line.text);
            if line.end != LineEnd::EndOfFile {
                text.push('\n');
            }
        }
        Self {
            text,
            lines,
            starts,
        }
    }

    /// The position among the lines of the one that holds this offset.
    pub fn position_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|start| *start <= offset) - 1
    }

    fn line_number_at(&self, offset: usize) -> usize {
        self.lines[self.position_at(offset)].number
    }
}

impl From<Limit> for Interruption {
    fn from(limit: Limit) -> Self {
        Self::TooLarge(limit)
    }
}

/// `start` is the offset of the report, and `cut_offset` is where the parser met a cut.
pub fn read_report(
    root: &JsonNode,
    source: &JoinedLines,
    start: usize,
    cut_offset: Option<usize>,
    is_reformatted: bool,
    totals: &mut FileTotals,
) -> Result<Vec<FoundRun>, Limit> {
    let platforms = root.get("platforms");
    let platform_count = platforms.map(|list| list.elements().count());
    let section_count = root
        .get("devices")
        .filter(|list| list.is_closed())
        .map(|list| list.elements().count());
    let first_line = source.line_number_at(start);
    let mut reader = ClinfoJsonReader {
        builder: RunBuilder::new(format_of(root), first_line, totals),
        source,
        is_reformatted,
        can_pair_by_order: platform_count
            .zip(section_count)
            .is_none_or(|(platforms, sections)| platforms == sections),
    };
    reader.builder.begin_run(platform_count);
    let cut_line = match reader.read_root(root) {
        Ok(()) => cut_offset.map(|offset| source.line_number_at(offset)),
        Err(Interruption::Cut(line)) => Some(line),
        Err(Interruption::TooLarge(limit)) => return Err(limit),
    };

    if cut_line.is_none() && !reader.can_pair_by_order {
        reader.builder.forget_section_indexes();
    }

    let warnings = reader.builder.warnings();
    // With `-d`, clinfo leaves the platforms empty, and leaves out those that were not chosen.
    let is_empty = |platform: &JsonNode| platform.is_closed() && platform.members().is_empty();
    if platforms.is_none_or(|list| list.elements().any(is_empty)) {
        warnings.add_missing_start();
    }
    if let Some(line) = cut_line {
        warnings.add_missing(format!(
            "the JSON is cut at line {line} or near it, so what follows is not recorded"
        ));
    } else if !root.is_closed() {
        warnings.add_missing_end();
    }
    reader.builder.finish()
}

fn format_of(root: &JsonNode) -> &'static LineFormat {
    // With `-l`, a platform or a device is only its name.
    let first_platform = root
        .get("platforms")
        .and_then(|list| list.elements().next());
    let has_names_only = first_platform.is_some_and(|platform| {
        platform.get("CL_PLATFORM_NAME").is_none()
            && (!platform.is_closed() || !platform.members().is_empty())
    });
    if has_names_only { &JSON_LIST } else { &JSON }
}

impl ClinfoJsonReader<'_> {
    fn read_root(&mut self, root: &JsonNode) -> Result<(), Interruption> {
        self.read_list(root.get("platforms"), Self::read_platform)?;
        self.read_list(root.get("devices"), Self::read_section)?;
        if root.is_closed() {
            self.builder.end_platforms();
        }
        for member in root.members() {
            match &*member.key {
                "platforms" | "devices" => {}
                "icd_loader" => self.read_loader(&member.node)?,
                _ => self.keep(member)?,
            }
        }
        Ok(())
    }

    /// Calls `read_element` with the index of each element.
    fn read_list(
        &mut self,
        list: Option<&JsonNode>,
        read_element: fn(&mut Self, usize, &JsonMember) -> Result<(), Interruption>,
    ) -> Result<(), Interruption> {
        let mut index = 0;
        for member in list.map(JsonNode::members).unwrap_or_default() {
            self.move_to(member);
            if !member.key.is_empty() {
                return Err(Interruption::Cut(self.builder.line));
            }
            if matches!(member.node, JsonNode::Stray(_)) {
                self.keep(member)?;
            } else {
                read_element(self, index, member)?;
                index += 1;
            }
            self.builder.check_limits()?;
        }
        Ok(())
    }

    fn read_platform(&mut self, index: usize, platform: &JsonMember) -> Result<(), Interruption> {
        self.builder.list_platform(index);
        self.read_subject(&platform.node, query!("CL_PLATFORM_NAME"))
    }

    fn read_section(&mut self, index: usize, section: &JsonMember) -> Result<(), Interruption> {
        self.builder.open_section(Some(index));
        for member in section.node.members() {
            if member.key != "online" {
                self.keep(member)?;
            }
        }
        self.read_list(section.node.get("online"), Self::read_device)
    }

    fn read_device(&mut self, index: usize, device: &JsonMember) -> Result<(), Interruption> {
        self.builder.open_device(Some(index), RecordStart::Seen);
        self.read_subject(&device.node, query!("CL_DEVICE_NAME"))
    }

    /// `name_id` is the query for the name of the platform or the device.
    fn read_subject(&mut self, subject: &JsonNode, name_id: QueryId) -> Result<(), Interruption> {
        if let JsonNode::Scalar(name) = subject {
            self.store(name_id, read_value(name_id, name), false);
        }
        let mut has_met_cut = false;
        for member in subject.members() {
            self.move_to(member);
            if self.shows_cut(member, name_id.scope()) {
                has_met_cut = true;
                break;
            }
            self.read_member(member, name_id)?;
            self.builder.check_limits()?;
        }
        self.stop_at_gap(name_id.scope(), has_met_cut)
    }

    /// Drops what follows a cut in the platform or the device that has just been read.
    fn stop_at_gap(&mut self, scope: Scope, has_met_cut: bool) -> Result<(), Interruption> {
        let lacks_platforms = !self.can_pair_by_order;
        let Some(record) = self.builder.current_record() else {
            return Ok(());
        };
        let skips_are_cuts = match scope {
            Scope::Platform => lacks_platforms,
            // A program that sorts or filters the keys makes it look as if many were skipped.
            Scope::Device => {
                !record.is_abridged()
                    || record.gaps.len() == 1 && record.next_rank() == DEVICE_ORDER.len()
            }
        };
        if !skips_are_cuts {
            record.gaps.clear();
        }
        if has_met_cut {
            record.note_early_end();
        }
        let Some(gap) = std::mem::take(&mut record.gaps).into_iter().next() else {
            return Ok(());
        };
        record.keep_entries_before(gap.positions.start);
        Err(Interruption::Cut(gap.line))
    }

    /// Whether the member cannot belong to the platform or the device that is being read.
    fn shows_cut(&mut self, member: &JsonMember, scope: Scope) -> bool {
        let Some(id) = query_of(member) else {
            let is_bare_container =
                member.key.is_empty() && matches!(member.node, JsonNode::Container { .. });
            return is_bare_container || member.key == "online";
        };
        // clinfo prints one query twice in a row, under its old name and its new one.
        let record = self.builder.current_record();
        let repeats = record.is_some_and(|record| record.has(id) && record.last_query != Some(id));
        repeats && id != query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES")
            || id.scope() != scope
            || has_member_of_subject(&member.node)
    }

    fn read_member(&mut self, member: &JsonMember, name_id: QueryId) -> Result<(), Interruption> {
        let has_rows = matches!(member.node, JsonNode::Container { .. });
        let Some(id) = query_of(member) else {
            // With `-l` and `-d` together, clinfo prints the line of `--raw -l` here.
            if let JsonNode::Stray(text) = &member.node
                && let Some(line) = raw_list(text)
            {
                self.store(name_id, read_value(name_id, line.value), false);
                return Ok(());
            }
            return self.keep(member);
        };
        let fact = self.read_fact(id, &member.node)?;
        if fact.is_none() {
            self.keep(member)?;
        }
        self.store(id, fact, has_rows);
        Ok(())
    }

    fn read_fact(&mut self, id: QueryId, node: &JsonNode) -> Result<Option<Fact>, Limit> {
        let text = match (node, id.kind) {
            (JsonNode::Container { members, .. }, Kind::NameVersions) => {
                let items = members
                    .iter()
                    .map(|item| format!("{}:{}", item.key, item.node.to_raw()));
                items.collect::<Vec<_>>().join(" ")
            }
            _ => node.to_raw(),
        };
        Limit::VALUE_BYTES.check(text.len())?;
        if matches!(node, JsonNode::Unfinished(_)) || partial::is_visibly_cut(id, &text) {
            let line = self.builder.line;
            self.builder.warnings().add(format!(
                "{:?} at line {line} may be cut short, so it is not recorded as a whole",
                id.name
            ));
            return Ok(partial::read_start(id, &text, read_value));
        }
        let lost_repeated_keys = self.is_reformatted
            && LISTS_WITH_REPEATED_KEYS.contains(&id)
            && node.members().len() == 1;
        if lost_repeated_keys {
            return Ok(None);
        }
        let fact = read_value(id, &text).filter(|_| node.is_whole());
        if fact.is_none() && values::should_be_readable(id, &text) {
            let line = self.builder.line;
            self.builder.warnings().add_unreadable(id.name, line);
        }
        Ok(fact)
    }

    fn store(&mut self, id: QueryId, fact: Option<Fact>, has_rows: bool) {
        let line = self.builder.line;
        let place = EntryPlace { id, line, has_rows };
        let facts = Vec::from_iter(fact);
        match id.scope() {
            Scope::Platform => self.builder.add_to_list(place, facts),
            Scope::Device => self.builder.add_to_device(place, facts),
        }
    }

    fn read_loader(&mut self, loader: &JsonNode) -> Result<(), Interruption> {
        for member in loader.members() {
            match (meaning_of_name(&member.key), &member.node) {
                (Some(LineMeaning::Loader(place_in)), JsonNode::Scalar(text)) => {
                    *place_in(self.builder.loader()) = Some(text.trim().to_owned());
                }
                _ => self.keep(member)?,
            }
        }
        Ok(())
    }

    fn keep(&mut self, member: &JsonMember) -> Result<(), Interruption> {
        let text = member.node.to_text();
        let (label, value) = match &*member.key {
            "" => (text, String::new()),
            key => (key.to_owned(), text),
        };
        if !label.is_empty() {
            self.builder.add_extra(Extra { label, value });
        }
        Ok(self.builder.check_limits()?)
    }

    fn move_to(&mut self, member: &JsonMember) {
        self.builder.line = self.source.line_number_at(member.offset);
    }
}

fn query_of(member: &JsonMember) -> Option<QueryId> {
    meaning_of_name(&member.key)?.query()
}

/// Whether a query stands within this value, which means that the value's end was cut out.
fn has_member_of_subject(node: &JsonNode) -> bool {
    let mut members = node.members().iter();
    members.any(|member| query_of(member).is_some() || has_member_of_subject(&member.node))
}
