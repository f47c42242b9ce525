//! The text files beside a raster: its world file, its `.prj` and GDAL's `.aux.xml`.

use super::names::Sidecar;
use super::text::{Numbers, for_each_line, is_void_word, quoted};
use super::{Cause, Request};
use crate::raster::Content;
use crate::raster::crs::{Coordinates, Crs, Placement, units};
use crate::raster::source::Scaling;
use crate::{Error, Result};
use glam::{DAffine2, DVec2};
use roxmltree::{Document, Node};
use std::ops::ControlFlow;

const MAX_SIDECAR_MIB: u64 = 16;
/// The XML parser recurses, and GDAL's own notes nest about six deep.
const MAX_XML_DEPTH: usize = 64;

/// What a file, or a sidecar, says about the first band.
#[derive(Clone, Debug, Default)]
pub(in crate::raster) struct Notes {
    /// From pixel centres.
    pub of_pixel: Option<DAffine2>,
    pub crs: Option<Crs>,
    pub pixel_is_point: bool,
    pub nodata: Option<f64>,
    pub scaling: Option<Scaling>,
    /// An unknown unit counts only if nothing overrides it.
    pub unit_m: Option<Result<f64, Cause>>,
}

impl Notes {
    /// As in GDAL, an `.aux.xml` overrides the file, which overrides a world file and a `.prj`.
    pub fn with_sidecars(self, request: &Request) -> Result<Self> {
        let over = request.parse_sidecar(Sidecar::Notes, aux_xml)?.unwrap_or_default();
        // `spacing_m` asks for a bare heightmap. A world file then says only that the values are metres.
        let is_bare = request.options.spacing_m.is_some();
        let of_pixel = match over.of_pixel.filter(|_| !is_bare).or(self.of_pixel) {
            None if is_bare => request.parse_sidecar(Sidecar::World, |_| Ok(DAffine2::IDENTITY))?,
            None => request.parse_sidecar(Sidecar::World, world_file)?,
            known => known,
        };
        let crs = match over.crs.filter(|_| !is_bare).or(self.crs) {
            None if !is_bare => request.parse_sidecar(Sidecar::System, |text| Ok(system(text)))?.flatten(),
            known => known,
        };
        Ok(Self {
            of_pixel,
            crs,
            pixel_is_point: self.pixel_is_point,
            nodata: over.nodata.or(self.nodata),
            scaling: over.scaling.or(self.scaling),
            unit_m: self.unit_m.or(over.unit_m),
        })
    }

    pub fn placement(&self) -> Placement {
        self.of_pixel.map_or(Placement::Nowhere, |of_pixel| {
            let crs = self.crs.clone().unwrap_or_else(Crs::unstated);
            Placement::Known(Coordinates::new(of_pixel, crs, !self.pixel_is_point))
        })
    }

    pub fn to_metres(&self, request: &Request) -> Result<Option<Scaling>, Cause> {
        if request.content == Content::Colour || self.scaling.is_none() && self.unit_m.is_none() {
            return Ok(None);
        }
        let Scaling { scale, offset } = self.scaling.unwrap_or(Scaling::IDENTITY);
        // The `crs` setting overrides the file's own unit, which overrides that of its system.
        let asked = request.options.crs.as_deref().map(|text| Crs::of_prj(text).vertical_unit_m());
        let of_system = asked.unwrap_or_else(|| self.crs.as_ref()?.vertical_unit_m());
        let unit_m = match asked.flatten().map(Ok).or(self.unit_m.clone()) {
            Some(Err(cause)) if request.options.height_scale.is_none() => {
                return Err(format!("{cause}; give height_scale"));
            }
            Some(Ok(unit_m)) => unit_m.copysign(of_system.unwrap_or(unit_m)),
            _ => of_system.unwrap_or(1.0),
        };
        let to_metres = Scaling { scale: scale * unit_m, offset: offset * unit_m };
        if !to_metres.scale.is_normal() || !to_metres.offset.is_finite() {
            return Err("its height scale is zero, or its scale or offset is not finite".into());
        }
        Ok(Some(to_metres))
    }

