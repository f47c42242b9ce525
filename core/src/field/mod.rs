//! Height, slope, water and cover at any position and band, from an elevation file, a seed or both.
//!
//! A sample depends only on its position and the band, bit for bit, whatever the batch, thread or
//! processor. That is what lets neighbouring tiles, made apart, share their edges.

mod build;
mod cells;
mod dual;
mod elevation;
mod ladder;
mod landform;
mod lanes;
mod layer;
mod nodes;
mod noise;
mod recipe;
mod schedule;
#[cfg(feature = "gpu")]
mod staging;
mod steps;
mod sums;
pub mod water;
mod weather;
#[cfg(feature = "gpu")]
mod wgsl;

pub use build::Blueprint;
pub use cells::Dice;
pub use elevation::Elevation;
pub use ladder::FINEST_CELL_M;
pub use lanes::SimdLevel;
pub use layer::Layer;
pub use recipe::Recipe;
pub use weather::{Cover, NO_WATER_M, POLAR_CHILL, Weather};
#[cfg(feature = "gpu")]
pub(crate) use {staging::Staged, sums::CARRIED, wgsl::Program};

use crate::geo::{Foot, Shape, TileId};
use crate::{Cancel, Result};
use landform::Landform;
use schedule::Schedule;
use std::sync::{Mutex, OnceLock, PoisonError};
use steps::Step;
use water::{Climate, Drainage, Land};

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
    /// At or below the height where the ground is dry.
    pub water_level_m: &'a [f32],
    /// The level less the height, held to a little below zero so that it blends well between bands.
    pub depth_m: &'a [f32],
    /// As `Cover::from_texel` takes it.
    pub cover: [&'a [f32]; 4],
    runoff: &'a [f32],
}

pub struct Field {
    shape: Shape,
    elevation: Option<Elevation>,
    landform: Landform,
    weather: Weather,
    /// With none, water is the plain sea.
    climate: Option<Climate>,
    drainage: OnceLock<Drainage>,
    draining: Mutex<()>,
    simd: SimdLevel,
    #[cfg(feature = "gpu")]
    program: OnceLock<Program>,
}

/// Fixed-point units a metre: the body just fits in 32 bits, which is 3 mm on the Earth.
fn units_per_m(shape: &Shape) -> f64 {
    2e9 / shape.radius_m()
}

impl Field {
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

    /// Whether a sample of the finest band would not have to wait for the drainage graph.
    pub fn is_prepared(&self) -> bool {
        self.climate.is_none() || self.drainage.get().is_some()
    }

    /// The first call builds the graph, and others wait for it. `None` on a body with no rivers.
    pub fn drainage(&self, cancel: &Cancel) -> Result<Option<&Drainage>> {
        let Some(climate) = self.climate.filter(|_| !self.is_prepared()) else { return Ok(self.drainage.get()) };
        let _building = self.draining.lock().unwrap_or_else(PoisonError::into_inner);
        if self.drainage.get().is_none() {
            let land = |band: Band, feet: &[Foot]| {
                let mut land = Vec::with_capacity(feet.len());
                Schedule::new(self, band, None, false, cancel).scattered(feet, &mut |samples| {
                    let at = |i: usize| Land {
                        height_m: samples.height_m[i],
                        unresolved_m: samples.unresolved_m[i],
                        moisture: samples.runoff[i],
                    };
                    land.extend((0..samples.height_m.len()).map(at));
                })?;
                Ok(land)
            };
            let drainage = Drainage::build(&self.shape, climate, &land, cancel)?;
            self.drainage.get_or_init(|| drainage);
        }
        Ok(self.drainage.get())
    }

    /// The octaves of noise and the layers of craters in a band.
    pub fn work(&self, band: Band) -> [usize; 2] {
        let plan = self.landform.plan(band);
        let steps = plan.broad.iter().chain(plan.fine(false)).map(|&index| &self.landform.steps[index as usize]);
        [
            steps.clone().filter(|step| matches!(step, Step::Swell(_) | Step::Octave(_))).count(),
            steps.filter(|step| matches!(step, Step::Craters(_))).count(),
        ]
    }

    /// Samples scattered feet. `take` gets them in order, a batch at a time.
    pub fn sample(&self, band: Band, feet: &[Foot], cancel: &Cancel, take: &mut dyn FnMut(Samples)) -> Result<()> {
        self.schedule(band, false, cancel)?.scattered(feet, take)
    }

    /// Samples the corners of `cells` by `cells` cells over a tile, row by row. This is the ground as
    /// it is drawn, with any cosmetic roughness.
    pub fn sample_grid(
        &self,
        band: Band,
        tile: TileId,
        cells: usize,
        cancel: &Cancel,
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        let all: Vec<usize> = (0..=cells).collect();
        self.sample_lines(band, tile, cells, [&all, &all], cancel, take)
    }

    /// `sample_grid` where some columns and rows cross. Each list is in rising order.
    pub fn sample_lines(
        &self,
        band: Band,
        tile: TileId,
        cells: usize,
        lines: [&[usize]; 2],
        cancel: &Cancel,
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        self.schedule(band, true, cancel)?.grid(tile, cells, lines, take)
    }

    /// How far the elevation file's full data can lie from a tile's samples of a band.
    pub fn unresolved_data_m(&self, band: Band, tile: TileId, cancel: &Cancel) -> Result<f32> {
        self.elevation.as_ref().map_or(Ok(0.0), |elevation| elevation.unresolved_m(tile, band, cancel))
    }

    fn schedule<'a>(&'a self, band: Band, is_drawn: bool, cancel: &'a Cancel) -> Result<Schedule<'a>> {
        let drainage =
            if self.climate.is_some() && Drainage::shows_in(&self.shape, band) { self.drainage(cancel)? } else { None };
        Ok(Schedule::new(self, band, drainage, is_drawn, cancel))
    }

    /// What `Weather::finish` needs to know of a band.
    fn band_numbers(&self, band: Band) -> [f32; weather::BAND_NUMBERS] {
        let curvature = if self.shape.is_plane() { 0.0 } else { (1.0 / self.shape.radius_m()) as f32 };
        let (rest_m, last) = (self.landform.plan(band).rest_m, [curvature, -1.0 - 0.06 * band.cell_m as f32]);
        std::array::from_fn(|k| rest_m.get(k).copied().unwrap_or_else(|| last[k - rest_m.len()]))
    }
}
