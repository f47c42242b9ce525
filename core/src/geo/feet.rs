//! Feet in batches, laid out so that the loops over them vectorise.

use super::{Foot, Shape};
use glam::DVec3;

/// Samples in a batch: a whole number of vectors at every width, and small enough for the L1 cache.
pub const BATCH: usize = 128;

/// Up to `BATCH` feet, one array a coordinate. Entries past `len` are valid and meaningless.
#[repr(C, align(64))]
pub struct Feet {
    pub point: [[f64; BATCH]; 3],
    pub up: [[f64; BATCH]; 3],
    pub len: usize,
}

impl Default for Feet {
    fn default() -> Self {
        Self { len: 0, point: [[1.0; BATCH]; 3], up: [[0.5; BATCH]; 3] }
    }
}

impl Feet {
    #[inline(always)]
    pub fn get(&self, i: usize) -> Foot {
        let column = |rows: &[[f64; BATCH]; 3]| DVec3::new(rows[0][i], rows[1][i], rows[2][i]);
        Foot { point: column(&self.point), up: column(&self.up) }
    }

    #[inline(always)]
    pub fn set(&mut self, i: usize, foot: Foot) {
        for axis in 0..3 {
            self.point[axis][i] = foot.point[axis];
            self.up[axis][i] = foot.up[axis];
        }
    }

    /// Takes up to `BATCH` feet.
    pub fn fill(&mut self, feet: &[Foot]) {
        self.len = feet.len();
        feet.iter().enumerate().for_each(|(i, foot)| self.set(i, *foot));
    }

    /// `len`, rounded up to whole vectors.
    #[inline(always)]
    pub fn padded_len(&self) -> usize {
        self.len.next_multiple_of(16).min(BATCH)
    }

    /// `Shape::foot_of_unwarped` of each entry of `point`, in place.
    #[inline(always)]
    pub fn wrap_onto(&mut self, shape: &Shape) {
        match *shape {
            Shape::Ellipsoid { radii_m } => {
                for i in 0..self.padded_len() {
                    self.set(i, Shape::foot_of_direction(radii_m, self.get(i).point));
                }
            }
            Shape::Plane { .. } => self.up = [[0.0; BATCH], [0.0; BATCH], [1.0; BATCH]],
        }
    }

    /// `Shape::map_of_foot` of each entry.
    #[inline(always)]
    pub fn map_coordinates(&self, shape: &Shape) -> [[f64; BATCH]; 2] {
        let [mut a, mut b] = [self.point[0], self.point[1]];
        if !shape.is_plane() {
            for i in 0..self.padded_len() {
                [a[i], b[i]] = Shape::lon_lat(self.get(i).up);
            }
        }
        [a, b]
    }
}
