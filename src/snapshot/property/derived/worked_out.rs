//! Plain answers to a kernel author's questions, worked out from queries and extensions.

use super::{Derived, row};
use crate::catalog::{Combine, QueryId, Unit, query};
use crate::snapshot::features::either;
use crate::snapshot::property::{Answer, Owner, Property, older_devices};
use crate::snapshot::{Shape, Value};

const SVM_SOURCES: &[&str] = &[
    "CL_DEVICE_SVM_CAPABILITIES",
    "CL_DEVICE_SVM_CAPABILITIES_ARM",
];

pub static OPENCL: Derived = row(
    "OpenCL",
    "The newest version of the API that works on the device.",
    |owner| opencl_version(owner).into(),
)
.synonyms(&["api"])
.value(Shape::Version, Combine::Oldest)
.based_on(&["CL_DEVICE_VERSION"]);

pub static OPENCL_C: Derived = row(
    "OpenCL C",
    "Every version of the kernel language that the compiler accepts. Choose one with -cl-std.",
    opencl_c_versions,
)
.synonyms(&["language", "cl-std"])
.value(Shape::NameVersions, Combine::Shared)
.based_on(&[
    "CL_DEVICE_OPENCL_C_VERSION",
    "CL_DEVICE_OPENCL_C_ALL_VERSIONS",
]);

pub static CLOCK_RATE: Derived = row(
    "Clock rate",
    "The highest clock of the compute units. It is unknown where a driver says 0 or 1 MHz.",
    |owner| match ask(query!("CL_DEVICE_MAX_CLOCK_FREQUENCY"), owner) {
        Answer::Value(Value::Number(0 | 1)) => Answer::Unknown,
        answer => answer,
    },
)
.value(Shape::Number, Combine::Lowest)
.unit(Unit::Megahertz)
.based_on(&["CL_DEVICE_MAX_CLOCK_FREQUENCY"]);

pub static SPIRV: Derived = row(
    "SPIR-V",
    "Whether programs can be given as SPIR-V, compiled beforehand, instead of as source.",
    |owner| takes_spirv(owner).into(),
)
.name("spirv")
.synonyms(&["spirv", "il"])
.based_on(&["CL_DEVICE_IL_VERSION", "CL_DEVICE_ILS_WITH_VERSION"]);

pub static PRECISION: Derived = row(
    "Precision",
    "The floating-point types that kernels can compute with.",
    precision,
)
.value(Shape::Names, Combine::Shared)
.based_on(&["cl_khr_fp16", "cl_khr_fp64"]);

pub static FP16: Derived = row(
    "Half (fp16)",
    "Whether kernels can compute with 16-bit floating-point numbers.",
    |owner| has("cl_khr_fp16", owner).into(),
)
.name("fp16")
.synonyms(&["half", "halves", "fp16"])
.based_on(&["cl_khr_fp16", "CL_DEVICE_HALF_FP_CONFIG"]);

pub static FP64: Derived = row(
    "Double (fp64)",
    "Whether kernels can compute with 64-bit floating-point numbers.",
    |owner| has_doubles(owner).into(),
)
.name("fp64")
.synonyms(&["double", "fp64"])
.based_on(&[
    "cl_khr_fp64",
    "__opencl_c_fp64",
    "CL_DEVICE_DOUBLE_FP_CONFIG",
]);

pub static INT64: Derived = row(
    "Long (int64)",
    "Whether kernels can compute with 64-bit integers.",
    |owner| has("__opencl_c_int64", owner).into(),
)
.name("int64")
.synonyms(&["long", "int64"])
.based_on(&["__opencl_c_int64"]);

pub static SUBGROUPS: Derived = row(
    "Sub-groups",
    "Whether the work-items of a warp or wavefront can cooperate through the sub-group functions.",
    |owner| has("__opencl_c_subgroups", owner).into(),
)
.name("subgroups")
.synonyms(&["subgroup", "subgroups"])
.based_on(&[
    "__opencl_c_subgroups",
    "cl_khr_subgroups",
    "CL_DEVICE_MAX_NUM_SUB_GROUPS",
]);

pub static SUBGROUP_SIZE: Derived = row(
    "Warp or sub-group size",
    "How many work-items run together. Make a work-group a multiple of it.",
    subgroup_sizes,
)
.name("subgroup-size")
.synonyms(&["warp", "wavefront", "simd", "lanes"])
.value(Shape::Numbers, Combine::Same)
.based_on(&[
    "CL_DEVICE_WARP_SIZE_NV",
    "CL_DEVICE_WAVEFRONT_WIDTH_AMD",
    "CL_DEVICE_SUB_GROUP_SIZES_INTEL",
]);

