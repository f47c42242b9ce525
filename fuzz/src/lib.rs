//! Opens files that are held in memory, and reads them as a world would.

use facett::Cancel;
use facett::files::{Bytes, Entry, FileSystem, Files};
use facett::raster::{Content, Raster, RasterOptions, Sample};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file that truly has more pixels is slow to decode, and no more likely to fail.
const MAX_PIXELS_READ: u64 = 1 << 20;

struct File(Vec<u8>);

impl Bytes for File {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        self.0.get(offset as usize..).unwrap_or_default().read_exact(out)
    }
}

struct Folder(Vec<(PathBuf, Arc<File>)>);

impl FileSystem for Folder {
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Bytes>> {
        Ok(self.0.iter().find(|file| file.0 == path).ok_or(io::ErrorKind::NotFound)?.1.clone())
    }

    fn is_folder(&self, _: &Path) -> bool {
        false
    }

    fn list(&self, _: &Path) -> io::Result<Vec<Entry>> {
        Ok(self.0.iter().map(|file| Entry { path: file.0.clone(), is_folder: false }).collect())
    }
}

pub fn serve(files: &[(&str, &[u8])]) -> Files {
    let folder = Folder(files.iter().map(|&(name, bytes)| (name.into(), Arc::new(File(bytes.into())))).collect());
    Files { system: Arc::new(folder), cache_folder: None }
}

/// Opens the first of `files`. Any error will do; a height that is not finite will not.
pub fn read(files: &[(&str, &[u8])], options: &RasterOptions, content: Content) {
    for raster in Raster::open_all(&serve(files), Path::new(files[0].0), options, content).unwrap_or_default() {
        let [cols, rows] = raster.size();
        if let Ok([lon, lat]) = raster.lon_lat_of_map([0.0; 2]) {
            let _ = raster.map_of_lon_lat(lon, lat);
        }
        if u64::from(cols) * u64::from(rows) > MAX_PIXELS_READ {
            continue;
        }
        raster.notices();
        let ([x, y], cancel) = (raster.map_of_pixel((cols - 1).into(), (rows - 1).into()), Cancel::default());
        let mut ground = [Sample::default()];
        match content {
            Content::Heights => drop(raster.sample(0.0, &[x], &[y], &mut ground, &cancel)),
            Content::Colour => drop(raster.sample_colour(0.0, [&[x], &[y]], &mut [Default::default()], &cancel)),
        }
        assert!(ground[0].height_m.is_finite());
    }
}

pub fn read_heights(files: &[(&str, &[u8])]) {
    read(files, &RasterOptions::default(), Content::Heights);
}
