//! The broadest steps: continents, basins and plates, and which relief each place gets.

use super::{Reach, UNGAINED};
use crate::field::dual::Dual;
use crate::field::lanes::Lanes;
use crate::field::noise::{NOISE_BOUND, Noise};
use crate::field::recipe::Recipe;
use crate::field::sums::{Gain, Place, Sums};
use crate::field::weather::Weather;

/// One of the octaves that every band has, so that what is made from them is the same at every level.
#[derive(Clone, Debug)]
pub struct Swell {
    pub noise: Noise,
    pub masks: [f32; 3],
    /// The parts of the gradient are three more noises at no cost. They vary the climate.
    pub climate_m: f32,
    pub height_m: f32,
}

impl Swell {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, place: &Place<L>, sums: &mut Sums<L>) {
        let noise = self.noise.at(lanes, place.position);
        for k in 0..3 {
            sums.masks[k] = sums.masks[k] + noise * self.masks[k];
        }
        sums.moisture = sums.moisture + noise.gradient[0] * (0.2 * self.climate_m);
        sums.warmth = sums.warmth + noise.gradient[1] * (1.6 * self.climate_m);
        sums.minerals = sums.minerals + noise.gradient[2] * (0.5 * self.climate_m);
    }

    pub fn reach(&self, reach: &mut Reach) {
        reach[UNGAINED] = self.height_m * NOISE_BOUND;
    }
}

/// In swells: where the slope from a shelf into a basin starts and ends.
const BASIN_EDGE: [f32; 2] = [-0.035, -0.15];

#[derive(Clone, Debug)]
pub struct Continents {
    pub recipe: Recipe,
    /// Added to the swell, so that the wanted share of the body lies below zero.
    pub sink: f32,
    /// The middle of each plate, in radii.
    pub plates: Vec<[f32; 3]>,
    /// From fixed-point units, and from metres, to radii.
    pub radii_per_unit: f32,
    pub radii_per_m: f32,
}

impl Continents {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, place: &Place<L>, sums: &mut Sums<L>) {
        let Recipe { swell_m, basin_m, hills_m, mountains_m, ice_sheet_m, ref weather, .. } = self.recipe;
        let (swell, one) = (sums.masks[0] + self.sink, lanes.splat(1.0));
        let basin = swell.smoothstep(lanes, BASIN_EDGE[0], BASIN_EDGE[1]);
        let upland = swell.smoothstep(lanes, -0.13, 0.07);
        // Coasts have plains behind them, where rivers can run out. Hills there would drown instead.
        let inland = if weather.sea_level_m.is_some() { swell.smoothstep(lanes, -0.02, 0.2) } else { upland };
        let rugged = sums.masks[2].smoothstep(lanes, -0.4, 0.3);
        let edge = self.plate_edge(lanes, place, sums);
        // Plates that meet under land pile up ranges. Under the sea they make ridges and arcs.
        let belt = edge.smoothstep(lanes, 0.05, -0.004) * (rugged * 0.85 + 0.15);
        let ranges = belt * (upland * 0.72 + 0.28) + sums.masks[2].smoothstep(lanes, 0.1, 0.6) * upland * 0.3;
        let hills = (rugged * 0.85 + 0.15) * (inland * 0.93 + 0.07);
        let uplift = ranges * (1.25 * mountains_m) as f32 + hills * (0.55 * hills_m) as f32;
        sums.height = sums.height + swell * swell_m as f32 + uplift - basin * basin_m as f32;

        // Coasts are wetter than interiors, and plateaus lie in the rain shadow of their ranges.
        sums.moisture = sums.moisture + lanes.ramp(swell.value, 0.0, 0.5) * -0.28 + 0.1;
        let cold = lanes.ramp(weather.thaw(lanes, place.up, sums), 0.5, -5.0);
        sums.raise(upland, cold * ice_sheet_m as f32);
        let sheet = cold * upland.value;
        let open = if ice_sheet_m > 0.0 { sheet * -0.88 + 1.0 } else { one };
        let sand = sand(lanes, &self.recipe, place, sums) * lanes.ramp(ranges.value, 0.12, 0.02) * open;
        let sand = if weather.sea_level_m.is_some() { sand * lanes.ramp(swell.value, 0.02, 0.08) } else { sand };
        let rock = open * (sand * -0.8 + 1.0);
        let land = if weather.sea_level_m.is_some() { lanes.ramp(swell.value + belt.value, -0.15, -0.03) } else { one };

