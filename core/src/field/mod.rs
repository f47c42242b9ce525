//! Height and slope at any position and band, from an elevation file, a seed or both.
//!
//! A sample depends only on its position and the band, bit for bit, whatever the batch, thread or
//! processor. That is what lets neighbouring tiles, made apart, share their edges.

mod cells;
mod craters;
mod dual;
mod elevation;
mod landform;
mod lanes;
mod noise;
mod recipe;

pub use cells::Dice;
pub use elevation::Elevation;
pub use lanes::SimdLevel;
pub use recipe::{FINEST_CELL_M, Recipe};

use crate::geo::{BATCH, Feet, Foot, Shape, TileId};
use crate::{Cancel, Result};
use dual::Dual;
use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use landform::{Cut, Ground, Landform};
use lanes::{Lanes, Vectors};

/// How much detail to include: all that a mesh with cells of this size, shaded at twice that
/// resolution, can show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub cell_m: f64,
}

impl Band {
    pub const FINEST: Self = Self { cell_m: 0.0 };

    fn spacing_m(self) -> f64 {
        self.cell_m / 2.0
    }
}

/// The field at some feet, one array a quantity.
#[derive(Clone, Copy, Debug)]
pub struct Samples<'a> {
    pub height_m: &'a [f32],
    /// Unit normals along the body's axes.
    pub normal: [&'a [f32]; 3],
    /// A bound on how far finer generated detail moves each height.
    pub unresolved_m: &'a [f32],
}

pub struct Field {
    shape: Shape,
    elevation: Option<Elevation>,
    landform: Option<Landform>,
    simd: SimdLevel,
}

/// Fixed-point units a metre: the body just fits in 32 bits, which is 3 mm on the Earth.
fn units_per_m(shape: &Shape) -> f64 {
    2e9 / shape.radius_m()
}

impl Field {
    pub fn generated(shape: Shape, recipe: Recipe, seed: u64) -> Self {
        let landform = Landform::generated(recipe, seed, &shape, units_per_m(&shape));
        Self { shape, elevation: None, landform: Some(landform), simd: SimdLevel::default() }
    }

    /// `detail` is a recipe and a seed for features smaller than the file's pixels.
    pub fn measured(
        shape: Shape,
        elevation: Elevation,
        detail: Option<(Recipe, u64)>,
        sea_level_m: Option<f32>,
    ) -> Self {
        let pixel_m = elevation.pixel_m().max_element();
        let landform = detail
            .map(|(recipe, seed)| Landform::detail(recipe, seed, &shape, units_per_m(&shape), pixel_m, sea_level_m));
        Self { shape, elevation: Some(elevation), landform, simd: SimdLevel::default() }
    }

    /// Runs on another instruction set. No result changes.
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn elevation(&self) -> Option<&Elevation> {
        self.elevation.as_ref()
    }

    /// The octaves of noise and the layers of craters that one sample of a band costs.
    pub fn work(&self, band: Band) -> [usize; 2] {
        self.landform.as_ref().map_or([0, 0], |landform| landform.work(band))
    }

    /// Samples scattered feet. `take` gets them in order, a batch at a time.
    pub fn sample(&self, band: Band, feet: &[Foot], cancel: &Cancel, take: &mut dyn FnMut(Samples)) -> Result<()> {
        let (cut, mut batch) = (self.cut(band), Feet::default());
        feet.chunks(BATCH).try_for_each(|feet| {
            batch.len = feet.len();
            feet.iter().enumerate().for_each(|(i, foot)| batch.set(i, *foot));
            self.sample_batch(band, &cut, &batch, cancel, take)
        })
    }

    /// Samples the corners of `cells` by `cells` cells over a tile, row by row.
    pub fn sample_grid(
        &self,
        band: Band,
        tile: TileId,
        cells: usize,
        cancel: &Cancel,
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        let side = cells + 1;
        let [u, v, normal] = tile.axes();
        let along = |axis: usize| -> Vec<f64> {
            (0..side).map(|i| self.shape.unwarp(axis, tile.lattice_point(i, i, cells)[axis])).collect()
        };
        let (columns, rows) = (along(u), along(v));
        let face = self.shape.unwarp(normal, tile.lattice_point(0, 0, 1)[normal]);
        let (cut, mut batch) = (self.cut(band), Feet::default());
        let (mut column, mut row) = (0, 0);
        while row < side {
            cancel.check()?;
            batch.len = 0;
            while row < side && batch.len < BATCH {
                let run = (side - column).min(BATCH - batch.len);
                batch.point[u][batch.len..][..run].copy_from_slice(&columns[column..][..run]);
                batch.point[v][batch.len..][..run].fill(rows[row]);
                batch.len += run;
                (column, row) = ((column + run) % side, row + (column + run) / side);
            }
            batch.point[normal].fill(face);
            dispatch!(self.simd.0, _ => batch.wrap_onto(&self.shape));
            self.sample_batch(band, &cut, &batch, cancel, take)?;
        }
        Ok(())
    }

