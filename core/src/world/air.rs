//! How a body's air scatters light, for a host that draws it.

use super::Facts;
use crate::geo::Shape;
use glam::Vec3;

const EARTH_GRAVITY_M_S2: f64 = 9.81;
/// In Earth's columns. More would hide the ground from orbit.
const DEEPEST_COLUMN: f64 = 3.0;
/// Air as tall as a small body's gravity allows would be a fog bank with no limb.
const LEAST_RADIUS_HEIGHTS: f64 = 25.0;
/// In J/(kg K). A wet world is taken to have Earth's air, and a dry one carbon dioxide.
const WET_GAS_CONSTANT: f64 = 287.0;
const DRY_GAS_CONSTANT: f64 = 189.0;

const EARTH_GAS_DEPTH: Vec3 = Vec3::new(0.052, 0.112, 0.25);
const EARTH_OZONE_DEPTH: Vec3 = Vec3::new(0.031, 0.031, 0.002);

/// What floats in the air. Its height is in the gas's scale heights.
struct Aerosol {
    height: f64,
    depth: Vec3,
    albedo: Vec3,
    asymmetry: Vec3,
}

const MIST: Aerosol = Aerosol {
    height: 0.18,
    depth: Vec3::new(0.022, 0.024, 0.027),
    albedo: Vec3::splat(0.92),
    asymmetry: Vec3::splat(0.76),
};
/// It absorbs blue, and turns what is left of it the least: hence a tan sky that is blue round the sun.
const DUST: Aerosol = Aerosol {
    height: 0.8,
    depth: Vec3::new(0.2, 0.195, 0.19),
    albedo: Vec3::new(0.96, 0.78, 0.54),
    asymmetry: Vec3::new(0.62, 0.71, 0.79),
};

/// Depths are optical depths straight up from the datum. Arrays are red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Air {
    /// The gas thins by a factor of e over this height. Ozone lies from 1.5 to 4.75 of them up.
    pub scale_height_m: f64,
    pub gas_depth: [f32; 3],
    pub ozone_depth: [f32; 3],
    pub dust_height_m: f64,
    pub dust_depth: [f32; 3],
    /// The share that dust scatters of the light that it stops.
    pub dust_albedo: [f32; 3],
    /// The mean cosine of the angle that dust turns light by.
    pub dust_asymmetry: [f32; 3],
}

impl Air {
    pub(super) fn new(facts: &Facts, shape: &Shape) -> Option<Self> {
        let (gravity, bar) = (facts.gravity_m_s2, facts.air_bar);
        if !facts.has_air() {
            return None;
        }
        // A few seas wash the dust out, and ice locks it up.
        let wetness = if facts.has_seas() || facts.is_icy() { (facts.water / 0.2).min(1.0) } else { 0.0 };
        let blend = |dry: f64, wet: f64| dry + (wet - dry) * wetness;
        let free_height_m = blend(DRY_GAS_CONSTANT, WET_GAS_CONSTANT) * facts.temperature_k.max(20.0) / gravity;
        let tallest_m = if shape.is_plane() { 1e5 } else { shape.radius_m() / LEAST_RADIUS_HEIGHTS };
        let scale_height_m = free_height_m.min(tallest_m);
        // Weak gravity piles up more air for a pressure, except where that air has been cut short.
        let kept = scale_height_m / free_height_m;
        let pile = libm::pow(EARTH_GRAVITY_M_S2 / gravity, kept * kept);
        let column = (bar * pile).min(DEEPEST_COLUMN) as f32;

        // Mars's 6 millibars are enough to lift dust. Dense air looks blue through it.
        let dust = DUST.depth * ((1.0 - wetness) * (bar / 0.005).min(1.0)) as f32 / (1.0 + column);
        let mist = MIST.depth * wetness as f32 * column.sqrt();
        let mist_share = mist.y / (mist.y + dust.y);
        Some(Self {
            scale_height_m,
            gas_depth: (EARTH_GAS_DEPTH * column).into(),
            ozone_depth: (EARTH_OZONE_DEPTH * wetness as f32 * column.min(1.0)).into(),
            dust_height_m: scale_height_m * (DUST.height + (MIST.height - DUST.height) * f64::from(mist_share)),
            dust_depth: (dust + mist).into(),
            dust_albedo: DUST.albedo.lerp(MIST.albedo, mist_share).into(),
            dust_asymmetry: DUST.asymmetry.lerp(MIST.asymmetry, mist_share).into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Preset;

    fn air_of(preset: Preset) -> Option<Air> {
        Air::new(&preset.facts(), &preset.shape())
    }

    #[test]
    fn earth_is_clear_mars_is_dusty_and_the_moon_is_bare() {
        let (earth, mars) = (air_of(Preset::Earthlike).unwrap(), air_of(Preset::Marslike).unwrap());
        assert!((8000.0..8800.0).contains(&earth.scale_height_m));
        assert!(earth.gas_depth[2] > 4.0 * earth.gas_depth[0].max(earth.dust_depth[2]));
        assert!((10_000.0..11_500.0).contains(&mars.scale_height_m));
        assert!(mars.dust_depth[2] > 20.0 * mars.gas_depth[2]);
        assert_eq!(air_of(Preset::Moonlike), None);
    }

    #[test]
    fn a_small_planet_keeps_its_colours_in_a_thin_shell() {
        let facts = Facts { gravity_m_s2: 0.01, ..Preset::Earthlike.facts() };
        let small = Air::new(&facts, &Shape::sphere(2000.0).unwrap()).unwrap();
        assert!(small.scale_height_m <= 100.0);
        assert!((small.gas_depth[2] - EARTH_GAS_DEPTH.z).abs() < 0.01);
    }
}
