//! What platforms and devices are called in titles, lists and the explorer's tree.

use crate::catalog::query;
use crate::document::values::{View, failed};
use crate::snapshot::{Device, DeviceAt, Platform, Subject};

/// A name is repeated in titles and on every line of CSV. Its own row has the whole of it.
const LONGEST_NAME: usize = 200;

/// The name that the driver gives, or the board's name if that is empty.
pub fn name(subject: &Subject) -> &str {
    let own = subject.name().filter(|name| !name.is_empty());
    let board = subject.text(query!("CL_DEVICE_BOARD_NAME_AMD"));
    limited(own.or(board).unwrap_or("(no name)"))
}

fn limited(name: &str) -> &str {
    match name.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => &name[..end],
        None => name,
    }
}

/// The product's name, where AMD's drivers give one beside the name of the chip.
fn board_name(device: &Device) -> Option<&str> {
    let board = limited(device.text(query!("CL_DEVICE_BOARD_NAME_AMD"))?);
    // The driver makes up a name such as `Device 731f` for a board that it does not know.
    let is_made_up = board.is_empty() || board.starts_with("Device ");
    (!is_made_up && board != name(device)).then_some(board)
}

/// The driver's name first, which scripts look for: `gfx1150 (AMD Radeon 890M Graphics)`.
fn full_name(device: &Device) -> String {
    match board_name(device) {
        Some(board) => format!("{} ({board})", name(device)),
        None => name(device).to_owned(),
    }
}

/// The product's name first, which people look for: `AMD Radeon 890M Graphics (gfx1150)`.
pub fn model_name(device: &Device) -> String {
    match board_name(device) {
        Some(board) => format!("{board} ({})", name(device)),
        None => name(device).to_owned(),
    }
}

/// `GPU`, or `CPU/GPU/accelerator` for a device that claims several types.
pub fn device_type(device: &Device) -> String {
    let id = query!("CL_DEVICE_TYPE");
    let mut types = Vec::new();
    for name in device.value(id).iter().flat_map(|value| value.names()) {
        if name != "CL_DEVICE_TYPE_DEFAULT" && id.constant(name).is_some() {
            types.push(View::PLAIN.constant(id, name));
        }
    }
    types.join("/")
}

/// `0:0 NVIDIA H200`.
pub fn device_title(at: DeviceAt) -> String {
    format!("{} {}", at.address(), full_name(at.device))
}

/// `0:0 GPU NVIDIA H200`.
pub fn device_line(at: DeviceAt) -> String {
    match device_type(at.device).as_str() {
        "" => device_title(at),
        types => format!("{} {types} {}", at.address(), full_name(at.device)),
    }
}

/// `0 NVIDIA CUDA`, with the reason if it has no devices.
pub fn platform_line(platform: &Platform) -> String {
    let remark = match &platform.devices_failure {
        Some(failure) => format!(" (devices {})", failed(failure).text),
        None if platform.devices.is_empty() => " (no devices)".to_owned(),
        None => String::new(),
    };
    format!("{} {}{remark}", platform.index, name(platform))
}
