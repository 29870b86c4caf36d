//! The flags of clinfo and oclinfo, and the commands that they stand for.
//!
//! People can put `clexplore` in the place of those programs in their scripts. The flags are
//! translated before the parser sees them, since it cannot read one such as `-pds`.

use std::ffi::OsString;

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

struct ForeignFlag {
    spellings: &'static [&'static str],
    intent: Intent,
    /// Our own flags that take its place.
    replacement: &'static [&'static str],
}

const fn flag(
    spellings: &'static [&'static str],
    intent: Intent,
    replacement: &'static [&'static str],
) -> ForeignFlag {
    ForeignFlag {
        spellings,
        intent,
        replacement,
    }
}

/// The one flag that takes a value. `show` has it too.
pub const PROP: &str = "--prop";

#[rustfmt::skip]
const FLAGS: &[ForeignFlag] = &[
    flag(&["-np", "--num-platforms"], Intent::Oclinfo, &[]),
    flag(&["-nd", "--num-devices"], Intent::Oclinfo, &["--device-counts"]),
    flag(&["-ps", "--platforms"], Intent::Oclinfo, &["--platform-fields"]),
    flag(&["-ds", "--devices"], Intent::Oclinfo, &["--device-fields"]),
    flag(&["-pds", "--platforms-devices"], Intent::Oclinfo, &["--platform-fields", "--device-fields"]),
    flag(&["-cl"], Intent::Explore, &["--cl-names"]),
    flag(&["-l", "--list"], Intent::List, &[]),
    flag(&["--raw"], Intent::Raw, &[]),
    flag(&[PROP], Intent::Raw, &[PROP]),
    flag(&["--human"], Intent::Show, &[]),
    flag(&["-a", "-A", "--all-props", "--always-all-props"], Intent::Show, &["--all"]),
    flag(&["-v"], Intent::Explore, &["--version"]),
    flag(&["-?"], Intent::Explore, &["--help"]),
];

pub fn spellings() -> impl Iterator<Item = &'static str> {
    FLAGS.iter().flat_map(|flag| flag.spellings).copied()
}

fn find(word: &str) -> Option<&'static ForeignFlag> {
    FLAGS.iter().find(|flag| flag.spellings.contains(&word))
}

/// The other tools' flags that a command line has held so far.
#[derive(Default)]
pub struct Translation {
    intents: Vec<Intent>,
}

impl Translation {
    /// Notes what an option asks for, and gives the words that take its place.
    pub fn translate(&mut self, option: &str) -> Option<Vec<OsString>> {
        if option.starts_with("--prop=") {
            self.intents.push(Intent::Raw);
            return Some(vec![option.into()]);
        }
        let flag = find(option)?;
        self.intents.push(flag.intent);
        Some(flag.replacement.iter().map(OsString::from).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.intents.is_empty()
    }

    /// The command that the flags stand for, with its options. There is none for the explorer.
    pub fn command(&self) -> &'static [&'static str] {
        match self.intents.iter().max() {
            None | Some(Intent::Explore) => &[],
            Some(Intent::Show) => &["show"],
            // One of clinfo's lines needs a kernel to be built.
            Some(Intent::Raw) => &["show", "--format=raw", "--deep"],
            Some(Intent::List) if self.intents.contains(&Intent::Raw) => &["list", "--format=raw"],
            Some(Intent::List) => &["list", "--format=clinfo"],
            Some(Intent::Oclinfo) => &[OCLINFO],
        }
    }

    /// clinfo ignores `-a` beside `-l`, and only our `show` has the `--all` that stands for it.
    pub fn ignores_all(&self) -> bool {
        self.intents.iter().any(|intent| *intent >= Intent::List)
    }
}
