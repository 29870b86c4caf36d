//! `clexplore explain`: says what a name or a number means. It needs no driver.

use super::view;
use super::view::Explanation;
use crate::command::options::{Common, OutputFormat};
use crate::command::output;
use crate::command::verdict::{Outcome, Verdict};

const EXAMPLES: &str = "\
Examples:
  clexplore explain max-mem-alloc-size     a query
  clexplore explain cl_khr_fp16            an extension
  clexplore explain -1001                  an error code
  clexplore explain 0x1010                 the query or constant with this number
  clexplore explain no-loader              a code that doctor gave
  clexplore explain codes                  all the codes of doctor";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ExplainArgs {
    /// A number, or a name in any letter case, with or without CL_
    #[arg(allow_negative_numbers = true)]
    name: String,
}

pub fn run(args: &ExplainArgs, common: &Common) -> Outcome {
    let lists_codes = args.name.eq_ignore_ascii_case("codes");
    let matches = if lists_codes {
        view::doctor_codes()
    } else {
        view::look_up(&args.name).map_err(anyhow::Error::msg)?
    };
    if common.json {
        output::print_json(&serde_json::json!({ "matches": matches }))?;
    } else if lists_codes {
        output::print_document(&[view::in_brief(&matches)], OutputFormat::Text)?;
    } else {
        let document: Vec<_> = matches.iter().flat_map(Explanation::document).collect();
        output::print_document(&document, OutputFormat::Text)?;
    }
    Ok(Verdict::Yes)
}
