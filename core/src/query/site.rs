//! A good place to start: dry, temperate, level underfoot, with something to see.

use super::surfaces;
use crate::Result;
use crate::field::Band;
use crate::geo::Shape;
use crate::world::World;

/// The fractional parts of multiples of these spread evenly over a square (Roberts' sequence).
const SPREAD: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

/// The world's own `site` if it names one, the middle of a region that is dry there, or else the
/// best of some evenly spread places. The same world always gives the same answer.
pub fn site(world: &World) -> Result<[f64; 2]> {
    if let Some(site) = world.description().site {
        return Ok(site);
    }
    let shape = world.shape();
    let half = match shape {
        Shape::Plane { size_m } => (*size_m * 0.4).to_array(),
        Shape::Ellipsoid { .. } => [180.0, 50.0],
    };
    let candidate = |k: usize| {
        [0, 1].map(|axis| (((k as f64 * SPREAD[axis] + 0.5).fract() - 0.5) * 2e3 * half[axis]).round() / 1e3)
    };
    let (low_m, relief_m) = (world.sea_level_m().unwrap_or(0.0), 2.0 * world.recipe().swell_m as f32);
    // Each place in a file may cost a block's decoding, so the first fair one will do.
    let is_frugal = world.raster().is_some() || shape.is_plane();
    let (round, rounds) = if is_frugal { (1, 256) } else { (512, 1) };

    // Higher ground this far north, in map units, makes a skyline.
    let outlook = if shape.is_plane() { 0.1 * half[1] } else { (9000.0 / shape.radius_m()).to_degrees().min(20.0) };
    // Without ranges, much higher ground is only a crater's wall or a volcano's flank.
    let skyline_limit = if world.sea_level_m().is_some() { 1.0 } else { 0.1 };
    let mut best = (f32::NEG_INFINITY, candidate(0));
    for start in (0..rounds).map(|k| k * round) {
        let places: Vec<[f64; 2]> = (start..start + round).map(candidate).collect();
        let ahead: Vec<[f64; 2]> = places.iter().map(|&[a, b]| [a, b + outlook]).collect();
        let views = surfaces(world, Band::FINEST, &ahead)?;
        for ((&place, surface), view) in places.iter().zip(surfaces(world, Band::FINEST, &places)?).zip(views) {
            let tilt = surface.normal.cross(shape.foot_of_map(place)?.up.as_vec3()).length();
            let [altitude, skyline] = [surface.height_m, view.height_m].map(|h| (h - low_m) / relief_m);
            let is_dry = surface.height_m > surface.water_level_m + 0.002 * relief_m;
            let flaws = (altitude - 0.35).abs() + 2.0 * tilt
                - 2.0 * (skyline - altitude).min(skyline_limit)
                - 0.5 * surface.cover.vegetation.min(0.6);
            let score = if is_dry { libm::expf(-flaws.min(50.0)) } else { altitude.min(0.0) - 1.0 };
            if score > best.0 {
                best = (score, place);
            }
        }
        if best.0 > 0.0 {
            break;
        }
    }
    Ok(best.1)
}
