//! Finds the cell of a level that each map position falls in.
//!
//! The loops have no branches or calls, so that they vectorise.

use super::georeference::{Frame, Georeference, last_pixel};
use super::level::Level;
use super::source::Ellipsoid;
use crate::geo::wrap_longitude;
use crate::{Error, Result};
use glam::{DAffine2, DVec2, Mat2};

/// How many positions are located at once.
pub(super) const RUN: usize = 64;
/// In pixels. A position that rounding puts just outside a region keeps the slope of the edge.
const EDGE_TOLERANCE: f64 = 1e-6;
/// Adding this leaves a number's nearest integer in the low bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// A run of positions, by axis.
pub(super) struct Located {
    pub cell: [[i32; RUN]; 2],
    pub fraction: [[f32; RUN]; 2],
    /// Multiplies the slope along each axis: degrees a metre on a globe, and on a region 1, or 0
    /// where the position is clamped.
    pub slope_factor: [[f32; RUN]; 2],
    /// Room for the four rows of pixels round each cell.
    pub stencils: [[[f32; 4]; RUN]; 4],
}

impl Default for Located {
    fn default() -> Self {
        let floats = [[0.0; RUN]; 2];
        Self { cell: [[0; RUN]; 2], fraction: floats, slope_factor: floats, stencils: [[[0.0; 4]; RUN]; 4] }
    }
}

#[derive(Debug)]
pub(super) struct Locator {
    pub pixel_of_map: DAffine2,
    /// From slopes along columns and rows to slopes along the map's axes.
    pub slope_to_map: Mat2,
    /// The least and greatest pixel coordinates that are sampled.
    pub limits: [DVec2; 2],
    globe: Option<Ellipsoid>,
}

impl Locator {
    pub fn new(georeference: &Georeference, level: &Level) -> Self {
        let shrink = DVec2::from(level.scale).recip();
        let of_full = DAffine2::from_translation(0.5 * shrink - 0.5) * DAffine2::from_scale(shrink);
        let mut pixel_of_map = of_full * georeference.map_of_pixel.inverse();
        let (globe, limits) = match georeference.frame {
            Frame::Globe(ellipsoid) => {
                let end = last_pixel(level.size) + 1.0;
                let meridian = &mut pixel_of_map.translation.x;
                *meridian -= (*meridian / end.x).floor() * end.x;
                (Some(ellipsoid), [DVec2::new(0.0, -1.0), end - DVec2::Y * EDGE_TOLERANCE])
            }
            Frame::Region { rim, .. } => {
                let corners = [-rim, last_pixel(georeference.size) + rim];
                (None, corners.map(|corner| of_full.transform_point2(corner)))
            }
        };
        let slope_to_map = pixel_of_map.matrix2.transpose().as_mat2();
        Self { pixel_of_map, slope_to_map, limits, globe }
    }

    /// Locates up to `RUN` positions.
    #[inline(always)]
    pub fn locate(&self, x: &[f64], y: &[f64], out: &mut Located) -> Result<()> {
        match self.globe {
            Some(ellipsoid) if all_within(x, 180f64.next_down()) && all_within(y, 90.0) => {
                self.on_globe(ellipsoid, x, y, out);
            }
            Some(ellipsoid) => {
                check_positions(x, y)?;
                let (mut lon, mut lat) = ([0.0; RUN], [0.0; RUN]);
                for (i, (&x, &y)) in x.iter().zip(y).enumerate() {
                    (lon[i], lat[i]) = (wrap_longitude(x), y.clamp(-90.0, 90.0));
                }
                self.on_globe(ellipsoid, &lon[..x.len()], &lat, out);
            }
            None => {
                check_positions(x, y)?;
                self.on_region(x, y, out);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn on_region(&self, x: &[f64], y: &[f64], out: &mut Located) {
        let DAffine2 { matrix2, translation } = self.pixel_of_map;
        for axis in 0..2 {
            let (step, origin) = (matrix2.row(axis), translation[axis]);
            let limits = self.limits.map(|limit| limit[axis]);
            for (i, (x, y)) in (0..RUN).zip(x.iter().zip(y)) {
                let pixel = step.x * x + step.y * y + origin;
                let inside = clamp(pixel, limits);
                (out.cell[axis][i], out.fraction[axis][i]) = split(inside);
                let is_inside = (pixel - inside).abs() < EDGE_TOLERANCE;
                out.slope_factor[axis][i] = if is_inside { 1.0 } else { 0.0 };
            }
        }
    }

    #[inline(always)]
    fn on_globe(&self, ellipsoid: Ellipsoid, lon: &[f64], lat: &[f64], out: &mut Located) {
        let DAffine2 { matrix2, translation } = self.pixel_of_map;
        let (turn, row_limits) = (self.limits[1].x, self.limits.map(|limit| limit.y));
        for (i, (lon, lat)) in (0..RUN).zip(lon.iter().zip(lat)) {
            let col = matrix2.x_axis.x * lon + translation.x;
            let col = col + if col < 0.0 { turn } else { 0.0 };
            let col = col - if col >= turn { turn } else { 0.0 };
            let row = clamp(matrix2.y_axis.y * lat + translation.y, row_limits);
            (out.cell[0][i], out.fraction[0][i]) = split(col);
            (out.cell[1][i], out.fraction[1][i]) = split(row);
        }
        // The inverse of `Ellipsoid::metres_per_degree`, in the precision that slopes need.
        let e2 = ellipsoid.eccentricity_squared() as f32;
        let east = ellipsoid.equatorial_m.recip().to_degrees() as f32;
        let north = east / (1.0 - e2);
        for (i, lat) in (0..RUN).zip(&lat[..lon.len()]) {
            // Never quite zero, so that the pole's own slope is finite.
            let cos = sine(((90.0 - lat.abs()) as f32 + 1e-12).to_radians());
            let w2 = 1.0 - e2 * (1.0 - cos * cos);
            let w = w2.sqrt();
            out.slope_factor[0][i] = east * w / cos;
            out.slope_factor[1][i] = north * w * w2;
        }
    }
}

#[inline(always)]
pub(super) fn check_positions(x: &[f64], y: &[f64]) -> Result<()> {
    if all_within(x, f64::MAX) && all_within(y, f64::MAX) {
        return Ok(());
    }
    let bad = x.iter().chain(y).find(|value| !value.is_finite());
    bad.map_or(Ok(()), |value| Err(Error::invalid("a coordinate", value, "finite")))
}

#[inline(always)]
fn all_within(values: &[f64], limit: f64) -> bool {
    values.iter().fold(true, |all, value| all & (value.abs() <= limit))
}

/// Unlike `f64::clamp`, it never gives NaN.
#[inline(always)]
pub(super) fn clamp(value: f64, [low, high]: [f64; 2]) -> f64 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}

/// The floor and what is left. Baseline x86-64 has no instruction for `floor`.
#[inline(always)]
fn split(pixel: f64) -> (i32, f32) {
    let nearest = (pixel + ROUNDER) - ROUNDER;
    let floor = nearest - if nearest > pixel { 1.0 } else { 0.0 };
    ((floor + ROUNDER).to_bits() as i32, (pixel - floor) as f32)
}

/// The Taylor series, good to 4 parts in a million up to a right angle.
#[inline(always)]
fn sine(angle: f32) -> f32 {
    let terms = [-1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    angle * terms.iter().fold(1.0 / 362_880.0, |sum, term| sum * (angle * angle) + term)
}
