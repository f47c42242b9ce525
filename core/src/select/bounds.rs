//! Volumes round a patch, worked out once when its tile arrives.

use crate::geo::{Foot, Shape};
use glam::DVec3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub centre: DVec3,
    pub radius_m: f64,
    pub heights_m: [f32; 2],
    pub cone: Cone,
}

/// Where a patch lies once the body is squeezed into the unit sphere, for the horizon test.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cone {
    pub axis: DVec3,
    /// Cosine and sine of the half angle.
    pub spread: [f64; 2],
    /// No point of the patch's triangles is nearer to the centre, or farther from it.
    pub radii: [f64; 2],
}

/// Round all four patches of a tile. Most tiles are out of view, and this spares culling their patches' bounds.
#[derive(Clone, Copy)]
pub struct Outline {
    pub centre: DVec3,
    pub radius_m: f64,
    /// The least of the patches' `Cone::radii`.
    pub lowest: f64,
}

impl Outline {
    pub fn of(patches: &[Bounds; 4]) -> Self {
        let centre = patches.iter().map(|patch| patch.centre).sum::<DVec3>() / 4.0;
        let reach_m = patches.iter().map(|patch| patch.centre.distance(centre) + patch.radius_m).fold(0.0, f64::max);
        let lowest = patches.iter().map(|patch| patch.cone.radii[0]).fold(f64::INFINITY, f64::min);
        // The margin covers rounding.
        Self { centre, radius_m: 1.001 * reach_m, lowest }
    }
}

impl Bounds {
    /// `feet` is a 3 by 3 grid over the patch, and `cell_m` the coarsest cell that it morphs to.
    pub fn new(shape: &Shape, feet: &[Foot; 9], heights_m: [f32; 2], cell_m: f64) -> Self {
        let [low_m, high_m] = heights_m.map(f64::from);
        let centre = feet[4].raised((low_m + high_m) / 2.0);
        let ends = || feet.iter().flat_map(|foot| [foot.raised(low_m), foot.raised(high_m)]);
        // The margins cover an ellipsoid's bulge between the feet, and an eye that crept while held.
        let radius_m = ends().map(|end| end.distance_squared(centre)).fold(0.0, f64::max).sqrt() * 1.04 + 0.01;
        let Shape::Ellipsoid { radii_m } = *shape else {
            return Self { centre, radius_m, heights_m, cone: Cone::default() };
        };
        let squeeze = radii_m.recip();
        let axis = (centre * squeeze).normalize_or_zero();
        let squared_sine = |end: DVec3| (end * squeeze).cross(axis).length_squared() / (end * squeeze).length_squared();
        let sine = (ends().map(squared_sine).fold(0.0, f64::max).sqrt() * 1.04).min(1.0);
        let squeezed =
            |height_m: f64| [squeeze.min_element(), squeeze.max_element()].map(|scale| 1.0 + height_m * scale);
        let ([low, other_low], [high, other_high]) = (squeezed(low_m), squeezed(high_m));
        let sag = shape.sag_m(cell_m) * squeeze.max_element();
        let radii = [low.min(other_low) * (1.0 - sag), high.max(other_high)];
        Self { centre, radius_m, heights_m, cone: Cone { axis, spread: [(1.0 - sine * sine).sqrt(), sine], radii } }
    }
}
