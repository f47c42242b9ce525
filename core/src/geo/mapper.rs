//! `Shape::foot_of_map` for many places, with the same bits.

use super::{BATCH, Feet, Foot, Shape};
use crate::Result;
use fearless_simd::{Level, dispatch};
use glam::DVec3;

const RECENT_BITS: u32 = 14;

/// Remembers the sines that it has taken, since the rows of a grid share them.
pub struct Mapper<'a> {
    shape: &'a Shape,
    /// The bits of an angle in degrees, and its sine and cosine.
    recent: Vec<(u64, (f64, f64))>,
    batch: Feet,
}

impl<'a> Mapper<'a> {
    /// For about `count` places in all.
    pub fn new(shape: &'a Shape, count: usize) -> Self {
        let kept = count.min(1 << RECENT_BITS).next_power_of_two();
        Self { shape, recent: vec![(0, (0.0, 1.0)); kept], batch: Feet::default() }
    }

    /// Refuses map coordinates that are not on the surface.
    pub fn feet(&mut self, places: &[[f64; 2]]) -> Result<Vec<Foot>> {
        let Shape::Ellipsoid { radii_m } = *self.shape else {
            return places.iter().map(|&place| self.shape.foot_of_map(place)).collect();
        };
        let mut feet = Vec::with_capacity(places.len());
        for places in places.chunks(BATCH) {
            for (i, &[lon, lat]) in places.iter().enumerate() {
                if !(lon.abs() <= 360.0 && lat.abs() <= 90.0) {
                    self.shape.foot_of_map([lon, lat])?;
                }
                let direction = up_of_sines(self.sines(lon), self.sines(lat)) * radii_m;
                (0..3).for_each(|axis| self.batch.point[axis][i] = direction[axis]);
            }
            self.batch.len = places.len();
            dispatch!(Level::new(), _ => self.batch.wrap_onto(self.shape));
            feet.extend((0..places.len().min(BATCH)).map(|i| self.batch.get(i)));
        }
        Ok(feet)
    }

    #[inline(always)]
    fn sines(&mut self, degrees: f64) -> (f64, f64) {
        let hash = degrees.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - RECENT_BITS);
        let place = hash as usize & (self.recent.len() - 1);
        if self.recent[place].0 != degrees.to_bits() {
            self.recent[place] = (degrees.to_bits(), libm::sincos(degrees.to_radians()));
        }
        self.recent[place].1
    }
}

#[inline(always)]
pub(super) fn up_of_sines((sin_lon, cos_lon): (f64, f64), (sin_lat, cos_lat): (f64, f64)) -> DVec3 {
    DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_feet_are_each_foot_to_the_bit() {
        let places = Vec::from_iter((0..9000).map(|k| [f64::from(k % 300) * 2.4 - 360.0, f64::from(k / 300) * -3.0]));
        for shape in [Shape::WGS84, Shape::plane([720.0, 180.0].into()).unwrap()] {
            let each = Vec::from_iter(places.iter().map(|&place| shape.foot_of_map(place).unwrap()));
            for count in [0, 7, places.len()] {
                assert_eq!(format!("{:?}", Mapper::new(&shape, count).feet(&places).unwrap()), format!("{each:?}"));
            }
            for bad in [[361.0, 0.0], [0.0, -91.0], [f64::NAN, 0.0]] {
                assert!(Mapper::new(&shape, 2).feet(&[[0.0; 2], bad]).is_err());
            }
        }
    }
}
