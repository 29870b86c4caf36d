//! The user and the groups of a process, and what they may open.

use std::io;
use std::os::unix::fs::MetadataExt;

use rustix::process::{Gid, Uid};

const READ_AND_WRITE: u32 = 0o6;
/// The tags of the entries in an access control list that name a user or a group.
const ACL_USER: u16 = 0x02;
const ACL_GROUP: u16 = 0x08;

#[derive(Clone)]
pub struct Credentials {
    pub user_id: u32,
    group_id: u32,
    groups: Vec<u32>,
    /// Whether it runs with more rights than whoever started it and chose its variables.
    pub is_elevated: bool,
}

impl Credentials {
    /// Reads `/proc/N/status`, where the real id comes first and the effective one second.
    pub fn of_process(pid: u32) -> Option<Self> {
        let status = std::fs::read(format!("/proc/{pid}/status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let numbers = |label| -> Vec<u32> {
            let line = status.lines().find_map(|line| line.strip_prefix(label));
            let words = line.unwrap_or_default().split_whitespace();
            words.filter_map(|word| word.parse().ok()).collect()
        };
        let (user_ids, group_ids) = (numbers("Uid:"), numbers("Gid:"));
        Some(Self {
            user_id: *user_ids.get(1)?,
            group_id: *group_ids.get(1)?,
            groups: numbers("Groups:"),
            is_elevated: user_ids[0] != user_ids[1] || group_ids[0] != group_ids[1],
        })
    }

    pub fn are_our_own(&self) -> bool {
        self.user_id == rustix::process::geteuid().as_raw()
    }

    /// Gives up root for good, in the calling thread alone.
    pub fn take_on_in_this_thread(&self) -> io::Result<()> {
        let groups: Vec<_> = self.groups.iter().copied().map(Gid::from_raw).collect();
        let group = Gid::from_raw(self.group_id);
        let user = Uid::from_raw(self.user_id);
        rustix::thread::set_thread_groups(&groups)?;
        rustix::thread::set_thread_res_gid(group, group, group)?;
        rustix::thread::set_thread_res_uid(user, user, user)?;
        Ok(())
    }

    /// Whether the file's permissions let a process with these credentials read and write it.
    pub fn may_open(&self, path: &str) -> Option<bool> {
        let metadata = std::fs::metadata(path).ok()?;
        let rights = if metadata.uid() == self.user_id {
            metadata.mode() >> 6
        } else if self.is_in_group(metadata.gid()) {
            metadata.mode() >> 3
        } else {
            metadata.mode()
        };
        let by_mode = rights & READ_AND_WRITE == READ_AND_WRITE;
        Some(self.user_id == 0 || by_mode || self.is_in_access_list(path))
    }

    fn is_in_group(&self, group_id: u32) -> bool {
        self.group_id == group_id || self.groups.contains(&group_id)
    }

    /// A desktop gives its GPUs to whoever sits at it through such a list.
    fn is_in_access_list(&self, path: &str) -> bool {
        let mut list = [0; 1024];
        let Ok(length) = rustix::fs::getxattr(path, "system.posix_acl_access", &mut list[..])
        else {
            return false;
        };
        // After four bytes of header, each entry has a tag, its rights and an id.
        let (entries, _) = list[..length].get(4..).unwrap_or_default().as_chunks::<8>();
        entries.iter().any(|entry| {
            let tag = u16::from_le_bytes([entry[0], entry[1]]);
            let id = u32::from_le_bytes([entry[4], entry[5], entry[6], entry[7]]);
            let is_meant = match tag {
                ACL_USER => id == self.user_id,
                ACL_GROUP => self.is_in_group(id),
                _ => false,
            };
            is_meant && u32::from(entry[2]) & READ_AND_WRITE == READ_AND_WRITE
        })
    }
}
