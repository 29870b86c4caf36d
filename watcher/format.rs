//! What the watcher and `doctor` agree on. Both compile this file.
//!
//! The log is an array of 64-bit words: a [`header`], and then entries. An entry has the words of
//! [`entry`], its numbers, and its texts, each of which ends in a zero byte. Something that happens
//! again gets no new entry. Its count goes up, and its tick says when it last happened.

use core::ffi::CStr;

/// Holds three secrets: the name of `doctor`'s socket, the watcher's password, and `doctor`'s reply.
pub const ADDRESS_VARIABLE: &CStr = c"CLEXPLORE_WATCH";
pub const SECRET_LENGTH: usize = 16;
/// How the names of the library's files begin.
pub const FILE_STEM: &str = "clexplore-watcher";
pub const SANITIZER_OPTION: &CStr = c"verify_asan_link_order=0";

pub const LOG_WORDS: usize = 1 << 20;

/// The positions of the words at the start of the log.
pub mod header {
    /// The words that entries have asked for. More than there are, if some did not fit.
    pub const USED: usize = 0;
    /// Counts events, which gives them an order across threads and processes.
    #[allow(dead_code, reason = "`doctor` reads only the ticks")]
    pub const CLOCK: usize = 1;
    /// Not zero once `doctor` has stopped listening.
    pub const IS_CLOSED: usize = 2;
    pub const WORDS: usize = 3;
}

/// The positions of the words at the start of an entry. An entry's id is its position in the log.
pub mod entry {
    /// The number of its words. It is written first, so a zero here is a word that nobody has used.
    pub const SIZE: usize = 0;
    /// It is written last, so a zero here is an entry that is not whole.
    pub const KIND: usize = 1;
    /// The id of the [`Started`](super::Kind::Started) entry of the executable that made it.
    pub const EXECUTABLE: usize = 2;
    pub const PROCESS_ID: usize = 3;
    pub const COUNT: usize = 4;
    pub const TICK: usize = 5;
    pub const NUMBER_COUNT: usize = 6;
    pub const WORDS: usize = 7;
}

/// Stands for a device or another number that is not known.
pub const UNKNOWN: u64 = u64::MAX;

/// Defines an enum that is stored in the log as a number other than zero.
macro_rules! stored_enum {
    ($(#[$about:meta])* $name:ident { $($(#[$meaning:meta])* $variant:ident,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$meaning])* $variant,)*
        }

        // The watcher only writes, and `doctor` only reads.
        #[allow(dead_code)]
        impl $name {
            pub fn to_word(self) -> u64 {
                self as u64 + 1
            }

            pub fn from_word(word: u64) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|known| known.to_word() == word)
            }
        }
    };
}

stored_enum! {
    /// What an entry tells. Numbers are listed before the semicolon, and texts after it.
    Kind {
        /// An executable has the watcher: ; its path.
        Started,
        /// One is about to be run: whether it keeps the watcher; its path, the working folder,
        /// `LD_LIBRARY_PATH`.
        Starting,
        /// The variables that have a later tick than this are all that there are: ; the working folder.
        Environment,
        /// ; `NAME=VALUE`.
        Variable,
        /// ; the path of a library that is loaded.
        Library,
        /// ; the path of the library whose OpenCL functions are called.
        Loader,
        /// `dlopen` is called: ; the name, the caller's file.
        Opening,
        /// The id of the `Opening`; what `dlerror` said.
        OpenFailed,
        /// Its type, its position in its platform; its name, its platform's name.
        Device,
        /// Devices were asked for: their type.
        AskedForType,
        /// The device, which was among the answers.
        Listed,
        /// The device, the query.
        Asked,
        /// The device.
        MadeContext,
        /// The device.
        Built,
        /// The device.
        Launched,
        /// A call began: its purpose; the function.
        Began,
        /// A call returned: whether it succeeded; the function.
        Returned,
        /// Its purpose, its status, the device, the bytes that were asked for, the kernel's largest
        /// group, the kernel's local memory, three global sizes, three local sizes; the function,
        /// the kernel, the build's options, the build's log.
        Refused,
    }
}

stored_enum! {
    /// What a function is for.
    Purpose {
        /// Failing is one of its answers.
        Question,
        Context,
        Build,
        Buffer,
        Launch,
        Other,
    }
}
