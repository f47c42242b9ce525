//! The winding line of a river, halved on demand from its two ends and a seed.
//!
//! Halving keeps every knot where it is, so coarse and fine lines agree and tributaries meet both.

use super::mesh::{Mesh, Space};
use super::network::Reach;
use crate::field::Dice;
use glam::DVec3;

/// The most that a halving moves the middle aside, as a share of the chord.
const GREATEST_BEND: f64 = 0.3;
/// So the whole line lies within this many chords of the chord's middle.
pub const SPREAD: f64 = 0.72;
/// Between these lengths, in widths, a span bends into meanders. Shorter ones are only rounded.
const MEANDER_WIDTHS: [f64; 2] = [5.2, 24.0];

#[derive(Clone, Copy)]
pub struct Knot {
    pub point: DVec3,
    heading: DVec3,
    /// From 0 upstream to 1.
    pub along: f32,
}

impl Knot {
    /// The heading of a river that joins here: nearly square, so that the two do not weave through each other.
    pub fn arrival_from(&self, source: DVec3) -> DVec3 {
        let chord = self.point - source;
        let across = (chord - self.heading * chord.dot(self.heading)).normalize_or_zero();
        (across + self.heading * 0.3).normalize_or_zero()
    }
}

/// A reach of the graph, a tributary of one, or a brook that joins a tributary.
#[derive(Clone, Copy)]
pub struct Course {
    pub ends: [Knot; 2],
    pub length_m: f64,
    pub widths_m: [f32; 2],
    /// 0 for a reach, 1 for its tributaries and 2 for theirs.
    pub rank: u32,
    pub levels_m: [f32; 2],
    falls: [f32; 2],

    headroom_m: f32,
    seed: u64,
}

impl Course {
    #[inline]
    pub fn of_reach(mesh: &Mesh, points: &[DVec3], reach: &Reach) -> Self {
        let ends = [
            Knot { point: points[reach.nodes[0] as usize], heading: reach.headings[0].as_dvec3(), along: 0.0 },
            Knot { point: reach.end, heading: reach.headings[1].as_dvec3(), along: 1.0 },
        ];
        Self {
            ends,
            length_m: ends[0].point.distance(ends[1].point),
            widths_m: reach.widths_m,
            rank: 0,
            levels_m: reach.levels_m,
            falls: reach.falls,

            headroom_m: reach.headroom_m,
            seed: mesh.dice(reach.nodes[0] as usize, 7).0 ^ u64::from(reach.variant) << 56,
        }
    }

    #[inline]
    pub fn level_m(&self, along: f32) -> f32 {
        let ([start, end], [high_m, low_m]) = (self.falls, self.levels_m);
        let t = ((along - start) / (end - start)).clamp(0.0, 1.0);
        // The fall eases out of, and into, a level stretch.
        let left = match (start > 0.0, end < 1.0) {
            (false, false) => 1.0 - t,
            (true, false) => 1.0 - t * t,
            (false, true) => (1.0 - t) * (1.0 - t),
            (true, true) => (1.0 - t) * (1.0 - t) * (1.0 + 2.0 * t),
        };
        (low_m + (high_m - low_m) * left).min(high_m)
    }

    pub fn width_m(&self, along: f32) -> f32 {
        self.widths_m[0] + (self.widths_m[1] - self.widths_m[0]) * along
    }

    /// The length of a span after `depth` halvings, if the line were straight.
    pub fn span_m(&self, depth: u32) -> f64 {
        self.length_m / f64::from(1u32 << depth)
    }

    /// The halvings after which spans are no longer than `span_m`.
    pub fn depth_for(&self, span_m: f64) -> u32 {
        ((self.length_m / span_m) as u32).checked_ilog2().map_or(0, |depth| depth + 1).min(14)
    }

    /// The halvings that leave only the meanders to come.
    pub fn meander_depth(&self) -> u32 {
        self.depth_for(MEANDER_WIDTHS[1] * f64::from(self.widths_m[1]))
    }

    /// Whether a span that is `depth` halvings deep has bends to come, and is not only rounded.
    #[inline]
    pub fn meanders_at(&self, depth: u32) -> bool {
        self.length_m > MEANDER_WIDTHS[0] * f64::from(self.widths_m[1]) * f64::from(1u32 << depth)
    }

    /// The halvings after which the banks look round.
    pub fn finest_depth(&self) -> u32 {
        self.depth_for(0.75 * f64::from(self.widths_m[1])).max(4)
    }

