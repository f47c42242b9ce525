//! A feature's geometry, sorted into areas, lines and points.

use super::Object;
use super::frame::Frame;
use crate::props::vectors::{Flaw, Kind, Ring};
use glam::DVec2;
use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::value::RawValue;

const MAX_NESTING: u32 = 8;
const TYPES: [&str; 8] = [
    "feature",
    "geometrycollection",
    "point",
    "multipoint",
    "linestring",
    "multilinestring",
    "polygon",
    "multipolygon",
];

pub fn is_type(name: &str) -> bool {
    TYPES.contains(&name)
}

/// Serde would also read a list as one.
pub(super) fn object(text: &RawValue) -> Option<Object<'_>> {
    text.get().starts_with('{').then(|| serde_json::from_str(text.get()).ok())?
}

impl Object<'_> {
    /// In lower case.
    pub(super) fn type_name(&self) -> Option<String> {
        Some(serde_json::from_str::<String>(self.name?.get()).ok()?.to_ascii_lowercase())
    }
}

#[derive(Default)]
pub struct Parts {
    points: Vec<DVec2>,
    /// Where each ring starts and ends, and whether it is a hole.
    rings: Vec<(usize, usize, bool)>,
}

impl Parts {
    pub fn rings(&self) -> impl Iterator<Item = Ring<'_>> {
        self.rings.iter().map(|&(start, end, is_hole)| Ring { points: &self.points[start..end], is_hole })
    }

    /// With `has_holes`, all rings but the first are holes.
    fn extend(&mut self, rings: &[Vec<Position>], has_holes: bool) {
        for (index, ring) in rings.iter().enumerate() {
            let start = self.points.len();
            self.points.extend(ring.iter().map(|position| position.0));
            self.rings.push((start, self.points.len(), has_holes && index > 0));
        }
    }
}

/// By `Kind`.
#[derive(Default)]
pub struct Geometry([Parts; 3]);

impl Geometry {
    pub(super) fn read(&mut self, object: &Object) -> Result<(), Flaw> {
        for parts in &mut self.0 {
            parts.points.clear();
            parts.rings.clear();
        }
        self.gather(object, 0)?;
        self.0.iter().any(|parts| !parts.points.is_empty()).then_some(()).ok_or(Flaw::NoGeometry)
    }

    pub fn convert(&mut self, frame: &mut Frame) -> Result<(), Flaw> {
        for point in self.0.iter_mut().flat_map(|parts| &mut parts.points) {
            *point = frame.convert(*point).ok_or(Flaw::OutOfRange)?;
        }
        Ok(())
    }

    pub fn kinds(&self) -> impl Iterator<Item = (Kind, &Parts)> {
        [Kind::Building, Kind::Road, Kind::Point].into_iter().zip(&self.0).filter(|(_, parts)| !parts.rings.is_empty())
    }

    fn gather(&mut self, from: &Object, depth: u32) -> Result<(), Flaw> {
        let ([areas, lines, points], coordinates) = (&mut self.0, from.coordinates);
        let name = from.type_name().unwrap_or_default();
        let inner: Vec<&RawValue> = match name.as_str() {
            _ if depth > MAX_NESTING => return Err(Flaw::TooIntricate),
            "geometrycollection" => parse(from.geometries)?,
            "feature" => from.geometry.into_iter().collect(),
            "" if from.geometry.is_some() => from.geometry.into_iter().collect(),
            _ => {
                match name.as_str() {
                    "point" if coordinates.is_some_and(|text| text.get() == "[]") => {}
                    "point" => points.extend(&[vec![parse(coordinates)?]], false),
                    "multipoint" => points.extend(&[parse(coordinates)?], false),
                    "linestring" => lines.extend(&[parse(coordinates)?], false),
                    "multilinestring" => lines.extend(&parse::<Vec<_>>(coordinates)?, false),
                    "polygon" => areas.extend(&parse::<Vec<_>>(coordinates)?, true),
                    "multipolygon" => {
                        parse::<Vec<Vec<_>>>(coordinates)?.iter().for_each(|rings| areas.extend(rings, true))
                    }
                    _ => return Err(Flaw::Malformed),
                }
                return Ok(());
            }
        };
        inner.into_iter().try_for_each(|text| self.gather(&object(text).ok_or(Flaw::Malformed)?, depth + 1))
    }
}

fn parse<'a, T: Deserialize<'a>>(text: Option<&'a RawValue>) -> Result<T, Flaw> {
    serde_json::from_str(text.ok_or(Flaw::NoGeometry)?.get()).map_err(|_| Flaw::Malformed)
}

/// East and north. A height and a measure may follow, and are passed over.
struct Position(DVec2);

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_seq(Position(DVec2::ZERO))
    }
}

impl<'de> Visitor<'de> for Position {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a position")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut numbers: A) -> Result<Self, A::Error> {
        for axis in 0..2 {
            // From its text, which may be in quotes, and so that it is rounded correctly.
            let text = numbers.next_element::<&RawValue>()?.map_or("", RawValue::get);
            self.0[axis] = text.trim_matches('"').parse().map_err(de::Error::custom)?;
        }
        while numbers.next_element::<IgnoredAny>()?.is_some() {}
        Ok(self)
    }
}
