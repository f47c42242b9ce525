//! The stars that an eye sees.

use super::address::{FACETT_ADDRESS_BYTES, text_field};
use super::galaxy::FacettGalaxy;
use super::position::{FacettGalacticPosition, read_galactic};
use crate::growable::Growable;
use crate::pointer::{borrow, required};
use crate::status::{FacettStatus, guard};
use crate::strided::Structs;
use facett::Cancel;
use facett::universe::SkyStar;
use std::ffi::c_char;

/// A star as an eye sees it.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettSkyStar {
    /// Of unit length, in galactic axes.
    pub direction: [f64; 3],
    pub distance_ly: f64,
    /// Apparent and visual, dust included.
    pub magnitude: f32,
    /// Linear RGB with a luminance of 1, as dust has reddened it.
    pub colour: [f32; 3],
    pub address: [c_char; FACETT_ADDRESS_BYTES],
}

unsafe impl Growable for FacettSkyStar {}

impl From<&SkyStar> for FacettSkyStar {
    fn from(&SkyStar { address, direction, distance_ly, magnitude, colour }: &SkyStar) -> Self {
        let (direction, magnitude, address) = (direction.into(), magnitude as f32, text_field(address));
        Self { direction, distance_ly, magnitude, colour, address }
    }
}

/// The brightest stars down to a magnitude, brightest first, and at most `max_stars` of them (1 to 2 million).
/// Every star brighter than `complete_to_magnitude` is listed. The eye's own sun is not. It loads no system,
/// and takes milliseconds: the naked eye's 6.5 gives about 9,000 stars at home. `stride` is
/// sizeof(FacettSkyStar). `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_galaxy_sky(
    galaxy: *const FacettGalaxy,
    eye: *const FacettGalacticPosition,
    limiting_magnitude: f64,
    max_stars: u32,
    stars: *mut FacettSkyStar,
    stride: usize,
    capacity: usize,
    count: *mut usize,
    complete_to_magnitude: *mut f64,
) -> FacettStatus {
    guard(|| unsafe {
        let (galaxy, out) = (&borrow("galaxy", galaxy)?.core, Structs::new("stars", stars, stride, capacity)?);
        let (eye, limit) = (read_galactic("eye", eye)?, required("complete_to_magnitude", complete_to_magnitude)?);
        let sky = galaxy.sky(eye, limiting_magnitude, max_stars as usize, &Cancel::default())?;
        out.fill(sky.stars.iter().map(FacettSkyStar::from), count)?;
        limit.write_unaligned(sky.complete_to_magnitude);
        Ok(())
    })
}
