//! Pictures. A pixel is one float, and a void is transparent.
//!
//! An opaque pixel is its 24 bits as a whole number, which a float holds exactly. A translucent one is negative:
//! its low 24 bits are the colour, and the six above them the opacity, which keeps it a small and normal number.

use super::Raster;
use super::cursor::{Cursor, Reading};
use super::locate::{Located, RUN};
use crate::{Cancel, Result};
use fearless_simd::dispatch;
use glam::{Vec3, Vec4};

const OPACITY_STEPS: u8 = 64;
const TRANSLUCENT: u8 = 0x80;

pub fn pack_rgb([red, green, blue]: [u8; 3]) -> f32 {
    u32::from_be_bytes([0, red, green, blue]) as f32
}

/// `None` for a void.
pub fn unpack_rgb(pixel: f32) -> Option<[u8; 3]> {
    let [_, rgb @ ..] = if is_translucent(pixel) { pixel.to_be_bytes() } else { (pixel as u32).to_be_bytes() };
    (!pixel.is_nan()).then_some(rgb)
}

pub(super) fn is_translucent(pixel: f32) -> bool {
    pixel < 0.0
}

/// `opacity` is up to 1. However small, it makes no void.
pub(super) fn pack_rgba(rgb @ [red, green, blue]: [u8; 3], opacity: f32) -> f32 {
    match (opacity * f32::from(OPACITY_STEPS) + 0.5) as u8 {
        OPACITY_STEPS.. => pack_rgb(rgb),
        steps => f32::from_be_bytes([TRANSLUCENT | steps.max(1), red, green, blue]),
    }
}

impl Raster {
    /// A picture's colours at the overview that suits samples `spacing_m` apart: red, green and blue
    /// from 0 to 255, each times the opacity, and the opacity from 0 to 1.
    pub fn sample_colour(&self, spacing_m: f64, [x, y]: [&[f64]; 2], out: &mut [Vec4], cancel: &Cancel) -> Result<()> {
        let level = self.level_for(spacing_m);
        let surface = &self.surfaces[level];
        let mut cursor = Cursor::new(Reading::Pixels, &self.pyramid, level, cancel);
        let (mut located, mut current, mut corners) = (Located::default(), [i32::MIN; 2], [Vec4::ZERO; 4]);
        for ((x, y), out) in x.chunks(RUN).zip(y.chunks(RUN)).zip(out.chunks_mut(RUN)) {
            cancel.check()?;
            dispatch!(surface.simd, _ => surface.locator.locate(x, y, &mut located))?;
            for (i, colour) in out.iter_mut().enumerate() {
                let cell = [located.cell[0][i], located.cell[1][i]];
                if cell != current {
                    let [_, upper, lower, _] = cursor.stencil(cell)?;
                    (current, corners) = (cell, [upper.y, upper.z, lower.y, lower.z].map(premultiplied));
                }
                let (across, down) = (located.fraction[0][i], located.fraction[1][i]);
                let [upper, lower] = [0, 2].map(|k| corners[k] + (corners[k + 1] - corners[k]) * across);
                *colour = upper + (lower - upper) * down;
            }
        }
        Ok(())
    }
}

/// The form in which colours are mixed, as `sample_colour` gives them.
pub(super) fn premultiplied(pixel: f32) -> Vec4 {
    let steps = if is_translucent(pixel) { pixel.to_be_bytes()[0] & !TRANSLUCENT } else { OPACITY_STEPS };
    let opacity = f32::from(steps) / f32::from(OPACITY_STEPS);
    unpack_rgb(pixel).map_or(Vec4::ZERO, |rgb| Vec3::from_array(rgb.map(f32::from)).extend(1.0) * opacity)
}

/// Rounds and clamps.
pub(super) fn of_premultiplied(colour: Vec4) -> f32 {
    let opacity = colour.w.max(f32::from(OPACITY_STEPS).recip());
    pack_rgba((colour.truncate() / opacity + 0.5).to_array().map(|level| level as u8), opacity)
}
