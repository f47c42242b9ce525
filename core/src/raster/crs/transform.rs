//! Between a system's own coordinates and longitude and latitude, round one place.
//!
//! The place chooses the datum shift and the side of the antimeridian, so that both directions are
//! smooth all over a file.

use super::datum::{Shift, direction};
use super::projection::Projection;
use super::system::Kind;
use super::{Cause, Crs};
use crate::geo::wrap_longitude;
use glam::DVec2;

/// A place that comes back further off than this, in radians, lies where the projection folds over.
const ROUND_TRIP_TOLERANCE: f64 = 1e-5;

#[derive(Clone, Debug)]
pub struct Transform {
    crs: Crs,
    /// Degrees or metres in one of the system's units.
    unit: f64,
    meridian: f64,
    /// From the system's own meridian, and not wrapped.
    middle_lon: f64,
    shift: Option<Shift>,
}

impl Transform {
    /// `centre` is in the system's own units.
    pub fn new(crs: &Crs, centre: DVec2) -> Result<Self, Cause> {
        let middle = match crs.kind() {
            Kind::Geographic { unit_degrees, .. } => Some(centre * *unit_degrees),
            Kind::Projected { projection, unit_m, .. } => projection.inverse(centre * *unit_m),
            _ => Some(centre),
        };
        Self::round(crs, middle.ok_or_else(|| format!("{}, {} is outside the reach of {crs}", centre.x, centre.y))?)
    }

    /// For the map round a longitude and latitude.
    pub fn near(crs: &Crs, place: DVec2) -> Result<Self, Cause> {
        let meridian = crs.kind().geodetic().map_or(0.0, |geodetic| geodetic.meridian);
        let origin = crs.projection().map_or(0.0, |projection| projection.parameters.number("lon_0"));
        Self::round(crs, DVec2::new(origin + wrap_longitude(place.x - meridian - origin), place.y))
    }

    fn round(crs: &Crs, middle: DVec2) -> Result<Self, Cause> {
        let (geodetic, unit) = match crs.kind() {
            Kind::Geographic { geodetic, unit_degrees } => (geodetic, *unit_degrees),
            Kind::Projected { geodetic, unit_m, .. } => (geodetic, *unit_m),
            Kind::Flat { cause, .. } | Kind::Unknown(cause) => return Err(cause.clone()),
            Kind::Unstated => return Err("it names no coordinate system".into()),
        };
        let shift = geodetic.shift_at(middle + DVec2::X * geodetic.meridian);
        Ok(Self { crs: crs.clone(), unit, meridian: geodetic.meridian, middle_lon: middle.x, shift })
    }

    /// Whether the system's coordinates are an affine function of longitude and latitude.
    pub fn is_linear(&self) -> bool {
        self.shift.is_none() && self.crs.projection().is_none_or(|projection| projection.as_affine().is_some())
    }

    /// With the longitude in -180..180. `None` off the projection's map.
    pub fn lon_lat_of(&self, own: DVec2) -> Option<DVec2> {
        let scaled = own * self.unit;
        let place = self.crs.projection().map_or(Some(scaled), |projection| projection.inverse(scaled))?;
        let place = DVec2::new(place.x + self.meridian, place.y.clamp(-90.0, 90.0));
        let place = self.shift.map_or(place, |shift| shift.onto_wgs_84(place));
        Some(place.with_x(wrap_longitude(place.x)))
    }

    /// `None` for a place that the projection cannot reach.
    pub fn own_of(&self, place: DVec2) -> Option<DVec2> {
        let place = self.shift.map_or(place, |shift| shift.onto_datum(place));
        let place = place.with_x(self.middle_lon + wrap_longitude(place.x - self.meridian - self.middle_lon));
        Some(self.crs.projection().map_or(Some(place), |projection| project(projection, place))? / self.unit)
    }
}

fn project(projection: &Projection, place: DVec2) -> Option<DVec2> {
    let metres = projection.forward(place)?;
    let back = projection.rough_inverse(metres)?;
    (direction(back).distance(direction(place)) < ROUND_TRIP_TOLERANCE).then_some(metres)
}
