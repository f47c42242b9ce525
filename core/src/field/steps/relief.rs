//! Hills, ridges and cracks, each from one octave of noise.

use super::{Reach, UNGAINED};
use crate::field::dual::Dual;
use crate::field::group::Group;
use crate::field::lanes::Lanes;
use crate::field::noise::{NOISE_BOUND, Noise};
use crate::field::sums::{Gain, Place, Sums};

/// The largest weight that coarser ridges give to finer ones, times a ridge's largest height.
const RIDGE_BOUND: f32 = 0.95;

#[derive(Clone, Debug)]
pub struct Octave {
    pub noise: Noise,
    pub swell_m: f32,
    pub roughness_m: f32,
    pub hills_m: f32,
    pub ridges_m: f32,
    /// How much this octave mottles the cover.
    pub mottle: f32,
}

impl Octave {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, places: &[Place<L>], sums: &mut [Sums<L>]) {
        let mut noises = Group::new();
        for place in places {
            noises.push(self.noise.at(lanes, place.position));
        }
        for (&noise, sums) in noises.iter().zip(sums) {
            self.add(lanes, noise, sums);
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add<L: Lanes>(&self, lanes: L, noise: Dual<L>, sums: &mut Sums<L>) {
        sums.raise(
            noise,
            sums.gain(Gain::Hills) * self.hills_m + sums.gain(Gain::Roughness) * self.roughness_m + self.swell_m,
        );
        let mottle = self.mottle * self.noise.cells.size_m as f32;
        sums.moisture = sums.moisture + noise.gradient[0] * mottle - noise.value * self.mottle;
        sums.tone = sums.tone + noise.gradient[1] * (0.6 * mottle);
        if self.ridges_m > 0.0 {
            // Crests carry more of the finer ridges than valleys do (Musgrave's multifractal).
            let crest = crest(lanes, noise);
            sums.raise((crest + -0.5) * sums.ridge_weight, sums.gain(Gain::Ridges) * self.ridges_m);
            sums.ridge_weight = sums.ridge_weight * 0.55 + crest * 0.75;
        }
    }

    pub fn reach(&self, reach: &mut Reach) {
        reach[UNGAINED] = self.swell_m * NOISE_BOUND;
        reach[Gain::Roughness as usize] = self.roughness_m * NOISE_BOUND;
        reach[Gain::Hills as usize] = self.hills_m * NOISE_BOUND;
        reach[Gain::Ridges as usize] = self.ridges_m * RIDGE_BOUND;
    }
}

/// 1 along the zero line of the noise and 0 far from it, rounded so that its slope is continuous.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn crest<L: Lanes>(lanes: L, noise: Dual<L>) -> Dual<L> {
    let distance = lanes.sqrt(noise.value * noise.value + 0.0006);
    let near = lanes.max(distance * -1.8 + 1.0, lanes.splat(0.0));
    noise.chain(near * near, near * noise.value * -3.6 / distance)
}

/// Stained double ridges along the zero line of a far larger noise, as on a shell of ice.
#[derive(Clone, Debug)]
pub struct Cracks {
    pub noise: Noise,
    /// The value of the noise at a crack's outer edge.
    pub width: f32,
    pub height_m: f32,
    pub stain: f32,
}

impl Cracks {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, place: &Place<L>, sums: &mut Sums<L>) {
        let noise = self.noise.at(lanes, place.position);
        // A crack swells and dies out along its length, too slowly to tilt it.
        let strength = lanes.ramp(noise.gradient[0] * self.noise.cells.size_m as f32, -0.55, 0.6);
        let across = noise * (1.0 / self.width);
        let squared = across.value * across.value;
        let inside = lanes.max(lanes.splat(1.0) - squared, lanes.splat(0.0));
        let twin = squared * 6.0 + 0.1;
        let rate = inside * across.value * (inside * 12.0 - twin * 4.0);
        sums.raise(across.chain(inside * inside * twin, rate), strength * self.height_m);
        sums.minerals = sums.minerals + lanes.ramp(squared, 3.5, 0.0) * strength * self.stain;
    }

    pub fn reach(&self, reach: &mut Reach) {
        reach[UNGAINED] = self.height_m;
    }
}
