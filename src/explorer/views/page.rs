//! A document that can be scrolled: in the right pane, or in a popup.

use super::Reaction;
use crate::document::{Block, Text, layout};
use crate::explorer::app::App;
use crate::explorer::copy::Clipping;
use crate::explorer::keymap::Action;
use crate::explorer::pages;
use crate::redact::Redactor;

pub struct Page {
    pub title: Text,
    pub blocks: Vec<Block>,
    /// The first line on the screen. Only drawing knows where a page ends, so it corrects a
    /// position that is too far down.
    pub top: usize,
}

impl Page {
    pub fn new(title: impl Into<Text>, blocks: Vec<Block>) -> Self {
        Self {
            title: title.into(),
            blocks,
            top: 0,
        }
    }

    pub fn scrolled_like(self, other: &Self) -> Self {
        Self {
            top: other.top,
            ..self
        }
    }

    pub fn act(&mut self, action: Action, page_size: usize) -> Reaction {
        match action {
            Action::Move(motion) => self.top = motion.apply(self.top, usize::MAX, page_size),
            Action::Scroll(lines) => self.top = self.top.saturating_add_signed(lines),
            _ => return Reaction::Unhandled,
        }
        Reaction::Done
    }

    pub fn clipping(&self) -> Clipping {
        let mut text = String::new();
        for line in layout::lines(&self.blocks, None) {
            text.extend(line.iter().map(|span| &*span.text));
            text.push('\n');
        }
        Clipping::new(text, "the page.")
    }
}

/// The page once more, but made from the redacted snapshot, since a page quotes what it finds there.
pub fn document(app: &App, redactor: &mut Redactor) -> Vec<Block> {
    let page = match app.current_source() {
        Some(source) => {
            let redacted = app.sources.list[source].redacted(redactor);
            pages::of_source(&redacted, app.tree.node(), app)
        }
        None => pages::problems_without_hosts(app),
    };
    let mut blocks = vec![Block::title(page.title)];
    blocks.extend(page.blocks);
    blocks
}
