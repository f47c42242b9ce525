//! What one view demands of a tile, and whether it can see a patch.

use super::bounds::Cone;
use super::frustum::{Frustum, Plane};
use super::{Lens, SelectOptions, View};
use crate::geo::{Foot, Shape};
use glam::DVec3;

/// In tile sizes. A support's centre is at most 2.45 sizes from its tile's, so with this much slack
/// its demand is at most half the tile's, and refinement never stalls. Less stalls by many levels.
const SLACK: f64 = 2.5;
/// `SLACK`, less the 0.7 sizes from a tile's centre to its nearest corner.
const SLACK_AT_CORNER: f64 = 1.8;
/// Up to the zoom of a 50 degree lens, detail is the same all round, so turning loads nothing.
const WIDE_HALF_HEIGHT: f64 = 0.466_307_658_154_998_6;
/// A whole disc gets shading samples of 3 pixels instead of 8.
const DISC_SHARPENING: f64 = 8.0 / 3.0;

/// Below this ratio of its axes, a body's tiles are as good as square.
const ROUND_ENOUGH: f64 = 1.01;

/// On an elongated body many tiles are far smaller than their level's size, so too many lie within
/// the slack for any budget. Their gaps once the body is stretched into a sphere rank them too.
#[derive(Clone, Copy)]
struct Stretch {
    scale: DVec3,
    /// So small that a stretched gap is in range wherever the true one is.
    weight: f64,
}

impl Stretch {
    fn of(shape: &Shape) -> Option<Self> {
        let Shape::Ellipsoid { radii_m } = *shape else { return None };
        let scale = radii_m.max_element() / radii_m;
        let ratio = scale.max_element();
        (ratio > ROUND_ENOUGH).then(|| Self { scale, weight: 1.0 / (ratio * (1.0 + SLACK) - SLACK) })
    }
}

#[derive(Clone, Copy)]
enum Reach {
    /// One over the range, in tile sizes past the slack, all round and within the frustum.
    Perspective { all_round: f64, in_view: f64 },
    /// Tiles larger than this are wanted.
    Orthographic { size_m: f64 },
}

#[derive(Clone, Copy)]
pub struct Optics {
    pub eye: DVec3,
    forward: DVec3,
    frustum: Frustum,
    /// All ground that the body does not hide is on the near side of this.
    limb: Plane,
    reach: Reach,
    stretch: Option<Stretch>,
}

/// The focal length that detail in view is chosen for.
fn sharp_px(view: &View, shape: &Shape) -> f64 {
    let (radius_m, focal_px) = (shape.radius_m(), view.focal_px());
    let tangent_m = (view.eye.length_squared() - radius_m * radius_m).max(0.0).sqrt();
    let disc_px =
        2.0 * focal_px * radius_m / if matches!(view.lens, Lens::Perspective { .. }) { tangent_m } else { 1.0 };
    // Sharpening eases in, from a disc three times the picture's height to one that fits.
    let whole = ((3.0 * view.viewport_px[1] / disc_px - 1.0) / 2.0).clamp(0.0, 1.0);
    focal_px * (1.0 + whole * (DISC_SHARPENING - 1.0))
}

fn patch_px(options: &SelectOptions) -> f64 {
    options.grid.patch_cells() as f64 * options.cell_px
}

/// In tile sizes past the slack.
fn range(focal_px: f64, options: &SelectOptions) -> f64 {
    (focal_px / patch_px(options) - SLACK_AT_CORNER).max(1.0)
}

/// A tile in a perspective view starts to show this many of its own sizes from the eye.
pub(crate) fn shown_within_sizes(view: &View, shape: &Shape, options: &SelectOptions) -> f64 {
    SLACK + range(sharp_px(view, shape), options)
}

impl Optics {
    /// `heights_m` are those of the roots.
    pub fn new(view: &View, shape: &Shape, heights_m: [f64; 2], options: &SelectOptions) -> Self {
        let [_, _, forward] = view.axes();
        let is_perspective = matches!(view.lens, Lens::Perspective { .. });
        let (focal_px, sharp_px, patch_px) = (view.focal_px(), sharp_px(view, shape), patch_px(options));
        let per_range = |focal_px: f64| 1.0 / range(focal_px, options);
        let wide_px = focal_px.min(view.viewport_px[1] / (2.0 * WIDE_HALF_HEIGHT));

        Self {
            eye: view.eye,
            forward,
            frustum: Frustum::new(view),
            limb: limb(shape, heights_m, view.eye, (!is_perspective).then_some(forward)),
            reach: if is_perspective {
                Reach::Perspective { all_round: per_range(wide_px), in_view: per_range(sharp_px) }
            } else {
                Reach::Orthographic { size_m: patch_px / sharp_px }
            },
            stretch: Stretch::of(shape),
        }
    }

