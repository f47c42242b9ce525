//! A stamp laid on a shape: where it acts, and what it does there.

use super::extent::{Cuboid, Extent, NO_HEIGHTS};
use super::outline::Outline;
use super::roadway::{Piece, Roadway};
use super::{Area, Brush, HOLE_REACH_M, MAX_HEIGHT_M, Stamp};
use crate::Result;
use crate::error::check_range;
use crate::geo::{Ball, Foot, Shape};
use glam::{DVec2, DVec3};
use twox_hash::XxHash3_128;

/// The edge of paving is at least this soft, so that the finest samples draw it as a smooth line.
const KERB_M: f64 = 0.4;

pub struct Placed {
    pub id: u64,
    pub stamp: Stamp,
    pub extent: Extent,
    /// Of all that it does to the ground.
    pub digest: u128,
    /// How far outside its outline, or the road's edge, it acts.
    falloff_m: f64,
    form: Form,
}

enum Form {
    Area(Outline, Relief),
    Road(Roadway),
    Hole(Outline),
}

/// The height that an area is given: `base_m`, or the ground with none, plus `height_m` times the brush.
struct Relief {
    base_m: Option<f64>,
    height_m: f64,
    brush: Option<Brush>,
}

impl Relief {
    /// Bounds on it, from bounds on the brush.
    fn heights_m(&self, of_brush: impl Fn(&Brush) -> [f64; 2]) -> [f64; 2] {
        let values = self.brush.as_ref().map_or([1.0; 2], of_brush);
        let [a, b] = values.map(|value| self.base_m.unwrap_or(0.0) + self.height_m * value);
        [a.min(b), a.max(b)]
    }
}

/// What a stamp does at one foot. Each number comes with its gradient.
pub struct Effect {
    pub weight: (f64, DVec3),
    pub height_m: (f64, DVec3),
    /// Whether the height takes the ground's place, or is added to it.
    pub replaces: bool,
    pub paving: f64,
}

/// A smooth step from 1 at the edge to 0 at the end of the falloff, and its slope.
#[inline]
pub fn ease(outside_m: f64, falloff_m: f64) -> (f64, f64) {
    if outside_m <= 0.0 || outside_m >= falloff_m {
        return (f64::from(outside_m <= 0.0), 0.0);
    }
    let t = 1.0 - outside_m / falloff_m;
    (t * t * (3.0 - 2.0 * t), -6.0 * t * (1.0 - t) / falloff_m)
}

/// Where a brush's pixels lie: from the far left corner.
pub fn on_brush(outline: &Outline) -> DVec2 {
    DVec2::new(0.5, -0.5) / outline.half_m
}

impl Placed {
    pub fn new(shape: &Shape, id: u64, stamp: Stamp) -> Result<Self> {
        let relief = |area: &Area, base_m: Option<f64>, height_m: f64, brush: Option<&Brush>| -> Result<_> {
            let largest = brush.map_or(1.0, Brush::largest);
            check_range("height_m", height_m * largest, -MAX_HEIGHT_M..=MAX_HEIGHT_M)?;
            check_range("base_m", base_m.unwrap_or(0.0), -MAX_HEIGHT_M..=MAX_HEIGHT_M)?;
            let outline = Outline::new(shape, area, area.falloff_m)?;
            let breadth_m = 2.0 * outline.half_m.min_element() + area.falloff_m;
            check_range("the lesser of size_m, plus falloff_m,", breadth_m, 0.001..=f64::INFINITY)?;
            Ok((Form::Area(outline, Relief { base_m, height_m, brush: brush.cloned() }), area.falloff_m, breadth_m))
        };
        let check_sides = |size_m: [f64; 2]| check_range("each of size_m", size_m[0].min(size_m[1]), 0.001..=1e8);
        let (form, falloff_m, breadth_m) = match &stamp {
            Stamp::Flatten { area, height_m } => relief(area, Some(0.0), *height_m, None)?,
            Stamp::Raise { area, height_m } => relief(area, None, *height_m, None)?,
            Stamp::Brush { area, brush, height_m, base_m } => {
                check_sides(area.size_m)?;
                relief(area, *base_m, *height_m, Some(brush))?
            }
            Stamp::Road(road) => {
                (Form::Road(Roadway::new(shape, road)?), road.falloff_m, road.width_m + road.falloff_m)
            }
            Stamp::Hole { area } => {
                check_sides(area.size_m)?;
                (Form::Hole(Outline::new(shape, area, HOLE_REACH_M.into())?), HOLE_REACH_M.into(), 0.0)
            }
        };
        let cuboid = match &form {
            Form::Area(outline, _) | Form::Hole(outline) => {
                Cuboid::around([outline.ball.centre], outline.ball.radius_m)
            }
            Form::Road(roadway) => roadway.cuboid(),
        };
        let (has_hole, has_road) = (matches!(form, Form::Hole(_)), matches!(form, Form::Road(_)));
        let (rises_m, levels_m) = match &form {
            Form::Area(_, relief) => {
                let heights_m = relief.heights_m(Brush::limits);
                if relief.base_m.is_some() { (NO_HEIGHTS, heights_m) } else { (heights_m, NO_HEIGHTS) }
            }
            Form::Road(roadway) => (NO_HEIGHTS, roadway.heights_m()),
            Form::Hole(_) => (NO_HEIGHTS, NO_HEIGHTS),
        };
        let extent = Extent { cuboid, breadth_m, rises_m, levels_m, has_hole, has_road };
        // `Debug` prints floats exactly.
        let digest = XxHash3_128::oneshot(format!("{stamp:?}").as_bytes());
        Ok(Self { id, stamp, extent, digest, falloff_m, form })
    }

