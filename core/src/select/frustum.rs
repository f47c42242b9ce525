//! The space that a view shows, with no near or far limit.

use super::{Lens, View};
use glam::DVec3;

/// Positive outside.
#[derive(Clone, Copy, Default)]
pub(super) struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        let normal = normal.normalize();
        Self { normal, offset: normal.dot(point) }
    }

    #[inline]
    pub fn outside_m(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

#[derive(Clone, Copy)]
pub struct Frustum {
    pub(super) planes: [Plane; 5],
}

impl Frustum {
    pub fn new(view: &View) -> Self {
        let [right, up, forward] = view.axes();
        let half = [view.half_height() * view.viewport_px[0] / view.viewport_px[1], view.half_height()];
        let side = |axis: usize, sign: f64| {
            let (outward, extent) = ([right, up][axis] * sign, half[axis] * (1.0 + sign * view.lens_shift[axis]));
            match view.lens {
                Lens::Perspective { .. } => Plane::through(view.eye, outward - forward * extent),
                Lens::Orthographic { .. } => Plane::through(view.eye + outward * extent, outward),
            }
        };
        Self { planes: [side(0, 1.0), side(0, -1.0), side(1, 1.0), side(1, -1.0), Plane::through(view.eye, -forward)] }
    }

    /// False only if the view shows none of a ball.
    #[inline]
    pub fn may_show(&self, centre: DVec3, radius_m: f64) -> bool {
        self.planes.iter().all(|plane| plane.outside_m(centre) <= radius_m)
    }
}
