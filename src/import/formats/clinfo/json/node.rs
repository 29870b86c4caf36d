//! The tree that the forgiving parser makes of clinfo's JSON.

use std::borrow::Cow;

pub enum JsonNode<'a> {
    /// A string's content, or a number or a word as it is written.
    Scalar(Cow<'a, str>),
    /// An object or an array.
    Container {
        members: Box<[JsonMember<'a>]>,
        is_closed: bool,
    },
    /// The content of a string that its line ends within.
    Unfinished(&'a str),
    /// The rest of a line that is not JSON.
    Stray(&'a str),
}

pub struct JsonMember<'a> {
    /// It is empty in an array. In an object it may repeat.
    pub key: Cow<'a, str>,
    pub node: JsonNode<'a>,
    /// Where the member begins in the text.
    pub offset: usize,
}

impl<'a> JsonNode<'a> {
    pub fn members(&self) -> &[JsonMember<'a>] {
        match self {
            Self::Container { members, .. } => members,
            _ => &[],
        }
    }

    /// The members of an array, without the messages that stand between them.
    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        let nodes = self.members().iter().map(|member| &member.node);
        nodes.filter(|node| !matches!(node, Self::Stray(_)))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        // clinfo pads one of its keys with spaces.
        let member = self
            .members()
            .iter()
            .find(|member| member.key.trim() == key)?;
        Some(&member.node)
    }

    pub fn is_closed(&self) -> bool {
        matches!(
            self,
            Self::Container {
                is_closed: true,
                ..
            }
        )
    }

    /// Whether nothing is missing from it or was added to it.
    pub fn is_whole(&self) -> bool {
        match self {
            Self::Scalar(_) => true,
            Self::Container { members, is_closed } => {
                *is_closed && members.iter().all(|member| member.node.is_whole())
            }
            Self::Unfinished(_) | Self::Stray(_) => false,
        }
    }

    /// The value as `--raw` would print it. Where clinfo gives a number beside its names for the
    /// bits, the number is taken, because it has all of them.
    pub fn to_raw(&self) -> String {
        self.get("raw").unwrap_or(self).to_text()
    }

    /// The value without JSON's punctuation.
    pub fn to_text(&self) -> String {
        match self {
            Self::Scalar(text) => text.to_string(),
            Self::Unfinished(text) | Self::Stray(text) => text.trim().to_owned(),
            Self::Container { members, .. } => {
                let texts: Vec<String> = members.iter().map(JsonMember::to_text).collect();
                texts.join(", ")
            }
        }
    }
}

impl JsonMember<'_> {
    fn to_text(&self) -> String {
        let value = self.node.to_text();
        match (self.key.trim(), &self.node) {
            ("", _) => value,
            (key, JsonNode::Container { .. }) => format!("{key}: ({value})"),
            (key, _) => format!("{key}: {value}"),
        }
    }
}
