//! Datums, and the shift from one to WGS 84.
//!
//! After IOGP Guidance Note 7-2: the position-vector Helmert transformation, and Bowring's latitude.

use super::Ellipsoid;
use super::register::DatumEntry;
use glam::{DAffine3, DMat3, DVec2, DVec3};

/// What longitudes and latitudes are measured on.
#[derive(Clone, Copy, Debug)]
pub(in crate::raster) struct Geodetic {
    pub ellipsoid: Ellipsoid,
    /// The prime meridian, in degrees east of the usual one.
    pub meridian: f64,
    pub datum: Datum,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::raster) enum Datum {
    Wgs84,
    Listed(DatumEntry),
    Stated(Helmert),
    /// Also that of every body but the Earth.
    Unnamed,
}

/// Three moves in metres, three turns in arc seconds, and a stretch in parts per million.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::raster) struct Helmert(pub [f64; 7]);

impl Helmert {
    /// From three or seven terms of a size that a datum can have.
    pub fn new(terms: &[f64]) -> Option<Self> {
        let is_sound = matches!(terms.len(), 3 | 7) && terms.iter().all(|term| term.abs() < 1e5);
        is_sound.then(|| Self(std::array::from_fn(|i| terms.get(i).copied().unwrap_or(0.0))))
    }

    fn affine(self) -> DAffine3 {
        let [x, y, z, turns @ .., stretch] = self.0;
        let [rx, ry, rz] = turns.map(|seconds| (seconds / 3600.0).to_radians());
        let turn = DMat3::from_cols_array(&[1.0, rz, -ry, -rz, 1.0, rx, ry, -rx, 1.0]);
        DAffine3::from_mat3_translation(turn * (1.0 + stretch * 1e-6), DVec3::new(x, y, z))
    }
}

impl Geodetic {
    pub const WGS_84: Self = Self { ellipsoid: Ellipsoid::WGS_84, meridian: 0.0, datum: Datum::Wgs84 };

    pub fn on(ellipsoid: Ellipsoid) -> Self {
        Self { ellipsoid, meridian: 0.0, datum: Datum::Unnamed }
    }

    pub fn helmert_at(&self, place: DVec2) -> Option<Helmert> {
        match self.datum {
            Datum::Listed(entry) => entry.shift_at(place),
            Datum::Stated(helmert) => Some(helmert),
            Datum::Wgs84 | Datum::Unnamed => None,
        }
    }

    /// The shift to use round a place, unless it would move nothing.
    pub(super) fn shift_at(&self, place: DVec2) -> Option<Shift> {
        let helmert = self.helmert_at(place).filter(|_| self.ellipsoid.is_earth_sized())?;
        let to_wgs_84 = helmert.affine();
        let moves = helmert.0 != [0.0; 7] || !self.ellipsoid.is_like(Ellipsoid::WGS_84);
        moves.then(|| Shift { ellipsoid: self.ellipsoid, to_wgs_84, from_wgs_84: to_wgs_84.inverse() })
    }

    /// Whether it was surveyed from the ground, and so is warped in ways that only a grid of shifts can undo.
    fn is_old(&self) -> bool {
        // Datums on GRS 80 or WGS 84 are all within a few metres of each other.
        let is_modern = self.datum == Datum::Wgs84 || self.ellipsoid.is_like(Ellipsoid::WGS_84);
        let is_sphere = self.ellipsoid.equatorial_m == self.ellipsoid.polar_m;
        self.ellipsoid.is_earth_sized() && !is_modern && !is_sphere
    }

    /// Whether it may lie far from WGS 84, by an amount that nothing says.
    pub(super) fn is_adrift(&self) -> bool {
        self.is_old() && self.helmert_at(DVec2::ZERO).is_none()
    }

    /// Whether its shift is one published for a whole country, and so good only to some metres.
    pub(super) fn is_roughly_shifted(&self) -> bool {
        self.is_old() && matches!(self.datum, Datum::Listed(_))
    }
}

/// Moves points that lie on a datum's own ellipsoid. Both directions take and give degrees.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shift {
    ellipsoid: Ellipsoid,
    to_wgs_84: DAffine3,
    from_wgs_84: DAffine3,
}

impl Shift {
    pub fn onto_wgs_84(&self, place: DVec2) -> DVec2 {
        let (foot, _) = foot_and_up(self.ellipsoid, place);
        place_of(Ellipsoid::WGS_84, self.to_wgs_84.transform_point3(foot))
    }

    /// The exact inverse: where the WGS 84 vertical meets the datum's ellipsoid.
    pub fn onto_datum(&self, place: DVec2) -> DVec2 {
        let (foot, up) = foot_and_up(Ellipsoid::WGS_84, place);
        let (start, up) = (self.from_wgs_84.transform_point3(foot), self.from_wgs_84.transform_vector3(up));
        let radii = DVec3::new(self.ellipsoid.equatorial_m, self.ellipsoid.equatorial_m, self.ellipsoid.polar_m);
        let (p, d) = (start / radii, up / radii);
        let (along, outside) = (p.dot(d), p.dot(p) - 1.0);
        let rise = -outside / (along + (along * along - d.dot(d) * outside).sqrt());
        place_of(self.ellipsoid, start + up * rise)
    }
}

pub(super) fn direction(place: DVec2) -> DVec3 {
    let ((sin_lon, cos_lon), (sin, cos)) = (libm::sincos(place.x.to_radians()), libm::sincos(place.y.to_radians()));
    DVec3::new(cos * cos_lon, cos * sin_lon, sin)
}

fn foot_and_up(ellipsoid: Ellipsoid, place: DVec2) -> (DVec3, DVec3) {
    let (up, e2) = (direction(place), ellipsoid.eccentricity_squared());
    let prime_vertical_m = ellipsoid.equatorial_m / (1.0 - e2 * up.z * up.z).sqrt();
    (up * DVec3::new(1.0, 1.0, 1.0 - e2) * prime_vertical_m, up)
}

/// Good to under a micrometre within 10 km of the ellipsoid.
fn place_of(ellipsoid: Ellipsoid, point: DVec3) -> DVec2 {
    let Ellipsoid { equatorial_m: a, polar_m: b } = ellipsoid;
    let off_axis = point.truncate().length();
    let reduced = DVec2::new(off_axis * b, point.z * a).normalize();
    let cubed = reduced * reduced * reduced * (a * a - b * b);
    let lat = libm::atan2(point.z + cubed.y / b, off_axis - cubed.x / a);
    DVec2::new(libm::atan2(point.y, point.x).to_degrees(), lat.to_degrees())
}
