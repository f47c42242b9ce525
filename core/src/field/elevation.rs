//! An elevation file's ground on a shape.

use super::Band;
use super::batch::Row;
use super::warp::{Warp, Warped};
use crate::geo::{BATCH, Ball, Feet, TileId, wrap_longitude};
use crate::raster::{Raster, Sample, Sampler};
use crate::{Cancel, Result};
use glam::{DVec2, Vec2};
use std::sync::Arc;

#[derive(Clone)]
pub struct Elevation {
    pub raster: Arc<Raster>,
    pub(super) warp: Warp,
    vertical_scale: f32,
}

impl Elevation {
    pub(crate) fn new(warp: Warp, vertical_scale: f64) -> Self {
        Self { raster: warp.raster.clone(), warp, vertical_scale: vertical_scale as f32 }
    }

    /// A pixel's width and height on the shape; on a globe, at the equator.
    pub fn pixel_m(&self) -> DVec2 {
        self.warp.pixel_m()
    }

    pub fn vertical_scale(&self) -> f32 {
        self.vertical_scale
    }

    /// Holds every foot that lies on the file.
    pub fn ball(&self) -> Ball {
        self.warp.ball
    }

    pub(super) fn reader<'a>(&'a self, band: Band, cancel: &'a Cancel) -> Reader<'a> {
        let sampler = self.raster.sampler(band.spacing_m() / self.warp.scale, cancel);
        Reader { elevation: self, sampler, warped: Warped::default(), samples: [Sample::default(); BATCH] }
    }

    /// Whether no pixel falls between a tile's samples of a band.
    pub(super) fn is_resolved(&self, tile: TileId, band: Band) -> bool {
        let [min, max] = self.footprint(tile);
        let narrows = !self.warp.shape().is_plane() && self.warp.narrows();
        let narrowing = if narrows { libm::cos(min.y.abs().max(max.y.abs()).to_radians()) } else { 1.0 };
        band.spacing_m() <= (self.pixel_m() * DVec2::new(narrowing.max(0.01), 1.0)).min_element()
    }

    /// How far the full data can lie from a tile's samples, because pixels fall between them.
    pub(super) fn unresolved_m(&self, tile: TileId, band: Band, cancel: &Cancel) -> Result<f32> {
        if self.is_resolved(tile, band) {
            return Ok(0.0);
        }
        let Some([min, max]) = self.shifted_footprint(tile) else { return Ok(f32::INFINITY) };
        let bounds = self.raster.height_bounds(min.into(), max.into(), cancel)?;
        Ok(bounds.map_or(f32::INFINITY, |[low, high]| (high - low) * self.vertical_scale))
    }

    /// Bounds on the full data under a tile, or `None` if that would read too much.
    pub(crate) fn heights_m(&self, tile: TileId, cancel: &Cancel) -> Result<Option<[f32; 2]>> {
        let Some([min, max]) = self.shifted_footprint(tile).or_else(|| self.warp.box_round(tile)) else {
            return Ok(None);
        };
        let bounds = self.raster.height_bounds(min.into(), max.into(), cancel)?;
        Ok(bounds.map(|bounds| bounds.map(|height_m| height_m * self.vertical_scale)))
    }

    fn shifted_footprint(&self, tile: TileId) -> Option<[DVec2; 2]> {
        let [min, max] = self.footprint(tile);
        Some([self.warp.shifted(min)?, self.warp.shifted(max)?])
    }

    /// A box of the world's map coordinates that holds the tile.
    fn footprint(&self, tile: TileId) -> [DVec2; 2] {
        let shape = self.warp.shape();
        let places = shape.nine_feet(tile).map(|foot| DVec2::from(shape.map_of_foot(&foot)));
        if shape.is_plane() {
            return [places[0], places[8]];
        }
        let centre = places[4];
        let (mut min, mut max) = (centre, centre);
        for mut point in places {
            let east = point.x - centre.x;
            point.x += wrap_longitude(east) - east;
            (min, max) = (min.min(point), max.max(point));
        }
        if min.y.abs().max(max.y.abs()) > 89.999_999 {
            (min.x, max.x) = (-180.0, 180.0);
        }
        [min, max]
    }
}

/// Samples one band, a batch at a time.
pub(super) struct Reader<'a> {
    elevation: &'a Elevation,
    sampler: Sampler<'a>,
    warped: Warped,
    samples: [Sample; BATCH],
}

impl Reader<'_> {
    /// Writes heights to `out[0]` and gradients to the other three.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn read(&mut self, feet: &Feet, out: &mut [Row; 4]) -> Result<()> {
        let Self {
            elevation: &Elevation { ref warp, vertical_scale, .. },
            ref mut sampler,
            ref mut warped,
            ref mut samples,
        } = *self;
        let slope_scale = vertical_scale / warp.locate(feet, warped);
        sampler.sample(&warped.x[..feet.len], &warped.y[..feet.len], &mut samples[..feet.len])?;
        for (i, sample) in samples[..feet.padded_len()].iter().enumerate() {
            let gradient = warped.gradient(i, Vec2::new(sample.slope_east, sample.slope_north)) * slope_scale;
            out[0][i] = sample.height_m * vertical_scale;
            [out[1][i], out[2][i], out[3][i]] = gradient.to_array();
        }
        Ok(())
    }
}
