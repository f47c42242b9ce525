//! Joins what a file says of its place and heights with what the user says.

use super::system::Kind;
use super::{Coordinates, Crs, Placement};
use crate::raster::RasterOptions;
use crate::raster::georeference::{Georeference, last_pixel};
use crate::raster::source::{Header, Scaling};
use crate::{Error, Result};
use glam::{DAffine2, DVec2};
use std::path::Path;

const DEFAULT_HEIGHT_RANGE_M: [f64; 2] = [0.0, 512.0];
const DEFAULT_SPACING_M: f64 = 1.0;
/// About how far a published shift leaves an old datum from where its grid would put it.
const ROUGH_SHIFT_M: f64 = 4.0;

/// Finds where a file's pixels lie, and what turns their values into metres.
pub(in crate::raster) fn interpret(
    path: &Path,
    header: &Header,
    options: &RasterOptions,
) -> Result<(Georeference, Scaling)> {
    let size = header.sizes[0];
    let mut notices = Vec::new();
    let placed = place(path, header, options, &mut notices)?;
    let to_metres = scaling(path, header, options, placed.as_ref())?;
    let is_placed = placed.is_some();
    let coordinates = placed.unwrap_or_else(|| {
        let spacing_m = options.spacing_m.unwrap_or(DEFAULT_SPACING_M);
        let of_pixel = DAffine2::from_scale(DVec2::new(spacing_m, -spacing_m));
        Coordinates::new(of_pixel, Crs::local("it has no coordinates"), false)
    });
    let mut georeference = Georeference::new(coordinates, size).map_err(|cause| Error::malformed(path, cause))?;
    let notice = match georeference.coordinates.crs.kind().geodetic().filter(|_| !georeference.is_globe()) {
        Some(on) if on.is_adrift() => {
            Some("no shift from its datum to WGS 84 is known, so it may lie some hundred metres off")
        }
        Some(on) if on.is_roughly_shifted() && georeference.pixel_m()[1] < ROUGH_SHIFT_M => {
            Some("its datum is shifted to WGS 84 without a grid, so it may lie a metre or more off")
        }
        _ => None,
    };
    notices.extend(notice.map(|notice| format!("{notice}; give `crs` with +towgs84")));
    georeference.is_placed = is_placed;
    georeference.notices = notices;
    Ok((georeference, to_metres))
}

/// `None` for a heightmap with no coordinates.
fn place(
    path: &Path,
    header: &Header,
    options: &RasterOptions,
    notices: &mut Vec<String>,
) -> Result<Option<Coordinates>> {
    let size = header.sizes[0];
    let asked = options.crs.as_deref().map(parse_setting).transpose()?;
    let own = if let Placement::Known(coordinates) = &header.placement { Some(coordinates) } else { None };
    let has_unit = has_own_system(header);
    if let Some(spacing_m) = options.spacing_m {
        let is_moved = |crs: &Crs| crs.is_geographic() && crs.kind().geodetic().is_some_and(|on| on.meridian != 0.0);
        if has_unit && !own.is_some_and(|own| is_moved(&own.crs)) || options.bounds.is_some() || asked.is_some() {
            let reason = if has_unit { "has its own coordinates" } else { "is placed by `crs` and `bounds`" };
            return Err(Error::invalid("spacing_m", spacing_m, format!("left out, as {} {reason}", path.display())));
        }
        return Ok(None);
    }
    let unclear = |cause: &str, setting: &str| {
        Error::malformed(path, format!("{cause}; give {setting}, or a spacing in metres to open it as a heightmap"))
    };
    let crs = asked.clone().or(own.map(|own| own.crs.clone())).unwrap_or_else(Crs::unstated);
    if let Kind::Unknown(cause) = crs.kind() {
        return Err(unclear(cause, "`crs`"));
    }
    if has_unit && options.bounds.is_some() {
        notices.push("`bounds` moves the whole file from its own coordinates; it does not crop".into());
    }
    let (of_pixel, pixel_is_area) = match (options.bounds, &header.placement) {
        (Some(bounds), _) => (of_pixel_in(bounds, size, &crs)?, true),
        (None, Placement::Known(own)) => (own.of_pixel, own.pixel_is_area),
        (None, Placement::Unclear(cause)) => return Err(unclear(cause, "`bounds`")),
        (None, Placement::Nowhere) if asked.is_none() => return Ok(None),
        (None, Placement::Nowhere) => {
            let expected = format!("given beside `crs`, as {} has no coordinates", path.display());
            return Err(Error::invalid("bounds", "missing", expected));
        }
    };
    if !matches!(crs.kind(), Kind::Unstated) {
        return Ok(Some(Coordinates::new(of_pixel, crs, pixel_is_area)));
    }
    let is_degrees = fits_degrees(of_pixel, size) && (options.bounds.is_some() || has_angular_pixels(of_pixel, size));
    let reading = if is_degrees { "degrees of WGS 84" } else { "metres" };
    if options.bounds.is_none() {
        notices
            .push(format!("it names no coordinate system, so its coordinates are read as {reading}; `crs` sets one"));
    }
    let crs = if is_degrees { Crs::wgs84() } else { Crs::local("it names no coordinate system") };
    Ok(Some(Coordinates::new(of_pixel, crs, pixel_is_area)))
}

