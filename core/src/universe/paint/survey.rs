//! What a quick look all over a world finds: its colour from afar, and a fair place to land.

use crate::field::Band;
use crate::geo::Foot;
use crate::query::{self, Surface};
use crate::world::World;
use crate::{Cancel, Result};
use glam::{DVec3, Vec3};
use libm::{asin, atan2, cos, sin};

const PLACES: usize = 6000;
/// Places that get a closer look, and the spots that are tried round each.
const SHORTLIST: usize = 40;
const SPOTS: usize = 32;
const SPOT_SPACING_M: f64 = 6000.0;
/// How far ahead of a spot the ground is looked at.
const VISTA_M: [f64; 8] = [0.0, 25.0, 100.0, 400.0, 1500.0, 3000.0, 6000.0, 12_000.0];
/// Elevations, in radians. A low sun shows relief, and a low body shares the picture with the ground.
const BEST_SUN: f64 = 0.42;
const BEST_SIGHT: f64 = 0.26;
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

#[derive(Clone, Debug)]
pub struct Survey {
    pub world: World,
    /// The mean albedo, in linear RGB.
    pub albedo: [f32; 3],
}

/// Where to stand, and which way to face.
#[derive(Clone, Copy, Debug)]
pub struct Landing {
    pub foot: Foot,
    /// Of the ground, or the water over it.
    pub height_m: f64,
    /// Clockwise from north, in radians.
    pub heading: f64,
}

/// Evenly spread places, and what is at each.
fn spread(world: &World) -> Result<Vec<(Foot, Surface)>> {
    let place = |index: usize| {
        let lon = (index as f64 * GOLDEN_ANGLE).to_degrees().rem_euclid(360.0) - 180.0;
        [lon, asin((2 * index + 1) as f64 / PLACES as f64 - 1.0).to_degrees()]
    };
    let places: Vec<_> = (0..PLACES).map(place).collect();
    let surfaces = query::surfaces(world, Band { cell_m: world.shape().cell_m(2, 32) }, &places)?;
    places.into_iter().zip(surfaces).map(|(place, surface)| Ok((world.shape().foot_of_map(place)?, surface))).collect()
}

fn top_m(surface: &Surface) -> f64 {
    surface.height_m.max(surface.water_level_m).into()
}

impl Survey {
    /// Waits for the world's drainage graph.
    pub fn of(world: World, cancel: &Cancel) -> Result<Self> {
        world.field().drainage(cancel)?;
        let mut sum = Vec3::ZERO;
        for (_, surface) in spread(&world)? {
            let is_open_water = surface.water_depth_m() > 0.0 && surface.cover.ice < 0.5;
            let palette = world.palette();
            sum += Vec3::from(if is_open_water { palette.deep_water } else { palette.ground(&surface.cover, 0.0) });
        }
        Ok(Self { world, albedo: (sum / PLACES as f32).into() })
    }
}

impl Landing {
    pub fn at(world: &World, place: [f64; 2], heading: f64) -> Result<Self> {
        let foot = world.shape().foot_of_map(place)?;
        Ok(Self { foot, height_m: query::top_height(world, &foot)?, heading })
    }

    /// Dry, gentle ground in daylight, with an open view towards `sight` or else away from the sun. Both are
    /// body-fixed: `sun` is a unit direction, and `sight` a position, such as another body's.
    pub fn scenic(world: &World, sun: DVec3, sight: Option<DVec3>) -> Result<Self> {
        let shape = world.shape();
        let outlook = |foot: &Foot, surface: &Surface| {
            let off = |direction: DVec3, best: f64| (asin(direction.dot(foot.up).clamp(-1.0, 1.0)) - best).abs();
            let sight_off = sight.map_or(0.0, |sight| off((sight - foot.point).normalize_or_zero(), BEST_SIGHT));
            // Grass is best: a forest would hide the view.
            let vegetation = surface.cover.vegetation;
            let cover = f64::from(vegetation.min(0.42 - 3.0 * (vegetation - 0.46).max(0.0)) - 0.5 * surface.cover.ice);
            cover - 3.0 * (off(sun, BEST_SUN) + sight_off) - if surface.water_depth_m() > 0.0 { 10.0 } else { 0.0 }
        };
        // Ground that tilts even at this scale is a range or a coast.
        let promise = |(foot, surface): &(Foot, Surface)| {
            (outlook(foot, surface) + 25.0 * surface.normal.as_dvec3().cross(foot.up).length().min(0.025), *foot)
        };
        let mut ranked: Vec<_> = spread(world)?.iter().map(promise).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

        // Distances shrink with the body, so that they stay this side of its horizon.
        let scale = (shape.radius_m() / 1e6).min(1.0);
        let mut best = (f64::NEG_INFINITY, [0.0; 2], 0.0);
        for (_, centre) in &ranked[..SHORTLIST] {
            let compass = centre.east_north_up(shape);
            let facing = compass.transpose() * sight.map_or(-sun, |sight| sight - centre.point);
            let heading = atan2(facing.x, facing.y) + if sight.is_some() { 0.2 } else { 1.1 };
            let level = |angle: f64| compass * DVec3::new(sin(angle), cos(angle), 0.0) * scale;
            for spot in 0..SPOTS {
                let start = centre.point + level(spot as f64 * GOLDEN_ANGLE) * SPOT_SPACING_M * (spot as f64).sqrt();
                let feet = VISTA_M.map(|ahead_m| shape.project(start + level(heading) * ahead_m).0);
                let places = feet.map(|foot| shape.map_of_foot(&foot));
                let surfaces = query::surfaces(world, Band::FINEST, &places)?;
                let merit = outlook(&feet[0], &surfaces[0]) + vista(&feet[0], &surfaces, scale);
                if merit > best.0 {
                    best = (merit, places[0], heading);
                }
            }
        }
        Self::at(world, best.1, best.2)
    }
}

/// Rewards level footing, ground that falls away, hills beyond it, and some water between.
fn vista(foot: &Foot, ahead: &[Surface], scale: f64) -> f64 {
    let rise = |index: usize| (top_m(&ahead[index]) - top_m(&ahead[0])) / (VISTA_M[index] * scale);
    let steepest = |range: std::ops::Range<usize>| range.map(rise).fold(f64::NEG_INFINITY, f64::max);
    let slope = ahead[0].normal.as_dvec3().cross(foot.up).length();
    let has_water = ahead[2..6].iter().any(|surface| surface.water_depth_m() > 0.0);
    let (near, far) = (steepest(1..4), steepest(5..8));
    -4.0 * (slope - 0.15).max(0.0) - 5.0 * near.max(-0.1) - 6.0 * (far - 0.11).abs() + if has_water { 0.7 } else { 0.0 }
}
