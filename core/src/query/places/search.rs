//! What the searches share: an even survey, steps along the ground, and keeping the best.

use crate::field::Band;
use crate::geo::{Foot, Shape, TileId};
use crate::world::World;
use crate::{Cancel, Result};
use glam::{DVec2, DVec3};

/// The middles of `side` by `side` cells on each face. Those past a plane's edge move onto it.
pub fn survey(shape: &Shape, side: usize) -> Vec<Foot> {
    const STEPS: usize = 1 << 12;
    let middle = |cell: usize| (2 * cell + 1) * STEPS / (2 * side);
    let of_face = |face| {
        (0..side * side).map(move |k| TileId::root(face).lattice_point(middle(k % side), middle(k / side), STEPS))
    };
    let mut points: Vec<_> = shape.faces().flat_map(of_face).map(|point| point.min(shape.lattice_limit())).collect();
    points.sort_unstable_by_key(|point| point.to_array());
    points.dedup();
    points.into_iter().map(|point| shape.foot_of_lattice(point)).collect()
}

/// A function from metres east and north of `foot` to the foot there.
pub fn around(shape: &Shape, foot: &Foot) -> impl Fn(DVec2) -> Foot + use<> {
    let (shape, point, axes) = (*shape, foot.point, foot.east_north_up(shape));
    move |offset_m| {
        let moved: DVec3 = point + axes * offset_m.extend(0.0);
        match shape {
            // Towards the centre is near enough, and far quicker than the nearest foot.
            Shape::Ellipsoid { radii_m } => shape.foot_of_unwarped(moved / radii_m),
            Shape::Plane { .. } => shape.project(moved).0,
        }
    }
}

/// The offsets of a square grid that reaches `reach` steps each way, with its middle first.
pub fn stencil(reach: i32) -> Vec<DVec2> {
    let mut offsets: Vec<DVec2> =
        (-reach..=reach).flat_map(|j| (-reach..=reach).map(move |i| DVec2::new(i.into(), j.into()))).collect();
    offsets.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    offsets
}

pub fn heights_m(world: &World, band: Band, feet: &[Foot]) -> Result<Vec<f32>> {
    let mut heights_m = Vec::with_capacity(feet.len());
    world.field().sample(band, feet, &Cancel::default(), &mut |samples| heights_m.extend(samples.height_m))?;
    Ok(heights_m)
}

/// The `count` items with the highest scores, best first. Of equals, the earlier comes first.
pub fn best<T>(count: usize, scored: impl IntoIterator<Item = (f32, T)>) -> Vec<(f32, T)> {
    let mut scored: Vec<_> = scored.into_iter().collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.truncate(count);
    scored
}
