//! What each watched function adds to the log. The arguments have the specification's order.

use core::ffi::c_char;
use core::ops::RangeInclusive;

use crate::calls::Call;
use crate::devices::{self, DeviceList, Text};
use crate::format::{Kind, UNKNOWN};
use crate::loaders::Inquiry;
use crate::system::text_at;
use crate::table::Key;
use crate::{log, surroundings};

const CL_DEVICE_NOT_FOUND: i32 = -1;
const CL_PLATFORM_NOT_FOUND_KHR: i32 = -1001;
/// The statuses for a value, a platform, a device, a context, a queue, a program or a kernel that is
/// not valid. To ask about such an object could crash the program.
const INVALID_OBJECT: [i32; 7] = [-30, -32, -33, -34, -36, -44, -48];

const CL_CONTEXT_DEVICES: usize = 0x1081;
const CL_PROGRAM_DEVICES: usize = 0x1163;
const CL_PROGRAM_BUILD_STATUS: usize = 0x1181;
const CL_PROGRAM_BUILD_LOG: usize = 0x1183;
const CL_KERNEL_FUNCTION_NAME: usize = 0x1190;
const CL_KERNEL_WORK_GROUP_SIZE: usize = 0x11B0;
const CL_KERNEL_LOCAL_MEM_SIZE: usize = 0x11B2;
const CL_BUILD_SUCCESS: i32 = 0;
const CL_BUILD_ERROR: i32 = -2;
const CL_BUILD_PROGRAM_FAILURE: i32 = -11;

const DIMENSIONS: RangeInclusive<usize> = 1..=3;
const LONGEST_LOG: usize = 256 << 10;

/// What is known about a call that failed.
#[derive(Default)]
struct Refusal<'a> {
    /// Where it is not the call's.
    status: Option<i32>,
    device: Option<u64>,
    bytes: Option<u64>,
    kernel: &'a [u8],
    largest_group: Option<u64>,
    local_memory: Option<u64>,
    global_size: [Option<u64>; 3],
    local_size: [Option<u64>; 3],
    options: &'a [u8],
    log: &'a [u8],
}

impl Call {
    fn has_failed(&self) -> bool {
        self.status != 0
    }

    fn has_valid_objects(&self) -> bool {
        !INVALID_OBJECT.contains(&self.status)
    }

    fn refused(&self, refusal: Refusal) {
        let status = refusal.status.unwrap_or(self.status) as u64;
        let ([x, y, z], [local_x, local_y, local_z]) = (refusal.global_size, refusal.local_size);
        let numbers = [
            Some(self.function.purpose.to_word()),
            Some(status),
            refusal.device,
            refusal.bytes,
            refusal.largest_group,
            refusal.local_memory,
            x,
            y,
            z,
            local_x,
            local_y,
            local_z,
        ];
        let name = self.function.name.to_bytes();
        let log = refusal.log.get(..LONGEST_LOG).unwrap_or(refusal.log);
        let texts = [name, refusal.kernel, refusal.options, log];
        // Sizes and logs are left out of the key, since a program may try any number of them.
        let key = Key::of(&[status, refusal.device.unwrap_or(UNKNOWN)])
            .and_text(name)
            .and_text(refusal.kernel)
            .and_text(refusal.options);
        let numbers = numbers.map(|number| number.unwrap_or(UNKNOWN));
        log::tally_as(key, Kind::Refused, &numbers, &texts);
    }

    fn refused_on(&self, device: Option<u64>) {
        self.refused(Refusal {
            device,
            ..Refusal::default()
        });
    }

    /// The device of a context, if it has just one.
    fn device_of_context(&self, context: usize) -> Option<u64> {
        let about = [context, CL_CONTEXT_DEVICES];
        let ask = || self.loader.device_list(Inquiry::Context, &about);
        let list = self.has_valid_objects().then(ask)?;
        let only = list.first().filter(|_| list.iter().count() == 1)?;
        Some(self.loader.id_of(only))
    }

    fn name_of_kernel(&self, kernel: usize) -> Text {
        let about = [kernel, CL_KERNEL_FUNCTION_NAME];
        let ask = || self.loader.text(Inquiry::Kernel, &about);
        self.has_valid_objects().then(ask).unwrap_or_default()
    }

