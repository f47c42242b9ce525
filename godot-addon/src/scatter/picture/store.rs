//! The records of every object round the cameras, in a texture array whose layers are uploaded one by one.

use super::packed::{Packed, Record, Spread};
use crate::draw::{Writer, atlas_layer_limit, image_of};
use facett::{Error, Result};
use godot::classes::image::Format;
use godot::classes::{Image, Texture2DArray};
use godot::prelude::*;

/// `scatter.gdshaderinc` has the same three numbers.
pub const BLOCK_OBJECTS: usize = 16;
const ROW_OBJECTS: usize = 64;
const PAGE_OBJECTS: usize = 1024;
const LEAST_PAGES: usize = 64;
/// A page with fewer free blocks is not worth an upload, while the array can grow.
const WORTHWHILE_BLOCKS: u32 = 16;

const PAGE_BYTES: usize = PAGE_OBJECTS * size_of::<Record>();

/// A region that is in the store.
pub struct Held {
    pub spread: Spread,
    /// The first record of each of its blocks, as a list names it.
    pub blocks: Vec<f32>,
}

struct Page {
    /// `None` until the page is first used.
    records: Option<PackedByteArray>,
    /// A bit for each block.
    free: u64,
    is_changed: bool,
}

fn blank_records() -> PackedByteArray {
    PackedByteArray::from(&[0; PAGE_BYTES][..])
}

fn page_image(records: &PackedByteArray) -> Gd<Image> {
    image_of(3 * ROW_OBJECTS, PAGE_OBJECTS / ROW_OBJECTS, Format::RGBAF, records)
}

#[derive(Default)]
pub struct Store {
    pages: Vec<Page>,
    /// The page that is being filled.
    current: usize,
    /// Whether there is anything to upload.
    is_changed: bool,
    /// `None` when the pages have outgrown it.
    texture: Option<(Gd<Texture2DArray>, Writer)>,
}

impl Store {
    pub fn keep(&mut self, packed: &Packed, region_texel: usize) -> Result<Held> {
        let blocks = Vec::with_capacity(packed.records.len().div_ceil(BLOCK_OBJECTS));
        let mut held = Held { spread: packed.spread.clone(), blocks };
        for records in packed.records.chunks(BLOCK_OBJECTS) {
            let Some(first) = self.take_block() else {
                self.release(held);
                let expected = format!("lower, as this graphics driver allows {} texture layers", self.pages.len());
                return Err(Error::invalid("max_objects", "too high", expected));
            };
            let page = self.pages[first / PAGE_OBJECTS].records.get_or_insert_with(blank_records);
            let block = &mut bytemuck::cast_slice_mut::<_, Record>(page.as_mut_slice())[first % PAGE_OBJECTS..];
            let (used, spare) = block[..BLOCK_OBJECTS].split_at_mut(records.len());
            used.copy_from_slice(records);
            used.iter_mut().for_each(|record| record[2][3] = region_texel as f32);
            // A size of zero is never drawn.
            spare.fill(Record::default());
            held.blocks.push(first as f32);
        }
        Ok(held)
    }

    pub fn release(&mut self, held: Held) {
        for first in held.blocks.into_iter().map(|first| first as usize) {
            self.pages[first / PAGE_OBJECTS].free |= 1 << (first % PAGE_OBJECTS / BLOCK_OBJECTS);
        }
    }

    fn take_block(&mut self) -> Option<usize> {
        if self.pages.get(self.current).is_none_or(|page| page.free == 0) {
            let room = |index: usize| self.pages[index].free.count_ones();
            let empty = self.pages.iter().position(|page| page.free == u64::MAX);
            let roomiest = empty.or_else(|| (0..self.pages.len()).max_by_key(|&index| room(index)));
            let can_grow = self.pages.len() < atlas_layer_limit();
            self.current =
                roomiest.filter(|&index| room(index) >= WORTHWHILE_BLOCKS || !can_grow).unwrap_or_else(|| self.grow());
        }
        let page = Some(&mut self.pages[self.current]).filter(|page| page.free != 0)?;
        let block = page.free.trailing_zeros() as usize;
        (page.free, page.is_changed) = (page.free & (page.free - 1), true);
        self.is_changed = true;
        Some(self.current * PAGE_OBJECTS + block * BLOCK_OBJECTS)
    }

    pub fn reserve(&mut self, objects: usize) {
        while self.pages.len() < objects.div_ceil(PAGE_OBJECTS).min(atlas_layer_limit()) {
            self.grow();
        }
    }

    /// Returns the first new page.
    fn grow(&mut self) -> usize {
        let count = self.pages.len();
        let blank = || Page { records: None, free: u64::MAX, is_changed: false };
        self.pages.resize_with((2 * count).max(LEAST_PAGES).min(atlas_layer_limit()), blank);
        (self.texture, self.is_changed) = (None, true);
        count
    }

    /// Returns the texture, if it is a new one.
    pub fn upload(&mut self) -> Option<Gd<Texture2DArray>> {
        if !std::mem::take(&mut self.is_changed) {
            return None;
        }
        if let Some((_, writer)) = &mut self.texture {
            for (layer, page) in self.pages.iter_mut().enumerate() {
                if let (true, Some(records)) = (std::mem::take(&mut page.is_changed), &page.records) {
                    writer.write(layer, records);
                }
            }
            return None;
        }
        let filler = page_image(&blank_records());
        let images = self.pages.iter().map(|page| page.records.as_ref().map_or_else(|| filler.clone(), page_image));
        let mut texture = Texture2DArray::new_gd();
        texture.create_from_images(&images.collect());
        self.pages.iter_mut().for_each(|page| page.is_changed = false);
        self.texture = Some((texture.clone(), Writer::new(texture.get_rid(), &filler)));
        Some(texture)
    }
}
