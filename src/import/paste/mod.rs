//! Undoes what terminals, bug trackers, mail programs and logs do to a report.
//!
//! The steps run in this order: `markup` and `prefix` on the whole file, then `wrap` and `joined` on
//! each part of it, and `edge` on each report. Every line keeps its number in the file, so that a
//! warning can name it.

pub mod edge;
pub mod joined;
pub mod line;
pub mod markup;
pub mod prefix;
pub mod signs;
pub mod wrap;
