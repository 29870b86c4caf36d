//! Turns a reply's bytes into a [`Value`], by the layout that the catalog gives its query.

use super::ffi::text;
use crate::catalog::{Group, Kind, Version, Width, constants};
use crate::snapshot::{Failure, FailureKind, NameVersion, QueueFamily, Value};

/// The size of a name inside a structure.
const NAME_BYTES: usize = 64;
const NAME_VERSION_BYTES: usize = 4 + NAME_BYTES;
/// Three numbers and a name, padded to a multiple of eight.
const QUEUE_FAMILY_BYTES: usize = 24 + NAME_BYTES;
const TOPOLOGY_TYPE_PCIE: u64 = 1;

pub fn decode(kind: Kind, bytes: &[u8]) -> Result<Value, Failure> {
    let value = match kind {
        Kind::Bool => Value::Bool(scalar(bytes, Width::U32)? != 0),
        Kind::Number(width) => Value::Number(scalar(bytes, width)?),
        Kind::Signed => Value::Signed((scalar(bytes, Width::U32)? as u32).cast_signed()),
        Kind::Numbers(width) => Value::Numbers(numbers(bytes, width)?),
        Kind::Text => Value::Text(text(at_least(bytes, 1)?)),
        Kind::Items(separator) => Value::items(&text(at_least(bytes, 1)?), separator),
        Kind::Enum(group) => Value::Text(group.name_of(scalar(bytes, Width::U32)?)),
        Kind::Enums(group, width) => Value::Names(group.names_of_list(numbers(bytes, width)?)),
        Kind::Bits(group) => Value::Names(group.names_of_bits(scalar(bytes, Width::U32)?)),
        Kind::BitsList(group) => bitfields(group, bytes)?,
        Kind::BoolStruct(group) => true_members(group, bytes)?,
        Kind::Version => Value::Version(Version::unpack(scalar(bytes, Width::U32)? as u32)),
        Kind::NameVersions => {
            Value::NameVersions(records(bytes, NAME_VERSION_BYTES, name_version)?)
        }
        Kind::QueueFamilies => {
            Value::QueueFamilies(records(bytes, QUEUE_FAMILY_BYTES, queue_family)?)
        }
        Kind::Uuid => Value::Text(hex_groups(at_least(bytes, 16)?, &[4, 2, 2, 2, 6])),
        Kind::Luid => Value::Text(hex_groups(at_least(bytes, 8)?, &[2, 6])),
        Kind::PciBusInfo => pci_bus_info(at_least(bytes, 16)?),
        Kind::AmdTopology => amd_topology(at_least(bytes, 24)?)?,
        // Only `ffi` can follow these, and it does so as it fetches them.
        Kind::Handle | Kind::TextPointers | Kind::Devices => {
            return Err(Failure::new(
                FailureKind::NoValue,
                "the reply holds pointers",
            ));
        }
    };
    Ok(value)
}

fn wrong_size(bytes: &[u8], expected: &str) -> Failure {
    match bytes.len() {
        0 => Failure::new(FailureKind::NoValue, "the reply is empty"),
        length => Failure::new(
            FailureKind::BadReply,
            format!("{length} bytes, not {expected}"),
        ),
    }
}

fn at_least(bytes: &[u8], length: usize) -> Result<&[u8], Failure> {
    if bytes.len() < length {
        return Err(wrong_size(bytes, &length.to_string()));
    }
    Ok(bytes)
}

/// Some drivers answer a 32-bit query with 64 bits, which loses nothing.
fn scalar(bytes: &[u8], width: Width) -> Result<u64, Failure> {
    if bytes.len() != width.bytes() && bytes.len() != 8 {
        return Err(wrong_size(bytes, &width.bytes().to_string()));
    }
    Ok(number(bytes))
}

/// Reads four or eight bytes.
fn number(bytes: &[u8]) -> u64 {
    match bytes.try_into() {
        Ok(wide) => u64::from_ne_bytes(wide),
        Err(_) => bytes.try_into().map_or(0, u32::from_ne_bytes).into(),
    }
}

/// Reads an array whose items have this size.
fn records<T>(bytes: &[u8], size: usize, read: fn(&[u8]) -> T) -> Result<Vec<T>, Failure> {
    if !bytes.len().is_multiple_of(size) {
        return Err(wrong_size(bytes, &format!("a multiple of {size}")));
    }
    Ok(bytes.chunks(size).map(read).collect())
}

fn numbers(bytes: &[u8], width: Width) -> Result<Vec<u64>, Failure> {
    records(bytes, width.bytes(), number)
}

