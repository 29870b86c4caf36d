//! Well-known users of OpenCL, and how each is told which device to use.

use crate::doctor::finding::FixStep;
use crate::snapshot::Program;

struct Application {
    name: &'static str,
    /// A part of the path of its executable or of its library. A line break stands for the end.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    signs: &'static [&'static str],
    advice: &'static str,
    command: Option<&'static str>,
}

const APPLICATIONS: [Application; 5] = [
    Application {
        name: "darktable",
        signs: &["/libdarktable."],
        advice: "darktable leaves processors out. In its preferences, under processing, activate \
                 OpenCL support; recent releases have a switch for each driver there too. In \
                 darktablerc, opencl_device_priority orders the devices. This prints what it \
                 makes of each:",
        command: Some("darktable-cltest"),
    },
    Application {
        name: "OpenCV",
        signs: &["/cv2.", "/libopencv_core."],
        advice: "OpenCV takes the first GPU, unless OPENCV_OPENCL_DEVICE names another device as \
                 PLATFORM:TYPE:NAME, where a part may be empty. `:CPU:` is the first processor.",
        command: None,
    },
    Application {
        name: "pyopencl",
        signs: &["/pyopencl/_cl."],
        advice: "pyopencl's create_some_context() takes the device that PYOPENCL_CTX names as \
                 PLATFORM:DEVICE, each by its number or by a part of its name.",
        command: None,
    },
    Application {
        name: "ffmpeg",
        signs: &["/ffmpeg\n"],
        advice: "ffmpeg uses OpenCL only in filters whose names end in _opencl. Give it exactly one \
                 device with `-init_hw_device opencl=cl:PLATFORM.DEVICE -filter_hw_device cl`, \
                 where both are numbers.",
        command: None,
    },
    Application {
        name: "hashcat",
        signs: &["/hashcat\n", "/hashcat.bin\n"],
        advice: "hashcat takes `-D 1` for processors and `-D 2` for GPUs, and `-d N` for a device. \
                 It prefers CUDA and HIP, unless it gets --backend-ignore-cuda or \
                 --backend-ignore-hip. This prints its numbers for the devices:",
        command: Some("hashcat -I"),
    },
];

/// The names of the applications that these files belong to.
#[cfg(target_os = "linux")]
pub fn among<'a>(files: impl Iterator<Item = &'a String>) -> Vec<String> {
    let lines: String = files.map(|path| format!("/{path}\n")).collect();
    let mut found = Vec::from_iter(&APPLICATIONS);
    found.retain(|known| known.signs.iter().any(|sign| lines.contains(sign)));
    found.iter().map(|known| known.name.to_owned()).collect()
}

pub fn how_to_choose_a_device(program: &Program) -> Vec<FixStep> {
    let mut steps = Vec::new();
    for known in &APPLICATIONS {
        if program.applications.iter().any(|name| name == known.name) {
            let step = FixStep::new(known.advice);
            steps.push(match known.command {
                Some(command) => step.run(command, &[]),
                None => step,
            });
        }
    }
    steps
}
