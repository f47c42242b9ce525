//! Paints tiles into a window, in order of precedence. Each fills only what is still void.
//!
//! A tile that is off the grid is filtered. Near its edge it has part of a pixel's weight and its
//! neighbour has the rest, so the two join as if they were one file.

use crate::raster::Content;
use crate::raster::average::channels;
use crate::raster::colour::of_premultiplied;
use crate::raster::grid::{Grid, Window};
use glam::{DVec2, DVec4};

/// A weight that is 1 but for rounding.
const WHOLE: f64 = 1.0 - 1e-4;
/// At full resolution a pixel with less weight is void: about that of one in the very corner of a tile.
const LEAST_WEIGHT: f64 = 0.24;
/// In pixels of a tile: more than rounding can move a position.
const SLACK: f64 = 1e-6;

/// From positions in the window to those in one image of a tile. Pixel 0 reaches from 0 to 1 in both.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    pub origin: DVec2,
    pub step: DVec2,
}

impl Mapping {
    fn centre(&self, axis: usize, index: i32) -> f64 {
        let centre = self.origin[axis] + (f64::from(index) + 0.5) * self.step[axis];
        let nearest = centre.floor() + 0.5;
        if (centre - nearest).abs() < SLACK { nearest } else { centre }
    }

    /// The tile's pixels that `part` is made from, which may reach past its edges.
    pub fn needs(&self, part: Window) -> Window {
        Window::from_ranges(|axis| {
            let [first, last] = [part.start[axis], part.end[axis] - 1].map(|index| self.centre(axis, index));
            let radius = (self.step[axis].abs() / 2.0).max(1.5);
            (first.min(last) - radius).floor() as i32..(first.max(last) + radius).ceil() as i32
        })
    }

    /// Averages over a pixel, or over one of the tile's if that is larger, which interpolates linearly.
    fn box_taps(&self, axis: usize, index: i32) -> Vec<(i32, f64)> {
        let (centre, width) = (self.centre(axis, index), self.step[axis].abs().max(1.0));
        let (start, end) = (centre - width / 2.0, centre + width / 2.0);
        let overlap = |pixel: i32| (end.min(f64::from(pixel + 1)) - start.max(pixel.into())) / width;
        let pixels = (start + SLACK).floor() as i32..(end - SLACK).ceil() as i32;
        pixels.map(|pixel| (pixel, overlap(pixel))).collect()
    }

    /// Catmull and Rom's spline.
    fn cubic_taps(&self, axis: usize, index: i32) -> Vec<(i32, f64)> {
        let at = self.centre(axis, index) - 0.5;
        let (t, s) = (at - at.floor(), 1.0 - (at - at.floor()));
        let weights = [-t * s * s, 2.0 + t * t * (3.0 * t - 5.0), 2.0 + s * s * (3.0 * s - 5.0), -t * t * s];
        (at.floor() as i32 - 1..).zip(weights.map(|weight| weight / 2.0)).filter(|tap| tap.1 != 0.0).collect()
    }
}

pub(super) struct Canvas {
    grid: Grid,
    content: Content,
    is_overview: bool,
    /// For each pixel, the weighted sums of its channels and their weight. Empty until a tile is filtered.
    partial: Vec<(DVec4, f64)>,
}

impl Canvas {
    pub fn new(window: Window, content: Content, is_overview: bool) -> Self {
        Self { grid: Grid::void(window), content, is_overview, partial: Vec::new() }
    }

    pub fn has_voids_in(&self, part: Window) -> bool {
        self.grid.rows_of(part).flatten().any(|value| value.is_nan())
    }

    /// `values` are those of `part`.
    pub fn copy(&mut self, part: Window, values: &[f32]) {
        for (to, from) in self.grid.window.rows_of(part).zip(values.chunks(part.width())) {
            for (to, &from) in self.grid.values[to].iter_mut().zip(from) {
                *to = if to.is_nan() { from } else { *to };
            }
        }
    }

