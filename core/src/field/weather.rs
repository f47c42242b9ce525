//! Climate, and the last step of every sample: its normal and what covers it.

use super::lanes::Lanes;
use super::sums::{GAINS, Sums};

/// The level of the water on a body that has none.
pub const NO_WATER_M: f32 = -1e9;
/// From the equator to a pole, in kelvin.
pub const POLAR_CHILL: f32 = 42.0;

/// The numbers of a band that `finish` takes: a bound on finer relief of each gain and on the rest,
/// the body's curvature, and the least depth that is stored.
pub const BAND_NUMBERS: usize = GAINS + 3;
/// Height, normal, unresolved, water level, depth, four of cover, and moisture.
pub const FINISHED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weather {
    pub sea_level_m: Option<f32>,
    /// How far above lasting ice the equator is at the datum, in kelvin.
    pub thaw_k: f32,
    pub chill_k_per_m: f32,
    /// From 0 to 1.
    pub life: f32,
    /// The sine of the latitude that a plane is taken to be at.
    pub plane_latitude: Option<f32>,
}

impl Weather {
    pub fn water_level_m(&self) -> f32 {
        self.sea_level_m.unwrap_or(NO_WATER_M)
    }

    /// The sine of the latitude, north or south.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn polar<L: Lanes>(&self, lanes: L, up: [L::F; 3]) -> L::F {
        match self.plane_latitude {
            Some(sine) => lanes.splat(sine),
            None => lanes.abs(up[2]),
        }
    }

    /// Kelvin above lasting ice, at the datum.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn thaw<L: Lanes>(&self, lanes: L, up: [L::F; 3], sums: &Sums<L>) -> L::F {
        let polar = self.polar(lanes, up);
        polar * polar * polar * -POLAR_CHILL + sums.warmth + self.thaw_k
    }

    /// Wet at the equator and in the westerlies, and dry under the subtropical highs between them.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn moisture<L: Lanes>(&self, lanes: L, up: [L::F; 3], sums: &Sums<L>) -> L::F {
        let polar = self.polar(lanes, up);
        let desert = lanes.ramp(lanes.abs(polar - 0.41), 0.3, 0.04);
        sums.moisture + polar * -0.2 + desert * -0.62 + 0.88
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn finish<L: Lanes>(
        &self,
        lanes: L,
        up: [L::F; 3],
        sums: &Sums<L>,
        numbers: &[L::F; BAND_NUMBERS],
    ) -> [L::F; FINISHED] {
        let ([.., rest_m, curvature, least_depth_m], [level_m, wetness, mut unresolved_m]) = (*numbers, sums.water);
        for (&gain, &rest_m) in sums.gains.iter().zip(numbers) {
            unresolved_m = unresolved_m + gain * rest_m;
        }
        let (height, one) = (sums.height, lanes.splat(1.0));
        // Raised ground is stretched, which flattens it. The gradient's part along `up` is no slope.
        let along = lanes.max(height.value * curvature + 1.0, lanes.splat(0.01)) + lanes.dot(height.gradient, up);
        let [x, y, z] = height.gradient;
        let [x, y, z] = [up[0] * along - x, up[1] * along - y, up[2] * along - z];
        let scale = one / lanes.sqrt(x * x + y * y + z * z);
        let normal = [x * scale, y * scale, z * scale];
        let depth_m = lanes.min(lanes.max(level_m - height.value, least_depth_m), lanes.splat(65504.0));

        let is_dry = lanes.ramp(depth_m, 0.0, -0.3);
        let steep = lanes.ramp(lanes.dot(normal, up), 0.9, 0.68) * is_dry;
        let altitude_m =
            lanes.max(lanes.max(height.value, level_m) - self.sea_level_m.unwrap_or(0.0), lanes.splat(0.0));
        let thaw = self.thaw(lanes, up, sums) - altitude_m * self.chill_k_per_m;
        let rain = lanes.clamp(self.moisture(lanes, up, sums) + altitude_m * (0.012 * self.chill_k_per_m), 0.0, 1.0);
        // Dry mountains hold less snow, and steep ones shed it.
        let ice = lanes.ramp(thaw - rain * 3.0, 1.0, -5.0) * (steep * -0.7 + 1.0);
        let growth = lanes.min(rain + wetness * 0.6, lanes.clamp(thaw * 0.075 - 0.05, 0.0, 1.0));
        let vegetation = growth * (steep * -0.75 + 1.0) * self.life;
        let damp = wetness - lanes.clamp(sums.minerals, 0.0, 1.0) * (one - wetness);
        let [tone, damp] = [lanes.clamp(sums.tone, -1.0, 1.0) * 0.5 + 0.5, damp * 0.5 + 0.5];
        let runoff = rain * lanes.ramp(thaw, -8.0, 0.0);
        // Processors disagree on the sign of the lesser of two zeros. Adding zero drops it.
        let [x, y, z] = [normal[0] + 0.0, normal[1] + 0.0, normal[2] + 0.0];
        [
            height.value + 0.0,
            x,
            y,
            z,
            unresolved_m + rest_m,
            level_m + 0.0,
            depth_m + 0.0,
            vegetation,
            ice,
            tone,
            damp,
            runoff,
        ]
    }
}

/// What lies on the ground. Each is a share, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cover {
    /// About 0.3 is steppe, 0.6 grassland and 1 forest.
    pub vegetation: f32,
    pub ice: f32,
    pub ejecta: f32,
    pub basalt: f32,
    pub wetness: f32,
    /// Sand, dust and stains.
    pub minerals: f32,
}

impl Cover {
    /// From a texel of the cover channel, scaled to 0 to 1. Its last two each hold a pair of opposites.
    pub fn from_texel([vegetation, ice, tone, damp]: [f32; 4]) -> Self {
        let [ejecta, basalt, wetness, minerals] =
            [2.0 * tone - 1.0, 1.0 - 2.0 * tone, 2.0 * damp - 1.0, 1.0 - 2.0 * damp].map(|share| share.max(0.0));
        Self { vegetation, ice, ejecta, basalt, wetness, minerals }
    }
}
