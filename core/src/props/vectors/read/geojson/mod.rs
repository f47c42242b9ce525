//! GeoJSON (RFC 7946), its sequences (RFC 8142, or one feature a line), and the `crs` member of the 2008 text.
//!
//! One feature is in memory at a time. It is cut out as text and then parsed, so that a bad one costs only itself.

mod frame;
mod geometry;
mod non_finite;
mod properties;

use super::format::{Cause, cause, enter_space};
use crate::props::vectors::{Builder, Flaw, Kind, Tags, tags};
use crate::raster::crs::Crs;
use frame::Frame;
use geometry::{Geometry, Parts};
use non_finite::NonFinite;
use properties::Properties;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::cell::Cell;
use std::io::{BufReader, Read};

/// With one of these and no `building`, an area is something else; and so is a line with no `highway`.
const OTHER_THINGS: [&str; 18] = [
    "aerialway",
    "aeroway",
    "amenity",
    "barrier",
    "boundary",
    "building",
    "building:part",
    "highway",
    "landuse",
    "leisure",
    "man_made",
    "natural",
    "place",
    "power",
    "railway",
    "route",
    "water",
    "waterway",
];

/// In other data these may describe a building. In OpenStreetMap's they are things of their own.
const OTHER_THINGS_IN_OSM: [&str; 10] = [
    "area:highway",
    "craft",
    "geological",
    "historic",
    "military",
    "office",
    "public_transport",
    "shop",
    "sport",
    "tourism",
];

/// Returns a system that the file names only after its features, unless one is given.
pub(super) fn read(text: impl Read, crs: Option<&Crs>, builder: &mut Builder) -> Result<Option<Crs>, Cause> {
    let frame = Frame::new(crs.cloned().unwrap_or_else(Crs::wgs84));
    let is_crs_given = crs.is_some();
    let mut reader = Reader { builder, frame, is_crs_given, late_crs: None, count: 0, parts: Default::default() };
    let has_ended = Cell::new(false);
    let Err(error) = reader.read_texts(NonFinite::new(text, &has_ended)) else { return Ok(reader.late_crs) };
    // The parser takes a number that is cut short for a bad one.
    let is_cut = error.to_string().starts_with("invalid number") && has_ended.get();
    Err(match error.classify() {
        _ if is_cut || error.is_eof() => format!("the file is truncated: it ends at line {}", error.line()),
        serde_json::error::Category::Syntax => format!("it is not valid JSON: {error}"),
        _ => error.to_string(),
    })
}

/// A feature or a geometry.
#[derive(Default, Deserialize)]
struct Object<'a> {
    #[serde(borrow, rename = "type")]
    name: Option<&'a RawValue>,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
    #[serde(borrow)]
    geometry: Option<&'a RawValue>,
    #[serde(borrow)]
    coordinates: Option<&'a RawValue>,
    #[serde(borrow)]
    geometries: Option<&'a RawValue>,
}

struct Reader<'a> {
    builder: &'a mut Builder,
    frame: Frame,
    is_crs_given: bool,
    late_crs: Option<Crs>,
    /// The features so far, valid or not.
    count: i64,
    parts: Geometry,
}

impl Reader<'_> {
    fn read_texts(&mut self, text: impl Read) -> serde_json::Result<()> {
        // Only a buffer that the parser owns gives it bytes without a call for each.
        let mut json = serde_json::Deserializer::from_reader(BufReader::new(text));
        loop {
            self.deserialize(&mut json)?;
            match json.end() {
                Err(error) if !error.is_io() => {}
                end => return end,
            }
        }
    }

    fn take_crs(&mut self, member: &serde_json::Value) -> Result<(), Cause> {
        if self.is_crs_given || member.is_null() {
            return Ok(());
        }
        let crs = frame::named_by(member)?;
        if self.count > 0 && crs != *self.frame.crs() {
            self.late_crs = Some(crs);
        } else if self.count == 0 {
            self.frame = Frame::new(crs);
        }
        Ok(())
    }

    fn take(&mut self, object: Option<Object>) -> Result<(), Cause> {
        enter_space(self.builder, self.frame.space())?;
        self.count += 1;
        let geometry = object.as_ref().ok_or(Flaw::Malformed).and_then(|object| self.parts.read(object));
        if let Err(flaw) = geometry.and_then(|()| self.parts.convert(&mut self.frame)) {
            self.builder.vectors.skipped.add(flaw);
            return Ok(());
        }
        let object = object.unwrap_or_default();
        let properties = Properties::read(object.properties, object.id);
        let tags: Vec<(&str, &str)> = properties.tags().collect();
        let id = properties.id().unwrap_or(self.count - 1);
        for (kind, parts) in self.parts.kinds() {
            add(self.builder, kind, id, parts, &tags)?;
        }
        Ok(())
    }
}

fn add(builder: &mut Builder, kind: Kind, id: i64, parts: &Parts, tags: &Tags) -> Result<(), Cause> {
    let has_any = |keys: &[&str]| keys.iter().any(|key| tags::is_set(tags, key));
    let is_osm = || {
        has_any(&["osm_id", "osm_way_id", "@id"])
            || tags::value(tags, "id").is_some_and(|id| id.starts_with("way/") || id.starts_with("relation/"))
    };
    let is_plain = || !(has_any(&OTHER_THINGS) || is_osm() && has_any(&OTHER_THINGS_IN_OSM));
    let is_wanted = |key| tags::is_set(tags, key) || tags::value(tags, key).is_none() && is_plain();
    let is_wanted = match kind {
        Kind::Building => is_wanted("building") || tags::is_part(tags),
        Kind::Road => is_wanted("highway"),
        Kind::Point => true,
    };
    if is_wanted {
        builder.add(kind, id, parts.rings(), tags).map_err(cause)?;
    } else {
        builder.vectors.ignored += 1;
    }
    Ok(())
}

/// One JSON text of the file, or the list of a collection's features.
impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a GeoJSON object, or a list of features")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut features: A) -> Result<(), A::Error> {
        while let Some(text) = features.next_element::<Box<RawValue>>()? {
            self.take(geometry::object(&text)).map_err(de::Error::custom)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        const KEPT: [&str; 6] = ["type", "id", "properties", "geometry", "coordinates", "geometries"];
        let (mut kept, mut has_features) = (<[Option<Box<RawValue>>; 6]>::default(), false);
        while let Some(key) = members.next_key::<String>()? {
            match (key.as_str(), KEPT.iter().position(|name| *name == key)) {
                (_, Some(index)) => kept[index] = members.next_value()?,
                ("crs", _) => self.take_crs(&members.next_value()?).map_err(de::Error::custom)?,
                ("features", _) => (_, has_features) = (members.next_value_seed(&mut *self)?, true),
                ("geometryType", _) => return Err(de::Error::custom("it is Esri JSON; export it as GeoJSON")),
                _ => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        let [name, id, properties, geometry, coordinates, geometries] = kept.each_ref().map(Option::as_deref);
        let object = Object { name, id, properties, geometry, coordinates, geometries };
        let refusal = match object.type_name().as_deref() {
            _ if has_features => return Ok(()),
            Some("featurecollection") => "its FeatureCollection has no \"features\"",
            Some("topology") => "it is TopoJSON; convert it to GeoJSON",
            name if self.count > 0 || name.is_some_and(geometry::is_type) => {
                return self.take(Some(object)).map_err(de::Error::custom);
            }
            _ => "it is JSON but not GeoJSON: its \"type\" is not FeatureCollection, Feature or a geometry",
        };
        Err(de::Error::custom(refusal))
    }
}
