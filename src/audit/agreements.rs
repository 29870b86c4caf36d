//! Rules by which a device's queries, extensions and OpenCL C features must agree with each other.

use super::claim::Claim::{
    self, Has64BitIntegers, HasAnyDoubles, HasBit, IsFullProfile, IsSet, ListsExtension,
    ListsFeature,
};
use super::device::AuditedDevice;
use super::violation::{
    DEVICE_QUERIES, EMBEDDED_PROFILE, LANGUAGE_FEATURES, OPTIONAL_FEATURES, REQUIRED_EXTENSIONS,
    Violation,
};
use crate::catalog::{QueryId, Version, query};

/// Where `premise` holds, `consequence` must hold too.
struct Agreement {
    rule: &'static str,
    premise: Claim,
    consequence: Claim,
    /// Whether the consequence also demands the premise.
    is_mutual: bool,
    since: Version,
    source: &'static str,
}

const fn implies(rule: &'static str, premise: Claim, consequence: Claim) -> Agreement {
    Agreement {
        rule,
        premise,
        consequence,
        is_mutual: false,
        since: Version::new(3, 0, 0),
        source: DEVICE_QUERIES,
    }
}

/// An OpenCL C feature is listed exactly when the API says that the device has it.
const fn feature(name: &'static str, in_the_api: Claim) -> Agreement {
    implies("feature-agreement", in_the_api, ListsFeature(name))
        .mutual()
        .stated_in(OPTIONAL_FEATURES)
}

/// One OpenCL C feature cannot be had without another.
const fn rests_on(name: &'static str, other: &'static str) -> Agreement {
    implies(
        "feature-dependency",
        ListsFeature(name),
        ListsFeature(other),
    )
    .stated_in(LANGUAGE_FEATURES)
}

/// A capability bit is announced to kernels by an OpenCL C feature.
const fn announced(id: QueryId, bit: &'static str, name: &'static str) -> Agreement {
    implies("feature-agreement", HasBit(id, bit), ListsFeature(name))
}

/// A stronger memory order, or a wider scope, brings the next weaker one.
const fn brings(id: QueryId, stronger: &'static str, weaker: &'static str) -> Agreement {
    implies("atomic-hierarchy", HasBit(id, stronger), HasBit(id, weaker))
}

impl Agreement {
    const fn mutual(self) -> Self {
        Self {
            is_mutual: true,
            ..self
        }
    }

    /// A rule holds from OpenCL 3.0 unless this says otherwise.
    const fn since(self, major: u32, minor: u32) -> Self {
        Self {
            since: Version::new(major, minor, 0),
            ..self
        }
    }

    const fn stated_in(self, source: &'static str) -> Self {
        Self { source, ..self }
    }
}

const ATOMICS: QueryId = query!("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES");
const FENCES: QueryId = query!("CL_DEVICE_ATOMIC_FENCE_CAPABILITIES");
const ENQUEUE: QueryId = query!("CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES");
const DOT_PRODUCTS: QueryId = query!("CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR");
const CLOCKS: QueryId = query!("CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR");

const ACQUIRE_RELEASE: &str = "CL_DEVICE_ATOMIC_ORDER_ACQ_REL";
const SEQUENTIAL: &str = "CL_DEVICE_ATOMIC_ORDER_SEQ_CST";
const DEVICE_SCOPE: &str = "CL_DEVICE_ATOMIC_SCOPE_DEVICE";
const ALL_DEVICES_SCOPE: &str = "CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES";

const COMPILER: Claim = IsSet(query!("CL_DEVICE_COMPILER_AVAILABLE"));
const DOUBLE_CONFIG: Claim = IsSet(query!("CL_DEVICE_DOUBLE_FP_CONFIG"));
const DEVICE_QUEUES: Claim = HasBit(ENQUEUE, "CL_DEVICE_QUEUE_SUPPORTED");
const FORWARD_PROGRESS: Claim = IsSet(query!("CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS"));
const GENERIC_SPACE: Claim = IsSet(query!("CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT"));
const GLOBAL_VARIABLES: Claim = IsSet(query!("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"));
const HALVES: Claim = ListsExtension("cl_khr_fp16");
const PIPES: Claim = IsSet(query!("CL_DEVICE_PIPE_SUPPORT"));
const SUB_GROUPS: Claim = IsSet(query!("CL_DEVICE_MAX_NUM_SUB_GROUPS"));

