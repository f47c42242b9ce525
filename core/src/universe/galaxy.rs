//! Which stars exist: the generated ones, less those that a catalogue stands in for, and the catalogue's own.

use super::address::{Address, StarKey};
use super::catalogue::Catalogue;
use super::cells::{Cell, TIER_COUNT};
use super::position::Position;
use super::star::Star;
use super::structure::{HOME_LY, Structure};
use crate::error::check_range;
use crate::files::Files;
use crate::{Error, Result};
use glam::DVec3;
use std::path::Path;
use std::sync::Arc;

/// The most that one query by distance takes in.
const MAX_RADIUS_LY: f64 = 100.0;
const MAX_SYSTEMS: usize = 50_000;

/// No cell's star lies this near home.
const CLEARING_LY: f64 = 3.0;

/// Immutable, so any thread may ask it. Clones share the catalogue.
#[derive(Clone)]
pub struct Galaxy {
    seed: u64,
    structure: Structure,
    pub(super) catalogue: Arc<Catalogue>,
}

impl Galaxy {
    pub fn new(seed: u64) -> Self {
        Self { seed, structure: Structure::new(seed), catalogue: Arc::default() }
    }

    /// The catalogue is a CSV file of stars as they are seen from the home star.
    pub fn with_catalogue(seed: u64, files: &Files, path: &Path) -> Result<Self> {
        let generated = Self::new(seed);
        Ok(Self { catalogue: Catalogue::read(files, path, &generated.structure)?.into(), ..generated })
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn structure(&self) -> &Structure {
        &self.structure
    }

    /// Where the home star is.
    pub fn home(&self) -> Position {
        Position::from_ly(HOME_LY)
    }

    /// What the catalogue calls the star of an address.
    pub fn name(&self, address: Address) -> Option<&str> {
        self.catalogue.name(address.key).filter(|_| address.seed() == self.seed)
    }

    /// What was left out of the catalogue or assumed about it, for a user to see.
    pub fn notices(&self) -> &[String] {
        &self.catalogue.notices
    }

    /// Nearest first.
    pub fn stars_within(&self, centre: Position, radius_ly: f64) -> Result<Vec<Star>> {
        check_range("radius_ly", radius_ly, 0.0..=MAX_RADIUS_LY)?;
        // Light years in `f64` are rough, so they only rule stars out.
        let (centre_ly, reach_ly) = (centre.ly(), radius_ly + 1e-6);
        let is_near = |place_ly: DVec3| place_ly.distance_squared(centre_ly) <= reach_ly * reach_ly;
        let mut stars: Vec<Star> = self.fixed_stars().collect();
        for listing in self.catalogue.near(centre_ly, reach_ly).filter(|listing| is_near(listing.place_ly())) {
            stars.push(Star::at(self.address(StarKey::Listed(listing)))?);
        }
        for (cell, _) in (0..TIER_COUNT).flat_map(|tier| Cell::near(tier, centre_ly, reach_ly)) {
            let contents = cell.stars(self.seed, &self.structure);
            for index in 0..contents.count {
                let draw = contents.draw(index);
                let (place_ly, absolute_magnitude) = (draw.place_ly(), draw.absolute_magnitude);
                if is_near(place_ly) && self.has_room_for(place_ly, absolute_magnitude) {
                    let (address, position) =
                        (self.address(StarKey::Generated(cell, index)), Position::from_ly(place_ly));
                    stars.push(Star { address, position, absolute_magnitude, temperature_k: draw.temperature_k() });
                }
            }
            if stars.len() > MAX_SYSTEMS {
                let expected = format!("small enough to hold at most {MAX_SYSTEMS} systems");
                return Err(Error::invalid("radius_ly", radius_ly, expected));
            }
        }
        stars.retain(|star| star.position.distance_ly(centre) <= radius_ly);
        stars.sort_by_cached_key(|star| (star.position.distance_ly(centre).to_bits(), star.address));
        Ok(stars)
    }

    pub(super) fn address(&self, key: StarKey) -> Address {
        Address::of_star(self.seed, key)
    }

    /// Home, and its neighbour unless the catalogue knows better.
    pub(super) fn fixed_stars(&self) -> impl Iterator<Item = Star> {
        let stars = [StarKey::Home, StarKey::Neighbour].into_iter().flat_map(|key| Star::at(self.address(key)));
        stars.filter(|star| {
            star.address.key == StarKey::Home || !self.catalogue.covers(star.position.ly(), star.absolute_magnitude)
        })
    }

    /// Whether a cell's star is part of this galaxy.
    pub(super) fn has_room_for(&self, place_ly: DVec3, absolute_magnitude: f64) -> bool {
        place_ly.distance_squared(HOME_LY) > CLEARING_LY * CLEARING_LY
            && !self.catalogue.covers(place_ly, absolute_magnitude)
    }
}
