//! The shape of a catalog row.

use super::{Combine, Constant, Group, Version, VersionLayout};

/// One query of a platform, a device or a kernel.
#[derive(Debug)]
pub struct Query {
    pub number: u32,
    /// The name in OpenCL 3.0 and its extensions. It is the JSON key, so it never changes.
    pub name: &'static str,
    /// Its names in other versions of the OpenCL headers.
    pub aliases: &'static [&'static str],
    pub kind: Kind,
    pub unit: Unit,
    /// The first version in which every implementation answers it, if there is one.
    pub since: Option<Version>,
    /// A platform or device with any one of these extensions answers it too.
    pub extensions: &'static [&'static str],
    /// Whether a device also answers it when only its platform lists the extension.
    pub listed_by_platform: bool,
    pub condition: Condition,
    pub earlier: Option<EarlierLayout>,
    pub version_layout: VersionLayout,
    pub variation: Variation,
    pub combine: Combine,
    pub label: &'static str,
    /// Other words that people search for it by, in lower case.
    pub synonyms: &'static [&'static str],
    /// One sentence on what the value means to someone writing kernels.
    pub meaning: &'static str,
}

/// Queries that are shown together. Their order here is their order everywhere.
#[derive(Debug)]
pub struct Section {
    pub title: &'static str,
    pub scope: Scope,
    pub queries: &'static [Query],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    Platform,
    #[default]
    Device,
}

/// The layout of a reply.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Bool,
    Number(Width),
    /// One `cl_int`.
    Signed,
    Numbers(Width),
    Text,
    /// One string of items with this separator.
    Items(char),
    /// One `cl_uint` constant.
    Enum(&'static Group),
    /// An array of constants. A zero ends it or stands for "none", unless the group names zero.
    Enums(&'static Group, Width),
    /// A bitfield. It should have 64 bits, and real drivers, PoCL among them, sometimes give 32.
    Bits(&'static Group),
    /// An array of 64-bit bitfields.
    BitsList(&'static Group),
    /// A struct of `cl_bool`s. The group names the members, each by the bit of its position.
    BoolStruct(&'static Group),
    Version,
    /// An array of `cl_name_version`.
    NameVersions,
    Uuid,
    Luid,
    /// `cl_device_pci_bus_info_khr`.
    PciBusInfo,
    /// `cl_device_topology_amd`.
    AmdTopology,
    /// An array of `cl_queue_family_properties_intel`.
    QueueFamilies,
    /// An array of pointers to strings.
    TextPointers,
    /// An array of `cl_device_id`, kept as indexes within the platform.
    Devices,
    /// A pointer that means nothing outside one process, so it is never asked.
    Handle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    U32,
    U64,
    /// `size_t` or `intptr_t`.
    Pointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    None,
    Bytes,
    Kibibytes,
    Bits,
    Pixels,
    Megahertz,
    Nanoseconds,
    Celsius,
    /// Floating-point operations in a second.
    Flops,
    /// Integer operations in a second.
    Operations,
    BytesPerSecond,
    Seconds,
    Percent,
    Watts,
    /// An identifier or a mask, which people read in hex.
    Hex,
}

/// What must hold, beyond version and extension, for an answer to mean anything.
#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Always,
    Gpu,
    /// The named query, which stands earlier in the catalog, is true or not zero.
    Nonzero(&'static str),
    /// The named query, which stands earlier in the catalog, has the named bit.
    HasBit(&'static str, &'static str),
    /// The extension has at least this version.
    Revision(&'static str, Version),
    /// It is a `clGetKernelWorkGroupInfo` query, so a kernel must be built first.
    BuiltKernel,
}

/// The layout that a reply had before some version of its extension.
#[derive(Clone, Copy, Debug)]
pub struct EarlierLayout {
    pub extension: &'static str,
    pub before: Version,
    pub kind: Kind,
}

/// How a value may differ between two devices of one model with one driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    None,
    /// A memory size, which differs by a few KiB.
    Slight,
    /// The place or the state of one card, such as its bus address, free memory or temperature.
    PerUnit,
    /// It identifies one card among all in the world, so `--redact` removes it.
    Unique,
}

/// Starts a row with what every query must have. The methods of [`Query`] add the rest.
pub const fn row(
    number: u32,
    name: &'static str,
    kind: Kind,
    combine: Combine,
    label: &'static str,
    meaning: &'static str,
) -> Query {
    Query {
        number,
        name,
        aliases: &[],
        kind,
        unit: Unit::None,
        since: None,
        extensions: &[],
        listed_by_platform: false,
        condition: Condition::Always,
        earlier: None,
        version_layout: VersionLayout::OpenCl,
        variation: Variation::None,
        combine,
        label,
        synonyms: &[],
        meaning,
    }
}

impl Query {
    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub const fn synonyms(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }

    pub const fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    pub const fn since(self, major: u32, minor: u32) -> Self {
        Self {
            since: Some(Version::new(major, minor, 0)),
            ..self
        }
    }

    pub const fn extensions(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    pub const fn listed_by_platform(self) -> Self {
        Self {
            listed_by_platform: true,
            ..self
        }
    }

    pub const fn version_layout(self, version_layout: VersionLayout) -> Self {
        Self {
            version_layout,
            ..self
        }
    }

    pub const fn condition(self, condition: Condition) -> Self {
        Self { condition, ..self }
    }

    pub const fn earlier_layout(
        self,
        extension: &'static str,
        before: Version,
        kind: Kind,
    ) -> Self {
        Self {
            earlier: Some(EarlierLayout {
                extension,
                before,
                kind,
            }),
            ..self
        }
    }

    pub const fn varies(self, variation: Variation) -> Self {
        Self { variation, ..self }
    }

    /// The version to show and to compare, given the one that a snapshot stores.
    ///
    /// A snapshot always splits the 32 bits as a `cl_version`, which loses nothing, even where the
    /// vendor means other fields by them.
    pub fn meant_version(&self, stored: Version) -> Version {
        match self.version_layout {
            VersionLayout::OpenCl => stored,
            VersionLayout::IntelIp => Version::unpack_intel_ip(stored.pack()),
        }
    }

    /// The name, then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    pub fn needs_kernel(&self) -> bool {
        matches!(self.condition, Condition::BuiltKernel)
    }

    /// The constant with this name, among those that a reply can hold.
    pub fn constant(&self, name: &str) -> Option<&'static Constant> {
        self.groups().find_map(|group| group.named(name))
    }

    /// The groups of constants that a reply can hold, in its present layout and its earlier one.
    pub fn groups(&self) -> impl Iterator<Item = &'static Group> + use<> {
        let present = self.kind.group();
        let earlier = self.earlier.and_then(|layout| layout.kind.group());
        present.into_iter().chain(earlier)
    }
}

impl Kind {
    pub const UINT: Self = Self::Number(Width::U32);
    pub const ULONG: Self = Self::Number(Width::U64);
    pub const SIZE: Self = Self::Number(Width::Pointer);

    /// The constants that a reply of this layout can hold.
    pub fn group(self) -> Option<&'static Group> {
        match self {
            Self::Enum(group)
            | Self::Enums(group, _)
            | Self::Bits(group)
            | Self::BitsList(group)
            | Self::BoolStruct(group) => Some(group),
            _ => None,
        }
    }
}

impl Width {
    pub fn bytes(self) -> usize {
        match self {
            Self::U32 => 4,
            Self::U64 => 8,
            Self::Pointer => size_of::<usize>(),
        }
    }
}
