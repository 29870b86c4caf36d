//! Reads the reports of other programs into the same typed values that a live driver gives.
//!
//! One rule governs it: a value is put on a device only when the text shows that it belongs there.
//!
//! - `paste` undoes what happened to the text on its way here.
//! - `passages` and `survey` find which lines are in which format.
//! - `lines` reads each passage, and `values` gives the values their types.
//! - `runs` sorts them into platforms and devices, and deals with cuts.
//!
//! Those modules know no particular format. All that does is under `formats`.

use super::choice::FoundRun;
use super::formats::{LINE_FORMATS, PROGRAMS, clinfo, unread};
use super::limit::Limit;
use super::passages::PastedBlock;
use super::paste::line::TextLine;
use super::runs::builder::FileTotals;
use super::{lines, passages, paste};
use crate::snapshot::Extra;

/// What a text holds in the formats of other programs.
#[derive(Default)]
pub struct ForeignContents {
    /// In the order of the file.
    pub runs: Vec<FoundRun>,
    /// How many lines speak for the formats that the runs were read in.
    pub score: usize,
    /// A command whose output is in the text, and is not read.
    pub unread_program: Option<&'static str>,
}

#[derive(Default)]
struct FileReader {
    contents: ForeignContents,
    totals: FileTotals,
    /// Lines outside any report that have not been given to a run yet.
    loose_lines: Vec<Extra>,
}

pub fn read(text: &str) -> Result<ForeignContents, Limit> {
    let lines = unpasted_lines(text)?;
    let mut reader = FileReader::default();
    reader.contents.unread_program = unread::recognize_program(lines.iter());
    for block in passages::split_into_blocks(lines, &LINE_FORMATS, &PROGRAMS) {
        reader.read_block(block)?;
    }
    if !reader.contents.runs.is_empty() {
        reader.totals.check_limits()?;
    }
    Ok(reader.contents)
}

/// The text without colours, markup, quoting, blank lines or a prefix on its lines.
pub fn unpaste(text: &str) -> Result<String, Limit> {
    let mut plain = String::with_capacity(text.len());
    for line in unpasted_lines(text)? {
        plain.push_str(&line.text);
        plain.push('\n');
    }
    Ok(plain)
}

fn unpasted_lines(text: &str) -> Result<Vec<TextLine>, Limit> {
    let mut lines = paste::markup::plain_lines(text)?;
    paste::prefix::remove_prefixes(&mut lines, &LINE_FORMATS);
    Ok(lines)
}

impl FileReader {
    fn read_block(&mut self, block: PastedBlock) -> Result<(), Limit> {
        let lines = paste::wrap::rejoin_wrapped(block.lines, &LINE_FORMATS);
        let mut lines = paste::joined::split_joined(lines, &LINE_FORMATS)?;
        for range in passages::split_at_counts(&lines, &LINE_FORMATS) {
            let follows_command = block.follows_command && range.start == 0;
            self.read_part(&mut lines[range], follows_command)?;
        }
        // Text in a block without a report goes with the run above it, if there is one.
        if let Some(run) = self.contents.runs.last_mut() {
            run.snapshot.extras.append(&mut self.loose_lines);
        }
        Ok(())
    }

    /// Reads lines that have no count of platforms other than in their first line.
    fn read_part(&mut self, lines: &mut [TextLine], follows_command: bool) -> Result<(), Limit> {
        let mut unread_start = 0;
        for report in clinfo::json::read_reports(lines, &mut self.totals)? {
            let range = report.range;
            let above = unread_start.min(range.start)..range.start;
            self.read_line_formats(&mut lines[above], false)?;
            self.contents.score += range.len();
            self.add_runs(report.runs);
            unread_start = range.end;
        }
        self.read_line_formats(
            &mut lines[unread_start..],
            follows_command && unread_start == 0,
        )
    }

    fn read_line_formats(
        &mut self,
        lines: &mut [TextLine],
        follows_command: bool,
    ) -> Result<(), Limit> {
        for passage in passages::find_passages(lines, &LINE_FORMATS, follows_command) {
            let lines = &mut lines[passage.range];
            let Some((format, survey)) = passage.report else {
                self.totals.extras += lines.len();
                let extras = lines
                    .iter()
                    .map(|line| lines::extra_from_text(line.trimmed()));
                self.loose_lines.extend(extras);
                continue;
            };
            for line in lines.iter() {
                Limit::VALUE_BYTES.check(line.text.len())?;
            }
            paste::edge::mark_cut_lines(lines, format);
            let runs = lines::read_passage(lines, format, survey.is_collapsed, &mut self.totals)?;
            self.contents.score += survey.score;
            self.add_runs(runs);
        }
        Ok(())
    }

    fn add_runs(&mut self, mut runs: Vec<FoundRun>) {
        // Drivers print their messages while they load, which is just above the report.
        if let Some(first) = runs.first_mut() {
            first
                .snapshot
                .extras
                .splice(..0, self.loose_lines.drain(..));
        }
        self.contents.runs.append(&mut runs);
    }
}
