//! What the steps of the field work on: a height, and what is known of the place so far.

use super::dual::Dual;
use super::lanes::Lanes;

/// Where a sample is.
#[derive(Clone, Copy)]
pub struct Place<L: Lanes> {
    /// Fixed point, along the body's axes.
    pub position: [L::U; 3],
    pub up: [L::F; 3],
}

/// The kinds of relief that vary from place to place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gain {
    Roughness,
    Hills,
    Ridges,
    Gullies,
    Dunes,
    Craters,
    Volcanoes,
}

pub const GAINS: usize = 7;
/// The numbers that the broad steps hand on to the fine ones. Each is smooth enough to interpolate.
pub const CARRIED: usize = 12 + GAINS;

#[derive(Clone, Copy)]
pub struct Sums<L: Lanes> {
    pub height: Dual<L>,
    /// How strongly the next octave of ridges counts.
    pub ridge_weight: Dual<L>,
    /// By `Gain`. They change too slowly to tilt the relief, so they have no gradient.
    pub gains: [L::F; GAINS],
    /// Departures from what latitude and altitude give: a share, and kelvin.
    pub moisture: L::F,
    pub warmth: L::F,
    /// From -1 for basalt to 1 for fresh ejecta.
    pub tone: L::F,
    pub minerals: L::F,
    /// The broadest noise, from which the gains are made: swell, plate warp and ruggedness.
    pub masks: [Dual<L>; 3],
    /// Where the user's layers apply.
    pub stencil: Dual<L>,
    /// The water's level, the wetness, and the bound on the water's finer work.
    pub water: [L::F; 3],
}

impl<L: Lanes> Sums<L> {
    /// `measured` is an elevation file's ground, and zero without one.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn start(lanes: L, measured: Dual<L>) -> Self {
        let one = Dual::constant(lanes, 1.0);
        let zero = Self::filled(lanes.splat(0.0));
        Self { height: measured, ridge_weight: one, stencil: one, ..zero }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn filled(value: L::F) -> Self {
        let dual = Dual { value, gradient: [value; 3] };
        Self {
            height: dual,
            ridge_weight: dual,
            gains: [value; GAINS],
            moisture: value,
            warmth: value,
            tone: value,
            minerals: value,
            masks: [dual; 3],
            stencil: dual,
            water: [value; 3],
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn gain(&self, gain: Gain) -> L::F {
        self.gains[gain as usize]
    }

    /// Adds relief, as much of it as the place gets.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn raise(&mut self, relief: Dual<L>, gain: L::F) {
        self.height = self.height + relief.chain(relief.value * gain, gain);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn carried(&self) -> [L::F; CARRIED] {
        let (Dual { value: h, gradient: dh }, Dual { value: w, gradient: dw }) = (self.height, self.ridge_weight);
        let mut values = [h; CARRIED];
        let cover = [self.moisture, self.warmth, self.tone, self.minerals];
        values[..12].copy_from_slice([[h, dh[0], dh[1], dh[2]], [w, dw[0], dw[1], dw[2]], cover].as_flattened());
        values[12..].copy_from_slice(&self.gains);
        values
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn resume(lanes: L, values: [L::F; CARRIED], sea_level_m: f32) -> Self {
        let [h, hx, hy, hz, w, wx, wy, wz, moisture, warmth, tone, minerals, gains @ ..] = values;
        Self {
            ridge_weight: Dual { value: w, gradient: [wx, wy, wz] },
            water: [lanes.splat(sea_level_m), lanes.splat(0.0), lanes.splat(0.0)],
            gains,
            moisture,
            warmth,
            tone,
            minerals,
            ..Self::start(lanes, Dual { value: h, gradient: [hx, hy, hz] })
        }
    }

    /// Lets rivers and lakes do their work.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn flood(&mut self, lanes: L, inputs: [L::F; super::water::WATER_INPUTS]) {
        let carved = super::water::carve(lanes, inputs, self.height);
        (self.height, self.water) = (carved.height, [carved.level_m, carved.wetness, carved.unresolved_m]);
    }

    /// Lets a tracer keep the sums in a shader's variables.
    #[cfg(feature = "gpu")]
    pub fn each_mut(&mut self) -> impl Iterator<Item = &mut L::F> {
        let Self { height, ridge_weight, gains, moisture, warmth, tone, minerals, masks, stencil, water } = self;
        let duals = [height, ridge_weight, stencil].into_iter().chain(masks);
        let parts = duals.flat_map(|dual| std::iter::once(&mut dual.value).chain(&mut dual.gradient));
        parts.chain(gains).chain([moisture, warmth, tone, minerals]).chain(water)
    }
}
