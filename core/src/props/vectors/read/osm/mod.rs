//! OpenStreetMap's nodes, ways and relations, in any order, made into features.
//!
//! Until the file ends it keeps 16 bytes a node and 8 for each node of a way, and the tags of buildings and roads.

mod multipolygon;
mod pbf;
mod wire;
mod xml;

pub(super) use pbf::read_pbf;
pub(super) use xml::read_xml;

use super::format::{Cause, cause, enter_space};
use crate::Cancel;
use crate::props::vectors::words::{Lexicon, Words};
use crate::props::vectors::{Builder, Flaw, Kind, Ring, Space, Tags, tags};
use glam::DVec2;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// OpenStreetMap counts in these parts of a degree.
const UNITS_PER_DEGREE: f64 = 1e7;
/// A node with no other tags is only a corner of a way.
const IDLE_KEYS: [&str; 5] = ["created_by", "converted_by", "source", "ele", "attribution"];

/// A longitude and a latitude.
type Units = [i32; 2];

struct Way {
    id: i64,
    nodes: Range<usize>,
    /// Empty unless it is a feature.
    tags: Range<usize>,
    /// `None` also for the outline of a multipolygon that stands in for it.
    kind: Option<Kind>,
    is_part: bool,
}

#[derive(Clone, Copy)]
struct Member {
    way: i64,
    is_inner: bool,
}

impl Member {
    /// `None` for a way that is no part of an area's edge.
    fn new(way: i64, role: &str) -> Option<Self> {
        matches!(role, "outer" | "inner" | "").then(|| Self { way, is_inner: role == "inner" })
    }
}

struct Multipolygon {
    id: i64,
    members: Vec<Member>,
    /// `None` in the style of before 2017, where the outer way has the tags.
    tags: Option<Range<usize>>,
    is_part: bool,
}

struct Extract<'a> {
    builder: &'a mut Builder,
    nodes: Vec<(i64, Units)>,
    /// The nodes that have been made points.
    points: FxHashSet<i64>,
    ways: Vec<Way>,
    way_nodes: Vec<i64>,
    multipolygons: Vec<Multipolygon>,
    tags: Vec<[u32; 2]>,
    words: Words,
    lexicon: Lexicon,
    /// The ways that will be features, unless they are invalid.
    promised: usize,
}

fn says_something(tags: &Tags) -> bool {
    tags.iter().any(|(key, _)| !IDLE_KEYS.iter().any(|idle| key.eq_ignore_ascii_case(idle)))
}

fn typed<'a>(tags: impl Iterator<Item = (&'a str, &'a str)>, osm_type: &'a str) -> Vec<(&'a str, &'a str)> {
    tags.chain([("osm_type", osm_type)]).collect()
}

impl<'a> Extract<'a> {
    fn new(builder: &'a mut Builder) -> Result<Self, Cause> {
        enter_space(builder, Space::LonLat)?;
        Ok(Self {
            builder,
            nodes: Vec::new(),
            points: FxHashSet::default(),
            ways: Vec::new(),
            way_nodes: Vec::new(),
            multipolygons: Vec::new(),
            tags: Vec::new(),
            words: Words::default(),
            lexicon: Lexicon::default(),
            promised: 0,
        })
    }

    fn node(&mut self, id: i64, place: DVec2, tags: &Tags) -> Result<(), Cause> {
        // A place off the globe is kept as one whose latitude the builder refuses.
        let units = units(place).unwrap_or([i32::MAX; 2]);
        // Overpass may list a node again with no place.
        if !place.is_nan() {
            self.nodes.push((id, units));
        }
        if says_something(tags) && self.points.insert(id) {
            self.builder.point(id, degrees(units), &typed(tags.iter().copied(), "node")).map_err(cause)?;
        }
        Ok(())
    }

    /// A place that a way gives for one of its nodes. Writers mark a missing node by one off the globe.
    fn corner(&mut self, id: i64, place: DVec2) {
        self.nodes.extend(units(place).map(|units| (id, units)));
    }

    fn way(&mut self, id: i64, nodes: impl Iterator<Item = i64>, tags: &Tags) -> Result<(), Cause> {
        let start = self.way_nodes.len();
        self.way_nodes.extend(nodes);
        let is_closed = self.way_nodes.get(start) == self.way_nodes.last();
        let is_square = is_closed && (tags::is_set(tags, "area") || tags::value(tags, "highway") == Some("platform"));
        let is_part = tags::is_part(tags);
        let kind = match [tags::is_set(tags, "building") || is_part, tags::is_set(tags, "highway") && !is_square] {
            [true, is_road] if is_closed || !is_road => Some(Kind::Building),
            [_, true] => Some(Kind::Road),
            _ => None,
        };
        self.builder.vectors.ignored += u64::from(kind.is_none() && says_something(tags));
        self.promised += usize::from(kind.is_some());
        self.builder.check_room(self.promised, 0).map_err(cause)?;
        let tags = self.keep(if kind.is_some() { tags } else { &[] });
        self.ways.push(Way { id, nodes: start..self.way_nodes.len(), tags, kind, is_part });
        Ok(())
    }

