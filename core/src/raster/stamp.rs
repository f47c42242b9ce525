//! Tells one state of a file from every other, without reading it.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The step of the coarsest file system's clock, which is FAT's.
const COARSE_TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileStamp {
    path: PathBuf,
    bytes: u64,
    modified: SystemTime,
    /// No tool can restore these after an edit, as it can `modified`.
    inode_and_change: Option<(u64, [i64; 2])>,
}

impl FileStamp {
    /// `None` if a later edit could go unnoticed.
    pub fn of(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let metadata = path.metadata().ok()?;
        let modified = metadata.modified().ok()?;
        let is_coarse = modified.duration_since(UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
        if is_coarse && modified.elapsed().is_ok_and(|age| age < COARSE_TICK) {
            return None;
        }
        Some(Self { path, bytes: metadata.len(), modified, inode_and_change: inode_and_change(&metadata) })
    }

    /// Asks the file system, so it may wait.
    pub fn is_current(&self) -> bool {
        Self::of(&self.path).as_ref() == Some(self)
    }

    /// Whether a handle that was opened then would read other bytes now. It would not if the file
    /// was only removed, replaced by a rename, or given another owner.
    pub(super) fn is_overwritten(&self) -> bool {
        let inode = |pair: Option<(u64, _)>| pair.map(|(inode, _)| inode);
        self.path.metadata().is_ok_and(|now| {
            inode(inode_and_change(&now)) == inode(self.inode_and_change)
                && (now.len(), now.modified().ok()) != (self.bytes, Some(self.modified))
        })
    }
}

#[cfg(unix)]
fn inode_and_change(metadata: &Metadata) -> Option<(u64, [i64; 2])> {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.ino(), [metadata.ctime(), metadata.ctime_nsec()]))
}

#[cfg(not(unix))]
fn inode_and_change(_: &Metadata) -> Option<(u64, [i64; 2])> {
    None
}
