//! Tests of the readers, on made-up reports.
//!
//! `SAMPLES` describe one small machine in every format, with few lines of many kinds. `full_reports`
//! has a larger machine with every line that the programs always print, for the tests of damage.

mod cuts;
mod damage;
mod full_reports;
mod limits;
mod listings;
mod mutation;
mod pasting;
mod runs;
mod spellings;
mod structure;
mod support;
