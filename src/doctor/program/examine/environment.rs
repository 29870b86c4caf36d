//! Reads a process's variables from `/proc/N/environ`.
//!
//! That file shows the memory in which the variables were handed to the process, and the process
//! may have written to it since.

use crate::snapshot::loader_rules::{FILENAMES, LAYERS, Variables};

/// Khronos's loader splits these lists in place, by writing a zero byte over each colon.
const LISTS_SPLIT_IN_PLACE: [&str; 2] = [FILENAMES, LAYERS];

/// The variables that the process was started with. They are unknown if it has overwritten them,
/// as servers do to make room for a longer title.
pub fn variables_in(environ: &str) -> Option<Variables> {
    let mut variables = Variables::new();
    let mut split_list = None;
    for entry in environ.split_terminator('\0') {
        if let Some((name, value)) = as_assignment(entry) {
            variables.insert(name.to_owned(), value.to_owned());
            split_list = LISTS_SPLIT_IN_PLACE.contains(&name).then_some(name);
        } else {
            let list = variables.get_mut(split_list?)?;
            list.push(':');
            list.push_str(entry);
        }
    }
    Some(variables)
}

/// A library's path may hold an equals sign too, but a variable's name holds no slash.
fn as_assignment(entry: &str) -> Option<(&str, &str)> {
    entry
        .split_once('=')
        .filter(|(name, _)| !name.contains('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_the_loader_has_split_is_joined_again() {
        let environ = "A=1\0OCL_ICD_FILENAMES=one.so\0/opt/x=y/two.so\0\0B=a:b\0";
        let variables = variables_in(environ).unwrap();
        assert_eq!(variables[FILENAMES], "one.so:/opt/x=y/two.so:");
        assert_eq!(variables["B"], "a:b");
        assert_eq!(variables.len(), 3);
    }

    #[test]
    fn overwritten_variables_are_unknown_and_not_unset() {
        assert_eq!(variables_in(""), Some(Variables::new()));
        assert_eq!(variables_in("\0\0\0\0"), None);
        assert_eq!(variables_in("worker process\0\0ATH=/bin\0"), None);
    }
}
