//! An autopilot's path from one pose near a body to another, in one system or between stars.
//!
//! Height grows and falls by equal factors in equal times, so the picture changes at a steady pace at every scale.
//! Each half is worked out in the frame of its own body, which keeps both ends exact.

use glam::{DMat3, DQuat, DVec3};
use libm::{acos, exp, log};
use std::f64::consts::FRAC_PI_2;

/// The time in which the height changes by a factor of e near a body, at the natural pace.
const FOLD_S: f64 = 0.9;
/// The same as shares of that, in the void where nothing is to be seen, and among passing stars.
const VOID_PACE: f64 = 0.16;
const STARRY_PACE: f64 = 1.5;
const VOID_FROM_RADII: f64 = 100.0;
const STARRY_FROM_M: f64 = 3e15;
/// The share of a leg in which it gathers speed from rest.
const EASING: f64 = 0.1;
const KNOTS: usize = 256;

/// One end of a voyage, body-fixed. A rotation looks along -Z with +Y up.
#[derive(Clone, Copy, Debug)]
pub struct Berth {
    pub position: DVec3,
    pub rotation: DQuat,
    /// Above the ground, which is where the pace is measured from.
    pub clearance_m: f64,
}

/// How the two bodies lie at a moment, in axes that do not turn.
#[derive(Clone, Copy, Debug)]
pub struct Lie {
    /// From the first body's centre to the second's. Zero if they are one.
    pub apart_m: DVec3,
    /// From each body's axes.
    pub orientations: [DQuat; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    /// Whose frame it is in: 0 for the first body, and 1 for the second.
    pub leg: usize,
    pub position: DVec3,
    pub rotation: DQuat,
}

struct Leg {
    berth: Berth,
    /// From the centre to the ground.
    floor_m: f64,
    /// Upright, with the berth's heading.
    level: DQuat,
    /// The seconds from the berth to each of some evenly spaced shares of the climb.
    times_s: Vec<f64>,
}

pub struct Voyage {
    legs: [Leg; 2],
    /// The turn towards the goal as it last was, so that it keeps going round the same way.
    turn: DQuat,
}

fn smooth(from: f64, to: f64, value: f64) -> f64 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Voyage {
    pub fn new(berths: [Berth; 2], lie: &Lie) -> Self {
        let mut voyage = Self { legs: berths.map(Leg::new), turn: DQuat::IDENTITY };
        let summits = voyage.summits(lie);
        voyage.legs.iter_mut().zip(summits).for_each(|(leg, summit)| leg.pace(summit));
        voyage
    }

    /// How long it takes at an easy pace.
    pub fn natural_s(&self) -> f64 {
        self.legs.iter().map(|leg| leg.times_s[KNOTS]).sum()
    }

    /// `share` runs from 0 to 1 through the voyage's time.
    pub fn at(&mut self, share: f64, lie: &Lie) -> Waypoint {
        let (summits, is_hop) = (self.summits(lie), lie.apart_m == DVec3::ZERO);
        let ([first, second], time_s) = (&self.legs, share.clamp(0.0, 1.0) * self.natural_s());
        if time_s >= first.times_s[KNOTS] {
            let (position, rotation, _) =
                second.at((self.natural_s() - time_s) / second.times_s[KNOTS], summits[1], is_hop);
            return Waypoint { leg: 1, position, rotation };
        }
        let (position, own, turned) = first.at(time_s / first.times_s[KNOTS], summits[0], is_hop);
        let goal = lie.orientations[0].inverse() * lie.orientations[1] * second.at(1.0, summits[1], is_hop).1;
        let (turn, last) = (own.inverse() * goal, if turned > 0.0 { self.turn } else { DQuat::IDENTITY });
        self.turn = if turn.dot(last) < 0.0 { -turn } else { turn };
        let rotation = own * DQuat::from_scaled_axis(self.turn.to_scaled_axis() * turned);
        Waypoint { leg: 0, position, rotation: rotation.normalize() }
    }

    /// Where the legs meet, in each one's frame.
    fn summits(&self, lie: &Lie) -> [DVec3; 2] {
        let [first, second] = &self.legs;
        let Some(towards) = lie.apart_m.try_normalize() else {
            let [from, to] = [first, second].map(|leg| leg.berth.position);
            let up = (from.normalize() + to.normalize())
                .try_normalize()
                .unwrap_or(from.normalize().any_orthonormal_vector());
            return [up * (from.length().max(to.length()) + 0.4 * from.distance(to) + 1.0); 2];
        };
        let first_m = 0.5 * (lie.apart_m.length() + first.floor_m - second.floor_m);
        let summits = [towards * first_m, towards * first_m - lie.apart_m];
        [0, 1].map(|leg| lie.orientations[leg].inverse() * summits[leg])
    }
}

impl Leg {
    fn new(berth: Berth) -> Self {
        let berth = Berth { clearance_m: berth.clearance_m.max(1.0), ..berth };
        let up = berth.position.normalize();
        // Looking straight down, the top of the picture is the heading.
        let (forward, top) = (berth.rotation * DVec3::NEG_Z, berth.rotation * DVec3::Y);
        let ahead = (forward - top * forward.dot(up)).reject_from_normalized(up);
        let ahead = ahead.try_normalize().unwrap_or(up.any_orthonormal_vector());
        let level = DQuat::from_mat3(&DMat3::from_cols(ahead.cross(up), up, -ahead));
        Self { floor_m: berth.position.length() - berth.clearance_m, berth, level, times_s: Vec::new() }
    }

