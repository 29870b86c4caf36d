//! The file that `common --format requirements` writes and `check --requirements` reads.

use super::requirements::RequirementSection;
use crate::document::{Text, count};

/// A requirement that is unknown for some device stands as a comment, for the reader to decide.
pub fn requirements_file(
    sections: &[RequirementSection],
    devices: usize,
    left_out: &[Text],
) -> String {
    let mut file = format!(
        "# What {} in common. Delete the lines that your program does not need,\n\
         # and test a machine with: clexplore check --requirements FILE\n",
        if devices == 1 {
            "1 device has".to_owned()
        } else {
            format!("{devices} devices have")
        }
    );
    for sentence in left_out {
        file += &format!("# {sentence}\n");
    }
    for section in sections {
        file += &format!("\n# {}\n", section.title);
        for line in &section.lines {
            match line.unknown {
                0 => file += &format!("{}\n", line.text),
                unknown => {
                    file += &format!(
                        "# {}   (unknown for {})\n",
                        line.text,
                        count(unknown, "device")
                    )
                }
            }
        }
    }
    file
}
