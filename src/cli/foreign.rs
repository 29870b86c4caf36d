//! The flags of clinfo and oclinfo, and the commands that they stand for.
//!
//! People can put `clexplore` in the place of those programs in their scripts. The parser cannot
//! read a flag such as `-pds`, or choose a command by a flag, so they are translated before it.

use std::ffi::{OsStr, OsString};

/// The hidden command that oclinfo's flags stand for.
pub const OCLINFO: &str = "__oclinfo";

/// What a flag asks for. If several are asked for, the last in this list wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Intent {
    Explore,
    Show,
    Raw,
    List,
    Oclinfo,
}

/// A flag's spellings, what it asks for, and our own flags that take its place.
type ForeignFlag = (&'static [&'static str], Intent, &'static [&'static str]);

#[rustfmt::skip]
const FLAGS: &[ForeignFlag] = &[
    (&["-np", "--num-platforms"], Intent::Oclinfo, &[]),
    (&["-nd", "--num-devices"], Intent::Oclinfo, &["--device-counts"]),
    (&["-ps", "--platforms"], Intent::Oclinfo, &["--platform-fields"]),
    (&["-ds", "--devices"], Intent::Oclinfo, &["--device-fields"]),
    (&["-pds", "--platforms-devices"], Intent::Oclinfo, &["--platform-fields", "--device-fields"]),
    (&["-cl"], Intent::Explore, &["--cl-names"]),
    (&["-l", "--list"], Intent::List, &[]),
    (&["--raw"], Intent::Raw, &[]),
    (&["--prop"], Intent::Raw, &["--prop"]),
    (&["--human"], Intent::Show, &[]),
    (&["-a", "-A", "--all-props", "--always-all-props"], Intent::Show, &["--all"]),
    (&["-v"], Intent::Explore, &["--version"]),
    (&["-?"], Intent::Explore, &["--help"]),
];

pub fn spellings() -> impl Iterator<Item = &'static str> {
    FLAGS.iter().flat_map(|(spellings, ..)| *spellings).copied()
}

/// If the line has such flags in place of a command, gives the command that they stand for.
pub fn translate(mut line: Vec<OsString>, definition: &clap::Command) -> Vec<OsString> {
    let end = line.iter().position(|word| word == "--");
    let end = end.unwrap_or(line.len());
    let Some(first) = (1..end).find(|position| meaning(&line[*position]).is_some()) else {
        return line;
    };
    // After a command, as in `run -d gpu mpirun -np 4`, the same words mean something else.
    let lenient = definition.clone().ignore_errors(true);
    let start = lenient.try_get_matches_from(&line[..first]);
    if start.is_ok_and(|start| start.subcommand().is_some()) {
        return line;
    }

    let mut intents = Vec::new();
    let mut words = Vec::new();
    for word in line.drain(1..end) {
        let (intent, replacement) = meaning(&word).unwrap_or((Intent::Explore, vec![word]));
        intents.push(intent);
        words.extend(replacement);
    }
    // clinfo ignores `-a` beside `-l`, and only our `show` has the `--all` that stands for it.
    if intents.iter().any(|intent| *intent >= Intent::List) {
        words.retain(|word| word != "--all");
    }
    let command = command_for(&intents).iter().map(OsString::from);
    line.splice(1..1, command.chain(words));
    line
}

fn meaning(word: &OsStr) -> Option<(Intent, Vec<OsString>)> {
    let text = word.to_str()?;
    if text.starts_with("--prop=") {
        return Some((Intent::Raw, vec![word.into()]));
    }
    let (_, intent, replacement) = FLAGS.iter().find(|flag| flag.0.contains(&text))?;
    Some((*intent, replacement.iter().map(OsString::from).collect()))
}

fn command_for(intents: &[Intent]) -> &'static [&'static str] {
    match intents.iter().max() {
        None | Some(Intent::Explore) => &[],
        Some(Intent::Show) => &["show"],
        // One of clinfo's lines needs a kernel to be built.
        Some(Intent::Raw) => &["show", "--format=raw", "--deep"],
        Some(Intent::List) if intents.contains(&Intent::Raw) => &["list", "--format=raw"],
        Some(Intent::List) => &["list", "--format=clinfo"],
        Some(Intent::Oclinfo) => &[OCLINFO],
    }
}
