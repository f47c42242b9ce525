//! Finds a raw file that has the length of a square and another shape, as one of 4:1 or 16:9 has.
//!
//! Ground is most like itself one row further on, so the true width is the step at which samples differ least.

use super::input::Input;
use super::plain::Layout;
use super::samples::Voids;
use crate::Result;
use crate::raster::ByteOrder;
use crate::raster::source::Scaling;

/// Widths, as fractions of the square's side.
const FRACTIONS: [[u64; 2]; 10] = [[2, 1], [1, 2], [3, 1], [1, 3], [4, 1], [1, 4], [4, 3], [3, 4], [3, 2], [2, 3]];
const MIN_SIDE: u64 = 32;
const PROBED_ROWS: u64 = 5;
/// Another width must win in each. A square whose rows are level loses only in its last.
const BANDS: u64 = 4;
const MAX_RUN: u64 = 48;
/// A band with fewer differences is too flat to have a say.
const MIN_DIFFERENCES: usize = 24;
/// Noise scores a half, and smooth ground that is half as wide as the square a third.
const WINNING_SHARE: f32 = 0.42;

/// The columns and rows that fit the samples clearly better than the square `layout` does, if any.
pub(super) fn better_size(input: &Input, layout: &Layout) -> Result<Option<[u64; 2]>> {
    let (side, bytes) = (layout.size[0] as u64, layout.format.bytes() as u64);
    let run = (side / BANDS).min(MAX_RUN);
    let read = |first: u64| {
        let mut samples = input.read(first * bytes, run * bytes)?;
        layout.format.reorder(&mut samples, layout.order == ByteOrder::Big);
        Ok(layout.format.heights(&samples, Voids::default(), Scaling::IDENTITY))
    };
    let fits = |width: &u64| side >= MIN_SIDE && (side * side).is_multiple_of(*width);
    let whole = FRACTIONS.iter().filter(|[times, parts]| (side * times).is_multiple_of(*parts));
    // Each with the worst score that it has had.
    let mut widths: Vec<(u64, Option<f32>)> =
        whole.map(|[times, parts]| side * times / parts).filter(fits).map(|width| (width, None)).collect();
    for band in 1..=BANDS {
        if widths.is_empty() {
            break;
        }
        let read_on = |step: u64| -> Result<Vec<f32>> {
            let first = |row: u64| side * row / (PROBED_ROWS + 1) * side + side * band / BANDS - run;
            Ok((1..=PROBED_ROWS).map(|row| read(first(row) + step)).collect::<Result<Vec<_>>>()?.concat())
        };
        let (here, below) = (read_on(0)?, read_on(side)?);
        for (width, worst) in &mut widths {
            if let Some(score) = score(&here, &read_on(*width)?, &below) {
                *worst = Some(worst.map_or(score, |worst| worst.max(score)));
            }
        }
        widths.retain(|(_, worst)| worst.is_none_or(|worst| worst < WINNING_SHARE));
    }
    let winners = widths.into_iter().filter_map(|(width, worst)| Some((width, worst?)));
    Ok(winners.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(width, _)| [width, side * side / width]))
}

/// The mean share of `other` in how far it and `below` are from `here`. Unlike a sum, it is not swayed by a few voids.
fn score(here: &[f32], other: &[f32], below: &[f32]) -> Option<f32> {
    let share = |at: usize| {
        let [to_other, to_below] = [other, below].map(|row| (row[at] - here[at]).abs());
        to_other / (to_other + to_below)
    };
    let shares: Vec<f32> = (0..here.len()).map(share).filter(|share| !share.is_nan()).collect();
    (shares.len() >= MIN_DIFFERENCES).then(|| shares.iter().sum::<f32>() / shares.len() as f32)
}
