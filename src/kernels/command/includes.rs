//! Gives each include folder a path that every compiler can take.
//!
//! PoCL 3.1 cannot take a folder with a space in its path, quoted or not. Such a folder is passed
//! as a link in a temporary folder.

use std::io;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, bail};

use crate::command::scratch::{ScratchFolder, is_plain};

#[derive(Default)]
pub struct IncludePaths {
    /// What the compilers are given, one for each folder.
    pub paths: Vec<String>,
    /// The start of each path as a log shows it, with the start that the user knows.
    pub renames: Vec<(String, String)>,
    /// Holds the links, and removes them when dropped.
    links: Option<ScratchFolder>,
}

impl IncludePaths {
    pub fn new(folders: &[PathBuf]) -> anyhow::Result<Self> {
        let mut includes = Self::default();
        for folder in folders {
            // Some compilers work in a folder of their own, so the path must be absolute.
            let absolute = path::absolute(Path::new(".").join(folder))?;
            if !absolute.is_dir() {
                bail!("the include folder {} does not exist", folder.display());
            }
            let path = match absolute.to_str() {
                Some(path) if is_plain(&absolute) => {
                    // A final backslash would escape the space before the next option.
                    path.trim_end_matches(path::is_separator).to_owned()
                }
                _ => includes.link_to(&absolute).with_context(|| {
                    format!("cannot make a temporary link to {}", folder.display())
                })?,
            };
            // Joining nothing adds the separator, and leaves the current folder empty.
            let known_start = folder.join("").display().to_string();
            includes
                .renames
                .push((format!("{path}{}", path::MAIN_SEPARATOR), known_start));
            includes.paths.push(path);
        }
        // A folder inside another must be renamed before the outer one.
        includes
            .renames
            .sort_by_key(|(given, _)| std::cmp::Reverse(given.len()));
        Ok(includes)
    }

    fn link_to(&mut self, folder: &Path) -> io::Result<String> {
        let links = match &self.links {
            Some(links) => links,
            None => self.links.insert(ScratchFolder::create()?),
        };
        let link = links.path().join(self.paths.len().to_string());
        make_link(folder, &link)?;
        let link = link.display().to_string();
        // Some logs repeat the options, where the link stands without a file after it.
        self.renames
            .push((link.clone(), folder.display().to_string()));
        Ok(link)
    }
}

#[cfg(unix)]
fn make_link(folder: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(folder, link)
}

#[cfg(windows)]
fn make_link(folder: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(folder, link)
}
