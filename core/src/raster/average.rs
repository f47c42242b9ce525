//! Shrinks pixels by area-weighted averaging. A result is void only if all that it covers is.

use super::grid::{Grid, Window};

/// A step is at most 2, so a pixel touches at most three finer ones on each axis.
const TAPS: usize = 3;

/// Makes `window` from `fine`, which has `step` pixels to each new one and covers it.
pub(super) fn average(fine: &Grid, window: Window, step: [f64; 2]) -> Grid {
    let taps = |axis: usize, index: i32| -> [(usize, f64); TAPS] {
        let [start, end] = [index, index + 1].map(|edge| f64::from(edge) * step[axis]);
        let available = fine.window.range(axis);
        std::array::from_fn(|tap| {
            let pixel = start.floor() + tap as f64;
            let overlap = (end.min(pixel + 1.0) - start.max(pixel)).max(0.0);
            let offset = (pixel as i32).min(available.end - 1) - available.start;
            (offset as usize, overlap)
        })
    };
    let column_taps: Vec<_> = window.range(0).map(|col| taps(0, col)).collect();
    let width = fine.window.width();
    let (mut sums, mut weights) = (vec![0.0; width], vec![0.0; width]);
    let mut values = Vec::with_capacity(window.area());
    for row in window.range(1) {
        sums.fill(0.0);
        weights.fill(0.0);
        for (offset, overlap) in taps(1, row).into_iter().filter(|tap| tap.1 > 0.0) {
            let heights = &fine.values[offset * width..][..width];
            for ((sum, weight), &height) in sums.iter_mut().zip(&mut weights).zip(heights) {
                *sum += if height.is_nan() { 0.0 } else { overlap * f64::from(height) };
                *weight += if height.is_nan() { 0.0 } else { overlap };
            }
        }
        values.extend(column_taps.iter().map(|taps| {
            let total = |row: &[f64]| taps.iter().map(|&(at, overlap)| row[at] * overlap).sum::<f64>();
            // Zero over zero is the void.
            (total(&sums) / total(&weights)) as f32
        }));
    }
    Grid { window, values }
}
