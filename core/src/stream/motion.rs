//! Follows the eyes from frame to frame: where they are heading, and whether they jumped.

use crate::geo::Shape;
use crate::select::{Residency, View};
use glam::DVec3;

/// Frame times jitter, and a prediction seconds ahead would magnify that.
const SMOOTHING_S: f64 = 0.15;
/// An eye may move less often than frames are drawn, so it has stopped only after this long.
const STOPPED_S: f64 = 0.1;
/// A jump is longer than this, and than four times the height above the ground.
const SHORTEST_JUMP_M: f64 = 500.0;

#[derive(Clone, Copy, Default)]
struct Track {
    eye: DVec3,
    /// The movement and the time since the velocity was last measured. They may come in different updates.
    unmeasured: DVec3,
    unmeasured_s: f64,
    last_velocity: DVec3,
    velocity: DVec3,
}

impl Track {
    fn measure(&mut self, dt_s: f64) {
        let elapsed_s = self.unmeasured_s;
        if self.unmeasured != DVec3::ZERO && elapsed_s > 1e-6 {
            self.last_velocity = self.unmeasured / elapsed_s;
            self.velocity = self.velocity.lerp(self.last_velocity, elapsed_s / (elapsed_s + SMOOTHING_S));
            (self.unmeasured, self.unmeasured_s) = (DVec3::ZERO, 0.0);
        } else if elapsed_s >= STOPPED_S {
            // This frame's movement may yet come.
            *self = Self { eye: self.eye, unmeasured_s: dt_s, ..Self::default() };
        }
    }
}

#[derive(Default)]
pub struct Motion {
    tracks: Vec<Track>,
}

/// How far a position is above the finest resident ground, and that ground's height.
pub fn clearance_m(shape: &Shape, residency: &Residency, position: DVec3) -> (f64, f32) {
    let (foot, height_m) = shape.project(position);
    let [low_m, high_m] = residency.heights_under(&foot).unwrap_or_default();
    let ground_m = (height_m as f32).max(low_m).min(high_m);
    (position.distance(foot.raised(ground_m.into())), ground_m)
}

impl Motion {
    /// Returns whether an eye jumped.
    pub fn follow(&mut self, views: &[View], dt_s: f64, shape: &Shape, residency: &Residency) -> bool {
        self.tracks.truncate(views.len());
        let known = self.tracks.len();
        self.tracks.extend(views[known..].iter().map(|view| Track { eye: view.eye, ..Track::default() }));
        let mut has_jumped = false;
        for (track, view) in self.tracks.iter_mut().zip(views) {
            let moved = view.eye - track.eye;
            track.unmeasured += moved;
            track.unmeasured_s += dt_s;
            let surprise_m = moved.length().min(moved.distance(track.last_velocity * track.unmeasured_s));
            let is_jump = surprise_m > SHORTEST_JUMP_M
                && [track.eye, view.eye].iter().any(|&end| surprise_m > 4.0 * clearance_m(shape, residency, end).0);
            track.measure(dt_s);
            if is_jump {
                (track.velocity, track.unmeasured) = (DVec3::ZERO, DVec3::ZERO);
            }
            track.eye = view.eye;
            has_jumped |= is_jump;
        }
        has_jumped
    }

    pub fn has_stopped(&self) -> bool {
        self.tracks.iter().all(|track| track.velocity == DVec3::ZERO && track.last_velocity == DVec3::ZERO)
    }

    /// Of the slowest eye.
    pub fn least_speed_m_s(&self) -> f64 {
        let speed_m_s = |track: &Track| track.velocity.length().min(track.last_velocity.length());
        self.tracks.iter().map(speed_m_s).fold(f64::INFINITY, f64::min)
    }

    /// The moving views, as they will be `ahead_s` later, or when a dive has nearly reached the ground.
    pub fn future_views(&self, views: &[View], ahead_s: f64, shape: &Shape, residency: &Residency) -> Vec<View> {
        let moving = self.tracks.iter().zip(views).filter(|(track, _)| track.velocity.length() * ahead_s > 0.1);
        moving
            .map(|(track, view)| {
                let sink_rate = -track.velocity.dot(shape.project(view.eye).0.up);
                let landing_s = if sink_rate > 0.0 {
                    0.85 * clearance_m(shape, residency, view.eye).0 / sink_rate
                } else {
                    f64::INFINITY
                };
                View { eye: view.eye + track.velocity * ahead_s.min(landing_s), ..*view }
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME_S: f64 = 1.0 / 144.0;

    fn update(track: &mut Track, moved_m: f64, dt_s: f64) {
        track.unmeasured.x += moved_m;
        track.unmeasured_s += dt_s;
        track.measure(dt_s);
    }

    #[test]
    fn look_ahead_follows_an_eye_that_moves_on_physics_ticks_or_between_frames() {
        let (mut ticked, mut tweened) = (Track::default(), Track::default());
        for frame in 0..288 {
            let ticks = (frame + 1) * 60 / 144 - frame * 60 / 144;
            update(&mut ticked, f64::from(ticks) * 100.0 / 60.0, FRAME_S);
            update(&mut tweened, 0.0, FRAME_S);
            update(&mut tweened, 100.0 * FRAME_S, 0.0);
            for track in [ticked, tweened] {
                assert!(frame < 144 || (track.velocity.x - 100.0).abs() < 5.0, "{}", track.velocity);
            }
        }
    }

    #[test]
    fn a_stopped_eye_has_no_speed_after_a_tenth_of_a_second() {
        let mut track = Track::default();
        (0..50).for_each(|_| update(&mut track, 10.0, FRAME_S));
        (0..15).for_each(|_| update(&mut track, 0.0, FRAME_S));
        assert_eq!([track.velocity, track.last_velocity], [DVec3::ZERO; 2]);
    }
}
