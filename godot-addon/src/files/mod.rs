//! The project's files, as the core reads them: `res://`, `user://` and the operating system's paths.

mod needed;
mod pack;
mod paths;

pub use needed::{Needs, Snapshot, is_godots_own};
pub use pack::{shut_down, version_path};
pub use paths::{STAMP_FILE, WORLD_FILE, has_extension, in_pack, path_of, tidy, writable};

use facett::files::{Bytes, Disk, Entry, FileSystem, Files};
use pack::Pack;
use paths::{RES, USER, inside};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Overviews go here, because an exported game's own folder may be read-only.
const CACHE_FOLDER: &str = "user://facett_cache";

pub fn project() -> Files {
    let res = Some(writable(&RES.into())).filter(|folder| folder.is_absolute());
    let system = Project { res, user: writable(&USER.into()) };
    Files { system: Arc::new(system), cache_folder: Some(writable(&CACHE_FOLDER.into())) }
}

struct Project {
    /// An exported game has no such folder.
    res: Option<PathBuf>,
    user: PathBuf,
}

impl Project {
    /// The disk serves what it has, since it needs no call into the engine.
    fn find(&self, path: &Path) -> (&'static dyn FileSystem, PathBuf) {
        if let Some(rest) = inside(USER, path) {
            return (&Disk, self.user.join(rest));
        }
        let Some(rest) = inside(RES, path) else { return (&Disk, path.into()) };
        let on_disk = self.res.as_ref().map(|folder| folder.join(rest)).filter(|path| path.exists());
        on_disk.map_or((&Pack, path.into()), |path| (&Disk, path))
    }
}

impl FileSystem for Project {
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Bytes>> {
        let (system, found) = self.find(path);
        system.open(&found).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound if self.res.is_none() && inside(RES, path).is_some() => io::Error::new(
                error.kind(),
                "it is not in the exported game; import it as a Facett World, or write its whole path in a \
                 FacettWorld, a FacettFeatures or a script, and export again",
            ),
            _ => error,
        })
    }

    fn is_folder(&self, path: &Path) -> bool {
        let (system, found) = self.find(path);
        system.is_folder(&found)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let (system, found) = self.find(folder);
        let as_asked = |entry: Entry| Some(Entry { path: tidy(&folder.join(entry.path.file_name()?)), ..entry });
        Ok(system.list(&found)?.into_iter().filter_map(as_asked).collect())
    }

    fn version(&self, path: &Path) -> Option<u128> {
        let (system, found) = self.find(path);
        system.version(&found)
    }

    fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        let (system, found) = self.find(path);
        system.on_disk(&found)
    }
}
