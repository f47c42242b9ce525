//! GeoTIFF and plain TIFF. No other module reads the format or knows the library that decodes it.

mod band;
mod colour;
mod file;
mod gdal;
mod geokeys;
mod images;
mod unfinished;
mod webp;

use super::crs::{Crs, Placement};
use super::formats::samples::Voids;
use super::formats::sidecar::Notes;
use super::formats::{Cause, Request};
use super::grid::{Grid, Window};
use super::source::{Header, Scaling, Source};
use super::{Content, Encoding, unpack_rgb};
use crate::Result;
use band::Band;
use file::File;
use geokeys::GeoKeys;
use images::Image;
use std::fmt;
use std::sync::{Mutex, PoisonError};

const SQUARE_BLOCK: [i32; 2] = [256, 256];
const FLATTEST_BLOCK_ROWS: i32 = 16;
/// Room for decoded chunks (strips or tiles) that more than one block needs.
const CHUNK_CACHE_BYTES: u64 = 32 << 20;
/// Chunks larger than this are decoded by one thread, while the others wait for the result.
const LARGE_CHUNK_BYTES: u64 = 4 << 20;
/// The side of the window that shows whether a picture in red, green and blue is grey.
const GREY_PROBE_SIDE: i32 = 64;

pub(super) struct GeoTiff {
    files: Vec<File>,
    images: Vec<Image>,
    header: Header,
    content: Content,
    voids: Voids,
    /// As in GDAL, the chunks that a sparse file leaves out hold its nodata value, or else zeros.
    absent_is_void: bool,
    notices: Vec<String>,
    held_bytes: u64,
    large_chunk_turn: Mutex<()>,
}

impl GeoTiff {
    pub fn open(request: &Request) -> Result<Self> {
        let (mut files, images) = images::find(request)?;
        let band = &images[0].values;
        match request.content {
            Content::Heights => check_is_elevation(request, &files[0], band)?,
            Content::Colour => drop(colour::is_grey(band).map_err(|cause| request.input.malformed(cause))?),
        }
        let mut notices = Vec::new();
        let (header, nodata) = read_header(request, &images, &mut notices)?;
        let mut held_bytes = images.iter().flat_map(Image::bands).map(Band::table_bytes).sum();
        for (index, file) in files.iter_mut().enumerate() {
            let bands = images.iter().flat_map(Image::bands).filter(|band| band.file == index);
            let shared: Vec<_> = bands.filter(|band| band.chunks_outlast(header.block_size)).collect();
            if let Some(largest) = shared.iter().map(|band| band.chunk_bytes()).max() {
                let cache_bytes = CHUNK_CACHE_BYTES.max(2 * largest);
                file.set_cache(cache_bytes)?;
                if shared.iter().any(|band| band.is_webp_with_alpha()) {
                    file.webp_chunks = webp::Kept::new(file::CHUNK_CACHE_SLOTS.min((cache_bytes / largest) as usize));
                }
                held_bytes += cache_bytes.min(shared.iter().map(|band| band.decoded_bytes()).sum());
            }
        }
        // An encoded picture's nodata setting is a height, not a colour.
        let asked = request.options.nodata.filter(|_| request.options.encoding.is_none_or(|one| one == Encoding::Grey));
        let (content, voids) = (request.content, Voids([nodata, asked]));
        let (absent_is_void, large_chunk_turn) = (nodata.is_some() || asked == Some(0.0), Mutex::new(()));
        Ok(Self { files, images, header, content, voids, absent_is_void, notices, held_bytes, large_chunk_turn })
    }

    pub fn is_grey(&self) -> bool {
        colour::is_grey(&self.images[0].values) != Ok(false)
    }

    fn in_turn(&self, band: &Band, read: impl FnOnce(&File) -> Result<Grid>) -> Result<Grid> {
        let is_large = band.chunks_outlast(self.header.block_size) && band.chunk_bytes() > LARGE_CHUNK_BYTES;
        let _turn = is_large.then(|| self.large_chunk_turn.lock().unwrap_or_else(PoisonError::into_inner));
        read(&self.files[band.file])
    }
}

impl Source for GeoTiff {
    fn header(&self) -> &Header {
        &self.header
    }

    fn read(&self, image: usize, window: Window, to_metres: Scaling) -> Result<Grid> {
        let Image { values, mask, alpha } = &self.images[image];
        let mut grid = self.in_turn(values, |file| match self.content {
            Content::Heights => values.read(file, window, self.voids, to_metres),
            Content::Colour => colour::read(file, values, window, self.voids),
        })?;
        if self.absent_is_void {
            values.clear_absent(&mut grid);
        }
        if let Some(mask) = mask {
            let zero = Voids([Some(0.0), None]);
            let shown = self.in_turn(mask, |file| mask.read(file, window, zero, Scaling::IDENTITY))?;
            apply_mask(&mut grid, &shown);
            if let (Some(kind), Content::Colour) = (*alpha, self.content) {
                colour::apply_alpha(&mut grid, &shown, mask, kind);
            }
        }
        Ok(grid)
    }

