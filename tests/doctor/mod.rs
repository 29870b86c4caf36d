//! `doctor` through real loaders. The causes that need a GPU are tested on made-up trees, beside the rules.

mod command;
mod faults;
mod findings;
mod loaders;
mod native;
mod program;
mod real_drivers;
mod refusals;
mod registration;
mod reports;
mod shared_causes;
mod trials;
mod verdict;
