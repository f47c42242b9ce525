//! GeoTIFF and plain TIFF. No other module knows the format or the library that decodes it.

mod band;
mod gdal;
mod geokeys;
mod units;

use super::grid::{Grid, Window};
use super::source::{Header, Placement, Scaling, Source};
use crate::{Error, Result};
use band::Band;
use geokeys::GeoKeys;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use tiff_reader::source::{FileSource, SharedSource};
use tiff_reader::{ExtraSample, Ifd, OpenOptions, TiffError, TiffFile};

const TAG_SUBFILE_TYPE: u16 = 254;
const TAG_ORIENTATION: u16 = 274;
const SUBFILE_OVERVIEW: u32 = 1;
const SUBFILE_MASK: u32 = 4;

const SQUARE_BLOCK: [i32; 2] = [256, 256];
const FLATTEST_BLOCK_ROWS: i32 = 16;
/// Room for decoded chunks (strips or tiles) that more than one block needs.
const CHUNK_CACHE_BYTES: u64 = 32 << 20;
const CHUNK_CACHE_SLOTS: usize = 1 << 14;
/// Chunks larger than this are decoded by one thread, while the others wait for the result.
const LARGE_CHUNK_BYTES: u64 = 4 << 20;

/// Why a file cannot be used, without its name.
type Cause = String;

struct Image {
    heights: Band,
    /// Zero where the heights are void.
    mask: Option<Band>,
}

impl Image {
    fn bands(&self) -> impl Iterator<Item = &Band> {
        std::iter::once(&self.heights).chain(&self.mask)
    }
}

pub(super) struct GeoTiff {
    path: PathBuf,
    file: TiffFile,
    images: Vec<Image>,
    header: Header,
    nodata: Option<f64>,
    large_chunk_turn: Mutex<()>,
}

impl GeoTiff {
    pub fn open(path: &Path) -> Result<Self> {
        let metadata = path.metadata().map_err(|error| Error::unreadable(path, error))?;
        if !metadata.is_file() {
            return Err(Error::unreadable(path, "it is not a file"));
        }
        if metadata.len() == 0 {
            return Err(Error::malformed(path, "the file is empty"));
        }
        let failed = |error| describe(path, error);
        let malformed = |cause| Error::malformed(path, cause);
        let bytes: SharedSource = Arc::new(FileSource::open(path).map_err(failed)?);
        let mut file = parse(&bytes, 0).map_err(failed)?;
        let images = find_images(&file).map_err(malformed)?;
        let (header, nodata) = read_header(path, &images).map_err(malformed)?;

        let bands = images.iter().flat_map(Image::bands);
        let shared = bands.filter(|band| band.chunks_outlast(header.block_size));
        // The size of the library's cache is fixed when it parses, and only parsing reveals the need.
        if let Some(largest) = shared.map(Band::chunk_bytes).max() {
            let cache_bytes = CHUNK_CACHE_BYTES.max(2 * largest);
            file = parse(&bytes, cache_bytes as usize).map_err(failed)?;
        }
        Ok(Self { path: path.into(), file, images, header, nodata, large_chunk_turn: Mutex::new(()) })
    }

    fn read_band(&self, band: &Band, window: Window, nodata: Option<f64>, scaling: Scaling) -> Result<Grid> {
        let is_large = band.chunks_outlast(self.header.block_size) && band.chunk_bytes() > LARGE_CHUNK_BYTES;
        let _turn = is_large.then(|| self.large_chunk_turn.lock().unwrap_or_else(PoisonError::into_inner));
        let grid = band.read(&self.file, window, nodata, scaling);
        grid.map_err(|error| describe(&self.path, error))
    }
}

impl Source for GeoTiff {
    fn header(&self) -> &Header {
        &self.header
    }

    fn read(&self, image: usize, window: Window, to_metres: Scaling) -> Result<Grid> {
        let Image { heights, mask } = &self.images[image];
        let mut grid = self.read_band(heights, window, self.nodata, to_metres)?;
        if let Some(mask) = mask {
            let mask = self.read_band(mask, window, Some(0.0), Scaling::IDENTITY)?;
            for (height, mask) in grid.values.iter_mut().zip(mask.values) {
                if mask.is_nan() {
                    *height = f32::NAN;
                }
            }
        }
        Ok(grid)
    }

    fn is_absent(&self, window: Window) -> bool {
        self.images[0].heights.is_absent(window)
    }
}

impl fmt::Debug for GeoTiff {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("GeoTiff").field(&self.header).finish()
    }
}

fn parse(bytes: &SharedSource, cache_bytes: usize) -> Result<TiffFile, TiffError> {
    let options = OpenOptions {
        block_cache_bytes: cache_bytes,
        block_cache_slots: CHUNK_CACHE_SLOTS.min(cache_bytes),
        decode_output_bytes: band::MAX_CHUNK_BYTES as usize,
        ..OpenOptions::default()
    };
    TiffFile::from_source_with_options(bytes.clone(), options)
}

fn describe(path: &Path, error: TiffError) -> Error {
    match error {
        TiffError::Io(cause, _) => Error::unreadable(path, cause),
        TiffError::InvalidMagic => Error::malformed(path, "it is not a TIFF file"),
        TiffError::Truncated { .. } | TiffError::OffsetOutOfBounds { .. } => {
            Error::malformed(path, format!("the file is truncated: {error}"))
        }
        _ => Error::malformed(path, error),
    }
}

