//! A road laid on a shape: straight pieces, in a tree of boxes.
//!
//! The surface's height is a weighted mean along the nearest stretch of the centre line. That is
//! exact on an even grade, rounds off each change of grade, and leaves no step inside a bend.
//! After Bloomenthal and Shoemake, "Convolution Surfaces".

use super::extent::{Cuboid, NO_HEIGHTS, span};
use super::outline::largest_reach_m;
use super::{MAX_HEIGHT_M, Road};
use crate::error::check_range;
use crate::geo::{Ball, Foot, Shape};
use crate::{Error, Result};
use glam::DVec3;

/// Of one road, and also the most straight pieces that it is cut into.
pub const MAX_ROAD_POINTS: usize = 1 << 16;
/// A piece is a chord, which may hang this share of the road's width under the datum.
const SAG: f64 = 0.005;
/// The slope is measured over this share of the width.
const PROBE: f64 = 1e-3;

pub struct Piece {
    start: DVec3,
    direction: DVec3,
    length_m: f64,
    height_m: f64,
    grade: f64,
    /// The stretch that counts in the mean. It runs on past the road's ends, so that they keep their heights.
    run_m: [f64; 2],
}

impl Piece {
    #[inline]
    fn offset(&self, point: DVec3, [from_m, to_m]: [f64; 2]) -> DVec3 {
        let offset = point - self.start;
        offset - self.direction * offset.dot(self.direction).clamp(from_m, to_m)
    }

    #[inline]
    fn offset_from_road(&self, point: DVec3) -> DVec3 {
        self.offset(point, [0.0, self.length_m])
    }

    #[inline]
    fn meets(&self, ball: Ball) -> bool {
        self.offset(ball.centre, self.run_m).length_squared() <= ball.radius_m * ball.radius_m
    }

    /// The integrals, along the part within `radius_m` of a point, of a weight and of the weighted height.
    #[inline]
    fn sums(&self, point: DVec3, radius_m: f64) -> [f64; 2] {
        let offset = point - self.start;
        let along_m = offset.dot(self.direction);
        let square = radius_m * radius_m - (offset - self.direction * along_m).length_squared();
        let half_chord_m = square.max(0.0).sqrt();
        let [from, to] = self.run_m.map(|end_m| {
            let x = (end_m - along_m).clamp(-half_chord_m, half_chord_m);
            let (xx, rest) = (x * x, square - x * x);
            [x * (square * square - square * xx * (2.0 / 3.0) + xx * xx * 0.2), rest * rest * rest / -6.0]
        });
        let weight = to[0] - from[0];
        [weight, weight * (self.height_m + self.grade * along_m) + self.grade * (to[1] - from[1])]
    }
}

pub struct Roadway {
    pieces: Vec<Piece>,
    /// A heap, from 1. Its second half has the box of each piece.
    cuboids: Vec<Cuboid>,
    pub half_width_m: f64,
    /// How far from the centre line the banks and the paving's soft edge go.
    pub reach_m: f64,
}

/// The nearest that a point is to the centre line, and the way in which that grows.
pub struct Nearness {
    pub distance_m: f64,
    pub away: DVec3,
}

/// Feet along a path, at most `step_m` apart, each with how far along the path it is in points.
pub fn subdivide(shape: &Shape, places: &[[f64; 2]], step_m: f64) -> Result<Vec<(Foot, f64)>> {
    check_range("the number of a road's points", places.len(), 2..=MAX_ROAD_POINTS)?;
    let mut feet = vec![(shape.foot_of_map(places[0])?, 0.0)];
    for (index, &place) in places[1..].iter().enumerate() {
        let (from, to) = (feet[feet.len() - 1].0, shape.foot_of_map(place)?);
        let length_m = from.point.distance(to.point);
        check_range("the distance in metres between a road's points", length_m, 0.0..=shape.tightest_radius_m())?;
        let steps = (length_m / step_m).ceil().max(1.0);
        if feet.len() as f64 + steps > MAX_ROAD_POINTS as f64 {
            let expected = format!("split, as one road has at most {MAX_ROAD_POINTS} pieces of {step_m:.1} m");
            return Err(Error::invalid("the road", "too long", expected));
        }
        let between = (1..steps as usize).map(|step| step as f64 / steps);
        feet.extend(between.map(|share| (shape.project(from.point.lerp(to.point, share)).0, index as f64 + share)));
        feet.push((to, index as f64 + 1.0));
    }
    Ok(feet)
}

pub fn check_width(shape: &Shape, width_m: f64, falloff_m: f64) -> Result<()> {
    check_range("width_m", width_m, 0.01..=largest_reach_m(shape))?;
    check_range("falloff_m", falloff_m, 0.0..=largest_reach_m(shape))
}

