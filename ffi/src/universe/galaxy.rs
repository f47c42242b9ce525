//! Which stars exist.

use super::address::{FACETT_ADDRESS_BYTES, read_address, text_field};
use super::position::{FacettGalacticPosition, read_galactic};
use crate::file_system::{FacettFileSystem, read_file_system};
use crate::growable::{self, Foreign, Growable};
use crate::pointer::{borrow, free, hand_over, read_optional_text, required};
use crate::status::{FacettStatus, c_string, guard};
use crate::strided::Structs;
use facett::files::Files;
use facett::universe::{Galaxy, Star};
use std::ffi::{CString, c_char};

/// The stars of one seed, merged with those of a catalogue. It never changes, and keeps no system.
pub struct FacettGalaxy {
    pub(super) core: Galaxy,
    notices: CString,
}

/// Pointers are read only during the call.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettGalaxyOptions {
    pub struct_size: u32,
    pub reserved: u32,
    pub seed: u64,
    /// The path of a CSV file of stars as they are seen from the home star, or NULL.
    pub catalogue: *const c_char,
    /// Where that is read from, or NULL for the disk.
    pub files: *const FacettFileSystem,
}

unsafe impl Growable for FacettGalaxyOptions {}

impl Default for FacettGalaxyOptions {
    fn default() -> Self {
        let struct_size = size_of::<Self>() as u32;
        Self { struct_size, reserved: 0, seed: 0, catalogue: std::ptr::null(), files: std::ptr::null() }
    }
}

/// A star, which stands still.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettStar {
    pub struct_size: u32,
    /// Linear RGB with a luminance of 1. The Sun is white.
    pub colour: [f32; 3],
    pub address: [c_char; FACETT_ADDRESS_BYTES],
    /// As much of the catalogue's name for it as fits, or "".
    pub name: [c_char; 64],
    pub position: FacettGalacticPosition,
    /// Visual.
    pub absolute_magnitude: f64,
    pub temperature_k: f64,
    /// Over all wavelengths.
    pub luminosity_suns: f64,
    pub radius_m: f64,
    pub mass_kg: f64,
}

unsafe impl Growable for FacettStar {}

impl FacettStar {
    pub(super) fn new(galaxy: &Galaxy, star: &Star) -> Self {
        Self {
            struct_size: size_of::<Self>() as u32,
            colour: star.colour(),
            address: text_field(star.address),
            name: text_field(galaxy.name(star.address).unwrap_or_default()),
            position: star.position.into(),
            absolute_magnitude: star.absolute_magnitude,
            temperature_k: star.temperature_k,
            luminosity_suns: star.luminosity_suns(),
            radius_m: star.radius_m(),
            mass_kg: star.mass_kg(),
        }
    }
}

/// Fills in the defaults. Pass `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_galaxy_options_init(
    options: *mut FacettGalaxyOptions,
    struct_size: usize,
) -> FacettStatus {
    guard(|| unsafe { growable::init("options", options, struct_size) })
}

/// Reads the whole catalogue, if there is one. `options` may be NULL for galaxy 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_galaxy_new(
    options: *const FacettGalaxyOptions,
    galaxy: *mut *mut FacettGalaxy,
) -> FacettStatus {
    guard(|| unsafe {
        let options = growable::read_or_default("options", options)?;
        let files = Files { system: read_file_system(options.files)?, cache_folder: None };
        hand_over("galaxy", galaxy, || {
            let core = match read_optional_text("catalogue", options.catalogue)? {
                Some(path) => Galaxy::with_catalogue(options.seed, &files, path.as_ref())?,
                None => Galaxy::new(options.seed),
            };
            Ok(FacettGalaxy { notices: c_string(&core.notices().join("\n")), core })
        })
    })
}

/// What was left out of the catalogue, a line each, or "". Lent by the galaxy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_galaxy_notices(galaxy: *const FacettGalaxy, text: *mut *const c_char) -> FacettStatus {
    guard(|| unsafe {
        required("text", text)?.write_unaligned(borrow("galaxy", galaxy)?.notices.as_ptr());
        Ok(())
    })
}

/// The star of an address, which may be one of its bodies'. Set `star->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_galaxy_star(
    galaxy: *const FacettGalaxy,
    address: *const c_char,
    star: *mut FacettStar,
) -> FacettStatus {
    guard(|| unsafe {
        let (galaxy, out) = (&borrow("galaxy", galaxy)?.core, Foreign::new("star", star)?);
        out.write(&FacettStar::new(galaxy, &Star::at(read_address("address", address)?)?));
        Ok(())
    })
}

/// The stars within at most 100 light years, nearest first. `stride` is sizeof(FacettStar). `count` may be
/// NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_galaxy_stars(
    galaxy: *const FacettGalaxy,
    centre: *const FacettGalacticPosition,
    radius_ly: f64,
    stars: *mut FacettStar,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (galaxy, out) = (&borrow("galaxy", galaxy)?.core, Structs::new("stars", stars, stride, capacity)?);
        let found = galaxy.stars_within(read_galactic("centre", centre)?, radius_ly)?;
        out.fill(found.iter().map(|star| FacettStar::new(galaxy, star)), count)
    })
}

/// Interests and glows of the galaxy carry on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_galaxy_free(galaxy: *mut FacettGalaxy) {
    unsafe { free(galaxy) }
}
