//! Cubic cells of any size and attitude over the fixed-point positions of a body.
//!
//! A position is one wrapping u32 an axis. An integer matrix turns it into the cells' own axes with
//! no rounding, so a 0.6 m cell is as exact on the far side of a planet as at the origin, and no
//! two octaves share an axis that the eye could find.

use super::lanes::Lanes;
use glam::{DMat3, DQuat, DVec4};

/// A seeded stream of numbers for laying out a field (SplitMix64). It is part of the terrain
/// version, so it cannot come from a library that may change it.
pub struct Dice(pub u64);

impl Dice {
    pub fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z >> 32) as u32
    }

    /// From -1 to 1.
    pub fn signed(&mut self) -> f64 {
        (f64::from(self.bits()) + 0.5) / f64::from(1u32 << 31) - 1.0
    }
}

/// Odd multipliers that spread a cell's index along each axis over all the bits.
const AXIS_MIX: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];

#[derive(Clone, Debug)]
pub struct Cells {
    pub size_m: f64,
    /// Low bits that large cells drop first, so that the pattern does not wrap within the body.
    dropped_bits: u32,
    rows: [[u32; 3]; 3],
    offset: [u32; 3],
    /// A cell is 2 to this power along its own axes.
    shift: u32,
    fraction_scale: f32,
    pub seed: u32,
    /// From metres along the body's axes to cells along their own.
    pub cells_per_m: DMat3,
}

impl Cells {
    pub fn new(size_m: f64, units_per_m: f64, dice: &mut Dice) -> Self {
        let size_units = size_m * units_per_m;
        let size_bits = libm::ceil(libm::log2(size_units)).max(0.0) as u32;
        let dropped_bits = size_bits.saturating_sub(22);
        // Entries of 16 to 32 keep the rounded matrix within a few percent of a rotation.
        let shift = size_bits - dropped_bits + 4;
        let cell = f64::from(1 << shift);
        let stretch = cell * f64::from(1 << dropped_bits) / size_units;
        let attitude = DQuat::from_vec4(DVec4::from_array([(); 4].map(|()| dice.signed()))).normalize();
        let matrix = (DMat3::from_quat(attitude) * stretch).to_cols_array_2d().map(|row| row.map(libm::round));
        Self {
            size_m,
            dropped_bits,
            rows: matrix.map(|row| row.map(|entry| entry as i32 as u32)),
            offset: [(); 3].map(|()| dice.bits()),
            shift,
            fraction_scale: (1.0 / cell) as f32,
            seed: dice.bits(),
            cells_per_m: DMat3::from_cols_array_2d(&matrix).transpose() / (stretch * size_m),
        }
    }

    /// Where a position lies along one of the cells' axes.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn locate<L: Lanes>(&self, lanes: L, position: [L::U; 3], axis: usize) -> Located<L> {
        let row = self.rows[axis];
        let along = lanes.shift_right_signed(position[0], self.dropped_bits) * row[0]
            + lanes.shift_right_signed(position[1], self.dropped_bits) * row[1]
            + lanes.shift_right_signed(position[2], self.dropped_bits) * row[2]
            + self.offset[axis];
        let cell = 1 << self.shift;
        Located {
            fraction: lanes.to_float(along & (cell - 1)) * self.fraction_scale,
            hashes: [(along >> self.shift) * AXIS_MIX[axis], ((along + cell) >> self.shift) * AXIS_MIX[axis]],
        }
    }
}

pub struct Located<L: Lanes> {
    /// From 0 to 1 across the cell.
    pub fraction: L::F,
    /// Of this cell's index and the next one's.
    pub hashes: [L::U; 2],
}

/// A constant matrix, by rows.
#[derive(Clone, Debug)]
pub struct Matrix([[f32; 3]; 3]);

impl Matrix {
    pub fn new(matrix: DMat3) -> Self {
        Self(matrix.transpose().as_mat3().to_cols_array_2d())
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn apply<L: Lanes>(&self, [x, y, z]: [L::F; 3]) -> [L::F; 3] {
        let [a, b, c] = &self.0;
        [x * a[0] + y * a[1] + z * a[2], x * b[0] + y * b[1] + z * b[2], x * c[0] + y * c[1] + z * c[2]]
    }
}
