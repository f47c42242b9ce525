//! How much of a layer shows over what lies under it.
//!
//! It fades inside its outer edges. At a void it fades outside the data, over the void's own fill, so
//! that no measured height beside a void is changed and a small void never shows a coarser layer.

use super::cache::{Block, Layer};
use super::cursor::Reading;
use super::grid::{Grid, Window};
use super::pyramid::Pyramid;
use super::{Raster, Sample};
use crate::{Cancel, Result};
use glam::{DVec2, Vec2};
use std::sync::Arc;

/// Voids are measured at the level where the feather is at most this many pixels.
const FEATHER_PIXELS: f64 = 8.0;
/// The surface through the depths stays under this wherever there is data.
const CLEARANCE: f32 = 1.0;
/// Depths stop here, where every cell that they shape is past the feather.
const MAX_DEPTH: i32 = FEATHER_PIXELS as i32 + 3;
const WIDEST_LOOK_PIXELS: f64 = 256.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feather {
    pub width_m: f64,
    /// The first and last column, and the first and last row.
    pub edges: [[Edge; 2]; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    /// Over the feather inside it.
    Fades,
    /// Within half a pixel outside it, so that neither its own samples nor a neighbour's change.
    Stops,
    /// Over the pixel between its outermost samples and a neighbour's.
    Bridges,
    /// It reaches a little way under a neighbour, so that nothing shows between them.
    GoesUnder,
    None,
}

/// The farthest that a layer shows outside its edges, in pixels.
pub const MAX_OUTSET: f64 = 2.0;

/// From 0 to 1, with its change for a metre along the map's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weight {
    pub share: f32,
    pub slope: Vec2,
}

impl Weight {
    pub const WHOLE: Self = Self { share: 1.0, slope: Vec2::ZERO };

    /// A smooth step as `t` goes from 0 to 1.
    fn rising(t: f32, slope: Vec2) -> Self {
        let t = t.clamp(0.0, 1.0);
        Self { share: t * t * (3.0 - 2.0 * t), slope: slope * (6.0 * t * (1.0 - t)) }
    }

    fn times(self, other: Self) -> Self {
        Self { share: self.share * other.share, slope: self.slope * other.share + other.slope * self.share }
    }
}

impl Raster {
    /// Whether a place of its map lies inside its edges.
    pub fn holds(&self, place: [f64; 2]) -> bool {
        let locator = &self.surfaces[0].locator;
        let pixel = locator.pixel_of_map.transform_point2(place.into());
        self.georeference.is_globe() || pixel.cmpge(locator.limits[0]).all() && pixel.cmple(locator.limits[1]).all()
    }