fn has_own_system(header: &Header) -> bool {
    matches!(&header.placement, Placement::Known(own) if !matches!(own.crs.kind(), Kind::Unknown(_) | Kind::Unstated))
}

fn parse_setting(text: &str) -> Result<Crs> {
    Crs::parse(text).map_err(|cause| {
        let shown: String = text.chars().take(60).collect();
        Error::invalid("crs", format!("{shown:?}"), format!("a system that can be computed, but {cause}"))
    })
}

fn of_pixel_in([west, south, east, north]: [f64; 4], size: [i32; 2], crs: &Crs) -> Result<DAffine2> {
    let is_in_degrees =
        crs.is_geographic() || matches!(crs.kind(), Kind::Unstated) && west.abs().max(east.abs()) <= 360.0;
    if east < west && !is_in_degrees {
        return Err(Error::invalid(
            "bounds",
            format!("{:?}", [west, south, east, north]),
            "west, south, east and north",
        ));
    }
    let width = east - west + if east < west { 360.0 } else { 0.0 };
    let step = DVec2::new(width, south - north) / (last_pixel(size) + 1.0);
    Ok(DAffine2::from_scale_angle_translation(step, 0.0, DVec2::new(west, north) + step / 2.0))
}

fn fits_degrees(of_pixel: DAffine2, size: [i32; 2]) -> bool {
    let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
        .map(|corner| of_pixel.transform_point2(corner * last_pixel(size)));
    corners.iter().all(|corner| corner.x.abs() <= 360.001 && corner.y.abs() <= 90.001)
}

/// A survey in metres has cells of whole centimetres, and is not 360 m by 180 m round the origin.
fn has_angular_pixels(of_pixel: DAffine2, size: [i32; 2]) -> bool {
    let step = of_pixel.matrix2.x_axis.length();
    let is_whole_centimetres = step > 0.009 && (100.0 * step - (100.0 * step).round()).abs() < 1e-6;
    let is_global =
        || Georeference::new(Coordinates::new(of_pixel, Crs::wgs84(), true), size).is_ok_and(|g| g.is_globe());
    step < 0.1 && !is_whole_centimetres || is_global()
}

fn scaling(path: &Path, header: &Header, options: &RasterOptions, placed: Option<&Coordinates>) -> Result<Scaling> {
    let of_system = placed.and_then(|placed| placed.crs.vertical_unit_m()).map(|scale| Scaling { scale, offset: 0.0 });
    let stated = header.to_metres.or(of_system);
    if let Some(range @ [low, high]) = options.height_range_m {
        // Unsigned values may be a picture's, beside its world file. Others with a system are a survey's.
        let is_unsigned = header.integer_range.is_some_and(|[least, _]| least == 0.0);
        if placed.is_some() && has_own_system(header) && (stated.is_some() || !is_unsigned) {
            let expected = format!("left out, as {} has its own coordinates and heights", path.display());
            return Err(Error::invalid("height_range_m", format!("{low},{high}"), expected));
        }
        return Ok(Scaling::between(header.integer_range.unwrap_or([0.0, 1.0]), range));
    }
    if let Some(scale) = options.height_scale {
        return Ok(Scaling { scale, offset: stated.map_or(0.0, |stated| stated.offset) });
    }
    let is_picture = placed.is_none() && matches!(header.placement, Placement::Nowhere);
    let full_scale =
        header.integer_range.filter(|_| is_picture).map(|values| Scaling::between(values, DEFAULT_HEIGHT_RANGE_M));
    Ok(stated.or(full_scale).unwrap_or(Scaling::IDENTITY))
}