pub static INT64_ATOMICS: Derived = row(
    "64-bit atomics",
    "Whether kernels can add to and exchange 64-bit integers atomically.",
    |owner| has("cl_khr_int64_base_atomics", owner).into(),
)
.name("int64-atomics")
.synonyms(&["atomics"])
.based_on(&["cl_khr_int64_base_atomics"]);

pub static FLOAT_ATOMICS: Derived = row(
    "Float atomics",
    "Whether kernels can add to a 32-bit float in global memory atomically.",
    |owner| has("__opencl_c_ext_fp32_global_atomic_add", owner).into(),
)
.name("float-atomics")
.synonyms(&["atomics"])
.based_on(&[
    "cl_ext_float_atomics",
    "__opencl_c_ext_fp32_global_atomic_add",
]);

pub static SVM: Derived = row(
    "SVM",
    "Whether host and kernels can use the same pointers, in any form of shared virtual memory.",
    |owner| has_any_svm(owner).into(),
)
.name("svm")
.synonyms(&["svm", "shared virtual memory", "unified memory"])
.based_on(SVM_SOURCES);

pub static SVM_COARSE: Derived = row(
    "Coarse-grained SVM",
    "Whether buffers can be shared by pointer, if the host maps them before each use.",
    |owner| has_svm("CL_DEVICE_SVM_COARSE_GRAIN_BUFFER", owner).into(),
)
.name("svm-coarse")
.based_on(SVM_SOURCES);

pub static SVM_FINE: Derived = row(
    "Fine-grained SVM",
    "Whether buffers can be shared by pointer without being mapped.",
    |owner| has_svm("CL_DEVICE_SVM_FINE_GRAIN_BUFFER", owner).into(),
)
.name("svm-fine")
.based_on(SVM_SOURCES);

pub static SVM_SYSTEM: Derived = row(
    "System SVM",
    "Whether kernels can use any pointer of the host, such as one from malloc.",
    |owner| has_svm("CL_DEVICE_SVM_FINE_GRAIN_SYSTEM", owner).into(),
)
.name("svm-system")
.based_on(SVM_SOURCES);

pub static IMAGES: Derived = row(
    "Images",
    "Whether kernels can read and write images through the texture units.",
    |owner| ask(query!("CL_DEVICE_IMAGE_SUPPORT"), owner),
)
.name("images")
.synonyms(&["texture", "textures"])
.based_on(&["CL_DEVICE_IMAGE_SUPPORT"]);

pub static WRITABLE_3D_IMAGES: Derived = row(
    "Writable 3D images",
    "Whether kernels can write to 3D images, as cl_khr_3d_image_writes and OpenCL 2.x promise.",
    |owner| writes_3d_images(owner).into(),
)
.based_on(&["cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"])
.follows(query!("CL_DEVICE_IMAGE3D_MAX_DEPTH"));

pub static BYTE_ORDER: Derived = row(
    "Byte order",
    "Data from a host with the other order must be swapped.",
    |owner| byte_order(owner).into(),
)
.synonyms(&["endianness"])
.value(Shape::Text, Combine::Same)
.based_on(&["CL_DEVICE_ENDIAN_LITTLE"])
.follows(query!("CL_DEVICE_ENDIAN_LITTLE"));

