//! The causes that need a GPU, on made-up machines. Each starts from a healthy twin that must stay quiet.

mod advice;
mod boards;
mod containers;
mod hardware;
mod releases;
mod rig;
mod server;

use super::FindingCode;

#[test]
fn the_manual_lists_every_code_and_no_other() {
    let page = include_str!("../../../docs/doctor.md");
    let codes = page
        .split("\n## Codes")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let mut listed: Vec<_> = codes
        .lines()
        .filter_map(|row| row.strip_prefix("| `")?.split('`').next())
        .collect();
    let mut known: Vec<_> = FindingCode::ALL.iter().map(|code| code.name()).collect();
    listed.sort_unstable();
    known.sort_unstable();
    assert_eq!(listed, known);
}
