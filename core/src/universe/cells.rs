//! Generated stars, cell by cell.
//!
//! Each tier of luminosity has its own grid, coarser for the rare bright stars that are seen from afar, and a cell
//! lists its stars brightest first. So a sky query meets few stars that it cannot see.

use super::random::Random;
use super::star::{SUN_MAGNITUDE, dwarf_temperature_k};
use super::structure::{HOME_LY, Layer, Structure};
use glam::{DVec3, IVec3, Vec3Swizzles};

pub const TIER_COUNT: u8 = 16;
const BRIGHTEST_MAGNITUDE: f64 = -8.0;
const TIER_MAGNITUDES: f64 = 1.5;
const CUBIC_PARSEC_LY3: f64 = 34.696;
const GRID_CORNER_LY: DVec3 = DVec3::new(HOME_LY.x, HOME_LY.y, 0.0);

pub struct Tier {
    cell_ly: f64,
    /// Stars per cubic parsec in the middle plane at home: the Sun's neighbourhood's luminosity function.
    per_pc3: f64,
    layer: Layer,
    /// The share that follows the arms, and the share of cool giants.
    young: f64,
    giants: f64,
}

const fn tier(cell_ly: f64, per_pc3: f64, layer_ly: f64, young: f64, giants: f64) -> Tier {
    Tier { cell_ly, per_pc3, layer: Layer(layer_ly), young, giants }
}

const TIERS: [Tier; TIER_COUNT as usize] = [
    tier(4096.0, 4e-9, 220.0, 1.0, 0.3),
    tier(2048.0, 3.6e-8, 220.0, 1.0, 0.3),
    tier(1024.0, 3.6e-7, 240.0, 1.0, 0.3),
    tier(512.0, 3.1e-6, 300.0, 0.8, 0.35),
    tier(256.0, 3e-5, 550.0, 0.5, 0.5),
    tier(128.0, 2.3e-4, 750.0, 0.25, 0.55),
    tier(128.0, 6.7e-4, 650.0, 0.2, 0.2),
    tier(64.0, 1.8e-3, 850.0, 0.0, 0.06),
    tier(32.0, 4.2e-3, 1100.0, 0.0, 0.0),
    tier(32.0, 5.1e-3, 1100.0, 0.0, 0.0),
    tier(32.0, 5.6e-3, 1100.0, 0.0, 0.0),
    tier(32.0, 8.5e-3, 1100.0, 0.0, 0.0),
    tier(16.0, 1.5e-2, 1100.0, 0.0, 0.0),
    tier(16.0, 2.3e-2, 1100.0, 0.0, 0.0),
    tier(16.0, 2.1e-2, 1100.0, 0.0, 0.0),
    tier(16.0, 1.5e-2, 1100.0, 0.0, 0.0),
];

/// Stars per cubic light year at home.
pub fn home_density() -> f64 {
    TIERS.iter().map(|tier| tier.per_pc3).sum::<f64>() / CUBIC_PARSEC_LY3
}

/// No star of a tier has a lower absolute magnitude.
pub fn brightest_magnitude(tier: u8) -> f64 {
    BRIGHTEST_MAGNITUDE + TIER_MAGNITUDES * f64::from(tier)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub tier: u8,
    pub at: [i16; 3],
}

impl Cell {
    /// The galaxy's cells of one tier that a ball may reach, each with the square of its distance from the centre.
    pub fn near(tier: u8, centre_ly: DVec3, radius_ly: f64) -> impl Iterator<Item = (Self, f64)> {
        let side = TIERS[usize::from(tier)].cell_ly;
        let extent = DVec3::new(Structure::RADIUS_LY, Structure::RADIUS_LY, Structure::HALF_HEIGHT_LY - 1.0);
        // The counts along one axis that lie within what the other axes have left of the radius.
        let span = move |axis: usize, used: f64| {
            let reach = (radius_ly * radius_ly - used).max(0.0).sqrt();
            let [low, high] =
                [(centre_ly[axis] - reach).max(-extent[axis]), (centre_ly[axis] + reach).min(extent[axis])];
            let count = |ly: f64| ((ly - GRID_CORNER_LY[axis]) / side).floor() as i16;
            (count(low)..=count(high)).take(if low <= high { usize::MAX } else { 0 }).map(move |count| {
                let from = GRID_CORNER_LY[axis] + f64::from(count) * side - centre_ly[axis];
                let gap = from.max(-from - side).max(0.0);
                (count, used + gap * gap)
            })
        };
        span(2, 0.0).flat_map(move |(z, used)| {
            span(1, used)
                .flat_map(move |(y, used)| span(0, used).map(move |(x, used)| (Self { tier, at: [x, y, z] }, used)))
        })
    }

