//! Where a catalogue has most of the stars that there are, so that generated ones would double them.
//!
//! Catalogues are of the nearest stars, or of the brightest, or of both. Counting a catalogue against the generated
//! galaxy tells how far it reaches in each way.

use super::Listing;
use crate::universe::cells::home_density;
use crate::universe::sky::home_count;
use crate::universe::star::distance_modulus;
use crate::universe::structure::HOME_LY;
use glam::DVec3;
use std::f64::consts::PI;

/// A catalogue with this share of the expected stars is taken to have them all.
const ENOUGH: f64 = 0.6;

#[derive(Default)]
pub struct Coverage {
    radius_ly: Option<f64>,
    /// As seen from home, with no dust.
    magnitude: Option<f64>,
}

impl Coverage {
    pub fn of(listings: impl Iterator<Item = Listing> + Clone) -> Self {
        let distances_ly = listings.clone().map(|listing| listing.offset_ly().length());
        let magnitudes =
            listings.map(|star| star.absolute_magnitude() + distance_modulus(star.offset_ly().length_squared()));
        Self {
            radius_ly: reach(distances_ly.collect(), |radius| {
                home_density() * 4.0 / 3.0 * PI * radius * radius * radius
            }),
            magnitude: reach(magnitudes.collect(), home_count),
        }
    }

    pub fn includes(&self, place_ly: DVec3, absolute_magnitude: f64) -> bool {
        let distance_squared = place_ly.distance_squared(HOME_LY);
        self.radius_ly.is_some_and(|radius| distance_squared <= radius * radius)
            || self.magnitude.is_some_and(|limit| absolute_magnitude + distance_modulus(distance_squared) <= limit)
    }
}

/// The greatest of the values that has enough of the others below it.
fn reach(mut values: Vec<f64>, expected_below: impl Fn(f64) -> f64) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let has_enough = |&index: &usize| (index + 1) as f64 >= ENOUGH * expected_below(values[index]);
    (0..values.len()).rfind(has_enough).map(|index| values[index])
}
