//! Holds every command and the explorer to the same answer, for every property on every report.

use std::fs;
use std::path::{Path, PathBuf};

use crate::catalog::constants::CHANNEL_ORDERS;
use crate::catalog::{Combine, Kind, extensions};
use crate::check::Requirement;
use crate::document::rows::{self, AttributeRow, Cell, RowSection};
use crate::fleet::diff::{AttributeChange, DiffRules, EntryStatus, device_entry};
use crate::fleet::table::TableRequest;
use crate::fleet::{CommonGround, Inventory};
use crate::report::get::readings;
use crate::snapshot::property::{Basis, Strictness, Tally};
use crate::snapshot::{Answer, DeviceAt, Owner, Property, Snapshot, Value};
use crate::{import, test_data};

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files of a folder that hold a device. Some samples are only parts of a report.
fn reports_in(folder: &Path) -> Vec<Snapshot> {
    let entries = fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let reports = paths
        .iter()
        .filter_map(|path| import::read(path, None).ok());
    reports.filter(Snapshot::has_devices).collect()
}

#[test]
fn all_agree_on_the_projects_own_reports() {
    let mut reports = vec![import::sample().unwrap()];
    reports.extend(reports_in(&project("tests/snapshots")));
    reports.extend(reports_in(&project("src/import/tests/samples")));
    assert!(reports.len() >= 8, "{}", reports.len());
    assert_agreement(&reports);
}

#[test]
#[cfg_attr(
    not(feature = "test-shared-data"),
    ignore = "needs other people's reports"
)]
fn all_agree_on_real_reports() {
    let reports = reports_in(&test_data::folder().join("dumps"));
    assert!(reports.len() >= 35, "{}", reports.len());
    assert_agreement(&reports);
}

/// Each is found by its name, as a user would give it.
fn every_property() -> Vec<Property> {
    let is_handle = |property: &Property| {
        property
            .query()
            .is_some_and(|id| matches!(id.kind, Kind::Handle))
    };
    let fixed = Property::all_but_lists().filter(|property| !is_handle(property));
    let mut names: Vec<_> = fixed.map(|property| property.key().into_owned()).collect();
    names.extend(extensions::all().map(|known| known.name.to_owned()));
    names.extend(
        CHANNEL_ORDERS
            .constants
            .iter()
            .map(|order| order.name.to_owned()),
    );
    names.push("image-formats".to_owned());
    names
        .iter()
        .map(|name| Property::named(name).unwrap())
        .collect()
}

fn assert_agreement(reports: &[Snapshot]) {
    let properties = every_property();
    // No requirement names all image formats at once.
    let requirements: Vec<Option<Requirement>> = properties
        .iter()
        .map(|property| property.key().parse().ok())
        .collect();
    assert_eq!(requirements.iter().filter(|one| one.is_none()).count(), 1);
    for report in reports {
        for at in report.devices() {
            assert_one_answer(&alone(report, at), &properties, &requirements);
        }
    }
    let devices: Vec<_> = reports.iter().flat_map(Snapshot::devices).collect();
    for pair in devices.windows(2) {
        assert_one_equality(pair[0], pair[1]);
    }
}

/// The machine with only this device.
fn alone(report: &Snapshot, at: DeviceAt) -> Snapshot {
    let mut platform = at.platform.clone();
    platform
        .devices
        .retain(|device| device.index == at.device.index);
    Snapshot {
        platforms: vec![platform],
        ..report.clone()
    }
}

fn assert_one_answer(
    machine: &Snapshot,
    properties: &[Property],
    requirements: &[Option<Requirement>],
) {
    let at = machine.devices().next().unwrap();
    let owner = Owner::new(machine, at);
    let request = TableRequest {
        columns: properties.to_vec(),
        filters: Vec::new(),
    };
    let table = request.rows_of(machine).rows.remove(0).cells;
    let mut inventory = Inventory::default();
    inventory.add(machine);
    let common = CommonGround::of(&inventory);
    let mut explorer = crate::explorer::rows_of_only_device(machine);
    explorer.extend(
        rows::of_platform(at.platform)
            .into_iter()
            .filter(|row| row.key.query().is_some()),
    );

    for ((property, answer), requirement) in properties.iter().zip(&table).zip(requirements) {
        let what = format!("{property:?} of {:?}", at.device.name());
        let got = &readings::of_property(property, machine)[0];
        // `get` turns to the platform for an extension that only the platform has.
        if got.owner.device.is_some() || property.is_of_platform() {
            assert_eq!(got.answer, *answer, "get: {what}");
        }
        assert_eq!(
            *inventory.answer(0, property),
            *answer,
            "the Overview: {what}"
        );
        assert_common_agrees(&common, property, answer, &what);
        if let Some(requirement) = requirement {
            assert_check_agrees(requirement, owner, answer, &what);
        }
        let row = explorer
            .iter()
            .find(|row| row.key.property() == Some(property));
        let cell = match row {
            // The explorer's sensors say how a device is doing now, which a file cannot tell.
            Some(row) if property.basis() == Basis::Sensors => {
                assert_eq!(row.cells[0], Cell::NotRecorded, "the explorer: {what}");
                continue;
            }
            // A list's items have rows of their own.
            Some(row) if !is_list_of_capabilities(property) => row.cells[0].clone(),
            _ => Cell::of(property, owner),
        };
        let expected = Cell::of_answer(property, answer.clone());
        assert_eq!(cell.answer(), expected.answer(), "the explorer: {what}");
    }
}

