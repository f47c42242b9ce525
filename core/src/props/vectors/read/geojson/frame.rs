//! From a file's own coordinates to those of its features.

use super::Cause;
use crate::props::vectors::Space;
use crate::raster::crs::{Crs, Transform};
use glam::DVec2;
use serde_json::Value;

pub struct Frame {
    crs: Crs,
    /// Made round the first position that it can place.
    transform: Option<Transform>,
    is_plain: bool,
}

impl Frame {
    pub fn new(crs: Crs) -> Self {
        Self { is_plain: crs == Crs::wgs84() || !crs.is_on_a_body(), crs, transform: None }
    }

    pub fn crs(&self) -> &Crs {
        &self.crs
    }

    pub fn space(&self) -> Space {
        if self.crs.is_on_a_body() { Space::LonLat } else { Space::Map }
    }

    /// `None` off its map.
    pub fn convert(&mut self, own: DVec2) -> Option<DVec2> {
        if self.is_plain {
            return Some(own);
        }
        // A transform would wrap and clamp these into range.
        if self.crs.is_geographic() && !own.abs().cmple(DVec2::new(400.0, 100.0)).all() {
            return None;
        }
        if self.transform.is_none() {
            self.transform = Transform::new(&self.crs, own).ok();
        }
        self.transform.as_ref()?.lon_lat_of(own)
    }
}

/// The system of a `crs` member. Whatever its axes are said to be, GeoJSON puts east first.
pub fn named_by(member: &Value) -> Result<Crs, Cause> {
    let code = member["properties"].get("code").map(|code| format!("EPSG:{}", code.to_string().trim_matches('"')));
    let name = member["properties"]["name"].as_str().or(member.as_str()).or(code.as_deref());
    let name = name.ok_or("its \"crs\" names no coordinate system; give one with the crs option")?;
    // Such as urn:ogc:def:crs:EPSG:6.6:2154, or http://www.opengis.net/def/crs/OGC/1.3/CRS84.
    let words: Vec<&str> = name.split([':', '/']).collect();
    let authority = words.iter().position(|word| word.eq_ignore_ascii_case("crs")).and_then(|at| words.get(at + 1));
    let short = authority.zip(words.last()).map(|(authority, code)| format!("{authority}:{code}"));
    let shown: String = name.chars().take(80).collect();
    Crs::parse(short.as_deref().unwrap_or(name)).map_err(|cause| format!("its \"crs\" is {shown:?}: {cause}"))
}
