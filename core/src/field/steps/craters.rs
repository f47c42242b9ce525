//! Craters and volcanoes, one size class at a time.
//!
//! Each cell may hold a ball, wholly inside it, and the landform is where the surface cuts that ball.
//! A sample therefore looks at its own cell alone, in a tile or a point query alike. Craters overlap
//! because every rung of the ladder has several layers, each on its own cells.

use super::{Reach, UNGAINED};
use crate::field::cells::{Cells, Matrix};
use crate::field::dual::Dual;
use crate::field::group::{Chosen, Group};
use crate::field::lanes::Lanes;
use crate::field::sums::{Gain, Place, Sums};

/// A ball's radius, in cells, is this plus or minus `RADIUS_SPREAD`.
const MEAN_RADIUS: f32 = 0.36;
const RADIUS_SPREAD: f32 = 0.1;
/// The largest cut, in typical ones.
const LARGEST: f32 = (1.0 + RADIUS_SPREAD / MEAN_RADIUS) * (1.0 + RADIUS_SPREAD / MEAN_RADIUS);
/// The rim's squared radius as a share of the ejecta's.
const RIM: f32 = 0.36;
/// The rim's height as a share of the bowl's depth.
const RIM_HEIGHT: f32 = 0.3;
/// A typical rim's diameter, in cells.
pub const RIM_DIAMETER: f64 = 0.43;

const PER_BITS: f32 = 1.0 / (1u32 << 31) as f32;

#[derive(Clone, Debug)]
pub struct Balls {
    cells: Cells,
    /// From the cells' axes to the body's, still in cells.
    to_body: Matrix,
    /// How far a ball of radius 1 reaches along the cells' axes, which are not quite square.
    stretch: f32,
    /// A cell's size over the body's radius.
    curvature: f32,
    /// The share of cells that hold a ball.
    density: f32,
}

/// Where a sample lies in its cell, and the random bits that say where the cell's ball is and what it is like.
#[derive(Clone, Copy)]
struct Lot<L: Lanes> {
    fractions: [L::F; 3],
    spot: L::U,
    kind: L::U,
}

/// Where a sample lies in the cut through its cell's ball.
#[derive(Clone, Copy)]
struct Cut<L: Lanes> {
    /// From the ball's centre, in cells: along the ground, and along `up`.
    across: [L::F; 3],
    above: L::F,
    /// The cut's squared radius, and the sample's squared distance as a share of it.
    squared: L::F,
    out: L::F,
    /// From 0 to 1, and 0 or 1.
    youth: L::F,
    is_there: L::F,
}