    fn relation(&mut self, id: i64, members: impl Iterator<Item = Member>, tags: &Tags) {
        if tags::value(tags, "type") != Some("multipolygon") {
            return;
        }
        let own: Vec<_> = tags.iter().copied().filter(|(key, _)| *key != "type").collect();
        let is_part = tags::is_part(tags);
        if says_something(&own) && !tags::is_set(tags, "building") && !is_part {
            self.builder.vectors.ignored += 1;
        } else {
            let tags = says_something(&own).then(|| self.keep(&own));
            self.multipolygons.push(Multipolygon { id, members: members.collect(), tags, is_part });
        }
    }

    fn keep(&mut self, tags: &Tags) -> Range<usize> {
        let start = self.tags.len();
        let mut word = |word| self.lexicon.add(&mut self.words, word);
        self.tags.extend(tags.iter().map(|(key, value)| [word(key), word(value)]));
        start..self.tags.len()
    }

    fn units_of(&self, node: i64) -> Option<Units> {
        Some(self.nodes[self.nodes.binary_search_by_key(&node, |(id, _)| *id).ok()?].1)
    }

    fn finish(mut self, cancel: &Cancel) -> Result<(), Cause> {
        if !self.nodes.is_sorted_by_key(|(id, _)| *id) {
            self.nodes.sort_unstable();
        }
        // Extracts that were joined end to end repeat what they share, and Overpass may give one copy no tags.
        self.ways.sort_by_key(|way| (way.id, way.kind.is_none()));
        self.ways.dedup_by_key(|way| way.id);
        self.multipolygons.sort_by_key(|multipolygon| multipolygon.id);
        self.multipolygons.dedup_by_key(|multipolygon| multipolygon.id);
        self.add_multipolygons(cancel)?;
        for way in std::mem::take(&mut self.ways) {
            cancel.check().map_err(cause)?;
            let Some(kind) = way.kind else { continue };
            let lines = self.lines_of(&way, kind).map(|lines| lines.into_iter().map(|line| (line, false)).collect());
            self.add(kind, (way.id, "way"), lines, way.tags)?;
        }
        Ok(())
    }

    /// A road keeps the stretches whose nodes are there.
    fn lines_of(&self, way: &Way, kind: Kind) -> Result<Vec<Vec<DVec2>>, Flaw> {
        let nodes = &self.way_nodes[way.nodes.clone()];
        let places: Vec<Option<DVec2>> = nodes.iter().map(|node| self.units_of(*node).map(degrees)).collect();
        let lines: Vec<Vec<DVec2>> =
            places.split(Option::is_none).map(|line| line.iter().flatten().copied().collect()).collect();
        if lines.len() > 1 && (kind == Kind::Building || lines.iter().all(|line| line.len() < 2)) {
            return Err(Flaw::MissingParts);
        }
        if kind == Kind::Building && nodes.first() != nodes.last() {
            return Err(Flaw::Unclosed);
        }
        Ok(lines)
    }

    /// Each ring comes with whether it is a hole.
    fn add(
        &mut self,
        kind: Kind,
        (id, osm_type): (i64, &str),
        rings: Result<Vec<(Vec<DVec2>, bool)>, Flaw>,
        tags: Range<usize>,
    ) -> Result<(), Cause> {
        match rings {
            Ok(rings) => {
                let tags = self.tags[tags].iter().map(|&[key, value]| (self.words.get(key), self.words.get(value)));
                let rings = rings.iter().map(|(points, is_hole)| Ring { points, is_hole: *is_hole });
                self.builder.add(kind, id, rings, &typed(tags, osm_type)).map_err(cause)?;
            }
            Err(flaw) => self.builder.vectors.skipped.add(flaw),
        }
        Ok(())
    }
}

/// `None` off the globe.
fn units(place: DVec2) -> Option<Units> {
    place.abs().cmple(DVec2::new(180.0, 90.0)).all().then(|| (place * UNITS_PER_DEGREE).round().as_ivec2().into())
}

fn degrees(units: Units) -> DVec2 {
    DVec2::from(units.map(f64::from)) / UNITS_PER_DEGREE
}
