//! Where the pixels of an export lie.

use super::chart::Chart;
use super::{Format, Request, Resolution};
use crate::error::check_range;
use crate::raster::Coverage;
use crate::raster::crs::Crs;
use crate::world::World;
use crate::{Error, Result};
use glam::DVec2;

const DEFAULT_LONGER_SIDE: f64 = 2048.0;
const MAX_SIDE: f64 = (1 << 22) as f64;
const MAX_PIXELS: f64 = (1u64 << 36) as f64;
/// In pixels. A centre that rounding puts just outside the area is inside.
const SLACK: f64 = 1e-4;

/// A grid with north at the top.
#[derive(Clone, Debug)]
pub struct Layout {
    pub crs: Crs,
    /// Columns and rows.
    pub size: [u32; 2],
    /// The centre of the top left pixel, in the system's units.
    pub first: DVec2,
    /// A pixel's width and height in those units.
    pub step: DVec2,
    /// The same in metres; for degrees on a body, at the equator.
    pub pixel_m: DVec2,
}

impl Layout {
    #[inline]
    pub fn own_of_pixel(&self, col: f64, row: f64) -> DVec2 {
        self.first + self.step * DVec2::new(col, -row)
    }

    /// The outer edges: west, south, east and north.
    pub fn bounds(&self) -> [f64; 4] {
        let [width, height] = self.size.map(f64::from);
        let (top_left, bottom_right) = (self.own_of_pixel(-0.5, -0.5), self.own_of_pixel(width - 0.5, height - 0.5));
        [top_left.x, bottom_right.y, bottom_right.x, top_left.y]
    }

    pub fn pixels(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }
}

pub(super) fn plan(world: &World, request: &Request, format: Format) -> Result<(Chart, Layout)> {
    let chart = Chart::new(world, request, format)?;
    let [least, most] = chart.extent;
    let span = most - least;
    // A heightmap's outer samples lie on its edges, where a GeoTIFF's pixels are areas.
    let posts = if format != Format::GeoTiff && !chart.crs.is_geographic() { 1.0 } else { 0.0 };
    let square = |pixel_m: f64| {
        let step = pixel_m / chart.unit_m;
        let cells = span / step;
        (step, if posts > 0.0 { (cells + SLACK).floor() + 1.0 } else { cells.round().max(DVec2::ONE) })
    };
    let cells_in = |side: u32| {
        check_range("each side of the output", side, 1 + posts as u32..=1 << 22).map(|()| f64::from(side) - posts)
    };
    let own_pixels = own_pixels(world, &chart, format).filter(|_| request.resolution == Resolution::Natural);
    let (step, size) = match request.resolution {
        Resolution::Natural => match world.raster().filter(|_| is_one_file(world)) {
            Some(raster) => square(DVec2::from(raster.pixel_m()).min_element() * scale_of_file(world)),
            None => square((span * chart.unit_m).max_element() / DEFAULT_LONGER_SIDE),
        },
        Resolution::PixelM(pixel_m) => {
            check_range("the output's pixel", pixel_m, 1e-3..=1e8).map(|()| square(pixel_m))?
        }
        Resolution::Width(width) => square(span.x * chart.unit_m.x / cells_in(width)?),
        Resolution::Size([width, height]) => {
            let cells = DVec2::new(cells_in(width)?, cells_in(height)?);
            (span / cells, cells + posts)
        }
    };
    // Degrees fill the area exactly, so that a whole body closes and stops at the poles.
    let step = if chart.crs.is_geographic() { span / size } else { step };
    let centred = (least + most) / 2.0 + step * (size - 1.0) * DVec2::new(-0.5, 0.5);
    let (first, step, size) = own_pixels.unwrap_or((centred, step, size));
    if !(size.max_element() <= MAX_SIDE && size.element_product() <= MAX_PIXELS) {
        let expected = "at most 2^22 pixels a side and 2^36 in all; choose larger pixels or a smaller region";
        return Err(Error::invalid("the output's size", format!("{}x{}", size.x, size.y), expected));
    }
    let pixel_m = (step * chart.unit_m * 1e9).round() / 1e9;
    let layout = Layout { crs: chart.crs.clone(), size: size.as_uvec2().into(), first, step, pixel_m };
    Ok((chart, layout))
}

fn is_one_file(world: &World) -> bool {
    let is_globe = |raster: &crate::raster::Raster| matches!(raster.coverage(), Coverage::Globe { .. });
    let suits_shape = world.raster().is_some_and(|raster| is_globe(raster) != world.shape().is_plane());
    suits_shape && world.field().elevations().count() == 1 && !world.is_generated()
}

/// A globe may be laid on a body of another size.
fn scale_of_file(world: &World) -> f64 {
    match world.raster().map(|raster| raster.coverage()) {
        Some(Coverage::Globe { radii_m }) => world.shape().radius_m() / radii_m[0],
        _ => 1.0,
    }
}

/// The first centre, step and count of the file's own pixels in the area, so that none is resampled.
fn own_pixels(world: &World, chart: &Chart, format: Format) -> Option<(DVec2, DVec2, DVec2)> {
    let raster = world.raster().filter(|_| is_one_file(world))?;
    let own_of_map = chart.own_of_map()?;
    let is_globe = !world.shape().is_plane();
    let own = |col, row| {
        let map = raster.map_of_pixel(col, row);
        own_of_map.transform_point2(world.map_of_raster(raster, map).unwrap_or(map).into())
    };
    let [width, height] = raster.size().map(f64::from);
    let (anchor, step) = if is_globe {
        let degree_m = raster.crs()?.body()?.metres_per_degree(0.0);
        (own(0.0, (height / 2.0).floor()), DVec2::from(raster.pixel_m()) / degree_m)
    } else {
        // The file's own numbers where they apply, as they have no rounding in them.
        let stated = raster.coordinates().filter(|stated| stated.crs == chart.crs).map(|stated| stated.of_pixel);
        let (anchor, [across, down]) = match stated {
            Some(of_pixel) => (of_pixel.translation, [of_pixel.x_axis, of_pixel.y_axis]),
            None => (
                own(0.0, 0.0),
                [(own(width, 0.0) - own(0.0, 0.0)) / width, (own(0.0, height) - own(0.0, 0.0)) / height],
            ),
        };
        let is_upright = across.y.abs() <= 1e-9 * across.x.abs() && down.x.abs() <= 1e-9 * down.y.abs();
        is_upright.then(|| (anchor, DVec2::new(across.x, down.y).abs()))?
    };
    if format != Format::GeoTiff && !is_globe && (step.x / step.y - 1.0).abs() > 1e-9 {
        return None;
    }
    let [least, most] = chart.extent.map(|corner| (corner - anchor) / step);
    let (first, last) = ((least - SLACK).ceil(), (most + SLACK).floor());
    let turn = if is_globe { (360.0 / step.x).round() } else { f64::INFINITY };
    let size = (last - first + 1.0).min(DVec2::new(turn, f64::INFINITY));
    (size.min_element() >= 1.0).then(|| (anchor + step * DVec2::new(first.x, last.y), step, size))
}
