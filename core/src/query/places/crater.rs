//! The deepest crater: a ring that stands above both its floor and the ground outside it.

use super::search::{around, best, heights_m, stencil, survey};
use crate::Result;
use crate::field::{Band, Layer};
use crate::geo::Foot;
use crate::query::height;
use crate::world::World;
use glam::DVec2;

const SPOKES: usize = 12;
/// Where the floor, the rim and the outside are measured, in radii. The floor's ring clears a central peak.
const RINGS: [f64; 3] = [0.3, 1.0, 1.6];
/// A bowl counts for at most this many times its rim's height, so a basin with no rim counts for nothing.
const DEPTH_PER_RIM: f32 = 6.0;
/// The radii tried on a cratered body, as the number that span a root tile. Larger craters are deeper.
const RADII_PER_ROOT: [f64; 6] = [6.0, 8.5, 12.0, 17.0, 24.0, 34.0];
const MAX_SURVEY_SIDE: f64 = 40.0;
const HOLLOWS_PER_RADIUS: usize = 60;
const FIRST_FITS: usize = 32;
const ROUNDS: i32 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crater {
    /// Its middle, and the height there.
    pub place: [f64; 2],
    pub height_m: f64,
    /// From rim to rim.
    pub diameter_m: f64,
    /// The mean of the rim above the mean of the floor.
    pub depth_m: f64,
}

#[derive(Clone, Copy)]
struct Circle {
    centre: Foot,
    radius_m: f64,
}

pub fn deepest(world: &World) -> Result<Option<Crater>> {
    let mut starts = Vec::new();
    for radius_m in radii_m(world) {
        starts.extend(hollows(world, radius_m)?.into_iter().map(|centre| Circle { centre, radius_m }));
    }
    let mut fits = best_fits(world, FIRST_FITS, starts)?;
    for round in 0..ROUNDS {
        let share = 0.25 * libm::pow(0.62, round.into());
        let refit = |(_, circle): &(f32, Circle)| Ok(best_fits(world, 1, circle.neighbours(world, share))?[0]);
        let refitted = fits.iter().map(refit).collect::<Result<Vec<_>>>()?;
        fits = best(refitted.len().div_ceil(2), refitted);
    }
    let Some(&(_, circle)) = fits.first().filter(|(score, _)| *score > 0.0) else { return Ok(None) };
    let ([floor, rim, _], place) = (circle.rings(world, Band::FINEST)?, world.shape().map_of_foot(&circle.centre));
    let depth_m = f64::from(mean(rim) - mean(floor));
    Ok(Some(Crater { place, height_m: height(world, place)?, diameter_m: 2.0 * circle.radius_m, depth_m }))
}

/// The sizes at which this world's deepest craters are.
fn radii_m(world: &World) -> Vec<f64> {
    let (root_m, recipe) = (world.shape().root_size_m(0.0), world.recipe());
    let is_natural = |radius_m: &f64| recipe.crater_density > 0.0 && 2.0 * radius_m >= recipe.crater_diameters_m[0];
    let layered = world.description().layers.iter().filter_map(|layer| match *layer {
        Layer::Craters { size_m, density, .. } if density != Some(0.0) => Some(size_m / 2.0),
        _ => None,
    });
    RADII_PER_ROOT.map(|count| root_m / count).into_iter().filter(is_natural).chain(layered).collect()
}

/// A quick first look for ground that lies below its surroundings.
fn hollows(world: &World, radius_m: f64) -> Result<Vec<Foot>> {
    let shape = world.shape();
    let side = (1.3 * shape.root_size_m(0.0) / radius_m).min(MAX_SURVEY_SIDE).ceil() as usize;
    // A circle that is off its crater's middle misses the rim, and would score below flat ground.
    let centred = |(_, centre): (f32, Foot)| {
        [0.35, 0.15].into_iter().try_fold(centre, |centre, share| {
            let nearby = stencil(1).into_iter().map(|offset| offset * share * radius_m).map(around(shape, &centre));
            Ok(best_hollows(world, 1, nearby.collect(), radius_m)?[0].1)
        })
    };
    best_hollows(world, HOLLOWS_PER_RADIUS, survey(shape, side), radius_m)?.into_iter().map(centred).collect()
}

/// Takes only five samples a place.
fn best_hollows(world: &World, count: usize, centres: Vec<Foot>, radius_m: f64) -> Result<Vec<(f32, Foot)>> {
    let ways = [DVec2::ZERO, DVec2::X, -DVec2::X, DVec2::Y, -DVec2::Y].map(|way| way * radius_m);
    let crosses: Vec<Foot> = centres.iter().flat_map(|centre| ways.map(around(world.shape(), centre))).collect();
    let heights_m = heights_m(world, band(radius_m), &crosses)?;
    let depth_m = |&[middle, east, west, north, south]: &[f32; 5]| (east + west).min(north + south) / 2.0 - middle;
    Ok(best(count, heights_m.as_chunks().0.iter().map(depth_m).zip(centres)))
}

fn best_fits(world: &World, count: usize, circles: Vec<Circle>) -> Result<Vec<(f32, Circle)>> {
    let scored = circles.into_iter().map(|circle| Ok((circle.score(world)?, circle)));
    Ok(best(count, scored.collect::<Result<Vec<_>>>()?))
}

/// Shows craters of this radius, and leaves out the small ones that pit them.
fn band(radius_m: f64) -> Band {
    Band { cell_m: radius_m / 3.0 }
}

fn mean<const N: usize>(values: [f32; N]) -> f32 {
    values.iter().sum::<f32>() / N as f32
}

impl Circle {
    /// Itself, and the circles that differ from it by `share` of its radius.
    fn neighbours(&self, world: &World, share: f64) -> Vec<Self> {
        let foot_at = around(world.shape(), &self.centre);
        let sized = |centre| [1.0, 1.0 - share / 2.0, 1.0 + share / 2.0].map(|scale| (centre, self.radius_m * scale));
        let centres = stencil(1).into_iter().map(|offset| foot_at(offset * share * self.radius_m));
        centres.flat_map(sized).map(|(centre, radius_m)| Self { centre, radius_m }).collect()
    }

    /// The heights on each of `RINGS`. Opposite spokes are averaged, which takes out the land's tilt.
    fn rings(&self, world: &World, band: Band) -> Result<[[f32; SPOKES / 2]; 3]> {
        let foot_at = around(world.shape(), &self.centre);
        let spoke = |k: usize| DVec2::from(libm::sincos(std::f64::consts::TAU * k as f64 / SPOKES as f64));
        let spokes: [DVec2; SPOKES] = std::array::from_fn(spoke);
        let feet = RINGS.map(|ring| spokes.map(|spoke| foot_at(spoke * ring * self.radius_m)));
        let heights_m = heights_m(world, band, feet.as_flattened())?;
        Ok([0, 1, 2].map(|ring| {
            std::array::from_fn(|k| heights_m[ring * SPOKES + k].midpoint(heights_m[ring * SPOKES + k + SPOKES / 2]))
        }))
    }

    /// A depth that holds in every direction, so that a valley or a gap between hills scores little.
    fn score(&self, world: &World) -> Result<f32> {
        let [floor, rim, outside] = self.rings(world, band(self.radius_m))?;
        let above = |other: [f32; SPOKES / 2]| {
            let rises: [f32; SPOKES / 2] = std::array::from_fn(|k| rim[k] - other[k]);
            mean(rises).midpoint(rises.into_iter().fold(f32::INFINITY, f32::min))
        };
        Ok(above(floor).min(DEPTH_PER_RIM * above(outside)))
    }
}
