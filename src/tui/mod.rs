//! The explorer: key → [`keymap::Action`] → state → drawing. What touches the world is returned as an [`Effect`].

mod act;
mod app;
mod draw;
mod input;
mod keymap;
mod pages;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod tree;

pub use app::{App, Effect, Source, Update};
pub use keymap::KEYMAP;
pub use terminal::Terminal;
pub use theme::Theme;
