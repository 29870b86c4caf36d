//! Words for what a built kernel needs.

use crate::catalog::{KernelQuery, Unit};
use crate::document::{Block, Span, Text, Tone, View, values};
use crate::kernels::{Excess, device_limit, excesses};
use crate::snapshot::{BuiltKernel, Device, Value};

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

/// What a kernel needs in one respect, beside what its device has.
#[derive(Clone, Debug, PartialEq)]
pub struct KernelAnswer {
    query: KernelQuery,
    /// `None` if the driver gave no answer.
    pub value: Option<Value>,
    limit: Option<u64>,
    pub is_over_limit: bool,
}

impl KernelAnswer {
    pub fn of(kernel: &BuiltKernel, query: KernelQuery, device: &Device) -> Self {
        let mut excesses = excesses(kernel, device).into_iter();
        Self {
            query,
            value: kernel.value(query),
            limit: device_limit(device, query),
            is_over_limit: excesses.any(|excess| excess.query() == query),
        }
    }

    /// Such as `4 KiB of 32 KiB`, with a mark if it is over that limit.
    pub fn span(&self, view: View) -> Span {
        let value = self.value_span(view);
        match self.limit_text(view) {
            Some(limit) => value.tone.of(format!("{} {limit}", value.text)),
            None => value,
        }
    }

    pub fn value_span(&self, view: View) -> Span {
        let text = match &self.value {
            Some(Value::Number(number)) => amount(*number, self.query.row().unit, view),
            Some(Value::Numbers(sizes)) if sizes.iter().any(|size| *size != 0) => extent(sizes),
            Some(_) => return Tone::Faint.of("any"),
            None => return Tone::Faint.of("unknown"),
        };
        if self.is_over_limit {
            Tone::Bad.of(format!("! {text}"))
        } else {
            Tone::Plain.of(text)
        }
    }

    /// Such as `of 32 KiB`.
    pub fn limit_text(&self, view: View) -> Option<String> {
        let limit = self.limit.filter(|_| self.value.is_some())?;
        Some(format!("of {}", amount(limit, self.query.row().unit, view)))
    }

    /// The value alone, without its unit or the limit.
    pub fn bare(&self) -> Option<String> {
        match self.value.as_ref()? {
            Value::Number(number) => Some(number.to_string()),
            Value::Numbers(sizes) => Some(values::list(sizes.iter().map(u64::to_string), " ")),
            _ => None,
        }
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
    values::list(sizes.iter().map(u64::to_string), "×")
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
    format!("{} is over a limit: it {need}.", kernel.name)
}

/// A warning for each limit that one of the kernels is over.
pub fn excess_warnings(kernels: &[BuiltKernel], device: &Device) -> Vec<Block> {
    let mut warnings = Vec::new();
    for kernel in kernels {
        for excess in excesses(kernel, device) {
            warnings.push(Block::item(Tone::Bad, "!", excess_text(kernel, excess)));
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
            row.push(KernelAnswer::of(kernel, query, device).span(view));
        }
        rows.push(row);
    }
    let mut blocks = vec![Block::Table(heads, rows)];
    blocks.extend(excess_warnings(kernels, device));
    blocks
}