fn tag_number(ifd: &Ifd, code: u16) -> Option<u32> {
    ifd.tag(code)?.value.as_u32()
}

/// The first image and its overviews, largest first.
fn find_images(file: &TiffFile) -> Result<Vec<Image>, Cause> {
    let (first, rest) = file.ifds().split_first().ok_or("it holds no image")?;
    check_is_elevation(first)?;
    let kind = |ifd: &Ifd| tag_number(ifd, TAG_SUBFILE_TYPE).unwrap_or(0) & (SUBFILE_OVERVIEW | SUBFILE_MASK);
    // What follows a second page belongs to that page.
    let companions = || rest.iter().take_while(|ifd| kind(ifd) != 0);
    let image = |ifd: &Ifd| -> Result<Image, Cause> {
        let heights = Band::new(file, ifd, 0)?;
        let same_size = |other: &Ifd| (other.width(), other.height()) == (ifd.width(), ifd.height());
        let mask = companions().find(|other| kind(other) & SUBFILE_MASK != 0 && same_size(other));
        let mask = mask.map(|mask| (mask, 0)).or(alpha_band(ifd).map(|band| (ifd, band)));
        let mask = mask.map(|(ifd, band)| Band::new(file, ifd, band)).transpose()?;
        Ok(Image { heights, mask })
    };
    let mut images = vec![image(first)?];
    for ifd in companions().filter(|ifd| kind(ifd) == SUBFILE_OVERVIEW) {
        // A thumbnail is marked as an overview too, and holds no heights.
        if check_is_elevation(ifd).is_ok() {
            let (overview, full) = (image(ifd)?, &images[0]);
            if overview.heights.is_overview_of(&full.heights) && overview.mask.is_some() == full.mask.is_some() {
                images.push(overview);
            }
        }
    }
    images[1..].sort_by_key(|image| -image.heights.size[0]);
    Ok(images)
}

fn alpha_band(ifd: &Ifd) -> Option<usize> {
    let is_alpha = |extra: &ExtraSample| matches!(extra, ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha);
    Some(1 + ifd.extra_samples().ok()?.iter().position(is_alpha)?)
}

fn check_is_elevation(ifd: &Ifd) -> Result<(), Cause> {
    if ifd.photometric_interpretation().is_some_and(|model| model > 1) {
        return Err("it is a colour image; heights need a grey band".into());
    }
    match tag_number(ifd, TAG_ORIENTATION) {
        None | Some(1) => Ok(()),
        Some(other) => Err(format!("its TIFF orientation is {other}; only 1 (top left) is read")),
    }
}

/// The header, and the value that marks a void.
fn read_header(path: &Path, images: &[Image]) -> Result<(Header, Option<f64>), Cause> {
    let band = &images[0].heights;
    let (keys, notes) = (GeoKeys::new(&band.ifd)?, gdal::BandNotes::new(&band.ifd)?);
    let placement = match keys.placement(band.size) {
        Ok(Some(coordinates)) => Placement::Known(coordinates),
        Ok(None) if has_world_file(path) => {
            Placement::Unclear("its coordinates are in a world file, which is not read".into())
        }
        Ok(None) => Placement::Nowhere,
        Err(cause) => Placement::Unclear(cause),
    };
    let unit_m = match (keys.vertical_unit_m()?, &notes.unit) {
        (None, Some(name)) => Some(units::metres_in_named(name)?),
        (unit_m, _) => unit_m,
    };
    let scaling = notes.scaling.or(keys.vertical_scaling());
    let to_metres = (scaling.is_some() || unit_m.is_some()).then(|| {
        let (Scaling { scale, offset }, unit_m) = (scaling.unwrap_or(Scaling::IDENTITY), unit_m.unwrap_or(1.0));
        Scaling { scale: scale * unit_m, offset: offset * unit_m }
    });
    if to_metres.is_some_and(|to| !to.scale.is_normal() || !to.offset.is_finite()) {
        return Err("its height scale is zero, or its scale or offset is not finite".into());
    }
    let header = Header {
        sizes: images.iter().map(|image| image.heights.size).collect(),
        block_size: block_size(band),
        integer_range: band.integer_range(),
        to_metres,
        placement,
    };
    Ok((header, notes.nodata))
}

fn has_world_file(path: &Path) -> bool {
    ["tfw", "TFW", "tifw", "wld"].iter().any(|extension| path.with_extension(extension).exists())
}

/// Overviews are built by quadrants. For compressed strips, blocks are made flat enough that the
/// strips under a quadrant as wide as the file stay in the chunk cache, and so are decoded once.
fn block_size(band: &Band) -> [i32; 2] {
    let [mut cols, mut rows] = SQUARE_BLOCK;
    let quadrant_bytes = |cols: i32, rows: i32| {
        let blocks_across = (band.size[0] as u64).div_ceil(cols as u64).next_power_of_two();
        (blocks_across * rows as u64).min(band.size[1] as u64) * band.size[0] as u64 * band.pixel_bytes()
    };
    while band.is_in_encoded_strips() && rows > FLATTEST_BLOCK_ROWS && quadrant_bytes(cols, rows) > CHUNK_CACHE_BYTES {
        (cols, rows) = (cols * 2, rows / 2);
    }
    [cols, rows]
}
