//! Answers about a world that need nothing loaded, from any thread.
//!
//! Places are map coordinates: longitude and latitude in degrees, or metres east and north on a plane.

mod places;
mod site;

pub use places::{Crater, Places, Summit, WaterPlace, places};
pub use site::site;

use crate::field::{Band, Cover, Samples};
use crate::geo::{BATCH, Foot, Grid};
use crate::world::World;
use crate::{Cancel, Result};
use glam::{DVec3, Vec3};

/// The field at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Surface {
    pub height_m: f32,
    /// Body-fixed.
    pub normal: Vec3,
    /// At or below the height where the ground is dry.
    pub water_level_m: f32,
    pub cover: Cover,
}

impl Surface {
    /// 0 on dry ground.
    pub fn water_depth_m(&self) -> f32 {
        (self.water_level_m - self.height_m).max(0.0)
    }
}

/// The field's height, which is the bed under water.
pub fn height(world: &World, place: [f64; 2]) -> Result<f64> {
    let mut height_m = 0.0;
    let foot = world.shape().foot_of_map(place)?;
    world.field().sample(Band::FINEST, &[foot], &Cancel::default(), &mut |samples| height_m = samples.height_m[0])?;
    Ok(height_m.into())
}

/// `height` of each place, many times faster than one by one.
pub fn heights(world: &World, places: &[[f64; 2]]) -> Result<Vec<f64>> {
    let mut heights_m = Vec::with_capacity(places.len());
    sample(world, Band::FINEST, places, &mut |samples| {
        heights_m.extend(samples.height_m.iter().copied().map(f64::from))
    })?;
    Ok(heights_m)
}

/// The field at each place, without the detail that is finer than `band`.
pub fn surfaces(world: &World, band: Band, places: &[[f64; 2]]) -> Result<Vec<Surface>> {
    let mut surfaces = Vec::with_capacity(places.len());
    sample(world, band, places, &mut |Samples { height_m, normal: [x, y, z], water_level_m, cover, .. }| {
        surfaces.extend((0..height_m.len()).map(|i| Surface {
            height_m: height_m[i],
            normal: Vec3::new(x[i], y[i], z[i]),
            water_level_m: water_level_m[i],
            cover: Cover::from_texel(cover.map(|shares| shares[i])),
        }));
    })?;
    Ok(surfaces)
}

fn sample(world: &World, band: Band, places: &[[f64; 2]], take: &mut dyn FnMut(Samples)) -> Result<()> {
    let cancel = Cancel::default();
    places.chunks(32 * BATCH).try_for_each(|places| {
        let feet: Vec<Foot> = places.iter().map(|&place| world.shape().foot_of_map(place)).collect::<Result<_>>()?;
        world.field().sample(band, &feet, &cancel, take)
    })
}

/// The height of the deepest level's triangles, or of a clamped sea above them: what to stand on.
pub fn ground_height(world: &World, foot: &Foot) -> Result<f64> {
    let (shape, grid) = (world.shape(), Grid::default());
    let lattice = shape.lattice_of_foot(foot);
    let tile = shape.tile_at(lattice.round().as_ivec3(), world.deepest_level(grid));
    let ([u, v, _], cells) = (tile.axes(), grid.tile_cells());
    let within = (lattice - tile.lattice_point(0, 0, 1).as_dvec3()) * (cells as f64 / f64::from(tile.span()));
    let [i, j] = [within[u], within[v]].map(|along| (along as usize).min(cells - 1));
    // The edge of a plane cuts its last cells short, which turns their diagonals.
    let [first, last] = [0, 1].map(|k| tile.lattice_point(i + k, j + k, cells).min(shape.lattice_limit()).as_dvec3());
    let (along, sides) = (lattice - first, last - first);
    let side_corner = if along[u] * sides[v] >= along[v] * sides[u] { (i + 1, j) } else { (i, j + 1) };
    let feet =
        [(i, j), side_corner, (i + 1, j + 1)].map(|(i, j)| shape.foot_of_lattice(tile.lattice_point(i, j, cells)));

    let mut corners = [DVec3::ZERO; 3];
    world.field().sample(Band::FINEST, &feet, &Cancel::default(), &mut |samples| {
        corners = [0, 1, 2].map(|k| feet[k].raised(world.afloat(samples.height_m[k]).into()) - foot.point);
    })?;
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    let height_m = corners[0].dot(normal) / foot.up.dot(normal);
    // On the very edge of a plane the triangle may have no area.
    Ok(if height_m.is_finite() { height_m } else { corners[0].dot(foot.up) })
}

/// `ground_height`, or the water's level where that is higher.
pub fn top_height(world: &World, foot: &Foot) -> Result<f64> {
    let mut level_m = 0.0;
    world
        .field()
        .sample(Band::FINEST, &[*foot], &Cancel::default(), &mut |samples| level_m = samples.water_level_m[0])?;
    Ok(ground_height(world, foot)?.max(level_m.into()))
}
