//! A star, and what follows from its brightness and temperature.

use super::address::{Address, StarKey};
use super::position::Position;
use super::structure::{HOME_LY, Structure};
use crate::Result;
use glam::DVec3;
use libm::{exp10, expm1, log10, pow};

pub(super) const SUN_MAGNITUDE: f64 = 4.83;
const SUN_TEMPERATURE_K: f64 = 5772.0;
const SUN_RADIUS_M: f64 = 6.957e8;
pub(super) const SUN_MASS_KG: f64 = 1.988e30;
pub(super) const PARSEC_LY: f64 = 3.261_563_777_167_433_6;

/// Planck's second radiation constant over the wavelengths of red, green and blue.
const PHOTON_K: [f64; 3] = [1.4388e7 / 610.0, 1.4388e7 / 550.0, 1.4388e7 / 465.0];
/// Absolute magnitudes and temperatures along the main sequence.
const MAIN_SEQUENCE: [[f64; 2]; 10] = [
    [-6.0, 38_000.0],
    [-4.0, 29_000.0],
    [-1.0, 15_500.0],
    [1.0, 9700.0],
    [2.6, 7200.0],
    [SUN_MAGNITUDE, SUN_TEMPERATURE_K],
    [7.3, 4450.0],
    [9.0, 3800.0],
    [13.0, 3200.0],
    [17.0, 2750.0],
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Star {
    pub address: Address,
    pub position: Position,
    /// Visual.
    pub absolute_magnitude: f64,
    pub temperature_k: f64,
}

impl Star {
    /// The star of an address, which may be one of its bodies'.
    pub fn at(address: Address) -> Result<Self> {
        let (seed, mut random) = (address.seed(), address.star().random().branch(-1));
        let (place_ly, absolute_magnitude, temperature_k) = match address.key {
            StarKey::Home => (HOME_LY, SUN_MAGNITUDE, SUN_TEMPERATURE_K),
            StarKey::Neighbour => {
                let direction = DVec3::from_array([(); 3].map(|()| random.between(-1.0, 1.0))).normalize_or(DVec3::X);
                let (distance_ly, magnitude) = (random.between(3.6, 4.6), random.between(5.8, 6.8));
                (HOME_LY + direction * distance_ly, magnitude, dwarf_temperature_k(magnitude))
            }
            StarKey::Generated(cell, index) => {
                let stars = cell.stars(seed, &Structure::new(seed));
                if index >= stars.count {
                    return Err(address.refusal(format!("of a star that galaxy {seed} has")));
                }
                let draw = stars.draw(index);
                (draw.place_ly(), draw.absolute_magnitude, draw.temperature_k())
            }
            StarKey::Listed(listing) => (listing.place_ly(), listing.absolute_magnitude(), listing.temperature_k()),
        };
        Ok(Self { address: address.star(), position: Position::from_ly(place_ly), absolute_magnitude, temperature_k })
    }

    pub fn radius_m(&self) -> f64 {
        SUN_RADIUS_M * self.area_suns().sqrt()
    }

    /// Over all wavelengths.
    pub fn luminosity_suns(&self) -> f64 {
        self.area_suns() * pow(self.temperature_k / SUN_TEMPERATURE_K, 4.0)
    }

    pub fn mass_kg(&self) -> f64 {
        let is_white_dwarf = self.area_suns() < 0.001 && self.temperature_k > 4500.0;
        SUN_MASS_KG * if is_white_dwarf { 0.6 } else { pow(self.luminosity_suns(), 0.26).clamp(0.08, 100.0) }
    }

    /// That of a black body in linear RGB, with a luminance of 1. The Sun is white.
    pub fn colour(&self) -> [f32; 3] {
        filtered_colour(self.temperature_k, DVec3::ONE)
    }

    fn area_suns(&self) -> f64 {
        exp10(0.4 * (SUN_MAGNITUDE - self.absolute_magnitude)) / radiance_suns(PHOTON_K[1], self.temperature_k)
    }
}

pub(super) fn filtered_colour(temperature_k: f64, filter: DVec3) -> [f32; 3] {
    let light = DVec3::from_array(PHOTON_K.map(|photon_k| radiance_suns(photon_k, temperature_k))) * filter;
    (light / light.dot(DVec3::new(0.2126, 0.7152, 0.0722))).as_vec3().into()
}

fn radiance_suns(photon_k: f64, temperature_k: f64) -> f64 {
    expm1(photon_k / SUN_TEMPERATURE_K) / expm1(photon_k / temperature_k)
}

/// What distance adds to an absolute magnitude.
pub(super) fn distance_modulus(distance_squared_ly2: f64) -> f64 {
    2.5 * log10(distance_squared_ly2 / (100.0 * PARSEC_LY * PARSEC_LY))
}

pub(super) fn distance_of_modulus_ly(modulus: f64) -> f64 {
    10.0 * PARSEC_LY * exp10(modulus / 5.0)
}

pub(super) fn dwarf_temperature_k(absolute_magnitude: f64) -> f64 {
    let next = MAIN_SEQUENCE.partition_point(|point| point[0] < absolute_magnitude).clamp(1, MAIN_SEQUENCE.len() - 1);
    let [[from, hotter_k], [to, cooler_k]] = [MAIN_SEQUENCE[next - 1], MAIN_SEQUENCE[next]];
    hotter_k + (cooler_k - hotter_k) * ((absolute_magnitude - from) / (to - from)).clamp(0.0, 1.0)
}
