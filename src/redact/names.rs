//! Learns the names of users and hosts, and replaces them in any letter case.
//!
//! How boldly a name is replaced depends on what else it could mean. `mwalker` goes even from the
//! middle of a word, while `root` or `pi` goes only where it stands as a name.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::texts::TextPlace;
use super::vocabulary::{self, pattern};

/// Each name is sought in every text, so their number is bounded. Further ones still go from
/// prompts and paths.
const MOST_NAMES: usize = 64;
/// A name of this length is unlikely to be part of another word by chance.
const DISTINCTIVE_LENGTH: usize = 5;
/// A name of this length may well be part of a product's name, as in `RTX 4000 Ada`.
const SHORT_LENGTH: usize = 3;

/// What stands before an ordinary word where it is a name after all.
#[rustfmt::skip]
const NAME_LEADS: [&str; 10] = [
    "@", "~", "user ", "user=", "user: ", "host ", "host=", "host: ", "hostname ", "hostname: ",
];

#[rustfmt::skip]
const PRODUCT_KEYS: [&str; 5] = [
    "CL_DEVICE_NAME", "CL_DEVICE_BOARD_NAME_AMD", "CL_DEVICE_VENDOR", "CL_PLATFORM_NAME", "CL_PLATFORM_VENDOR",
];
/// A model such as `H200`, or a chip that its driver names in lower case.
static CHIP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[A-Z]{1,3}\d{2,4}[A-Z]{0,2}|(?:gfx|navi|vega|polaris)\d\w*)$"));
/// How PoCL begins a CPU's name, up to the instruction set: `cpu-skylake-avx512-`.
static POCL_CPU: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:cpu|pthread|basic)-\S*$"));

/// `user@host`, as in most prompts and in addresses for ssh and mail. Kali's prompt has `㉿`.
static USER_AT_HOST: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"([^\s@㉿─:;,'"`/\\()\[\]{}<>|=$#%~]+)"#;
    pattern(&format!("{name}[@㉿]{name}"))
});
/// What follows an `@` in a linker's symbol, a clock speed, a version or a service's name.
static NOT_A_HOST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[A-Z]+_[A-Z_]*[\d.]*|[\d.]+(?:[GM]Hz)?|\d+\.service|plt)$"));
/// The prompts of macOS and SUSE: `host:folder user$` and `host:~ #`.
static HOST_FIRST_PROMPT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)(?:^|\s)([\w.-]+):(?:[^\s:]+ ([\w.-]+)\$|[~/]\S* #)"));
/// A name after a label, as in `USER=jo` or `Hostname: orion`.
static LABELLED_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:(user|username|logname)|host|hostname)(?:=|: +)([\w.-]+)"));
static HOME_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)([/\\](?:home|Users)[/\\]+)([^/\\\s:;,'"`)]+)"#));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    User,
    Host,
    /// The path of a user's home folder.
    Home,
}

impl NameKind {
    /// What a field holds, if its key says so.
    pub(super) fn of_key(key: &str) -> Option<Self> {
        match key.to_lowercase().as_str() {
            "user" | "username" | "owner" => Some(Self::User),
            "hostname" | "host_name" | "host name" => Some(Self::Host),
            "home" => Some(Self::Home),
            key if key.ends_with("_user") => Some(Self::User),
            _ => None,
        }
    }

    pub(super) fn stand_in(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Host => "host",
            Self::Home => "/home/user",
        }
    }
}

/// How a name is told from other text.
#[derive(Clone, Copy, PartialEq)]
enum NameForm {
    /// It has other meanings too.
    Ordinary,
    Unusual,
    /// It is an unknown folder's name, which may or may not be a person's.
    Guess,
    HomePath,
}

struct PrivateName {
    /// The name in lower case.
    folded: String,
    spelling: String,
    stand_in: String,
    form: NameForm,
}

/// The longest name comes first, so that `orion.lab` is replaced before `orion`.
#[derive(Default)]
pub struct PrivateNames {
    names: Vec<PrivateName>,
    /// The names of the snapshot's devices, platforms and vendors.
    products: Vec<String>,
}

