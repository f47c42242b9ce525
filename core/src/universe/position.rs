//! A place in the galaxy, in fixed point.

use crate::{Error, Result};
use glam::DVec3;

pub const LIGHT_YEAR_M: f64 = 9_460_730_472_580_800.0;
/// The side of the sectors that `Position::parts` counts.
pub const SECTOR_M: f64 = (1_u64 << 32) as f64;

const UNITS_PER_M: f64 = (1 << 20) as f64;
const SECTOR_BITS: u32 = 52;
/// Well inside what an `i64` of sectors can count.
const FARTHEST_M: f64 = 1e9 * LIGHT_YEAR_M;

/// Galactic axes, good to a micrometre everywhere. The origin is the galaxy's centre, +Z is its north, and the
/// home star lies towards -X.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position([i128; 3]);

impl Position {
    /// Whole sectors, and metres from their corner. The offset may lie outside the sector.
    pub fn from_parts(sector: [i64; 3], offset_m: DVec3) -> Result<Self> {
        let corner = Self(sector.map(|count| i128::from(count) << SECTOR_BITS));
        let is_near = |metres: DVec3| metres.abs().cmple(DVec3::splat(FARTHEST_M)).all();
        if !is_near(offset_m) || !is_near(corner.metres_from(Self::default())) {
            let value = format!("sector {sector:?} and offset {offset_m} m");
            return Err(Error::invalid("a galactic position", value, "within 1e9 light years of the galaxy"));
        }
        Ok(corner.moved(offset_m))
    }

    /// The inverse of `from_parts`, with no loss. Each offset is from 0 to `SECTOR_M`.
    pub fn parts(self) -> ([i64; 3], DVec3) {
        let offset_m = self.0.map(|units| (units & ((1 << SECTOR_BITS) - 1)) as f64 / UNITS_PER_M);
        (self.0.map(|units| (units >> SECTOR_BITS) as i64), offset_m.into())
    }

    pub fn from_ly(light_years: DVec3) -> Self {
        Self::default().moved(light_years * LIGHT_YEAR_M)
    }

    /// Good to some tens of kilometres.
    pub fn ly(self) -> DVec3 {
        self.metres_from(Self::default()) / LIGHT_YEAR_M
    }

    #[must_use]
    pub fn moved(self, by_m: DVec3) -> Self {
        Self(std::array::from_fn(|axis| self.0[axis].saturating_add((by_m[axis] * UNITS_PER_M).round() as i128)))
    }

    /// Exact but for one rounding to `f64`, so the nearer the two are, the finer it is.
    pub fn metres_from(self, origin: Self) -> DVec3 {
        DVec3::from_array(std::array::from_fn(|axis| self.0[axis].saturating_sub(origin.0[axis]) as f64)) / UNITS_PER_M
    }

    pub fn distance_ly(self, other: Self) -> f64 {
        self.metres_from(other).length() / LIGHT_YEAR_M
    }
}
