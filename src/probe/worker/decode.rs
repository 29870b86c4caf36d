//! A reply's bytes → a [`Value`], by the layout in the catalog.

use super::api::{self, Handle};
use crate::catalog::{Kind, Version, Width, constants};
use crate::model::{Failure, FailureKind, NameVersion, QueueFamily, Value};

const NAME_BYTES: usize = 64;
const TOPOLOGY_TYPE_PCIE: u64 = 1;

/// `siblings` are the devices of the same platform, which a reply may refer to.
pub fn decode(kind: Kind, bytes: &[u8], siblings: &[Handle]) -> Result<Value, Failure> {
    Ok(match kind {
        Kind::Bool => Value::Bool(scalar(bytes, Width::U32)? != 0),
        Kind::Number(width) => Value::Number(scalar(bytes, width)?),
        Kind::Handle => Value::Number(scalar(bytes, Width::Pointer)?),
        Kind::Numbers(width) => Value::Numbers(numbers(bytes, width)?.collect()),
        Kind::Text => Value::Text(text(at_least(bytes, 1)?)),
        Kind::Items(separator) => Value::items(&text(at_least(bytes, 1)?), separator),
        Kind::Enum(group) => Value::Text(group.name_of(scalar(bytes, Width::U32)?)),
        Kind::Enums(group, width) => Value::Names(group.names_of_list(numbers(bytes, width)?)),
        Kind::Bits(group) => Value::Names(group.names_of_bits(scalar(bytes, Width::U32)?)),
        Kind::BitsList(group) => Value::NameSets(
            numbers(bytes, Width::U64)?
                .map(|bits| group.names_of_bits(bits))
                .collect(),
        ),
        Kind::BoolStruct(group) => {
            let members = numbers(at_least(bytes, 4 * group.constants.len())?, Width::U32)?;
            let bits = members
                .zip(0..64)
                .map(|(member, position)| u64::from(member != 0) << position)
                .sum();
            Value::Names(group.names_of_bits(bits))
        }
        Kind::Version => Value::Version(Version::unpack(scalar(bytes, Width::U32)? as u32)),
        Kind::NameVersions => {
            Value::NameVersions(records(bytes, 4 + NAME_BYTES)?.map(name_version).collect())
        }
        Kind::QueueFamilies => {
            Value::QueueFamilies(records(bytes, 24 + NAME_BYTES)?.map(queue_family).collect())
        }
        Kind::Uuid => Value::Text(hex_groups(at_least(bytes, 16)?, &[4, 2, 2, 2, 6])),
        Kind::Luid => Value::Text(hex_groups(at_least(bytes, 8)?, &[2, 6])),
        Kind::PciBusInfo => {
            let bytes = at_least(bytes, 16)?;
            let [domain, bus, device, function] =
                [0, 4, 8, 12].map(|at| number(&bytes[at..at + 4]) as u32);
            Value::pci_address(domain, bus, device, function)
        }
        Kind::AmdTopology => amd_topology(at_least(bytes, 24)?)?,
        Kind::TextPointers => {
            // SAFETY: the specification makes these C strings. If a driver lies, only this worker is lost.
            let resolve = |address| unsafe { api::text_at(address as usize as *const _) };
            Value::Names(
                numbers(bytes, Width::Pointer)?
                    .filter_map(resolve)
                    .collect(),
            )
        }
        Kind::Devices => {
            let index = |address| {
                siblings
                    .iter()
                    .position(|sibling| sibling.addr() as u64 == address)
            };
            Value::Numbers(
                numbers(bytes, Width::Pointer)?
                    .filter_map(index)
                    .map(|index| index as u64)
                    .collect(),
            )
        }
    })
}

/// Up to the terminator, if there is one.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or(bytes))
        .trim()
        .to_owned()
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
        Err(wrong_size(bytes, &length.to_string()))
    } else {
        Ok(bytes)
    }
}

/// Some drivers answer a 32-bit query with 64 bits, which loses nothing.
fn scalar(bytes: &[u8], width: Width) -> Result<u64, Failure> {
    let fits = bytes.len() == width.bytes() || bytes.len() == 8;
    if fits {
        Ok(number(bytes))
    } else {
        Err(wrong_size(bytes, &width.bytes().to_string()))
    }
}

/// Four or eight bytes.
fn number(bytes: &[u8]) -> u64 {
    let narrow = || {
        bytes
            .try_into()
            .map(u32::from_ne_bytes)
            .map_or(0, u64::from)
    };
    bytes
        .try_into()
        .map_or_else(|_| narrow(), u64::from_ne_bytes)
}

fn records(bytes: &[u8], size: usize) -> Result<impl Iterator<Item = &[u8]>, Failure> {
    let whole = bytes.len().is_multiple_of(size);
    if whole {
        Ok(bytes.chunks(size))
    } else {
        Err(wrong_size(bytes, &format!("a multiple of {size}")))
    }
}

fn numbers(bytes: &[u8], width: Width) -> Result<impl Iterator<Item = u64>, Failure> {
    Ok(records(bytes, width.bytes())?.map(number))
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

fn amd_topology(bytes: &[u8]) -> Result<Value, Failure> {
    match number(&bytes[..4]) {
        TOPOLOGY_TYPE_PCIE => Ok(Value::pci_address(
            0,
            bytes[21].into(),
            bytes[22].into(),
            bytes[23].into(),
        )),
        other => Err(Failure::new(
            FailureKind::NoValue,
            format!("topology type {other:#x} is not PCIe"),
        )),
    }
}

fn hex_groups(bytes: &[u8], lengths: &[usize]) -> String {
    let mut digits = bytes.iter().map(|byte| format!("{byte:02x}"));
    let groups: Vec<String> = lengths
        .iter()
        .map(|length| digits.by_ref().take(*length).collect())
        .collect();
    groups.join("-")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::catalog::{QueryId, query};
    use crate::model::Shape;

    fn words(values: &[u32]) -> Vec<u8> {
        values
            .iter()
            .flat_map(|value| value.to_ne_bytes())
            .collect()
    }

    fn json(id: QueryId, bytes: &[u8]) -> String {
        serde_json::to_string(&decode(id.kind, bytes, &[]).unwrap()).unwrap()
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

    #[test]
    fn pointers_are_resolved() {
        let texts = [c"SPV_KHR_a".as_ptr() as usize, 0]
            .map(usize::to_ne_bytes)
            .concat();
        assert_eq!(
            decode(Kind::TextPointers, &texts, &[]),
            Ok(Value::Names(vec!["SPV_KHR_a".into()]))
        );
        let siblings = [8, 16].map(std::ptr::without_provenance_mut);
        assert_eq!(
            decode(Kind::Devices, &16_usize.to_ne_bytes(), &siblings),
            Ok(Value::Numbers(vec![1]))
        );
    }

    proptest! {
        #[test]
        fn any_reply_gives_a_failure_or_the_querys_json_type(bytes in prop::collection::vec(any::<u8>(), 0..100)) {
            use serde::de::DeserializeSeed;
            for id in QueryId::all().filter(|id| !matches!(id.kind, Kind::TextPointers)) {
                if let Ok(value) = decode(id.kind, &bytes, &[]) {
                    let json = serde_json::to_value(&value).unwrap();
                    prop_assert_eq!(Shape::of(id.kind).deserialize(json).unwrap(), value);
                }
            }
        }
    }
}