fn bitfields(group: &Group, bytes: &[u8]) -> Result<Value, Failure> {
    let fields = numbers(bytes, Width::U64)?.into_iter();
    Ok(Value::NameSets(
        fields.map(|bits| group.names_of_bits(bits)).collect(),
    ))
}

/// The group names each member of the structure by the bit of its position.
fn true_members(group: &Group, bytes: &[u8]) -> Result<Value, Failure> {
    let members = numbers(at_least(bytes, 4 * group.constants.len())?, Width::U32)?;
    let mut bits = 0;
    for (member, position) in members.into_iter().zip(0..u64::BITS) {
        if member != 0 {
            bits |= 1 << position;
        }
    }
    Ok(Value::Names(group.names_of_bits(bits)))
}

fn name_version(record: &[u8]) -> NameVersion {
    NameVersion {
        name: text(&record[4..]),
        version: Version::unpack(number(&record[..4]) as u32),
    }
}

fn queue_family(record: &[u8]) -> QueueFamily {
    QueueFamily {
        properties: constants::QUEUE_PROPERTIES.names_of_bits(number(&record[..8])),
        capabilities: constants::QUEUE_CAPABILITIES.names_of_bits(number(&record[8..16])),
        count: number(&record[16..20]),
        name: text(&record[20..20 + NAME_BYTES]),
    }
}

/// The structure has four 32-bit members: the domain, the bus, the device and the function.
fn pci_bus_info(bytes: &[u8]) -> Value {
    let member = |position: usize| number(&bytes[4 * position..][..4]) as u32;
    Value::pci_address(member(0), member(1), member(2), member(3))
}

/// The structure starts with its type, and ends with a byte each for bus, device and function.
fn amd_topology(bytes: &[u8]) -> Result<Value, Failure> {
    let topology_type = number(&bytes[..4]);
    if topology_type != TOPOLOGY_TYPE_PCIE {
        let detail = format!("topology type {topology_type:#x} is not PCIe");
        return Err(Failure::new(FailureKind::NoValue, detail));
    }
    Ok(Value::pci_address(
        0,
        bytes[21].into(),
        bytes[22].into(),
        bytes[23].into(),
    ))
}

/// Writes the bytes in hex, in groups of these lengths with dashes between them.
fn hex_groups(bytes: &[u8], lengths: &[usize]) -> String {
    let mut digits = bytes.iter().map(|byte| format!("{byte:02x}"));
    let mut groups: Vec<String> = Vec::new();
    for &length in lengths {
        groups.push(digits.by_ref().take(length).collect());
    }
    groups.join("-")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::catalog::{QueryId, query};
    use crate::snapshot::Shape;

    fn words(values: &[u32]) -> Vec<u8> {
        values
            .iter()
            .flat_map(|value| value.to_ne_bytes())
            .collect()
    }

    fn json(id: QueryId, bytes: &[u8]) -> String {
        serde_json::to_string(&decode(id.kind, bytes).unwrap()).unwrap()
    }

    #[test]
    fn structures_are_decoded() {
        assert_eq!(
            json(
                query!("CL_DEVICE_PCI_BUS_INFO_KHR"),
                &words(&[1, 0xc3, 2, 7])
            ),
            r#""0001:c3:02.7""#
        );
        let topology = [words(&[1, 0, 0, 0, 0]), vec![0, 0xc3, 2, 1]].concat();
        assert_eq!(
            json(query!("CL_DEVICE_TOPOLOGY_AMD"), &topology),
            r#""0000:c3:02.1""#
        );
        let uuid: Vec<u8> = (0..16).collect();
        assert_eq!(
            json(query!("CL_DEVICE_UUID_KHR"), &uuid),
            r#""00010203-0405-0607-0809-0a0b0c0d0e0f""#
        );

        let mut family = [
            &2_u64.to_ne_bytes()[..],
            &0_u64.to_ne_bytes(),
            &words(&[4]),
            b"ccs",
        ]
        .concat();
        family.resize(88, 0);
        assert_eq!(
            json(query!("CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL"), &family),
            r#"[{"name":"ccs","count":4,"properties":["CL_QUEUE_PROFILING_ENABLE"],"capabilities":[]}]"#
        );
    }

    proptest! {
        #[test]
        fn any_reply_gives_a_failure_or_the_querys_json_type(bytes in prop::collection::vec(any::<u8>(), 0..100)) {
            use serde::de::DeserializeSeed;
            for id in QueryId::all() {
                if let Ok(value) = decode(id.kind, &bytes) {
                    let json = serde_json::to_value(&value).unwrap();
                    prop_assert_eq!(Shape::of(id.kind).deserialize(json).unwrap(), value);
                }
            }
        }
    }
}
