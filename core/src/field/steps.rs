//! The per-sample maths. Generated ground is a list of steps, each of which updates a few sums.
//!
//! A new landform is a new kind of step. Schedules run steps without knowing what they do.

use super::craters::Craters;
use super::dual::Dual;
use super::lanes::Lanes;
use super::noise::Noise;
use super::recipe::Recipe;

/// In swells: where the slope into a basin starts and ends.
pub const BASIN_EDGE: [f32; 2] = [-0.035, -0.16];

/// Where a sample is.
#[derive(Clone, Copy)]
pub struct Place<L: Lanes> {
    /// Fixed point, along the body's axes.
    pub position: [L::U; 3],
    pub up: [L::F; 3],
}

/// The numbers that the broad steps hand on to the fine ones. Each is smooth enough to interpolate.
pub const CARRIED: usize = 11;

#[derive(Clone, Copy)]
pub struct Sums<L: Lanes> {
    pub height: Dual<L>,
    /// How strongly the next octave of ridges counts.
    pub ridge_weight: Dual<L>,
    /// How much of the hills, ridges and craters this place gets.
    pub gains: [L::F; 3],
    /// Hills, ridges and craters that are not yet in `height`.
    pub relief: [Dual<L>; 3],
    pub basin: Dual<L>,
    /// Uplands, the line that mountain belts follow, and ruggedness.
    pub masks: [Dual<L>; 3],
}

impl<L: Lanes> Sums<L> {
    /// `measured` is an elevation file's ground, and zero without one.
    #[inline(always)]
    pub fn start(lanes: L, measured: Dual<L>) -> Self {
        let zero = Dual::constant(lanes, 0.0);
        Self {
            height: measured,
            ridge_weight: Dual::constant(lanes, 1.0),
            gains: [zero.value; 3],
            relief: [zero; 3],
            basin: zero,
            masks: [zero; 3],
        }
    }

    #[inline(always)]
    pub fn carried(&self) -> [L::F; CARRIED] {
        let (Dual { value: h, gradient: dh }, Dual { value: w, gradient: dw }) = (self.height, self.ridge_weight);
        [h, dh[0], dh[1], dh[2], w, dw[0], dw[1], dw[2], self.gains[0], self.gains[1], self.gains[2]]
    }

    #[inline(always)]
    pub fn resume(lanes: L, [h, hx, hy, hz, w, wx, wy, wz, gains @ ..]: [L::F; CARRIED]) -> Self {
        let ridge_weight = Dual { value: w, gradient: [wx, wy, wz] };
        Self { ridge_weight, gains, ..Self::start(lanes, Dual { value: h, gradient: [hx, hy, hz] }) }
    }

    /// The height, the unit normal, and how far `rest_m` of finer plain noise, hills, ridges and
    /// craters could move the height. Gains change too slowly to tilt the fine relief.
    #[inline(always)]
    pub fn finish(&self, lanes: L, up: [L::F; 3], curvature: L::F, rest_m: [L::F; 4]) -> [L::F; 5] {
        let (mut height, mut unresolved_m) = (self.height, rest_m[0]);
        for k in 0..3 {
            height = height + self.relief[k].chain(self.relief[k].value * self.gains[k], self.gains[k]);
            unresolved_m = unresolved_m + self.gains[k] * rest_m[k + 1];
        }
        // Raised ground is stretched, which flattens it. The gradient's part along `up` is no slope.
        let along = lanes.max(height.value * curvature + 1.0, lanes.splat(0.01)) + lanes.dot(height.gradient, up);
        let [x, y, z] = height.gradient;
        let [x, y, z] = [up[0] * along - x, up[1] * along - y, up[2] * along - z];
        let scale = lanes.splat(1.0) / lanes.sqrt(x * x + y * y + z * z);
        // Processors disagree on the sign of the lesser of two zeros. Adding zero drops it.
        [height.value + 0.0, x * scale + 0.0, y * scale + 0.0, z * scale + 0.0, unresolved_m]
    }

    /// Moves the relief so far into the height, and sets the gains for the relief to come.
    #[inline(always)]
    fn blend(&mut self, lanes: L, gains: [Dual<L>; 3]) {
        for (k, gain) in gains.into_iter().enumerate() {
            self.height = self.height + self.relief[k] * gain;
            (self.relief[k], self.gains[k]) = (Dual::constant(lanes, 0.0), gain.value);
        }
    }
}

/// Lets a tracer keep the sums in a shader's variables.
#[cfg(feature = "gpu")]
impl<L: Lanes> Sums<L> {
    pub fn filled(value: L::F) -> Self {
        let dual = Dual { value, gradient: [value; 3] };
        Self { height: dual, ridge_weight: dual, gains: [value; 3], relief: [dual; 3], basin: dual, masks: [dual; 3] }
    }

