//! Reads the members of a mosaic, which are opened when wanted and closed as the cache sees fit.

use super::folder::Member;
use crate::files::Files;
use crate::raster::cache::{BlockCache, Layer, members_bytes};
use crate::raster::grid::{Grid, Window};
use crate::raster::pyramid::Request;
use crate::raster::source::{Scaling, Source};
use crate::raster::{Content, RasterOptions, formats, stamp};
use crate::{Cancel, Result};
use std::sync::Arc;

#[derive(Debug)]
pub(super) struct Reader {
    pub members: Vec<Member>,
    pub content: Content,
    files: Files,
    options: RasterOptions,
    cache: BlockCache,
}

impl Reader {
    pub fn new(Request { files, options, content, .. }: Request, members: Vec<Member>) -> Self {
        Self { members, content, files: files.clone(), options: options.clone(), cache: BlockCache::new() }
    }

    /// How many threads can read at once without closing each other's members. At a seam each needs two.
    pub fn max_readers(&self) -> usize {
        let total: u64 = self.members.iter().map(|member| member.held_bytes as u64).sum();
        let mean = (total / self.members.len() as u64) as usize;
        if total <= members_bytes() as u64 { usize::MAX } else { (members_bytes() / (2 * mean).max(1)).max(1) }
    }

    pub fn open(&self, id: usize) -> Result<Arc<Box<dyn Source>>> {
        let Member { path, siblings, stamp, header, .. } = &self.members[id];
        self.cache.get_or_make((Layer::Members, [id as i32, 0]), &Cancel::default(), || {
            let source = formats::open_among(&self.files, siblings, path, &self.options, self.content)?;
            if stamp.as_ref().is_some_and(|stamp| !stamp.is_current()) || source.header().sizes != header.sizes {
                return Err(stamp::changed(path));
            }
            // One with huge chunks must still leave room for the blocks that it is being read for.
            let bytes = source.held_bytes().min(members_bytes());
            Ok((source, bytes))
        })
    }

    /// Any window of an image, void past its edges. A member must always be given the same scaling.
    ///
    /// Its own blocks are cached, since each lies under as many as four of the mosaic's.
    pub fn read(&self, id: usize, image: usize, window: Window, to_metres: Scaling) -> Result<Grid> {
        let header = &self.members[id].header;
        let whole = Window::new([0, 0], header.sizes[image]);
        let block_window = |block| Window::of_tile(block, header.block_size).intersection(whole);
        if !window.overlaps(whole) {
            return Ok(Grid::void(window));
        }
        let blocks = window.intersection(whole).tiles(header.block_size);
        if block_window(blocks.start) == window {
            return self.read_file(id, image, window, to_metres);
        }
        let mut grid = Grid::void(window);
        for index in blocks.indices() {
            let key = (Layer::MemberBlocks(image), [id as i32, whole.tiles(header.block_size).offset(index) as i32]);
            let read = || self.read_file(id, image, block_window(index), to_metres);
            let block = self.cache.get_or_build(key, &Cancel::default(), read)?;
            let part = block.grid.window.intersection(window);
            for (from, to) in block.grid.rows_of(part).zip(window.rows_of(part)) {
                grid.values[to].copy_from_slice(from);
            }
        }
        Ok(grid)
    }

    /// Past the cache, and inside the image.
    pub fn read_file(&self, id: usize, image: usize, window: Window, to_metres: Scaling) -> Result<Grid> {
        let Member { path, stamp, .. } = &self.members[id];
        let grid = self.open(id)?.read(image, window, to_metres);
        stamp.iter().try_for_each(|stamp| stamp.check_not_overwritten(path))?;
        grid
    }
}
