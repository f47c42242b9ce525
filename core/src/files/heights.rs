//! A host's own heights, which a world names as it would a file.

use super::{Bytes, Entry, FileSystem, Files};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use twox_hash::XxHash3_128;

/// A rectangle of pixels that lies inside one level. Pairs are column and row, from the north-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeightWindow {
    /// 0 is the finest. Each covers the same area as the last, with half as many pixels a side, rounded up.
    pub level: u32,
    pub level_size_px: [u32; 2],
    pub first_px: [u32; 2],
    pub size_px: [u32; 2],
}

/// A grid of heights that a host computes or fetches. Workers and queries call it, at the same time.
///
/// It is placed, stacked and given detail as a heightmap with no coordinates is.
///
/// ```
/// use facett::files::{Files, HeightSource, HeightWindow};
/// use facett::{Opener, query};
///
/// struct Plateau;
///
/// impl HeightSource for Plateau {
///     fn size_px(&self) -> [u32; 2] {
///         [512, 512]
///     }
///
///     fn read(&self, _: HeightWindow, heights_m: &mut [f32]) -> std::io::Result<()> {
///         heights_m.fill(120.0);
///         Ok(())
///     }
/// }
///
/// let files = Files::default().with_heights("plateau", std::sync::Arc::new(Plateau));
/// let world = Opener { files, ..Opener::default() }.open("host://plateau", |_| {})?;
/// assert!((query::height(&world, [30.0, -40.0])? - 120.0).abs() < 0.001);
/// # Ok::<(), facett::Error>(())
/// ```
pub trait HeightSource: Send + Sync {
    /// Columns and rows of level 0, each from 1 to 2^22. It must not change.
    fn size_px(&self) -> [u32; 2];

    /// How many levels `read` serves. Coarser ones are averaged from the last, by reading all of it.
    fn levels(&self) -> u32 {
        1
    }

    /// Fills a window row by row with each pixel's mean height, or NaN for a void. A failure makes the
    /// ground there unavailable, and the window is asked for again.
    fn read(&self, window: HeightWindow, heights_m: &mut [f32]) -> io::Result<()>;

    /// A number that no other heights under this name have had. With none, nothing made from them is kept
    /// between runs. Once it changes, worlds that were opened before read no more.
    fn version(&self) -> Option<u128> {
        None
    }
}

impl Files {
    /// The same files, and a source that opens as `host://NAME`.
    pub fn with_heights(self, name: &str, source: Arc<dyn HeightSource>) -> Self {
        let system = WithHeights { path: format!("host://{name}").into(), source, rest: self.system };
        Self { system: Arc::new(system), ..self }
    }
}

struct WithHeights {
    path: PathBuf,
    source: Arc<dyn HeightSource>,
    rest: Arc<dyn FileSystem>,
}

impl FileSystem for WithHeights {
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Bytes>> {
        if path == self.path {
            Err(io::Error::other("it is a height source, not a file"))
        } else {
            self.rest.open(path)
        }
    }

    fn is_folder(&self, path: &Path) -> bool {
        path != self.path && self.rest.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.rest.list(folder)
    }

    fn version(&self, path: &Path) -> Option<u128> {
        if path != self.path {
            return self.rest.version(path);
        }
        let state = (self.source.version()?, self.source.size_px(), self.source.levels());
        Some(XxHash3_128::oneshot(format!("{state:?}").as_bytes()))
    }

    fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        self.rest.on_disk(path).filter(|_| path != self.path)
    }

    fn heights(&self, path: &Path) -> Option<Arc<dyn HeightSource>> {
        if path == self.path { Some(self.source.clone()) } else { self.rest.heights(path) }
    }
}