    /// Reads what GDAL keeps as text. `item` looks up `nodata`, `scale`, `offset` and `unittype`.
    pub fn of_band<'a>(item: impl Fn(&str) -> Option<&'a str>) -> Result<Self, Cause> {
        let item = |role| item(role).map(str::trim).filter(|text| !text.is_empty());
        let number = |role| {
            // Some programs write these in the user's own locale. No number here has thousands.
            let parse = |text: &str| {
                text.replacen(',', ".", 1).parse().map_err(|_| format!("its {role} {} is not a number", quoted(text)))
            };
            item(role).map(parse).transpose()
        };
        let scaling = Scaling { scale: number("scale")?.unwrap_or(1.0), offset: number("offset")?.unwrap_or(0.0) };
        Ok(Self {
            nodata: if item("nodata").is_some_and(is_void_word) { Some(f64::NAN) } else { number("nodata")? },
            scaling: (scaling != Scaling::IDENTITY).then_some(scaling),
            unit_m: item("unittype").map(units::metres_in_named),
            ..Self::default()
        })
    }
}

impl Request<'_> {
    /// `None` if there is no such sidecar.
    pub(super) fn parse_sidecar<T>(
        &self,
        sidecar: Sidecar,
        parse: impl FnOnce(&str) -> Result<T, Cause>,
    ) -> Result<Option<T>> {
        let Some(path) = self.siblings.find(&self.input.path, sidecar) else {
            return Ok(None);
        };
        let bytes = self.files.read(&path, "a sidecar", MAX_SIDECAR_MIB)?;
        parse(&encoding_rs::UTF_8.decode(&bytes).0).map(Some).map_err(|cause| Error::malformed(&path, cause))
    }
}

fn system(text: &str) -> Option<Crs> {
    (!text.trim().is_empty()).then(|| Crs::of_prj(text.trim()))
}

fn world_file(text: &str) -> Result<DAffine2, Cause> {
    let (mut numbers, mut values) = (Numbers::default(), Vec::new());
    for_each_line(text.as_bytes(), |number, line| {
        let line = line.split(['#', '/']).next().unwrap_or_default();
        for cell in numbers.cells(line, true) {
            values.push(numbers.parse(cell, number)?);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    numbers.settle()?;
    let count = values.len();
    let columns = values.try_into().map_err(|_| format!("it has {count} numbers; a world file has 6, one a line"))?;
    let of_pixel = DAffine2::from_cols_array(&columns);
    if !of_pixel.is_finite() || !of_pixel.matrix2.determinant().is_normal() {
        return Err("its pixel size is zero, or its numbers are not finite".into());
    }
    Ok(of_pixel)
}

pub(in crate::raster) fn parse_xml(text: &str) -> Result<Document<'_>, Cause> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1) {
        let is_empty = tag.split_once('>').is_some_and(|(inside, _)| inside.ends_with('/'));
        match tag.chars().next() {
            Some('/') => depth = depth.saturating_sub(1),
            Some('?' | '!') => {}
            _ => depth += usize::from(!is_empty),
        }
        if depth > MAX_XML_DEPTH {
            return Err(format!("its XML nests deeper than the limit of {MAX_XML_DEPTH}"));
        }
    }
    Document::parse(text).map_err(|cause| format!("its GDAL metadata is not XML: {cause}"))
}

fn aux_xml(text: &str) -> Result<Notes, Cause> {
    fn child<'a>(parent: Node<'a, '_>, name: &str) -> Option<&'a str> {
        parent.children().find(|node| node.tag_name().name().eq_ignore_ascii_case(name))?.text()
    }
    if text.trim().is_empty() {
        return Ok(Notes::default());
    }
    let document = parse_xml(text.trim())?;
    let root = document.root_element();
    let band = root.children().find(|node| node.has_tag_name("PAMRasterBand") && node.attribute("band") == Some("1"));
    let notes = Notes::of_band(|role| child(band?, if role == "nodata" { "NoDataValue" } else { role }))?;
    let transform = |text: &str| {
        let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        let Some(&[x, a, b, y, c, d]) = numbers.as_deref() else {
            return Err(format!("its GeoTransform {} is not 6 numbers", quoted(text)));
        };
        Ok(DAffine2::from_cols_array(&[a, c, b, d, x, y]) * DAffine2::from_translation(DVec2::splat(0.5)))
    };
    let of_pixel = child(root, "GeoTransform").map(transform).transpose()?;
    Ok(Notes { of_pixel, crs: child(root, "SRS").and_then(system), ..notes })
}