    /// The knot between two that are `depth` halvings deep.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn halve(&self, space: &Space, from: &Knot, to: &Knot, depth: u32) -> Knot {
        let along = 0.5 * (from.along + to.along);
        let (middle, chord) = ((from.point + to.point) * 0.5, to.point - from.point);
        let (left, per_m) = (space.left(middle, chord), 1.0 / (chord.length() + 1e-30));
        // The angles of a cubic through both knots, as sines.
        let (start, end) = (from.heading.dot(left) * per_m, to.heading.dot(left) * per_m);
        let (mut bend, mut turn) = (0.145 * (start - end), -0.3 * (start + end));
        let widths = self.span_m(depth) / f64::from(self.widths_m[1]);
        // A tributary makes no last meander, which would lead it along its river's bed.
        let is_arriving = self.rank > 0 && to.along == 1.0 && widths <= MEANDER_WIDTHS[1];
        if widths > MEANDER_WIDTHS[0] && !is_arriving {
            let mut dice = Dice(self.seed.wrapping_add(u64::from(along.to_bits()) << 20));
            let (a, b) = (dice.signed(), dice.signed());
            if widths > MEANDER_WIDTHS[1] {
                (bend, turn) = (bend + 0.11 * a, turn + 0.35 * b);
            } else {
                // Steep rivers run straighter.
                let slope = f64::from(self.levels_m[0] - self.levels_m[1]) / self.length_m;
                let vigour = 0.45 + 0.55 / (1.0 + 150.0 * slope);
                // A bend that is there already grows, as a river eats its outer bank.
                let side = bend + 0.1 * a;
                (bend, turn) = (
                    bend + vigour * (0.12 + 0.08 * a.abs()).copysign(side),
                    turn * (1.0 + vigour) + vigour * (0.5f64.copysign(b) + 0.7 * b),
                );
            }
        }
        Knot {
            point: space.onto_surface(middle + left * bend.clamp(-GREATEST_BEND, GREATEST_BEND)),
            heading: (chord + left * turn) * (per_m / (1.0 + turn * turn).sqrt()),
            along,
        }
    }

    /// The ends, and the three knots between them where tributaries join.
    pub fn quarters(&self, space: &Space) -> [Knot; 5] {
        let [from, to] = self.ends;
        let middle = self.halve(space, &from, &to, 0);
        [from, self.halve(space, &from, &middle, 1), middle, self.halve(space, &middle, &to, 1), to]
    }

    pub fn eighth(&self, space: &Space, eighth: usize) -> Knot {
        let mut ends = self.ends;
        for depth in 0..3 {
            ends[1 - (eighth >> (2 - depth) & 1)] = self.halve(space, &ends[0], &ends[1], depth);
        }
        ends[0]
    }

    /// The share of a side river's length by which it must be level with this one, as it then enters its channel.
    pub fn level_by(&self, length_m: f64) -> f32 {
        (0.94 - 2.0 * self.widths_m[1] / length_m as f32).max(0.3)
    }

    /// One node spacing up the tributary that joins a reach at an inner quarter.
    pub fn tributary_line(&self, mesh: &Mesh, junction: &Knot, quarter: usize) -> DVec3 {
        let side = if ((self.seed as usize >> 9) ^ quarter) & 1 == 0 { 1.0 } else { -1.0 };
        // The two that share a side splay apart.
        let upstream = [0.65, 0.4, 0.1][quarter] + 0.15 * Dice(self.seed.wrapping_add(quarter as u64)).signed();
        let along = (self.ends[1].point - self.ends[0].point) * (0.6 / self.length_m) + junction.heading * 0.4;
        (mesh.space.left(junction.point, along) * (side * (1.0 - 0.6 * upstream * upstream)) - along * upstream)
            * mesh.spacing_m
    }

    /// `length` is in node spacings.
    pub fn tributary(&self, mesh: &Mesh, junction: &Knot, source: DVec3, length: f32) -> Self {
        let width_m = (7e-4 * length * mesh.spacing_m as f32).min(0.7 * self.width_m(junction.along));
        self.branch(mesh, junction, source, width_m, 1.4 * length * self.headroom_m)
    }

    /// The source of the brook that joins a tributary at an inner quarter.
    pub fn brook_source(&self, mesh: &Mesh, junction: &Knot, quarter: usize) -> DVec3 {
        let (mut dice, chord) = (Dice(self.seed.wrapping_add(quarter as u64)), self.ends[1].point - self.ends[0].point);
        let side = if (self.seed as usize ^ quarter) & 1 == 0 { 1.0 } else { -1.0 };
        let outwards = mesh.space.left(junction.point, chord) * side - chord * (0.8 + 0.25 * dice.signed());
        junction.point + outwards * ([0.22, 0.22, 0.13][quarter] * (1.0 + 0.2 * dice.signed()))
    }

    pub fn brook(&self, mesh: &Mesh, junction: &Knot, source: DVec3) -> Self {
        let rise_m = self.levels_m[0] - self.level_m(junction.along);
        self.branch(mesh, junction, source, 0.55 * self.width_m(junction.along), rise_m)
    }

    fn branch(&self, mesh: &Mesh, junction: &Knot, source: DVec3, width_m: f32, rise_m: f32) -> Self {
        let source = mesh.space.onto_surface(source);
        let (length_m, level_m) = (source.distance(junction.point), self.level_m(junction.along));
        let heading = (junction.point - source) / (length_m + 1e-30);
        let arrival = junction.arrival_from(source);
        let mut dice = Dice(self.seed ^ u64::from(junction.along.to_bits()));
        Self {
            ends: [Knot { point: source, heading, along: 0.0 }, Knot { heading: arrival, along: 1.0, ..*junction }],
            length_m,
            widths_m: [0.3 * width_m, width_m],
            rank: self.rank + 1,
            levels_m: [level_m + rise_m + 2e-4 * length_m as f32, level_m],
            falls: [0.0, self.level_by(length_m)],
            headroom_m: 0.0,
            seed: u64::from(dice.bits()) << 32 | u64::from(dice.bits()),
        }
    }
}

impl Reach {
    /// Bounds on the beds and the levels of the reach, its tributaries and their brooks.
    pub fn levels_and_bed_m(&self, spacing_m: f64) -> [f32; 2] {
        // A tributary and its brook together are under three times as long as it is said to be.
        let rise_m =
            self.tributaries.into_iter().fold(0.0, f32::max) * (1.4 * self.headroom_m + 6e-4 * spacing_m as f32);
        let ([high_m, low_m], width_m) = (self.levels_m, self.widths_m[0].max(self.widths_m[1]));
        [low_m.min(high_m) - 0.4 * width_m.sqrt(), high_m + rise_m]
    }
}

/// From a point to a straight line between two others.
#[inline]
pub fn squared_distance(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    let (along, offset) = (to - from, point - from);
    let share = (offset.dot(along) / (along.length_squared() + 1e-30)).clamp(0.0, 1.0);
    (offset - along * share).length_squared()
}
