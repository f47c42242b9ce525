//! The field: the smooth function that the ground's vertices lie on.

use crate::field::{Band, Cover, Samples};
use crate::geo::{BATCH, Foot, Mapper};
use crate::world::World;
use crate::{Cancel, Result};
use glam::Vec3;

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
    #[inline]
    pub(super) fn of(samples: &Samples, i: usize) -> Self {
        Self {
            height_m: samples.height_m[i],
            normal: Vec3::from_array(samples.normal.map(|parts| parts[i])),
            water_level_m: samples.water_level_m[i],
            cover: Cover::from_texel(samples.cover.map(|shares| shares[i])),
        }
    }

    fn all(samples: &Samples) -> impl Iterator<Item = Self> {
        (0..samples.height_m.len()).map(|i| Self::of(samples, i))
    }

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

pub fn surface(world: &World, place: [f64; 2]) -> Result<Surface> {
    Ok(surfaces(world, Band::FINEST, &[place])?[0])
}

/// The field at each place, without the detail that is finer than `band`.
pub fn surfaces(world: &World, band: Band, places: &[[f64; 2]]) -> Result<Vec<Surface>> {
    let mut surfaces = Vec::with_capacity(places.len());
    sample(world, band, places, &mut |samples| surfaces.extend(Surface::all(&samples)))?;
    Ok(surfaces)
}

/// `surfaces`, for a caller who has the feet.
pub fn surfaces_at(world: &World, band: Band, feet: &[Foot]) -> Result<Vec<Surface>> {
    let mut surfaces = Vec::with_capacity(feet.len());
    world.field().sample(band, feet, &Cancel::default(), &mut |samples| surfaces.extend(Surface::all(&samples)))?;
    Ok(surfaces)
}

fn sample(world: &World, band: Band, places: &[[f64; 2]], take: &mut dyn FnMut(Samples)) -> Result<()> {
    let (cancel, mut mapper) = (Cancel::default(), Mapper::new(world.shape(), places.len().min(32 * BATCH)));
    places.chunks(32 * BATCH).try_for_each(|places| world.field().sample(band, &mapper.feet(places)?, &cancel, take))
}
