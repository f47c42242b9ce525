//! The properties that say where a ground's tiles come from.

use facett::context::{ProducerKind, TileSource};
use facett::produce::{ArchiveLimits, ArchiveOptions, ArchivePolicy, ArchivedWorlds};
use facett::{Error, Result};
use godot::classes::ProjectSettings;
use godot::prelude::*;

pub const DEFAULT_ARCHIVE_PATH: &str = "user://facett_tiles.db";

#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum Producer {
    #[default]
    Cpu,
    Gpu,
    Auto,
}

#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum ArchiveUse {
    #[default]
    Auto,
    Always,
    Off,
}

/// Cheap to copy and compare, as each frame does.
#[derive(Clone, PartialEq)]
pub struct SourceSettings {
    pub producer: Producer,
    pub archive: ArchiveUse,
    pub archive_path: GString,
    pub archive_mb: u32,
    pub archive_tiles: u32,
}

impl SourceSettings {
    pub fn resolve(&self) -> Result<TileSource> {
        let producer = match self.producer {
            Producer::Cpu => ProducerKind::Cpu,
            Producer::Gpu => ProducerKind::Gpu,
            Producer::Auto => ProducerKind::Auto,
        };
        let worlds = match self.archive {
            ArchiveUse::Auto => ArchivedWorlds::Costly,
            ArchiveUse::Always => ArchivedWorlds::All,
            ArchiveUse::Off => return Ok(TileSource { producer, archive: None }),
        };
        if self.archive_path.is_empty() {
            return Err(Error::invalid("archive_path", "empty", "a file's path, unless `archive` is Off"));
        }
        let path = ProjectSettings::singleton().globalize_path(&self.archive_path).to_string().into();
        let limits = ArchiveLimits { bytes: u64::from(self.archive_mb) << 20, tiles: self.archive_tiles.into() };
        let policy = ArchivePolicy { limits, worlds, ..ArchivePolicy::default() };
        Ok(TileSource { producer, archive: Some(ArchiveOptions { path, policy }) })
    }
}
