//! The words and the paths that tell nothing about a person or a machine.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::addresses::{IP_STAND_IN, MAC_STAND_IN};
use crate::catalog::{self, QueryId};

/// With a number after it, this stands in for a folder's name.
pub const FOLDER_STAND_IN: &str = "dir";

/// A longer number may be a student's or an employee's account.
const LONGEST_ORDINARY_NUMBER: usize = 4;

/// The trees that only the system's packages fill, in lower case.
#[rustfmt::skip]
const SYSTEM_TREES: &[&str] = &[
    "/bin/", "/dev/dri/", "/dev/accel/", "/dev/nvidia", "/dev/mali", "/dev/kfd", "/dev/dxg", "/dev/kgsl",
    "/dev/galcore", "/etc/alternatives/", "/etc/ld.so", "/etc/modprobe.d/", "/etc/opencl/", "/gnu/store/",
    "/lib/", "/lib32/", "/lib64/", "/nix/store/", "/proc/", "/run/opengl-driver", "/sbin/", "/sys/",
    "/system/", "/usr/bin/", "/usr/include/", "/usr/lib/", "/usr/lib32/", "/usr/lib64/", "/usr/libexec/",
    "/usr/sbin/", "/usr/share/", "/vendor/", "\\windows\\",
];

/// The usual words in the names of folders, and the names of well-known software.
const FOLDER_WORDS: &str = "
    aarch64 altera amd amd64 amdappsdk amdgpu anaconda anaconda3 app appdata applications apps arm arm64 armhf
    beignet bin blender build cache clang clexplore clinfo clover clvk common compiler conda config cuda current
    darktable data debug default desktop dev documents downloads drivers dri env envs etc exe export extensions files
    flatpak frameworks gallium gcc gimp gl gnu gnueabihf hashcat hklm hkey home homebrew homes host hpc i386 i686 icd
    include install intel kcache khronos latest layers lib lib32 lib64 libexec library libreoffice libs linux llvm
    local machine mali mamba media mesa micromamba miniconda miniconda3 miniforge3 mnt modules net nfs nix null nvidia
    ocl oclgrind oneapi opencl opt org origin packages people pkgs platform pocl ppc64le pro program project projects
    pyopencl python python3 release resolve riscv64 roaming rocm root run runtime rusticl sbin scratch sdk service share
    shared shm site snap software src srv stderr stdin stdout stubs system system32 target targets temp tmp toolkit
    tools user users usr var vendor vendors venv versions vivante work workspace wow6432node wsl x64 x86 xilinx";

/// Names that people do give to users and machines, and that have other meanings here.
const ORDINARY_NAMES: &str = "
    admin all apple arch asahi compute cpu debian docker driver error fedora geforce gpu i915 iris kernel llvmpipe
    localhost nobody node nouveau panfrost quadro radeon radeonsi render ryzen test ubuntu video xeon";

/// The words of messages from drivers, linkers and shells that the catalog's own sentences lack.
const MESSAGE_WORDS: &str = "
    abort aborted assertion bus called cannot class command core denied directory dlerror dumped elf elfclass32
    elfclass64 exception execution failed fatal fault file floating found header illegal instruction invalid killed
    ld linker log nans no not object open permission quiet required segmentation success such symbol terminate
    undefined unknown version warning wrong yes";

/// The name of a library, a registration, a program or a source file.
static SOFTWARE_FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\.(?:so(?:\.\d+)*|dll|dylib|exe|bc|spv|cl|h|c|cpp|conf|lay|icd(?:[.~].*)?)$")
});

static FOLDERS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| FOLDER_WORDS.split_whitespace().collect());

static LABELS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let labels = QueryId::all().map(|id| id.row().label);
    words_in(labels.chain([ORDINARY_NAMES]))
});

static MESSAGES: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let queries = QueryId::all().flat_map(|id| [id.row().label, id.row().meaning]);
    let constants = catalog::groups()
        .flat_map(|group| group.constants)
        .map(|constant| constant.words);
    words_in(queries.chain(constants).chain([MESSAGE_WORDS]))
});

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are constant, and tested")
}

fn words_in<'a>(texts: impl Iterator<Item = &'a str>) -> HashSet<String> {
    texts.flat_map(split_words).map(str::to_lowercase).collect()
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Whether a user's or a host's name, in lower case, is also a word that a snapshot has for other reasons.
pub fn is_ordinary_name(name: &str) -> bool {
    name.chars().count() <= 2
        || is_small_number(name)
        || FOLDERS.contains(name)
        || LABELS.contains(name)
}

/// Whether a word, in lower case, is a usual one in texts about OpenCL.
pub fn is_in_messages(word: &str) -> bool {
    MESSAGES.contains(word)
}

/// Whether every word of a folder's name is a usual one, as in `rocm-6.2.0` or `x86_64-linux-gnu`.
pub fn is_ordinary_folder(name: &str) -> bool {
    if [IP_STAND_IN, MAC_STAND_IN].contains(&name) {
        return true;
    }
    split_words(&name.to_lowercase()).all(|word| {
        let number = word.strip_prefix(FOLDER_STAND_IN).unwrap_or(word);
        word.len() == 1 || is_small_number(number) || FOLDERS.contains(word)
    })
}

fn is_small_number(word: &str) -> bool {
    word.len() <= LONGEST_ORDINARY_NUMBER && word.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_software_file(name: &str) -> bool {
    SOFTWARE_FILE.is_match(name)
}

pub fn is_system_path(path: &str) -> bool {
    let path = path.to_lowercase();
    // `/usr/lib/../../data` and `/proc/self/root/data` start in such a tree and leave it.
    let leaves_the_tree =
        path.contains("../..") || (path.starts_with("/proc/") && path.contains("/root/"));
    !leaves_the_tree && SYSTEM_TREES.iter().any(|tree| path.starts_with(tree))
}
