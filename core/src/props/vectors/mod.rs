//! Buildings, roads and points as flat geometry with tags, from files or from a host.
//!
//! ```
//! use facett::glam::dvec2;
//! use facett::props::vectors::{Builder, Space};
//!
//! let mut town = Builder::new(Space::Map);
//! let outline = [dvec2(0.0, 0.0), dvec2(12.0, 0.0), dvec2(12.0, 8.0), dvec2(0.0, 8.0)];
//! town.building(1, &[&outline], &[("building:levels", "4")])?;
//! town.road(2, &[dvec2(-50.0, -6.0), dvec2(50.0, -6.0)], &[("highway", "residential")])?;
//! assert_eq!(town.finish().feature(0).form().height_m, 12.0);
//! # Ok::<(), facett::Error>(())
//! ```

mod builder;
mod feature;
mod parts;
mod polygon;
mod read;
mod skipped;
mod tags;
mod words;

pub use builder::Builder;
pub use feature::{Feature, Form, Kind, Ring, RoadClass};
pub use read::{ReadOptions, is_feature_file};
pub use skipped::{Flaw, Skipped};
pub use tags::Tags;

use feature::{Record, RingRecord};
use glam::DVec2;
use words::Words;

pub const MAX_FEATURES: usize = 10_000_000;

/// What the coordinates of features mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    /// Degrees, longitude first. Longitudes may be anywhere in -360..360, and a feature may cross the antimeridian.
    #[default]
    LonLat,
    /// Metres east and north on a flat world, as its queries take them.
    Map,
}

impl Space {
    /// The short way round.
    fn offset(self, from: DVec2, to: DVec2) -> DVec2 {
        let offset = to - from;
        let is_round = self == Self::LonLat && offset.x.abs() > 180.0;
        if is_round { offset.with_x(offset.x - 360.0 * (offset.x / 360.0).round()) } else { offset }
    }
}

/// Valid features, in the order that they were added. Each takes 48 bytes, with 16 a point and 8 a tag.
#[derive(Clone, Default, PartialEq)]
pub struct Vectors {
    space: Space,
    records: Vec<Record>,
    rings: Vec<RingRecord>,
    points: Vec<DVec2>,
    tags: Vec<[u32; 2]>,
    words: Words,
    counts: [usize; 3],
    skipped: Skipped,
    ignored: u64,
}

impl Vectors {
    pub fn space(&self) -> Space {
        self.space
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Panics unless `index` is under [`len`](Self::len).
    pub fn feature(&self, index: usize) -> Feature<'_> {
        assert!(index < self.len(), "there is no feature {index} among {}", self.len());
        Feature { vectors: self, index }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Feature<'_>> + Clone {
        (0..self.len()).map(|index| Feature { vectors: self, index })
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.counts[kind as usize]
    }

    /// The features that were left out as invalid.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    /// How many lines and areas in the files are something else, such as a river or a park.
    pub fn ignored(&self) -> u64 {
        self.ignored
    }

    /// The least and greatest coordinates.
    pub fn bounds(&self) -> Option<[DVec2; 2]> {
        (!self.is_empty()).then(|| polygon::bounds(&self.points))
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.records)
            + size_of_val(&*self.rings)
            + size_of_val(&*self.points)
            + size_of_val(&*self.tags)
            + self.words.bytes()
    }
}

impl std::fmt::Debug for Vectors {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [buildings, roads, points] = self.counts;
        write!(f, "Vectors({buildings} buildings, {roads} roads, {points} points, {} skipped)", self.skipped.total())
    }
}
