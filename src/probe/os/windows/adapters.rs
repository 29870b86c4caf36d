//! The display adapters, in whose registry keys today's GPU drivers name their OpenCL library.
//!
//! The registry also keeps the keys of cards that were taken out long ago. So the list of devices
//! comes from the Setup API, which knows those that are present.

use std::ptr::{null, null_mut};

use windows_sys::Win32::Devices::DeviceAndDriverInstallation::{
    DIGCF_PRESENT, GUID_DEVCLASS_DISPLAY, GUID_DEVCLASS_SOFTWARECOMPONENT, HDEVINFO,
    SP_DEVINFO_DATA, SPDRP_DRIVER, SetupDiDestroyDeviceInfoList, SetupDiEnumDeviceInfo,
    SetupDiGetClassDevsW, SetupDiGetDeviceRegistryPropertyW,
};
use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::core::GUID;

/// The key under which each device's driver has a key of its own.
const CLASSES_KEY: &str = r"SYSTEM\CurrentControlSet\Control\Class";

/// The devices of one class that are present.
struct DeviceList(HDEVINFO);

/// The keys, under `HKLM`, in which a graphics driver may name its OpenCL library. Some drivers
/// install that part as a "software component", which is a device of its own.
pub fn driver_keys() -> Vec<String> {
    let mut keys = Vec::new();
    for class in [GUID_DEVCLASS_DISPLAY, GUID_DEVCLASS_SOFTWARECOMPONENT] {
        if let Some(list) = DeviceList::of_class(class) {
            keys.extend(list.devices().filter_map(|device| list.driver_key(&device)));
        }
    }
    keys
}

impl DeviceList {
    fn of_class(class: GUID) -> Option<Self> {
        // SAFETY: the class lives through the call, and the other two pointers may be null.
        let handle =
            unsafe { SetupDiGetClassDevsW(&raw const class, null(), null_mut(), DIGCF_PRESENT) };
        (handle != INVALID_HANDLE_VALUE as HDEVINFO).then(|| Self(handle))
    }

    fn devices(&self) -> impl Iterator<Item = SP_DEVINFO_DATA> {
        (0..).map_while(|index| {
            let mut device = SP_DEVINFO_DATA {
                cbSize: size_of::<SP_DEVINFO_DATA>() as u32,
                ..Default::default()
            };
            // SAFETY: the list is open, and the structure tells its own size.
            let succeeded = unsafe { SetupDiEnumDeviceInfo(self.0, index, &raw mut device) };
            (succeeded != 0).then_some(device)
        })
    }

    /// `None` for a device that has no driver.
    fn driver_key(&self, device: &SP_DEVINFO_DATA) -> Option<String> {
        // The name is a class's GUID and a number.
        let mut name = [0_u16; 256];
        // SAFETY: the device is from this list, and the buffer has the stated size in bytes.
        let succeeded = unsafe {
            SetupDiGetDeviceRegistryPropertyW(
                self.0,
                device,
                SPDRP_DRIVER,
                null_mut(),
                name.as_mut_ptr().cast(),
                size_of_val(&name) as u32,
                null_mut(),
            )
        };
        let name = String::from_utf16_lossy(name.split(|unit| *unit == 0).next()?);
        (succeeded != 0).then(|| format!(r"{CLASSES_KEY}\{name}"))
    }
}

impl Drop for DeviceList {
    fn drop(&mut self) {
        // SAFETY: the list is open, and is not used again.
        unsafe {
            SetupDiDestroyDeviceInfoList(self.0);
        }
    }
}
