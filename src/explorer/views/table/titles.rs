//! What the table and its columns are called.

use super::Topic;
use crate::catalog::query;
use crate::document::{Text, machine};
use crate::explorer::app::App;
use crate::explorer::sheet::SheetColumn;
use crate::snapshot::Device;

/// A driver's version is cut to this length before anything else is given up for it.
const LONGEST_DRIVER: usize = 24;

/// The title, in at most about `room` cells.
pub fn title(app: &App, room: usize) -> Text {
    let columns = &app.table.sheet.columns;
    match (&app.table.topic, columns.as_slice()) {
        (Topic::Platform { source, index }, _) => {
            let platform = app.sources.platform(*source, *index);
            platform.map(machine::platform_line).unwrap_or_default()
        }
        (Topic::Devices(_), [only]) => match app.sources.device(only.first) {
            Some(device) => device_title(&device, room),
            None => String::new(),
        },
        (Topic::Devices(_), _) => format!("Comparing {} devices", columns.len()),
        _ => match app.sources.overview.kinds.groups.len() {
            kinds if kinds > columns.len() => {
                format!(
                    "Overview of {} of {kinds} kinds; t lists all",
                    columns.len()
                )
            }
            _ => "Overview".to_owned(),
        },
    }
    .into()
}

/// Such as `NVIDIA H200 · GPU · OpenCL 3.0 · driver 580.178.04`.
///
/// Where room is short, the name loses its needless words first, then the driver all but its number.
fn device_title(device: &Device, room: usize) -> String {
    let model = machine::model_name(device);
    let version = device
        .version()
        .map(|version| format!("OpenCL {}", version.short()));
    let driver = device
        .text(query!("CL_DRIVER_VERSION"))
        .unwrap_or_default()
        .trim();
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let number = driver.split([' ', '(']).find(has_digit).unwrap_or(driver);
    let drivers = match driver {
        "" => vec![String::new()],
        _ => vec![
            format!("driver {driver}"),
            format!("driver {}", Text::from(number).cut(LONGEST_DRIVER)),
            String::new(),
        ],
    };

    let shortest_model = machine::shortest(&model).width();
    let mut facts = String::new();
    for driver in drivers {
        let all = [
            machine::device_type(device).replace("/accelerator", "/ACC"),
            version.clone().unwrap_or_default(),
            driver,
        ];
        let known = all.iter().filter(|fact| !fact.is_empty());
        facts = known.map(|fact| format!(" · {fact}")).collect();
        if shortest_model + facts.chars().count() <= room {
            break;
        }
    }
    let model_room = room.saturating_sub(facts.chars().count());
    format!(
        "{}{facts}",
        machine::shortened(&model, model_room.max(shortest_model))
    )
}

/// Such as `30 × NVIDIA H200 · gpu[101-130]`.
pub fn column_title(column: &SheetColumn) -> String {
    let title = format!("{} · {}", column.model, column.whereabouts);
    match column.devices {
        1 => title,
        devices => format!("{devices} × {title}"),
    }
}
