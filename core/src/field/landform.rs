//! The per-sample kernel: generated ground, alone or as detail on measured ground.

use super::Band;
use super::cells::{Cells, Dice};
use super::dual::Dual;
use super::lanes::Lanes;
use super::noise::{NOISE_BOUND, Noise};
use super::recipe::{Ladder, Recipe};
use crate::geo::Shape;

/// Octaves that every band has, so that masks made from them are the same at every level.
const MASK_OCTAVES: usize = 4;
/// Octaves that shape the edges of basins.
const BASIN_OCTAVES: usize = 9;
/// In swells: where the slope into a basin starts and ends.
const BASIN_EDGE: [f32; 2] = [-0.035, -0.16];
/// The largest weight that coarser ridges give to finer ones, times a ridge's largest height.
const RIDGE_BOUND: f32 = 0.95;

pub struct Landform {
    recipe: Recipe,
    ladder: Ladder,
    base: Base,
}

enum Base {
    /// Mountain belts run along the zero line of these octaves.
    Generated {
        belts: Box<[Noise; 3]>,
    },
    Measured {
        sea_level_m: Option<f32>,
        pixel_m: f32,
    },
}

/// The part of the ladder that a band holds, and bounds on what the rest adds to each sum.
#[derive(Clone, Copy, Default)]
pub struct Cut {
    octaves: usize,
    craters: usize,
    swell_m: f32,
    hills_m: f32,
    ridges_m: f32,
    craters_m: f32,
}

pub struct Ground<L: Lanes> {
    pub height: Dual<L>,
    /// A bound on how far finer bands move this sample.
    pub unresolved_m: L::F,
}

struct Sums<L: Lanes> {
    swell: Dual<L>,
    /// `swell` after `MASK_OCTAVES` and after `BASIN_OCTAVES`.
    mask_swell: Dual<L>,
    basin_swell: Dual<L>,
    hills: Dual<L>,
    ridges: Dual<L>,
    craters: Dual<L>,
}

impl Landform {
    pub fn generated(recipe: Recipe, seed: u64, shape: &Shape, units_per_m: f64) -> Self {
        let dice = &mut Dice(seed);
        let belts =
            [0.3, 0.13, 0.05].map(|share| Noise::new(Cells::new(share * shape.root_size_m(0.0), units_per_m, dice)));
        let ladder = Ladder::new(&recipe, shape, units_per_m, None, dice);
        Self { recipe, ladder, base: Base::Generated { belts: Box::new(belts) } }
    }

    pub fn detail(
        recipe: Recipe,
        seed: u64,
        shape: &Shape,
        units_per_m: f64,
        pixel_m: f64,
        sea_level_m: Option<f32>,
    ) -> Self {
        let ladder = Ladder::new(&recipe, shape, units_per_m, Some(pixel_m), &mut Dice(seed));
        Self { recipe, ladder, base: Base::Measured { sea_level_m, pixel_m: pixel_m as f32 } }
    }

    /// Octaves of noise and layers of craters in a band.
    pub fn work(&self, band: Band) -> [usize; 2] {
        let cut = self.cut(band);
        let belts = if let Base::Generated { belts } = &self.base { belts.len() } else { 0 };
        [cut.octaves + belts, cut.craters]
    }

    pub fn cut(&self, band: Band) -> Cut {
        let Ladder { octaves, craters } = &self.ladder;
        let mut held = octaves.partition_point(|octave| octave.noise.cells.size_m >= band.cell_m);
        if matches!(self.base, Base::Generated { .. }) {
            held = held.max(MASK_OCTAVES).min(octaves.len());
        }
        let mut cut = Cut {
            octaves: held,
            craters: craters.partition_point(|layer| layer.cells.size_m >= 4.0 * band.cell_m),
            ..Cut::default()
        };
        let basin_rate = (self.recipe.basin_m / self.recipe.swell_m) as f32 * 1.5 / (BASIN_EDGE[0] - BASIN_EDGE[1]);
        for (index, octave) in octaves.iter().enumerate().skip(held) {
            let shapes_basins = index < BASIN_OCTAVES && matches!(self.base, Base::Generated { .. });
            cut.swell_m += octave.swell_m * NOISE_BOUND * if shapes_basins { 1.0 + basin_rate } else { 1.0 };
            cut.hills_m += octave.hills_m * NOISE_BOUND;
            cut.ridges_m += octave.ridges_m * RIDGE_BOUND;
        }
        cut.craters_m = craters[cut.craters..].iter().map(|layer| layer.bound_m()).sum();
        cut
    }

    /// `measured` is the elevation file's ground, and zero without one.
    #[inline(always)]
    pub fn at<L: Lanes>(
        &self,
        lanes: L,
        cut: &Cut,
        position: [L::U; 3],
        up: [L::F; 3],
        measured: Dual<L>,
    ) -> Ground<L> {
        let sums = self.sums(lanes, cut, position, up);
        let (base, [hills, ridges, craters]) = match &self.base {
            Base::Generated { belts } => self.continents(lanes, belts, position, &sums),
            Base::Measured { sea_level_m, pixel_m } => {
                let gain = detail_gain(lanes, measured, *sea_level_m, *pixel_m);
                (measured, [gain, gain, Dual::constant(lanes, 1.0)])
            }
        };
        Ground {
            height: base + (sums.swell + sums.hills * hills + sums.ridges * ridges + sums.craters * craters),
            unresolved_m: hills.value * cut.hills_m
                + ridges.value * cut.ridges_m
                + craters.value * cut.craters_m
                + cut.swell_m,
        }
    }

