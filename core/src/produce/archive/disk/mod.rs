//! The archive in SQLite. A job goes to the `reader`; on a miss it goes on to the wrapped producer,
//! whose tile goes to the caller and then to the `writer`. Only those two touch the disk.

mod fault;
mod header;
mod link;
mod monitor;
mod producer;
mod reader;
mod record;
mod store;
mod writer;

use super::{ArchiveInfo, ArchivePolicy};
use crate::Result;
use crate::produce::Producer;
use fault::Fault;
use link::Site;
use producer::Archived;
use reader::Reader;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use store::Store;
use writer::Writer;

/// How long `info` and `clear` wait for another connection's lock.
const LOCK_WAIT: Duration = Duration::from_secs(10);

/// Dropping it writes what is queued, for a second at most, and joins its threads.
pub struct Archive {
    // Fields drop in order: only the last connection can fold the log back into the file.
    reader: Reader,
    writer: Writer,
    site: Arc<Site>,
}

impl Archive {
    /// Starts the threads. They open the file, or make it, when the first tile is asked for.
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        let site = Arc::new(Site::new(Self::locate(path)?));
        Ok(Arc::new(Self { reader: Reader::start(&site)?, writer: Writer::start(&site)?, site }))
    }

    /// Waits for the disk, and changes nothing. Where there is no file, the archive is empty.
    pub fn info(path: &Path) -> Result<ArchiveInfo> {
        let store = Store::open_existing(&Self::locate(path)?, LOCK_WAIT);
        let info = store.and_then(|store| store.map_or(Ok(ArchiveInfo::default()), |mut store| store.info()));
        info.map_err(|fault| fault.into_error(path))
    }

    /// Waits for the disk. Tiles that any process is making or has queued will not be stored.
    pub fn clear(path: &Path) -> Result<()> {
        let clear = |mut store: Store| match store.clear() {
            Err(Fault::Damaged(_)) => store.rebuild(),
            other => other,
        };
        let store = Store::open_existing(&Self::locate(path)?, LOCK_WAIT);
        store.and_then(|store| store.map_or(Ok(()), clear)).map_err(|fault| fault.into_error(path))
    }

    pub fn path(&self) -> &Path {
        &self.site.path
    }

    /// A producer that reads tiles from here, and stores those that `inner` has to make.
    pub fn wrap(self: &Arc<Self>, inner: Arc<dyn Producer>, policy: ArchivePolicy) -> Result<Arc<dyn Producer>> {
        policy.check()?;
        Ok(Arc::new(Archived::new(self.clone(), inner, policy)))
    }

    /// Waits until every tile delivered so far is written or given up. False if that took too long.
    pub fn flush(&self, longest: Duration) -> bool {
        self.writer.queue.flush(longest)
    }
}
