//! Which part of the world a tile set covers, and which of its zooms serve as overviews.

use super::Address;
use crate::raster::crs::{Coordinates, Crs};
use crate::raster::formats::Cause;
use crate::raster::formats::input::MAX_SIDE;
use crate::raster::grid::Window;
use glam::{DAffine2, DVec2};
use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

const WORLD_M: f64 = TAU * 6_378_137.0;
const MAX_LATITUDE: f64 = 85.0511;
/// Pixel indices, with a margin, must fit in 32 bits.
const MAX_WORLD_PIXELS: i64 = 1 << 30;
/// A wide set grows by under 1% to whole tiles of a coarser zoom, which lets coarser zooms be overviews.
const UNALIGNED_TILES: i32 = 256;

/// The box of tiles at each zoom.
#[derive(Default)]
pub(super) struct Zooms(BTreeMap<u8, Window>);

impl Zooms {
    pub fn add(&mut self, zoom: u8, tiles: Window) {
        self.0.entry(zoom).and_modify(|known| *known = known.hull(tiles)).or_insert(tiles);
    }

    pub fn add_tile(&mut self, address: Address) {
        self.add(address.zoom, Window::new(address.tile, [1, 1]));
    }

    /// From declared degrees: west, south, east and north.
    pub fn within(bounds: [f64; 4], zooms: std::ops::RangeInclusive<u8>) -> Option<Self> {
        let [west, south, east, north] = bounds;
        if !(bounds.iter().all(|degrees| degrees.abs() <= 180.001) && south < north) || *zooms.end() > 30 {
            return None;
        }
        let [west, east] = if west < east { [west, east] } else { [-180.0, 180.0] };
        let down =
            |lat: f64| 0.5 - libm::asinh(libm::tan(lat.clamp(-MAX_LATITUDE, MAX_LATITUDE).to_radians())) / (2.0 * PI);
        let edges = [[west, east].map(|lon| lon / 360.0 + 0.5), [north, south].map(down)];
        let tiles = |zoom: u8| {
            Window::from_ranges(|axis| {
                // Bounds that were rounded from a tile's edge must not take in the next tile.
                let index =
                    |edge: f64, nudge: f64| ((edge * f64::from(1 << zoom) + nudge) as i32).clamp(0, (1 << zoom) - 1);
                let first = index(edges[axis][0], 0.01);
                first..index(edges[axis][1], -0.01).max(first) + 1
            })
        };
        Some(Self(zooms.map(|zoom| (zoom, tiles(zoom))).collect()))
    }
}

fn finer(tiles: Window, zooms: u8) -> Window {
    Window::from_ranges(|axis| tiles.start[axis] << zooms..tiles.end[axis] << zooms)
}

fn coarser(tiles: Window, zooms: u8) -> Window {
    tiles.tiles([1 << zooms; 2])
}

pub(super) struct Extent {
    pub side: i32,
    zooms: BTreeMap<u8, Window>,
    /// The zoom of each image, finest first, and its window in the pixels of that zoom.
    images: Vec<(u8, Window)>,
    pub notices: Vec<String>,
}

impl Extent {
    pub fn new(Zooms(mut zooms): Zooms, side: i32) -> Result<Self, Cause> {
        let fits = |tiles: Window| tiles.width().max(tiles.height()) as u64 * side as u64 <= MAX_SIDE;
        let usable = |&(&zoom, &tiles): &(&u8, &Window)| i64::from(side) << zoom <= MAX_WORLD_PIXELS && fits(tiles);
        let limit = format!("the limit of {MAX_SIDE} pixels a side, or of {MAX_WORLD_PIXELS} round the world");
        let found = zooms.iter().rev().find(usable).map(|(&zoom, &tiles)| (zoom, tiles));
        let (top, mut tiles) = found.ok_or_else(|| format!("its tiles are past {limit}"))?;
        let mut notices = Vec::new();
        if !zooms.split_off(&(top + 1)).is_empty() {
            notices.push(format!("its zooms above {top} are past {limit}, and are left out"));
        }
        // A coarser tile adds to the extent only if it lies beside the finer ones, and not over them.
        for (&zoom, &own) in zooms.iter().rev() {
            let (over, own) = (finer(coarser(tiles, top - zoom), top - zoom), finer(own, top - zoom));
            let grown = Window::from_ranges(|axis| {
                let start = if own.start[axis] < over.start[axis] { own.start } else { tiles.start };
                let end = if own.end[axis] > over.end[axis] { own.end } else { tiles.end };
                start[axis]..end[axis]
            });
            if !fits(grown) {
                notices.push(format!("its zoom {zoom} reaches past {limit} at zoom {top}, and is cropped"));
                break;
            }
            tiles = grown;
        }
        let alignment = (tiles.width().min(tiles.height()) as i32 / UNALIGNED_TILES).max(1).ilog2() as u8;
        let aligned = Some(finer(coarser(tiles, alignment), alignment)).filter(|&aligned| fits(aligned));
        let pixels = finer(aligned.unwrap_or(tiles), side.ilog2() as u8);

        let mut images = vec![(top, pixels)];
        let mut wanted = zooms[&top];
        for zoom in (0..top).rev() {
            let window = coarser(pixels, top - zoom);
            let own = zooms.get(&zoom).copied();
            wanted = coarser(wanted, 1);
            // An overview must cover the same area to the pixel, and have all that the finer zooms have.
            if finer(window, top - zoom) == pixels && own.is_some_and(|own| own.contains(wanted)) {
                images.push((zoom, window));
            }
            wanted = own.map_or(wanted, |own| own.hull(wanted));
        }
        Ok(Self { side, zooms, images, notices })
    }

    pub fn sizes(&self) -> Vec<[i32; 2]> {
        self.images.iter().map(|(_, window)| [window.width() as i32, window.height() as i32]).collect()
    }

    pub fn coordinates(&self) -> Coordinates {
        let (zoom, pixels) = self.images[0];
        let step = DVec2::new(1.0, -1.0) * WORLD_M / f64::from(self.side << zoom);
        let first = DVec2::new(-0.5, 0.5) * WORLD_M + (DVec2::from(pixels.start.map(f64::from)) + 0.5) * step;
        let of_pixel = DAffine2::from_cols(step * DVec2::X, step * DVec2::Y, first);
        Coordinates::new(of_pixel, Crs::web_mercator(), true)
    }

    /// The zoom of an image, and a window of it in the pixels of that zoom.
    pub fn locate(&self, image: usize, window: Window) -> (u8, Window) {
        let (zoom, Window { start, .. }) = self.images[image];
        (zoom, Window::from_ranges(|axis| start[axis] + window.start[axis]..start[axis] + window.end[axis]))
    }

    pub fn may_have(&self, Address { zoom, tile }: Address) -> bool {
        self.zooms.get(&zoom).is_some_and(|tiles| tiles.contains(Window::new(tile, [1, 1])))
    }

    pub fn has_zoom_below(&self, zoom: u8) -> bool {
        self.zooms.range(..zoom).next().is_some()
    }

    pub fn is_absent(&self, window: Window) -> bool {
        let (top, pixels) = self.locate(0, window);
        let tiles = pixels.tiles([self.side; 2]);
        self.zooms.iter().all(|(&zoom, own)| own.intersection(coarser(tiles, top - zoom)).area() == 0)
    }

    /// How many tiles the set may have, up to `most`.
    pub fn tiles_within(&self, most: usize) -> usize {
        self.zooms.values().map(|tiles| tiles.area().min(most)).sum::<usize>().min(most)
    }
}
