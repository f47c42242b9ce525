//! The one way in for features, from files and from hosts: it checks them, and keeps or counts them.

use super::feature::{Record, RingRecord};
use super::parts::{self, Part};
use super::polygon::{self, Checker};
use super::words::Lexicon;
use super::{Flaw, Form, Kind, MAX_FEATURES, Ring, Skipped, Space, Tags, Vectors, tags};
use crate::{Error, Result};
use glam::DVec2;

const MAX_FEATURE_POINTS: usize = 1 << 20;
const DEGREE_M: f64 = 111_200.0;
const MAX_MAP_M: f64 = 1e8;

/// Gathers features. One with invalid geometry is counted in [`Vectors::skipped`], and the call returns `false`.
/// The only error is passing [`MAX_FEATURES`].
///
/// Sizes come from tags, as in a file: `height` or `building:levels`; `width`, `lanes` or `highway`.
pub struct Builder {
    pub(super) vectors: Vectors,
    lexicon: Lexicon,
    checker: Checker,
    parts: Vec<Part>,
    /// The points of the feature in hand, measured from its first and unbroken by the antimeridian.
    offsets: Vec<DVec2>,
}

/// What a builder held at one time.
#[cfg_attr(not(feature = "vectors"), allow(dead_code))]
pub(super) struct Mark {
    lengths: [usize; 4],
    tallies: ([usize; 3], Skipped, u64),
}

#[cfg_attr(not(feature = "vectors"), allow(dead_code))]
impl Builder {
    pub(super) fn mark(&self) -> Mark {
        let Vectors { records, rings, points, tags, counts, skipped, ignored, .. } = &self.vectors;
        Mark { lengths: [records.len(), rings.len(), points.len(), tags.len()], tallies: (*counts, *skipped, *ignored) }
    }

    pub(super) fn rewind(&mut self, mark: &Mark) {
        let (vectors, [records, rings, points, tags]) = (&mut self.vectors, mark.lengths);
        self.parts.retain(|part| part.index < records);
        vectors.records.truncate(records);
        vectors.rings.truncate(rings);
        vectors.points.truncate(points);
        vectors.tags.truncate(tags);
        (vectors.counts, vectors.skipped, vectors.ignored) = mark.tallies;
    }
}

impl Builder {
    pub fn new(space: Space) -> Self {
        let vectors = Vectors { space, ..Vectors::default() };
        Self {
            vectors,
            lexicon: Lexicon::default(),
            checker: Checker::default(),
            parts: Vec::new(),
            offsets: Vec::new(),
        }
    }

    /// The first ring is the outline, and the rest are courtyards. They may run either way, and be closed or not.
    pub fn building(&mut self, id: i64, rings: &[&[DVec2]], tags: &Tags) -> Result<bool> {
        let rings = rings.iter().enumerate().map(|(index, points)| Ring { points, is_hole: index > 0 });
        self.add(Kind::Building, id, rings, tags)
    }

    pub fn road(&mut self, id: i64, points: &[DVec2], tags: &Tags) -> Result<bool> {
        self.add(Kind::Road, id, [Ring { points, is_hole: false }], tags)
    }

    pub fn point(&mut self, id: i64, place: DVec2, tags: &Tags) -> Result<bool> {
        self.add(Kind::Point, id, [Ring { points: &[place], is_hole: false }], tags)
    }