#[rustfmt::skip]
static AGREEMENTS: &[Agreement] = &[
    implies("compiler-required", IsFullProfile, COMPILER).since(1, 0),
    implies("linker-required", COMPILER, IsSet(query!("CL_DEVICE_LINKER_AVAILABLE"))).since(1, 2),

    implies("doubles-extension", DOUBLE_CONFIG, ListsExtension("cl_khr_fp64")).mutual().since(1, 2).stated_in(REQUIRED_EXTENSIONS),
    implies("doubles-need-int64", DOUBLE_CONFIG, Has64BitIntegers).since(1, 2).stated_in(EMBEDDED_PROFILE),
    implies("double-vector-width", IsSet(query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE")), HasAnyDoubles).since(1, 0),
    implies("double-vector-width", IsSet(query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE")), HasAnyDoubles).since(1, 1),
    implies("half-vector-width", IsSet(query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF")), HALVES).since(1, 1),
    implies("half-vector-width", IsSet(query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF")), HALVES).since(1, 1),

    implies("sub-groups-extension", ListsExtension("cl_khr_subgroups"), SUB_GROUPS).stated_in(OPTIONAL_FEATURES),
    implies("forward-progress", ListsExtension("cl_khr_subgroups"), FORWARD_PROGRESS).since(2, 1),
    implies("forward-progress", FORWARD_PROGRESS, SUB_GROUPS).since(2, 1),

    implies("generic-address-space", PIPES, GENERIC_SPACE),
    implies("generic-address-space", DEVICE_QUEUES, GENERIC_SPACE),
    implies("replaceable-queue", HasBit(ENQUEUE, "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT"), DEVICE_QUEUES),

    implies("unsupported-not-zero", IsSet(query!("CL_DEVICE_MAX_PIPE_ARGS")), PIPES),
    implies("unsupported-not-zero", IsSet(query!("CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS")), PIPES),
    implies("unsupported-not-zero", IsSet(query!("CL_DEVICE_PIPE_MAX_PACKET_SIZE")), PIPES),
    implies("unsupported-not-zero", IsSet(query!("CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES")), DEVICE_QUEUES),
    implies("unsupported-not-zero", IsSet(query!("CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE")), DEVICE_QUEUES),
    implies("unsupported-not-zero", IsSet(query!("CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE")), DEVICE_QUEUES),
    implies("unsupported-not-zero", IsSet(query!("CL_DEVICE_MAX_ON_DEVICE_QUEUES")), DEVICE_QUEUES),
    implies("unsupported-not-zero", IsSet(query!("CL_DEVICE_MAX_ON_DEVICE_EVENTS")), DEVICE_QUEUES),
    implies("unsupported-not-zero", IsSet(query!("CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE")), GLOBAL_VARIABLES)
        .stated_in(OPTIONAL_FEATURES),

    // The weakest order and the narrowest scope are among the required bits already.
    brings(ATOMICS, SEQUENTIAL, ACQUIRE_RELEASE),
    brings(ATOMICS, ALL_DEVICES_SCOPE, DEVICE_SCOPE),
    brings(FENCES, ALL_DEVICES_SCOPE, DEVICE_SCOPE),

    feature("__opencl_c_images", IsSet(query!("CL_DEVICE_IMAGE_SUPPORT"))),
    feature("__opencl_c_fp64", ListsExtension("cl_khr_fp64")),
    feature("__opencl_c_int64", Has64BitIntegers),
    feature("__opencl_c_3d_image_writes", ListsExtension("cl_khr_3d_image_writes")),
    feature("__opencl_c_read_write_images", IsSet(query!("CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS"))),
    feature("__opencl_c_pipes", PIPES),
    feature("__opencl_c_device_enqueue", DEVICE_QUEUES),
    feature("__opencl_c_generic_address_space", GENERIC_SPACE),
    feature("__opencl_c_program_scope_global_variables", GLOBAL_VARIABLES),
    feature("__opencl_c_subgroups", SUB_GROUPS),
    feature("__opencl_c_work_group_collective_functions", IsSet(query!("CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT"))),
    feature("__opencl_c_atomic_order_acq_rel", HasBit(ATOMICS, ACQUIRE_RELEASE)),
    feature("__opencl_c_atomic_order_seq_cst", HasBit(ATOMICS, SEQUENTIAL)),
    feature("__opencl_c_atomic_scope_device", HasBit(ATOMICS, DEVICE_SCOPE)),
    feature("__opencl_c_atomic_scope_all_devices", HasBit(ATOMICS, ALL_DEVICES_SCOPE)),

    rests_on("__opencl_c_device_enqueue", "__opencl_c_generic_address_space"),
    rests_on("__opencl_c_device_enqueue", "__opencl_c_program_scope_global_variables"),
    rests_on("__opencl_c_pipes", "__opencl_c_generic_address_space"),
    rests_on("__opencl_c_3d_image_writes", "__opencl_c_images"),
    rests_on("__opencl_c_read_write_images", "__opencl_c_images"),

    announced(DOT_PRODUCTS, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR", "__opencl_c_integer_dot_product_input_4x8bit"),
    announced(DOT_PRODUCTS, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR", "__opencl_c_integer_dot_product_input_4x8bit_packed"),
    announced(CLOCKS, "CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR", "__opencl_c_kernel_clock_scope_device"),
    announced(CLOCKS, "CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR", "__opencl_c_kernel_clock_scope_work_group"),
    announced(CLOCKS, "CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR", "__opencl_c_kernel_clock_scope_sub_group"),
];

pub fn violations(audited: AuditedDevice) -> Vec<Violation> {
    let binding = AGREEMENTS
        .iter()
        .filter(|agreement| agreement.binds(audited));
    binding
        .filter_map(|agreement| agreement.violation(audited))
        .collect()
}

impl Agreement {
    fn binds(&self, audited: AuditedDevice) -> bool {
        // A device without a compiler may leave its list of features empty.
        let is_about_features = matches!(self.consequence, ListsFeature(_));
        audited.version >= self.since && (!is_about_features || audited.has_compiler())
    }

    fn violation(&self, audited: AuditedDevice) -> Option<Violation> {
        let premise_holds = self.premise.holds_for(audited)?;
        let consequence_holds = self.consequence.holds_for(audited)?;
        let (given, missing) = match (premise_holds, consequence_holds) {
            (true, false) => (self.premise, self.consequence),
            (false, true) if self.is_mutual => (self.consequence, self.premise),
            _ => return None,
        };
        let reported = format!(
            "{} while {}",
            given.describe_on(audited, true),
            missing.describe_on(audited, false)
        );
        let required = if given.is_number() && !matches!(missing, ListsFeature(_)) {
            // A limit or a width of something that the device lacks is the value to put right.
            format!("that {} in this case", given.describe(false))
        } else {
            format!("that {} in this case", missing.describe(true))
        };
        let mut queries = vec![self.premise.query(), self.consequence.query()];
        queries.dedup();
        Some(
            Violation::new(self.rule, &queries, reported, audited.requires(required))
                .stated_in(self.source),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::extensions;

    /// A misspelled name would make its rule silent, or raise a false alarm on every device.
    #[test]
    fn every_name_in_the_table_is_in_the_catalog() {
        for agreement in AGREEMENTS {
            for claim in [agreement.premise, agreement.consequence] {
                match claim {
                    HasBit(id, bit) => assert!(id.constant(bit).is_some(), "{bit}"),
                    ListsExtension(name) | ListsFeature(name) => {
                        assert!(extensions::find(name).is_some(), "{name}")
                    }
                    IsSet(_) | IsFullProfile | Has64BitIntegers | HasAnyDoubles => {}
                }
            }
        }
    }
}
