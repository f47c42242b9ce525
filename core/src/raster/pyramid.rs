//! The blocks of every level: read from the file or averaged when first wanted, then cached.

use super::average::average;
use super::cache::{Block, BlockCache, Layer};
use super::fill::{all_void, fill};
use super::georeference::Georeference;
use super::grid::{EMPTY_RANGE, Grid, Window, union};
use super::level::{self, Level, Origin};
use super::source::{Scaling, Source};
use super::{FileStamp, Statistics};
use crate::{Cancel, Error, Result};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const CACHE_BYTES: usize = 64 << 20;

#[derive(Debug)]
pub(super) struct Pyramid {
    pub path: PathBuf,
    pub stamp: Option<FileStamp>,
    pub source: Box<dyn Source>,
    pub levels: Vec<Level>,
    pub cache: BlockCache,
    to_metres: Scaling,
}

impl Pyramid {
    pub fn new(
        path: &Path,
        stamp: Option<FileStamp>,
        source: Box<dyn Source>,
        georeference: &Georeference,
        to_metres: Scaling,
    ) -> Self {
        let header = source.header();
        Self {
            path: path.into(),
            levels: level::plan(georeference.size, georeference.is_globe(), &header.sizes, header.block_size),
            cache: BlockCache::new(CACHE_BYTES),
            stamp,
            source,
            to_metres,
        }
    }

    /// A block with no voids.
    pub fn block(&self, level: usize, index: [i32; 2], cancel: &Cancel) -> Result<Arc<Block>> {
        let raw = self.raw_block(level, index, cancel)?;
        if !raw.has_voids {
            return Ok(raw);
        }
        let build = || fill(self, level, raw.grid.clone(), cancel);
        self.cache.get_or_build((Layer::Filled(level), index), cancel, build)
    }

    /// Any window of a level, with its voids.
    pub fn raw_window(&self, level: usize, window: Window, cancel: &Cancel) -> Result<Grid> {
        let mut grid = Grid::void(window);
        for piece in self.levels[level].pieces(window) {
            let block = self.raw_block(level, piece.block, cancel)?;
            piece.copy(&block.grid, window, &mut grid.values);
        }
        Ok(grid)
    }

    fn raw_block(&self, level: usize, index: [i32; 2], cancel: &Cancel) -> Result<Arc<Block>> {
        self.cache.get_or_build((Layer::Raw(level), index), cancel, || {
            let this = &self.levels[level];
            let window = this.block_window(index);
            match this.origin {
                Origin::Stored { image, step: [1.0, 1.0] } => self.read(image, window),
                Origin::Stored { image, step } => {
                    let covered = window.scaled(step).intersection(self.image_window(image));
                    Ok(average(&self.read(image, covered)?, window, step))
                }
                Origin::Averaged { .. } if self.is_absent(window.scaled(this.scale)) => Ok(Grid::void(window)),
                Origin::Averaged { step } => {
                    let covered = window.scaled(step).intersection(self.levels[level - 1].window());
                    Ok(average(&self.raw_window(level - 1, covered, cancel)?, window, step))
                }
            }
        })
    }

    fn read(&self, image: usize, window: Window) -> Result<Grid> {
        let grid = self.source.read(image, window, self.to_metres);
        // Asked afterwards, so that an edit during the read shows too.
        if self.stamp.as_ref().is_some_and(FileStamp::is_overwritten) {
            return Err(Error::unreadable(&self.path, "it has changed since it was opened; open it again"));
        }
        grid
    }

    fn is_absent(&self, window: Window) -> bool {
        self.source.is_absent(window.intersection(self.image_window(0)))
    }

    fn image_window(&self, image: usize) -> Window {
        Window::new([0, 0], self.source.header().sizes[image])
    }

    /// Reads past the cache, which one pass over everything would only flush.
    pub fn statistics(&self, progress: &dyn Fn(u64, u64)) -> Result<Statistics> {
        let (image, block_size) = (self.image_window(0), self.source.header().block_size);
        let blocks = image.tiles(block_size);
        let (mut height_range_m, mut voids) = (EMPTY_RANGE, 0);
        for (done, block) in (1..).zip(blocks.indices()) {
            let window = Window::of_tile(block, block_size).intersection(image);
            if self.is_absent(window) {
                voids += window.area() as u64;
            } else {
                let grid = self.read(0, window)?;
                height_range_m = union(height_range_m, grid.range_of(window));
                voids += grid.values.iter().filter(|h| h.is_nan()).count() as u64;
            }
            progress(done, blocks.area() as u64);
        }
        if height_range_m == EMPTY_RANGE {
            return Err(all_void(&self.path));
        }
        Ok(Statistics { height_range_m, voids })
    }
}