    /// Counts an event for each of these valid devices or, if there is none, for an unknown one.
    fn tally_for_each(&self, kind: Kind, list: &DeviceList) {
        for device in list.iter() {
            log::tally(kind, &[self.loader.id_of(device)], &[]);
        }
        if list.first().is_none() {
            log::tally(kind, &[UNKNOWN], &[]);
        }
    }
}

pub fn platforms(_: &Call) {
    surroundings::report();
}

pub fn devices(call: &Call) {
    let [platform, kind, ..] = call.arguments;
    log::tally(Kind::AskedForType, &[kind as u64], &[]);
    if platform == 0 {
        // Without a platform, this may be the call that has loaded the drivers.
        surroundings::report();
    }
    if call.has_failed() {
        return;
    }
    // The program may have asked for the number of devices alone, or for the first one.
    for device in call.loader.devices_of_type(platform, kind).iter() {
        let id = match platform {
            0 => call.loader.id_of(device),
            _ => call.loader.id_in_platform(device, platform),
        };
        log::tally(Kind::Listed, &[id], &[]);
    }
}

pub fn device_info(call: &Call) {
    let [device, query, ..] = call.arguments;
    if let Some(id) = devices::known(device) {
        log::tally(Kind::Asked, &[id, u64::from(query as u32)], &[]);
    }
}

pub fn context(call: &Call) {
    let [_, count, list, ..] = call.arguments;
    // SAFETY: the program has passed this list with this length.
    let list = unsafe { DeviceList::at(list, count) };
    if call.has_failed() {
        call.refused_on(list.first().and_then(devices::known));
    } else {
        call.tally_for_each(Kind::MadeContext, &list);
    }
}

pub fn context_from_type(call: &Call) {
    let [_, kind, ..] = call.arguments;
    log::tally(Kind::AskedForType, &[kind as u64], &[]);
    surroundings::report();
    match call.status {
        0 => {
            let about = [call.result, CL_CONTEXT_DEVICES];
            let list = call.loader.device_list(Inquiry::Context, &about);
            call.tally_for_each(Kind::MadeContext, &list);
        }
        // This is how the function says that there is no device of the type.
        CL_DEVICE_NOT_FOUND | CL_PLATFORM_NOT_FOUND_KHR => {}
        _ => call.refused_on(None),
    }
}

pub fn queue(call: &Call) {
    let [_, device, ..] = call.arguments;
    if call.has_failed() {
        call.refused_on(devices::known(device));
    } else {
        devices::remember_queue(call.result, call.loader.id_of(device));
    }
}

pub fn object_in_context(call: &Call) {
    let [context, ..] = call.arguments;
    if call.has_failed() {
        call.refused_on(call.device_of_context(context));
    }
}

pub fn buffer(call: &Call) {
    let [context, _, size, ..] = call.arguments;
    buffer_of_size(call, context, size);
}

pub fn buffer_with_properties(call: &Call) {
    let [context, _, _, size, ..] = call.arguments;
    buffer_of_size(call, context, size);
}

fn buffer_of_size(call: &Call, context: usize, size: usize) {
    if call.has_failed() {
        call.refused(Refusal {
            device: call.device_of_context(context),
            bytes: Some(size as u64),
            ..Refusal::default()
        });
    }
}

pub fn build(call: &Call) {
    let [program, ..] = call.arguments;
    note_build(call, program);
}

pub fn compile(call: &Call) {
    let [program, ..] = call.arguments;
    // What has been compiled counts as built when it has been linked.
    if call.has_failed() {
        note_build(call, program);
    }
}

pub fn link(call: &Call) {
    note_build(call, call.result);
}

