//! The drivers that the loader of Windows will try, found the way that it finds them.
//!
//! It takes those in `OCL_ICD_FILENAMES`, then those of the display adapters, and then those under
//! the Khronos key. It also loads Microsoft's compatibility pack, which is an app package and is not
//! looked for here.

use std::collections::HashSet;
use std::env;

use winreg::enums::{HKEY_LOCAL_MACHINE, RegType};
use winreg::{RegKey, RegValue};

use super::{adapters, elevation};
use crate::snapshot::loader_rules::{FILENAMES, KHRONOS_KEY, Variables};
use crate::snapshot::{Driver, IgnoreReason, IgnoredDriver, Loader, LoaderFamily, loader_rules};

#[derive(Default)]
struct Registrations {
    drivers: Vec<Driver>,
    ignored: Vec<IgnoredDriver>,
}

/// Describes the loader at `path`, and lists its drivers in the order in which it loads them.
pub fn survey(path: Option<String>) -> (Loader, Vec<Driver>) {
    let mut found = Registrations::default();
    found.read_variable();
    found.read_adapters();
    found.read_khronos_key();
    found.drop_repeats();
    let loader = Loader {
        path,
        family: Some(LoaderFamily::Khronos),
        ignored_drivers: found.ignored,
        ..Loader::default()
    };
    (loader, found.drivers)
}

impl Registrations {
    fn add(&mut self, registration: &str, library: &str, reason: Option<IgnoreReason>) {
        let library = library.to_owned();
        match reason {
            None => self.drivers.push(Driver::registered(registration, library)),
            Some(reason) => self.ignored.push(IgnoredDriver {
                registration: registration.to_owned(),
                library,
                reason,
            }),
        }
    }

    fn read_variable(&mut self) {
        // This finds the variable in whichever case it was written, as the loader does.
        let Ok(value) = env::var(FILENAMES) else {
            return;
        };
        let variables = Variables::from([(FILENAMES.to_owned(), value)]);
        let reason = elevation::is_elevated().then_some(IgnoreReason::Elevated);
        for library in loader_rules::list_in(&variables, FILENAMES) {
            self.add(FILENAMES, library, reason);
        }
    }

    fn read_adapters(&mut self) {
        for found in adapters::registrations() {
            let reason = found.awaits_restart.then_some(IgnoreReason::AwaitsRestart);
            self.add(&found.key, &found.library, reason);
        }
    }

    fn read_khronos_key(&mut self) {
        let Some(key) = KHRONOS_KEY.strip_prefix(r"HKLM\").and_then(open_key) else {
            return;
        };
        let mut loader_has_stopped = false;
        for (library, value) in key.enum_values().flatten() {
            let mut reason = reason_to_ignore(&value);
            if loader_has_stopped {
                reason.get_or_insert(IgnoreReason::AfterOversizedValue);
            } else if value.bytes.len() > size_of::<u32>() {
                // The loader has room for a DWORD, and takes any error for the end of the list.
                loader_has_stopped = true;
                reason = Some(IgnoreReason::OversizedValue);
            }
            self.add(KHRONOS_KEY, &library, reason);
        }
    }

    /// Two cards of one maker name the same library, and the loader loads it once. An entry that is
    /// ignored does not matter if another one brings its library, unless it hides later entries.
    fn drop_repeats(&mut self) {
        let mut loaded = HashSet::new();
        self.drivers
            .retain(|driver| loaded.insert(driver.library.to_lowercase()));
        self.ignored.retain(|entry| {
            entry.reason == IgnoreReason::OversizedValue
                || !loaded.contains(&entry.library.to_lowercase())
        });
    }
}

fn open_key(path: &str) -> Option<RegKey> {
    RegKey::predef(HKEY_LOCAL_MACHINE).open_subkey(path).ok()
}

/// Only a DWORD of 0 switches an entry of the Khronos key on.
fn reason_to_ignore(value: &RegValue) -> Option<IgnoreReason> {
    if value.vtype != RegType::REG_DWORD {
        Some(IgnoreReason::NotADword)
    } else if value.bytes.iter().any(|byte| *byte != 0) {
        Some(IgnoreReason::Disabled)
    } else {
        None
    }
}
