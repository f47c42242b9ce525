//! The surface over one cell: C1, and through the samples.
//!
//! Only lane-wise sums and products are used, so every processor gives the same bits.
//! After Catmull and Rom, "A Class of Local Interpolating Splines".

use glam::{Mat4, Vec4};

/// How far the surface can pass the range of its 16 samples, as a share of that range: the negative
/// weights sum to 9/32 at worst, and the rest covers rounding.
pub(super) const MAX_OVERSHOOT: f32 = 0.282;

#[derive(Clone, Copy, Default)]
pub(super) struct Bicubic {
    /// The polynomial is relative to this, which keeps flat ground exact and high ground precise.
    corner: f32,
    /// One vector for each power of the row fraction, one lane for each of the column fraction.
    coefficients: [Vec4; 4],
}

impl Bicubic {
    #[inline]
    pub fn new([a, b, c, d]: [Vec4; 4]) -> Self {
        let corner = b.y;
        let columns = Mat4::from_cols(a - corner, b - corner, c - corner, d - corner).transpose();
        let coefficients = spline(spline(columns).transpose());
        let coefficients = [0, 1, 2, 3].map(|power| coefficients.col(power));
        Self {
            corner,
            coefficients,
        }
    }

    /// The height, and its change for a column and for a row.
    #[inline]
    pub fn at(&self, across: f32, down: f32) -> [f32; 3] {
        let (along, along_per_row) = cubic(self.coefficients, down);
        let (height, per_col) = cubic(along.to_array(), across);
        let (per_row, _) = cubic(along_per_row.to_array(), across);
        [self.corner + height, per_col, per_row]
    }
}

/// The coefficients of four cubics at once, lowest power first, from their four samples.
#[inline]
fn spline(samples: Mat4) -> Mat4 {
    let [before, start, end, after] = [0, 1, 2, 3].map(|index| samples.col(index));
    let (start_slope, end_slope) = ((end - before) * 0.5, (after - start) * 0.5);
    let rise = end - start;
    let third = (start_slope - rise) + (end_slope - rise);
    Mat4::from_cols(start, start_slope, rise - start_slope - third, third)
}

/// The value and the derivative.
#[inline]
fn cubic<T>([c0, c1, c2, c3]: [T; 4], t: f32) -> (T, T)
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
{
    let top = c3 * t;
    let second = top + c2;
    let first = second * t + c1;
    (first * t + c0, (top + second) * t + first)
}
