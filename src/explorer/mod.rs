//! The explorer.
//!
//! A key becomes an [`Action`](keymap::Action), the action changes the [`App`], and `draw` shows it.
//! Whatever takes time or changes the world outside is returned as an [`Effect`] for the caller to
//! carry out, and its results come back as an [`Update`].

mod act;
mod app;
mod builds;
pub mod command;
mod copy;
mod draw;
mod geometry;
mod health;
mod input;
mod keymap;
mod live;
mod match_counter;
mod messages;
mod mouse;
mod navigate;
mod notices;
mod outline;
mod overview;
mod pages;
mod phrase;
mod report;
mod row_kinds;
mod search;
mod searching;
mod sheet;
mod sources;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod tree;
mod update;
mod value_page;
mod views;
mod wording;

pub use app::App;
pub use keymap::KEYMAP;
pub use messages::{Effect, Update};
pub use sources::{OpenedSource, SourceKind, Sources};
pub use terminal::Terminal;
#[cfg(test)]
pub use tests::rows_of_only_device;
pub use theme::Theme;
