//! A catalogue's star, rounded to the whole numbers that its address spells out.

use crate::universe::structure::HOME_LY;
use glam::{DVec3, I64Vec3};
use std::ops::RangeInclusive;

/// A unit is under 2 AU: about an arcsecond at the nearest stars.
const UNITS_PER_LY: f64 = 32_768.0;
const UNITS_PER_MAGNITUDE: f64 = 100.0;
const UNIT_K: f64 = 10.0;

pub const FARTHEST_LY: f64 = 300_000.0;
pub const ABSOLUTE_MAGNITUDES: RangeInclusive<f64> = -20.0..=30.0;
pub const TEMPERATURES_K: RangeInclusive<f64> = 1000.0..=200_000.0;

/// Sorts by X first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Listing {
    from_home: [i64; 3],
    magnitude: i16,
    temperature: i16,
}

impl Listing {
    /// `None` if a value is out of range.
    pub fn new(from_home_ly: DVec3, absolute_magnitude: f64, temperature_k: f64) -> Option<Self> {
        let [x, y, z] = (from_home_ly * UNITS_PER_LY).to_array();
        let numbers = [x, y, z, absolute_magnitude * UNITS_PER_MAGNITUDE, temperature_k / UNIT_K];
        Self::from_numbers(numbers.map(|number| number.round() as i64))
    }

    pub fn from_numbers([x, y, z, magnitude, temperature]: [i64; 5]) -> Option<Self> {
        let (magnitude, temperature) = (magnitude.try_into().ok()?, temperature.try_into().ok()?);
        Some(Self { from_home: [x, y, z], magnitude, temperature }).filter(|listing| {
            listing.offset_ly().length() <= FARTHEST_LY + 1.0
                && ABSOLUTE_MAGNITUDES.contains(&listing.absolute_magnitude())
                && TEMPERATURES_K.contains(&listing.temperature_k())
        })
    }

    pub fn numbers(self) -> [i64; 5] {
        let [x, y, z] = self.from_home;
        [x, y, z, self.magnitude.into(), self.temperature.into()]
    }

    /// From the home star.
    pub fn offset_ly(self) -> DVec3 {
        I64Vec3::from_array(self.from_home).as_dvec3() / UNITS_PER_LY
    }

    pub fn place_ly(self) -> DVec3 {
        HOME_LY + self.offset_ly()
    }

    pub fn absolute_magnitude(self) -> f64 {
        f64::from(self.magnitude) / UNITS_PER_MAGNITUDE
    }

    pub fn temperature_k(self) -> f64 {
        f64::from(self.temperature) * UNIT_K
    }
}
