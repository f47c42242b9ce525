//! The frame that a player is in: that of the nearest body, in which its ground stands still.

use crate::geo::Shape;
use crate::universe::{Position, State, System};
use glam::{DAffine3, DQuat, DVec3};
use std::sync::Arc;

/// Another body takes over once it is this much nearer, so that hovering between two changes nothing.
const NEARER: f64 = 0.9;
/// Further from every body than this many of its radii, a frame that turned would whirl the player round the system.
const REACH_RADII: f64 = 300.0;

/// A system at one time. A *frame* is the index of a body, or `None` for the star, whose axes are the galaxy's.
#[derive(Clone)]
pub struct Orrery {
    system: Arc<System>,
    time_s: f64,
    states: Vec<State>,
}

impl Orrery {
    pub fn new(system: Arc<System>, time_s: f64) -> Self {
        let states = (0..system.bodies.len()).map(|index| system.state(index, time_s)).collect();
        Self { system, time_s, states }
    }

    pub fn system(&self) -> &Arc<System> {
        &self.system
    }

    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    pub fn state(&self, frame: Option<usize>) -> State {
        frame.map_or_else(|| Self::state_of(&self.system, None, self.time_s), |index| self.states[index])
    }

    /// Of one frame, with no orrery.
    pub fn state_of(system: &System, frame: Option<usize>, time_s: f64) -> State {
        let star = State {
            position: system.star.position,
            offset_m: DVec3::ZERO,
            velocity_m_s: DVec3::ZERO,
            orientation: DQuat::IDENTITY,
            spin_rad_s: DVec3::ZERO,
        };
        frame.map_or(star, |index| system.state(index, time_s))
    }

    pub fn radii_m(&self, frame: Option<usize>) -> DVec3 {
        frame.map_or_else(|| DVec3::splat(self.system.star.radius_m()), |index| self.system.bodies[index].radii_m)
    }

    /// It may be larger than any world can be.
    pub fn shape(&self, frame: Option<usize>) -> Shape {
        Shape::Ellipsoid { radii_m: self.radii_m(frame) }
    }

    /// Where a point of a frame is in the galaxy.
    pub fn position(&self, frame: Option<usize>, point: DVec3) -> Position {
        let state = self.state(frame);
        state.position.moved(state.orientation * point)
    }

    /// The inverse of `position`.
    pub fn point(&self, frame: Option<usize>, position: Position) -> DVec3 {
        let state = self.state(frame);
        state.orientation.inverse() * position.metres_from(state.position)
    }

    /// The frame for a player who has been in `present`: that of the nearest surface, or the star's when no
    /// body is within 300 of its radii.
    pub fn nearest(&self, present: Option<usize>, position: Position) -> Option<usize> {
        let gap_m = |frame: Option<usize>| {
            let distance_m = position.metres_from(self.state(frame).position).length();
            let radius_m = self.radii_m(frame).max_element();
            let gap_m = (distance_m - radius_m).max(0.0) * if frame == present { NEARER } else { 1.0 };
            (frame.is_none() || gap_m < REACH_RADII * radius_m).then_some((frame, gap_m))
        };
        let gaps = [present, None].into_iter().chain((0..self.states.len()).map(Some)).filter_map(gap_m);
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).and_then(|(frame, _)| frame)
    }

    /// How much of the star's disc is not behind a body. The frame's own body is left to its horizon.
    pub fn unshadowed(&self, frame: Option<usize>, position: Position) -> f64 {
        let to_star = self.system.star.position.metres_from(position);
        let star = self.system.star.radius_m() / to_star.length();
        let clear = |index: usize| {
            let to_body = self.states[index].position.metres_from(position);
            if to_body.length() >= to_star.length() {
                return 1.0;
            }
            let body = libm::asin((self.system.bodies[index].radii_m.max_element() / to_body.length()).min(1.0));
            let apart = libm::atan2(to_body.cross(to_star).length(), to_body.dot(to_star));
            let overlap = ((star + body - apart) / (2.0 * star.min(body))).clamp(0.0, 1.0);
            1.0 - overlap * (body * body / (star * star)).min(1.0)
        };
        (0..self.states.len()).filter(|&index| Some(index) != frame).map(clear).product()
    }
}

/// Takes poses and velocities from one body's frame to another's, at one moment.
#[derive(Clone, Copy, Debug)]
pub struct FrameChange {
    /// From the old frame's coordinates to the new one's.
    pub pose: DAffine3,
    /// How the old frame's origin moves in the new frame, and how its axes turn there.
    pub velocity_m_s: DVec3,
    pub spin_rad_s: DVec3,
}

impl FrameChange {
    pub fn between(old: &State, new: &State) -> Self {
        let (to_new, apart_m) = (new.orientation.inverse(), old.position.metres_from(new.position));
        Self {
            pose: DAffine3::from_rotation_translation((to_new * old.orientation).normalize(), to_new * apart_m),
            velocity_m_s: to_new * (old.velocity_m_s - new.velocity_m_s - new.spin_rad_s.cross(apart_m)),
            spin_rad_s: to_new * (old.spin_rad_s - new.spin_rad_s),
        }
    }

    /// The new frame's velocity for something that has this position and velocity in the old one.
    pub fn velocity(&self, position: DVec3, velocity_m_s: DVec3) -> DVec3 {
        let turned = |vector: DVec3| self.pose.transform_vector3(vector);
        turned(velocity_m_s) + self.velocity_m_s + self.spin_rad_s.cross(turned(position))
    }
}
