//! Works out the variables of a program that ended before they could be read.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::doctor::examine::trace::TracedProcess;
use crate::probe::host::system::recorded_variables;
use crate::probe::registrations::own_variables;
use crate::snapshot::linker;
use crate::snapshot::loader_rules::Variables;

/// A larger file is a program or an archive, and no launcher.
const LARGEST_SCRIPT: u64 = 64 << 10;

/// A use of a variable in a shell: `$NAME` or `${NAME}`.
static VARIABLE_USE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$(?:(\w+)|\{(\w+)\})").expect("the pattern is constant"));

/// Our own variables, with the plain assignments in the command and in its launcher script.
pub fn likely_variables(command: &[String], traced: &TracedProcess) -> Variables {
    let mut variables = own_variables();
    let mut in_shell = variables.clone();
    for word in command {
        follow_assignments(word, &mut in_shell);
    }
    for name in recorded_variables() {
        if let Some(value) = in_shell.remove(name) {
            variables.insert(name.to_owned(), value);
        }
    }
    // The trace tells this one, with subfolders added that the linker makes up and that do not exist.
    if let Some(searched) = &traced.search_path {
        let mut folders: Vec<_> = searched.split(':').collect();
        folders.retain(|folder| Path::new(folder).is_dir());
        variables.insert(linker::SEARCH_PATH.to_owned(), folders.join(":"));
    }
    variables
}

/// Goes through the script that a command's word names or, as after `sh -c`, through the word itself.
fn follow_assignments(word: &str, variables: &mut Variables) {
    let file = Path::new(word);
    let text = script_text(file).unwrap_or_else(|| word.to_owned());
    // An indented line may depend on a condition, which cannot be followed here.
    for line in text.lines().filter(|line| !line.starts_with([' ', '\t'])) {
        for word in shlex::split(line).unwrap_or_default() {
            let Some((name, value)) = word.trim_end_matches(';').split_once('=') else {
                continue;
            };
            // This is how a launcher finds the folder that it lies in.
            let is_own_folder =
                line.contains("dirname") && value.starts_with("$(") && line.ends_with([')', '"']);
            let value = if is_own_folder {
                folder_of(file)
            } else {
                expand(value, variables)
            };
            if let Some(value) = value {
                variables.insert(name.to_owned(), value);
            }
        }
    }
}

fn folder_of(script: &Path) -> Option<String> {
    Some(script.canonicalize().ok()?.parent()?.display().to_string())
}

/// The value with the variables in it filled in, if nothing else in it needs a shell.
fn expand(value: &str, variables: &Variables) -> Option<String> {
    let expanded = VARIABLE_USE.replace_all(value, |found: &Captures| {
        let name = found
            .get(1)
            .or(found.get(2))
            .map_or("", |name| name.as_str());
        variables.get(name).cloned().unwrap_or(found[0].to_owned())
    });
    (!expanded.contains(['$', '`'])).then(|| expanded.into_owned())
}

fn script_text(file: &Path) -> Option<String> {
    let metadata = file.metadata().ok()?;
    if !metadata.is_file() || metadata.len() > LARGEST_SCRIPT {
        return None;
    }
    let text = fs::read_to_string(file).ok()?;
    text.starts_with("#!").then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_launchers_own_folder_is_filled_in_and_conditions_are_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let script = folder.path().join("start");
        let text = "#!/bin/sh\nHERE=\"$(dirname \"$0\")\"\nexport A=${HERE}/vendors\nif x; then\n  \
             B=1\nfi\nC=$(date)";
        fs::write(&script, text).unwrap();

        let mut variables = Variables::new();
        follow_assignments(script.to_str().unwrap(), &mut variables);
        assert_eq!(variables["A"], folder_of(&script).unwrap() + "/vendors");
        assert_eq!((variables.get("B"), variables.get("C")), (None, None));
    }
}
