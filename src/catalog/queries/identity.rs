//! What a device is, and what it lists as its optional features.

use crate::catalog::Condition::{Gpu, Nonzero};
use crate::catalog::Variation::{PerUnit, Unique};
use crate::catalog::constants::DEVICE_TYPES;
use crate::catalog::query::row;
use crate::catalog::{Kind, Scope, Section, Unit};

#[rustfmt::skip]
pub static IDENTITY: Section = Section { title: "Identity", scope: Scope::Device, queries: &[
    row(0x102B, "CL_DEVICE_NAME", Kind::Text, "Name",
        "What the driver calls the device.").since(1, 0),
    row(0x4038, "CL_DEVICE_BOARD_NAME_AMD", Kind::Text, "Board name",
        "The product's name, where the device's name is only that of its chip.")
        .with(&["cl_amd_device_attribute_query"]),
    row(0x1000, "CL_DEVICE_TYPE", Kind::Bits(&DEVICE_TYPES), "Type",
        "The class by which clGetDeviceIDs selects this device.").since(1, 0),
    row(0x102C, "CL_DEVICE_VENDOR", Kind::Text, "Vendor",
        "Who makes the device.").since(1, 0),
    row(0x1001, "CL_DEVICE_VENDOR_ID", Kind::UINT, "Vendor ID",
        "The maker's PCI vendor number, or one from Khronos if above 0xffff.").since(1, 0).unit(Unit::Hex),
    row(0x102F, "CL_DEVICE_VERSION", Kind::Text, "OpenCL version",
        "The newest API that works on this device.").since(1, 0),
    row(0x102D, "CL_DRIVER_VERSION", Kind::Text, "Driver version",
        "The driver's own release, to quote in bug reports and to key caches of binaries.").since(1, 0),
    row(0x103D, "CL_DEVICE_OPENCL_C_VERSION", Kind::Text, "OpenCL C version",
        "The newest kernel language that is fully backward compatible; often 1.2 on a 3.0 device.").since(1, 1),
    row(0x102E, "CL_DEVICE_PROFILE", Kind::Text, "Profile",
        "The embedded profile may lack a compiler, 64-bit integers and some precision.").since(1, 0),
    row(0x1027, "CL_DEVICE_AVAILABLE", Kind::Bool, "Available",
        "Whether the device can take commands now.").since(1, 0),
    row(0x105E, "CL_DEVICE_NUMERIC_VERSION", Kind::Version, "Numeric version",
        "The API version as numbers, so that programs need not parse text.")
        .aka(&["CL_DEVICE_NUMERIC_VERSION_KHR"]).since(3, 0).with(&["cl_khr_extended_versioning"]),
    row(0x1072, "CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED", Kind::Text, "Conformance suite passed",
        "The date of the newest Khronos test suite that the driver says it has passed.").since(3, 0),
    row(0x4000, "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", Kind::UINT, "Compute capability major",
        "NVIDIA's architecture generation: the 8 of sm_86.").with(&["cl_nv_device_attribute_query"]),
    row(0x4001, "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", Kind::UINT, "Compute capability minor",
        "The revision within NVIDIA's generation: the 6 of sm_86.").with(&["cl_nv_device_attribute_query"]),
    row(0x404A, "CL_DEVICE_GFXIP_MAJOR_AMD", Kind::UINT, "Graphics IP major",
        "AMD's architecture generation: the 10 of gfx1030.").with(&["cl_amd_device_attribute_query"]).when(Gpu),
    row(0x404B, "CL_DEVICE_GFXIP_MINOR_AMD", Kind::UINT, "Graphics IP minor",
        "The revision within AMD's generation: the 3 of gfx1030.").with(&["cl_amd_device_attribute_query"]).when(Gpu),
    row(0x4250, "CL_DEVICE_IP_VERSION_INTEL", Kind::Version, "IP version",
        "Intel's number for the architecture; newer designs have higher ones.")
        .with(&["cl_intel_device_attribute_query"]),
    row(0x4251, "CL_DEVICE_ID_INTEL", Kind::UINT, "Device ID",
        "Identifies the Intel model; on a PCI device it is the PCI device number.")
        .with(&["cl_intel_device_attribute_query"]).unit(Unit::Hex),
    row(0x4034, "CL_DEVICE_PCIE_ID_AMD", Kind::UINT, "PCIe device ID",
        "The PCI device number of the AMD chip.").with(&["cl_amd_device_attribute_query"]).unit(Unit::Hex).when(Gpu),
    row(0x410F, "CL_DEVICE_PCI_BUS_INFO_KHR", Kind::PciBusInfo, "PCI address",
        "Where the device sits, as lspci shows it; it tells identical cards apart.")
        .with(&["cl_khr_pci_bus_info"]).varies(PerUnit),
    row(0x4037, "CL_DEVICE_TOPOLOGY_AMD", Kind::AmdTopology, "PCI address (AMD)",
        "Where the device sits, as lspci shows it but without the domain.")
        .with(&["cl_amd_device_attribute_query"]).varies(PerUnit),
    row(0x400A, "CL_DEVICE_PCI_DOMAIN_ID_NV", Kind::UINT, "PCI domain",
        "The first part of the device's PCI address.").with(&["cl_nv_device_attribute_query"]).varies(PerUnit),
    row(0x4008, "CL_DEVICE_PCI_BUS_ID_NV", Kind::UINT, "PCI bus",
        "The bus in the device's PCI address, which lspci shows in hex.")
        .with(&["cl_nv_device_attribute_query"]).varies(PerUnit),
    row(0x4009, "CL_DEVICE_PCI_SLOT_ID_NV", Kind::UINT, "PCI slot",
        "The device's place on its PCI bus.").with(&["cl_nv_device_attribute_query"]).varies(PerUnit),
    row(0x106A, "CL_DEVICE_UUID_KHR", Kind::Uuid, "Device UUID",
        "Finds the same device in Vulkan, CUDA or another process.")
        .aka(&["CL_DEVICE_UUID"]).since(3, 1).with(&["cl_khr_device_uuid"]).varies(Unique),
    row(0x106B, "CL_DRIVER_UUID_KHR", Kind::Uuid, "Driver UUID",
        "Identifies the driver's build; APIs that share memory should agree on it.")
        .aka(&["CL_DRIVER_UUID"]).since(3, 1).with(&["cl_khr_device_uuid"]).varies(Unique),
    row(0x106C, "CL_DEVICE_LUID_VALID_KHR", Kind::Bool, "Has a LUID",
        "Whether Windows has given the device a locally unique identifier.")
        .aka(&["CL_DEVICE_LUID_VALID"]).since(3, 1).with(&["cl_khr_device_uuid"]),
    row(0x106D, "CL_DEVICE_LUID_KHR", Kind::Luid, "LUID",
        "Finds the same adapter in Direct3D until the next boot.")
        .aka(&["CL_DEVICE_LUID"]).since(3, 1).with(&["cl_khr_device_uuid"]).varies(Unique)
        .when(Nonzero("CL_DEVICE_LUID_VALID_KHR")),
    row(0x106E, "CL_DEVICE_NODE_MASK_KHR", Kind::UINT, "Node mask",
        "Which Direct3D 12 node of a linked adapter this device is.")
        .aka(&["CL_DEVICE_NODE_MASK"]).since(3, 1).with(&["cl_khr_device_uuid"]).unit(Unit::Hex).varies(PerUnit)
        .when(Nonzero("CL_DEVICE_LUID_VALID_KHR")),
    row(0x40F3, "CL_DEVICE_CORE_TEMPERATURE_ALTERA", Kind::UINT, "Core temperature",
        "How hot the FPGA was when it was asked.")
        .with(&["cl_altera_device_temperature"]).unit(Unit::Celsius).varies(PerUnit),
    row(0x1031, "CL_DEVICE_PLATFORM", Kind::Handle, "Platform handle",
        "The platform that the device belongs to, as a pointer within one process.").since(1, 0),
]};

#[rustfmt::skip]
pub static FEATURES: Section = Section { title: "OpenCL C features", scope: Scope::Device, queries: &[
    row(0x106F, "CL_DEVICE_OPENCL_C_FEATURES", Kind::NameVersions, "OpenCL C features",
        "Optional parts of OpenCL C 3.0; each is also a macro that kernels can test.").since(3, 0),
]};

#[rustfmt::skip]
pub static EXTENSIONS: Section = Section { title: "Extensions", scope: Scope::Device, queries: &[
    row(0x1030, "CL_DEVICE_EXTENSIONS", Kind::Items(' '), "Extensions",
        "Optional features of the API and of the kernel language.").since(1, 0),
    row(0x1060, "CL_DEVICE_EXTENSIONS_WITH_VERSION", Kind::NameVersions, "Extension versions",
        "The same extensions with their revisions; those below 1.0 may still change.")
        .aka(&["CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR"]).since(3, 0).with(&["cl_khr_extended_versioning"]),
]};