    /// `pixels` are those that `mapping` needs for `part`.
    pub fn filter(&mut self, part: Window, pixels: &Grid, mapping: Mapping) {
        let planes = match self.content {
            Content::Heights => std::slice::from_ref(pixels),
            Content::Colour => &channels(pixels)[..],
        };
        let boxes = Taps::new(part, pixels.window, |axis, index| mapping.box_taps(axis, index));
        let weights = boxes.apply(pixels, |value| if value.is_nan() { 0.0 } else { 1.0 });
        let known = |value: f32| if value.is_nan() { 0.0 } else { value };
        let sums: Vec<_> = planes.iter().map(|plane| boxes.apply(plane, known)).collect();
        // Linear slopes would show as facets. The spline is void wherever it meets a void or an edge.
        let splines = (!self.is_overview).then(|| {
            let taps = Taps::new(part, pixels.window, |axis, index| mapping.cubic_taps(axis, index));
            planes.iter().map(|plane| taps.apply(plane, |value| value)).collect::<Vec<_>>()
        });

        self.partial.resize(self.grid.values.len(), (DVec4::ZERO, 0.0));
        let channels = |planes: &[Vec<f64>], at: usize| {
            DVec4::from([0, 1, 2, 3].map(|index| planes.get(index).map_or(0.0, |p| p[at])))
        };
        for (from, to) in self.grid.window.rows_of(part).flatten().enumerate() {
            if !self.grid.values[to].is_nan() {
                continue;
            }
            let (own, so_far) = ((channels(&sums, from), weights[from]), self.partial[to]);
            let total = match splines.as_ref().map(|splines| channels(splines, from)) {
                Some(spline) if !spline[0].is_nan() => (spline, 1.0),
                _ if own.1 >= WHOLE => own,
                _ => (so_far.0 + own.0, so_far.1 + own.1),
            };
            self.partial[to] = total;
            if total.1 >= WHOLE {
                self.grid.values[to] = mean(total, self.content);
            }
        }
    }

    pub fn finish(mut self) -> Grid {
        let least_weight = if self.is_overview { 0.0 } else { LEAST_WEIGHT };
        for (value, &total) in self.grid.values.iter_mut().zip(&self.partial) {
            if value.is_nan() && total.1 > least_weight {
                *value = mean(total, self.content);
            }
        }
        self.grid
    }
}

fn mean((sums, weight): (DVec4, f64), content: Content) -> f32 {
    match content {
        Content::Heights => (sums[0] / weight) as f32,
        Content::Colour => of_premultiplied((sums / weight).as_vec4()),
    }
}

/// For each column and each row of a result, offsets into the input and their weights.
struct Taps([Vec<Vec<(usize, f64)>>; 2]);

impl Taps {
    fn new(part: Window, input: Window, taps: impl Fn(usize, i32) -> Vec<(i32, f64)>) -> Self {
        Self([0, 1].map(|axis| {
            let offset = |(pixel, weight): (i32, f64)| ((pixel - input.start[axis]) as usize, weight);
            part.range(axis).map(|index| taps(axis, index).into_iter().map(offset).collect()).collect()
        }))
    }

    fn apply(&self, input: &Grid, value: impl Fn(f32) -> f32) -> Vec<f64> {
        let ([columns, rows], width) = (&self.0, input.window.width());
        let (mut line, mut out) = (vec![0.0; width], Vec::with_capacity(columns.len() * rows.len()));
        for taps in rows {
            line.fill(0.0);
            for &(row, weight) in taps {
                for (sum, &pixel) in line.iter_mut().zip(&input.values[row * width..]) {
                    *sum += weight * f64::from(value(pixel));
                }
            }
            out.extend(columns.iter().map(|taps| taps.iter().map(|&(at, weight)| line[at] * weight).sum::<f64>()));
        }
        out
    }
}