    /// The weight that the outer edges alone give each position. It reads nothing.
    pub fn edge_weights(&self, feather: Feather, x: &[f64], y: &[f64], out: &mut [Weight]) {
        out.fill(Weight::WHOLE);
        if self.georeference.is_globe() {
            return;
        }
        let locator = &self.surfaces[0].locator;
        for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (width, outset) = match (feather.edges[axis][end], feather.width_m / self.pixel_m()[axis]) {
                (Edge::None, _) => continue,
                (Edge::Stops, _) => (0.49, 0.495),
                (Edge::Bridges, _) => (0.98, 0.99),
                (Edge::GoesUnder, _) => (0.5, MAX_OUTSET),
                // With no feather, the edge is a cliff just outside the outermost samples.
                (Edge::Fades, width) if width < 1e-3 => (1e-3, 2e-3),
                (Edge::Fades, width) => (width, 0.0),
            };
            let inwards = [1.0, -1.0][end];
            let step = locator.pixel_of_map.matrix2.row(axis) * inwards;
            let origin = (locator.pixel_of_map.translation[axis] - locator.limits[end][axis]) * inwards + outset;
            for ((weight, &x), &y) in out.iter_mut().zip(x).zip(y) {
                let inset = step.dot(DVec2::new(x, y)) + origin;
                if inset < width {
                    *weight = weight.times(Weight::rising((inset / width) as f32, (step / width).as_vec2()));
                }
            }
        }
    }

    /// Takes the voids out of `out`, as samples `spacing_m` apart see them.
    pub fn weigh_voids(
        &self,
        spacing_m: f64,
        feather: Feather,
        [x, y]: [&[f64]; 2],
        out: &mut [Weight],
        cancel: &Cancel,
    ) -> Result<()> {
        let level = self.void_level(spacing_m, feather);
        let per_pixel = (self.surfaces[level].pixel_m / feather.width_m).clamp(1.0 / FEATHER_PIXELS, 1.0) as f32;
        let mut depths = vec![Sample::default(); out.len()];
        self.sampler_of(Reading::VoidDepths, level, cancel).sample(x, y, &mut depths)?;
        for (weight, depth) in out.iter_mut().zip(depths).filter(|(_, depth)| depth.height_m > CLEARANCE) {
            let slope = Vec2::new(depth.slope_east, depth.slope_north) * -per_pixel;
            *weight = weight.times(Weight::rising(1.0 - (depth.height_m - CLEARANCE) * per_pixel, slope));
        }
        Ok(())
    }

    /// Passes only if the weight is 1 all over a box of the map. One that is too large to look through fails.
    pub fn is_whole_in(
        &self,
        [min, max]: [DVec2; 2],
        spacing_m: f64,
        feather: Feather,
        cancel: &Cancel,
    ) -> Result<bool> {
        let (x, y, mut corners) = ([min.x, max.x, min.x, max.x], [min.y, min.y, max.y, max.y], [Weight::WHOLE; 4]);
        self.edge_weights(feather, &x, &y, &mut corners);
        let level = self.void_level(spacing_m, feather);
        let pixels =
            [0, 1, 2, 3].map(|k| self.surfaces[level].locator.pixel_of_map.transform_point2([x[k], y[k]].into()));
        let [least, most] = [DVec2::min, DVec2::max].map(|pick| pixels.into_iter().fold(pixels[0], pick));
        if corners != [Weight::WHOLE; 4] || (most - least).max_element() > WIDEST_LOOK_PIXELS {
            return Ok(false);
        }
        let stencils = Window::from_ranges(|axis| least[axis].floor() as i32 - 1..most[axis].floor() as i32 + 3);
        Ok(!self.pyramid.raw_window(level, stencils, cancel)?.has_voids())
    }

    fn void_level(&self, spacing_m: f64, feather: Feather) -> usize {
        let is_too_fine = |level: &usize| self.surfaces[*level].pixel_m * FEATHER_PIXELS < 0.999 * feather.width_m;
        let last = self.surfaces.len() - 1;
        (self.level_for(spacing_m)..last).find(|level| !is_too_fine(level)).unwrap_or(last)
    }
}

/// Each pixel's distance from the nearest data, in pixels.
pub(super) fn void_depths(pyramid: &Pyramid, level: usize, index: [i32; 2], cancel: &Cancel) -> Result<Arc<Block>> {
    pyramid.cache.get_or_build((Layer::Weight(level), index), cancel, || {
        let window = pyramid.levels[level].block_window(index);
        if !pyramid.raw_block(level, index, cancel)?.has_voids {
            return Ok(Grid { window, values: vec![0.0; window.area()] });
        }
        let mut around = pyramid.raw_window(level, window.padded(MAX_DEPTH), cancel)?;
        let limit = MAX_DEPTH as f32;
        for row in around.values.chunks_mut(around.window.width()) {
            let mut run = limit;
            for pixel in row.iter_mut() {
                run = if pixel.is_nan() { run + 1.0 } else { 0.0 };
                *pixel = run;
            }
            for pixel in row.iter_mut().rev() {
                run = pixel.min(run + 1.0);
                *pixel = run * run;
            }
        }
        let mut values = vec![limit * limit; window.area()];
        for down in -MAX_DEPTH..=MAX_DEPTH {
            let mut shifted = window;
            (shifted.start[1], shifted.end[1]) = (window.start[1] + down, window.end[1] + down);
            for (least, across) in values.chunks_mut(window.width()).zip(around.rows_of(shifted)) {
                least
                    .iter_mut()
                    .zip(across)
                    .for_each(|(least, across)| *least = least.min(across + (down * down) as f32));
            }
        }
        values.iter_mut().for_each(|squared| *squared = squared.sqrt());
        Ok(Grid { window, values })
    })
}
