//! Finds out which extension and feature macros a compiler defines.
//!
//! OpenCL has no query for that. So a program is built that has one kernel for each macro, inside
//! an `#ifdef`. The kernels that exist afterwards are the macros that were defined.

use std::collections::BTreeSet;

use super::options::{CompilerOptions, is_identifier};
use crate::catalog::{Version, extensions, query};
use crate::snapshot::{Build, BuildRequest, Device, ProgramCode, Value};

const MACRO_KERNEL: &str = "defines_";
const LANGUAGE_KERNEL: &str = "language_";
/// The values that `__OPENCL_C_VERSION__` may have.
const LANGUAGE_VERSIONS: [u32; 6] = [100, 110, 120, 200, 300, 310];
const OPENCL_C_3: Version = Version::new(3, 0, 0);

/// The Khronos extensions that add to OpenCL C, for which the specification demands a macro.
/// The others change only the host's API or SPIR-V, and need none.
#[rustfmt::skip]
const LANGUAGE_EXTENSIONS: [&str; 29] = [
    "cl_ext_float_atomics", "cl_khr_3d_image_writes", "cl_khr_async_work_group_copy_fence",
    "cl_khr_byte_addressable_store", "cl_khr_depth_images", "cl_khr_extended_async_copies",
    "cl_khr_extended_bit_ops", "cl_khr_fp16", "cl_khr_fp64", "cl_khr_gl_msaa_sharing",
    "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics", "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics", "cl_khr_integer_dot_product", "cl_khr_kernel_clock",
    "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics", "cl_khr_mipmap_image",
    "cl_khr_mipmap_image_writes", "cl_khr_subgroup_ballot", "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_extended_types", "cl_khr_subgroup_non_uniform_arithmetic", "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_rotate", "cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative", "cl_khr_subgroups",
];

/// What one device's compiler defines, held against what the device advertises.
#[derive(Debug, Default, PartialEq)]
pub struct MacroReport {
    /// The version of OpenCL C that was compiled.
    pub language: Option<Version>,
    pub defined: Vec<String>,
    /// Defined, although the device does not list them.
    pub not_advertised: Vec<String>,
    /// Listed by the device and part of the language, and yet not defined.
    pub not_defined: Vec<String>,
}

/// The program that shows this device's macros. Unless the options choose a version of OpenCL C,
/// it is built for the device's newest, because only that has the feature macros.
pub fn request(device: &Device, options: &CompilerOptions) -> BuildRequest {
    let mut source = String::from("__kernel void always(void) {}\n");
    for (number, name) in candidates(device).iter().enumerate() {
        source +=
            &format!("#ifdef {name}\n__kernel void {MACRO_KERNEL}{number}(void) {{}}\n#endif\n");
    }
    for version in LANGUAGE_VERSIONS {
        source += &format!(
            "#if __OPENCL_C_VERSION__ == {version}\n__kernel void {LANGUAGE_KERNEL}{version}(void) {{}}\n#endif\n"
        );
    }

    let mut text = options.to_text(&[]);
    if !options.chooses_language_version()
        && let Some(newest) = newest_language(device)
        && newest >= Version::new(2, 0, 0)
    {
        text += &format!(" -cl-std=CL{}.{}", newest.major, newest.minor);
    }
    BuildRequest {
        code: ProgramCode::OpenClC(source),
        options: text,
        folder: None,
        cache_folder: None,
    }
}

/// Reads the result of building [`request`].
pub fn report(device: &Device, build: &Build) -> MacroReport {
    let defined_numbers: BTreeSet<_> = numbers_of_kernels(build, MACRO_KERNEL).collect();
    let language = numbers_of_kernels(build, LANGUAGE_KERNEL)
        .next()
        .map(language_version);
    let mut report = MacroReport {
        language,
        ..MacroReport::default()
    };
    // Older compilers may define feature macros or not, as they like.
    let has_features = language.is_some_and(|language| language >= OPENCL_C_3);

    for (number, name) in (0..).zip(candidates(device)) {
        let is_defined = defined_numbers.contains(&number);
        let (is_advertised, needs_macro) = if extensions::is_feature(&name) {
            (device.has_feature(&name).filter(|_| has_features), true)
        } else {
            (
                device.has_extension(&name),
                LANGUAGE_EXTENSIONS.contains(&name.as_str()),
            )
        };
        match (is_defined, is_advertised) {
            (true, Some(false)) => report.not_advertised.push(name.clone()),
            (false, Some(true)) if needs_macro => report.not_defined.push(name.clone()),
            _ => {}
        }
        if is_defined {
            report.defined.push(name);
        }
    }
    report
}

/// Every name that the catalog knows or the device lists.
fn candidates(device: &Device) -> BTreeSet<String> {
    let known = extensions::all().map(|extension| extension.name);
    let lists = [
        device.extensions(),
        device.value(query!("CL_DEVICE_OPENCL_C_FEATURES")),
    ];
    let listed = lists.into_iter().flatten().flat_map(Value::names);
    let mut names: BTreeSet<_> = known.map(String::from).collect();
    names.extend(listed.filter(|name| is_identifier(name)).map(String::from));
    names
}

fn numbers_of_kernels<'a>(build: &'a Build, prefix: &'a str) -> impl Iterator<Item = u32> + 'a {
    build
        .kernels
        .iter()
        .filter_map(move |kernel| kernel.name.strip_prefix(prefix)?.parse().ok())
}

fn language_version(macro_value: u32) -> Version {
    Version::new(macro_value / 100, macro_value / 10 % 10, 0)
}

fn newest_language(device: &Device) -> Option<Version> {
    if let Some(Value::NameVersions(languages)) =
        device.value(query!("CL_DEVICE_OPENCL_C_ALL_VERSIONS"))
    {
        return languages.iter().map(|language| language.version).max();
    }
    Version::in_text(device.text(query!("CL_DEVICE_OPENCL_C_VERSION"))?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::BuildStatus;

    #[test]
    fn only_an_extension_of_the_language_needs_a_macro() {
        let mut device = Device::default();
        let names = ["cl_khr_expect_assume", "cl_khr_fp64", "cl_khr_icd"].map(String::from);
        let extensions = Value::Names(names.into());
        device
            .attributes
            .insert(query!("CL_DEVICE_EXTENSIONS"), extensions);
        let without_macros = Build::without_result(BuildStatus::Ok, "");
        assert_eq!(
            report(&device, &without_macros).not_defined,
            ["cl_khr_fp64"]
        );
    }
}
