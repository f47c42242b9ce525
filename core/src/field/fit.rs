//! A polynomial that stands in for a smooth map of a square, such as a projection over one file.
//!
//! It is hundreds of times as fast, has exact derivatives, and unlike the interpolation that warpers
//! use, gives a position the same answer in every tile.

use std::f64::consts::PI;

/// The map is measured at this many Chebyshev nodes a side.
const NODES: usize = 18;
/// The terms past this degree show whether the series has converged.
const MAX_DEGREE: usize = NODES - 3;
/// Positions evaluated at once.
pub const LANES: usize = 16;

type Square = [[f64; NODES]; NODES];
type Lanes = [f64; LANES];

#[derive(Clone, Debug)]
pub struct Polynomial {
    /// Highest power of t first, and in each, highest power of s first.
    rows: Vec<Vec<f64>>,
}

/// Fits both coordinates of `map` over -1 to 1, or returns `None` if that cannot be done within `tolerance`.
pub fn fit(map: impl Fn(f64, f64) -> Option<[f64; 2]>, tolerance: f64) -> Option<[Polynomial; 2]> {
    let waves: Square =
        std::array::from_fn(|k| std::array::from_fn(|i| libm::cos(PI * (k * (2 * i + 1)) as f64 / (2 * NODES) as f64)));
    let mut values = [[[0.0; NODES]; NODES]; 2];
    for (j, i) in pairs() {
        [values[0][j][i], values[1][j][i]] = map(waves[1][i], waves[1][j])?;
    }
    let analysis: Square =
        std::array::from_fn(|k| waves[k].map(|wave| wave * if k == 0 { 1.0 } else { 2.0 } / NODES as f64));
    let [x, y] = values.map(|values| Polynomial::of_series(transformed(&analysis, &values), tolerance));
    Some([x?, y?])
}

fn pairs() -> impl Iterator<Item = (usize, usize)> {
    (0..NODES * NODES).map(|k| (k / NODES, k % NODES))
}

/// Applies `matrix` along both axes.
fn transformed(matrix: &Square, square: &Square) -> Square {
    let turn = |square: &Square| -> Square {
        matrix.map(|weights| square.map(|row| row.iter().zip(weights).map(|(value, weight)| value * weight).sum()))
    };
    turn(&turn(square))
}

impl Polynomial {
    fn of_series(mut series: Square, tolerance: f64) -> Option<Self> {
        let past = |degree: usize| pairs().filter(move |(j, i)| i + j > degree);
        let degree =
            (1..=MAX_DEGREE).find(|&degree| past(degree).map(|(j, i)| series[j][i].abs()).sum::<f64>() <= tolerance)?;
        past(degree).for_each(|(j, i)| series[j][i] = 0.0);
        // Column k holds the powers in the kth Chebyshev polynomial.
        let mut powers: Square = [[0.0; NODES]; NODES];
        (powers[0][0], powers[1][1]) = (1.0, 1.0);
        for (k, power) in pairs().filter(|&(k, _)| k > 1) {
            powers[power][k] =
                power.checked_sub(1).map_or(0.0, |lower| 2.0 * powers[lower][k - 1]) - powers[power][k - 2];
        }
        let terms = transformed(&powers, &series);
        Some(Self {
            rows: (0..=degree).rev().map(|j| terms[j][..=degree - j].iter().rev().copied().collect()).collect(),
        })
    }

    /// The value, and its derivatives by s and by t.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn at(&self, s: &Lanes, t: &Lanes) -> [Lanes; 3] {
        let [mut value, mut by_s, mut by_t] = [[0.0; LANES]; 3];
        for row in &self.rows {
            let [mut inner, mut inner_by_s] = [[0.0; LANES]; 2];
            for &term in row {
                for i in 0..LANES {
                    inner_by_s[i] = inner_by_s[i] * s[i] + inner[i];
                    inner[i] = inner[i] * s[i] + term;
                }
            }
            for i in 0..LANES {
                by_t[i] = by_t[i] * t[i] + value[i];
                by_s[i] = by_s[i] * t[i] + inner_by_s[i];
                value[i] = value[i] * t[i] + inner[i];
            }
        }
        [value, by_s, by_t]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smooth_map_is_matched_with_its_derivatives_and_a_crease_is_refused() {
        let map = |s: f64, t: f64| Some([1e5 * (0.3 * s + 0.1 * t).sin(), 1e5 * (0.2 * s * t).exp()]);
        let [x, y] = fit(map, 1e-4).unwrap();
        let (s, t) = (std::array::from_fn(|i| i as f64 / 7.5 - 1.0), [0.83; LANES]);
        let ([x, x_by_s, _], [y, _, y_by_t]) = (x.at(&s, &t), y.at(&s, &t));
        for i in 0..LANES {
            let [true_x, true_y] = map(s[i], t[i]).unwrap();
            assert!((x[i] - true_x).abs() < 1e-4 && (y[i] - true_y).abs() < 1e-4);
            assert!((x_by_s[i] - 3e4 * (0.3 * s[i] + 0.083).cos()).abs() < 0.1);
            assert!((y_by_t[i] - 0.2 * s[i] * true_y).abs() < 0.1);
        }
        assert!(fit(|s, t| Some([s.abs(), t]), 1e-4).is_none());
    }
}
