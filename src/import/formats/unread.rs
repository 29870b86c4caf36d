//! Programs whose output people paste in place of a report. It is recognised only to name it in the
//! refusal, because it holds too few of OpenCL's own values to be read as a machine.

use crate::import::paste::line::TextLine;

/// Each program, with pieces of text that only its output has.
#[rustfmt::skip]
const SIGNS: [(&str, &[&str]); 3] = [
    ("darktable-cltest", &["[opencl_init]", "[dt_opencl_device_init]"]),
    ("hashcat -I", &["hashcat (v", "OpenCL Platform ID #", "Backend Device ID #", "Processor(s)...:"]),
    ("rocminfo", &["HSA Agents", "HSA System Attributes", "ROCk module", "Wavefront Size:", "Pool Info:"]),
];

/// The command that printed the lines, if it is one of these.
pub fn recognize_program<'a>(lines: impl Iterator<Item = &'a TextLine>) -> Option<&'static str> {
    for line in lines {
        for (program, signs) in SIGNS {
            if signs.iter().any(|sign| line.text.contains(sign)) {
                return Some(program);
            }
        }
    }
    None
}