impl PrivateNames {
    pub fn add(&mut self, kind: NameKind, name: &str) {
        let name = name.trim();
        match kind {
            NameKind::Home => self.add_home(name.trim_end_matches(['/', '\\'])),
            NameKind::User => {
                self.add_word(name, kind);
                // An account of a domain is `DOMAIN\name` or `name@domain`, and Windows allows spaces.
                for part in name.split(['\\', '@', ' ']) {
                    self.add_word(part, kind);
                }
            }
            NameKind::Host => {
                self.add_word(name, kind);
                if let Some((short_name, _domain)) = name.split_once('.')
                    && name.parse::<Ipv4Addr>().is_err()
                {
                    self.add_word(short_name, kind);
                }
            }
        }
    }

    pub fn add_guess(&mut self, folder: &str, stand_in: String) {
        if !vocabulary::is_in_messages(&fold_case(folder)) {
            self.insert(folder, stand_in, NameForm::Guess);
        }
    }

    fn add_home(&mut self, path: &str) {
        let Some((parent, last)) = path.rsplit_once(['/', '\\']) else {
            return;
        };
        // Services and containers often have a home such as `/tmp` or `/var/lib`, which is no one's.
        let is_ordinary = vocabulary::is_ordinary_folder(last);
        let is_shared = vocabulary::is_system_path(&format!("{path}/"))
            || (is_ordinary && parent.is_empty() && last != "root");
        if is_shared {
            return;
        }
        let stand_in = NameKind::Home.stand_in().to_owned();
        self.insert(path, stand_in, NameForm::HomePath);
        if !is_ordinary {
            self.add(NameKind::User, last);
        }
    }

    fn add_word(&mut self, name: &str, kind: NameKind) {
        let form = if vocabulary::is_ordinary_name(&fold_case(name)) {
            NameForm::Ordinary
        } else {
            NameForm::Unusual
        };
        self.insert(name, kind.stand_in().to_owned(), form);
    }

    fn insert(&mut self, name: &str, stand_in: String, form: NameForm) {
        let folded = fold_case(name);
        let is_stand_in = matches!(&*folded, "user" | "host");
        let is_known = self.names.iter().any(|known| known.folded == folded);
        if folded.is_empty() || is_stand_in || is_known || self.names.len() >= MOST_NAMES {
            return;
        }
        let position = self
            .names
            .partition_point(|known| known.folded.len() >= folded.len());
        let name = PrivateName {
            folded,
            spelling: name.to_owned(),
            stand_in,
            form,
        };
        self.names.insert(position, name);
    }

    /// Learns the names that a text gives away by its form, such as a prompt's.
    pub fn learn_from(&mut self, text: &str) {
        for found in HOME_FOLDER.captures_iter(text) {
            self.add(NameKind::User, &found[2]);
        }
        for found in USER_AT_HOST.captures_iter(text).filter(is_user_at_host) {
            self.add(NameKind::User, &found[1]);
            self.add(NameKind::Host, found[2].trim_end_matches('.'));
        }
        for found in HOST_FIRST_PROMPT.captures_iter(text) {
            self.add(NameKind::Host, &found[1]);
            if let Some(user) = found.get(2) {
                self.add(NameKind::User, user.as_str());
            }
        }
        for found in LABELLED_NAME.captures_iter(text) {
            let kind = match found.get(1) {
                Some(_) => NameKind::User,
                None => NameKind::Host,
            };
            self.add(kind, found[2].trim_end_matches('.'));
        }
    }

    /// Notes the text if it is a product's name, after which a machine may well be named.
    pub fn learn_product(&mut self, key: &str, text: &str) {
        let is_new = || !self.products.iter().any(|known| known == text);
        if PRODUCT_KEYS.contains(&key)
            && !text.is_empty()
            && self.products.len() < MOST_NAMES
            && is_new()
        {
            self.products.push(text.to_owned());
        }
    }

    /// Whether these letters of the text lie within a product's name, and belong to its model.
    fn is_in_model(&self, name: &PrivateName, text: &str, letters: Range<usize>) -> bool {
        let word = &text[letters.clone()];
        self.products.iter().any(|product| {
            product.match_indices(word).any(|(offset, _)| {
                let from_start = letters
                    .start
                    .checked_sub(offset)
                    .and_then(|start| text.get(start..));
                from_start.is_some_and(|text| text.starts_with(product))
                    && is_model_word(word, &product[..offset], &name.spelling)
            })
        })
    }

