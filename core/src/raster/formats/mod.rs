//! Chooses the reader for a file, by its first bytes and then by its name.

// Without the `readers` feature, only part of what the readers share is used.
#![cfg_attr(not(feature = "readers"), allow(dead_code))]

mod names;
mod notices;

#[cfg(feature = "geotiff")]
mod encoded;
#[cfg(feature = "geotiff")]
mod format;
pub(crate) mod input;
#[cfg(feature = "geotiff")]
pub(super) mod samples;
#[cfg(feature = "geotiff")]
pub(super) mod sidecar;
#[cfg(feature = "geotiff")]
mod text;

#[cfg(feature = "readers")]
mod ascii;
#[cfg(feature = "readers")]
mod decoded;
#[cfg(feature = "readers")]
mod hdr;
#[cfg(feature = "readers")]
mod hgt;
#[cfg(feature = "readers")]
mod keys;
#[cfg(feature = "readers")]
mod oblong;
#[cfg(feature = "readers")]
mod openexr;
#[cfg(feature = "readers")]
mod picture;
#[cfg(feature = "readers")]
mod plain;
#[cfg(feature = "readers")]
mod raw;
#[cfg(feature = "readers")]
mod tiles;

#[cfg(feature = "geotiff")]
pub(super) use names::Sidecar;
pub(super) use names::holds_tiles;
pub use names::{COLOUR_EXTENSIONS, ELEVATION_EXTENSIONS, Siblings, is_raster_name, is_tile_folder, sidecars};

use super::source::Source;
use super::{Content, Encoding, FileStamp, RasterOptions, pyramid};
use crate::files::Files;
use crate::{Error, Result};
use input::Input;
use std::path::Path;

/// Why a file cannot be used, without its name.
pub(super) type Cause = String;

/// One file to open.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub files: &'a Files,
    pub siblings: &'a Siblings,
    pub input: &'a Input,
    pub options: &'a RasterOptions,
    pub content: Content,
}

impl Request<'_> {
    /// How the heights are packed into colours, if the user says that they are.
    fn colour_encoding(&self) -> Option<Encoding> {
        self.options.encoding.filter(|&encoding| encoding != Encoding::Grey && self.content == Content::Heights)
    }

    fn for_colours(&self) -> Self {
        Self { content: Content::Colour, ..*self }
    }
}

/// Opens a `z/x/y` folder. `stamp` is of all its files.
#[cfg_attr(not(feature = "readers"), allow(unused_variables))]
pub(super) fn open_tile_folder(request: pyramid::Request, stamp: Option<FileStamp>) -> Result<Box<dyn Source>> {
    #[cfg(feature = "readers")]
    {
        format::Format::Tiles.check_settings(request.path, request.options)?;
        Ok(Box::new(tiles::open_folder(request, stamp)?))
    }
    #[cfg(not(feature = "readers"))]
    Err(left_out(request.path, "no tile sets"))
}

/// Opens a file, and reads only its header.
#[cfg_attr(not(feature = "geotiff"), allow(unused_variables))]
pub(super) fn open_among(
    files: &Files,
    siblings: &Siblings,
    path: &Path,
    options: &RasterOptions,
    content: Content,
) -> Result<Box<dyn Source>> {
    #[cfg(feature = "geotiff")]
    return format::open(&Request { files, siblings, input: &Input::open(files, path)?, options, content });
    #[cfg(not(feature = "geotiff"))]
    Err(left_out(path, "no elevation files"))
}

#[cfg_attr(feature = "readers", allow(dead_code))]
fn left_out(path: &Path, reads: &str) -> Error {
    Error::Unsupported(format!("{}: this build reads {reads}; build with the `readers` feature", path.display()))
}
