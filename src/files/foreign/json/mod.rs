//! clinfo's `--json`. Each value is put back into the spelling of `--raw`, and read as that.

mod tree;

use tree::{Node, Parser};

use super::clinfo::{WORDS, raw_field, raw_list};
use super::draft::{CUT_OFF, Draft, NO_START};
use super::format::Field;
use super::record::Fact;
use super::{ForeignError, Limit};
use crate::catalog::{Kind, QueryId, Scope, query};
use crate::model::{Origin, Snapshot};

/// Lists that repeat one name, which clinfo writes as objects with repeated keys.
const REPEATING: [QueryId; 2] = [
    query!("CL_DEVICE_OPENCL_C_ALL_VERSIONS"),
    query!("CL_DEVICE_ILS_WITH_VERSION"),
];

/// The last report in the text, if there is one.
pub fn read(text: &str) -> Result<Option<Snapshot>, ForeignError> {
    let mut parser = Parser::new(text);
    let mut reader = Reader {
        draft: Draft::default(),
        is_reformatted: false,
    };
    let mut unread = None;
    while let Some(start) = next_start(parser.rest) {
        let from = &parser.rest[start..];
        parser.rest = from;
        let group = parser.group(0)?;
        let is_closed = group.is_closed;
        let root = Node::Group(group);
        let before = unread.unwrap_or(text);
        let before = before[..before.len() - from.len()].trim_end();
        if has_platforms(&root) || before.ends_with('{') && says_no_platform(&root) {
            reader.is_reformatted = !from.starts_with("\"platforms\" : [");
            reader
                .draft
                .begin_run(root.get("platforms").map(|list| elements(list).count()));
            reader.strays(before.trim_end_matches('{'))?;
            reader.report(&root)?;
            // With `-d` clinfo leaves the platforms empty, and leaves out those that were not chosen.
            if root
                .get("platforms")
                .is_none_or(|list| elements(list).any(is_empty_object))
            {
                reader.draft.warn(NO_START);
            }
            if !is_closed {
                reader.draft.warn(CUT_OFF);
            }
            unread = Some(parser.rest);
        }
    }
    let Some(after) = unread else { return Ok(None) };
    reader.strays(after)?;
    reader.draft.finish(Origin::ClinfoJson, None).map(Some)
}

/// Where a report's first key is. Programs that sort keys put the devices first.
fn next_start(text: &str) -> Option<usize> {
    let opens_list = |rest: &str| {
        rest.trim_start()
            .strip_prefix(':')
            .is_some_and(|rest| rest.trim_start().starts_with('['))
    };
    let is_key = |at: &usize| {
        ["\"platforms\"", "\"devices\""]
            .iter()
            .any(|key| text[*at..].strip_prefix(key).is_some_and(opens_list))
    };
    text.match_indices('"').map(|(at, _)| at).find(is_key)
}

fn has_platforms(root: &Node) -> bool {
    let any_has = |list, key| {
        root.get(list)
            .into_iter()
            .flat_map(elements)
            .any(|element| element.get(key).is_some())
    };
    any_has("platforms", "CL_PLATFORM_NAME") || any_has("devices", "online")
}

fn says_no_platform(root: &Node) -> bool {
    root.get("platforms")
        .is_some_and(|list| list.is_whole() && list.members().is_empty())
        && root
            .members()
            .iter()
            .all(|(key, _)| ["platforms", "icd_loader"].contains(&&**key))
}

fn elements<'a>(list: &'a Node<'a>) -> impl Iterator<Item = &'a Node<'a>> {
    list.members()
        .iter()
        .map(|(_, node)| node)
        .filter(|node| !matches!(node, Node::Stray(_)))
}

fn is_empty_object(node: &Node) -> bool {
    matches!(node, Node::Group(group) if group.is_closed && group.members.is_empty())
}

struct Reader {
    draft: Draft,
    /// Whether another program has parsed the JSON and written it again.
    is_reformatted: bool,
}

impl Reader {
    fn report(&mut self, root: &Node) -> Result<(), ForeignError> {
        self.each(root.get("platforms"), |reader, index, platform| {
            reader.draft.list_platform(index);
            reader.subject(platform, query!("CL_PLATFORM_NAME"), Draft::add_to_list)
        })?;
        self.each(root.get("devices"), Self::section)?;
        self.draft.end_platforms();
        for (key, node) in root
            .members()
            .iter()
            .filter(|(key, _)| !["platforms", "devices"].contains(&&**key))
        {
            if key != "icd_loader" {
                self.keep(key, node)?;
                continue;
            }
            for (key, node) in node.members() {
                match (raw_field(key), node) {
                    (Some(Field::Loader(part)), Node::Scalar(text)) => {
                        *part(self.draft.loader()) = Some(text.trim().to_owned())
                    }
                    _ => self.keep(key, node)?,
                }
            }
        }
        Ok(())
    }

