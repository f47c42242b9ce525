//! Cuts the waters near a ball into straight pieces, each with a limited reach.
//!
//! A river is three lines, each finer than the last: a broad *valley* that lowers the land's relief, a
//! *floodplain* that nearly flattens it, and the *channel*. Which pieces exist depends only on the band.
//! The ball merely leaves out those that cannot reach it.

use super::Drainage;
use super::basins::NONE;
use super::course::{Course, Knot, SPREAD, squared_distance};
use super::index::Ball;
use super::network::Reach;
use glam::{DVec3, Vec3};

/// In node spacings: how far one node of a lake or a dry basin has any effect.
const POOL_RADIUS: f64 = 1.05;
/// In lengths from the middle of its chord: all that a tributary touches, with its brooks, and a brook alone.
const TRIBUTARY_SPREAD: f64 = 1.15;
const BROOK_SPREAD: f64 = 0.95;
/// The most that one node of a lake has.
const HEADLANDS: usize = 7;
/// In margins beyond the bank: where a channel's hold on the ground ends.
pub const CHANNEL_REACH: f32 = 2.3;
/// A channel narrower than this many samples is left out.
const NARROWEST_CHANNEL: f32 = 0.55;
/// A river this many times narrower than the samples still shows as a green line.
const FAINTEST_CORRIDOR: f32 = 45.0;
/// The share of the land's relief that a valley removes.
const VALLEY_CUT: f32 = 0.88;

/// Flat out to `floor_m`, with walls beyond it.
#[derive(Clone, Copy)]
pub struct Profile {
    pub floor_m: f32,
    pub wall_m: f32,
    /// The share of the relief that the floor loses.
    pub cut: f32,
    pub wetness: f32,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Valley(Profile),
    Floodplain(Profile),
    /// The ground stays above the water for `margin_m` beyond each bank.
    Channel {
        half_width_m: f32,
        depth_m: f32,
        margin_m: f32,
    },
    Pool {
        radius_m: f32,
        surface_m: f32,
        depth_m: f32,
    },
    /// Land that juts into a lake, so that its outline is not made of arcs.
    Headland {
        radius_m: f32,
    },
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub start: DVec3,
    pub along: Vec3,
    pub levels_m: [f32; 2],
    /// Beyond this distance the piece changes no bit of any input.
    pub reach_m: f32,
    pub kind: Kind,
    /// It stands for the pieces of this many more halvings. Only `blurred_pieces` skips any.
    pub skipped: u8,
}

impl Piece {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn ball(&self) -> Ball {
        let radius_m = (0.5 * self.along.length() + self.reach_m).into();
        Ball { centre: self.start + (self.along * 0.5).as_dvec3(), radius_m }
    }
}

/// Makes reaches generous enough for any rounding in f32.
const SLACK: f32 = 1.01;

/// The height of a floodplain above its river.
pub fn bank_m(height_scale: f32, sample_m: f32) -> f32 {
    1.6 * height_scale + 0.02 * sample_m.min(500.0)
}

/// How one course shows in one band: for the valley, floodplain and channel, the halvings that give
/// their pieces, and how far those reach.
struct Plan {
    depths: [Option<u32>; 3],
    reaches_m: [f32; 3],
    skipped: [u8; 3],
    valley: Kind,
    floodplain: Kind,
}

impl Plan {
    fn new(course: &Course, sample_m: f32) -> Self {
        let width_m = course.widths_m[1];
        let has_channel = width_m >= NARROWEST_CHANNEL * sample_m;
        let channel_m = half_width_m(width_m, sample_m) + CHANNEL_REACH * margin_m(width_m, sample_m);
        let shown_depth = course.depth_for(2.0 * f64::from(sample_m));

        let valley_depth = [3, 2, 2][course.rank as usize];
        let span_m = course.span_m(valley_depth) as f32;
        let (floor_m, wall_m) =
            (0.05 * span_m + width_m, [2.0, 1.3, 1.3][course.rank as usize] * span_m + 3.0 * width_m);
        let sharpness = ((floor_m + wall_m) / (sample_m + 1e-20) - 0.8).clamp(0.0, 1.0);
        let has_valley = sharpness > 0.0 || width_m * FAINTEST_CORRIDOR >= sample_m;
        // The channel hands its level over to the valley, so it must lie wholly inside.
        let wall_m = wall_m.max(if has_channel { channel_m + span_m } else { 1.3 * sample_m });
        let wetness = (12.0 * width_m / sample_m.max(0.15 * wall_m)).sqrt().min(1.0) * 0.8;
        let valley = Kind::Valley(Profile { floor_m, wall_m, cut: VALLEY_CUT * sharpness, wetness });

        let plain_depth = course.meander_depth().max(valley_depth);
        let plain_span_m = course.span_m(plain_depth) as f32;
        let (plain_m, bluff_m) = (0.14 * plain_span_m + 1.2 * width_m, 1.8 * plain_span_m + 2.0 * width_m);
        let cut = ((plain_m + bluff_m) / (sample_m + 1e-20) - 1.5).clamp(0.0, 1.0);
        let floodplain = Kind::Floodplain(Profile { floor_m: plain_m, wall_m: bluff_m, cut, wetness: cut });
        Self {
            depths: [
                has_valley.then_some(valley_depth.min(shown_depth)),
                (cut > 0.0).then_some(plain_depth.min(shown_depth)),
                has_channel.then(|| course.finest_depth().min(shown_depth)),
            ],
            reaches_m: [floor_m + wall_m, plain_m + bluff_m, channel_m].map(|reach_m| reach_m * SLACK),
            skipped: [0; 3],
            valley,
            floodplain,
        }
    }

