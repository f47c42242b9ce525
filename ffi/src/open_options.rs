//! What a caller can say about a world as it opens.

use crate::file_system::{FacettFileSystem, read_file_system};
use crate::growable::{self, Growable};
use crate::pointer::{flag, read_optional_text};
use crate::status::{FacettStatus, Outcome, guard};
use crate::world::height_source::{FacettHeightSource, add_height_sources};
use facett::Opener;
use facett::files::Files;
use facett::raster::RasterOptions;
use std::ffi::c_char;
use std::str::FromStr;

/// Settings that take the place of a world's own. Each counts only if its has_* is 1, or if it has none,
/// when it is not 0 or NULL. Those of an elevation file suit a world that has just one, and mean what the
/// keys of a world file do. Pointers are read only during the call.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FacettOpenOptions {
    pub struct_size: u32,
    pub has_seed: u32,
    pub has_height_range: u32,
    pub has_spacing: u32,
    pub seed: u64,
    /// For a heightmap with no coordinates: the heights of its lowest and highest possible values.
    pub height_range_m: [f64; 2],
    /// For a heightmap with no coordinates: the distance between its samples.
    pub spacing_m: f64,
    pub has_nodata: u32,
    pub has_bounds: u32,
    /// The stored value that marks a void. It may be NAN.
    pub nodata: f64,
    /// The file's outer edges in the units of its coordinate system: west, south, east and north.
    pub bounds: [f64; 4],
    /// The metres in one stored unit.
    pub height_scale: f64,
    /// Columns and rows of a raw file.
    pub size_px: [u32; 2],
    /// Of a raw file: "u8", "u16", "i16", "u32", "i32" or "f32".
    pub sample_type: *const c_char,
    /// Of a raw file: "little" or "big".
    pub byte_order: *const c_char,
    /// How a picture holds heights: "grey", "terrain-rgb" or "terrarium".
    pub encoding: *const c_char,
    /// The coordinate system: "EPSG:n", a PROJ string, WKT, or "earth", "moon" or "mars" for degrees.
    pub crs: *const c_char,
    /// The folder on disk that keeps the overviews built for large files. The default is
    /// $FACETT_CACHE_DIR, or else "facett" in the user's cache folder.
    pub cache_folder: *const c_char,
    /// Serves every file of the world in place of the disk.
    pub files: *const FacettFileSystem,
    /// Heights of your own, which `source` or a world file's `file` names as "host://NAME".
    pub height_sources: *const FacettHeightSource,
    /// At most 256.
    pub height_source_count: usize,
}

unsafe impl Growable for FacettOpenOptions {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, has_nodata);
}

unsafe fn read_name<T: FromStr<Err = facett::Error>>(field: &str, name: *const c_char) -> Outcome<Option<T>> {
    Ok(unsafe { read_optional_text(field, name) }?.map(str::parse).transpose()?)
}

pub(crate) unsafe fn read_opener(options: *const FacettOpenOptions) -> Outcome<Opener> {
    unsafe {
        let options = growable::read_or_default("options", options)?;
        let raster = RasterOptions {
            height_range_m: flag("has_height_range", options.has_height_range)?.then_some(options.height_range_m),
            spacing_m: flag("has_spacing", options.has_spacing)?.then_some(options.spacing_m),
            nodata: flag("has_nodata", options.has_nodata)?.then_some(options.nodata),
            bounds: flag("has_bounds", options.has_bounds)?.then_some(options.bounds),
            height_scale: Some(options.height_scale).filter(|&scale| scale != 0.0),
            size_px: Some(options.size_px).filter(|&size| size != [0; 2]),
            sample_type: read_name("sample_type", options.sample_type)?,
            byte_order: read_name("byte_order", options.byte_order)?,
            encoding: read_name("encoding", options.encoding)?,
            crs: read_optional_text("crs", options.crs)?.map(String::from),
        };
        let files = Files {
            cache_folder: read_optional_text("cache_folder", options.cache_folder)?.map(Into::into),
            system: read_file_system(options.files)?,
        };
        let files = add_height_sources(files, options.height_sources, options.height_source_count)?;
        Ok(Opener { seed: flag("has_seed", options.has_seed)?.then_some(options.seed), raster, files })
    }
}

/// Fills in the defaults, which override nothing. Pass `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_open_options_init(options: *mut FacettOpenOptions, struct_size: usize) -> FacettStatus {
    guard(|| unsafe { growable::init("options", options, struct_size) })
}
