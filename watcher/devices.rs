//! The watcher's own questions to OpenCL, and the devices that it has come to know.
//!
//! They go to the library that the program called, since not every implementation's objects begin
//! with a dispatch table. They are asked only about objects that the driver has just accepted.

use crate::format::{Kind, UNKNOWN};
use crate::loaders::{Inquiry, Loader};
use crate::system::{Allocation, text_in};
use crate::table::{Key, Table};
use crate::{calls, log};

const CL_PLATFORM_NAME: usize = 0x0902;
const CL_DEVICE_TYPE: usize = 0x1000;
const CL_DEVICE_NAME: usize = 0x102B;
const CL_DEVICE_PLATFORM: usize = 0x1031;
const CL_DEVICE_PARENT_DEVICE: usize = 0x1042;
const CL_DEVICE_TYPE_ALL: usize = 0xFFFF_FFFF;
const CL_QUEUE_DEVICE: usize = 0x1091;

const MOST_DEVICES: usize = 128;
/// Sub-devices of sub-devices are followed this far.
const MOST_PARENTS: usize = 4;

/// The id of the entry of each device, by its handle.
static DEVICES: Table<1024> = Table::new();
/// The same by the handle of a queue. It saves a question in every launch.
static QUEUES: Table<1024> = Table::new();

/// Handles of devices, followed by zeroes.
pub struct DeviceList([usize; MOST_DEVICES]);

impl DeviceList {
    /// # Safety
    /// `address` is null, or leads to that many handles.
    pub unsafe fn at(address: usize, count: usize) -> Self {
        let count = if address == 0 { 0 } else { count as u32 };
        let mut list = Self([0; _]);
        for (place, position) in list.0.iter_mut().zip(0..count as usize) {
            // SAFETY: as the caller has promised.
            *place = unsafe { *(address as *const usize).add(position) };
        }
        list
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied().take_while(|handle| *handle != 0)
    }

    pub fn first(&self) -> Option<usize> {
        self.iter().next()
    }
}

/// The id of a device that the program has been given. Any handle may be passed.
pub fn known(device: usize) -> Option<u64> {
    DEVICES.get(Key::of(&[device as u64]))
}

pub fn remember_queue(queue: usize, device: u64) {
    QUEUES.set(Key::of(&[queue as u64]), device);
}

pub fn known_for_queue(queue: usize) -> Option<u64> {
    QUEUES.get(Key::of(&[queue as u64]))
}

impl Loader {
    /// Calls a function whose first arguments are these. Says whether it succeeded.
    fn inquire(&self, inquiry: Inquiry, first: &[usize], last: [usize; 3]) -> bool {
        let mut arguments = calls::Arguments::default();
        for (place, argument) in arguments.iter_mut().zip(first.iter().chain(&last)) {
            *place = *argument;
        }
        // SAFETY: each caller passes objects that the driver has accepted, and a buffer with its size.
        let call = |address| unsafe { calls::call(address, arguments) } as i32;
        self.inquiry(inquiry).map(call) == Some(0)
    }

    /// Fills a buffer with the answer to a query. `about` has the objects, and then the query.
    fn ask<T: Copy>(&self, inquiry: Inquiry, about: &[usize], buffer: &mut [T]) -> bool {
        let last = [size_of_val(buffer), buffer.as_mut_ptr() as usize, 0];
        self.inquire(inquiry, about, last)
    }

    pub fn value<T: Copy + Default>(&self, inquiry: Inquiry, about: &[usize]) -> Option<T> {
        let mut value = [T::default()];
        self.ask(inquiry, about, &mut value).then_some(value[0])
    }

    pub fn text(&self, inquiry: Inquiry, about: &[usize]) -> Text {
        let mut size = 0_usize;
        let has_size = self.inquire(inquiry, about, [0, 0, &raw mut size as usize]);
        let mut memory = has_size.then(|| Allocation::new(size)).flatten();
        if let Some(memory) = &mut memory {
            self.ask(inquiry, about, memory.bytes());
        }
        Text(memory)
    }

    pub fn device_list(&self, inquiry: Inquiry, about: &[usize]) -> DeviceList {
        let mut list = DeviceList([0; _]);
        self.ask(inquiry, about, &mut list.0);
        list
    }

    pub fn devices_of_type(&self, platform: usize, kind: usize) -> DeviceList {
        let mut list = DeviceList([0; _]);
        let last = [MOST_DEVICES, list.0.as_mut_ptr() as usize, 0];
        self.inquire(Inquiry::DeviceIds, &[platform, kind], last);
        list
    }

    /// The id of a valid device. A sub-device counts as the device that it is a part of.
    pub fn id_of(&self, device: usize) -> u64 {
        let mut whole = device;
        for _ in 0..MOST_PARENTS {
            if let Some(id) = known(whole) {
                return id;
            }
            match self.value(Inquiry::Device, &[whole, CL_DEVICE_PARENT_DEVICE]) {
                None | Some(0) => break,
                Some(parent) => whole = parent,
            }
        }
        let platform = self.value(Inquiry::Device, &[whole, CL_DEVICE_PLATFORM]);
        self.id_in_platform(whole, platform.unwrap_or(0))
    }

    /// The id of a valid device. `platform` is zero if it is not known.
    pub fn id_in_platform(&self, device: usize, platform: usize) -> u64 {
        if let Some(id) = known(device) {
            return id;
        }
        let kind = self.value(Inquiry::Device, &[device, CL_DEVICE_TYPE]);
        let mut name = self.text(Inquiry::Device, &[device, CL_DEVICE_NAME]);
        let (mut platform_name, mut position) = (Text(None), None);
        if platform != 0 {
            platform_name = self.text(Inquiry::Platform, &[platform, CL_PLATFORM_NAME]);
            let siblings = self.devices_of_type(platform, CL_DEVICE_TYPE_ALL);
            position = siblings.iter().position(|sibling| sibling == device);
        }
        let position = position.map_or(UNKNOWN, |position| position as u64);
        let numbers = [kind.unwrap_or(0), position];
        let texts = [name.bytes(), platform_name.bytes()];
        let id = log::tally(Kind::Device, &numbers, &texts).unwrap_or(UNKNOWN);
        DEVICES.set(Key::of(&[device as u64]), id);
        id
    }

    pub fn device_of_queue(&self, queue: usize) -> Option<usize> {
        self.value(Inquiry::Queue, &[queue, CL_QUEUE_DEVICE])
    }

    /// The id of the device of a valid queue.
    pub fn id_for_queue(&self, queue: usize) -> u64 {
        known_for_queue(queue).unwrap_or_else(|| {
            let device = self.device_of_queue(queue);
            device.map_or(UNKNOWN, |device| self.id_of(device))
        })
    }
}

/// An answer that is a string. It is empty if the question failed.
#[derive(Default)]
pub struct Text(Option<Allocation>);

impl Text {
    pub fn bytes(&mut self) -> &[u8] {
        self.0.as_mut().map_or(&[], |text| text_in(text.bytes()))
    }
}
