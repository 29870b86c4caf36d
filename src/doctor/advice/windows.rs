//! Fixes for Windows. Each line means the same in the Command Prompt and in PowerShell, unless its
//! advice names one of them.

use crate::doctor::finding::FixStep;
use crate::snapshot::loader_rules::{EnvironmentChanges, KHRONOS_KEY};
use crate::snapshot::{Driver, Vendor, is_unsafe};

/// Lists the display adapters with their state and their drivers.
pub const LIST_ADAPTERS: &str = "pnputil /enum-devices /class Display";

/// Between double quotes, one of the two shells still gives these a meaning. PowerShell takes
/// typographic quotes for plain ones.
const SPECIAL_IN_QUOTES: [char; 8] = ['"', '%', '!', '$', '`', '“', '”', '„'];

/// The word in quotes, unless it cannot be made safe.
fn quoted(word: &str) -> Option<String> {
    // A final backslash would escape the quote, and `reg` takes a slash or a dash for an option.
    let is_safe = !word.is_empty()
        && !word.starts_with(['/', '-'])
        && !word.ends_with('\\')
        && !word.contains(is_unsafe)
        && !word.contains(SPECIAL_IN_QUOTES);
    is_safe.then(|| format!("\"{word}\""))
}

/// Adds a line that does `action` to a library's entry under the Khronos key.
fn change_entry(step: FixStep, action: &str, library: &str, options: &str) -> FixStep {
    let Some(library) = quoted(library) else {
        return step.adding(&format!("Its entry is under {KHRONOS_KEY}."));
    };
    let mut step = step.adding("Run this as an administrator.");
    step.commands
        .push(format!("reg {action} {KHRONOS_KEY} /v {library} {options}"));
    step
}

/// Writes an entry that switches the library on, in place of any that is there.
pub fn enable(advice: &str, library: &str) -> FixStep {
    change_entry(FixStep::new(advice), "add", library, "/t REG_DWORD /d 0 /f")
}

pub fn remove_entry(advice: &str, library: &str) -> FixStep {
    change_entry(FixStep::new(advice), "delete", library, "/f")
}

/// Takes a driver out of use, in a way that can be undone. `lead` starts the sentence.
pub fn disable(lead: &str, driver: &Driver) -> FixStep {
    let (name, place) = (driver.name(), &driver.registration);
    if place == KHRONOS_KEY {
        let step = FixStep::new(format!("{lead} disable {name}."));
        change_entry(step, "add", &driver.library, "/t REG_DWORD /d 1 /f")
    } else if driver.is_of_display_adapter() {
        let advice =
            format!("{lead} remove the graphics driver that brings {name}, in the Device Manager.");
        FixStep::new(advice).run("devmgmt.msc", &[])
    } else {
        FixStep::new(format!("{lead} take {} out of {place}.", driver.library))
    }
}

/// For what a variable does on other systems.
pub fn keep_only(advice: &str, library: &str) -> FixStep {
    let mut step = FixStep::new(advice).adding(&format!(
        "The loader of Windows loads every registered driver, so disable those other than \
         {library}: give their entries the value 1. This lists the entries."
    ));
    step.commands.push(format!("reg query {KHRONOS_KEY}"));
    step
}

pub fn install_graphics_driver(vendor: Option<Vendor>) -> FixStep {
    let maker = vendor.map_or("the GPU's maker", Vendor::name);
    let advice = format!(
        "Install the current graphics driver from {maker}, which brings OpenCL with it. This \
         shows the state and the driver of each display adapter."
    );
    FixStep::new(advice).run(LIST_ADAPTERS, &[])
}

/// The names must be those of variables.
pub fn change_variables(step: FixStep, changes: &EnvironmentChanges) -> FixStep {
    let mut step = step.adding("This is for PowerShell.");
    for (name, value) in changes {
        let line = match value {
            Some(value) => quoted(value).map(|value| format!("$env:{name} = {value}")),
            None => Some(format!("Remove-Item Env:{name}")),
        };
        step.commands.extend(line);
    }
    step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_with_spaces_and_operators_stays_one_word() {
        let step = enable("Enable it.", r"C:\Program Files (x86)\A & B\cl.dll");
        let expected = r#"reg add HKLM\SOFTWARE\Khronos\OpenCL\Vendors /v "C:\Program Files (x86)\A & B\cl.dll" /t REG_DWORD /d 0 /f"#;
        assert_eq!(step.commands, [expected]);
    }

    #[test]
    fn a_name_that_a_shell_would_act_on_gets_no_line() {
        let hostile = [
            r#"a" & calc & ""#,
            "a” ; calc ; “",
            "$(calc)",
            "%COMSPEC%",
            "!PATH!",
            "a`n",
            "a\r\ncalc",
            r"a\",
            "/va",
            "",
        ];
        for name in hostile {
            assert_eq!(remove_entry("Remove it.", name).commands, [""; 0], "{name}");
        }
    }
}
