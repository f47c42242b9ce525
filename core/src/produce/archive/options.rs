//! Where an archive is, how large it may grow, and what goes into it.

use crate::Result;
use crate::error::check_range;
use crate::world::World;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Debug, PartialEq)]
pub struct ArchiveOptions {
    /// The file is made if there is none. Its folder is not.
    pub path: PathBuf,
    pub policy: ArchivePolicy,
}

impl ArchiveOptions {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), policy: ArchivePolicy::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArchivePolicy {
    pub limits: ArchiveLimits,
    pub worlds: ArchivedWorlds,
    /// A tile that has not been read by then is made instead.
    pub patience: Duration,
}

impl Default for ArchivePolicy {
    fn default() -> Self {
        Self { limits: ArchiveLimits::default(), worlds: ArchivedWorlds::All, patience: Duration::from_millis(100) }
    }
}

impl ArchivePolicy {
    pub fn check(&self) -> Result<()> {
        check_range("archive_bytes", self.limits.bytes, 1 << 20..=1 << 40)?;
        check_range("archive_tiles", self.limits.tiles, 1..=1 << 24)?;
        check_range("the archive's patience in seconds", self.patience.as_secs_f64(), 0.0..=3600.0)
    }
}

/// Past either limit, the tiles that have gone unused for longest are evicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArchiveLimits {
    pub bytes: u64,
    pub tiles: u64,
}

impl Default for ArchiveLimits {
    fn default() -> Self {
        Self { bytes: 4 << 30, tiles: 65_536 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArchivedWorlds {
    All,
    /// Only those whose tiles are worth the disk: the ones that decode an elevation file. Storing a
    /// generated tile costs more than reading it once saves.
    Costly,
}

impl ArchivedWorlds {
    pub fn includes(self, world: &World) -> bool {
        self == Self::All || world.raster().is_some()
    }
}