    /// How far the elevation file's full data can lie from a tile's samples of a band.
    pub fn unresolved_data_m(&self, band: Band, tile: TileId, cancel: &Cancel) -> Result<f32> {
        self.elevation.as_ref().map_or(Ok(0.0), |elevation| elevation.unresolved_m(tile, band, cancel))
    }

    fn cut(&self, band: Band) -> Cut {
        self.landform.as_ref().map(|landform| landform.cut(band)).unwrap_or_default()
    }

    fn sample_batch(
        &self,
        band: Band,
        cut: &Cut,
        feet: &Feet,
        cancel: &Cancel,
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        let mut surface = [[0.0; BATCH]; 4];
        let mut unresolved_m = [0.0; BATCH];
        if let Some(elevation) = &self.elevation {
            dispatch!(self.simd.0, _ => elevation.sample(band, feet, &mut surface, cancel))?;
        }
        dispatch!(self.simd.0, simd => self.finish_batch(simd, cut, feet, &mut surface, &mut unresolved_m));
        let [height_m, x, y, z] = surface.each_ref().map(|values| &values[..feet.len]);
        take(Samples { height_m, normal: [x, y, z], unresolved_m: &unresolved_m[..feet.len] });
        Ok(())
    }

    /// The SIMD schedule. `surface` holds measured heights and gradients, and leaves with the final
    /// heights and normals.
    #[inline(always)]
    fn finish_batch<S: Simd>(
        &self,
        simd: S,
        cut: &Cut,
        feet: &Feet,
        surface: &mut [[f32; BATCH]; 4],
        unresolved_m: &mut [f32; BATCH],
    ) {
        // Adding this leaves a number, rounded to a whole one, in the low bits of an f64.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let units_per_m = units_per_m(&self.shape);
        let mut fixed = [[0; BATCH]; 3];
        let mut ups = [[0.0; BATCH]; 3];
        for axis in 0..3 {
            for i in 0..feet.padded_len() {
                fixed[axis][i] = (feet.point[axis][i] * units_per_m + ROUNDER).to_bits() as u32;
                ups[axis][i] = feet.up[axis][i] as f32;
            }
        }
        let lanes = Vectors(simd);
        let curvature = if self.shape.is_plane() { 0.0 } else { (1.0 / self.shape.radius_m()) as f32 };
        for start in (0..feet.len).step_by(S::f32s::LEN) {
            let at = start..start + S::f32s::LEN;
            let position: [S::u32s; 3] = load(simd, &fixed, start);
            let up: [S::f32s; 3] = load(simd, &ups, start);
            let value = S::f32s::from_slice(simd, &surface[0][at.clone()]);
            let measured = Dual { value, gradient: load(simd, &surface[1..], start) };
            let ground = match &self.landform {
                Some(landform) => landform.at(lanes, cut, position, up, measured),
                None => Ground { height: measured, unresolved_m: lanes.splat(0.0) },
            };
            let [x, y, z] = normal(lanes, ground.height, up, curvature);
            for (out, value) in surface.iter_mut().zip([ground.height.value, x, y, z]) {
                // Processors disagree on the sign of the least of two zeros. Adding zero drops it.
                (value + 0.0).store_slice(&mut out[at.clone()]);
            }
            ground.unresolved_m.store_slice(&mut unresolved_m[at]);
        }
    }
}

#[inline(always)]
fn load<S: Simd, V: SimdBase<S>>(simd: S, axes: &[[V::Element; BATCH]], start: usize) -> [V; 3] {
    [
        V::from_slice(simd, &axes[0][start..start + V::LEN]),
        V::from_slice(simd, &axes[1][start..start + V::LEN]),
        V::from_slice(simd, &axes[2][start..start + V::LEN]),
    ]
}

#[inline(always)]
fn normal<L: Lanes>(lanes: L, height: Dual<L>, up: [L::F; 3], curvature: f32) -> [L::F; 3] {
    let [x, y, z] = height.gradient;
    // Raised ground is stretched, which flattens its slopes. The gradient's part along `up` is not a slope.
    let along = lanes.max(height.value * curvature + 1.0, lanes.splat(0.01)) + lanes.dot(height.gradient, up);
    let tilted = [up[0] * along - x, up[1] * along - y, up[2] * along - z];
    let scale = lanes.splat(1.0) / lanes.sqrt(lanes.dot(tilted, tilted));
    [tilted[0] * scale, tilted[1] * scale, tilted[2] * scale]
}
