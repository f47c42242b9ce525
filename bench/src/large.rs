//! A 65,536 x 32,768 GeoTIFF with and without overviews, and a mosaic of 10,000 tiles.

#[path = "../../core/tests/large/flight.rs"]
mod flight;
#[path = "../../core/tests/large/giant.rs"]
pub mod giant;

use crate::row::{Row, timed};
use crate::trial::{Trial, output};
use anyhow::{Result, ensure};
use facett::context::Opener;
use facett::files::{Bytes, Disk, Entry, FileSystem, Files};
use facett::{OpenOptions, open_world, query};
use giant::{Giant, HEADER_ROUNDING};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;
use std::{fs, io};

/// The file and the places that a second process flies over, so that its peak memory is the flight's alone.
const CHILD_FLIGHT: &str = "FACETT_BENCH_CHILD_FLIGHT";
const GIANT: [u32; 2] = [65_536, 32_768];
const MOSAIC_SIDE: u32 = 100;

/// `None` unless this is that second process.
pub fn fly_as_child() -> Option<Result<()>> {
    std::env::var(CHILD_FLIGHT).ok().map(|plan| {
        let (path, places): (PathBuf, Vec<[f64; 2]>) = serde_json::from_str(&plan)?;
        let start = Instant::now();
        flight::fly(&open_world(path, OpenOptions::default())?, &places)?;
        println!("{}", serde_json::json!((flight::peak_megabytes(), start.elapsed().as_secs_f64())));
        Ok(())
    })
}

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    // The last is by the file's seam.
    let places = [trial.place(), trial.place(), trial.place(), [-179.9, trial.place()[1]]];
    let folder = tempfile::tempdir()?;
    let [own, plain] = ["own.tif", "plain.tif"].map(|name| folder.path().join(name));
    fs::write(&own, Giant::globe(GIANT, true).bytes())?;
    fs::write(&plain, Giant::globe(GIANT, false).bytes())?;
    let open = || query::height(&open_world(&own, OpenOptions::default())?, places[0]);
    let cache = folder.path().join("cache");
    Ok(vec![
        Row::time("2-gigapixel GeoTIFF: open, first height", Some(timed(9, open)?), trial.t_s, 5.0),
        flight_row("2-gigapixel flight: own overviews", &own, &places, &cache)?,
        flight_row("2-gigapixel flight: building overviews", &plain, &places, &cache)?,
        flight_row("2-gigapixel flight: stored overviews", &plain, &places, &cache)?,
        mosaic_row(&folder.path().join("tiles"))?,
    ])
}

fn flight_row(name: &str, path: &Path, places: &[[f64; 2]], cache: &Path) -> Result<Row> {
    let mut child = Command::new(std::env::current_exe()?);
    child.env(CHILD_FLIGHT, serde_json::to_string(&(path, places))?).env("FACETT_CACHE_DIR", cache);
    let (megabytes, seconds): (Option<f64>, f64) = serde_json::from_str(&output(&mut child)?)?;
    Ok(Row::at_most(name, megabytes, 512.0, "MB").noting(format!("{} descents in {seconds:.1} s", places.len())))
}

fn mosaic_row(folder: &Path) -> Result<Row> {
    fs::create_dir(folder)?;
    // The files end after their headers, and the rest is a hole: nothing is to read it.
    let pixels = [vec![vec![vec![0; 1 << 16]]]];
    for index in 0..MOSAIC_SIDE.pow(2) {
        let [west, south] = [index % MOSAIC_SIDE, index / MOSAIC_SIDE].map(|step| f64::from(step) / 2.0);
        let tile = Giant { size: [256; 2], bounds: [west, south, west + 0.5, south + 0.5], has_overviews: false };
        let (bytes, mut file) = (tile.bytes_with(&pixels), fs::File::create(folder.join(format!("{index}.tif")))?);
        io::Write::write_all(&mut file, &bytes[..HEADER_ROUNDING])?;
        file.set_len(bytes.len() as u64)?;
    }
    let pixel_bytes = Arc::new(AtomicU64::new(0));
    let files = Files { system: Arc::new(Counted(Disk, pixel_bytes.clone())), cache_folder: None };
    let start = Instant::now();
    let world = Opener { files, ..Opener::default() }.open(folder, |_| {})?;
    let note = format!("opened in {:.2?}", start.elapsed());
    ensure!(world.rasters().map(|raster| raster.tile_count()).eq([10_000]), "the mosaic lacks tiles");
    Ok(Row::at_most("10,000-tile mosaic: pixels read to open", Some(pixel_bytes.load(Relaxed) as f64), 0.0, "bytes")
        .noting(note))
}

/// Counts the bytes that are read past each file's header.
struct Counted<T>(T, Arc<AtomicU64>);

impl FileSystem for Counted<Disk> {
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Bytes>> {
        Ok(Arc::new(Counted(self.0.open(path)?, self.1.clone())))
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.0.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.0.list(folder)
    }

    fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        self.0.on_disk(path)
    }
}

impl Bytes for Counted<Arc<dyn Bytes>> {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        self.1.fetch_add((offset + out.len() as u64).saturating_sub(offset.max(HEADER_ROUNDING as u64)), Relaxed);
        self.0.read_at(offset, out)
    }
}
