//! The regions round a place, and the objects in them.

use super::layout::{SIDE, narrowest_m};
use super::{Object, Scatter, Subset};
use crate::geo::{Ball, Shape, TileId};
use crate::produce::Pool;
use crate::query::check_distance;
use crate::{Cancel, Error, Result};
use glam::DVec3;
use rayon::prelude::*;

/// The most objects that one call may expect to list. Each takes 80 bytes.
pub const MAX_LISTED: usize = 4_000_000;
/// The most slots that it may look at, however few of them are wanted.
const MAX_SLOTS: f64 = 4e8;

/// The point of the shape under a position, as if a plane went on past its edges, and the height above it.
pub fn under(shape: &Shape, position: DVec3) -> (DVec3, f64) {
    let (foot, height_m) = shape.project(position);
    (if shape.is_plane() { position.with_z(0.0) } else { foot.point }, height_m)
}

/// Low ground is closer together than its feet are, by this share.
pub fn stretch(shape: &Shape, height_m: f64) -> f64 {
    (1.0 + height_m * shape.curvature_per_m()).clamp(0.5, 1.0)
}

/// The tiles of a level that may have a foot in the ball, each with its own ball.
pub fn tiles_near(shape: &Shape, level: u8, ball: Ball) -> Vec<(TileId, Ball)> {
    // The search starts from the smallest tiles of which nine surely hold the ball.
    let start = (3..=level).take_while(|&level| narrowest_m(shape, level, 1) > ball.radius_m).last();
    let mut open: Vec<TileId> = match start {
        None => shape.faces().map(TileId::root).collect(),
        Some(start) => {
            let middle = shape.tile_at(shape.lattice_of_foot(&shape.project(ball.centre).0).round().as_ivec3(), start);
            (0..9).filter_map(|k| shape.neighbour(middle, k % 3 - 1, k / 3 - 1)).collect()
        }
    };
    let mut found = Vec::new();
    while let Some(tile) = open.pop() {
        match Ball::of_tile(shape, tile) {
            own if !own.meets(ball) => {}
            own if tile.level == level => found.push((tile, own)),
            _ => open.extend((0..4).map(|quadrant| tile.child(quadrant)).filter(|&child| shape.has_tile(child))),
        }
    }
    found
}

/// No less than the area of a shape that lies within some distance of a point on it.
pub fn area_within_m2(shape: &Shape, radius_m: f64) -> f64 {
    let whole_m2 = match shape {
        Shape::Ellipsoid { radii_m } => 4.0 * std::f64::consts::PI * radii_m.length_squared() / 3.0,
        Shape::Plane { size_m } => size_m.element_product(),
    };
    whole_m2.min(std::f64::consts::PI * radius_m * radius_m)
}

impl Scatter {
    /// The objects that stand within `radius_m` of a place, measured between their feet on the shape. They
    /// go by rule, and then by id. It waits for the workers, and refuses a radius that holds too many.
    pub fn objects_near(&self, place: [f64; 2], radius_m: f64, subset: Subset, pool: &Pool) -> Result<Vec<Object>> {
        let shape = self.world.shape();
        let ball = Ball { centre: shape.foot_of_map(place)?.point, radius_m: check_distance("radius_m", radius_m)? };
        subset.check()?;
        self.check_radius(radius_m, subset)?;
        let is_inside = |object: &Object| ball.meets(Ball::of_point(shape.foot_of_lattice(object.lattice).point));
        let (cancel, mut objects) = (Cancel::default(), Vec::new());
        for (rule, layout) in self.layouts.iter().enumerate().filter(|(_, layout)| subset.share_of(&layout.rule) > 0.0)
        {
            let resolve = |(tile, own): (TileId, Ball)| {
                let mut objects = self.resolve(rule, tile, subset, &cancel)?.objects;
                if own.centre.distance(ball.centre) + own.radius_m > radius_m {
                    objects.retain(is_inside);
                }
                Ok(objects)
            };
            let (tiles, start) = (tiles_near(shape, layout.level, ball), objects.len());
            let regions = pool.install(|| tiles.into_par_iter().map(resolve).collect::<Vec<Result<_>>>());
            regions.into_iter().try_for_each(|region| region.map(|more| objects.extend(more)))?;
            pool.install(|| objects[start..].par_sort_unstable_by_key(|object: &Object| object.id));
        }
        Ok(objects)
    }

    fn check_radius(&self, radius_m: f64, subset: Subset) -> Result<()> {
        // The share of a limit that one square metre takes.
        let (mut objects, mut slots) = (0.0, 0.0);
        for layout in self.layouts.iter().filter(|layout| subset.share_of(&layout.rule) > 0.0) {
            let (rule, slot_m) = (&layout.rule, narrowest_m(&layout.shape, layout.level, SIDE));
            objects += subset.share_of(rule) * rule.coverage / (rule.spacing_m * rule.spacing_m * MAX_LISTED as f64);
            slots += 1.0 / (slot_m * slot_m * MAX_SLOTS);
        }
        let load = f64::max(objects, slots);
        if radius_m >= 0.0 && area_within_m2(self.world.shape(), radius_m) * load <= 1.0 {
            return Ok(());
        }
        let most_m = (1.0 / (std::f64::consts::PI * load)).sqrt().floor();
        let expected = format!("from 0 to {most_m} for these rules and sizes, as one list holds {MAX_LISTED} objects");
        Err(Error::invalid("radius_m", radius_m, expected))
    }
}