    fn stop_at(&mut self, last_depth: u32) {
        self.skipped = self.depths.map(|depth| depth.map_or(0, |depth| depth.saturating_sub(last_depth) as u8));
        self.depths = self.depths.map(|depth| depth.min(Some(last_depth)));
    }

    /// The farthest reach of the pieces at `depth` or deeper, if there are any.
    #[inline]
    fn reach_m(&self, depth: u32) -> Option<f64> {
        let reach_m = |line: usize| if self.depths[line] >= Some(depth) { self.reaches_m[line] } else { 0.0 };
        let farthest_m = reach_m(0).max(reach_m(1)).max(reach_m(2));
        (farthest_m > 0.0).then_some(farthest_m.into())
    }
}

fn half_width_m(width_m: f32, sample_m: f32) -> f32 {
    (0.5 * width_m).max(0.8 * sample_m)
}

fn margin_m(width_m: f32, sample_m: f32) -> f32 {
    (0.5 * width_m).max(4.0 * sample_m)
}

impl Drainage {
    /// The ball round all that a node adds at its finest, and the widest samples that show any of it.
    /// Coarser bands reach up to `band_reach_m` farther.
    pub(super) fn bounds(&self, node: usize) -> Option<(Ball, f32)> {
        let pool = (self.pool_of[node] != NONE)
            .then(|| (Ball { centre: self.points[node], radius_m: 1.1 * self.pool_radius_m() }, f32::MAX));
        let river = self.reach(node).map(|reach| {
            let course = Course::of_reach(&self.mesh, &self.points, reach);
            let ball = self.reach_ball(&course, reach);
            (ball, (0.4 * course.length_m as f32).max(FAINTEST_CORRIDOR * reach.widths_m[1]) + 6.0 * reach.widths_m[1])
        });
        match (pool, river) {
            (Some(pool), Some(river)) => Ball::around([pool.0, river.0].into_iter()).map(|ball| (ball, f32::MAX)),
            _ => pool.or(river),
        }
    }

    fn reach_ball(&self, course: &Course, reach: &Reach) -> Ball {
        let plan = Plan::new(course, 0.0);
        let own_m = SPREAD * course.length_m + plan.reach_m(0).unwrap_or(0.0);
        let longest_m = f64::from(reach.tributaries.into_iter().fold(0.0, f32::max)) * self.mesh.spacing_m;
        let radius_m = own_m.max(if longest_m > 0.0 { 0.4 * course.length_m + 1.55 * longest_m } else { 0.0 });
        Ball { centre: (course.ends[0].point + course.ends[1].point) * 0.5, radius_m }
    }

    pub(super) fn reach(&self, node: usize) -> Option<&Reach> {
        self.network.reaches.get(self.network.reach_of[node] as usize)
    }

    fn pool_radius_m(&self) -> f64 {
        POOL_RADIUS * self.mesh.spacing_m
    }

    pub(super) fn pieces(&self, ball: Ball, sample_m: f32) -> Vec<Piece> {
        self.cut(ball, sample_m, None)
    }

    /// The finest band's pieces, but those under about `shortest_m` are left joined.
    pub(super) fn blurred_pieces(&self, ball: Ball, shortest_m: f64) -> Vec<Piece> {
        self.cut(ball, 0.0, Some(shortest_m))
    }

    fn cut(&self, ball: Ball, sample_m: f32, shortest_m: Option<f64>) -> Vec<Piece> {
        let mut cutter = Cutter { drainage: self, ball, sample_m, shortest_m, pieces: Vec::new() };
        let widened = Ball { radius_m: ball.radius_m + band_reach_m(sample_m), ..ball };
        self.index.search(&widened, sample_m, &mut |node| cutter.add_node(node));
        cutter.pieces
    }
}

