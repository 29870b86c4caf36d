//! Writes CSV whose cells stay text in a spreadsheet.

use super::Text;

pub fn encode(records: impl IntoIterator<Item = Vec<String>>) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in records {
        writer.write_record(record)?;
    }
    writer
        .into_inner()
        .map_err(|error| error.into_error().into())
}

/// Makes text safe for a cell. A leading apostrophe keeps a spreadsheet from taking it for a formula.
pub fn inert(raw: &str) -> String {
    let text = Text::from(raw);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.to_string()
    }
}
