//! An elevation file laid on a shape.

use super::Band;
use crate::geo::{BATCH, Feet, Shape, TileId};
use crate::raster::{Coverage, Raster, Sample};
use crate::{Cancel, Result};
use glam::{DVec2, DVec3};
use std::sync::Arc;

#[derive(Clone)]
pub struct Elevation {
    pub raster: Arc<Raster>,
    shape: Shape,
    /// The shape's size over that of the file's own body.
    horizontal_scale: f64,
    vertical_scale: f32,
}

impl Elevation {
    pub fn new(raster: Arc<Raster>, shape: Shape, vertical_scale: f64) -> Self {
        let horizontal_scale = match raster.coverage() {
            Coverage::Globe { radii_m } => shape.radius_m() / DVec3::from(radii_m).max_element(),
            Coverage::Region { .. } => 1.0,
        };
        Self { raster, shape, horizontal_scale, vertical_scale: vertical_scale as f32 }
    }

    /// A pixel's width and height on the shape; on a body, at the equator.
    pub fn pixel_m(&self) -> DVec2 {
        DVec2::from(self.raster.pixel_m()) * self.horizontal_scale
    }

    pub fn vertical_scale(&self) -> f32 {
        self.vertical_scale
    }

    /// Writes heights to `out[0]` and gradients to the other three.
    #[inline(always)]
    pub(super) fn sample(&self, band: Band, feet: &Feet, out: &mut [[f32; BATCH]; 4], cancel: &Cancel) -> Result<()> {
        let [x, y] = feet.map_coordinates(&self.shape);
        let mut samples = [Sample::default(); BATCH];
        let spacing_m = band.spacing_m() / self.horizontal_scale;
        self.raster.sample(spacing_m, &x[..feet.len], &y[..feet.len], &mut samples[..feet.len], cancel)?;
        let slope_scale = self.vertical_scale / self.horizontal_scale as f32;
        for (i, sample) in samples.iter().enumerate().take(feet.padded_len()) {
            let up = feet.get(i).up;
            let east = self.shape.east(up).as_vec3();
            let gradient = (east * sample.slope_east + up.as_vec3().cross(east) * sample.slope_north) * slope_scale;
            out[0][i] = sample.height_m * self.vertical_scale;
            [out[1][i], out[2][i], out[3][i]] = gradient.to_array();
        }
        Ok(())
    }

    /// How far the full data can lie from a tile's samples, because pixels fall between them.
    pub(super) fn unresolved_m(&self, tile: TileId, band: Band, cancel: &Cancel) -> Result<f32> {
        let [min, max] = self.footprint(tile);
        let narrowing = if self.shape.is_plane() { 1.0 } else { libm::cos(min.y.abs().max(max.y.abs()).to_radians()) };
        if band.spacing_m() <= (self.pixel_m() * DVec2::new(narrowing.max(0.01), 1.0)).min_element() {
            return Ok(0.0);
        }
        let bounds = self.raster.height_bounds(min.into(), max.into(), cancel)?;
        Ok(bounds.map_or(f32::INFINITY, |[low, high]| (high - low) * self.vertical_scale))
    }

    /// A box of map coordinates that holds the tile.
    fn footprint(&self, tile: TileId) -> [DVec2; 2] {
        let map = |i, j| DVec2::from(self.shape.map_of_foot(&self.shape.foot_of_lattice(tile.lattice_point(i, j, 2))));
        if self.shape.is_plane() {
            return [map(0, 0), map(2, 2)];
        }
        let centre = map(1, 1);
        let (mut min, mut max) = (centre, centre);
        for k in 0..9 {
            let mut point = map(k % 3, k / 3);
            point.x -= 360.0 * libm::round((point.x - centre.x) / 360.0);
            (min, max) = (min.min(point), max.max(point));
        }
        if min.y.abs().max(max.y.abs()) > 89.999_999 {
            (min.x, max.x) = (-180.0, 180.0);
        }
        [min, max]
    }
}