impl Roadway {
    pub fn new(shape: &Shape, road: &Road) -> Result<Self> {
        let Road { points, width_m, falloff_m } = road;
        check_width(shape, *width_m, *falloff_m)?;
        points.iter().try_for_each(|point| check_range("a road's height", point[2], -MAX_HEIGHT_M..=MAX_HEIGHT_M))?;
        let places: Vec<[f64; 2]> = points.iter().map(|&[a, b, _]| [a, b]).collect();
        let height_m = |along: f64| {
            let index = (along as usize).min(points.len() - 2);
            points[index][2] + (points[index + 1][2] - points[index][2]) * (along - index as f64)
        };
        let feet = subdivide(shape, &places, (8.0 * shape.tightest_radius_m() * SAG * width_m).sqrt())?;
        let piece = |ends: &[(Foot, f64)]| {
            let [(from, before), (to, after)] = [ends[0], ends[1]];
            let length_m = from.point.distance(to.point);
            (length_m > PROBE * width_m).then(|| Piece {
                start: from.point,
                direction: (to.point - from.point) / length_m,
                length_m,
                height_m: height_m(before),
                grade: (height_m(after) - height_m(before)) / length_m,
                run_m: [0.0, length_m],
            })
        };
        let mut pieces: Vec<Piece> = feet.windows(2).filter_map(piece).collect();
        let Some(last) = pieces.len().checked_sub(1) else {
            return Err(Error::invalid("a road", "all at one place", "laid through two places or more"));
        };
        let half_width_m = width_m / 2.0;
        pieces[0].run_m[0] -= 2.0 * half_width_m.min(pieces[0].length_m);
        pieces[last].run_m[1] += 2.0 * half_width_m.min(pieces[last].length_m);

        let leaves = pieces.len().next_power_of_two();
        let mut cuboids = vec![Cuboid::EMPTY; 2 * leaves];
        for (cuboid, piece) in cuboids[leaves..].iter_mut().zip(&pieces) {
            *cuboid = Cuboid::around(piece.run_m.map(|along_m| piece.start + piece.direction * along_m), 0.0);
        }
        (1..leaves).rev().for_each(|node| cuboids[node] = cuboids[2 * node].join(cuboids[2 * node + 1]));
        Ok(Self { pieces, cuboids, half_width_m, reach_m: half_width_m + falloff_m.max(half_width_m) })
    }

    pub fn cuboid(&self) -> Cuboid {
        Cuboid::around([self.cuboids[1].min, self.cuboids[1].max], self.reach_m)
    }

    pub fn heights_m(&self) -> [f64; 2] {
        let ends_m = self.pieces.iter().flat_map(|piece| piece.run_m.map(|end_m| piece.height_m + piece.grade * end_m));
        ends_m.fold(NO_HEIGHTS, |bounds_m, height_m| span(bounds_m, [height_m; 2]))
    }

    /// Whether `test` passes a piece that meets the ball. It gets them in order, and stops at the first.
    fn any<'a>(&'a self, node: usize, ball: Ball, test: &mut impl FnMut(&'a Piece) -> bool) -> bool {
        self.cuboids[node].meets(ball)
            && match node.checked_sub(self.cuboids.len() / 2) {
                Some(leaf) => self.pieces.get(leaf).is_some_and(|piece| piece.meets(ball) && test(piece)),
                None => self.any(2 * node, ball, test) || self.any(2 * node + 1, ball, test),
            }
    }

    pub fn touches(&self, ball: Ball) -> bool {
        self.any(1, Ball { radius_m: ball.radius_m + self.reach_m, ..ball }, &mut |_| true)
    }

    /// The mean reaches this much farther than the nearest point of the centre line.
    fn blend_m(&self) -> f64 {
        self.half_width_m * (1.0 + 8.0 * PROBE)
    }

    /// `None` out of reach. Otherwise `near` is left with the pieces that `surface` needs.
    pub fn nearness<'a>(&'a self, point: DVec3, near: &mut Vec<&'a Piece>) -> Option<Nearness> {
        near.clear();
        self.any(1, Ball { centre: point, radius_m: self.reach_m + self.blend_m() }, &mut |piece| {
            near.push(piece);
            false
        });
        let offsets = near.iter().map(|piece| piece.offset_from_road(point));
        let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        let distance_m = offset.length();
        near.retain(|piece| piece.meets(Ball { centre: point, radius_m: distance_m + self.blend_m() }));
        (distance_m < self.reach_m).then(|| Nearness { distance_m, away: offset.normalize_or_zero() })
    }

    fn height_m(&self, point: DVec3, near: &[&Piece]) -> f64 {
        let squares = near.iter().map(|piece| piece.offset_from_road(point).length_squared());
        let radius_m = squares.fold(f64::INFINITY, f64::min).sqrt() + self.half_width_m;
        let sums = near.iter().map(|piece| piece.sums(point, radius_m));
        let [weight, weighted_m] = sums.fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        if weight > 0.0 { weighted_m / weight } else { near[0].height_m }
    }

    /// The road's height over a foot, and its gradient.
    pub fn surface(&self, foot: &Foot, near: &[&Piece]) -> (f64, DVec3) {
        let (height_m, probe_m) = (self.height_m(foot.point, near), 2.0 * PROBE * self.half_width_m);
        let slope = |axis: DVec3| axis * ((self.height_m(foot.point + axis * probe_m, near) - height_m) / probe_m);
        let (first, second) = foot.up.any_orthonormal_pair();
        (height_m, slope(first) + slope(second))
    }

    /// The distance from the ball's centre to the centre line, and bounds on the road's height over the ball.
    pub fn bounds_m(&self, ball: Ball) -> (f64, [f64; 2]) {
        let within = |distance_m: f64| distance_m.min(self.reach_m) + self.blend_m() + ball.radius_m;
        let mut distance_m = f64::INFINITY;
        self.any(1, Ball { radius_m: within(f64::INFINITY), ..ball }, &mut |piece| {
            distance_m = distance_m.min(piece.offset_from_road(ball.centre).length());
            false
        });
        let (radius_m, mut bounds_m) = (within(distance_m + ball.radius_m), NO_HEIGHTS);
        self.any(1, Ball { radius_m, ..ball }, &mut |piece| {
            let along_m = (ball.centre - piece.start).dot(piece.direction);
            for end_m in [along_m - radius_m, along_m + radius_m] {
                let height_m = piece.height_m + piece.grade * end_m.clamp(piece.run_m[0], piece.run_m[1]);
                bounds_m = span(bounds_m, [height_m; 2]);
            }
            false
        });
        (distance_m, bounds_m)
    }
}