    /// The logarithm of how much higher the summit is than the berth.
    fn folds(&self, summit: DVec3) -> f64 {
        log((summit.length() - self.floor_m).max(1.0) / self.berth.clearance_m)
    }

    fn pace(&mut self, summit: DVec3) {
        let (folds, mut time_s) = (self.folds(summit), 0.0);
        let step_s = FOLD_S * folds.abs().max(3.0) / KNOTS as f64;
        self.times_s = vec![0.0];
        for knot in 0..KNOTS {
            let height = log(self.berth.clearance_m) + folds * knot as f64 / KNOTS as f64;
            let past = |height_m: f64| smooth(-1.0, 1.0, height - log(height_m));
            let pace =
                1.0 + (VOID_PACE - 1.0) * past(VOID_FROM_RADII * self.floor_m) + STARRY_PACE * past(STARRY_FROM_M);
            time_s += step_s * pace;
            self.times_s.push(time_s);
        }
    }

    /// The position, the rotation, and how far a departure has turned to its goal. `share` is 0 at the berth.
    fn at(&self, share: f64, summit: DVec3, is_hop: bool) -> (DVec3, DQuat, f64) {
        let eased = if is_hop { smooth(0.0, 1.0, share) } else { share * share / (share + EASING) * (1.0 + EASING) };
        let time_s = eased.clamp(0.0, 1.0) * self.times_s[KNOTS];
        let knot = self.times_s.partition_point(|&known_s| known_s <= time_s).clamp(1, KNOTS) - 1;
        let [before_s, after_s] = [self.times_s[knot], self.times_s[knot + 1]];
        let climbed = (knot as f64 + (time_s - before_s) / (after_s - before_s)) / KNOTS as f64;
        let folds = self.folds(summit);
        let height_m = self.berth.clearance_m * exp(folds * climbed);
        // Between two heights in radii, but for a leg that is too short to have them.
        let between = |low: f64, high: f64| {
            let climb_to = |radii: f64| log(radii * self.floor_m / self.berth.clearance_m) / folds.max(1e-9);
            let end = climb_to(high).clamp(0.0, 1.0).max(3.0 / folds.max(3.0));
            smooth(climb_to(low).clamp(0.0, (end - 2.0 / folds.max(2.0)).max(0.0)), end, climbed)
        };
        let swung = if is_hop { share * share * exp(folds * (climbed - 1.0)).min(1.0) } else { between(0.3, 60.0) };
        let berth_up = self.berth.position.normalize();
        let swing =
            DQuat::from_scaled_axis(DQuat::from_rotation_arc(berth_up, summit.normalize()).to_scaled_axis() * swung);

        // The horizon stays in the picture until the whole disc fits.
        let dip = acos(self.floor_m / (self.floor_m + height_m));
        let pitch = (dip + 0.22 * smooth(3.0, 8.0, log(height_m)) + 0.25 * smooth(0.35, 1.1, dip)).min(FRAC_PI_2);
        let cruising = smooth(0.0, 5.0 / folds.max(5.0), climbed);
        let rotation =
            swing * self.berth.rotation.slerp(self.level, cruising) * DQuat::from_rotation_x(-pitch * cruising);
        (swing * berth_up * (self.floor_m + height_m), rotation, between(1.5, 40.0))
    }
}
