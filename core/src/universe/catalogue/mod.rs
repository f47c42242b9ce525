//! Real stars, from a CSV file.

mod columns;
mod coverage;
mod listing;
mod read;
mod row;

pub use listing::Listing;

use super::address::StarKey;
use super::structure::{HOME_LY, Structure};
use crate::files::Files;
use crate::{Error, Result};
use coverage::Coverage;
use glam::DVec3;
use std::path::Path;

const MAX_FILE_MIB: u64 = 512;

#[derive(Default)]
pub struct Catalogue {
    /// Sorted. A star with no name has an empty one.
    stars: Vec<(Listing, Box<str>)>,
    home_name: Box<str>,
    coverage: Coverage,
    pub notices: Vec<String>,
}

impl Catalogue {
    pub fn read(files: &Files, path: &Path, structure: &Structure) -> Result<Self> {
        let bytes = files.read(path, "a star catalogue", MAX_FILE_MIB)?;
        let mut catalogue = read::parse(&bytes, structure).map_err(|cause| Error::malformed(path, cause))?;
        catalogue.notices.iter_mut().for_each(|notice| *notice = format!("{}: {notice}", path.display()));
        Ok(catalogue)
    }

    pub fn all(&self) -> impl Iterator<Item = Listing> {
        self.stars.iter().map(|(listing, _)| *listing)
    }

    /// Those within a distance of a place along X.
    pub fn near(&self, centre_ly: DVec3, reach_ly: f64) -> impl Iterator<Item = Listing> {
        let index = |x: f64| self.stars.partition_point(|(listing, _)| listing.offset_ly().x < x - HOME_LY.x);
        self.stars[index(centre_ly.x - reach_ly)..index(centre_ly.x + reach_ly)].iter().map(|(listing, _)| *listing)
    }

    /// Whether the catalogue would have such a star if there were one.
    pub fn covers(&self, place_ly: DVec3, absolute_magnitude: f64) -> bool {
        self.coverage.includes(place_ly, absolute_magnitude)
    }

    pub fn name(&self, key: StarKey) -> Option<&str> {
        let name = match key {
            StarKey::Home => &self.home_name,
            StarKey::Listed(listing) => &self.stars[self.stars.binary_search_by_key(&listing, |star| star.0).ok()?].1,
            _ => return None,
        };
        (!name.is_empty()).then_some(name)
    }
}
