//! An area laid on a shape. It is drawn on the tangent plane at its centre, so poles and cube edges
//! are nothing special.

use super::Area;
use crate::Result;
use crate::error::check_range;
use crate::geo::{Ball, Shape};
use glam::{DVec2, DVec3};

/// Within the largest reach, a chord is at most this much longer than its shadow on the tangent plane.
const CHORD_PER_SHADOW: f64 = 1.04;

pub struct Outline {
    /// Holds every foot that the stamp acts on, and none on the far side of the body.
    pub ball: Ball,
    /// To the right, and ahead.
    axes: [DVec3; 2],
    pub half_m: DVec2,
    corner_m: f64,
}

/// How far from its centre, or its centre line, a stamp may act.
pub fn largest_reach_m(shape: &Shape) -> f64 {
    (shape.tightest_radius_m() / 2.0).min(1e8)
}

impl Outline {
    /// The stamp acts up to `margin_m` outside the area.
    pub fn new(shape: &Shape, area: &Area, margin_m: f64) -> Result<Self> {
        let foot = shape.foot_of_map(area.at)?;
        area.size_m.iter().try_for_each(|&side_m| check_range("each of size_m", side_m, 0.0..=1e8))?;
        check_range("heading_deg", area.heading_deg, -1e6..=1e6)?;
        check_range("roundness", area.roundness, 0.0..=1.0)?;
        check_range("falloff_m", area.falloff_m, 0.0..=1e8)?;
        let half_m = DVec2::from(area.size_m) / 2.0;
        let corner_m = area.roundness * half_m.min_element();
        let reach_m = (half_m - corner_m).length() + corner_m + margin_m;
        check_range("the stamp's radius in metres, with its falloff,", reach_m, 0.0..=largest_reach_m(shape))?;

        let (sin, cos) = libm::sincos(area.heading_deg.to_radians());
        let compass = foot.east_north_up(shape);
        let axes = [compass.x_axis * cos - compass.y_axis * sin, compass.x_axis * sin + compass.y_axis * cos];
        Ok(Self { ball: Ball { centre: foot.point, radius_m: reach_m * CHORD_PER_SHADOW }, axes, half_m, corner_m })
    }

    /// Metres right of the centre, and ahead of it. No two points are farther apart here than they truly are.
    #[inline]
    pub fn local(&self, point: DVec3) -> DVec2 {
        self.axes.map(|axis| axis.dot(point - self.ball.centre)).into()
    }

    #[inline]
    pub fn to_body(&self, local: DVec2) -> DVec3 {
        self.axes[0] * local.x + self.axes[1] * local.y
    }

    /// The distance from the edge, negative inside, and outside the area the way in which it grows.
    #[inline]
    pub fn outside_m(&self, local: DVec2) -> (f64, DVec2) {
        let past_m = local.abs() - (self.half_m - self.corner_m);
        let away = past_m.max(DVec2::ZERO);
        let length_m = away.length();
        let direction = if length_m > 0.0 { away * local.signum() / length_m } else { DVec2::ZERO };
        (length_m + past_m.max_element().min(0.0) - self.corner_m, direction)
    }
}
