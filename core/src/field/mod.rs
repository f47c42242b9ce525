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
mod nodes;
mod noise;
mod recipe;
mod schedule;
#[cfg(feature = "gpu")]
mod staging;
mod steps;
#[cfg(feature = "gpu")]
mod wgsl;

pub use cells::Dice;
pub use elevation::Elevation;
pub use lanes::SimdLevel;
pub use recipe::{FINEST_CELL_M, Recipe};
#[cfg(feature = "gpu")]
pub(crate) use {staging::Staged, steps::CARRIED, wgsl::Program};

use crate::geo::{Foot, Shape, TileId};
use crate::{Cancel, Result};
use landform::Landform;
use schedule::Schedule;
use steps::Step;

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
    landform: Landform,
    simd: SimdLevel,
    #[cfg(feature = "gpu")]
    program: std::sync::OnceLock<Program>,
}

/// Fixed-point units a metre: the body just fits in 32 bits, which is 3 mm on the Earth.
fn units_per_m(shape: &Shape) -> f64 {
    2e9 / shape.radius_m()
}

impl Field {
    pub fn generated(shape: Shape, recipe: Recipe, seed: u64) -> Self {
        let landform = Landform::generated(recipe, seed, &shape, units_per_m(&shape));
        Self::new(shape, None, landform)
    }

    /// `detail` is a recipe and a seed for features smaller than the file's pixels.
    pub fn measured(
        shape: Shape,
        elevation: Elevation,
        detail: Option<(Recipe, u64)>,
        sea_level_m: Option<f32>,
    ) -> Self {
        let pixel_m = elevation.pixel_m().max_element();
        let landform = detail.map_or_else(Landform::none, |(recipe, seed)| {
            Landform::detail(recipe, seed, &shape, units_per_m(&shape), pixel_m, sea_level_m)
        });
        Self::new(shape, Some(elevation), landform)
    }

    fn new(shape: Shape, elevation: Option<Elevation>, landform: Landform) -> Self {
        Self {
            shape,
            elevation,
            landform,
            simd: SimdLevel::default(),
            #[cfg(feature = "gpu")]
            program: std::sync::OnceLock::new(),
        }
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

    /// The octaves of noise and the layers of craters in a band.
    pub fn work(&self, band: Band) -> [usize; 2] {
        let plan = self.landform.plan(band);
        let steps = plan.broad.iter().chain(&plan.fine).map(|&index| &self.landform.steps[index as usize]);
        [
            steps.clone().filter(|step| matches!(step, Step::Octave(_))).count(),
            steps.filter(|step| matches!(step, Step::Craters(_))).count(),
        ]
    }

    /// Samples scattered feet. `take` gets them in order, a batch at a time.
    pub fn sample(&self, band: Band, feet: &[Foot], cancel: &Cancel, take: &mut dyn FnMut(Samples)) -> Result<()> {
        Schedule::new(self, band, cancel).scattered(feet, take)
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
        Schedule::new(self, band, cancel).grid(tile, cells, lines, take)
    }

    /// How far the elevation file's full data can lie from a tile's samples of a band.
    pub fn unresolved_data_m(&self, band: Band, tile: TileId, cancel: &Cancel) -> Result<f32> {
        self.elevation.as_ref().map_or(Ok(0.0), |elevation| elevation.unresolved_m(tile, band, cancel))
    }

    fn curvature(&self) -> f32 {
        if self.shape.is_plane() { 0.0 } else { (1.0 / self.shape.radius_m()) as f32 }
    }
}
