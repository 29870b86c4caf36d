//! What a device is, and what it lists as its optional features.

use crate::catalog::Combine::{Never, Oldest, Same, Shared, SharedNames, Weakest};
use crate::catalog::Condition::{Gpu, Nonzero};
use crate::catalog::Variation::{PerUnit, Unique};
use crate::catalog::combine::PROFILES;
use crate::catalog::constants::DEVICE_TYPES;
use crate::catalog::query::row;
use crate::catalog::{Kind, Scope, Section, Unit, VersionLayout};

#[rustfmt::skip]
pub static IDENTITY: Section = Section { title: "Identity", scope: Scope::Device, queries: &[
    row(0x102B, "CL_DEVICE_NAME", Kind::Text, Same, "Name",
        "What the driver calls the device.").since(1, 0).synonyms(&["model", "card"]),
    row(0x4038, "CL_DEVICE_BOARD_NAME_AMD", Kind::Text, Same, "Board name",
        "The product's name, where the device's name is only that of its chip.")
        .extensions(&["cl_amd_device_attribute_query"]).synonyms(&["model", "card", "product"]),
    row(0x1000, "CL_DEVICE_TYPE", Kind::Bits(&DEVICE_TYPES), Same, "Type",
        "The class by which clGetDeviceIDs selects this device.").since(1, 0),
    row(0x102C, "CL_DEVICE_VENDOR", Kind::Text, Same, "Vendor",
        "Who makes the device.").since(1, 0).synonyms(&["maker", "manufacturer", "brand"]),
    row(0x1001, "CL_DEVICE_VENDOR_ID", Kind::UINT, Same, "Vendor ID",
        "The maker's PCI vendor number, or one from Khronos if above 0xffff.").since(1, 0).unit(Unit::Hex),
    row(0x102F, "CL_DEVICE_VERSION", Kind::Text, Oldest, "OpenCL version",
        "The newest API that works on this device.").since(1, 0).synonyms(&["api"]),
    row(0x102D, "CL_DRIVER_VERSION", Kind::Text, Same, "Driver version",
        "The driver's own release, to quote in bug reports and to key caches of binaries.")
        .since(1, 0).synonyms(&["release"]),
    row(0x103D, "CL_DEVICE_OPENCL_C_VERSION", Kind::Text, Oldest, "OpenCL C version",
        "The newest kernel language that is fully backward compatible; often 1.2 on a 3.0 device.")
        .since(1, 1).synonyms(&["language", "cl-std"]),
    row(0x102E, "CL_DEVICE_PROFILE", Kind::Text, Weakest(PROFILES), "Profile",
        "The embedded profile may lack a compiler, 64-bit integers and some precision.").since(1, 0),
    row(0x1027, "CL_DEVICE_AVAILABLE", Kind::Bool, Shared, "Available",
        "Whether the device can take commands now.").since(1, 0),
    row(0x105E, "CL_DEVICE_NUMERIC_VERSION", Kind::Version, Oldest, "Numeric version",
        "The API version as numbers, so that programs need not parse text.")
        .aliases(&["CL_DEVICE_NUMERIC_VERSION_KHR"]).since(3, 0).extensions(&["cl_khr_extended_versioning"]),
    row(0x1072, "CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED", Kind::Text, Same, "Conformance suite passed",
        "The date of the newest Khronos test suite that the driver says it has passed.").since(3, 0),
    row(0x4000, "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", Kind::UINT, Same, "Compute capability major",
        "NVIDIA's architecture generation: the 8 of sm_86.")
        .extensions(&["cl_nv_device_attribute_query"]).synonyms(&["architecture", "sm", "cuda"]),
    row(0x4001, "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", Kind::UINT, Same, "Compute capability minor",
        "The revision within NVIDIA's generation: the 6 of sm_86.")
        .extensions(&["cl_nv_device_attribute_query"]).synonyms(&["architecture", "sm", "cuda"]),
    row(0x404A, "CL_DEVICE_GFXIP_MAJOR_AMD", Kind::UINT, Same, "Graphics IP major",
        "AMD's architecture generation: the 10 of gfx1030.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu).synonyms(&["architecture", "gfx"]),
    row(0x404B, "CL_DEVICE_GFXIP_MINOR_AMD", Kind::UINT, Same, "Graphics IP minor",
        "The revision within AMD's generation: the 3 of gfx1030.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu).synonyms(&["architecture", "gfx"]),
    row(0x4250, "CL_DEVICE_IP_VERSION_INTEL", Kind::Version, Same, "IP version",
        "Intel's number for the architecture; newer designs have higher ones.")
        .extensions(&["cl_intel_device_attribute_query"]).version_layout(VersionLayout::IntelIp)
        .synonyms(&["architecture", "generation"]),
    row(0x4251, "CL_DEVICE_ID_INTEL", Kind::UINT, Same, "Device ID",
        "Identifies the Intel model; on a PCI device it is the PCI device number.")
        .extensions(&["cl_intel_device_attribute_query"]).unit(Unit::Hex),
    row(0x4034, "CL_DEVICE_PCIE_ID_AMD", Kind::UINT, Same, "PCIe device ID",
        "The PCI device number of the AMD chip.")
        .extensions(&["cl_amd_device_attribute_query"]).unit(Unit::Hex).condition(Gpu),
    row(0x410F, "CL_DEVICE_PCI_BUS_INFO_KHR", Kind::PciBusInfo, Never, "PCI address",
        "Where the device sits, as lspci shows it; it tells identical cards apart.")
        .extensions(&["cl_khr_pci_bus_info"]).varies(PerUnit).synonyms(&["pcie", "bdf", "slot"]),
    row(0x4037, "CL_DEVICE_TOPOLOGY_AMD", Kind::AmdTopology, Never, "PCI address (AMD)",
        "Where the device sits, as lspci shows it but without the domain.")
        .extensions(&["cl_amd_device_attribute_query"]).varies(PerUnit).synonyms(&["pcie", "bdf", "slot"]),
    row(0x400A, "CL_DEVICE_PCI_DOMAIN_ID_NV", Kind::UINT, Never, "PCI domain",
        "The first part of the device's PCI address.").extensions(&["cl_nv_device_attribute_query"]).varies(PerUnit),
    row(0x4008, "CL_DEVICE_PCI_BUS_ID_NV", Kind::UINT, Never, "PCI bus",
        "The bus in the device's PCI address, which lspci shows in hex.")
        .extensions(&["cl_nv_device_attribute_query"]).varies(PerUnit),
    row(0x4009, "CL_DEVICE_PCI_SLOT_ID_NV", Kind::UINT, Never, "PCI slot",
        "The device's place on its PCI bus.").extensions(&["cl_nv_device_attribute_query"]).varies(PerUnit),
    row(0x106A, "CL_DEVICE_UUID_KHR", Kind::Uuid, Never, "Device UUID",
        "Finds the same device in Vulkan, CUDA or another process.")
        .aliases(&["CL_DEVICE_UUID"]).since(3, 1).extensions(&["cl_khr_device_uuid"]).varies(Unique)
        .synonyms(&["guid", "serial"]),
    row(0x106B, "CL_DRIVER_UUID_KHR", Kind::Uuid, Never, "Driver UUID",
        "Identifies the driver's build; APIs that share memory should agree on it.")
        .aliases(&["CL_DRIVER_UUID"]).since(3, 1).extensions(&["cl_khr_device_uuid"]).varies(Unique),
    row(0x106C, "CL_DEVICE_LUID_VALID_KHR", Kind::Bool, Same, "Has a LUID",
        "Whether Windows has given the device a locally unique identifier.")
        .aliases(&["CL_DEVICE_LUID_VALID"]).since(3, 1).extensions(&["cl_khr_device_uuid"]),
    row(0x106D, "CL_DEVICE_LUID_KHR", Kind::Luid, Never, "LUID",
        "Finds the same adapter in Direct3D until the next boot.")
        .aliases(&["CL_DEVICE_LUID"]).since(3, 1).extensions(&["cl_khr_device_uuid"]).varies(Unique)
        .condition(Nonzero("CL_DEVICE_LUID_VALID_KHR")),
    row(0x106E, "CL_DEVICE_NODE_MASK_KHR", Kind::UINT, Never, "Node mask",
        "Which Direct3D 12 node of a linked adapter this device is.")
        .aliases(&["CL_DEVICE_NODE_MASK"]).since(3, 1).extensions(&["cl_khr_device_uuid"]).unit(Unit::Hex)
        .varies(PerUnit).condition(Nonzero("CL_DEVICE_LUID_VALID_KHR")),
    row(0x40F3, "CL_DEVICE_CORE_TEMPERATURE_ALTERA", Kind::Signed, Never, "Core temperature",
        "How hot the FPGA was when it was asked.")
        .extensions(&["cl_altera_device_temperature"]).listed_by_platform().unit(Unit::Celsius).varies(PerUnit)
        .synonyms(&["heat", "thermal"]),
    row(0x1031, "CL_DEVICE_PLATFORM", Kind::Handle, Never, "Platform handle",
        "The platform that the device belongs to, as a pointer within one process.").since(1, 0),
]};

#[rustfmt::skip]
pub static FEATURES: Section = Section { title: "OpenCL C features", scope: Scope::Device, queries: &[
    row(0x106F, "CL_DEVICE_OPENCL_C_FEATURES", Kind::NameVersions, SharedNames, "OpenCL C features",
        "Optional parts of OpenCL C 3.0; each is also a macro that kernels can test.").since(3, 0),
]};

#[rustfmt::skip]
pub static EXTENSIONS: Section = Section { title: "Extensions", scope: Scope::Device, queries: &[
    row(0x1030, "CL_DEVICE_EXTENSIONS", Kind::Items(' '), Shared, "Extensions",
        "Optional features of the API and of the kernel language.").since(1, 0),
    row(0x1060, "CL_DEVICE_EXTENSIONS_WITH_VERSION", Kind::NameVersions, SharedNames, "Extension versions",
        "The same extensions with their revisions; those below 1.0 may still change.")
        .aliases(&["CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR"]).since(3, 0).extensions(&["cl_khr_extended_versioning"]),
]};
