//! One layer of craters of one size class.
//!
//! Each cell may hold a ball, wholly inside it, and the crater is where the surface cuts that ball.
//! A sample therefore looks at its own cell alone, in a tile or a point query alike. Craters overlap
//! because every rung of the ladder has several layers, each on its own cells.

use super::cells::{Cells, Matrix};
use super::dual::Dual;
use super::lanes::Lanes;

/// A ball's radius, in cells, is this plus or minus `RADIUS_SPREAD`.
const MEAN_RADIUS: f32 = 0.36;
const RADIUS_SPREAD: f32 = 0.1;
/// The rim's squared radius as a share of the ejecta's.
const RIM: f32 = 0.36;
/// The rim's height as a share of the bowl's depth.
const RIM_HEIGHT: f32 = 0.27;
/// A typical rim's diameter, in cells.
pub const RIM_DIAMETER: f64 = 0.43;

const PER_BITS: f32 = 1.0 / (1u32 << 31) as f32;

#[derive(Clone, Debug)]
pub struct Craters {
    pub cells: Cells,
    /// From the cells' axes to the body's, still in cells.
    to_body: Matrix,
    /// How far a ball of radius 1 reaches along the cells' axes, which are not quite square.
    reach: f32,
    /// A cell's size over the body's radius.
    curvature: f32,
    /// The depth of a fresh crater over its ball's squared radius.
    depth_m: f32,
    /// Turns a change a cell into a change a metre.
    per_m: f32,
    /// 0 for a bowl, 1 for a flat floor.
    flatness: f32,
    /// The share of cells that hold a ball.
    density: f32,
}

impl Craters {
    pub fn new(cells: Cells, curvature_per_m: f64, depth_m: f64, flatness: f64, density: f64) -> Self {
        let turn = cells.cells_per_m * cells.size_m;
        Self {
            to_body: Matrix::new(turn.inverse()),
            reach: (0..3).map(|axis| turn.row(axis).length()).fold(0.0, f64::max) as f32,
            curvature: (cells.size_m * curvature_per_m) as f32,
            depth_m: depth_m as f32 / (MEAN_RADIUS * MEAN_RADIUS),
            per_m: (1.0 / cells.size_m) as f32,
            flatness: flatness as f32,
            density: density as f32,
            cells,
        }
    }

    /// No sample is moved farther than this.
    pub fn bound_m(&self) -> f32 {
        self.depth_m * (MEAN_RADIUS + RADIUS_SPREAD) * (MEAN_RADIUS + RADIUS_SPREAD)
    }

    #[inline(always)]
    pub fn at<L: Lanes>(&self, lanes: L, position: [L::U; 3], up: [L::F; 3]) -> Dual<L> {
        let x = self.cells.locate(lanes, position, 0);
        let y = self.cells.locate(lanes, position, 1);
        let z = self.cells.locate(lanes, position, 2);
        let hash = x.hashes[0] ^ y.hashes[0] ^ z.hashes[0] ^ self.cells.seed;
        let place = (hash ^ (hash >> 15)) * 0x9e37_79b1;
        let kind = (place ^ (place >> 16)) * 0x85eb_ca6b;

        let radius = lanes.to_float(kind) * (PER_BITS * RADIUS_SPREAD) + MEAN_RADIUS;
        let room = (radius * -self.reach + 0.5) * PER_BITS;
        let offset = self.to_body.apply::<L>([
            x.fraction - 0.5 + room * lanes.to_float(place),
            y.fraction - 0.5 + room * lanes.to_float(place << 8),
            z.fraction - 0.5 + room * lanes.to_float(place << 16),
        ]);
        let above = lanes.dot(offset, up);
        let cut = lanes.max(radius * radius - above * above, lanes.splat(1e-9));
        // The squared distance from the middle, as a share of the cut's.
        let out = lanes.clamp((lanes.dot(offset, offset) - above * above) / cut, 0.0, 1.0);

        let youth = lanes.to_float(kind << 8) * (PER_BITS * 0.5) + 0.5;
        let fresh = youth * youth;
        let lot = lanes.to_float(kind << 16) * (PER_BITS * 0.5) + 0.5;
        let depth = (fresh * 0.75 + 0.25) * self.depth_m;
        let depth = lanes.if_less(lot, lanes.splat(self.density), depth, lanes.splat(0.0));
        let (shape, shape_rate) = self.profile(lanes, out, fresh * -0.45 + 0.55);

        // On a curved body `above` changes across the crater, and the cut with it.
        let bend = above * self.curvature;
        let rate = (shape_rate * (bend * (out - 1.0) + 1.0) - shape * bend) * depth * (2.0 * self.per_m);
        Dual { value: out, gradient: offset }.chain(shape * cut * depth, rate)
    }

    /// Height in depths, and its derivative by `out`. `wear` rounds the rim.
    #[inline(always)]
    fn profile<L: Lanes>(&self, lanes: L, out: L::F, wear: L::F) -> (L::F, L::F) {
        let t = out * (1.0 / RIM);
        let cubic = t * t * self.flatness;
        let bowl = t * (cubic + (1.0 - self.flatness)) + (RIM_HEIGHT - 1.0);
        let bowl_rate = (cubic * 3.0 + (1.0 - self.flatness)) * (1.0 / RIM);

        let left = lanes.splat(1.0) - out;
        let scale = RIM_HEIGHT / ((1.0 - RIM) * (1.0 - RIM) * (1.0 - RIM));
        let falloff = left * left * scale;
        let (ejecta, ejecta_rate) = (falloff * left, falloff * -3.0);

        // A quadratic smooth minimum, whose derivative is the same blend of the two derivatives.
        let inside = lanes.clamp((ejecta - bowl) / wear * 0.5 + 0.5, 0.0, 1.0);
        (ejecta + (bowl - ejecta + wear * (inside - 1.0)) * inside, ejecta_rate + (bowl_rate - ejecta_rate) * inside)
    }
}
