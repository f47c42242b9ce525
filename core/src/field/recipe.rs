//! The few numbers that describe generated ground, and the ladder of octaves that they spell out.

use super::cells::{Cells, Dice};
use super::craters::{Craters, RIM_DIAMETER};
use super::noise::Noise;
use super::steps::{Octave, Step};
use crate::geo::Shape;
use libm::pow;

/// Generated ground has no feature finer than this.
pub const FINEST_CELL_M: f64 = 0.6;

/// Crater layers in each size class.
const LAYERS_PER_RUNG: usize = 2;

/// Sizes are metres on any body, so a small one is not a shrunken large one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    /// The height scale of the broadest swells.
    pub swell_m: f64,
    /// How far basins (oceans, maria) lie below the rest.
    pub basin_m: f64,
    /// From -1 to 1: more is more basin.
    pub basin_share: f64,
    pub hills_m: f64,
    pub mountains_m: f64,
    /// The slope that the finest octaves give to all ground.
    pub roughness: f64,
    /// From 0 to 1.
    pub crater_density: f64,
    pub largest_crater_m: f64,
    /// The diameter past which craters grow wide and flat rather than deep.
    pub complex_crater_m: f64,
}

impl Recipe {
    /// The same ground with every height multiplied by `factor`, at about the same slopes.
    pub fn scaled(self, factor: f64) -> Self {
        Self {
            swell_m: self.swell_m * factor,
            basin_m: self.basin_m * factor,
            hills_m: self.hills_m * factor,
            mountains_m: self.mountains_m * factor,
            complex_crater_m: self.complex_crater_m * factor.sqrt(),
            ..self
        }
    }
}

/// A step, and its size as the number of times that a root tile's side is halved.
pub struct Rung {
    pub halvings: u32,
    pub step: Step,
}

/// How the first octaves add to the mask, the belt line and the ruggedness. Every band has them.
pub const MASKS: [[f32; 3]; 5] =
    [[1.0, 0.0, 0.3], [1.0, 1.0, 0.0], [1.0, 0.4, -0.8], [1.0, 0.18, 0.6], [0.0, 0.1, -0.4]];
/// The octaves that shape the edges of basins.
pub const BASIN_OCTAVES: u32 = 9;

/// How often a root tile's side is halved to reach the finest cells.
pub fn finest_halvings(shape: &Shape) -> u32 {
    (0..29).find(|&halvings| shape.cell_m(0, 1 << halvings) <= FINEST_CELL_M).unwrap_or(29)
}

/// Coarse to fine. Sizes line up with the levels' cells, so that each level gains one whole octave.
/// `data_m` is the pixel of an elevation file that supplies everything coarser.
pub fn ladder(recipe: &Recipe, shape: &Shape, units_per_m: f64, data_m: Option<f64>, seed: u64) -> Vec<Rung> {
    let curvature = if shape.is_plane() { 0.0 } else { 1.0 / shape.radius_m() };
    let dice = &mut Dice(seed);
    let mut cells = |size_m: f64| Cells::new(size_m * (1.1 + 0.09 * dice.signed()), units_per_m, dice);
    let mut rungs = Vec::new();
    for halvings in 1..=finest_halvings(shape).max(MASKS.len() as u32) {
        let size_m = shape.cell_m(0, 1 << halvings);
        if data_m.is_none_or(|data_m| size_m < 1.5 * data_m) {
            let swell = if data_m.is_some() { 0.0 } else { pow(0.5, 0.72 * f64::from(halvings - 1)) };
            let [mask, line, rugged] =
                MASKS.get(halvings as usize - 1).filter(|_| data_m.is_none()).copied().unwrap_or_default();
            let octave = Octave {
                noise: Noise::new(cells(size_m)),
                height_m: (recipe.swell_m * swell + recipe.roughness * size_m / (1.0 + size_m / 6.0)) as f32,
                hills_m: spectrum(recipe.hills_m, 0.22, size_m) as f32,
                ridges_m: spectrum(recipe.mountains_m, 0.26, size_m) as f32,
                basin: if halvings <= BASIN_OCTAVES { swell as f32 } else { 0.0 },
                masks: [mask * swell as f32, line, rugged],
            };
            rungs.push(Rung { halvings, step: Step::Octave(octave) });
        }
        let diameter_m = size_m * RIM_DIAMETER;
        let largest_m = data_m.map_or(f64::INFINITY, |data_m| 3.0 * data_m).min(recipe.largest_crater_m);
        if recipe.crater_density > 0.0 && halvings > 1 && (FINEST_CELL_M..=largest_m).contains(&diameter_m) {
            let complexity = pow(diameter_m / recipe.complex_crater_m, 0.8);
            let (depth_m, flatness) = (0.21 * diameter_m / (1.0 + complexity), complexity / (1.0 + complexity));
            for _ in 0..LAYERS_PER_RUNG {
                let layer = Craters::new(cells(size_m), curvature, depth_m, flatness, recipe.crater_density);
                rungs.push(Rung { halvings, step: Step::Craters(layer) });
            }
        }
    }
    rungs
}

/// The amplitude at one size of relief that stands `height_m` tall. It is steepest, at `slope`, where
/// one feature has that height; broader octaves add little more, and finer ones are worn smoother.
fn spectrum(height_m: f64, slope: f64, size_m: f64) -> f64 {
    let relative = size_m * slope / height_m;
    match relative {
        _ if height_m == 0.0 || relative > 40.0 => 0.0,
        _ if relative > 1.0 => height_m * pow(relative, -0.12),
        _ => height_m * pow(relative, 1.2),
    }
}
