//! The stars that an eye sees. No system is made for it.

use super::address::{Address, StarKey};
use super::cells::{Cell, TIER_COUNT, brightest_magnitude};
use super::galaxy::Galaxy;
use super::position::Position;
use super::star::{distance_modulus, distance_of_modulus_ly, filtered_colour};
use super::structure::{HOME_LY, REDDENING};
use crate::error::check_range;
use crate::{Cancel, Result};
use glam::DVec3;
use libm::{exp10, log10};

const MAX_SKY_STARS: usize = 2_000_000;

/// A star this near is the eye's own sun, and no part of its sky.
pub(super) const OWN_SUN_LY: f64 = 0.005;
/// The logarithm of how many times more stars each further magnitude shows from home.
pub(super) const COUNT_SLOPE: f64 = 0.48;
/// Cells and stars that one search may look at, for each star that was asked for and at the least.
const WORK_PER_STAR: usize = 100;
const LEAST_WORK: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Sky {
    /// Brightest first.
    pub stars: Vec<SkyStar>,
    /// Every star brighter than this is listed. It is the limit that was asked for, unless the list is cut short.
    pub complete_to_magnitude: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkyStar {
    pub address: Address,
    /// A unit vector in galactic axes.
    pub direction: DVec3,
    pub distance_ly: f64,
    /// Apparent and visual, dust included.
    pub magnitude: f64,
    /// Linear RGB with a luminance of 1, as dust has reddened it.
    pub colour: [f32; 3],
}

/// About how many stars the Earth's sky has down to a magnitude.
pub(super) fn home_count(magnitude: f64) -> f64 {
    8800.0 * exp10(COUNT_SLOPE * (magnitude - 6.5))
}

impl Galaxy {
    /// The brightest stars down to a magnitude, at most `max_stars` of them, in a time that grows no faster than that.
    pub fn sky(&self, eye: Position, limiting_magnitude: f64, max_stars: usize, cancel: &Cancel) -> Result<Sky> {
        check_range("limiting_magnitude", limiting_magnitude, -30.0..=30.0)?;
        check_range("max_stars", max_stars, 1..=MAX_SKY_STARS)?;
        let search = |limit: f64| {
            let work_left = LEAST_WORK + WORK_PER_STAR * max_stars;
            Search { galaxy: self, eye_ly: eye.ly(), limit, work_left, stars: Vec::new() }.run(cancel)
        };
        // How much deeper a search that found `count` stars must go to fill the list.
        let shortfall = |count: f64| log10(1.3 * max_stars as f64 / count) / COUNT_SLOPE;
        let crowding = self.structure().sample(eye.ly()).old_light / self.structure().sample(HOME_LY).old_light;
        let mut limit = limiting_magnitude.min(shortfall(home_count(0.0) * crowding.max(0.5)));
        let mut can_deepen = true;
        let mut stars = loop {
            match search(limit)? {
                Some(found) => break found,
                None => (limit, can_deepen) = (limit - 1.0, false),
            }
        };
        while can_deepen && stars.len() <= max_stars && limit < limiting_magnitude {
            let deeper = limiting_magnitude.min(limit + shortfall(stars.len() as f64 + 1.0).clamp(0.5, 1.5));
            match search(deeper)? {
                Some(found) => (stars, limit) = (found, deeper),
                None => can_deepen = false,
            }
        }
        stars.sort_unstable_by(|a, b| a.magnitude.total_cmp(&b.magnitude).then_with(|| a.address.cmp(&b.address)));
        let complete_to_magnitude = stars.get(max_stars).map_or(limit, |first_left_out| first_left_out.magnitude);
        stars.truncate(max_stars);
        stars.shrink_to_fit();
        Ok(Sky { stars, complete_to_magnitude })
    }
}

struct Search<'a> {
    galaxy: &'a Galaxy,
    eye_ly: DVec3,
    limit: f64,
    work_left: usize,
    stars: Vec<SkyStar>,
}

impl Search<'_> {
    /// Every star down to the limit, or `None` if that is too much work.
    fn run(mut self, cancel: &Cancel) -> Result<Option<Vec<SkyStar>>> {
        let galaxy = self.galaxy;
        for tier in 0..TIER_COUNT {
            let reach_ly = distance_of_modulus_ly(self.limit - brightest_magnitude(tier));
            for (cell, distance_squared) in Cell::near(tier, self.eye_ly, reach_ly) {
                cancel.check()?;
                let work = 1 + self.look_in(cell, self.limit - distance_modulus(distance_squared));
                let Some(work_left) = self.work_left.checked_sub(work) else { return Ok(None) };
                self.work_left = work_left;
            }
        }
        for star in galaxy.fixed_stars() {
            self.look_at(star.address.key, star.position.ly(), star.absolute_magnitude, || star.temperature_k);
        }
        for listing in galaxy.catalogue.all() {
            let key = StarKey::Listed(listing);
            self.look_at(key, listing.place_ly(), listing.absolute_magnitude(), || listing.temperature_k());
        }
        Ok(Some(self.stars))
    }

    /// Returns how many stars were bright enough to be worth a look.
    fn look_in(&mut self, cell: Cell, faintest_absolute: f64) -> usize {
        let stars = cell.stars(self.galaxy.seed(), self.galaxy.structure());
        for index in 0..stars.count {
            let draw = stars.draw(index);
            if draw.absolute_magnitude > faintest_absolute {
                return index as usize;
            }
            let place_ly = draw.place_ly();
            if self.galaxy.has_room_for(place_ly, draw.absolute_magnitude) {
                self.look_at(StarKey::Generated(cell, index), place_ly, draw.absolute_magnitude, || {
                    draw.temperature_k()
                });
            }
        }
        stars.count as usize
    }

    fn look_at(&mut self, key: StarKey, place_ly: DVec3, absolute_magnitude: f64, temperature_k: impl Fn() -> f64) {
        let offset_ly = place_ly - self.eye_ly;
        let undimmed = absolute_magnitude + distance_modulus(offset_ly.length_squared());
        if undimmed > self.limit || offset_ly.length_squared() < OWN_SUN_LY * OWN_SUN_LY {
            return;
        }
        let extinction = self.galaxy.structure().extinction_up_to(self.eye_ly, place_ly, self.limit - undimmed);
        if extinction <= self.limit - undimmed {
            let [red, _, blue] = REDDENING.map(|times| -0.4 * (times - 1.0) * extinction);
            self.stars.push(SkyStar {
                address: self.galaxy.address(key),
                direction: offset_ly.normalize(),
                distance_ly: offset_ly.length(),
                magnitude: undimmed + extinction,
                colour: filtered_colour(temperature_k(), DVec3::new(exp10(red), 1.0, exp10(blue))),
            });
        }
    }
}
