//! Shrinks pixels by area-weighted averaging. A result is void only if all that it covers is.
//!
//! A pixel gets the same bits whichever window it is made in.

use super::colour::{is_translucent, of_premultiplied, premultiplied};
use super::grid::{Grid, Window};
use super::{Content, pack_rgb, unpack_rgb};
use glam::Vec4;

/// A step is under 3, so a pixel touches at most four finer ones on each axis.
const TAPS: usize = 4;
pub(super) const HALVING: [f64; 2] = [2.0; 2];

/// Makes `window` from `fine`, which has `step` pixels to each new one and covers it.
pub(super) fn average(fine: &Grid, window: Window, step: [f64; 2], content: Content) -> Grid {
    if step == HALVING {
        let mut grid = Grid::void(window);
        halve(fine, window, content, &mut grid);
        return grid;
    }
    match content {
        Content::Heights => weigh(fine, window, step),
        Content::Colour => join_channels(channels(fine).map(|channel| weigh(&channel, window, step))),
    }
}

/// Makes `part` of `out`, each pixel from four. An odd side's last pixel counts twice.
pub(super) fn halve(fine: &Grid, part: Window, content: Content, out: &mut Grid) {
    let covered = part.scaled(HALVING).intersection(fine.window);
    let mut rows = fine.rows_of(covered);
    for to in out.window.rows_of(part) {
        let Some(top) = rows.next() else { break };
        let (rows, out) = ([top, rows.next().unwrap_or(top)], &mut out.values[to]);
        match content {
            Content::Colour => halve_row(rows, out, mean_colour),
            Content::Heights => {
                halve_row(rows, out, |four| (sum(four) * 0.25) as f32);
                if out.iter().fold(false, |any, height| any | height.is_nan()) {
                    halve_row(rows, out, mean_among_voids);
                }
            }
        }
    }
}

/// `mean` gets the left pair and then the right.
#[inline(always)]
fn halve_row([top, bottom]: [&[f32]; 2], out: &mut [f32], mean: impl Fn([f32; 4]) -> f32) {
    let ((top, top_rest), (bottom, bottom_rest)) = (top.as_chunks::<2>(), bottom.as_chunks::<2>());
    for ((out, top), bottom) in out.iter_mut().zip(top).zip(bottom) {
        *out = mean([top[0], bottom[0], top[1], bottom[1]]);
    }
    if let (&[top], &[bottom], Some(out)) = (top_rest, bottom_rest, out.last_mut()) {
        *out = mean([top, bottom, top, bottom]);
    }
}

/// In the order of `weigh`, and like it never minus zero.
#[inline(always)]
fn sum(four: [f32; 4]) -> f64 {
    let [a, b, c, d] = four.map(f64::from);
    (a + b) + (c + d) + 0.0
}

#[inline(always)]
fn mean_among_voids(four: [f32; 4]) -> f32 {
    let count: f32 = four.iter().map(|height| if height.is_nan() { 0.0 } else { 1.0 }).sum();
    (sum(four.map(|height| if height.is_nan() { 0.0 } else { height })) / f64::from(count)) as f32
}

#[inline(always)]
fn mean_colour(four: [f32; 4]) -> f32 {
    let (mut sums, mut count) = ([0u16; 3], 0);
    for rgb in four.into_iter().filter_map(unpack_rgb) {
        sums = [0, 1, 2].map(|index| sums[index] + u16::from(rgb[index]));
        count += 1;
    }
    match count {
        0 => f32::NAN,
        _ if four.into_iter().any(is_translucent) => {
            of_premultiplied(four.into_iter().map(premultiplied).sum::<Vec4>() / f32::from(count))
        }
        // Spelt out so that the usual case needs no division.
        4 => pack_rgb(sums.map(|sum| ((sum + 2) / 4) as u8)),
        _ => pack_rgb(sums.map(|sum| ((sum + count / 2) / count) as u8)),
    }
}

/// Those of `premultiplied`, each with the picture's voids.
pub(super) fn channels(picture: &Grid) -> [Grid; 4] {
    [0, 1, 2, 3].map(|index| {
        let value = |&pixel: &f32| if pixel.is_nan() { pixel } else { premultiplied(pixel)[index] };
        Grid { window: picture.window, values: picture.values.iter().map(value).collect() }
    })
}

fn join_channels([mut red, green, blue, opacity]: [Grid; 4]) -> Grid {
    for (at, red) in red.values.iter_mut().enumerate().filter(|(_, red)| !red.is_nan()) {
        *red = of_premultiplied(Vec4::new(*red, green.values[at], blue.values[at], opacity.values[at]));
    }
    red
}

fn weigh(fine: &Grid, window: Window, step: [f64; 2]) -> Grid {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(grid: &Grid) -> Vec<Option<u32>> {
        grid.values.iter().map(|value| (!value.is_nan()).then(|| value.to_bits())).collect()
    }

    #[test]
    fn halving_gives_the_bits_of_weighing() {
        let mut random = fastrand::Rng::with_seed(1);
        for (size, void_share) in [([64, 32], 0.0), ([33, 31], 0.0), ([47, 20], 0.6), ([1, 9], 0.2)] {
            let window = Window::new([0, 0], size);
            let half = window.scaled([0.5; 2]);
            let mut grid = |value: fn(&mut fastrand::Rng) -> f32| {
                let pixel = |_| if random.f64() < void_share { f32::NAN } else { value(&mut random) };
                Grid { window, values: window.indices().map(pixel).collect() }
            };
            let heights = grid(|random| if random.bool() { -0.0 } else { random.f32() * 9e3 - 4e3 });
            assert_eq!(
                bits(&average(&heights, half, HALVING, Content::Heights)),
                bits(&weigh(&heights, half, HALVING))
            );
            let picture = grid(|random| random.u32(..1 << 24) as f32);
            let weighed = join_channels(channels(&picture).map(|channel| weigh(&channel, half, HALVING)));
            assert_eq!(bits(&average(&picture, half, HALVING, Content::Colour)), bits(&weighed));
        }
    }
}
