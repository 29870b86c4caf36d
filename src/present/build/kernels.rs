//! Words for what a built kernel needs.

use crate::analysis::build::{Excess, device_limit, excesses};
use crate::catalog::{KernelQuery, Unit};
use crate::model::{BuiltKernel, Device, Value};
use crate::present::{Block, Span, Text, Tone, View};

pub fn kernel_label(query: KernelQuery, view: View) -> &'static str {
    match query {
        _ if view.api => query.row().name,
        // The catalog's label for this one speaks of our own test kernel.
        KernelQuery::PreferredWorkGroupSizeMultiple => "Preferred multiple",
        _ => query.row().label,
    }
}

/// Short, so that the table fits in 80 columns.
fn column_head(query: KernelQuery, view: View) -> &'static str {
    match query {
        _ if view.api => query.row().name,
        KernelQuery::WorkGroupSize => "Largest group",
        KernelQuery::CompileWorkGroupSize => "Required",
        KernelQuery::PreferredWorkGroupSizeMultiple => "Multiple",
        KernelQuery::LocalMemSize => "Local memory",
        KernelQuery::PrivateMemSize => "Private",
    }
}

/// A kernel's value, with the device's limit beside it and a mark if it is over that limit.
pub fn kernel_value(kernel: &BuiltKernel, query: KernelQuery, device: &Device, view: View) -> Span {
    let mut text = match kernel.value(query) {
        Some(Value::Number(number)) => amount(number, query.row().unit, view),
        Some(_) => match kernel.demanded_work_group() {
            Some(sizes) => extent(sizes),
            None => return Tone::Faint.of("any"),
        },
        None => return Tone::Faint.of("unknown"),
    };
    if let Some(limit) = device_limit(device, query) {
        text += &format!(" of {}", amount(limit, query.row().unit, view));
    }
    if excesses(kernel, device)
        .iter()
        .any(|excess| excess.query() == query)
    {
        Tone::Bad.of(format!("! {text}"))
    } else {
        Tone::Plain.of(text)
    }
}

fn amount(number: u64, unit: Unit, view: View) -> String {
    if unit == Unit::Bytes && !view.exact_sizes {
        humansize::format_size(number, humansize::BINARY)
    } else {
        number.to_string()
    }
}

fn extent(sizes: &[u64]) -> String {
    sizes
        .iter()
        .map(u64::to_string)
        .collect::<Vec<_>>()
        .join("×")
}

pub fn excess_text(kernel: &BuiltKernel, excess: Excess) -> String {
    let need = match excess {
        Excess::LocalMemory { bytes, limit } => {
            format!("uses {bytes} bytes of local memory, and the device has {limit}")
        }
        Excess::WorkGroup { items, limit } => {
            format!("requires a work-group of {items} work-items, and the device allows {limit}")
        }
        Excess::Dimension {
            dimension,
            items,
            limit,
        } => {
            format!(
                "requires {items} work-items in dimension {dimension}, and the device allows {limit}"
            )
        }
    };
    format!("{} is over a limit: it {need}.", kernel.name)
}

/// A table with a row for each kernel, and then a warning for each limit that one is over.
pub(super) fn kernel_blocks(kernels: &[BuiltKernel], device: &Device, view: View) -> Vec<Block> {
    let mut heads = vec![Text::from("Kernel")];
    heads.extend(KernelQuery::ALL.map(|query| Text::from(column_head(query, view))));

    let mut rows = Vec::new();
    let mut warnings = Vec::new();
    for kernel in kernels {
        let mut row = vec![Tone::Plain.of(kernel.name.as_str())];
        row.extend(KernelQuery::ALL.map(|query| kernel_value(kernel, query, device, view)));
        rows.push(row);
        for excess in excesses(kernel, device) {
            warnings.push(Block::item(Tone::Bad, "!", excess_text(kernel, excess)));
        }
    }
    let mut blocks = vec![Block::Table(heads, rows)];
    blocks.extend(warnings);
    blocks
}
