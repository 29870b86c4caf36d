//! The digests that stand in the sections for rows that say one thing twice, or in pieces.

use super::digest::{Digest, Part, Parts};
use crate::explorer::phrase::{Phrase, Piece};

const VECTOR_TYPES: [&str; 7] = ["char", "short", "int", "long", "half", "float", "double"];

const fn fold(
    label: &'static str,
    meaning: &'static str,
    parts: &'static [&'static str],
    word: fn(&Parts) -> Phrase,
) -> Digest {
    Digest {
        label,
        meaning,
        parts,
        word,
    }
}

/// Each stands where the first of its parts would.
#[rustfmt::skip]
pub static FOLDS: [Digest; 15] = [
    fold("OpenCL version", "The newest version of the API that works on the device, and the vendor's remark.",
        &["CL_DEVICE_VERSION", "CL_DEVICE_NUMERIC_VERSION"], first_value),
    fold("Compute capability", "The generation of an NVIDIA GPU, as CUDA numbers it.",
        &["CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV"], major_and_minor),
    fold("Graphics IP", "The generation of an AMD GPU.",
        &["CL_DEVICE_GFXIP_MAJOR_AMD", "CL_DEVICE_GFXIP_MINOR_AMD"], major_and_minor),
    fold("PCI address", "Where the card sits, as lspci prints it.",
        &["CL_DEVICE_PCI_BUS_INFO_KHR", "CL_DEVICE_TOPOLOGY_AMD", "CL_DEVICE_PCI_DOMAIN_ID_NV",
          "CL_DEVICE_PCI_BUS_ID_NV", "CL_DEVICE_PCI_SLOT_ID_NV"], pci_address),
    fold("LUID", "Finds the same adapter in Direct3D until the next boot.",
        &["CL_DEVICE_LUID_KHR", "CL_DEVICE_LUID_VALID_KHR"], first_part),
    fold("Byte order", "Data from a host with the other order must be swapped.",
        &["byte-order", "CL_DEVICE_ENDIAN_LITTLE"], first_part),
    fold("Preferred vector width", "The number of elements of each type that the driver would like in a vector.",
        &["CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR", "CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT",
          "CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT", "CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG",
          "CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF", "CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT",
          "CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE"], vector_widths),
    fold("Native vector width", "The number of elements of each type that one instruction works on.",
        &["CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR", "CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT",
          "CL_DEVICE_NATIVE_VECTOR_WIDTH_INT", "CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG",
          "CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT",
          "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE"], vector_widths),
    fold("Max 2D image", "The width and the height of the largest 2D image, in pixels.",
        &["CL_DEVICE_IMAGE2D_MAX_WIDTH", "CL_DEVICE_IMAGE2D_MAX_HEIGHT"], extent),
    fold("Max 3D image", "The width, the height and the depth of the largest 3D image, in pixels.",
        &["CL_DEVICE_IMAGE3D_MAX_WIDTH", "CL_DEVICE_IMAGE3D_MAX_HEIGHT", "CL_DEVICE_IMAGE3D_MAX_DEPTH"], extent),
    fold("Max planar YUV image", "The width and the height of the largest planar YUV image, in pixels.",
        &["CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL", "CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL"], extent),
    fold("OpenCL C versions", "Every version of the kernel language that the compiler accepts. Choose one with -cl-std.",
        &["opencl-c", "CL_DEVICE_OPENCL_C_ALL_VERSIONS", "CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR"], first_part),
    fold("Intermediate languages", "The forms of compiled kernels that the driver takes, such as SPIR-V.",
        &["CL_DEVICE_IL_VERSION", "CL_DEVICE_ILS_WITH_VERSION"], first_value),
    fold("Built-in kernels", "Kernels that the device has without a program's source.",
        &["CL_DEVICE_BUILT_IN_KERNELS", "CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION"], first_value),
    fold("Version", "The newest version of the API that the platform has, and the vendor's remark.",
        &["CL_PLATFORM_VERSION", "CL_PLATFORM_NUMERIC_VERSION"], first_value),
];

/// The other parts only repeat the first.
fn first_part(parts: &Parts) -> Phrase {
    parts.iter().next().map(Part::phrase).unwrap_or_default()
}

/// The parts are different ways to ask for the same.
fn first_value(parts: &Parts) -> Phrase {
    let with_value = parts.iter().find(|part| part.value().is_some());
    with_value.map_or_else(|| first_part(parts), Part::phrase)
}

fn major_and_minor(parts: &Parts) -> Phrase {
    let [major, minor] = parts.all();
    major.followed_by(&match minor.value() {
        Some(minor) => format!(".{minor}"),
        None => ".x".to_owned(),
    })
}

/// Older drivers of NVIDIA give only the parts, with the device and the function in the slot.
fn pci_address(parts: &Parts) -> Phrase {
    let [address, amd_address, domain, bus, slot] = parts.all();
    if let Some(whole) = [address, amd_address]
        .iter()
        .find(|part| part.cell.has_value())
    {
        return whole.phrase();
    }
    let (Some(bus), Some(slot)) = (bus.number(), slot.number()) else {
        return bus.phrase();
    };
    let domain = domain.number().map(|domain| format!("{domain:04x}:"));
    let (device, function) = (slot >> 3, slot & 7);
    let domain = domain.unwrap_or_default();
    Piece::plain(format!("{domain}{bus:02x}:{device:02x}.{function}")).into()
}

fn extent(parts: &Parts) -> Phrase {
    if let Some(without_number) = parts.iter().find(|part| part.number().is_none()) {
        return without_number.phrase();
    }
    let sides = parts.iter().filter_map(Part::number);
    let sides: Vec<String> = sides.map(|side| side.to_string()).collect();
    Piece::plain(sides.join(" × ")).into()
}

/// Such as `1 for every type` or `char 16, short 8, …`. A width of 0 means that the type is missing.
fn vector_widths(parts: &Parts) -> Phrase {
    let mut widths = Vec::new();
    for (name, part) in VECTOR_TYPES.iter().zip(parts.iter()) {
        match part.number() {
            Some(0) => {}
            Some(width) => widths.push((name, width.to_string())),
            None if part.is_yes() == Some(false) => {}
            None => widths.push((name, "unknown".to_owned())),
        }
    }
    if parts.iter().all(|part| part.number().is_none()) {
        return first_part(parts);
    }
    let text = match widths.as_slice() {
        [] => "0 for every type".to_owned(),
        [(_, first), rest @ ..] if rest.iter().all(|(_, width)| width == first) => {
            format!("{first} for each of its types")
        }
        _ => {
            let named = widths.iter().map(|(name, width)| format!("{name} {width}"));
            named.collect::<Vec<_>>().join(", ")
        }
    };
    Piece::plain(text).into()
}
