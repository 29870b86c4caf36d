//! Words for what a built kernel needs.

use crate::catalog::KernelQuery;
use crate::document::builds::KernelAnswer;
use crate::document::{Block, Text, Tone, View};
use crate::kernels::{Excess, device_limit, doubtful_group, excesses};
use crate::snapshot::{BuiltKernel, Device};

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

pub fn kernel_answer(kernel: &BuiltKernel, query: KernelQuery, device: &Device) -> KernelAnswer {
    let mut excesses = excesses(kernel, device).into_iter();
    KernelAnswer {
        query,
        value: kernel.value(query),
        limit: device_limit(device, query),
        is_over_limit: excesses.any(|excess| excess.query() == query),
    }
}

fn excess_text(kernel: &BuiltKernel, excess: Excess) -> String {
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
    format!(
        "{} is over a limit, and cannot launch: it {need}.",
        kernel.name
    )
}

/// A warning for each limit that one of the kernels is over, or may be.
pub fn excess_warnings(kernels: &[BuiltKernel], device: &Device) -> Vec<Block> {
    let mut warnings = Vec::new();
    for kernel in kernels {
        for excess in excesses(kernel, device) {
            warnings.push(Block::item(Tone::Bad, "!", excess_text(kernel, excess)));
        }
        if let Some((items, largest)) = doubtful_group(kernel, device) {
            let remark = format!(
                "{} requires a work-group of {items} work-items, and the driver gives {largest} as \
                 its largest. The launch may fail, though NVIDIA's driver says 256 and takes more.",
                kernel.name
            );
            warnings.push(Block::item(Tone::Warning, "?", remark));
        }
    }
    warnings
}

/// A table with a row for each kernel, and then a warning for each limit that one is over.
pub(super) fn kernel_blocks(kernels: &[BuiltKernel], device: &Device, view: View) -> Vec<Block> {
    let mut heads = vec![Text::from("Kernel")];
    heads.extend(KernelQuery::ALL.map(|query| Text::from(column_head(query, view))));

    let mut rows = Vec::new();
    for kernel in kernels {
        let mut row = vec![Tone::Plain.of(kernel.name.as_str())];
        for query in KernelQuery::ALL {
            row.push(kernel_answer(kernel, query, device).span(view));
        }
        rows.push(row);
    }
    let mut blocks = vec![Block::Table(heads, rows)];
    blocks.extend(excess_warnings(kernels, device));
    blocks
}
