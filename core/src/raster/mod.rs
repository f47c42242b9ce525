//! Elevation files, read by window and sampled smoothly at any resolution.
//!
//! Positions are *map coordinates*: longitude and geodetic latitude in degrees on a globe, and
//! metres east and north of the centre on a region.

mod average;
pub(crate) mod bicubic;
mod bounds;
mod cache;
mod colour;
pub mod crs;
mod cursor;
mod fill;
pub mod formats;
mod georeference;
#[cfg(feature = "geotiff")]
mod geotiff;
mod grid;
mod host;
mod level;
mod limits;
mod locate;
mod mosaic;
mod options;
pub mod overviews;
mod patches;
mod pole;
mod pyramid;
mod source;
mod stamp;
mod statistics;
mod surface;
pub mod weights;
pub(crate) mod workers;

pub use cache::block_cache_bytes;
pub use colour::{pack_rgb, unpack_rgb};
pub use limits::Limits;
pub use options::{ByteOrder, Content, Encoding, RasterOptions, SampleType};
pub use stamp::FileStamp;
pub use statistics::Statistics;
pub(crate) use surface::Sampler;

use crate::error::check_range;
use crate::files::Files;
use crate::{Cancel, Error, Result};
use georeference::Georeference;
use glam::DVec2;
use mosaic::Mosaic;
use pyramid::{Pyramid, Request};
use source::{Scaling, Source};
use std::path::Path;
use std::sync::Arc;
use surface::Surface;

/// The coarsest level is sampled whose pixels are at most this many times the spacing.
const MAX_PIXEL_PER_SPACING: f64 = 1.5;

/// What a file covers, which decides the shape that it opens as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    Globe { radii_m: [f64; 3] },
    Region { size_m: [f64; 2] },
}

/// The surface at one position. Slopes are metres a metre on the file's own body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    pub height_m: f32,
    pub slope_east: f32,
    pub slope_north: f32,
}

/// An open file or mosaic. Any thread may read it.
#[derive(Debug)]
pub struct Raster {
    georeference: Georeference,
    pyramid: Arc<Pyramid>,
    /// One for each level of the pyramid.
    surfaces: Vec<Surface>,
    /// The pyramid's source, if that is a mosaic.
    mosaic: Option<Arc<Mosaic>>,
}

impl Raster {
    /// Opens heights on disk that are all in one coordinate system. Reads headers only.
    pub fn open(path: &Path, options: RasterOptions) -> Result<Self> {
        let all = Self::open_all(&Files::default(), path, &options, Content::Heights)?;
        let [raster] =
            all.try_into().map_err(|_| Error::malformed(path, "its tiles are in several coordinate systems"))?;
        Ok(raster)
    }

    /// Opens a file, or a folder of tiles as one raster for each coordinate system in it. Reads headers only.
    pub fn open_all(files: &Files, path: &Path, options: &RasterOptions, content: Content) -> Result<Vec<Self>> {
        options.check()?;
        let request = Request { files, path, options, content };
        if let Some(source) = files.system.heights(path) {
            // The source reads its version first. If that changes before the stamp is taken, no read succeeds.
            let source = host::HostHeights::open(path, source, options, content)?;
            return Ok(vec![Self::of_source(request, FileStamp::of_file(files, path, &[]), Box::new(source))?]);
        }
        if !files.system.is_folder(path) {
            return Ok(vec![Self::open_file(request)?]);
        }
        if !formats::holds_tiles(files, path)? {
            return mosaic::open(request);
        }
        let stamp = mosaic::stamp_of_folder(files, path);
        let source = formats::open_tile_folder(request, stamp.clone())?;
        Ok(vec![Self::of_source(request, stamp, source)?])
    }

    fn open_file(request @ Request { files, path, options, content }: Request) -> Result<Self> {
        let siblings = formats::Siblings::of(files, path.parent().unwrap_or(path));
        // Taken first, so that an edit while the header is read shows as a change.
        let stamp = FileStamp::of_file(files, path, &siblings.sidecars(path));
        Self::of_source(request, stamp, formats::open_among(files, &siblings, path, options, content)?)
    }

