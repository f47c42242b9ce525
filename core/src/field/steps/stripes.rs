//! Gullies and dunes: parallel ridges whose direction varies from place to place.
//!
//! Each corner of a cell sends out a plane wave, and the eight are blended as noise blends its
//! gradients. Gullies take their direction from the slope so far, which includes the coarser gullies,
//! so each octave branches off the last. No sample needs its neighbours, as a simulation would.

use super::Reach;
use crate::field::cells::{Cells, Matrix};
use crate::field::dual::Dual;
use crate::field::group::Group;
use crate::field::lanes::Lanes;
use crate::field::noise::{Axis, CORNER_MIX};
use crate::field::sums::{Gain, Place, Sums};

#[derive(Clone, Debug)]
pub struct Stripes {
    cells: Cells,
    /// From a unit direction to waves a cell along the cells' axes, and from their gradients to the body's.
    to_waves: Matrix,
    to_body_gradient: Matrix,
    /// How far through a wave its crest comes.
    crest: f32,
}

impl Stripes {
    pub fn new(cells: Cells, waves_per_cell: f64, crest: f32) -> Self {
        let to_waves = Matrix::new((cells.cells_per_m * cells.size_m).inverse().transpose() * waves_per_cell);
        Self { to_waves, to_body_gradient: Matrix::new(cells.cells_per_m.transpose()), crest, cells }
    }

    /// From -1 to 1, in waves that travel along `direction`. Its own change is left out of the gradient.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn at<L: Lanes>(&self, lanes: L, position: [L::U; 3], direction: [L::F; 3]) -> Dual<L> {
        let waves = self.to_waves.apply::<L>(direction);
        let x = Axis::new(self.cells.locate(lanes, position, 0));
        let y = Axis::new(self.cells.locate(lanes, position, 1));
        let z = Axis::new(self.cells.locate(lanes, position, 2));
        let mut edges = [Dual::constant(lanes, 0.0); 4];
        for (k, edge) in edges.iter_mut().enumerate() {
            let hash = y.hashes[k & 1] ^ z.hashes[k >> 1] ^ self.cells.seed;
            let phase = y.offsets[k & 1] * waves[1] + z.offsets[k >> 1] * waves[2];
            let low = self.wave(lanes, hash ^ x.hashes[0], phase + x.offsets[0] * waves[0], waves);
            let high = self.wave(lanes, hash ^ x.hashes[1], phase + x.offsets[1] * waves[0], waves);
            *edge = x.blend(0, low, high);
        }
        let stripes = z.blend(2, y.blend(1, edges[0], edges[1]), y.blend(1, edges[2], edges[3]));
        Dual { gradient: self.to_body_gradient.apply::<L>(stripes.gradient), ..stripes }
    }

    /// A triangle wave, rounded just enough that its slope is continuous.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn wave<L: Lanes>(&self, lanes: L, hash: L::U, phase: L::F, waves: [L::F; 3]) -> Dual<L> {
        let phase = phase + lanes.to_float(hash * CORNER_MIX) * (0.3 / (1u32 << 31) as f32);
        let turn = phase - lanes.floor(phase);
        let (up, down) = (2.0 / self.crest, -2.0 / (1.0 - self.crest));
        let rate = lanes.if_less(turn, lanes.splat(self.crest), lanes.splat(up), lanes.splat(down));
        let sharp = (turn - self.crest) * rate + 1.0;
        let squared = sharp * sharp;
        let sixth = squared * squared * squared;
        Dual { value: phase, gradient: waves }
            .chain(sharp * (sixth * (-1.0 / 6.0) + 7.0 / 6.0), (sixth - 1.0) * rate * (-7.0 / 6.0))
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn cross<L: Lanes>(a: [L::F; 3], b: [L::F; 3]) -> [L::F; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// Gullies stop deepening at about this slope.
const STEEPEST: f32 = 0.42;
/// On gentler slopes than this they fade out, as their direction would swing too fast.
const GENTLEST: f32 = 0.03;

#[derive(Clone, Debug)]
pub struct Gullies {
    pub stripes: Stripes,
    /// The depth for a slope of 1, before it levels off.
    pub depth_m: f32,
}

impl Gullies {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, places: &[Place<L>], sums: &mut [Sums<L>]) {
        let mut hillsides = Group::new();
        for (place, sums) in places.iter().zip(&*sums) {
            let contour = cross::<L>(place.up, sums.height.gradient);
            let squared = lanes.dot(contour, contour);
            let scale = lanes.splat(1.0) / lanes.sqrt(squared + GENTLEST * GENTLEST);
            let slope =
                squared * scale / lanes.sqrt(squared * (1.0 / (STEEPEST * STEEPEST)) + 1.0) * sums.gain(Gain::Gullies);
            hillsides.push(([contour[0] * scale, contour[1] * scale, contour[2] * scale], slope));
        }
        for ((place, sums), &(direction, slope)) in places.iter().zip(sums).zip(&*hillsides) {
            if lanes.is_nothing(slope) {
                continue;
            }
            let stripes = self.stripes.at(lanes, place.position, direction);
            sums.raise(stripes, slope * self.depth_m);
            // Gullies are damp and shaded, and the ribs between them are scoured.
            let rib = stripes.value * lanes.min(slope * 8.0, lanes.splat(1.0));
            sums.moisture = sums.moisture - rib * 0.085;
            sums.warmth = sums.warmth + rib * 0.6;
        }
    }

    pub fn reach(&self, reach: &mut Reach) {
        reach[Gain::Gullies as usize] = self.depth_m * STEEPEST;
    }
}

#[derive(Clone, Debug)]
pub struct Dunes {
    pub stripes: Stripes,
    /// The wind blows round this axis.
    pub axis: [f32; 3],
    pub height_m: f32,
}

impl Dunes {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, lanes: L, place: &Place<L>, sums: &mut Sums<L>) {
        if lanes.is_nothing(sums.gain(Gain::Dunes)) {
            return;
        }
        let wind =
            cross::<L>(place.up, [lanes.splat(self.axis[0]), lanes.splat(self.axis[1]), lanes.splat(self.axis[2])]);
        let scale = lanes.splat(1.0) / lanes.sqrt(lanes.dot(wind, wind) + 0.01);
        let stripes = self.stripes.at(lanes, place.position, [wind[0] * scale, wind[1] * scale, wind[2] * scale]);
        // Squaring sharpens the crests, and leaves flat corridors between them.
        let lifted = (stripes + 1.0) * 0.5;
        sums.raise(lifted * lifted + -0.3, sums.gain(Gain::Dunes) * self.height_m);
        sums.moisture = sums.moisture - sums.gain(Gain::Dunes) * 0.15;
    }

    pub fn reach(&self, reach: &mut Reach) {
        reach[Gain::Dunes as usize] = self.height_m * 0.7;
    }
}
