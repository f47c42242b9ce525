//! Showing and clearing a tile archive.

use crate::growable::{Foreign, Growable};
use crate::pointer::read_text;
use crate::status::{FacettStatus, guard};
use facett::produce::{Archive, ArchiveInfo};
use std::ffi::c_char;

#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettArchiveInfo {
    pub struct_size: u32,
    /// Always 0.
    pub reserved: u32,
    pub tiles: u64,
    /// The size that `archive_bytes` bounds.
    pub bytes: u64,
}

unsafe impl Growable for FacettArchiveInfo {}

/// What the archive at `path` holds, which is nothing if there is no file. It waits for the disk, and
/// changes nothing. Set `info->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_archive_info(path: *const c_char, info: *mut FacettArchiveInfo) -> FacettStatus {
    guard(|| unsafe {
        let (path, info) = (read_text("path", path)?, Foreign::new("info", info)?);
        let ArchiveInfo { tiles, bytes } = Archive::info(path.as_ref())?;
        info.write(&FacettArchiveInfo {
            struct_size: size_of::<FacettArchiveInfo>() as u32,
            reserved: 0,
            tiles,
            bytes,
        });
        Ok(())
    })
}

/// Removes every tile, and voids the writes that streamers in any process have in flight. It waits for
/// the disk. A file that is not an archive is left as it is, with FACETT_MALFORMED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_archive_clear(path: *const c_char) -> FacettStatus {
    guard(|| unsafe { Ok(Archive::clear(read_text("path", path)?.as_ref())?) })
}