    /// Stamps that lie near one another have nearby keys.
    pub fn spatial_key(&self, shape: &Shape) -> u128 {
        let centre = self.extent.cuboid.min.midpoint(self.extent.cuboid.max);
        let cell = ((centre / shape.radius_m() + 1.0) * f64::from(1 << 20)).as_uvec3().min([(1 << 21) - 1; 3].into());
        let morton = (0..63).fold(0, |code, bit| code | u128::from(cell[bit % 3] >> (bit / 3) & 1) << bit);
        morton << 64 | u128::from(self.id)
    }

    /// Whether it may act on a foot in the ball.
    pub fn touches(&self, ball: Ball) -> bool {
        match &self.form {
            Form::Area(outline, _) | Form::Hole(outline) => {
                outline.ball.meets(ball)
                    && outline.outside_m(outline.local(ball.centre)).0 <= ball.radius_m + self.falloff_m
            }
            Form::Road(roadway) => roadway.touches(ball),
        }
    }

    /// How far inside this hole a foot is.
    pub fn hole_m(&self, point: DVec3) -> Option<f64> {
        let Form::Hole(outline) = &self.form else {
            return None;
        };
        outline.ball.meets(Ball::of_point(point)).then(|| -outline.outside_m(outline.local(point)).0)
    }

    /// For samples `spacing_m` apart. `near` is only room to work in.
    pub fn effect<'a>(&'a self, foot: &Foot, spacing_m: f64, near: &mut Vec<&'a Piece>) -> Option<Effect> {
        let shown = self.extent.share_shown(spacing_m);
        match &self.form {
            Form::Area(outline, Relief { base_m, height_m, brush }) => {
                let local = outline.local(foot.point);
                let (outside_m, away) = outline.outside_m(local);
                let (weight, slope) = ease(outside_m, self.falloff_m);
                (weight > 0.0 && outline.ball.meets(Ball::of_point(foot.point))).then(|| {
                    let scale = on_brush(outline);
                    let (value, gradient) = brush.as_ref().map_or((1.0, DVec2::ZERO), |brush| {
                        let (value, gradient) = brush.at(local * scale + 0.5, scale.abs() * spacing_m);
                        (value, gradient * scale)
                    });
                    Effect {
                        weight: (weight * shown, outline.to_body(away * (slope * shown))),
                        height_m: (base_m.unwrap_or(0.0) + height_m * value, outline.to_body(gradient * *height_m)),
                        replaces: base_m.is_some(),
                        paving: 0.0,
                    }
                })
            }
            Form::Road(roadway) => roadway.nearness(foot.point, near).map(|nearness| {
                let (weight, slope) = ease(nearness.distance_m - roadway.half_width_m, self.falloff_m);
                Effect {
                    weight: (weight * shown, nearness.away * (slope * shown)),
                    height_m: roadway.surface(foot, near),
                    replaces: true,
                    paving: shown * paving(roadway, nearness.distance_m, spacing_m),
                }
            }),
            Form::Hole(_) => None,
        }
    }

    /// `Effect::paving` alone.
    pub fn paving<'a>(&'a self, foot: &Foot, spacing_m: f64, near: &mut Vec<&'a Piece>) -> f64 {
        let Form::Road(roadway) = &self.form else {
            return 0.0;
        };
        let share = roadway.nearness(foot.point, near).map_or(0.0, |to| paving(roadway, to.distance_m, spacing_m));
        share * self.extent.share_shown(spacing_m)
    }

    /// Bounds on the finest ground over a ball after this stamp, from those before it.
    pub fn bounds_m(&self, ball: Ball, before_m: [f64; 2]) -> [f64; 2] {
        let (outside_m, [low_m, high_m], replaces) = match &self.form {
            Form::Area(outline, relief) => {
                let (local, scale) = (outline.local(ball.centre), on_brush(outline));
                let heights_m =
                    relief.heights_m(|brush| brush.bounds(local * scale + 0.5, scale.abs() * ball.radius_m));
                (outline.outside_m(local).0, heights_m, relief.base_m.is_some())
            }
            Form::Road(roadway) => {
                let (distance_m, heights_m) = roadway.bounds_m(ball);
                (distance_m - roadway.half_width_m, heights_m, true)
            }
            Form::Hole(_) => return before_m,
        };
        let weights = [ball.radius_m, -ball.radius_m].map(|farther_m| ease(outside_m + farther_m, self.falloff_m).0);
        if weights[1] == 0.0 {
            return before_m;
        }
        let after_m = |ground_m: f64, stamp_m: f64| {
            weights.map(|weight| {
                let kept = if replaces { 1.0 - weight } else { 1.0 };
                (if kept > 0.0 { ground_m * kept } else { 0.0 }) + stamp_m * weight
            })
        };
        let (lows_m, highs_m) = (after_m(before_m[0], low_m), after_m(before_m[1], high_m));
        [lows_m[0].min(lows_m[1]), highs_m[0].max(highs_m[1])]
    }
}

/// The share of a sample that the road covers.
fn paving(roadway: &Roadway, distance_m: f64, spacing_m: f64) -> f64 {
    let soft_m = (1.5 * spacing_m).max(KERB_M).min(2.0 * (roadway.reach_m - roadway.half_width_m));
    ((roadway.half_width_m - distance_m) / soft_m + 0.5).clamp(0.0, (2.0 * roadway.half_width_m / soft_m).min(1.0))
}