    fn section(&mut self, index: usize, section: &Node) -> Result<(), ForeignError> {
        self.draft.open_section(Some(index));
        for (key, node) in section.members().iter().filter(|(key, _)| key != "online") {
            self.keep(key, node)?;
        }
        self.each(section.get("online"), |reader, index, device| {
            reader.draft.open_device(Some(index));
            reader.subject(device, query!("CL_DEVICE_NAME"), Draft::add_to_device)
        })
    }

    fn each(
        &mut self,
        list: Option<&Node>,
        read: impl Fn(&mut Self, usize, &Node) -> Result<(), ForeignError>,
    ) -> Result<(), ForeignError> {
        let mut index = 0;
        for (key, node) in list.map_or(&[][..], Node::members) {
            if matches!(node, Node::Stray(_)) || !key.is_empty() {
                self.keep(key, node)?;
            } else {
                read(self, index, node)?;
                index += 1;
            }
            self.draft.within_limits()?;
        }
        Ok(())
    }

    /// With `-l` a platform or a device is only its name.
    fn subject(
        &mut self,
        subject: &Node,
        name: QueryId,
        add: fn(&mut Draft, Fact),
    ) -> Result<(), ForeignError> {
        if let Node::Scalar(text) = subject {
            Fact::read(name, text, WORDS)
                .into_iter()
                .for_each(|fact| add(&mut self.draft, fact));
        }
        for (key, node) in subject.members() {
            let fact = match node {
                Node::Stray(text) if key.is_empty() => {
                    raw_list(text).and_then(|line| Fact::read(name, line.value, WORDS))
                }
                _ => self.fact(key, node, name.scope())?,
            };
            match fact {
                Some(fact) => add(&mut self.draft, fact),
                None => self.keep(key, node)?,
            }
            self.draft.within_limits()?;
        }
        Ok(())
    }

    fn fact(&self, key: &str, node: &Node, scope: Scope) -> Result<Option<Fact>, ForeignError> {
        let Some(Field::Query(id)) = raw_field(key) else {
            return Ok(None);
        };
        let lost_repeats =
            self.is_reformatted && REPEATING.contains(&id) && node.members().len() == 1;
        if id.scope() != scope || !node.is_whole() || lost_repeats {
            return Ok(None);
        }
        let text = match (node, id.kind) {
            (Node::Group(_), Kind::NameVersions) => join(node, " ", |name, version| {
                format!("{name}:{}", as_raw(version))
            }),
            _ => as_raw(node),
        };
        Limit::VALUE_BYTES.check(text.len())?;
        Ok(Fact::read(id, &text, WORDS))
    }

    fn keep(&mut self, key: &str, node: &Node) -> Result<(), ForeignError> {
        if key.is_empty() {
            return self.strays(&as_written(node));
        }
        self.draft.add_extra(key, &as_written(node));
        self.draft.within_limits()
    }

    fn strays(&mut self, text: &str) -> Result<(), ForeignError> {
        text.lines()
            .filter(|line| !line.trim().is_empty())
            .try_for_each(|line| {
                Limit::VALUE_BYTES.check(line.len())?;
                self.draft.add_stray(line);
                self.draft.within_limits()
            })
    }
}

/// Where clinfo gives a number beside its names for it, the number has all the bits.
fn as_raw(node: &Node) -> String {
    as_written(node.get("raw").unwrap_or(node))
}

fn as_written(node: &Node) -> String {
    let member = |key: &str, node: &Node| match (key.trim(), node) {
        ("", _) => as_written(node),
        (key, Node::Group(_)) => format!("{key}: ({})", as_written(node)),
        (key, _) => format!("{key}: {}", as_written(node)),
    };
    match node {
        Node::Scalar(text) => text.to_string(),
        Node::Stray(text) => text.trim().to_owned(),
        Node::Group(_) => join(node, ", ", member),
    }
}

fn join(group: &Node, separator: &str, spell: impl Fn(&str, &Node) -> String) -> String {
    group
        .members()
        .iter()
        .map(|(key, node)| spell(key, node))
        .collect::<Vec<_>>()
        .join(separator)
}
