//! Collects what the readers find into runs of platforms and devices, and makes snapshots of them.
//!
//! A run is the output of one execution of a program, and a section is a platform with its devices.
//! `builder` takes facts in the order of the file.
//! When a run has ended, `pairing` matches its sections with its list of platforms, `cuts` removes
//! what a cut has left without a certain owner, and `subjects` gives the rest the model's form.

pub mod builder;
mod counts;
mod cuts;
mod extension_lists;
mod finish;
mod gaps;
mod pairing;
pub mod record;
pub mod run;
mod subjects;
