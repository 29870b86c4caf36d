//! Groups extensions by what they are for.
//!
//! The purpose is told from the words of the name, so that it also works for extensions that no
//! registry lists.

/// The headings, in the order of the table.
pub const PURPOSES: [&str; 10] = [
    ARITHMETIC,
    ATOMICS,
    GROUPS,
    MEMORY,
    IMAGES,
    QUEUES,
    COMPILER,
    SHARING,
    INFORMATION,
    OTHER,
];

const ARITHMETIC: &str = "Extensions for arithmetic";
const ATOMICS: &str = "Extensions for atomics";
const GROUPS: &str = "Extensions for sub-groups and work-groups";
const MEMORY: &str = "Extensions for memory";
const IMAGES: &str = "Extensions for images and video";
const QUEUES: &str = "Extensions for queues and scheduling";
const COMPILER: &str = "Extensions for compiling and debugging";
const SHARING: &str = "Extensions for sharing with other APIs";
const INFORMATION: &str = "Extensions for finding and telling devices";
const OTHER: &str = "Other extensions";

/// The first purpose with a word that the name holds is the one. So `cl_khr_gl_depth_images` is for
/// sharing, and `cl_khr_int64_base_atomics` for atomics.
#[rustfmt::skip]
static WORDS: [(&str, &[&str]); 9] = [
    (SHARING, &["sharing", "_gl_", "_egl_", "external_", "import_memory", "android", "gralloc", "_ion_"]),
    (ATOMICS, &["atomic"]),
    (COMPILER, &["spir", "_il_", "cxx", "compiler", "pragma", "printf", "assembly", "expect_assume", "vec_len_hint",
                 "kernel_clock", "diagnostics", "Logging", "counters", "tracking", "offline_devices"]),
    (GROUPS, &["subgroup", "sub_group", "work_group", "local_work_size", "async_copies", "core_id"]),
    (IMAGES, &["image", "mipmap", "yuv", "motion_estimation", "media_block", "_accelerator"]),
    (ARITHMETIC, &["fp16", "fp64", "int64", "bfloat", "dot_product", "matrix", "rounding", "_ops", "popcnt", "vec3"]),
    (QUEUES, &["queue", "command", "semaphore", "hint", "scheduling", "terminat", "job_slot", "event", "fission",
               "partition", "exec_by", "pipe", "channels"]),
    (MEMORY, &["mem", "Mem", "svm", "buffer", "alloc", "host_ptr", "addressable", "content_size"]),
    (INFORMATION, &["_icd", "loader", "uuid", "pci", "attribute", "versioning", "query", "temperature", "metadata"]),
];

/// The position in [`PURPOSES`] of the extension's purpose.
pub fn of(extension: &str) -> usize {
    let fits = |words: &[&str]| words.iter().any(|word| extension.contains(word));
    let found = WORDS.iter().find(|(_, words)| fits(words));
    let purpose = found.map_or(OTHER, |(purpose, _)| purpose);
    PURPOSES
        .iter()
        .take_while(|other| **other != purpose)
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::extensions::EXTENSIONS;

    #[test]
    fn a_name_with_words_of_two_purposes_gets_the_telling_one() {
        for (extension, purpose) in [
            ("cl_khr_gl_depth_images", SHARING),
            ("cl_khr_int64_base_atomics", ATOMICS),
            ("cl_khr_command_buffer", QUEUES),
            ("cl_khr_image2d_from_buffer", IMAGES),
            ("cl_intel_subgroup_matrix_multiply_accumulate", GROUPS),
            ("cl_acme_frobnicate", OTHER),
        ] {
            assert_eq!(PURPOSES[of(extension)], purpose, "{extension}");
        }
    }

    #[test]
    fn every_extension_of_khronos_itself_has_a_purpose() {
        let names = EXTENSIONS.iter().map(|extension| extension.name);
        for name in names.filter(|name| name.starts_with("cl_khr_")) {
            assert_ne!(PURPOSES[of(name)], OTHER, "{name}");
        }
    }
}
