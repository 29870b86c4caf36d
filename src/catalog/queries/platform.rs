//! The queries of a platform.

use crate::catalog::Combine::{Lowest, Oldest, Same, Shared, SharedNames, Weakest};
use crate::catalog::Width::U32;
use crate::catalog::combine::PROFILES;
use crate::catalog::constants::{
    MEMORY_HANDLES, PLATFORM_COMMAND_BUFFER_CAPABILITIES, SEMAPHORE_HANDLES, SEMAPHORE_TYPES,
    SVM_TYPE_CAPABILITIES,
};
use crate::catalog::query::row;
use crate::catalog::{Kind, Scope, Section, Unit};

#[rustfmt::skip]
pub static PLATFORM: Section = Section { title: "Platform", scope: Scope::Platform, queries: &[
    row(0x0902, "CL_PLATFORM_NAME", Kind::Text, Same, "Name",
        "What the driver calls its OpenCL implementation.").since(1, 0),
    row(0x0903, "CL_PLATFORM_VENDOR", Kind::Text, Same, "Vendor",
        "Who makes the driver.").since(1, 0),
    row(0x0901, "CL_PLATFORM_VERSION", Kind::Text, Oldest, "Version",
        "The newest API you may call here; a device can still support less.").since(1, 0),
    row(0x0906, "CL_PLATFORM_NUMERIC_VERSION", Kind::Version, Oldest, "Numeric version",
        "The API version as numbers, so that programs need not parse text.")
        .aliases(&["CL_PLATFORM_NUMERIC_VERSION_KHR"]).since(3, 0).extensions(&["cl_khr_extended_versioning"]),
    row(0x0900, "CL_PLATFORM_PROFILE", Kind::Text, Weakest(PROFILES), "Profile",
        "The embedded profile may lack a compiler, 64-bit integers and some precision.").since(1, 0),
    row(0x0920, "CL_PLATFORM_ICD_SUFFIX_KHR", Kind::Text, Same, "ICD suffix",
        "The loader sends extension functions whose names end in this to this driver.").extensions(&["cl_khr_icd"]),
    row(0x0921, "CL_PLATFORM_UNLOADABLE_KHR", Kind::Bool, Shared, "Unloadable",
        "Whether the loader may unload this driver's library safely.").extensions(&["cl_khr_icd_unloadable"]),
    row(0x0905, "CL_PLATFORM_HOST_TIMER_RESOLUTION", Kind::ULONG, Same, "Host timer resolution",
        "The tick of clGetHostTimer; 0 means that host and device clocks can't be matched.")
        .since(2, 1).unit(Unit::Nanoseconds),
    row(0x0909, "CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR", Kind::BitsList(&SVM_TYPE_CAPABILITIES), Same, "SVM types",
        "What each type of shared virtual memory can do on all of the platform's devices.")
        .extensions(&["cl_khr_unified_svm"]),
    row(0x0908, "CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR", Kind::Bits(&PLATFORM_COMMAND_BUFFER_CAPABILITIES),
        Shared, "Command buffers",
        "What recorded command buffers can do across several devices.")
        .extensions(&["cl_khr_command_buffer_multi_device"]),
    row(0x2044, "CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", Kind::Enums(&MEMORY_HANDLES, U32), Shared,
        "External memory import",
        "Handles to another API's memory that every device here can import.").extensions(&["cl_khr_external_memory"]),
    row(0x2036, "CL_PLATFORM_SEMAPHORE_TYPES_KHR", Kind::Enums(&SEMAPHORE_TYPES, U32), Shared, "Semaphore types",
        "The kinds of semaphore that every device here supports.").extensions(&["cl_khr_semaphore"]),
    row(0x2037, "CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", Kind::Enums(&SEMAPHORE_HANDLES, U32), Shared,
        "Semaphore import",
        "Handles to another API's semaphores that every device here can import.")
        .extensions(&["cl_khr_external_semaphore"]),
    row(0x2038, "CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", Kind::Enums(&SEMAPHORE_HANDLES, U32), Shared,
        "Semaphore export",
        "Handles through which every device here can give a semaphore to another API.")
        .extensions(&["cl_khr_external_semaphore"]),
    row(0x403C, "CL_PLATFORM_MAX_KEYS_AMD", Kind::SIZE, Lowest, "Max metadata keys",
        "How many keys there can be for attaching your own data to OpenCL objects.")
        .extensions(&["cl_amd_object_metadata"]),
]};

#[rustfmt::skip]
pub static PLATFORM_EXTENSIONS: Section = Section { title: "Extensions", scope: Scope::Platform, queries: &[
    row(0x0904, "CL_PLATFORM_EXTENSIONS", Kind::Items(' '), Shared, "Extensions",
        "Optional features that all of the platform's devices have.").since(1, 0),
    row(0x0907, "CL_PLATFORM_EXTENSIONS_WITH_VERSION", Kind::NameVersions, SharedNames, "Extension versions",
        "The same extensions with their revisions; those below 1.0 may still change.")
        .aliases(&["CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR"]).since(3, 0).extensions(&["cl_khr_extended_versioning"]),
]};
