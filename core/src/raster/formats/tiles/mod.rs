//! Web Mercator tile sets as one image: the finest zoom, with the coarser ones as its overviews.

mod evidence;
mod extent;
mod folder;
mod hilbert;
mod mbtiles;
mod pmtiles;
mod vfs;

pub(super) use folder::{open_folder, open_single};
pub(super) use mbtiles::open_mbtiles;
pub(super) use pmtiles::open_pmtiles;

use super::Cause;
use super::encoded::{decode, rescale};
use super::input::contain;
use super::picture::{Codec, Reading};
use super::samples::Voids;
use crate::raster::colour::{of_premultiplied, premultiplied};
use crate::raster::crs::Placement;
use crate::raster::grid::{Grid, Window};
use crate::raster::source::{Header, Scaling, Source};
use crate::raster::{Content, Encoding, RasterOptions};
use crate::{Error, Result};
use extent::{Extent, Zooms};
use lru::LruCache;
use std::fmt;
use std::io::Cursor;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

const MAX_TILE_BYTES: u64 = 64 << 20;
const TILE_SIDES: std::ops::RangeInclusive<i32> = 16..=2048;
/// A block of an overview may lie across four tiles, and an absent tile draws on coarser ones.
const KEPT_TILES: NonZeroUsize = NonZeroUsize::new(12).unwrap();
/// How many tiles are tried for one that shows the encoding.
const SAMPLE_TILES: usize = 8;

/// Rows count from the north.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Address {
    zoom: u8,
    tile: [i32; 2],
}

impl Address {
    /// `None` if there is no such tile in the world.
    fn new(zoom: i64, col: i64, row: i64) -> Option<Self> {
        let zoom = u8::try_from(zoom).ok().filter(|&zoom| zoom <= 30)?;
        [col, row]
            .iter()
            .all(|index| (0..1 << zoom).contains(index))
            .then_some(Self { zoom, tile: [col as i32, row as i32] })
    }

    /// Between rows that count from the north and from the south.
    fn flipped(self) -> Self {
        Self { tile: [self.tile[0], (1 << self.zoom) - 1 - self.tile[1]], ..self }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "tile {}/{}/{}", self.zoom, self.tile[0], self.tile[1])
    }
}

trait Store: Send + Sync {
    /// A tile's file, or `None` if the set has no such tile.
    fn read(&self, address: Address) -> Result<Option<Vec<u8>>>;
}

/// What a set says of itself.
#[derive(Default)]
struct Survey {
    zooms: Zooms,
    /// A few tiles that exist.
    samples: Vec<Address>,
    /// As its metadata names it.
    encoding: Option<String>,
}

/// The size that a tile stands for, and the rim that some sets add around it.
fn side_and_rim([cols, rows]: [i32; 2]) -> Option<(i32, i32)> {
    let fits = |&(side, _): &(i32, i32)| cols == rows && TILE_SIDES.contains(&side) && side.count_ones() == 1;
    (0..=2).map(|rim| (cols - 2 * rim, rim)).find(fits)
}

/// A tile's pixels, from 0, and the highest value that one can have.
fn decode_tile(file: &[u8], reading: Reading) -> Result<(Grid, f64), Cause> {
    let codec = Codec::of(file).ok_or("it is not a PNG, JPEG or WebP picture")?;
    let shape = codec.shape(Cursor::new(file), file.len() as u64)?;
    let (side, rim) = side_and_rim(shape.size).ok_or_else(|| {
        let ([cols, rows], (least, most)) = (shape.size, TILE_SIDES.into_inner());
        format!("it is {cols}x{rows} pixels; a tile is a square whose side is a power of two from {least} to {most}")
    })?;
    let mut whole = Grid { window: Window::new([-rim; 2], shape.size), values: Vec::new() };
    codec.decode(Cursor::new(file), shape, reading, |row| {
        whole.values.extend_from_slice(row);
        Ok(())
    })?;
    if whole.values.len() != whole.window.area() {
        return Err("the picture is damaged: it has two sizes".into());
    }
    let window = Window::new([0, 0], [side; 2]);
    let values = if rim == 0 { whole.values } else { whole.rows_of(window).flatten().copied().collect() };
    Ok((Grid { window, values }, if shape.sample_bytes == 2 { 65535.0 } else { 255.0 }))
}

fn read_tile(store: &dyn Store, path: &Path, address: Address, reading: Reading) -> Result<Option<(Grid, f64)>> {
    let Some(file) = store.read(address)?.filter(|file| !file.is_empty()) else {
        return Ok(None);
    };
    let tile = contain(|| decode_tile(&file, reading));
    tile.map(Some).map_err(|cause| Error::malformed(path, format!("{address}: {cause}")))
}

pub(super) struct TileSet {
    path: PathBuf,
    store: Box<dyn Store>,
    header: Header,
    extent: Extent,
    reading: Reading,
    /// `None` for colours.
    encoding: Option<Encoding>,
    nodata: Option<f64>,
    kept: Mutex<LruCache<Address, Option<Arc<Grid>>>>,
}