/// How much farther than at the finest band a piece can reach.
fn band_reach_m(sample_m: f32) -> f64 {
    10.2 * f64::from(sample_m)
}

struct Cutter<'a> {
    drainage: &'a Drainage,
    ball: Ball,
    sample_m: f32,
    shortest_m: Option<f64>,
    pieces: Vec<Piece>,
}

impl Cutter<'_> {
    fn add_node(&mut self, node: usize) {
        let Drainage { mesh, points, pools, pool_of, .. } = self.drainage;
        if let Some(pool) = pools.get(pool_of[node] as usize) {
            let radius_m = self.drainage.pool_radius_m() as f32;
            let kind = Kind::Pool { radius_m, surface_m: pool.surface_m, depth_m: pool.depth_m };
            if self.is_within([points[node]; 2], radius_m * SLACK) {
                self.push([points[node]; 2], [pool.rim_m; 2], radius_m * SLACK, kind, 0);
            }
            if pool.depth_m > 0.0 {
                self.add_headlands(node);
            }
        }
        let Some(reach) = self.drainage.reach(node) else { return };
        let course = Course::of_reach(mesh, points, reach);
        let knots = course.quarters(&mesh.space);
        self.add_course(&course, &knots);
        for quarter in (0..3).filter(|&quarter| reach.tributaries[quarter] > 0.0) {
            let junction = &knots[quarter + 1];
            let source =
                junction.point + course.tributary_line(mesh, junction, quarter) * f64::from(reach.tributaries[quarter]);
            if self.wants_branch(source, junction, TRIBUTARY_SPREAD) {
                self.add_tributary(&course.tributary(mesh, junction, source, reach.tributaries[quarter]));
            }
        }
    }

    /// Spits that point at a lake's node from its shore, and stop short of the ways to its neighbours.
    fn add_headlands(&mut self, node: usize) {
        let Drainage { mesh, points, pool_of, .. } = self.drainage;
        let (centre, mut dice) = (points[node], mesh.dice(node, 8));
        for _ in 0..HEADLANDS {
            let [outwards, skew] = [(); 2].map(|()| {
                let any = DVec3::new(dice.signed(), dice.signed(), dice.signed());
                mesh.space.left(centre, any).normalize_or_zero() * mesh.spacing_m
            });
            let radius_m = (0.19 + 0.1 * dice.signed()) * mesh.spacing_m;
            let ends = [centre + outwards * 0.75, centre + outwards * (0.42 + 0.12 * dice.signed()) + skew * 0.15];
            let is_off = |way: [DVec3; 2]| ends.iter().all(|&end| squared_distance(end, way) > radius_m * radius_m);
            let mut is_clear = is_off([centre; 2]);
            mesh.each_around(node, |next| {
                is_clear &= pool_of[next] != pool_of[node]
                    || is_off([centre, points[next]]) && points[next].distance(centre + outwards) > 0.7 * mesh.spacing_m
            });
            if is_clear && self.is_within(ends, radius_m as f32 * SLACK) {
                self.push(ends, [0.0; 2], radius_m as f32 * SLACK, Kind::Headland { radius_m: radius_m as f32 }, 0);
            }
        }
    }

    /// Whether the band shows a tributary or brook, and the ball may.
    fn wants_branch(&self, source: DVec3, junction: &Knot, spread: f64) -> bool {
        let length_m = source.distance(junction.point);
        let radius_m = spread * length_m + band_reach_m(self.sample_m);
        f64::from(self.sample_m) < 0.3 * length_m && self.ball.touches((source + junction.point) * 0.5, radius_m)
    }

    fn add_tributary(&mut self, course: &Course) {
        let mesh = &self.drainage.mesh;
        let knots = course.quarters(&mesh.space);
        self.add_course(course, &knots);
        for (quarter, junction) in knots[1..4].iter().enumerate() {
            let source = course.brook_source(mesh, junction, quarter);
            if self.wants_branch(source, junction, BROOK_SPREAD) {
                let brook = course.brook(mesh, junction, source);
                self.add_course(&brook, &brook.quarters(&mesh.space));
            }
        }
    }

    fn add_course(&mut self, course: &Course, knots: &[Knot; 5]) {
        let mut plan = Plan::new(course, self.sample_m);
        if let Some(shortest_m) = self.shortest_m {
            plan.stop_at(course.depth_for(shortest_m));
        }
        self.add_span(course, &plan, &knots[0], &knots[4], 0);
        self.add_span(course, &plan, &knots[0], &knots[2], 1);
        self.add_span(course, &plan, &knots[2], &knots[4], 1);
        for pair in knots.windows(2) {
            self.descend(course, &plan, &pair[0], &pair[1], 2);
        }
    }

    fn descend(&mut self, course: &Course, plan: &Plan, from: &Knot, to: &Knot, depth: u32) {
        self.add_span(course, plan, from, to, depth);
        let Some(reach_m) = plan.reach_m(depth + 1) else { return };
        if self.ball.touches((from.point + to.point) * 0.5, SPREAD * from.point.distance(to.point) + reach_m) {
            let middle = course.halve(&self.drainage.mesh.space, from, to, depth);
            self.descend(course, plan, from, &middle, depth + 1);
            self.descend(course, plan, &middle, to, depth + 1);
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_span(&mut self, course: &Course, plan: &Plan, from: &Knot, to: &Knot, depth: u32) {
        for line in (0..3).filter(|&line| plan.depths[line] == Some(depth)) {
            let skipped = plan.skipped[line];
            let stray_m = if skipped > 0 { (SPREAD * from.point.distance(to.point)) as f32 } else { 0.0 };
            if !self.is_within([from.point, to.point], plan.reaches_m[line] + stray_m) {
                continue;
            }
            let kind = match line {
                0 => plan.valley,
                1 => plan.floodplain,
                _ if skipped > 0 => self.channel(course.width_m(from.along).max(course.width_m(to.along))),
                _ => self.channel(course.width_m(0.5 * (from.along + to.along))),
            };
            let levels_m = [course.level_m(from.along), course.level_m(to.along)];
            self.push([from.point, to.point], levels_m, plan.reaches_m[line], kind, skipped);
        }
    }

    fn channel(&self, width_m: f32) -> Kind {
        let bank_m = bank_m(self.drainage.mesh.height_scale(), self.sample_m);
        Kind::Channel {
            half_width_m: half_width_m(width_m, self.sample_m),
            depth_m: (0.4 * width_m.sqrt()).min(0.2 * width_m).max(0.05 * self.sample_m.min(1000.0)).max(0.3 * bank_m),
            margin_m: margin_m(width_m, self.sample_m),
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn is_within(&self, ends: [DVec3; 2], reach_m: f32) -> bool {
        let within_m = self.ball.radius_m + f64::from(reach_m);
        squared_distance(self.ball.centre, ends) <= within_m * within_m
    }

    fn push(&mut self, ends: [DVec3; 2], levels_m: [f32; 2], reach_m: f32, kind: Kind, skipped: u8) {
        if self.pieces.is_empty() {
            self.pieces.reserve(12);
        }
        self.pieces.push(Piece {
            start: ends[0],
            along: (ends[1] - ends[0]).as_vec3(),
            levels_m,
            reach_m,
            kind,
            skipped,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cancel;
    use crate::field::water::{Climate, Land};
    use crate::geo::{Foot, Shape};

    #[test]
    fn no_ball_loses_a_piece_that_reaches_it() {
        let land = |foot: &Foot| {
            let wave = (foot.point * 3e-5).map(libm::sin).element_sum()
                + 0.3 * (foot.point * 4e-4).map(libm::sin).element_sum();
            Land { height_m: 300.0 + 400.0 * wave as f32, unresolved_m: 300.0, moisture: 1.0 }
        };
        let (shape, climate) = (Shape::sphere(150e3).unwrap(), Climate { sea_level_m: 0.0, rain: 1.0, seed: 5 });
        let drainage =
            Drainage::build(&shape, climate, &|_, feet| Ok(feet.iter().map(land).collect()), &Cancel::default())
                .unwrap();
        for sample_m in [0.0, 5.0, 60.0, 400.0, 1100.0] {
            let all = drainage
                .pieces(Ball { centre: DVec3::new(1.0, 1.0, 1.0).normalize() * 150e3, radius_m: 60e3 }, sample_m);
            assert!(!all.is_empty());
            let is_broad = |piece: &&Piece| piece.reach_m > 150.0;
            for piece in all.iter().filter(is_broad).chain(all.iter().step_by(97)) {
                let along = piece.along.as_dvec3().normalize_or(DVec3::X) * f64::from(piece.reach_m / SLACK);
                let left = drainage.mesh.space.left(piece.start, along);
                for offset in [-along, left, -left] {
                    let near = drainage.pieces(Ball { centre: piece.start + offset, radius_m: 0.0 }, sample_m);
                    let is_found = near.iter().any(|other| other.start == piece.start && other.along == piece.along);
                    assert!(is_found, "a piece that reaches {} m is lost with samples of {sample_m} m", piece.reach_m);
                }
            }
        }
    }
}