    /// The least that demand grows by, for each tile size past the slack.
    pub fn demand_per_size(&self) -> f64 {
        match self.reach {
            Reach::Perspective { in_view, .. } => in_view * self.stretch.map_or(1.0, |stretch| stretch.weight),
            Reach::Orthographic { .. } => 1.0,
        }
    }

    /// Below 1 if the view wants the tile, and the lower the more so. `centre` is the tile's, and
    /// `heights_m` span its supports: its own would stall on a cliff.
    #[inline]
    pub fn demand(&self, centre: &Foot, heights_m: [f64; 2], per_size: f64) -> f64 {
        match self.reach {
            Reach::Perspective { all_round, in_view } => {
                let along_m = (self.eye - centre.point).dot(centre.up).max(heights_m[0]).min(heights_m[1]);
                let offset = (self.eye - centre.raised(along_m)) * per_size;
                let mut gap = offset.length() - SLACK;
                if let Some(Stretch { scale, weight }) = self.stretch {
                    gap = gap.max(((offset * scale).length() - SLACK) * weight);
                }
                if in_view == all_round || gap <= 0.0 || gap * in_view >= 1.0 {
                    return gap * in_view;
                }
                (gap * all_round).min((gap * in_view).max(self.outside(centre, heights_m, per_size)))
            }
            Reach::Orthographic { size_m } => (size_m * per_size).max(self.outside(centre, heights_m, per_size)),
        }
    }

    /// Negative for a tile in view, and for every tile that such a tile needs.
    #[inline]
    pub fn outside(&self, centre: &Foot, heights_m: [f64; 2], per_size: f64) -> f64 {
        let [low, high] = heights_m.map(|height_m| centre.raised(height_m));
        let nearer_m = |plane: &Plane| plane.outside_m(low).min(plane.outside_m(high));
        self.frustum.planes.iter().map(nearer_m).fold(nearer_m(&self.limb), f64::max) * per_size - SLACK
    }

    #[inline]
    pub fn frames(&self, centre: DVec3, radius_m: f64) -> bool {
        self.frustum.may_show(centre, radius_m)
    }

    /// The horizon behind a ball of radius `ball`, in the body squeezed into the unit sphere.
    pub fn horizon(&self, shape: &Shape, ball: f64) -> Option<Horizon> {
        let Shape::Ellipsoid { radii_m } = *shape else { return None };
        let eye = self.eye / radii_m;
        if ball <= 0.0 || eye.length() <= ball {
            return None;
        }
        let (axis, cosine) = match self.reach {
            Reach::Perspective { .. } => (eye.normalize(), ball / eye.length()),
            // Parallel rays that start past the centre have no ball before them.
            Reach::Orthographic { .. } if self.eye.dot(self.forward) > -ball * radii_m.max_element() => return None,
            Reach::Orthographic { .. } => (-(self.forward / radii_m).normalize(), 0.0),
        };
        Some(Horizon { axis, dip: [cosine, (1.0 - cosine * cosine).sqrt()], ball })
    }
}

#[derive(Clone, Copy)]
pub struct Horizon {
    axis: DVec3,
    /// Cosine and sine of the angle at the centre from the eye to its horizon.
    dip: [f64; 2],
    ball: f64,
}

impl Horizon {
    #[inline]
    pub fn hides(&self, cone: &Cone) -> bool {
        let nearness = self.axis.dot(cone.axis);
        if nearness >= self.dip[0] {
            return false;
        }
        let cosine = (self.ball / cone.radii[1]).min(1.0);
        let peeking = add_angles(self.dip, [cosine, (1.0 - cosine * cosine).sqrt()]);
        let [cosine, sine] = add_angles(peeking, cone.spread);
        sine > 0.0 && nearness < cosine
    }
}

#[inline]
fn add_angles([cos_a, sin_a]: [f64; 2], [cos_b, sin_b]: [f64; 2]) -> [f64; 2] {
    [cos_a * cos_b - sin_a * sin_b, sin_a * cos_b + cos_a * sin_b]
}

fn limb(shape: &Shape, [low_m, high_m]: [f64; 2], eye: DVec3, parallel: Option<DVec3>) -> Plane {
    let nowhere = Plane { normal: DVec3::ZERO, offset: f64::INFINITY };
    let Shape::Ellipsoid { radii_m } = *shape else { return nowhere };
    let (inner_m, outer_m) = (radii_m.min_element() + low_m, radii_m.max_element() + high_m);
    let Some(normal) = parallel.or((-eye).try_normalize()).filter(|_| inner_m > 0.0) else { return nowhere };
    let angle = |cosine: f64| [cosine, (1.0 - cosine * cosine).sqrt()];
    let dip = angle(if parallel.is_some() { 0.0 } else { (inner_m / eye.length()).min(1.0) });
    let [cosine, _] = add_angles(dip, angle(inner_m / outer_m));
    Plane { normal, offset: -(inner_m * cosine).min(outer_m * cosine) }
}
