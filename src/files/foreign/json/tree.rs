//! A forgiving reader of JSON. clinfo's has stray commas, bare errors and raw control characters,
//! and a paste adds drivers' messages and an early end, so a strict parser would give nothing.

use std::borrow::Cow;

use super::super::{ForeignError, Limit};

pub enum Node<'a> {
    /// A string's content, or a number or a word as it is written.
    Scalar(Cow<'a, str>),
    /// An object or an array.
    Group(Group<'a>),
    /// The rest of a line that is not JSON, or a value that is not whole.
    Stray(&'a str),
}

pub struct Group<'a> {
    /// Keys are empty in an array. They may repeat.
    pub members: Box<[(Cow<'a, str>, Node<'a>)]>,
    pub is_closed: bool,
}

pub struct Parser<'a> {
    pub rest: &'a str,
    nodes: usize,
}

impl<'a> Node<'a> {
    pub fn members(&self) -> &[(Cow<'a, str>, Node<'a>)] {
        match self {
            Self::Group(group) => &group.members,
            _ => &[],
        }
    }

    /// clinfo pads one of its keys with spaces.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.members()
            .iter()
            .find(|(name, _)| name.trim() == key)
            .map(|(_, node)| node)
    }

    pub fn is_whole(&self) -> bool {
        match self {
            Self::Scalar(_) => true,
            Self::Group(group) => {
                group.is_closed && group.members.iter().all(|(_, node)| node.is_whole())
            }
            Self::Stray(_) => false,
        }
    }
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            rest: text,
            nodes: 0,
        }
    }

    /// Reads members up to the bracket that closes their group.
    pub fn group(&mut self, depth: usize) -> Result<Group<'a>, ForeignError> {
        Limit::NESTING.check(depth)?;
        let mut members = Vec::new();
        loop {
            self.rest = self
                .rest
                .trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            let is_closed = self.skip(['}', ']']);
            if is_closed || self.rest.is_empty() {
                return Ok(Group {
                    members: members.into(),
                    is_closed,
                });
            }
            self.nodes += 1;
            Limit::ITEMS.check(self.nodes)?;
            members.push(match self.node(depth, false)? {
                Node::Scalar(key) if self.skip([':']) => (key, self.node(depth, true)?),
                node => (Cow::Borrowed(""), node),
            });
        }
    }

    fn skip<const N: usize>(&mut self, signs: [char; N]) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(signs)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    /// clinfo has arrays only under keys, so any other `[` begins a message such as `[WARN] …`.
    fn node(&mut self, depth: usize, has_key: bool) -> Result<Node<'a>, ForeignError> {
        if self.skip(['{']) || has_key && self.skip(['[']) {
            return self.group(depth + 1).map(Node::Group);
        }
        self.rest = self.rest.trim_start();
        let start = self.rest;
        let node = if start.starts_with('"') {
            self.string()
        } else {
            self.bare()
        };
        Limit::VALUE_BYTES.check(start.len() - self.rest.len())?;
        Ok(node)
    }

    fn string(&mut self) -> Node<'a> {
        let mut escaped = false;
        let end = self.rest.bytes().skip(1).position(|byte| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        let Some(length) = end else {
            return Node::Stray(self.take(self.rest.len()));
        };
        let quoted = self.take(length + 2);
        let content = &quoted[1..=length];
        if content.trim().contains('\n') {
            Node::Stray(quoted)
        } else if content.contains('\\') {
            Node::Scalar(serde_json::from_str(quoted).map_or(content.into(), Cow::Owned))
        } else {
            Node::Scalar(content.into())
        }
    }

    /// A number, a word or an error in angle brackets counts only if a comma or a bracket follows.
    fn bare(&mut self) -> Node<'a> {
        let length = if self.rest.starts_with('<') {
            self.rest
                .find(['>', '\n'])
                .map_or(self.rest.len(), |end| end + 1)
        } else {
            self.rest
                .find(|c: char| !c.is_ascii_alphanumeric())
                .unwrap_or(self.rest.len())
        };
        if self.rest[length..]
            .trim_start()
            .starts_with([',', '}', ']'])
        {
            Node::Scalar(self.take(length).into())
        } else {
            Node::Stray(self.take(self.rest.find('\n').unwrap_or(self.rest.len())))
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}
