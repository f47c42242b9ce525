//! A host that keeps its files in memory, so that every test also shows that no reader needs the disk.

use facett::files::{Bytes, Entry, FileSystem, Files};
use facett::glam::Vec4;
use facett::raster::{Content, Raster, RasterOptions, Sample};
use facett::{Cancel, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

#[derive(Default)]
pub struct Line {
    pub bytes_read: AtomicUsize,
    pub is_down: AtomicBool,
    pub calls: AtomicUsize,
    /// The one call that fails, counting from 1.
    pub failing_call: AtomicUsize,
}

impl Line {
    fn call(&self) -> io::Result<()> {
        let fails = self.calls.fetch_add(1, Relaxed) + 1 == self.failing_call.load(Relaxed);
        if fails { Err(io::ErrorKind::TimedOut.into()) } else { Ok(()) }
    }
}

#[derive(Clone, Default)]
pub struct Host {
    pub files: BTreeMap<PathBuf, Arc<[u8]>>,
    pub line: Arc<Line>,
    pub cannot_list: bool,
    /// The file to open: the first that was added.
    pub first: PathBuf,
    pub options: RasterOptions,
}

struct Served(Arc<[u8]>, Arc<Line>);

impl Bytes for Served {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        if self.1.is_down.load(Relaxed) {
            return Err(io::Error::other("the line is down"));
        }
        // What has arrived of a short read is of no use.
        self.1.call().inspect_err(|_| out.fill(0x55))?;
        self.1.bytes_read.fetch_add(out.len(), Relaxed);
        self.0.get(offset as usize..).unwrap_or_default().read_exact(out)
    }
}

impl FileSystem for Host {
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Bytes>> {
        self.line.call()?;
        Ok(Arc::new(Served(self.files.get(path).ok_or(io::ErrorKind::NotFound)?.clone(), self.line.clone())))
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.files.keys().any(|file| file != path && file.starts_with(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        if self.cannot_list {
            return Err(io::ErrorKind::Unsupported.into());
        }
        self.line.call()?;
        let inside = self.files.keys().filter_map(|file| file.strip_prefix(folder).ok()?.iter().next());
        let paths: BTreeSet<_> = inside.map(|name| folder.join(name)).collect();
        Ok(paths.into_iter().map(|path| Entry { is_folder: self.is_folder(&path), path }).collect())
    }
}

pub fn file(name: &str, bytes: impl AsRef<[u8]>) -> Host {
    Host { first: name.into(), ..Host::default() }.and(name, bytes)
}

pub fn folder(name: &str) -> Host {
    Host { first: name.into(), ..Host::default() }
}

impl Host {
    pub fn and(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.insert(name.into(), bytes.as_ref().into());
        self
    }

    pub fn set(mut self, change: impl FnOnce(&mut RasterOptions)) -> Self {
        change(&mut self.options);
        self
    }

    /// Makes heights the stored values.
    pub fn unscaled(self) -> Self {
        self.set(|options| options.height_scale = Some(1.0))
    }

    pub fn served(&self) -> Files {
        Files { system: Arc::new(self.clone()), cache_folder: None }
    }

    pub fn try_open(&self, content: Content) -> Result<Raster> {
        Ok(Raster::open_all(&self.served(), &self.first, &self.options, content)?.remove(0))
    }

    #[track_caller]
    pub fn open(&self) -> Raster {
        self.try_open(Content::Heights).unwrap()
    }

    #[track_caller]
    pub fn open_colours(&self) -> Raster {
        self.try_open(Content::Colour).unwrap()
    }

    /// When it is opened, or when its pixels are read.
    #[track_caller]
    pub fn assert_refused(&self, words: &[&str]) {
        let read = self.try_open(Content::Heights).and_then(|raster| raster.statistics(&|_, _| {}));
        assert_says(&read.expect_err(&format!("read, despite {words:?}")).to_string(), words);
    }

    #[track_caller]
    pub fn assert_refused_at_open(&self, words: &[&str]) {
        assert_says(&self.try_open(Content::Heights).map(|_| ()).unwrap_err().to_string(), words);
    }
}

#[track_caller]
pub fn assert_says(message: &str, words: &[&str]) {
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

pub fn try_height(raster: &Raster, spacing_m: f64, [col, row]: [f64; 2]) -> Result<f32> {
    let ([x, y], mut out) = (raster.map_of_pixel(col, row), [Sample::default()]);
    raster.sample(spacing_m, &[x], &[y], &mut out, &Cancel::default())?;
    Ok(out[0].height_m)
}

#[track_caller]
pub fn height(raster: &Raster, col: u32, row: u32) -> f32 {
    try_height(raster, 0.0, [col, row].map(f64::from)).unwrap()
}

/// The colour and its opacity, in the overview whose pixels are `scale` of the file's.
#[track_caller]
pub fn shade(raster: &Raster, scale: f64, [col, row]: [f64; 2]) -> ([u8; 3], f32) {
    let ([x, y], mut out) = (raster.map_of_pixel(col, row), [Vec4::ZERO]);
    raster.sample_colour(scale * raster.pixel_m()[0], [&[x], &[y]], &mut out, &Cancel::default()).unwrap();
    ((out[0].truncate() / out[0].w).to_array().map(|channel| channel.round() as u8), out[0].w)
}

/// `None` where it is transparent.
#[track_caller]
pub fn colour(raster: &Raster, col: u32, row: u32) -> Option<[u8; 3]> {
    let (rgb, opacity) = shade(raster, 0.0, [col, row].map(f64::from));
    (opacity > 0.01).then_some(rgb)
}

pub fn voids(raster: &Raster) -> u64 {
    raster.statistics(&|_, _| {}).unwrap().voids
}

/// Checks the size, and every pixel of a lattice that takes in the edges.
#[track_caller]
pub fn assert_heights(raster: &Raster, size: [u32; 2], tolerance: f32, expected: impl Fn(u32, u32) -> f32) {
    assert_eq!(raster.size(), size, "{}", raster.path().display());
    let lattice = |side: u32| (0..side).step_by(side as usize / 12 + 1).chain([side - 1]);
    for (col, row) in lattice(size[1]).flat_map(|row| lattice(size[0]).map(move |col| (col, row))) {
        let (read, expected) = (height(raster, col, row), expected(col, row));
        assert!((read - expected).abs() <= tolerance, "{:?} has {read} at {col},{row}, not {expected}", raster.path());
    }
}

/// Checks where the centre of a pixel lies in the file's own system.
#[track_caller]
pub fn assert_lies_at(raster: &Raster, pixel: [f64; 2], expected: [f64; 2]) {
    let found = raster.coordinates().unwrap().of_pixel.transform_point2(pixel.into());
    assert!(found.abs_diff_eq(expected.into(), 1e-6), "{:?}: {pixel:?} is at {found}", raster.path());
}
