//! The explorer.
//!
//! A key becomes an [`Action`](keymap::Action), the action changes the [`App`], and `draw` shows it.
//! Whatever takes time or changes the world outside is returned as an [`Effect`] for the caller to
//! carry out, and its results come back as an [`Update`].

mod act;
mod app;
pub mod command;
mod copy;
mod device_list;
mod draw;
mod geometry;
pub mod health;
mod input;
mod keymap;
mod match_counter;
mod messages;
mod mouse;
mod navigate;
mod notices;
pub mod overview;
mod pages;
pub mod search;
mod searching;
pub mod sheet;
mod sources;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod tree;
mod update;
mod value_page;

pub use app::App;
pub use keymap::KEYMAP;
pub use messages::{Effect, Update};
pub use sources::{OpenedSource, SourceKind, Sources};
pub use terminal::Terminal;
pub use theme::Theme;