/// A build for several devices fails if it does on one, so each device is asked how it went.
fn note_build(call: &Call, program: usize) {
    let [_, count, list, options, ..] = call.arguments;
    // SAFETY: all three functions take a list with its length and a string, or null, in these places.
    let (mut list, options) = unsafe { (DeviceList::at(list, count), text_at(options as _)) };
    let can_ask = program != 0 && call.has_valid_objects();
    if can_ask && list.first().is_none() {
        let about = [program, CL_PROGRAM_DEVICES];
        list = call.loader.device_list(Inquiry::Program, &about);
    }
    if !can_ask || list.first().is_none() {
        let device = list.first().and_then(devices::known);
        return note_outcome(call, call.status, device, options, &[]);
    }
    for device in list.iter() {
        let about = |query| [program, device, query];
        let state = call
            .loader
            .value(Inquiry::Build, &about(CL_PROGRAM_BUILD_STATUS));
        let status = match state {
            Some(CL_BUILD_SUCCESS) if list.iter().count() > 1 => 0,
            // A build with a callback may tell of its failure in this way alone.
            Some(CL_BUILD_ERROR) if !call.has_failed() => CL_BUILD_PROGRAM_FAILURE,
            _ => call.status,
        };
        let mut log = Text::default();
        if status != 0 {
            log = call
                .loader
                .text(Inquiry::Build, &about(CL_PROGRAM_BUILD_LOG));
        }
        let id = call.loader.id_of(device);
        note_outcome(call, status, Some(id), options, log.bytes());
    }
}

fn note_outcome(call: &Call, status: i32, device: Option<u64>, options: &[u8], log: &[u8]) {
    if status == 0 {
        log::tally(Kind::Built, &[device.unwrap_or(UNKNOWN)], &[]);
        return;
    }
    call.refused(Refusal {
        status: Some(status),
        device,
        options,
        log,
        ..Refusal::default()
    });
}

pub fn kernel(call: &Call) {
    let [_, name, ..] = call.arguments;
    if call.has_failed() {
        call.refused(Refusal {
            // SAFETY: the program has passed a string, or null.
            kernel: unsafe { text_at(name as *const c_char) },
            ..Refusal::default()
        });
    }
}

pub fn kernel_argument(call: &Call) {
    let [kernel, ..] = call.arguments;
    if call.has_failed() {
        call.refused(Refusal {
            kernel: call.name_of_kernel(kernel).bytes(),
            ..Refusal::default()
        });
    }
}

pub fn launch(call: &Call) {
    let [_, _, dimensions, _, global_size, local_size, ..] = call.arguments;
    note_launch(call, dimensions as u32 as usize, global_size, local_size);
}

pub fn task(call: &Call) {
    note_launch(call, 0, 0, 0);
}

fn note_launch(call: &Call, dimensions: usize, global_size: usize, local_size: usize) {
    let [queue, kernel, ..] = call.arguments;
    if !call.has_failed() {
        log::tally(Kind::Launched, &[call.loader.id_for_queue(queue)], &[]);
        return;
    }
    let ask_for_device = || call.loader.device_of_queue(queue);
    let device = call.has_valid_objects().then(ask_for_device).flatten();
    let limit = |query| {
        call.loader
            .value(Inquiry::WorkGroup, &[kernel, device?, query])
    };
    let sizes_at = |address: usize| {
        let is_given = address != 0 && DIMENSIONS.contains(&dimensions);
        // SAFETY: the program has passed a size for each dimension.
        let read = |axis| unsafe { *(address as *const u64).add(axis) };
        [0, 1, 2].map(|axis| (is_given && axis < dimensions).then(|| read(axis)))
    };
    call.refused(Refusal {
        device: devices::known_for_queue(queue),
        kernel: call.name_of_kernel(kernel).bytes(),
        largest_group: limit(CL_KERNEL_WORK_GROUP_SIZE),
        local_memory: limit(CL_KERNEL_LOCAL_MEM_SIZE),
        global_size: sizes_at(global_size),
        local_size: sizes_at(local_size),
        ..Refusal::default()
    });
}

/// Drivers find out only here that a buffer does not fit, or that a kernel has gone wrong.
pub fn command(call: &Call) {
    let [queue, ..] = call.arguments;
    if call.has_failed() {
        call.refused_on(devices::known_for_queue(queue));
    }
}

pub fn wait(call: &Call) {
    if call.has_failed() {
        call.refused_on(None);
    }
}
