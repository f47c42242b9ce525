//! The archives that a context's streamers share, and the sources that read through them.

use super::{Context, ProducerKind};
use crate::Result;
use crate::produce::{Archive, ArchiveOptions, Producer};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// What makes a streamer's tiles, and where they are kept between runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileSource {
    pub producer: ProducerKind,
    pub archive: Option<ArchiveOptions>,
}

/// An archive closes with the last producer that uses it.
#[derive(Clone, Default)]
pub(super) struct Archives(Arc<Mutex<Vec<Weak<Archive>>>>);

impl Context {
    /// Never waits for a GPU or a disk.
    pub fn tile_source(&self, source: &TileSource) -> Result<Arc<dyn Producer>> {
        let producer = self.producer(source.producer)?;
        match &source.archive {
            Some(options) => self.archive(&options.path)?.wrap(producer, options.policy),
            None => Ok(producer),
        }
    }

    /// The archive that is already in use at this path, or a new one.
    pub fn archive(&self, path: &Path) -> Result<Arc<Archive>> {
        let path = Archive::locate(path)?;
        let mut open = self.archives.0.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|archive| archive.strong_count() > 0);
        if let Some(archive) = open.iter().filter_map(Weak::upgrade).find(|archive| archive.path() == path) {
            return Ok(archive);
        }
        let archive = Archive::open(&path)?;
        open.push(Arc::downgrade(&archive));
        Ok(archive)
    }
}
