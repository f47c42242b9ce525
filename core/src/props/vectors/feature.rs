//! One building, road or point, as it is kept and as it is seen.

use super::Vectors;
use glam::DVec2;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Building,
    Road,
    Point,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Building => "building",
            Self::Road => "road",
            Self::Point => "point",
        }
    }
}

/// The most important first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RoadClass {
    Motorway,
    Main,
    #[default]
    Street,
    Service,
    Track,
    Path,
}

/// What a feature's tags say of its size, with a usual value wherever they are silent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Form {
    /// A building's top, above the ground.
    pub height_m: f32,
    /// Where a building's walls start, above the ground. It is 0 for most, and always under `height_m`.
    pub min_height_m: f32,
    /// A road's whole width.
    pub width_m: f32,
    /// Of a road.
    pub class: RoadClass,
    /// A road's marked lanes, or 0.
    pub lanes: u8,
    /// It is not drawn: a tunnel, a cellar, a road that is only planned, or an outline that its parts stand for.
    pub is_hidden: bool,
    pub is_bridge: bool,
    /// Whether a tag gave `height_m` as a length, which then includes the roof.
    pub is_height_stated: bool,
}

/// A feature's rings and tags end where the next one's start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Record {
    pub id: i64,
    pub rings_end: u32,
    pub tags_end: u32,
    pub form: Form,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RingRecord {
    pub points_end: u32,
    pub is_hole: bool,
}

/// An outline or a courtyard of a building, one unbroken line of a road, or the places of a point.
///
/// No two points in a row are equal. A building's rings do not repeat their first point; outlines run anticlockwise,
/// and each is followed by its courtyards, which run clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ring<'a> {
    pub points: &'a [DVec2],
    pub is_hole: bool,
}

#[derive(Clone, Copy)]
pub struct Feature<'a> {
    pub(super) vectors: &'a Vectors,
    pub(super) index: usize,
}

impl<'a> Feature<'a> {
    fn record(self) -> &'a Record {
        &self.vectors.records[self.index]
    }

    fn span(self, end: impl Fn(&Record) -> u32) -> Range<usize> {
        let start = self.index.checked_sub(1).map_or(0, |before| end(&self.vectors.records[before]));
        start as usize..end(self.record()) as usize
    }

    fn first_point_of(self, ring: usize) -> usize {
        ring.checked_sub(1).map_or(0, |before| self.vectors.rings[before].points_end as usize)
    }

    /// Its place among the [`Vectors`], which no other feature has.
    pub fn index(self) -> usize {
        self.index
    }

    /// The number that its file gives it, or else its place in that file. OpenStreetMap numbers nodes, ways and
    /// relations apart, and the tag `osm_type` says which this is.
    pub fn id(self) -> i64 {
        self.record().id
    }

    pub fn kind(self) -> Kind {
        self.record().kind
    }

    pub fn form(self) -> &'a Form {
        &self.record().form
    }

    /// At least one.
    pub fn rings(self) -> impl ExactSizeIterator<Item = Ring<'a>> + Clone {
        self.span(|record| record.rings_end).map(move |ring| Ring {
            points: &self.vectors.points[self.first_point_of(ring)..self.first_point_of(ring + 1)],
            is_hole: self.vectors.rings[ring].is_hole,
        })
    }

    /// Those of all its rings, in order.
    pub fn points(self) -> &'a [DVec2] {
        let rings = self.span(|record| record.rings_end);
        &self.vectors.points[self.first_point_of(rings.start)..self.first_point_of(rings.end)]
    }

    /// Keys and values, in the order of its file.
    pub fn tags(self) -> impl ExactSizeIterator<Item = (&'a str, &'a str)> + Clone {
        let words = &self.vectors.words;
        let tags = &self.vectors.tags[self.span(|record| record.tags_end)];
        tags.iter().map(move |&[key, value]| (words.get(key), words.get(value)))
    }

    pub fn tag(self, key: &str) -> Option<&'a str> {
        self.tags().find(|(found, _)| *found == key).map(|(_, value)| value)
    }
}
