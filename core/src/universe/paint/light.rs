//! How bright a system's star and bodies look.

use crate::universe::{LIGHT_YEAR_M, Star, star::distance_modulus};
use glam::DVec3;
use libm::{acos, exp10, log10, sin};
use std::f64::consts::PI;

/// The Sun's, from the Earth.
const NOON_MAGNITUDE: f64 = -26.74;
/// An eye adapts to nine tenths of a change in daylight, within these limits.
const UNADAPTED: f64 = 0.1;
const DAYLIGHT_RANGE: [f64; 2] = [0.45, 1.15];

/// The apparent magnitude.
pub fn star_magnitude(star: &Star, distance_m: f64) -> f64 {
    let distance_ly = distance_m.max(star.radius_m()) / LIGHT_YEAR_M;
    star.absolute_magnitude + distance_modulus(distance_ly * distance_ly)
}

/// How bright a star of this apparent magnitude makes the day look to an adapted eye. The Earth's is 1.
pub fn daylight(magnitude: f64) -> f64 {
    exp10(0.4 * UNADAPTED * (NOON_MAGNITUDE - magnitude)).clamp(DAYLIGHT_RANGE[0], DAYLIGHT_RANGE[1])
}

/// The apparent magnitude of a matt ball. Both vectors start at its centre.
pub fn reflected_magnitude(star: &Star, to_star_m: DVec3, to_eye_m: DVec3, radius_m: f64, albedo: f64) -> f64 {
    let cosine = to_star_m.normalize_or_zero().dot(to_eye_m.normalize_or_zero()).clamp(-1.0, 1.0);
    let phase = (sin(acos(cosine)) + (PI - acos(cosine)) * cosine) / PI;
    let share = 2.0 / 3.0 * albedo * phase * radius_m * radius_m / to_eye_m.length_squared().max(radius_m * radius_m);
    star_magnitude(star, to_star_m.length()) - 2.5 * log10(share.max(1e-30))
}