    fn is_absent(&self, window: Window) -> bool {
        let Image { values, mask, .. } = &self.images[0];
        self.absent_is_void && values.is_absent(window) || mask.as_ref().is_some_and(|mask| mask.is_absent(window))
    }

    fn notices(&self) -> Vec<String> {
        self.notices.clone()
    }

    fn held_bytes(&self) -> usize {
        self.held_bytes as usize
    }
}

impl fmt::Debug for GeoTiff {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("GeoTiff").field(&self.header).finish()
    }
}

fn apply_mask(grid: &mut Grid, mask: &Grid) {
    for (value, mask) in grid.values.iter_mut().zip(&mask.values) {
        if mask.is_nan() {
            *value = f32::NAN;
        }
    }
}

/// Paint programs save grey heightmaps in red, green and blue. A photograph or a shaded map is a mistake.
fn check_is_elevation(request: &Request, file: &File, band: &Band) -> Result<()> {
    let is_grey = || {
        let middle = band.size.map(|side| (side - GREY_PROBE_SIDE) / 2);
        let window = Window::new(middle, [GREY_PROBE_SIDE; 2]).intersection(Window::new([0, 0], band.size));
        let mut colours = colour::read(file, band, window, Voids::default())?.values.into_iter().filter_map(unpack_rgb);
        Ok(colours.all(|[red, green, blue]| red == green && green == blue))
    };
    let is_elevation = match band.ifd.photometric_interpretation() {
        None | Some(0 | 1) => true,
        _ if request.options.encoding == Some(Encoding::Grey) => true,
        // Floats are no photograph.
        Some(colour::RGB) => colour::is_grey(band).is_err() || is_grey()?,
        Some(_) => false,
    };
    let cause = "it is a colour image; if it holds heights, set encoding to \"terrain-rgb\", \"terrarium\" or \"grey\"";
    if is_elevation { Ok(()) } else { Err(request.input.malformed(cause)) }
}

/// The header, and the value that marks a void.
fn read_header(request: &Request, images: &[Image], notices: &mut Vec<String>) -> Result<(Header, Option<f64>)> {
    let (band, malformed) = (&images[0].values, |cause: Cause| request.input.malformed(cause));
    let keys = GeoKeys::new(&band.ifd).map_err(malformed)?;
    let (transform, of_gdal) = (keys.transform(), gdal::band_notes(&band.ifd).map_err(malformed)?);
    let own = transform.clone().ok().flatten();
    let notes = Notes {
        of_pixel: own.map(|(of_pixel, _)| of_pixel),
        crs: keys.crs(),
        pixel_is_point: own.is_some_and(|(_, pixel_is_area)| !pixel_is_area),
        nodata: of_gdal.nodata,
        scaling: of_gdal.scaling.or(keys.vertical_scaling()),
        unit_m: of_gdal.unit_m,
    };
    let mut notes = notes.with_sidecars(request)?;
    // As in GDAL, the band's unit comes before that of the vertical system, which still says which way is up.
    notes.unit_m = match (notes.unit_m, keys.vertical_unit_m().transpose()) {
        (Some(Ok(of_band)), Some(Ok(of_system))) => {
            if (of_band / of_system.abs() - 1.0).abs() > 1e-5 && request.options.height_scale.is_none() {
                notices.push(format!(
                    "its band counts in units of {of_band} m, which are used, and its vertical system in \
                     units of {of_system} m; height_scale sets another"
                ));
            }
            Some(Ok(of_band.copysign(of_system)))
        }
        (known @ Some(Ok(_)), _) => known,
        (unknown, of_system) => of_system.or(unknown),
    };
    if keys.has_negative_scale() && request.options.bounds.is_none() && request.options.spacing_m.is_none() {
        let notice =
            "its pixel scale is negative, so its first row is read as the south, where GDAL would take the north";
        notices.push(format!("{notice}; `bounds` puts that row in the north"));
    }
    if own.is_some() {
        notes.crs.get_or_insert_with(|| Crs::unknown("the unit of its coordinates is unknown"));
    }
    let header = Header {
        sizes: images.iter().map(|image| image.values.size).collect(),
        block_size: block_size(band),
        integer_range: band.format.integer_range().filter(|_| request.content == Content::Heights),
        to_metres: notes.to_metres(request).map_err(malformed)?,
        placement: match (notes.placement(), transform) {
            (Placement::Nowhere, Err(cause)) => Placement::Unclear(cause),
            (placement, _) => placement,
        },
    };
    Ok((header, notes.nodata))
}

/// Overviews are built by quadrants. For compressed strips, blocks are made flat enough that the
/// strips under a quadrant as wide as the file stay in the chunk cache, and so are decoded once.
fn block_size(band: &Band) -> [i32; 2] {
    // These chunks pass the chunk cache by.
    if band.is_webp_with_alpha() && matches!(band.chunk_size, [512, 512] | [1024, 1024]) {
        return band.chunk_size;
    }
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