impl TileSet {
    /// Decodes one tile for its size, and a few more if it leaves the encoding open.
    fn new(
        path: &Path,
        store: Box<dyn Store>,
        survey: Survey,
        options: &RasterOptions,
        content: Content,
    ) -> Result<Self> {
        let malformed = |cause| Error::malformed(path, cause);
        let stated = match content {
            Content::Heights if options.encoding.is_none() => {
                evidence::named(survey.encoding.as_deref()).map_err(malformed)?
            }
            Content::Heights => options.encoding,
            Content::Colour => None,
        };
        let reading = match (content, stated) {
            (Content::Colour, _) => Reading { clear: Voids([options.nodata, None]), ..Reading::of(Content::Colour) },
            (_, Some(Encoding::Grey)) => Reading::of(Content::Heights),
            _ => Reading::of(Content::Colour),
        };
        let (mut found, mut encoding, mut failure) = (None, stated, None);
        for &address in survey.samples.iter().take(SAMPLE_TILES) {
            match read_tile(&*store, path, address, reading) {
                Ok(Some((tile, most))) => {
                    found = Some((tile.window.end[0], most));
                    encoding = encoding
                        .or_else(|| evidence::shown(&tile, address.zoom).filter(|_| content == Content::Heights));
                    if encoding.is_some() || content == Content::Colour {
                        break;
                    }
                }
                Ok(None) => {}
                Err(damage @ Error::Malformed { .. }) => failure = failure.or(Some(damage)),
                Err(error) => return Err(error),
            }
        }
        let (side, most) = found.ok_or_else(|| failure.unwrap_or_else(|| malformed("it holds no tiles".into())))?;
        if content == Content::Heights && encoding.is_none() {
            let way_out = "set encoding to \"terrarium\", \"terrain-rgb\" or \"grey\"";
            return Err(malformed(format!("neither its metadata nor its pixels show how it holds heights; {way_out}")));
        }
        let extent = Extent::new(survey.zooms, side).map_err(malformed)?;
        let is_grey = encoding == Some(Encoding::Grey);
        let header = Header {
            sizes: extent.sizes(),
            block_size: [side.max(256); 2],
            integer_range: is_grey.then_some([0.0, most]),
            to_metres: (encoding.is_some() && !is_grey).then_some(Scaling::IDENTITY),
            placement: Placement::Known(extent.coordinates()),
        };
        let kept = Mutex::new(LruCache::new(KEPT_TILES));
        Ok(Self { path: path.into(), store, header, extent, reading, encoding, nodata: options.nodata, kept })
    }

    /// Its window is in the pixels of its zoom.
    fn tile(&self, address: Address) -> Result<Option<Arc<Grid>>> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.extent.may_have(address) {
            return Ok(None);
        }
        if let Some(tile) = kept().get(&address) {
            return Ok(tile.clone());
        }
        let side = self.extent.side;
        let tile = match read_tile(&*self.store, &self.path, address, self.reading)? {
            Some((tile, _)) if tile.window.end[0] != side => {
                let cause = format!("{address} is {} pixels wide, and others are {side}", tile.window.end[0]);
                return Err(Error::malformed(&self.path, cause));
            }
            Some((Grid { mut values, .. }, _)) => {
                self.encoding.inspect(|&encoding| decode(encoding, self.nodata, &mut values));
                Some(Arc::new(Grid { window: Window::of_tile(address.tile, [side; 2]), values }))
            }
            None => None,
        };
        kept().put(address, tile.clone());
        Ok(tile)
    }

    /// A window in the pixels of a zoom. An absent tile is interpolated from the zoom before.
    fn gather(&self, zoom: u8, window: Window) -> Result<Grid> {
        let (mut grid, mut absent, side) = (Grid::void(window), Vec::new(), [self.extent.side; 2]);
        for tile in window.tiles(side).indices() {
            let part = Window::of_tile(tile, side).intersection(window);
            match self.tile(Address { zoom, tile })? {
                Some(tile) => {
                    for (from, to) in tile.rows_of(part).zip(window.rows_of(part)) {
                        grid.values[to].copy_from_slice(from);
                    }
                }
                None => absent.push(part),
            }
        }
        if !absent.is_empty() && self.extent.has_zoom_below(zoom) {
            let coarse = self.gather(zoom - 1, window.tiles([2, 2]).padded(1))?;
            for pixel in absent.into_iter().flat_map(Window::indices) {
                grid.values[window.offset(pixel)] = self.doubled(&coarse, pixel);
            }
        }
        Ok(grid)
    }

    /// Bilinear, among those of the four nearest coarse pixels that are not voids.
    fn doubled(&self, coarse: &Grid, pixel: [i32; 2]) -> f32 {
        let [col, row] = pixel.map(|index| index >> 1);
        let [next_col, next_row] = pixel.map(|index| (index >> 1) + 2 * (index & 1) - 1);
        let nearest = coarse.at([col, row]);
        if nearest.is_nan() {
            return nearest;
        }
        let around = [[col, row], [next_col, row], [col, next_row], [next_col, next_row]].map(|at| coarse.at(at));
        let [a, b, c, d] = around.map(|value| if value.is_nan() { nearest } else { value });
        if self.encoding.is_some() {
            return (9.0 * a + 3.0 * (b + c) + d) / 16.0;
        }
        let [a, b, c, d] = [a, b, c, d].map(premultiplied);
        of_premultiplied((9.0 * a + 3.0 * (b + c) + d) / 16.0)
    }
}

impl Source for TileSet {
    fn header(&self) -> &Header {
        &self.header
    }

    fn read(&self, image: usize, window: Window, to_metres: Scaling) -> Result<Grid> {
        let (zoom, in_zoom) = self.extent.locate(image, window);
        let mut values = self.gather(zoom, in_zoom)?.values;
        rescale(&mut values, to_metres);
        Ok(Grid { window, values })
    }

    fn is_absent(&self, window: Window) -> bool {
        self.extent.is_absent(window)
    }

    fn held_bytes(&self) -> usize {
        self.extent.tiles_within(KEPT_TILES.get()) * size_of::<f32>() * self.extent.side.pow(2) as usize
    }

    fn notices(&self) -> Vec<String> {
        self.extent.notices.clone()
    }
}

impl fmt::Debug for TileSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("TileSet").field(&self.header).field(&self.encoding).finish()
    }
}
