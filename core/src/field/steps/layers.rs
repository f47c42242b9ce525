//! The steps of a user's own layers.

use super::relief::crest;
use super::{Reach, UNGAINED};
use crate::field::dual::Dual;
use crate::field::lanes::Lanes;
use crate::field::noise::{NOISE_BOUND, Noise};
use crate::field::sums::{Place, Sums};

/// One octave of noise, or of ridges, which stay within half of `height_m`.
#[derive(Clone, Debug)]
pub struct Bumps {
    pub noise: Noise,
    pub height_m: f32,
    pub is_ridged: bool,
}

impl Bumps {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, place: &Place<L>, sums: &mut Sums<L>) {
        let noise = self.noise.at(lanes, place.position);
        let bumps = if self.is_ridged { crest(lanes, noise) + -0.5 } else { noise };
        sums.height = sums.height + bumps * sums.stencil * self.height_m;
    }

    pub fn reach(&self, reach: &mut Reach) {
        reach[UNGAINED] = self.height_m.abs() * if self.is_ridged { 0.5 } else { NOISE_BOUND };
    }
}

#[derive(Clone, Debug)]
pub struct Terraces {
    pub step_m: f32,
    /// From 0 for none to 1 for level treads.
    pub strength: f32,
}

impl Terraces {
    /// The share of each step that the riser takes.
    pub const RISER: f32 = 0.4;

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, _place: &Place<L>, sums: &mut Sums<L>) {
        let steps = sums.height * (1.0 / self.step_m);
        let within = Dual { value: steps.value - lanes.floor(steps.value), ..steps };
        let change = within.smoothstep(lanes, 0.5 - Self::RISER / 2.0, 0.5 + Self::RISER / 2.0) - within;
        sums.height = sums.height + change * sums.stencil * (self.step_m * self.strength);
    }

    pub fn reach(&self, reach: &mut Reach) {
        reach[UNGAINED] = self.step_m * self.strength * 0.5;
    }
}

/// Says where the layers after it apply: everywhere that all of its limits allow.
#[derive(Clone, Debug)]
pub struct Stencil {
    /// A noise, and the value that it must pass.
    pub patches: Option<(Noise, f32)>,
    /// For each limit of height, where the stencil is shut and where it is open.
    pub heights_m: Vec<[f32; 2]>,
}

impl Stencil {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, place: &Place<L>, sums: &mut Sums<L>) {
        sums.stencil = match &self.patches {
            Some((noise, least)) => noise.at(lanes, place.position).smoothstep(lanes, least - 0.08, least + 0.08),
            None => Dual::constant(lanes, 1.0),
        };
        for &[shut_m, open_m] in &self.heights_m {
            sums.stencil = sums.stencil * sums.height.smoothstep(lanes, shut_m, open_m);
        }
    }

    pub fn reach(&self, _reach: &mut Reach) {}
}