pub static OUT_OF_ORDER_QUEUES: Derived = row(
    "Out-of-order queues",
    "Whether a queue may reorder commands, so that only events keep them in order.",
    |owner| {
        let properties = ask(query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"), owner);
        properties
            .lists("CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE")
            .into()
    },
)
.based_on(&["CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"])
.follows(query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"));

pub static NATIVE_KERNELS: Derived = row(
    "Native kernels",
    "Whether a host function can be enqueued like a kernel.",
    |owner| {
        let capabilities = ask(query!("CL_DEVICE_EXECUTION_CAPABILITIES"), owner);
        capabilities.lists("CL_EXEC_NATIVE_KERNEL").into()
    },
)
.based_on(&["CL_DEVICE_EXECUTION_CAPABILITIES"])
.follows(query!("CL_DEVICE_EXECUTION_CAPABILITIES"));

fn ask(id: QueryId, owner: Owner) -> Answer {
    Property::Query(id).answer(owner)
}

fn has(capability: &str, owner: Owner) -> Option<bool> {
    Property::capability(capability)
        .answer(owner.device?)
        .yes_or_no()
}

fn opencl_version(owner: Owner) -> Option<Value> {
    owner.device?.version().map(Value::Version)
}

/// Since OpenCL 3.0, `CL_DEVICE_OPENCL_C_VERSION` may say 1.2 of a compiler that also accepts 3.0.
fn opencl_c_versions(owner: Owner) -> Answer {
    let listed = ask(query!("CL_DEVICE_OPENCL_C_ALL_VERSIONS"), owner);
    if listed
        .seen()
        .is_some_and(|list| list.names().next().is_some())
    {
        return listed;
    }
    match owner.device.map(older_devices::all_opencl_c_versions) {
        Some(Answer::Value(at_least)) => Answer::Partial(at_least),
        _ => Answer::Unknown,
    }
}

fn takes_spirv(owner: Owner) -> Option<bool> {
    let has_spirv = |list: &Value| list.names().any(|name| name.starts_with("SPIR-V"));
    let mut answer = None;
    for list in SPIRV.sources() {
        match list.answer(owner) {
            Answer::Value(list) | Answer::Partial(list) if has_spirv(&list) => return Some(true),
            // Either list is enough to tell, since both name the same languages.
            Answer::Value(_) | Answer::NotSupported => answer = Some(false),
            _ => {}
        }
    }
    answer
}

/// `cl_amd_fp64` brings the type `double` without all of its functions, so it does not bring the
/// feature of OpenCL C. Kernels can compute with it all the same.
fn has_doubles(owner: Owner) -> Option<bool> {
    let configuration = ask(query!("CL_DEVICE_DOUBLE_FP_CONFIG"), owner);
    let has_bits = configuration
        .seen()
        .is_some_and(|bits| bits.names().next().is_some());
    let is_listed = |name| has(name, owner) == Some(true);
    if has_bits || is_listed("cl_khr_fp64") || is_listed("cl_amd_fp64") {
        return Some(true);
    }
    has("__opencl_c_fp64", owner)
}

fn precision(owner: Owner) -> Answer {
    let half = has("cl_khr_fp16", owner);
    let double = has_doubles(owner);
    let mut names = Vec::new();
    for (name, is_supported) in [("half", half), ("single", Some(true)), ("double", double)] {
        if is_supported == Some(true) {
            names.push(name.to_owned());
        }
    }
    match (half, double) {
        (Some(_), Some(_)) => Answer::Value(Value::Names(names)),
        (None, None) => Answer::Unknown,
        _ => Answer::Partial(Value::Names(names)),
    }
}

/// Only the vendors' own queries tell. A device without any of them still runs work-items together.
fn subgroup_sizes(owner: Owner) -> Answer {
    for source in SUBGROUP_SIZE.sources() {
        match source.answer(owner) {
            Answer::Value(Value::Number(size @ 1..)) => {
                return Answer::Value(Value::Numbers(vec![size]));
            }
            Answer::Value(Value::Numbers(sizes)) if !sizes.is_empty() => {
                return Answer::Value(Value::Numbers(sizes));
            }
            _ => {}
        }
    }
    Answer::Unknown
}

/// Arm's extension brought the same bits to devices before OpenCL 2.0, with a suffix on each name.
fn has_svm(bit: &str, owner: Owner) -> Option<bool> {
    let standard = ask(query!("CL_DEVICE_SVM_CAPABILITIES"), owner);
    let of_arm = ask(query!("CL_DEVICE_SVM_CAPABILITIES_ARM"), owner);
    match (standard.lists(bit), of_arm.lists(&format!("{bit}_ARM"))) {
        // A device that answers the standard query has no need of Arm's.
        (Some(false), None) if standard.has_value() => Some(false),
        (by_standard, by_arm) => either(by_standard, by_arm),
    }
}

fn has_any_svm(owner: Owner) -> Option<bool> {
    let forms = [&SVM_COARSE, &SVM_FINE, &SVM_SYSTEM];
    let answers = forms.map(|form| form.work_out(owner).yes_or_no());
    answers.into_iter().fold(Some(false), either)
}

fn writes_3d_images(owner: Owner) -> Option<bool> {
    if IMAGES.work_out(owner).yes_or_no() == Some(false) {
        return Some(false);
    }
    match has("cl_khr_3d_image_writes", owner) {
        Some(true) => Some(true),
        _ => has("__opencl_c_3d_image_writes", owner),
    }
}

fn byte_order(owner: Owner) -> Option<Value> {
    let is_little = ask(query!("CL_DEVICE_ENDIAN_LITTLE"), owner).yes_or_no()?;
    let order = if is_little {
        "little-endian"
    } else {
        "big-endian"
    };
    Some(Value::Text(order.to_owned()))
}
