//! How high and how low the ground can be where no survey has been.

use crate::geo::{Shape, TileId};
use crate::query::height;
use crate::world::World;
use crate::{Cancel, Result};
use glam::DVec3;

/// Generated ground is surveyed from the roots down, so it needs no closer limit than this.
const ANY_LIMIT_M: f64 = 1e7;
/// Higher than Olympus Mons.
const USUAL_LIMIT_M: f64 = 25e3;
/// A ray from orbit would take seconds to read all that lies under it of a file with a longer side.
const MOST_PIXELS_ACROSS: u32 = 1 << 14;

/// Bounds that hold where nothing is known.
pub fn any_heights_m(shape: &Shape) -> [f32; 2] {
    within(shape, ANY_LIMIT_M)
}

/// The heights that a search starts from. A file says nothing of its range until every pixel has been
/// read, so a vast one is taken to stay within the usual limit, or within twice its height under `near`.
pub fn first_heights_m(world: &World, near: DVec3) -> [f32; 2] {
    let (shape, mut sides) = (world.shape(), world.field().elevations().flat_map(|file| file.raster.size()));
    if sides.all(|side| side <= MOST_PIXELS_ACROSS) {
        return any_heights_m(shape);
    }
    // If the search needs what cannot be read here, it will say so itself.
    let near_m = height(world, shape.map_of_foot(&shape.project(near).0)).map_or(0.0, f64::abs);
    within(shape, usual_limit_m(world).max(2.0 * near_m))
}

/// Loose bounds on a tile that cannot be surveyed, if its files have few enough pixels there to read.
pub fn read_heights_m(world: &World, tile: TileId, cancel: &Cancel) -> Result<Option<[f32; 2]>> {
    let mut limit_m = usual_limit_m(world);
    for file in world.field().elevations_in(tile) {
        let Some([low_m, high_m]) = file.heights_m(tile, cancel)? else { return Ok(None) };
        limit_m = limit_m.max(2.0 * f64::from(high_m.max(-low_m)));
    }
    Ok(Some(within(world.shape(), limit_m)))
}

fn usual_limit_m(world: &World) -> f64 {
    let description = world.description();
    let limits_m = description.elevation.iter().map(|file| {
        let stated_m = file.options.height_range_m.map_or(0.0, |[low, high]| 2.0 * low.abs().max(high.abs()));
        stated_m.max(USUAL_LIMIT_M) * file.vertical_scale.unwrap_or(1.0).max(description.relief.unwrap_or(1.0))
    });
    limits_m.reduce(f64::max).unwrap_or(ANY_LIMIT_M)
}

fn within(shape: &Shape, limit_m: f64) -> [f32; 2] {
    let centre_m = if shape.is_plane() { f64::INFINITY } else { shape.radius_m() };
    [-limit_m.min(centre_m) as f32, limit_m as f32]
}
