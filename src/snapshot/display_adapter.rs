//! A GPU as Windows shows it.

use serde::{Deserialize, Serialize};

use super::runtime::Vendor;

/// A device that the Device Manager lists under "Display adapters".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct DisplayAdapter {
    /// It comes from the graphics driver, so a card without one is a "Microsoft Basic Display Adapter".
    pub name: String,
    /// The PCI id of its maker. A virtual adapter has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vendor_id: Option<u16>,
    /// The OpenCL library that its own registry key names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
}

impl DisplayAdapter {
    pub fn vendor(&self) -> Option<Vendor> {
        Vendor::with_pci_id(self.vendor_id?.into())
    }
}
