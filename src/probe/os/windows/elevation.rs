//! Whether this process runs with an administrator's rights.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::null_mut;

use windows_sys::Win32::Security::{
    GetSidSubAuthority, GetTokenInformation, SECURITY_MAX_SID_SIZE, TOKEN_MANDATORY_LABEL,
    TOKEN_QUERY, TokenIntegrityLevel,
};
use windows_sys::Win32::System::SystemServices::SECURITY_MANDATORY_MEDIUM_RID;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// The reply to `TokenIntegrityLevel`: a label, and room for the identifier to which it points.
#[repr(C)]
struct IntegrityReply {
    label: TOKEN_MANDATORY_LABEL,
    identifier: [u8; SECURITY_MAX_SID_SIZE as usize],
}

/// This is the loader's own test: an integrity level above that of an ordinary program.
pub fn is_elevated() -> bool {
    integrity_level().is_some_and(|level| level > SECURITY_MANDATORY_MEDIUM_RID.cast_unsigned())
}

fn integrity_level() -> Option<u32> {
    let token = own_token()?;
    let mut reply = IntegrityReply {
        label: TOKEN_MANDATORY_LABEL::default(),
        identifier: [0; _],
    };
    let mut size = 0;
    // SAFETY: the buffer has the stated size. After a success the label points into it, at an
    // identifier whose only part is the level.
    unsafe {
        let succeeded = GetTokenInformation(
            token.as_raw_handle(),
            TokenIntegrityLevel,
            (&raw mut reply).cast(),
            size_of_val(&reply) as u32,
            &raw mut size,
        );
        (succeeded != 0).then(|| *GetSidSubAuthority(reply.label.Label.Sid, 0))
    }
}

fn own_token() -> Option<OwnedHandle> {
    let mut token = null_mut();
    // SAFETY: the handle of the current process is always valid. After a success the token is open,
    // and nothing else owns it.
    unsafe {
        let succeeded = OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &raw mut token);
        (succeeded != 0).then(|| OwnedHandle::from_raw_handle(token))
    }
}
