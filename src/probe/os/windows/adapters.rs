//! The display adapters, in whose registry keys today's GPU drivers name their OpenCL library.
//!
//! The registry also keeps the keys of cards that were taken out long ago. So the list of devices
//! comes from the Setup API, which knows those that are present.

use std::ptr::{null, null_mut};

use windows_sys::Win32::Devices::DeviceAndDriverInstallation::{
    CM_Get_DevNode_Status, CM_PROB_NEED_RESTART, CR_SUCCESS, DIGCF_PRESENT, DN_HAS_PROBLEM,
    DN_NEED_RESTART, GUID_DEVCLASS_DISPLAY, GUID_DEVCLASS_SOFTWARECOMPONENT, HDEVINFO,
    SP_DEVINFO_DATA, SPDRP_DEVICEDESC, SPDRP_DRIVER, SPDRP_HARDWAREID,
    SetupDiDestroyDeviceInfoList, SetupDiEnumDeviceInfo, SetupDiGetClassDevsW,
    SetupDiGetDeviceRegistryPropertyW,
};
use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::core::GUID;
use winreg::RegKey;
use winreg::enums::{HKEY_LOCAL_MACHINE, RegType};
use winreg::types::FromRegValue;

use crate::snapshot::DisplayAdapter;

/// The key under which each device's driver has a key of its own.
const CLASSES_KEY: &str = r"SYSTEM\CurrentControlSet\Control\Class";
/// The value there that names the library for 64-bit programs.
const LIBRARY_VALUE: &str = "OpenCLDriverName";
/// In UTF-16 units. Windows allows a list of hardware ids 1,024 of them.
const LONGEST_PROPERTY: usize = 2048;

/// The devices of one class that are present.
struct DeviceList(HDEVINFO);

/// A graphics driver's registry key, and the OpenCL library that it names.
pub struct AdapterRegistration {
    pub key: String,
    pub library: String,
    /// The loader skips such a device, whose library may not fit the kernel driver that still runs.
    pub awaits_restart: bool,
}

pub fn display_adapters() -> Option<Vec<DisplayAdapter>> {
    let list = DeviceList::of_class(GUID_DEVCLASS_DISPLAY)?;
    let describe = |device| {
        let hardware_id = list.property(&device, SPDRP_HARDWAREID);
        DisplayAdapter {
            name: list.property(&device, SPDRP_DEVICEDESC).unwrap_or_default(),
            vendor_id: hardware_id.as_deref().and_then(pci_vendor),
            library: list.registration(&device).map(|found| found.library),
        }
    };
    Some(list.devices().map(describe).collect())
}

/// Some graphics drivers install OpenCL as a "software component", which is a device of its own.
pub fn registrations() -> Vec<AdapterRegistration> {
    let mut found = Vec::new();
    for class in [GUID_DEVCLASS_DISPLAY, GUID_DEVCLASS_SOFTWARECOMPONENT] {
        if let Some(list) = DeviceList::of_class(class) {
            found.extend(
                list.devices()
                    .filter_map(|device| list.registration(&device)),
            );
        }
    }
    found
}

/// Reads the maker from an id such as `PCI\VEN_10DE&DEV_2684`.
fn pci_vendor(hardware_id: &str) -> Option<u16> {
    let digits = hardware_id.strip_prefix(r"PCI\VEN_")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok()
}

/// Some makers store a list of strings, of which the loader takes the first.
fn library_in(key: &RegKey) -> Option<String> {
    let value = key.get_raw_value(LIBRARY_VALUE).ok()?;
    let library: String = match value.vtype {
        RegType::REG_SZ => String::from_reg_value(&value).ok()?,
        RegType::REG_MULTI_SZ => Vec::from_reg_value(&value).ok()?.into_iter().next()?,
        _ => return None,
    };
    (!library.is_empty()).then_some(library)
}

fn awaits_restart(device: &SP_DEVINFO_DATA) -> bool {
    let (mut status, mut problem) = (0, 0);
    // SAFETY: the call only writes one number through each of the two pointers.
    let result =
        unsafe { CM_Get_DevNode_Status(&raw mut status, &raw mut problem, device.DevInst, 0) };
    let is_stopped = status & DN_HAS_PROBLEM != 0 && problem == CM_PROB_NEED_RESTART;
    result == CR_SUCCESS && (is_stopped || status & DN_NEED_RESTART != 0)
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

    fn registration(&self, device: &SP_DEVINFO_DATA) -> Option<AdapterRegistration> {
        let path = format!(r"{CLASSES_KEY}\{}", self.property(device, SPDRP_DRIVER)?);
        let key = RegKey::predef(HKEY_LOCAL_MACHINE).open_subkey(&path).ok()?;
        Some(AdapterRegistration {
            key: format!(r"HKLM\{path}"),
            library: library_in(&key)?,
            awaits_restart: awaits_restart(device),
        })
    }

    /// A property that is a string, or the first of a list of strings.
    fn property(&self, device: &SP_DEVINFO_DATA, property: u32) -> Option<String> {
        let mut text = [0_u16; LONGEST_PROPERTY];
        // SAFETY: the device is from this list, and the buffer has the stated size in bytes.
        let succeeded = unsafe {
            SetupDiGetDeviceRegistryPropertyW(
                self.0,
                device,
                property,
                null_mut(),
                text.as_mut_ptr().cast(),
                size_of_val(&text) as u32,
                null_mut(),
            )
        };
        let first = text.split(|unit| *unit == 0).next()?;
        (succeeded != 0).then(|| String::from_utf16_lossy(first))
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
