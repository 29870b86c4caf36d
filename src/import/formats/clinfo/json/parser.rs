//! A forgiving parser for JSON.
//!
//! clinfo's JSON has stray commas, bare errors and raw control characters. A paste adds drivers'
//! messages and an early end. A strict parser would give nothing for such a text.

use std::borrow::Cow;

use super::node::{JsonMember, JsonNode};
use crate::import::limit::Limit;
use crate::import::paste::signs::is_cut_mark;

pub struct JsonParser<'a> {
    text: &'a str,
    rest: &'a str,
    node_count: usize,
    /// Where a cut was met. The depth of whatever follows a cut is unknown, so parsing stops there.
    pub cut_offset: Option<usize>,
}

impl<'a> JsonParser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            rest: text,
            node_count: 0,
            cut_offset: None,
        }
    }

    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Parses the object whose first key is at `offset`.
    pub fn parse_object_at(&mut self, offset: usize) -> Result<JsonNode<'a>, Limit> {
        self.rest = &self.text[offset..];
        self.cut_offset = None;
        self.container('}', 0)
    }

    /// Parses members up to the bracket that closes their container.
    fn container(&mut self, closing_bracket: char, depth: usize) -> Result<JsonNode<'a>, Limit> {
        Limit::NESTING.check(depth)?;
        let mut members = Vec::new();
        let is_closed = loop {
            self.rest = self
                .rest
                .trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            if self.rest.is_empty() || self.cut_offset.is_some() {
                break false;
            }
            if self.skip(closing_bracket) {
                break true;
            }
            if self.rest.starts_with(['}', ']']) || self.is_at_cut_mark() {
                self.cut_offset = Some(self.offset());
                break false;
            }
            members.push(self.member(depth)?);
        };
        let members = members.into();
        Ok(JsonNode::Container { members, is_closed })
    }

    fn is_at_cut_mark(&self) -> bool {
        const LONGEST_MARK: usize = 80;
        if self.rest.starts_with(['"', '{']) {
            return false;
        }
        let start: String = self.rest.chars().take(LONGEST_MARK).collect();
        is_cut_mark(start.split(['\n', '"']).next().unwrap_or_default())
    }

    fn member(&mut self, depth: usize) -> Result<JsonMember<'a>, Limit> {
        self.node_count += 1;
        Limit::ITEMS.check(self.node_count)?;
        let offset = self.offset();
        let (key, node) = match self.node(depth, false)? {
            JsonNode::Scalar(key) if self.skip(':') => (key, self.node(depth, true)?),
            node => (Cow::Borrowed(""), node),
        };
        Ok(JsonMember { key, node, offset })
    }

    fn node(&mut self, depth: usize, has_key: bool) -> Result<JsonNode<'a>, Limit> {
        if self.skip('{') {
            return self.container('}', depth + 1);
        }
        // clinfo has arrays only under keys, so any other `[` begins a message such as `[WARN] …`.
        if has_key && self.skip('[') {
            return self.container(']', depth + 1);
        }
        let after_key = self.rest;
        self.rest = self.rest.trim_start();
        // The value was cut from its line, and what follows is the next member.
        let is_on_next_line = after_key[..after_key.len() - self.rest.len()].contains('\n');
        if has_key && is_on_next_line && starts_with_key(self.rest) {
            return Ok(JsonNode::Stray(""));
        }
        let start = self.offset();
        let node = if self.rest.starts_with('"') {
            self.string()
        } else {
            self.bare_value()
        };
        Limit::VALUE_BYTES.check(self.offset() - start)?;
        Ok(node)
    }

    fn string(&mut self) -> JsonNode<'a> {
        let Some(length) = string_length(self.rest) else {
            return JsonNode::Unfinished(&self.take_line()[1..]);
        };
        let quoted = &self.rest[..length];
        let content = &quoted[1..length - 1];
        // If the quote that was found opens the next line's key, this line has lost its end.
        let is_punctuation = |c: char| c.is_whitespace() || "{}[],".contains(c);
        if let Some((_, last_line)) = content.rsplit_once('\n')
            && last_line.chars().all(is_punctuation)
            && starts_with_key(&self.rest[length - 1..])
        {
            return JsonNode::Unfinished(&self.take_line()[1..]);
        }
        if content.trim().contains('\n') {
            return JsonNode::Stray(self.take(length));
        }
        self.take(length);
        match content.contains('\\').then(|| serde_json::from_str(quoted)) {
            Some(Ok(unescaped)) => JsonNode::Scalar(Cow::Owned(unescaped)),
            _ => JsonNode::Scalar(content.into()),
        }
    }

    /// A number, a word or an error in angle brackets counts only if a comma or a bracket follows.
    fn bare_value(&mut self) -> JsonNode<'a> {
        let end = if self.rest.starts_with('<') {
            self.rest.find(['>', '\n']).map(|last| last + 1)
        } else {
            self.rest
                .find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c))
        };
        let length = end.unwrap_or(self.rest.len());
        if self.rest[length..]
            .trim_start()
            .starts_with([',', '}', ']'])
        {
            JsonNode::Scalar(without_point(self.take(length)))
        } else {
            JsonNode::Stray(self.take_line())
        }
    }

    fn skip(&mut self, sign: char) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(sign) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn take_line(&mut self) -> &'a str {
        self.take(self.rest.find('\n').unwrap_or(self.rest.len()))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}

/// A tool that has only floating-point numbers writes 12 as `12.0` or `1.2e1`.
fn without_point(word: &str) -> Cow<'_, str> {
    const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match word.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && number < LARGEST_EXACT => number.to_string().into(),
        _ => word.into(),
    }
}

/// The length of the string with which the text begins, with both its quotes.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (position, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return Some(position + 1);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

fn starts_with_key(text: &str) -> bool {
    let is_followed_by_colon = |length: usize| text[length..].trim_start().starts_with(':');
    text.starts_with("\"CL_")
        || text.starts_with('"') && string_length(text).is_some_and(is_followed_by_colon)
}
