//! Follows the eyes from frame to frame: where they are heading, and whether they jumped.

use crate::geo::Shape;
use crate::select::{Residency, View};
use glam::DVec3;

/// Frame times jitter, and a prediction seconds ahead would magnify that.
const SMOOTHING_S: f64 = 0.15;
/// A jump is longer than this, and than four times the height above the ground.
const SHORTEST_JUMP_M: f64 = 500.0;

#[derive(Clone, Copy, Default)]
struct Track {
    eye: DVec3,
    last_velocity: DVec3,
    velocity: DVec3,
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
            let surprise_m = moved.length().min(moved.distance(track.last_velocity * dt_s));
            let is_jump = surprise_m > SHORTEST_JUMP_M
                && [track.eye, view.eye].iter().any(|&end| surprise_m > 4.0 * clearance_m(shape, residency, end).0);
            if dt_s > 1e-6 {
                track.last_velocity = moved / dt_s;
                track.velocity = track.velocity.lerp(track.last_velocity, dt_s / (dt_s + SMOOTHING_S));
            }
            if is_jump || moved == DVec3::ZERO && dt_s > 0.0 {
                track.velocity = DVec3::ZERO;
            }
            track.eye = view.eye;
            has_jumped |= is_jump;
        }
        has_jumped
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