impl Balls {
    pub fn new(cells: Cells, curvature_per_m: f64, density: f64) -> Self {
        let turn = cells.cells_per_m * cells.size_m;
        Self {
            to_body: Matrix::new(turn.inverse()),
            stretch: (0..3).map(|axis| turn.row(axis).length()).fold(0.0, f64::max) as f32,
            curvature: (cells.size_m * curvature_per_m) as f32,
            density: density as f32,
            cells,
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn lot<L: Lanes>(&self, lanes: L, place: &Place<L>) -> Lot<L> {
        let x = self.cells.locate(lanes, place.position, 0);
        let y = self.cells.locate(lanes, place.position, 1);
        let z = self.cells.locate(lanes, place.position, 2);
        let hash = x.hashes[0] ^ y.hashes[0] ^ z.hashes[0] ^ self.cells.seed;
        let spot = (hash ^ (hash >> 15)) * 0x9e37_79b1;
        let kind = (spot ^ (spot >> 16)) * 0x85eb_ca6b;
        Lot { fractions: [x.fraction, y.fraction, z.fraction], spot, kind }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn cut<L: Lanes>(&self, lanes: L, place: &Place<L>, lot: &Lot<L>) -> Cut<L> {
        let Lot { fractions: [x, y, z], spot, kind } = *lot;
        let radius = lanes.to_float(kind) * (PER_BITS * RADIUS_SPREAD) + MEAN_RADIUS;
        let room = (radius * -self.stretch + 0.5) * PER_BITS;
        let offset = self.to_body.apply::<L>([
            x - 0.5 + room * lanes.to_float(spot),
            y - 0.5 + room * lanes.to_float(spot << 8),
            z - 0.5 + room * lanes.to_float(spot << 16),
        ]);
        let above = lanes.dot(offset, place.up);
        let squared = lanes.max(radius * radius - above * above, lanes.splat(1e-9));
        let across =
            [offset[0] - place.up[0] * above, offset[1] - place.up[1] * above, offset[2] - place.up[2] * above];
        let draw = lanes.to_float(kind << 16) * (PER_BITS * 0.5) + 0.5;
        Cut {
            across,
            above,
            squared,
            out: lanes.clamp(lanes.dot(across, across) / squared, 0.0, 1.0),
            youth: lanes.to_float(kind << 8) * (PER_BITS * 0.5) + 0.5,
            is_there: lanes.if_less(draw, lanes.splat(self.density), lanes.splat(1.0), lanes.splat(0.0)),
        }
    }

    /// Relief of a `shape` with that derivative by `out`, as tall as `height_m` in a typical cut.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn relief<L: Lanes>(&self, cut: &Cut<L>, [shape, shape_rate]: [L::F; 2], height_m: L::F) -> Dual<L> {
        let scale = height_m * cut.is_there * (1.0 / (MEAN_RADIUS * MEAN_RADIUS));
        // On a curved body `above` changes across the cut, and the cut with it.
        let bend = cut.above * self.curvature;
        let rate =
            (shape_rate * (bend * (cut.out - 1.0) + 1.0) - shape * bend) * scale * (2.0 / self.cells.size_m) as f32;
        Dual { value: cut.out, gradient: cut.across }.chain(shape * cut.squared * scale, rate)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CraterForm {
    /// Of a fresh one.
    pub depth_m: f32,
    /// 0 for a bowl, and 1 for a flat floor with a central peak.
    pub complexity: f32,
    /// From 0 to 1: how fresh the freshest is.
    pub freshness: f32,
    /// How bright fresh ejecta is.
    pub brightness: f32,
    /// Over 1, the crater is this much smaller than its ball, and its rays fill the rest.
    pub ray_reach: f32,
    /// Whether the user's stencil places it, and not the province.
    pub is_stencilled: bool,
}

#[derive(Clone, Debug)]
pub struct Craters {
    pub balls: Balls,
    pub form: CraterForm,
}

impl Craters {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, places: &[Place<L>], sums: &mut [Sums<L>]) {
        let (mut lots, mut cuts, mut touched) = (Group::new(), Group::new(), Chosen::default());
        for place in places {
            lots.push(self.balls.lot(lanes, place));
        }
        // Outside its cut a crater adds exactly nothing, but its rays leave a trace.
        let counted = if self.has_rays() { 0.0 } else { 1.0 };
        for (index, (place, lot)) in places.iter().zip(&*lots).enumerate() {
            let cut = self.balls.cut(lanes, place, lot);
            touched.0 |= u32::from(lanes.may_be_less(cut.out * counted, cut.is_there)) << index;
            cuts.push(cut);
        }
        for index in touched {
            self.dig(lanes, &cuts[index], &mut sums[index]);
        }
    }

    #[inline]
    fn has_rays(&self) -> bool {
        self.form.ray_reach > 1.0
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn dig<L: Lanes>(&self, lanes: L, cut: &Cut<L>, sums: &mut Sums<L>) {
        let (form, has_rays) = (&self.form, self.has_rays());
        let fresh = if has_rays { lanes.splat(1.0) } else { cut.youth * cut.youth * form.freshness };
        let shrink = form.ray_reach * form.ray_reach;
        let out = lanes.min(cut.out * shrink, lanes.splat(1.0));
        let [shape, rate] = self.profile(lanes, out, fresh * -0.46 + 0.55);
        let relief = self.balls.relief(cut, [shape, rate * shrink], (fresh * 0.78 + 0.22) * form.depth_m);
        if form.is_stencilled {
            sums.height = sums.height + relief * sums.stencil;
            return;
        }
        sums.raise(relief, sums.gain(Gain::Craters));
        let (near, flash) = (lanes.splat(1.0) - out, fresh * fresh);
        let mut bright = near * near * flash * flash;
        if has_rays {
            bright = bright * 0.6 + rays(lanes, cut);
        }
        sums.tone =
            sums.tone + bright * cut.is_there * lanes.min(cut.squared * 25.0, lanes.splat(1.0)) * form.brightness;
    }

    /// Height in depths, and its derivative by `out`. `wear` rounds the rim.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn profile<L: Lanes>(&self, lanes: L, out: L::F, wear: L::F) -> [L::F; 2] {
        let flatness = self.form.complexity;
        let t = out * (1.0 / RIM);
        let cubic = t * t * flatness;
        let mut bowl = t * (cubic + (1.0 - flatness)) + (RIM_HEIGHT - 1.0);
        let mut bowl_rate = (cubic * 3.0 + (1.0 - flatness)) * (1.0 / RIM);
        if flatness > 0.45 {
            let peak = lanes.max(t * -16.0 + 1.0, lanes.splat(0.0));
            bowl = bowl + peak * peak * peak * (0.6 * flatness);
            bowl_rate = bowl_rate + peak * peak * (-0.6 * 48.0 * flatness / RIM);
        }

        let left = lanes.splat(1.0) - out;
        let falloff = left * left * left * (RIM_HEIGHT / ((1.0 - RIM) * (1.0 - RIM) * (1.0 - RIM) * (1.0 - RIM)));
        let (ejecta, ejecta_rate) = (falloff * left, falloff * -4.0);

        // A quadratic smooth minimum, whose derivative is the same blend of the two derivatives.
        let inside = lanes.clamp((ejecta - bowl) / wear * 0.5 + 0.5, 0.0, 1.0);
        [ejecta + (bowl - ejecta + wear * (inside - 1.0)) * inside, ejecta_rate + (bowl_rate - ejecta_rate) * inside]
    }

    pub fn reach(&self, reach: &mut Reach) {
        reach[if self.form.is_stencilled { UNGAINED } else { Gain::Craters as usize }] = self.form.depth_m * LARGEST;
    }
}

/// Spokes of uneven length, from waves in the direction to the crater.
#[cfg_attr(not(unoptimised), inline(always))]
fn rays<L: Lanes>(lanes: L, cut: &Cut<L>) -> L::F {
    let distance = lanes.sqrt(cut.out + 1e-6);
    let scale = lanes.splat(1.0) / (distance * lanes.sqrt(cut.squared));
    let mut spokes = lanes.splat(0.0);
    for (axis, waves) in [4.3, 7.7, 12.9].into_iter().enumerate() {
        let phase = cut.across[axis] * scale * waves + cut.youth * 7.0;
        spokes = spokes + lanes.abs(phase - lanes.floor(phase) - 0.5);
    }
    let left = lanes.splat(1.0) - distance;
    lanes.ramp(spokes + left * 0.5, 0.75, 1.7) * left * 0.75
}

#[derive(Clone, Debug)]
pub struct Volcanoes {
    pub balls: Balls,
    pub height_m: f32,
    /// The caldera's squared radius, as a share of the volcano's.
    pub caldera: f32,
}

impl Volcanoes {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, place: &Place<L>, sums: &mut Sums<L>) {
        let gain = sums.gain(Gain::Volcanoes);
        if lanes.is_nothing(gain) {
            return;
        }
        let cut = self.balls.cut(lanes, place, &self.balls.lot(lanes, place));
        let distance = lanes.sqrt((cut.out + self.caldera) * (1.0 / (1.0 + self.caldera)));
        let left = lanes.max(lanes.splat(1.0) - distance, lanes.splat(0.0));
        let pit = lanes.max(cut.out * (-1.0 / self.caldera) + 1.0, lanes.splat(0.0));
        let shape = left * left - pit * pit * 0.2;
        let rate = pit * (0.4 / self.caldera) - left / (distance * (1.0 + self.caldera));
        sums.raise(self.balls.relief(&cut, [shape, rate], (cut.youth * 0.6 + 0.4) * self.height_m), gain);
        let lava = lanes.ramp(left * cut.squared * gain, 0.01, 0.06) * cut.is_there * cut.youth;
        (sums.tone, sums.moisture) = (sums.tone - lava * 0.8, sums.moisture - lava * 0.35);
    }

    pub fn reach(&self, reach: &mut Reach) {
        reach[Gain::Volcanoes as usize] = self.height_m * LARGEST;
    }
}