    pub fn each_mut(&mut self) -> impl Iterator<Item = &mut L::F> {
        let Self { height, ridge_weight, gains, relief, basin, masks } = self;
        let duals = [height, ridge_weight, basin].into_iter().chain(relief).chain(masks);
        duals.flat_map(|dual| std::iter::once(&mut dual.value).chain(&mut dual.gradient)).chain(gains)
    }
}

#[derive(Clone, Debug)]
pub enum Step {
    Octave(Octave),
    Craters(Craters),
    /// Ends the broad steps of generated ground.
    Continents(Recipe),
    /// Ends the broad steps of detail on measured ground.
    Detail {
        sea_level_m: Option<f32>,
        pixel_m: f32,
    },
}

impl Step {
    #[inline(always)]
    pub fn apply<L: Lanes>(&self, lanes: L, place: &Place<L>, sums: &mut Sums<L>) {
        match self {
            Self::Octave(octave) => octave.apply(lanes, place, sums),
            Self::Craters(layer) => sums.relief[2] = sums.relief[2] + layer.at(lanes, place.position, place.up),
            Self::Continents(recipe) => continents(lanes, recipe, sums),
            Self::Detail { sea_level_m, pixel_m } => {
                let gain = detail_gain(lanes, sums.height, *sea_level_m, *pixel_m);
                sums.blend(lanes, [gain, gain, Dual::constant(lanes, 1.0)]);
            }
        }
    }
}

/// One octave of noise, and what it adds to each sum.
#[derive(Clone, Debug)]
pub struct Octave {
    pub noise: Noise,
    pub height_m: f32,
    pub hills_m: f32,
    pub ridges_m: f32,
    pub basin: f32,
    pub masks: [f32; 3],
}

impl Octave {
    #[inline(always)]
    fn apply<L: Lanes>(&self, lanes: L, place: &Place<L>, sums: &mut Sums<L>) {
        let noise = self.noise.at(lanes, place.position);
        sums.height = sums.height + noise * self.height_m;
        sums.relief[0] = sums.relief[0] + noise * self.hills_m;
        if self.ridges_m > 0.0 {
            // Crests carry more of the finer ridges than valleys do (Musgrave's multifractal).
            let crest = crest(lanes, noise);
            sums.relief[1] = sums.relief[1] + (crest + -0.5) * sums.ridge_weight * self.ridges_m;
            sums.ridge_weight = sums.ridge_weight * 0.55 + crest * 0.75;
        }
        if self.basin > 0.0 {
            sums.basin = sums.basin + noise * self.basin;
            for k in 0..3 {
                sums.masks[k] = sums.masks[k] + noise * self.masks[k];
            }
        }
    }
}

/// 1 along the zero line of the noise and 0 far from it, rounded so that its slope is continuous.
#[inline(always)]
fn crest<L: Lanes>(lanes: L, noise: Dual<L>) -> Dual<L> {
    let distance = lanes.sqrt(noise.value * noise.value + 0.0004);
    let near = lanes.max(distance * -1.8 + 1.0, lanes.splat(0.0));
    noise.chain(near * near, near * noise.value * -3.6 / distance)
}

/// Sinks the basins, and raises mountains where the belt line crosses rugged uplands.
#[inline(always)]
fn continents<L: Lanes>(lanes: L, recipe: &Recipe, sums: &mut Sums<L>) {
    let ([upland, line, rugged], sink) = (sums.masks, (-0.4 * recipe.basin_share) as f32);
    let basin = (sums.basin + sink).smoothstep(lanes, BASIN_EDGE[0], BASIN_EDGE[1]);
    let upland = (upland + sink).smoothstep(lanes, -0.14, 0.08);
    let rugged = rugged.smoothstep(lanes, -0.35, 0.25);
    let belt = (line * line).smoothstep(lanes, 0.014, -0.003) * rugged * upland;
    let hills = (rugged * 0.8 + 0.2) * (upland * 0.9 + 0.1);
    let uplift = belt * (1.15 * recipe.mountains_m) as f32 + hills * (0.4 * recipe.hills_m) as f32;
    sums.height = sums.height + uplift - basin * recipe.basin_m as f32 + sink * recipe.swell_m as f32;
    sums.blend(lanes, [hills, belt + hills * 0.06, upland * 0.45 + 0.55]);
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
        let (lift, headroom) = (altitude * (1.0 / 5000.0), altitude * (5.0 / pixel_m) + 0.01);
        squared = lanes.min(squared + lift * lift, headroom * headroom);
    }
    Dual { value: lanes.sqrt(squared / (squared + 1.0)), ..Dual::constant(lanes, 0.0) }
}