    /// What stands in for this word, if it is a user's or a host's name.
    pub fn stand_in_for(&self, word: &str) -> Option<&str> {
        let folded = fold_case(word);
        let name = self.names.iter().find(|name| name.folded == folded)?;
        Some(&name.stand_in)
    }

    pub fn replace_in(&self, text: &str, place: TextPlace) -> String {
        let text = self.replace_known(text, place);
        let text = USER_AT_HOST.replace_all(&text, |found: &Captures| {
            if is_user_at_host(found) {
                "user@host".to_owned()
            } else {
                found[0].to_owned()
            }
        });
        HOME_FOLDER.replace_all(&text, "${1}user").into_owned()
    }

    fn replace_known(&self, text: &str, place: TextPlace) -> String {
        let folded = fold_case(text);
        // Each match by its start, with its end and its stand-in.
        let mut matches: BTreeMap<usize, (usize, &str)> = BTreeMap::new();
        for name in &self.names {
            for (start, _) in folded.match_indices(&name.folded) {
                let end = start + name.folded.len();
                let previous = matches.range(..end).next_back();
                let overlaps = previous.is_some_and(|(_, (other_end, _))| *other_end > start);
                let is_in_model = || self.is_in_model(name, text, start..end);
                if !overlaps && name.is_meant(&folded, start..end, place, is_in_model) {
                    matches.insert(start, (end, &name.stand_in));
                }
            }
        }
        let mut replaced = String::new();
        let mut copied = 0;
        for (start, (end, stand_in)) in matches {
            replaced.push_str(&text[copied..start]);
            replaced.push_str(stand_in);
            copied = end;
        }
        replaced + &text[copied..]
    }
}

impl PrivateName {
    /// Whether these letters of the text are this name, and not something else that is spelled alike.
    fn is_meant(
        &self,
        text: &str,
        letters: Range<usize>,
        place: TextPlace,
        is_in_model: impl Fn() -> bool,
    ) -> bool {
        let before = &text[..letters.start];
        let after = &text[letters.end..];
        let is_word =
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
        let stands_as_name = is_word
            && (after.starts_with('@') || NAME_LEADS.iter().any(|lead| before.ends_with(lead)));
        let length = self.folded.chars().count();
        match self.form {
            NameForm::HomePath => is_word && !before.ends_with(['.', '_']),
            NameForm::Ordinary => stands_as_name,
            _ if is_in_model() => stands_as_name,
            NameForm::Guess if place.is_answer => stands_as_name,
            _ if place.is_answer && length <= SHORT_LENGTH => stands_as_name,
            _ if length >= DISTINCTIVE_LENGTH => true,
            // A short name may still have a number after it, or the `lib` of a library before it.
            _ => {
                let before = before.strip_suffix("lib").unwrap_or(before);
                !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphabetic)
            }
        }
    }
}

/// Tells `H200` in `NVIDIA H200` from `orion7` in `GPU (orion7)`. A driver that names a host spells it
/// as the host does, and sets it apart from the model. `before` is the product's name up to the word.
fn is_model_word(word: &str, before: &str, spelling: &str) -> bool {
    let is_set_apart = [" on ", " at ", "remote "]
        .iter()
        .any(|lead| before.ends_with(lead));
    let is_spelled_otherwise = word != spelling && word.contains(char::is_uppercase);
    let is_within_word = before.ends_with(char::is_alphanumeric);
    !is_set_apart
        && (is_spelled_otherwise
            || is_within_word
            || CHIP.is_match(word)
            || POCL_CPU.is_match(before))
}

fn is_user_at_host(found: &Captures) -> bool {
    !NOT_A_HOST.is_match(&found[2]) || found[2].parse::<Ipv4Addr>().is_ok()
}

/// Changes to lower case without moving any character, so that a position holds for both texts.
fn fold_case(text: &str) -> String {
    let fold = |character: char| match character.to_lowercase().next() {
        Some(lower) if lower.len_utf8() == character.len_utf8() => lower,
        _ => character,
    };
    text.chars().map(fold).collect()
}
