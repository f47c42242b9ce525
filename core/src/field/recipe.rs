//! The few numbers that describe generated ground, and the ladder of octaves that they spell out.

use super::cells::{Cells, Dice};
use super::craters::{Craters, RIM_DIAMETER};
use super::noise::Noise;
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
            complex_crater_m: self.complex_crater_m * factor,
            ..self
        }
    }
}

/// One octave of noise, and what it adds to each of the three sums that a landform blends.
#[derive(Clone, Debug)]
pub struct Octave {
    pub noise: Noise,
    pub swell_m: f32,
    pub hills_m: f32,
    pub ridges_m: f32,
}

/// Coarse to fine, so that a band is a prefix of each list.
pub struct Ladder {
    pub octaves: Vec<Octave>,
    pub craters: Vec<Craters>,
}

impl Ladder {
    /// `data_m` is the pixel of an elevation file that supplies everything coarser.
    pub fn new(recipe: &Recipe, shape: &Shape, units_per_m: f64, data_m: Option<f64>, dice: &mut Dice) -> Self {
        // Sizes line up with the levels' cells, so that each level gains one whole octave.
        let broadest_m = shape.root_size_m(0.0) / 2.0;
        let sizes_m = std::iter::successors(Some(broadest_m), |size_m| Some(size_m / 2.0));
        let sizes_m = sizes_m.take_while(|&size_m| size_m > FINEST_CELL_M / 2.0 && size_m * units_per_m > 16.0);
        let curvature = if shape.is_plane() { 0.0 } else { 1.0 / shape.radius_m() };
        let mut cells = |size_m: f64| Cells::new(size_m * (1.1 + 0.09 * dice.signed()), units_per_m, dice);

        let mut ladder = Self { octaves: Vec::new(), craters: Vec::new() };
        for size_m in sizes_m {
            if data_m.is_none_or(|data_m| size_m < 1.5 * data_m) {
                let swell_m = if data_m.is_some() { 0.0 } else { recipe.swell_m * pow(size_m / broadest_m, 0.72) };
                let rough_m = recipe.roughness * size_m / (1.0 + size_m / 6.0);
                ladder.octaves.push(Octave {
                    noise: Noise::new(cells(size_m)),
                    swell_m: (swell_m + rough_m) as f32,
                    hills_m: spectrum(recipe.hills_m, 0.16, size_m) as f32,
                    ridges_m: spectrum(recipe.mountains_m, 0.24, size_m) as f32,
                });
            }
            let diameter_m = size_m * RIM_DIAMETER;
            let resolved = diameter_m > FINEST_CELL_M && data_m.is_none_or(|data_m| diameter_m < 3.0 * data_m);
            if recipe.crater_density > 0.0 && resolved && size_m < broadest_m && diameter_m <= recipe.largest_crater_m {
                let complexity = pow(diameter_m / recipe.complex_crater_m, 0.8);
                let depth_m = 0.21 * diameter_m / (1.0 + complexity);
                let flatness = complexity / (1.0 + complexity);
                let layer = |_| Craters::new(cells(size_m), curvature, depth_m, flatness, recipe.crater_density);
                ladder.craters.extend((0..LAYERS_PER_RUNG).map(layer));
            }
        }
        ladder
    }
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
