//! Answers to common questions that no single query gives in so many words.

use std::rc::Rc;

use super::{Key, Row};
use crate::catalog::{QueryId, Version, query};
use crate::model::{Device, Subject};
use crate::present::values::{NOT_RECORDED, list, yes_no};
use crate::present::{Text, Tone};

#[derive(Debug)]
pub struct Derived {
    pub label: &'static str,
    pub meaning: &'static str,
    /// The query whose row this one follows.
    pub follows: QueryId,
    value: fn(&Device) -> Option<String>,
}

pub static PRECISION: Derived = Derived {
    label: "Precision",
    meaning: "The floating-point types that kernels can compute with.",
    follows: query!("CL_DEVICE_DOUBLE_FP_CONFIG"),
    value: precision,
};

static OTHERS: [Derived; 4] = [
    Derived {
        label: "Byte order",
        meaning: "Data from a host with the other order must be swapped.",
        follows: query!("CL_DEVICE_ENDIAN_LITTLE"),
        value: |device| {
            let is_little = device.number(query!("CL_DEVICE_ENDIAN_LITTLE"))? != 0;
            Some(
                if is_little {
                    "little-endian"
                } else {
                    "big-endian"
                }
                .to_owned(),
            )
        },
    },
    Derived {
        label: "Writable 3D images",
        meaning: "Whether kernels can write to 3D images, as cl_khr_3d_image_writes and OpenCL 2.x promise.",
        follows: query!("CL_DEVICE_IMAGE3D_MAX_DEPTH"),
        value: writable_3d_images,
    },
    Derived {
        label: "Out-of-order queues",
        meaning: "Whether a queue may reorder commands, so that only events keep them in order.",
        follows: query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"),
        value: |device| {
            has_bit(
                device,
                query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"),
                "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
            )
        },
    },
    Derived {
        label: "Native kernels",
        meaning: "Whether a host function can be enqueued like a kernel.",
        follows: query!("CL_DEVICE_EXECUTION_CAPABILITIES"),
        value: |device| {
            has_bit(
                device,
                query!("CL_DEVICE_EXECUTION_CAPABILITIES"),
                "CL_EXEC_NATIVE_KERNEL",
            )
        },
    },
];

pub fn after(id: QueryId) -> impl Iterator<Item = &'static Derived> {
    OTHERS.iter().filter(move |derived| derived.follows == id)
}

impl Derived {
    pub fn row(&'static self, section: &Rc<Text>, devices: &[&Device]) -> Row {
        let cell = |device: &&Device| {
            (self.value)(device).map_or(Tone::Faint.of(NOT_RECORDED), |it| Tone::Plain.of(it))
        };
        Row::new(
            Key::Derived(self),
            section,
            self.label,
            devices.iter().map(cell).collect(),
        )
    }
}

impl PartialEq for Derived {
    fn eq(&self, other: &Self) -> bool {
        self.label == other.label
    }
}

fn has_bit(device: &Device, id: QueryId, bit: &str) -> Option<String> {
    Some(yes_no(device.value(id)?.lists(bit)).to_owned())
}

fn precision(device: &Device) -> Option<String> {
    let extensions = device.extensions()?;
    let has_double = extensions.lists("cl_khr_fp64")
        || extensions.lists("cl_amd_fp64")
        || device
            .value(query!("CL_DEVICE_DOUBLE_FP_CONFIG"))
            .is_some_and(|bits| bits.names().next().is_some());
    let types = [
        ("half", extensions.lists("cl_khr_fp16")),
        ("single", true),
        ("double", has_double),
    ];
    Some(list(
        types
            .into_iter()
            .filter(|(_, has)| *has)
            .map(|(name, _)| name.to_owned()),
        ", ",
    ))
}

fn writable_3d_images(device: &Device) -> Option<String> {
    let has_images = device.number(query!("CL_DEVICE_IMAGE_SUPPORT"))? != 0;
    let is_core = device
        .version()
        .is_some_and(|it| (Version::new(2, 0, 0)..Version::new(3, 0, 0)).contains(&it));
    let features = device.value(query!("CL_DEVICE_OPENCL_C_FEATURES"));
    let is_feature = features.is_some_and(|features| features.lists("__opencl_c_3d_image_writes"));
    let is_writable = has_images
        && (is_core || is_feature || device.extensions()?.lists("cl_khr_3d_image_writes"));
    Some(yes_no(is_writable).to_owned())
}