        sums.gains[Gain::Roughness as usize] = rock * (land * 0.9 + 0.1);
        sums.gains[Gain::Hills as usize] = hills.value * rock;
        sums.gains[Gain::Ridges as usize] = (ranges.value + hills.value * 0.035) * rock;
        sums.gains[Gain::Gullies as usize] = rock * land;
        sums.gains[Gain::Dunes as usize] = sand;
        sums.gains[Gain::Craters as usize] = (basin.value * -0.6 + 1.0) * rock;
        sums.gains[Gain::Volcanoes as usize] =
            lanes.ramp(edge.value, 0.1, 0.05) * lanes.ramp(sums.masks[1].value, 0.05, -0.2);
        let plains = lanes.ramp(swell.value, 0.04, -0.14) * self.recipe.basalt_plains as f32;
        sums.tone = lanes.ramp(sums.moisture, -0.12, 0.42) * -self.recipe.basalt_patches as f32 - plains;
        sums.minerals = lanes.max(lanes.ramp(sums.minerals, -0.4, 0.7) * self.recipe.stains as f32, sand);
    }

    /// Zero where two plates meet: how much nearer the nearest plate's middle is than the next.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn plate_edge<L: Lanes>(&self, lanes: L, place: &Place<L>, sums: &Sums<L>) -> Dual<L> {
        const WARP: [[f32; 2]; 3] = [[0.2, 0.05], [-0.06, 0.19], [0.12, -0.13]];
        let mut point = [Dual::constant(lanes, 0.0); 3];
        for axis in 0..3 {
            point[axis].value = lanes.to_float(place.position[axis]) * self.radii_per_unit;
            point[axis].gradient[axis] = lanes.splat(self.radii_per_m);
            point[axis] = point[axis] + sums.masks[1] * WARP[axis][0] + sums.masks[2] * WARP[axis][1];
        }
        // The nearness and the middle of the nearest plate, and of the next.
        let [mut first, mut second] = [[lanes.splat(-9.0); 4]; 2];
        for &[x, y, z] in &self.plates {
            let nearness = point[0].value * x + point[1].value * y + point[2].value * z - 0.5 * (x * x + y * y + z * z);
            if !lanes.may_be_less(second[0], nearness) {
                continue;
            }
            let (plate, [to_first, to_second]) =
                ([nearness, lanes.splat(x), lanes.splat(y), lanes.splat(z)], [first[0], second[0]]);
            for k in 0..4 {
                second[k] = lanes.if_less(
                    to_first,
                    nearness,
                    first[k],
                    lanes.if_less(to_second, nearness, plate[k], second[k]),
                );
                first[k] = lanes.if_less(to_first, nearness, plate[k], first[k]);
            }
        }
        let mut edge = Dual::constant(lanes, 0.0);
        for axis in 0..3 {
            edge = edge + point[axis].chain(edge.value, first[axis + 1] - second[axis + 1]);
        }
        Dual { value: first[0] - second[0], ..edge }
    }

    pub fn reach(&self, reach: &mut Reach) {
        // The basins' edges bend about as sharply as a crest of the smallest swell.
        reach[UNGAINED] = (self.recipe.basin_m + self.recipe.mountains_m + self.recipe.ice_sheet_m) as f32 * 0.1;
    }
}

/// Sand gathers in parts of the driest land.
#[cfg_attr(not(unoptimised), inline(always))]
fn sand<L: Lanes>(lanes: L, recipe: &Recipe, place: &Place<L>, sums: &Sums<L>) -> L::F {
    let patches = lanes.ramp(sums.minerals, 0.0, 0.3) * if recipe.dunes_m > 0.0 { 1.0 } else { 0.0 };
    if recipe.weather.sea_level_m.is_none() {
        return patches * lanes.ramp(sums.masks[2].value, 0.0, -0.2);
    }
    patches * lanes.ramp(recipe.weather.moisture(lanes, place.up, sums), 0.2, 0.08)
}

/// Gives measured ground its detail: the steeper, the more. Flat plains and seas get none.
#[derive(Clone, Debug)]
pub struct Detail {
    pub weather: Weather,
    pub pixel_m: f32,
}

impl Detail {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, _place: &Place<L>, sums: &mut Sums<L>) {
        // Coarse pixels flatten the slopes that they average, and those of high ground most.
        let steepening = 1.2 + (self.pixel_m / 110.0).sqrt();
        let mut squared = lanes.dot(sums.height.gradient, sums.height.gradient) * (steepening * steepening);
        if let Some(sea_level_m) = self.weather.sea_level_m {
            let altitude_m = lanes.max(sums.height.value - sea_level_m, lanes.splat(0.0));
            let headroom = altitude_m * (5.0 / self.pixel_m);
            squared = lanes.min(squared * (altitude_m * (self.pixel_m * 2e-7).min(0.002) + 1.0), headroom * headroom);
        }
        // Rounding leaves flat data a trace of slope.
        let squared = lanes.max(squared - 1e-8, lanes.splat(0.0));
        let gain = lanes.sqrt(squared / (squared + 1.0));
        let some = lanes.min(gain * 25.0, lanes.splat(1.0));
        sums.gains[Gain::Roughness as usize] = some;
        sums.gains[Gain::Hills as usize] = gain;
        sums.gains[Gain::Ridges as usize] = gain * gain;
        sums.gains[Gain::Gullies as usize] = some;
        sums.gains[Gain::Craters as usize] = lanes.splat(1.0);
        sums.moisture = sums.moisture * 0.45;
        sums.minerals = lanes.ramp(sums.minerals, -0.6, 0.6) * 0.8;
    }

    pub fn reach(&self, _reach: &mut Reach) {}
}
