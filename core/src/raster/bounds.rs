//! Bounds on the full-resolution surface, from a cached range for each square of 16x16 cells.

use super::bicubic::MAX_OVERSHOOT;
use super::cache::Layer;
use super::cursor::{Cursor, Reading};
use super::grid::{EMPTY_RANGE, Grid, Window, union};
use super::locate::clamp;
use super::pyramid::Pyramid;
use super::surface::Surface;
use crate::geo::wrap_longitude;
use crate::{Cancel, Result};
use glam::DVec2;

const SQUARE: [i32; 2] = [16, 16];
/// A little over 512 a side, since one tile may wait for them all.
/// A thin box counts as 256 across, since whole blocks are read.
const MAX_PIXELS: usize = 520 * 520;
const MIN_SIDE: usize = 256;
/// In pixels: more than rounding can move a position.
const SLACK: f64 = 1e-6;

pub(super) fn height_bounds(
    pyramid: &Pyramid,
    surface: &Surface,
    min: DVec2,
    max: DVec2,
    cancel: &Cancel,
) -> Result<Option<[f32; 2]>> {
    let mut cursor = Cursor::new(Reading::Heights, pyramid, 0, cancel);
    let cells = cells_under(surface, &cursor, min, max);
    if cells.width().max(MIN_SIDE) * cells.height().max(MIN_SIDE) > MAX_PIXELS {
        return Ok(None);
    }
    let mut bounds = EMPTY_RANGE;
    for piece in pyramid.levels[0].pieces(cells) {
        let build = || ranges_of_block(&mut cursor, piece.block);
        let ranges = pyramid.cache.get_or_build((Layer::Bounds, piece.block), cancel, build)?;
        bounds = union(bounds, ranges.grid.range_of(as_pairs(piece.from.tiles(SQUARE))));
    }
    for cap in &surface.caps {
        if cap.contains(min.y) || cap.contains(max.y) {
            bounds = union(bounds, [cap.height_m(&mut cursor)?; 2]);
        }
    }
    Ok(Some(bounds))
}

/// The cells that a box touches. One that hangs over an edge counts as the last one inside.
fn cells_under(surface: &Surface, cursor: &Cursor, mut min: DVec2, mut max: DVec2) -> Window {
    let (level, locator) = (cursor.level, &surface.locator);
    if level.wraps {
        let span = (max.x - min.x).min(360.0);
        min.x = wrap_longitude(min.x);
        max.x = min.x + span;
    }
    let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
    let corners = corners.map(|corner| locator.pixel_of_map.transform_point2(corner));
    Window::from_ranges(|axis| {
        let along = corners.map(|corner| corner[axis]).into_iter();
        let low = along.clone().fold(f64::INFINITY, f64::min) - SLACK;
        let high = along.fold(f64::NEG_INFINITY, f64::max) + SLACK;
        let [first, last] = [low, high].map(|pixel| match level.wraps_on(axis) {
            true => pixel.floor() as i32,
            false => clamp(pixel, [0.0, f64::from(level.size[axis] - 1)]) as i32,
        });
        first..last + 1
    })
}

/// The window of a grid that holds a low and a high value for each square.
fn as_pairs(squares: Window) -> Window {
    squares.scaled([2.0, 1.0])
}

fn ranges_of_block(cursor: &mut Cursor, block: [i32; 2]) -> Result<Grid> {
    let cells = cursor.level.block_window(block);
    // The first square of a level also answers for the cell that hangs over the edge before it.
    let stencils = |cells: Window| {
        Window::from_ranges(|axis| match cells.range(axis) {
            range if range.start == 0 => -2..range.end + 2,
            range => range.start - 1..range.end + 2,
        })
    };
    let mut pixels = Grid::void(stencils(cells));
    cursor.read(pixels.window, &mut pixels.values)?;
    let squares = cells.tiles(SQUARE);
    let ranges = squares.indices().flat_map(|square| {
        let square = Window::of_tile(square, SQUARE).intersection(cells);
        let [low, high] = pixels.range_of(stencils(square));
        if low == high {
            return [low, high];
        }
        let margin = (high - low) * MAX_OVERSHOOT;
        [(low - margin).next_down(), (high + margin).next_up()]
    });
    Ok(Grid { window: as_pairs(squares), values: ranges.collect() })
}
