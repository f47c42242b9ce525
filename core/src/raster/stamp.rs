//! Tells one state of a raster's files from every other, without reading them.

use crate::files::Files;
use crate::{Error, Result};
use rustc_hash::FxHashMap;
use std::fmt;
use std::fs::Metadata;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use twox_hash::XxHash3_128;

/// Raised whenever the same file would be read as other ground, so that nothing made from it before is used.
const READING: u32 = 2;
/// The step of the coarsest file system's clock, which is FAT's.
const COARSE_TICK: Duration = Duration::from_secs(2);

/// `Debug` prints a digest that is the same in every run.
#[derive(Clone)]
pub struct FileStamp {
    digest: u128,
    files: Files,
    /// A file and its sidecars. A folder has none: it has too many to ask after.
    watched: Vec<Version>,
    /// The state of each file of a tile set, by the hash of its path.
    #[cfg_attr(not(feature = "readers"), allow(dead_code))]
    members: Option<Arc<FxHashMap<u64, u128>>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Version {
    OnDisk {
        path: PathBuf,
        bytes: u64,
        modified: SystemTime,
        /// No tool can restore these after an edit, as it can `modified`.
        inode_and_change: Option<(u64, [i64; 2])>,
    },
    OfHost {
        path: PathBuf,
        version: u128,
    },
}

impl FileStamp {
    /// `None` if a later edit could go unnoticed.
    pub fn of(path: &Path) -> Option<Self> {
        Self::of_file(&Files::default(), path, &[])
    }

    pub(super) fn of_file(files: &Files, path: &Path, sidecars: &[PathBuf]) -> Option<Self> {
        let paths = std::iter::once(path).chain(sidecars.iter().map(PathBuf::as_path));
        let watched: Vec<Version> = paths.map(|path| Version::of(files, path)).collect::<Option<_>>()?;
        // `Debug` quotes paths, so no two lists print alike.
        let digest = XxHash3_128::oneshot(format!("{READING} {watched:?}").as_bytes());
        Some(Self { digest, files: files.clone(), watched, members: None })
    }

    /// Of a folder, from those of its files in a fixed order.
    pub(super) fn of_folder(files: &Files, stamps: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        let digests: Vec<_> = stamps.map(|stamp| Some(stamp?.digest.to_le_bytes())).collect::<Option<_>>()?;
        Some(Self {
            digest: XxHash3_128::oneshot(digests.as_flattened()),
            files: files.clone(),
            watched: Vec::new(),
            members: None,
        })
    }

    /// `of_folder`, for one whose files are opened anew for each read.
    pub(super) fn of_members(files: &Files, paths: impl Iterator<Item = PathBuf>) -> Option<Self> {
        let mut members = FxHashMap::default();
        let stamps = paths.map(|path| {
            let stamp = Self::of_file(files, &path, &[])?;
            members.insert(hash_of(&path), stamp.watched[0].state());
            Some(stamp)
        });
        let whole = Self::of_folder(files, stamps)?;
        Some(Self { members: Some(Arc::new(members)), ..whole })
    }

    /// Fails if a file that the folder had has changed or gone.
    #[cfg(feature = "readers")]
    pub(super) fn check_member(&self, path: &Path) -> Result<()> {
        let then = self.members.as_ref().and_then(|members| members.get(&hash_of(path)));
        let has_changed =
            then.is_some_and(|&then| Version::of(&self.files, path).is_none_or(|now| now.state() != then));
        if has_changed { Err(changed(path)) } else { Ok(()) }
    }

    /// Asks the file system, so it may wait. A mosaic always is: reading a tile that has changed fails.
    pub fn is_current(&self) -> bool {
        self.watched.iter().all(|then| {
            let now = match then {
                Version::OnDisk { path, .. } => Version::on_disk(path),
                Version::OfHost { path, .. } => Version::of(&self.files, path),
            };
            now.as_ref() == Some(then)
        })
    }

    /// Fails if a handle that was opened then would read other bytes now. It would not if the file
    /// was only removed, replaced by a rename, or given another owner.
    pub(super) fn check_not_overwritten(&self, name: &Path) -> Result<()> {
        let inode = |pair: Option<(u64, _)>| pair.map(|(inode, _)| inode);
        let is_overwritten = self.watched.first().is_some_and(|then| match then {
            Version::OnDisk { path, bytes, modified, inode_and_change: then } => path.metadata().is_ok_and(|now| {
                inode(inode_and_change(&now)) == inode(*then)
                    && (now.len(), now.modified().ok()) != (*bytes, Some(*modified))
            }),
            // A host that can no longer tell has not said that it is the same.
            Version::OfHost { path, version } => self.files.system.version(path) != Some(*version),
        });
        if is_overwritten { Err(changed(name)) } else { Ok(()) }
    }
}

fn hash_of(path: &Path) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(path)
}

pub(super) fn changed(path: &Path) -> Error {
    Error::unreadable(path, "it has changed since it was opened; open it again")
}

impl PartialEq for FileStamp {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for FileStamp {}

impl fmt::Debug for FileStamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "FileStamp({:032x})", self.digest)
    }
}

impl Version {
    fn of(files: &Files, path: &Path) -> Option<Self> {
        match files.system.on_disk(path) {
            Some(path) => Self::on_disk(&path),
            None => Some(Self::OfHost { path: path.into(), version: files.system.version(path)? }),
        }
    }

    /// The same however a host spells the path, and whoever is given the file or links to it.
    fn state(&self) -> u128 {
        match self {
            Self::OnDisk { bytes, modified, inode_and_change, .. } => {
                let inode = inode_and_change.map(|(inode, _)| inode);
                XxHash3_128::oneshot(format!("{bytes} {modified:?} {inode:?}").as_bytes())
            }
            Self::OfHost { version, .. } => *version,
        }
    }

    fn on_disk(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let metadata = path.metadata().ok()?;
        let modified = metadata.modified().ok()?;
        let is_coarse = modified.duration_since(UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
        if is_coarse && modified.elapsed().is_ok_and(|age| age < COARSE_TICK) {
            return None;
        }
        Some(Self::OnDisk { path, bytes: metadata.len(), modified, inode_and_change: inode_and_change(&metadata) })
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