    #[inline(always)]
    fn sums<L: Lanes>(&self, lanes: L, cut: &Cut, position: [L::U; 3], up: [L::F; 3]) -> Sums<L> {
        let zero = Dual::constant(lanes, 0.0);
        let mut sums =
            Sums { swell: zero, mask_swell: zero, basin_swell: zero, hills: zero, ridges: zero, craters: zero };
        let mut ridge_weight = Dual::constant(lanes, 1.0);
        for (index, octave) in self.ladder.octaves[..cut.octaves].iter().enumerate() {
            let noise = octave.noise.at(lanes, position);
            sums.swell = sums.swell + noise * octave.swell_m;
            if index < MASK_OCTAVES {
                sums.mask_swell = sums.swell;
            }
            if index < BASIN_OCTAVES {
                sums.basin_swell = sums.swell;
            }
            if octave.hills_m > 0.0 {
                sums.hills = sums.hills + noise * octave.hills_m;
            }
            if octave.ridges_m > 0.0 {
                // Crests carry more of the finer ridges than valleys do (Musgrave's multifractal).
                let crest = crest(lanes, noise);
                sums.ridges = sums.ridges + (crest + -0.5) * ridge_weight * octave.ridges_m;
                ridge_weight = ridge_weight * 0.55 + crest * 0.75;
            }
        }
        for layer in &self.ladder.craters[..cut.craters] {
            sums.craters = sums.craters + layer.at(lanes, position, up);
        }
        sums
    }

    /// The basins and uplands, and how much of the hills, ridges and craters each place gets.
    #[inline(always)]
    fn continents<L: Lanes>(
        &self,
        lanes: L,
        belts: &[Noise; 3],
        position: [L::U; 3],
        sums: &Sums<L>,
    ) -> (Dual<L>, [Dual<L>; 3]) {
        let Recipe { swell_m, basin_m, basin_share, mountains_m, .. } = self.recipe;
        let (per_swell, sink) = ((1.0 / swell_m) as f32, (-0.4 * basin_share) as f32);
        let basin = (sums.basin_swell * per_swell + sink).smoothstep(lanes, BASIN_EDGE[0], BASIN_EDGE[1]);
        let upland = (sums.mask_swell * per_swell + sink).smoothstep(lanes, -0.12, 0.12);

        let mut line = Dual::constant(lanes, 0.0);
        let mut rugged = line;
        for (noise, (to_line, to_rugged)) in belts.iter().zip([(1.0, 0.4), (0.4, -0.8), (0.16, 0.6)]) {
            let noise = noise.at(lanes, position);
            line = line + noise * to_line;
            rugged = rugged + noise * to_rugged;
        }
        let rugged = rugged.smoothstep(lanes, -0.35, 0.3);
        let belt = (line * line).smoothstep(lanes, 0.016, -0.004) * rugged * upland;
        let hills = (rugged * 0.8 + 0.2) * (upland * 0.9 + 0.1);
        let craters = upland * 0.45 + 0.55;

        let uplift = belt * (1.1 * mountains_m) as f32 + hills * (0.5 * self.recipe.hills_m) as f32;
        (uplift - basin * basin_m as f32 + sink * swell_m as f32, [hills, belt, craters])
    }
}

/// 1 along the zero line of the noise and 0 far from it, rounded so that its slope is continuous.
#[inline(always)]
fn crest<L: Lanes>(lanes: L, noise: Dual<L>) -> Dual<L> {
    let distance = lanes.sqrt(noise.value * noise.value + 0.0004);
    let near = lanes.max(distance * -1.8 + 1.0, lanes.splat(0.0));
    noise.chain(near * near, near * noise.value * -3.6 / distance)
}

/// Steep and high ground gets the most detail, and plains by the sea almost none. The gain's own
/// slope would need the data's curvature, and is too gentle to see, so shading leaves it out.
#[inline(always)]
fn detail_gain<L: Lanes>(lanes: L, measured: Dual<L>, sea_level_m: Option<f32>, pixel_m: f32) -> Dual<L> {
    // Coarse pixels flatten the slopes that they average.
    let steepening = 1.5 + (pixel_m / 150.0).sqrt();
    let mut squared = lanes.dot(measured.gradient, measured.gradient) * (steepening * steepening);
    if let Some(sea_level_m) = sea_level_m {
        let altitude = lanes.max(measured.value - sea_level_m, lanes.splat(0.0));
        let (lift, headroom) = (altitude * (1.0 / 7000.0), altitude * (5.0 / pixel_m) + 0.01);
        squared = lanes.min(squared + lift * lift, headroom * headroom);
    }
    Dual { value: lanes.sqrt(squared / (squared + 1.0)), ..Dual::constant(lanes, 0.0) }
}
