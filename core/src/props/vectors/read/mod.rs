//! Opens files of features.

#[cfg(feature = "vectors")]
mod format;
#[cfg(feature = "vectors")]
mod geojson;
#[cfg(feature = "vectors")]
mod osm;

use super::{Builder, Space, Vectors};
use crate::files::Files;
use crate::{Cancel, Result};
#[cfg(feature = "vectors")]
use format::read;
use std::path::Path;

const EXTENSIONS: [&str; 9] =
    ["geojson", "json", "geojsonl", "geojsons", "geojsonseq", "ndjson", "jsonl", "pbf", "osm"];

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub files: Files,
    /// What the coordinates in GeoJSON files mean, in place of what they say: `EPSG:n`, a PROJ string or WKT, or
    /// `local` for the metres of a flat world.
    pub crs: Option<String>,
    pub cancel: Cancel,
}

/// Whether the name is that of a GeoJSON or OpenStreetMap file, gzipped or not.
pub fn is_feature_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let name = [".gz", ".bz2"].iter().find_map(|packing| name.strip_suffix(packing)).unwrap_or(&name);
    name.ends_with(".osm.xml") || name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

impl Vectors {
    /// The features of all these files, in order. A file's format is known by its content.
    pub fn open(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        let mut builder = Builder::new(Space::LonLat);
        for path in paths {
            read(path.as_ref(), options, &mut builder)?;
        }
        Ok(builder.finish())
    }
}

#[cfg(not(feature = "vectors"))]
fn read(path: &Path, _: &ReadOptions, _: &mut Builder) -> Result<()> {
    let cause = "this build reads no files of features; enable the Cargo feature `vectors`";
    Err(crate::Error::Unsupported(format!("{}: {cause}", path.display())))
}
