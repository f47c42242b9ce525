//! Keeps tiles in a file between runs, in front of any producer.
//!
//! An archive only saves time. Whatever is wrong with its file, the producer behind it makes the
//! tile, and a frame carries one warning.

#[cfg(not(feature = "archive"))]
#[path = "left_out.rs"]
mod disk;
#[cfg(feature = "archive")]
mod disk;
mod options;

pub use disk::Archive;
pub use options::{ArchiveLimits, ArchiveOptions, ArchivePolicy, ArchivedWorlds};

use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// What an archive's file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ArchiveInfo {
    pub tiles: u64,
    /// The size that `ArchiveLimits::bytes` bounds.
    pub bytes: u64,
}

/// Totals since a producer was wrapped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ArchiveCounts {
    pub hits: u64,
    /// Tiles that were passed on to be made.
    pub misses: u64,
}

impl Archive {
    /// An absolute path outlasts a change of folder, and SQLite cannot take it for a URI or `:memory:`.
    pub(crate) fn locate(path: &Path) -> Result<PathBuf> {
        std::path::absolute(path).map_err(|_| Error::invalid("the archive's path", format!("{path:?}"), "a file's"))
    }
}
