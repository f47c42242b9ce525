//! Where bytes come from: the disk, or a host's packs and network.

mod heights;

pub use heights::{HeightSource, HeightWindow};

pub mod table;

use crate::{Error, Result};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

const URL_SCHEMES: [&str; 5] = ["http:", "https:", "ftp:", "s3:", "gs:"];

/// One open file. Any thread may read it.
pub trait Bytes: Send + Sync {
    fn size(&self) -> u64;

    /// Fills `out`, or fails.
    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()>;
}

/// A file or a folder inside a folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub path: PathBuf,
    pub is_folder: bool,
}

/// A host's own files. Any thread may call it.
pub trait FileSystem: Send + Sync {
    /// Fails with `NotFound` for a file that is not there.
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Bytes>>;

    fn is_folder(&self, path: &Path) -> bool;

    /// In any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    /// A number that no other content at this path has had, such as a checksum. With none, nothing made
    /// from the file is kept between runs.
    fn version(&self, _path: &Path) -> Option<u128> {
        None
    }

    /// Where the file is on the disk, if it is an ordinary one.
    fn on_disk(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// The heights that stand in for a file. [`Files::with_heights`] adds some to any file system.
    fn heights(&self, _path: &Path) -> Option<Arc<dyn HeightSource>> {
        None
    }
}

/// A file system, and the folder for what is made from its files.
#[derive(Clone)]
pub struct Files {
    pub system: Arc<dyn FileSystem>,
    /// `None` is `FACETT_CACHE_DIR`, or else `facett` in the user's cache folder.
    pub cache_folder: Option<PathBuf>,
}

impl Default for Files {
    fn default() -> Self {
        Self { system: Arc::new(Disk), cache_folder: None }
    }
}

/// Where a world is read from is no part of what it is.
impl PartialEq for Files {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Files").field("cache_folder", &self.cache_folder).finish_non_exhaustive()
    }
}

impl Files {
    /// Where what is made from files is kept, if anywhere. It may not exist yet.
    pub fn cache_path(&self) -> Option<PathBuf> {
        let from_variable = || std::env::var_os("FACETT_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
        let folder = self.cache_folder.clone().or_else(from_variable);
        std::path::absolute(folder.or_else(|| Some(dirs::cache_dir()?.join("facett")))?).ok()
    }

    pub fn open(&self, path: &Path) -> Result<Arc<dyn Bytes>> {
        self.system.open(path).map_err(|cause| Error::unreadable(path, cause))
    }

    /// False only if the file is known not to be there. Whoever reads it meets any other failure again.
    pub(crate) fn may_have(&self, path: &Path) -> bool {
        use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
        !self.system.open(path).is_err_and(|cause| matches!(cause.kind(), NotFound | NotADirectory | InvalidFilename))
    }

    /// Sorted by path.
    pub fn list(&self, folder: &Path) -> Result<Vec<Entry>> {
        let mut entries = self.system.list(folder).map_err(|cause| Error::unreadable(folder, cause))?;
        entries.sort();
        Ok(entries)
    }

    /// The whole of a file that is `kind`, such as "a world file", of at most `limit_mib`.
    pub fn read(&self, path: &Path, kind: &str, limit_mib: u64) -> Result<Vec<u8>> {
        let file = self.open(path)?;
        if file.size() > limit_mib << 20 {
            return Err(Error::malformed(path, format!("larger than the limit of {limit_mib} MiB for {kind}")));
        }
        let mut bytes = vec![0; file.size() as usize];
        file.read_at(0, &mut bytes).map_err(|cause| Error::unreadable(path, cause))?;
        Ok(bytes)
    }
}

pub struct Disk;

struct DiskFile {
    file: fs::File,
    size: u64,
}

impl FileSystem for Disk {
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Bytes>> {
        // Opening a pipe would wait for its writer.
        if !path.metadata().map_err(|cause| explain_url(path, cause))?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let file = fs::File::open(path)?;
        Ok(Arc::new(DiskFile { size: file.metadata()?.len(), file }))
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let entry = |found: fs::DirEntry| {
            let (path, kind) = (folder.join(found.file_name()), found.file_type()?);
            Ok(Entry { is_folder: kind.is_dir() || kind.is_symlink() && path.is_dir(), path })
        };
        let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        fs::read_dir(listed)?.map(|found| entry(found?)).collect()
    }

    fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        Some(path.into())
    }
}

fn explain_url(path: &Path, cause: io::Error) -> io::Error {
    if !path.iter().any(|part| URL_SCHEMES.iter().any(|scheme| part.eq_ignore_ascii_case(scheme))) {
        return cause;
    }
    let way_out = "download the file, or serve it through a file system of the host's own";
    io::Error::new(io::ErrorKind::NotFound, format!("it is a URL, and facett makes no network requests; {way_out}"))
}

impl Bytes for DiskFile {
    fn size(&self) -> u64 {
        self.size
    }

    #[cfg(unix)]
    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(&self.file, out, offset)
    }

    #[cfg(windows)]
    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        let mut done = 0;
        while done < out.len() {
            match std::os::windows::fs::FileExt::seek_read(&self.file, &mut out[done..], offset + done as u64)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => done += count,
            }
        }
        Ok(())
    }
}
