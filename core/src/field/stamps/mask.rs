//! A share from 0 to 1 over an area, which says how much of something is there.

use super::outline::Outline;
use super::placed::{ease, on_brush};
use super::{Area, Brush};
use crate::Result;
use crate::error::check_range;
use crate::geo::{Ball, Shape};
use glam::{DVec2, DVec3};

/// 1 inside the area, easing to 0 over its falloff, times the picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mask {
    pub area: Area,
    /// Stretched over the area as a stamp's brush is. Values are held to 0 to 1.
    pub picture: Option<Brush>,
    /// Takes the share from 1, so that everywhere outside the area has 1.
    pub is_inverted: bool,
}

/// A mask on a shape.
pub(crate) struct LaidMask {
    mask: Mask,
    outline: Outline,
}

impl LaidMask {
    pub fn new(shape: &Shape, mask: &Mask) -> Result<Self> {
        let outline = Outline::new(shape, &mask.area, mask.area.falloff_m)?;
        if mask.picture.is_some() {
            check_range("each of size_m", 2.0 * outline.half_m.min_element(), 0.001..=1e8)?;
        }
        Ok(Self { mask: mask.clone(), outline })
    }

    /// If not, the share is 0 at every foot in the ball.
    pub fn reaches(&self, ball: Ball) -> bool {
        self.mask.is_inverted || self.outline.ball.meets(ball)
    }

    pub fn share(&self, point: DVec3) -> f64 {
        let mut share = 0.0;
        if self.outline.ball.meets(Ball::of_point(point)) {
            let local = self.outline.local(point);
            let value = |picture: &Brush| picture.at(local * on_brush(&self.outline) + 0.5, DVec2::ZERO).0;
            share = ease(self.outline.outside_m(local).0, self.mask.area.falloff_m).0
                * self.mask.picture.as_ref().map_or(1.0, value).clamp(0.0, 1.0);
        }
        if self.mask.is_inverted { 1.0 - share } else { share }
    }
}