    /// A feature of any number of parts. Each courtyard follows its outline.
    pub fn add<'a>(
        &mut self,
        kind: Kind,
        id: i64,
        rings: impl IntoIterator<Item = Ring<'a>>,
        tags: &Tags,
    ) -> Result<bool> {
        let (first_ring, first_point) = (self.vectors.rings.len(), self.vectors.points.len());
        let checked = self.take_rings(kind, rings).and_then(|()| match kind {
            Kind::Building => self.check_building(first_ring, first_point),
            Kind::Road | Kind::Point => Ok(0.0),
        });
        let room = checked.map_or(Ok(()), |_| self.check_room(1, tags.len()));
        let vectors = &mut self.vectors;
        let (Ok(footprint_m2), Ok(())) = (checked, &room) else {
            vectors.rings.truncate(first_ring);
            vectors.points.truncate(first_point);
            checked.err().into_iter().for_each(|flaw| vectors.skipped.add(flaw));
            return room.map(|()| false);
        };
        let mut word = |word| self.lexicon.add(&mut vectors.words, word);
        vectors.tags.extend(tags.iter().map(|(key, value)| [word(key), word(value)]));
        let (rings_end, tags_end) = (vectors.rings.len() as u32, vectors.tags.len() as u32);
        if kind == Kind::Building && tags::is_part(tags) {
            self.parts.push(Part { index: vectors.records.len(), has_height: tags::has_height(tags) });
        }
        vectors.records.push(Record { id, rings_end, tags_end, form: Form::of(kind, tags, footprint_m2), kind });
        vectors.counts[kind as usize] += 1;
        Ok(true)
    }

    pub fn finish(self) -> Vectors {
        let mut vectors = self.vectors;
        parts::resolve(&mut vectors, &self.parts);
        vectors.records.shrink_to_fit();
        vectors.rings.shrink_to_fit();
        vectors.points.shrink_to_fit();
        vectors.tags.shrink_to_fit();
        vectors.words.shrink_to_fit();
        vectors
    }

    pub(super) fn check_room(&self, more: usize, more_tags: usize) -> Result<()> {
        let counts = [
            ("features", self.vectors.len() + more, MAX_FEATURES),
            ("points of features", self.vectors.points.len(), i32::MAX as usize),
            ("tags of features", self.vectors.tags.len() + more_tags, i32::MAX as usize),
        ];
        counts.into_iter().find(|(_, count, most)| count > most).map_or(Ok(()), |(what, _, most)| {
            Err(Error::invalid(format!("the number of {what}"), "past the limit", format!("at most {most}")))
        })
    }

    fn take_rings<'a>(&mut self, kind: Kind, given: impl IntoIterator<Item = Ring<'a>>) -> Result<(), Flaw> {
        let Vectors { space, rings, points, .. } = &mut self.vectors;
        let most = if *space == Space::LonLat { DVec2::new(360.0, 90.0) } else { DVec2::splat(MAX_MAP_M) };
        let (first_ring, first_point, mut flaw_if_empty) = (rings.len(), points.len(), Flaw::NoGeometry);
        for ring in given {
            let start = points.len();
            if start - first_point + ring.points.len() > MAX_FEATURE_POINTS {
                return Err(Flaw::TooIntricate);
            }
            if !ring.points.iter().all(|point| point.abs().cmple(most).all()) {
                return Err(Flaw::OutOfRange);
            }
            points.extend(ring.points.chunk_by(|a, b| a == b).map(|run| run[0]));
            if kind == Kind::Building && points.len() > start + 1 && points.last() == Some(&points[start]) {
                points.pop();
            }
            match (kind, points.len() - start) {
                (Kind::Building, ..3) => return Err(Flaw::Degenerate),
                (Kind::Road, ..2) | (Kind::Point, 0) => {
                    points.truncate(start);
                    flaw_if_empty = Flaw::Degenerate;
                }
                _ => rings.push(RingRecord {
                    points_end: points.len() as u32,
                    is_hole: ring.is_hole && kind == Kind::Building,
                }),
            }
        }
        match rings.get(first_ring) {
            None => Err(flaw_if_empty),
            Some(ring) if ring.is_hole => Err(Flaw::StrayHole),
            Some(_) => Ok(()),
        }
    }

    /// Also turns each ring the right way round. Returns the area in square metres, taking degrees for those of the Earth.
    fn check_building(&mut self, first_ring: usize, first_point: usize) -> Result<f64, Flaw> {
        let Vectors { space, rings, points, .. } = &mut self.vectors;
        let (rings, points) = (&rings[first_ring..], &mut points[first_point..]);
        self.offsets.clear();
        self.offsets.extend(points.iter().map(|point| space.offset(points[0], *point)));
        let end = |ring: usize| rings[ring].points_end as usize - first_point;
        let span = |ring: usize| ring.checked_sub(1).map_or(0, end)..end(ring);
        let mut outline = 0;
        for part in rings.chunk_by(|_, next| next.is_hole) {
            self.checker.check((outline..outline + part.len()).map(|ring| &self.offsets[span(ring)]))?;
            outline += part.len();
        }
        let mut area = 0.0;
        for (index, ring) in rings.iter().enumerate() {
            let own = polygon::double_area(&self.offsets[span(index)]) / 2.0;
            if (own < 0.0) != ring.is_hole {
                points[span(index)][1..].reverse();
            }
            area += if ring.is_hole { -own.abs() } else { own.abs() };
        }
        let square_degree_m2 = || DEGREE_M * DEGREE_M * libm::cos(points[0].y.to_radians());
        Ok(if *space == Space::LonLat { area * square_degree_m2() } else { area })
    }
}