    fn of_source(request: Request, stamp: Option<FileStamp>, source: Box<dyn Source>) -> Result<Self> {
        let placing = georeference::interpret(request.path, source.header(), request.options)?;
        Self::new(request, stamp, source.into(), None, placing)
    }

    fn new(
        request: Request,
        stamp: Option<FileStamp>,
        source: Arc<dyn Source>,
        mosaic: Option<Arc<Mosaic>>,
        (georeference, to_metres): (Georeference, Scaling),
    ) -> Result<Self> {
        let max_readers = mosaic.as_ref().map_or(usize::MAX, |mosaic| mosaic.max_readers());
        let pyramid = Arc::new(Pyramid::new(request, stamp, source, max_readers, &georeference, to_metres)?);
        let surfaces = pyramid.levels.iter().map(|level| Surface::new(&georeference, level)).collect();
        Ok(Self { georeference, pyramid, surfaces, mosaic })
    }

    /// How many files a mosaic is made of; 1 for anything else.
    pub fn tile_count(&self) -> usize {
        self.mosaic.as_ref().map_or(1, |mosaic| mosaic.tile_count())
    }

    pub fn path(&self) -> &Path {
        &self.pyramid.path
    }

    /// The state of its files when it was opened.
    pub fn stamp(&self) -> Option<&FileStamp> {
        self.pyramid.stamp.as_ref()
    }

    /// Columns and rows.
    pub fn size(&self) -> [u32; 2] {
        self.pyramid.source.header().sizes[0].map(i32::unsigned_abs)
    }

    pub fn coverage(&self) -> Coverage {
        self.georeference.coverage()
    }

    /// Whether the file says that it lies on the Earth.
    pub fn is_on_earth(&self) -> bool {
        self.georeference.on_earth
    }

    /// A pixel's width and height; on a globe, at the equator.
    pub fn pixel_m(&self) -> [f64; 2] {
        self.georeference.pixel_m()
    }

    /// The map coordinates of a pixel. Whole numbers are pixel centres, from 0 at the top left.
    pub fn map_of_pixel(&self, col: f64, row: f64) -> [f64; 2] {
        self.georeference.map_of_pixel(DVec2::new(col, row))
    }

    /// Samples the surface at the overview that suits samples `spacing_m` apart (0 for the finest).
    ///
    /// Each result depends only on the file, `spacing_m` and its own position, to the bit.
    pub fn sample(&self, spacing_m: f64, x: &[f64], y: &[f64], out: &mut [Sample], cancel: &Cancel) -> Result<()> {
        check_range("spacing_m", spacing_m, 0.0..=f64::INFINITY)?;
        if x.len() != out.len() || y.len() != out.len() {
            let counts = format!("{} x and {} y", x.len(), y.len());
            let expected = format!("{} of each, one for each sample", out.len());
            return Err(Error::invalid("the number of coordinates", counts, expected));
        }
        self.sampler(spacing_m, cancel).sample(x, y, out)
    }

    /// The overview that suits samples `spacing_m` apart.
    fn level_for(&self, spacing_m: f64) -> usize {
        let suits = |surface: &&Surface| surface.pixel_m <= MAX_PIXEL_PER_SPACING * spacing_m;
        self.surfaces[1..].iter().take_while(suits).count()
    }

    /// Bounds on the finest surface over a box of map coordinates, or `None` if that would read too much.
    ///
    /// A box across the antimeridian has a longitude below -180 or above 180.
    pub fn height_bounds(&self, min: [f64; 2], max: [f64; 2], cancel: &Cancel) -> Result<Option<[f32; 2]>> {
        locate::check_positions(&min, &max)?;
        if min[0] > max[0] || min[1] > max[1] {
            return Err(Error::invalid("min", format!("{min:?}"), format!("at most max, {max:?}")));
        }
        bounds::height_bounds(&self.pyramid, &self.surfaces[0], min.into(), max.into(), cancel)
    }

    /// A corrupt block that overviews have had to leave out, as they do a void. Sampling the block itself fails.
    pub fn damage(&self) -> Option<Error> {
        self.pyramid.damage()
    }
}