fn is_list_of_capabilities(property: &Property) -> bool {
    let key = property.key();
    key.contains("_EXTENSIONS") || key == "CL_DEVICE_OPENCL_C_FEATURES"
}

fn assert_common_agrees(common: &CommonGround, property: &Property, answer: &Answer, what: &str) {
    match property {
        Property::Capability(name) => {
            let held = common
                .extensions
                .get(&**name)
                .or(common.features.get(&**name));
            let has_it = answer.yes_or_no() == Some(true);
            let expected = Tally {
                have: 1,
                ..Tally::default()
            };
            assert_eq!(held.copied(), has_it.then_some(expected), "common: {what}");
        }
        Property::ImageFormats | Property::ChannelOrder(_) => {
            assert_eq!(
                common.image_formats.lists.is_some(),
                answer.has_value(),
                "common: {what}"
            );
        }
        _ if property.combine() == Combine::Never || property.is_of_platform() => {}
        _ => match (common.attributes.get(property), answer) {
            (None, _) => assert_eq!(*answer, Answer::NotSupported, "common: {what}"),
            // `common` keeps only the version of a text such as "OpenCL 3.0 CUDA".
            (Some(_), Answer::Value(Value::Text(_))) if property.combine() != Combine::Same => {}
            (Some(attribute), _) => {
                let combined = attribute.answer().unwrap_or(Answer::Unknown);
                assert_eq!(combined.has_value(), answer.has_value(), "common: {what}");
                assert!(
                    property.are_same(&combined, answer, Strictness::Exact),
                    "common: {what}"
                );
            }
        },
    }
}

fn assert_check_agrees(is_set: &Requirement, owner: Owner, answer: &Answer, what: &str) {
    let expected = match answer {
        Answer::Value(Value::Bool(yes)) => Some(*yes),
        Answer::Value(Value::Number(number)) => {
            let exact: Requirement = format!("{}={number}", is_set.text).parse().unwrap();
            assert_eq!(exact.judge(owner), Some(true), "check: {what}");
            Some(*number != 0)
        }
        Answer::Value(list) if list.is_list_of_names() => Some(!list.is_blank()),
        Answer::NotSupported => Some(false),
        Answer::Unknown | Answer::Failed(_) => None,
        _ => return,
    };
    assert_eq!(is_set.judge(owner), expected, "check: {what}");
}

/// `diff` lists just the rows that the explorer marks as different.
fn assert_one_equality(old: DeviceAt, new: DeviceAt) {
    let changes = match device_entry(old, new, &DiffRules::default()).map(|entry| entry.status) {
        Some(EntryStatus::Changed { changes, .. }) => changes,
        _ => Vec::new(),
    };
    for property in Property::all_but_lists().filter(|property| !property.is_of_platform()) {
        let owners = [old.device.into(), new.device.into()];
        let row = AttributeRow::of(&property, RowSection::Summary, &owners);
        let is_listed = changes.iter().any(
            |change| matches!(change, AttributeChange::Property { name, .. } if *name == property),
        );
        let what = format!(
            "{property:?} of {:?} and {:?}",
            old.device.name(),
            new.device.name()
        );
        let is_worked_out = property.query().is_none() && property.basis() == Basis::Queries;
        if is_worked_out || (property.is_implied(old) && property.is_implied(new)) {
            // `diff` names the queries from which such a row follows.
            assert!(!row.differs || !changes.is_empty(), "{what}");
        } else {
            assert_eq!(row.differs, is_listed, "{what}");
        }
    }
}
