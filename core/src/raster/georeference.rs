//! Decides whether a file is a globe or a region, and ties its pixels to map coordinates.

pub(super) use super::crs::settings::interpret;

use super::Coverage;
use super::crs::system::Kind;
use super::crs::{Coordinates, Ellipsoid, Transform};
use crate::geo::wrap_longitude;
use glam::{DAffine2, DMat2, DVec2};

const PIXEL_LIMITS_M: std::ops::RangeInclusive<f64> = 1e-6..=1e8;
/// How far from 360 degrees a globe may be, since writers round the pixel size.
const TURN_TOLERANCE_DEGREES: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub(super) enum Frame {
    Globe(Ellipsoid),
    Region {
        /// In the system's own units.
        centre: DVec2,
        /// The metres on the map in one of those units.
        unit_m: DVec2,
        /// How many pixels the region reaches past the outer pixel centres.
        rim: DVec2,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Georeference {
    pub frame: Frame,
    /// Columns and rows, less any columns that repeat the first ones round a globe.
    pub size: [i32; 2],
    pub map_of_pixel: DAffine2,
    pub on_earth: bool,
    pub coordinates: Coordinates,
    /// Whether `coordinates` are the file's or the user's, rather than those of a bare heightmap.
    pub is_placed: bool,
    /// Between the system and lon/lat, or why there is no way.
    pub transform: Result<Transform, String>,
    /// What the user should know of how it was placed.
    pub notices: Vec<String>,
}

impl Georeference {
    pub fn new(coordinates: Coordinates, size: [i32; 2]) -> Result<Self, String> {
        let Coordinates { of_pixel, crs, .. } = &coordinates;
        if !of_pixel.is_finite() || !of_pixel.matrix2.determinant().is_normal() {
            return Err("its pixel size is zero, or its coordinates are not finite".into());
        }
        let degrees_of_pixel = degrees_of_pixel(&coordinates);
        if let Some(degrees_of_pixel) = degrees_of_pixel.filter(|_| crs.is_geographic()) {
            check_latitudes(degrees_of_pixel, size)?;
        }
        let globe = degrees_of_pixel.zip(crs.body()).and_then(|(degrees, body)| globe(degrees, body, size));
        let (frame, size, map_of_pixel) = globe.unwrap_or_else(|| region(&coordinates, size));
        let georeference = Self {
            frame,
            size,
            map_of_pixel,
            on_earth: crs.is_on_earth(),
            transform: Transform::new(crs, of_pixel.transform_point2(last_pixel(size) / 2.0)),
            coordinates,
            is_placed: true,
            notices: Vec::new(),
        };
        let [width, height] = georeference.pixel_m();
        if !PIXEL_LIMITS_M.contains(&width) || !PIXEL_LIMITS_M.contains(&height) {
            let (least, most) = PIXEL_LIMITS_M.into_inner();
            return Err(format!("its pixels are {width:e} by {height:e} m; the limits are {least:e} and {most:e} m"));
        }
        Ok(georeference)
    }

    pub fn is_globe(&self) -> bool {
        matches!(self.frame, Frame::Globe(_))
    }

    pub fn coverage(&self) -> Coverage {
        match self.frame {
            Frame::Globe(Ellipsoid { equatorial_m, polar_m }) => {
                Coverage::Globe { radii_m: [equatorial_m, equatorial_m, polar_m] }
            }
            Frame::Region { rim, .. } => {
                let pixels = last_pixel(self.size) + 2.0 * rim;
                let size_m = (self.map_of_pixel.matrix2.abs() * pixels).into();
                Coverage::Region { size_m }
            }
        }
    }

    pub fn pixel_m(&self) -> [f64; 2] {
        let unit_m = match self.frame {
            Frame::Globe(ellipsoid) => ellipsoid.metres_per_degree(0.0),
            Frame::Region { .. } => DVec2::ONE,
        };
        let DMat2 { x_axis, y_axis } = self.map_of_pixel.matrix2;
        [x_axis, y_axis].map(|step| (step * unit_m).length())
    }

    pub fn map_of_pixel(&self, pixel: DVec2) -> [f64; 2] {
        let DVec2 { x, y } = self.map_of_pixel.transform_point2(pixel);
        match self.frame {
            Frame::Globe(_) => [wrap_longitude(x), y.clamp(-90.0, 90.0)],
            Frame::Region { .. } => [x, y],
        }
    }

    /// `None` if the file is tied to no body, or its projection cannot reach the place.
    pub fn map_of_lon_lat(&self, lon: f64, lat: f64) -> Option<[f64; 2]> {
        match self.frame {
            Frame::Globe(_) => Some([wrap_longitude(lon), lat]),
            Frame::Region { centre, unit_m, .. } => {
                let own = self.transform.as_ref().ok()?.own_of(DVec2::new(lon, lat))?;
                Some(((own - centre) * unit_m).into())
            }
        }
    }

    /// `None` if the file is tied to no body, or the position is off its projection's map.
    pub fn lon_lat_of_map(&self, map: DVec2) -> Option<[f64; 2]> {
        match self.frame {
            Frame::Globe(_) => Some([wrap_longitude(map.x), map.y.clamp(-90.0, 90.0)]),
            Frame::Region { centre, unit_m, .. } => {
                Some(self.transform.as_ref().ok()?.lon_lat_of(centre + map / unit_m)?.into())
            }
        }
    }
}

/// From pixels to degrees from the usual prime meridian, where that is an affine function.
fn degrees_of_pixel(Coordinates { of_pixel, crs, .. }: &Coordinates) -> Option<DAffine2> {
    let scaled = |unit: f64| DAffine2::from_scale(DVec2::splat(unit)) * *of_pixel;
    let (mut degrees, geodetic) = match crs.kind() {
        Kind::Geographic { geodetic, unit_degrees } => (scaled(*unit_degrees), geodetic),
        Kind::Projected { geodetic, projection, unit_m } => (projection.as_affine()? * scaled(*unit_m), geodetic),
        _ => return None,
    };
    degrees.translation.x += geodetic.meridian;
    Some(degrees)
}

fn globe(mut map_of_pixel: DAffine2, body: Ellipsoid, size: [i32; 2]) -> Option<(Frame, [i32; 2], DAffine2)> {
    let DMat2 { x_axis, y_axis } = map_of_pixel.matrix2;
    let step = DVec2::new(x_axis.x, y_axis.y).abs();
    let columns = (360.0 / step.x).round().min(f64::from(size[0]));
    let closes = (columns * step.x - 360.0).abs() <= TURN_TOLERANCE_DEGREES.max(step.x / 10.0);
    let first = map_of_pixel.translation.y;
    let last = first + y_axis.y * f64::from(size[1] - 1);
    // Some global grids leave out the row on a pole.
    let reach = 90.0 - 1.01 * step.y;
    let has_poles = first.max(last) >= reach && first.min(last) <= -reach;
    let is_upright = x_axis.y == 0.0 && y_axis.x == 0.0;
    if !is_upright || columns < 1.0 || !closes || !has_poles || check_latitudes(map_of_pixel, size).is_err() {
        return None;
    }
    map_of_pixel.matrix2.x_axis.x = (360.0 / columns).copysign(x_axis.x);
    map_of_pixel.translation.x = wrap_longitude(map_of_pixel.translation.x);
    Some((Frame::Globe(body), [columns as i32, size[1]], map_of_pixel))
}

fn region(coordinates: &Coordinates, size: [i32; 2]) -> (Frame, [i32; 2], DAffine2) {
    let Coordinates { of_pixel, crs, pixel_is_area } = coordinates;
    let middle = last_pixel(size) / 2.0;
    let centre = of_pixel.transform_point2(middle);
    let scaled = |unit: f64| DAffine2::from_scale(DVec2::splat(unit)) * *of_pixel;
    let (unit, metres) = match (crs.kind(), crs.body()) {
        (&Kind::Geographic { unit_degrees, .. }, Some(body)) => {
            (unit_degrees, body.metres_per_degree(scaled(unit_degrees).transform_point2(middle).y))
        }
        // Its metres are true only on the equator.
        _ if crs.is_web_mercator() => (libm::cosh(centre.y / Ellipsoid::WGS_84.equatorial_m).recip(), DVec2::ONE),
        _ => (crs.unit_m().unwrap_or(1.0), DVec2::ONE),
    };
    let matrix = DMat2::from_diagonal(metres) * scaled(unit).matrix2;
    let rim = size.map(|side| if *pixel_is_area || side == 1 { 0.5 } else { 0.0 });
    let frame = Frame::Region { centre, unit_m: metres * unit, rim: rim.into() };
    (frame, size, DAffine2::from_mat2_translation(matrix, -(matrix * middle)))
}

pub(super) fn last_pixel(size: [i32; 2]) -> DVec2 {
    DVec2::from(size.map(f64::from)) - 1.0
}

/// Catches files whose coordinates are metres and whose header says degrees.
fn check_latitudes(of_pixel: DAffine2, size: [i32; 2]) -> Result<(), String> {
    let half = last_pixel(size) / 2.0;
    let steps = of_pixel.matrix2.abs();
    let furthest = of_pixel.transform_point2(half).y.abs() + (steps * half).y;
    if furthest > 90.0 + 0.51 * steps.y_axis.y {
        return Err(format!("its latitudes reach {furthest} degrees, past the pole"));
    }
    Ok(())
}
