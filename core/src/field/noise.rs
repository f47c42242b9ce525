//! One octave of 3D gradient noise, with its analytic gradient.
//!
//! After Perlin, "Improving Noise", with gradients taken straight from the bits of a hash.

use super::cells::{Cells, Located, Matrix};
use super::dual::Dual;
use super::lanes::Lanes;

/// No sample is larger than this. The root mean square is about 0.22.
pub const NOISE_BOUND: f32 = 1.5;

/// About the value that this share of the noise lies below.
pub fn quantile(share: f64) -> f32 {
    (0.125 * libm::log(share / (1.0 - share))) as f32
}

/// Spreads a corner's hash over the high bits.
pub const CORNER_MIX: u32 = 0x9e37_79b1;

/// Corner gradients stay whole 32-bit integers until the end, which saves scaling each one.
const GRADIENT_UNIT: f64 = 1.0 / (1u32 << 31) as f64;

#[derive(Clone, Debug)]
pub struct Noise {
    pub cells: Cells,
    to_body_gradient: Matrix,
    /// `CORNER_MIX`. A compiler that sees a constant turns the shifts of each product into slower multiplications.
    mix: u32,
}

impl Noise {
    pub fn new(cells: Cells) -> Self {
        Self { to_body_gradient: Matrix::new(cells.cells_per_m.transpose() * GRADIENT_UNIT), cells, mix: CORNER_MIX }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn at<L: Lanes>(&self, lanes: L, position: [L::U; 3]) -> Dual<L> {
        let x = Axis::new(self.cells.locate(lanes, position, 0));
        let y = Axis::new(self.cells.locate(lanes, position, 1));
        let z = Axis::new(self.cells.locate(lanes, position, 2));
        let near = self.face(lanes, &x, &y, z.hashes[0] ^ self.cells.seed, z.offsets[0]);
        let far = self.face(lanes, &x, &y, z.hashes[1] ^ self.cells.seed, z.offsets[1]);
        let noise = z.blend(2, near, far);
        Dual { value: noise.value * GRADIENT_UNIT as f32, gradient: self.to_body_gradient.apply::<L>(noise.gradient) }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn face<L: Lanes>(&self, lanes: L, x: &Axis<L>, y: &Axis<L>, hash: L::U, dz: L::F) -> Dual<L> {
        let low = self.edge(lanes, x, hash ^ y.hashes[0], y.offsets[0], dz);
        let high = self.edge(lanes, x, hash ^ y.hashes[1], y.offsets[1], dz);
        y.blend(1, low, high)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn edge<L: Lanes>(&self, lanes: L, x: &Axis<L>, hash: L::U, dy: L::F, dz: L::F) -> Dual<L> {
        let low = corner(lanes, (hash ^ x.hashes[0]) * self.mix, [x.offsets[0], dy, dz]);
        let high = corner(lanes, (hash ^ x.hashes[1]) * self.mix, [x.offsets[1], dy, dz]);
        x.blend(0, low, high)
    }
}

/// One axis of a cell, and the blend between its two walls.
pub struct Axis<L: Lanes> {
    pub hashes: [L::U; 2],
    /// From the cell's two walls to the sample.
    pub offsets: [L::F; 2],
    fade: L::F,
    fade_rate: L::F,
}

impl<L: Lanes> Axis<L> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(Located { fraction: t, hashes }: Located<L>) -> Self {
        let bell = t * (t - 1.0);
        Self {
            hashes,
            offsets: [t, t - 1.0],
            fade: t * t * t * (t * (t * 6.0 - 15.0) + 10.0),
            fade_rate: bell * bell * 30.0,
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn blend(&self, axis: usize, low: Dual<L>, high: Dual<L>) -> Dual<L> {
        let step = high - low;
        let mut blend = low + step.chain(step.value * self.fade, self.fade);
        blend.gradient[axis] = blend.gradient[axis] + step.value * self.fade_rate;
        blend
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn corner<L: Lanes>(lanes: L, bits: L::U, offset: [L::F; 3]) -> Dual<L> {
    let gradient = [lanes.to_float(bits), lanes.to_float(bits << 7), lanes.to_float(bits << 14)];
    Dual { value: lanes.dot(gradient, offset), gradient }
}
