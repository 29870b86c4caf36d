//! Which GPUs the machine has and OpenCL does not list.
//!
//! Both the choice of trials and the diagnosis start from this.

use std::collections::HashSet;

use super::family::{GpuFamily, MakerSupport};
use crate::snapshot::{
    BoardGpu, DeviceNode, DeviceSummary, Gpu, Host, NodeKind, Runtime, Snapshot, Vendor,
};

/// Every rule goes through the kinds of missing GPU. Only a made-up machine has more of one maker.
const MOST_KINDS: usize = 16;

/// GPUs of one model and one kernel driver, none of which OpenCL lists.
#[derive(Clone, Debug)]
pub struct MissingGpus<'a> {
    pub vendor: Vendor,
    pub hardware: GpuHardware<'a>,
    /// Whether OpenCL lists other GPUs of this maker.
    pub others_are_listed: bool,
    /// How many cards of the very same model it lists.
    pub listed_twins: usize,
}

/// How missing GPUs were seen.
#[derive(Clone, Debug)]
pub enum GpuHardware<'a> {
    /// In the order of their addresses.
    Cards(Vec<&'a Gpu>),
    Board(&'a BoardGpu),
    /// The PCI bus does not show them, and NVIDIA's device nodes give them away.
    NodesOnly,
}

impl<'a> MissingGpus<'a> {
    pub fn find(snapshot: &Snapshot, host: &'a Host) -> Vec<Self> {
        let mut missing = Vec::new();
        for vendor in Vendor::ON_PCI {
            missing.extend(Self::on_the_bus(vendor, snapshot, host));
        }
        let mut listed = snapshot.devices().map(DeviceSummary::from);
        if !listed.any(|device| device.is_board_gpu()) {
            missing.extend(host.board_gpus.first().and_then(Self::on_a_board));
        }
        missing
    }

    fn on_the_bus(vendor: Vendor, snapshot: &Snapshot, host: &'a Host) -> Vec<Self> {
        let cards: Vec<_> = host.gpus_of(vendor).collect();
        // A listed GPU that tells no address could be any of the cards.
        let Some(listed) = listed_addresses(vendor, snapshot) else {
            return Vec::new();
        };
        // A virtual machine can show a driver other addresses than the bus has.
        let on_the_bus: HashSet<_> = cards.iter().map(|card| card.address.as_str()).collect();
        if !listed.is_subset(&on_the_bus) {
            return Vec::new();
        }
        let missing = |hardware, listed_twins| Self {
            vendor,
            hardware,
            others_are_listed: !listed.is_empty(),
            listed_twins,
        };
        if cards.is_empty() && vendor == Vendor::Nvidia && host.has_node(NodeKind::NvidiaGpu) {
            return vec![missing(GpuHardware::NodesOnly, 0)];
        }

        let is_listed = |card: &&Gpu| listed.contains(card.address.as_str());
        let (listed_cards, mut unlisted): (Vec<_>, Vec<_>) = cards.into_iter().partition(is_listed);
        let kind = |card: &'a Gpu| (card.device_id, &card.kernel_driver, card.is_powered_off);
        unlisted.sort_by_key(|card| (kind(card), &card.address));
        let mut kinds = Vec::new();
        for alike in unlisted
            .chunk_by(|a, b| kind(a) == kind(b))
            .take(MOST_KINDS)
        {
            let twins = listed_cards
                .iter()
                .filter(|card| card.device_id == alike[0].device_id);
            kinds.push(missing(GpuHardware::Cards(alike.to_vec()), twins.count()));
        }
        kinds
    }

    fn on_a_board(gpu: &'a BoardGpu) -> Option<Self> {
        Some(Self {
            vendor: gpu.vendor()?,
            hardware: GpuHardware::Board(gpu),
            others_are_listed: false,
            listed_twins: 0,
        })
    }

    pub fn cards(&self) -> &[&'a Gpu] {
        match &self.hardware {
            GpuHardware::Cards(cards) => cards,
            _ => &[],
        }
    }

    /// The first card, which stands for all since they are alike.
    pub fn card(&self) -> Option<&'a Gpu> {
        self.cards().first().copied()
    }

    pub fn family(&self) -> Option<&'static GpuFamily> {
        self.card()?.family()
    }

    pub fn support(&self) -> Option<MakerSupport> {
        self.card()?.support()
    }

    pub fn kernel_driver(&self) -> Option<&'a str> {
        match &self.hardware {
            GpuHardware::Cards(cards) => cards.first()?.kernel_driver.as_deref(),
            GpuHardware::Board(gpu) => Some(&gpu.kernel_driver),
            GpuHardware::NodesOnly => Some("nvidia"),
        }
    }

    pub fn is_integrated(&self) -> bool {
        matches!(self.hardware, GpuHardware::Board(_))
            || self.card().is_some_and(Gpu::is_integrated)
    }

    /// What `RUSTICL_ENABLE` calls the Mesa driver for them, if rusticl can drive them.
    pub fn mesa_driver(&self) -> Option<&'static str> {
        match self.card() {
            Some(card) => card.mesa_driver(),
            None => super::mesa_driver(self.kernel_driver()?),
        }
    }

    /// The maker's own driver, if some release of it works with this chip and its kernel driver.
    pub fn own_runtime(&self) -> Option<Runtime> {
        let fits_kernel_driver = match self.vendor {
            Vendor::Arm => self.kernel_driver() == Some("mali"),
            Vendor::Qualcomm => self.kernel_driver() == Some("kgsl"),
            Vendor::Amd => self.kernel_driver() != Some("radeon"),
            _ => true,
        };
        let ever_had_it = self.support() != Some(MakerSupport::Never);
        self.vendor
            .runtime()
            .filter(|_| fits_kernel_driver && ever_had_it)
    }

    /// A sentence, if neither their maker nor Mesa has an OpenCL driver for them today.
    pub fn why_no_driver_serves(&self) -> Option<String> {
        match (self.vendor, self.family()) {
            (Vendor::Intel, Some(family)) if family.support == MakerSupport::Never => {
                Some(format!(
                    "Its generation is {}, which neither Intel's driver nor Mesa's rusticl has. \
                 Beignet, which served it, is no longer maintained.",
                    family.name
                ))
            }
            _ if self.kernel_driver() == Some("lima") => {
                Some("It is a Mali-400 or Mali-450, which cannot run compute kernels.".to_owned())
            }
            (Vendor::Broadcom, _) if self.mesa_driver().is_none() => Some(
                "It is the VideoCore IV of a Raspberry Pi 3 or older. Only the experimental VC4CL \
                 serves it, which has to be built from source."
                    .to_owned(),
            ),
            _ => None,
        }
    }

    /// Whether this driver is one that could list them.
    pub fn could_be_listed_by(&self, runtime: Runtime) -> bool {
        self.own_runtime() == Some(runtime)
            || (runtime == Runtime::Rusticl && self.mesa_driver().is_some())
    }

    /// Whether a device that was found could be one of them.
    pub fn could_be(&self, device: &DeviceSummary) -> bool {
        match self.hardware {
            GpuHardware::Board(_) => device.is_board_gpu(),
            _ => device.gpu_vendor() == Some(self.vendor),
        }
    }

    pub fn board_node(&self) -> Option<&'a str> {
        match self.hardware {
            GpuHardware::Board(gpu) => Some(&gpu.node),
            _ => None,
        }
    }

    /// As [`Self::has_node`], and true also for a render node of which sysfs does not say whose it is.
    pub fn may_have_node(&self, node: &DeviceNode) -> bool {
        let is_unclaimed = node.kind() == Some(NodeKind::Render)
            && node.gpu.is_none()
            && node.kernel_driver.is_none();
        self.has_node(node) || (is_unclaimed && self.board_node().is_none())
    }

    /// Whether this node is one of their own.
    pub fn has_node(&self, node: &DeviceNode) -> bool {
        match (&self.hardware, node.kind()) {
            (GpuHardware::Board(gpu), _) => gpu.node == node.path,
            (_, Some(NodeKind::NvidiaGpu | NodeKind::NvidiaControl | NodeKind::NvidiaUvm)) => {
                self.kernel_driver() == Some("nvidia")
            }
            _ if self.kernel_driver() == Some("nvidia") => false,
            _ => {
                let by_address = |card: &&Gpu| Some(&card.address).cmp(&node.gpu.as_ref());
                self.cards().binary_search_by(by_address).is_ok()
            }
        }
    }
}

/// The PCI addresses of a maker's listed GPUs, if each tells its own.
fn listed_addresses(vendor: Vendor, snapshot: &Snapshot) -> Option<HashSet<&str>> {
    snapshot
        .devices()
        .filter(|at| DeviceSummary::from(*at).gpu_vendor() == Some(vendor))
        .map(|at| at.device.pci_address())
        .collect()
}