    pub fn random(self, seed: u64) -> Random {
        let key = self.at.into_iter().fold(i64::from(self.tier), |key, count| key << 16 | i64::from(count as u16));
        Random::new(seed).branch(key)
    }

    pub fn stars(self, seed: u64, structure: &Structure) -> CellStars {
        let tier = &TIERS[usize::from(self.tier)];
        let corner = GRID_CORNER_LY + IVec3::from_array(self.at.map(i32::from)).as_dvec3() * tier.cell_ly;
        let middle = corner + tier.cell_ly / 2.0;
        let disc = structure.disc(middle.xy());
        let columns = [corner.z, corner.z + tier.cell_ly].map(|z| tier.layer.column(z));
        let in_disc = (disc.old + (disc.young - disc.old) * tier.young) * (columns[1] - columns[0]);
        let in_bulge = structure.bulge(middle) * (1.0 - tier.young) * tier.cell_ly;
        let expected = (in_disc + in_bulge) * tier.cell_ly * tier.cell_ly * tier.per_pc3 / CUBIC_PARSEC_LY3;
        let mut random = self.random(seed);
        let count = if middle.z.abs() < Structure::HALF_HEIGHT_LY { (expected + random.unit()) as u32 } else { 0 };
        let (brightest, disc_share) = (brightest_magnitude(self.tier), in_disc / (in_disc + in_bulge));
        CellStars { count, tier, brightest, corner, columns, disc_share, random }
    }
}

pub struct CellStars {
    pub count: u32,
    tier: &'static Tier,
    brightest: f64,
    corner: DVec3,
    columns: [f64; 2],
    disc_share: f64,
    random: Random,
}

/// A star whose traits are drawn only as far as they are asked for.
pub struct Draw<'a> {
    pub absolute_magnitude: f64,
    cell: &'a CellStars,
    random: Random,
}

impl CellStars {
    /// The absolute magnitude never falls as `index` rises.
    pub fn draw(&self, index: u32) -> Draw<'_> {
        let mut random = self.random.branch(index.into());
        let rank = (f64::from(index) + random.unit()) / f64::from(self.count);
        // Among stars brighter than the Sun, the fainter are much the commoner.
        let share = if self.brightest < SUN_MAGNITUDE { rank.sqrt() } else { rank };
        Draw { absolute_magnitude: self.brightest + TIER_MAGNITUDES * share, cell: self, random }
    }
}

impl Draw<'_> {
    pub fn place_ly(&self) -> DVec3 {
        let (CellStars { tier, corner, columns, disc_share, .. }, mut random) = (self.cell, self.random);
        let [x, y, z] = [(); 3].map(|()| random.unit());
        let even = *corner + DVec3::new(x, y, z) * tier.cell_ly;
        if random.chance(*disc_share) {
            even.with_z(tier.layer.height_of_column(columns[0] + (columns[1] - columns[0]) * z))
        } else {
            even
        }
    }

    pub fn temperature_k(&self) -> f64 {
        let mut random = self.random.branch(0);
        if random.chance(self.cell.tier.giants) {
            (4550.0 + 260.0 * self.absolute_magnitude).max(3650.0) * random.between(0.92, 1.08)
        } else if self.absolute_magnitude > 10.5 && random.chance(0.07) {
            // A white dwarf, which fades as it cools.
            5000.0 + 750.0 * (16.0 - self.absolute_magnitude) * (16.0 - self.absolute_magnitude)
        } else {
            dwarf_temperature_k(self.absolute_magnitude) * random.between(0.95, 1.05)
        }
    }
}
