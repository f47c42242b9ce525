//! Opens files of features.

use super::Vectors;
use crate::files::Files;
use crate::{Cancel, Error, Result};
use std::path::Path;

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub files: Files,
    /// What the coordinates in GeoJSON files mean, in place of what they say: `EPSG:n`, a PROJ string or WKT, or
    /// `local` for the metres of a flat world.
    pub crs: Option<String>,
    pub cancel: Cancel,
}

/// Whether the name is that of a GeoJSON or OpenStreetMap file.
pub fn is_feature_file(_path: &Path) -> bool {
    false
}

impl Vectors {
    /// The features of all these files, in order.
    pub fn open(_paths: &[impl AsRef<Path>], _options: &ReadOptions) -> Result<Self> {
        Err(Error::Unsupported("this build reads no files of features".into()))
    }
}
