//! The records of every object round the cameras, in a texture array whose layers are uploaded one by one.

use crate::draw::{atlas_layer_limit, image};
use facett::props::scatter::{Object, Region};
use facett::props::seat::Place;
use facett::{Error, Result, Shape};
use glam::{DVec3, Vec3};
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

type Record = [[f32; 4]; 3];

/// A region that is in the store.
pub struct Held {
    pub centre: DVec3,
    pub radius_m: f64,
    /// From the centre, and the size. Largest first.
    pub spots: Vec<(Vec3, f32)>,
    /// The first record of each of its blocks.
    pub blocks: Vec<u32>,
    /// The size of each block's first object, and of all the least and the most. They spare a frame the cache misses
    /// of searching `spots`.
    block_sizes_m: Vec<f32>,
    pub sizes_m: [f32; 2],
}

impl Held {
    /// How many objects are larger than this, rounded up to the end of a block.
    #[inline]
    pub fn count_above(&self, size_m: f32) -> usize {
        match self.sizes_m {
            [_, most_m] if most_m <= size_m => 0,
            [least_m, _] if least_m > size_m => self.spots.len(),
            _ => {
                (BLOCK_OBJECTS * self.block_sizes_m.partition_point(|&first_m| first_m > size_m)).min(self.spots.len())
            }
        }
    }
}

struct Page {
    /// Empty until the page is first used.
    records: Vec<Record>,
    /// A bit for each block.
    free: u64,
    is_changed: bool,
}

impl Page {
    fn image(&self) -> Gd<Image> {
        image(3 * ROW_OBJECTS, PAGE_OBJECTS / ROW_OBJECTS, Format::RGBAF, bytemuck::cast_slice(&self.records))
    }
}

#[derive(Default)]
pub struct Store {
    pages: Vec<Page>,
    /// The page that is being filled.
    current: usize,
    /// `None` when the pages have outgrown it.
    texture: Option<Gd<Texture2DArray>>,
}

fn record(shape: &Shape, object: &Object, region_texel: usize) -> Record {
    let [u, v, low_bits] = Place::of_lattice(shape, object.lattice).packed();
    let variety = f32::from(object.variant) + (object.random >> 16) as f32 / 65_536.0;
    [
        [u, v, low_bits, object.height_m],
        object.rotation.into(),
        [object.size_m, object.sink_m, variety, region_texel as f32],
    ]
}

impl Store {
    pub fn keep(&mut self, shape: &Shape, region: &Region, region_texel: usize) -> Result<Held> {
        let spot = |object: &Object| ((object.position - region.centre).as_vec3(), object.size_m);
        let mut held = Held {
            centre: region.centre,
            radius_m: region.radius_m,
            spots: region.objects.iter().map(spot).collect(),
            blocks: Vec::with_capacity(region.objects.len().div_ceil(BLOCK_OBJECTS)),
            block_sizes_m: region.objects.iter().step_by(BLOCK_OBJECTS).map(|object| object.size_m).collect(),
            sizes_m: [region.objects.last(), region.objects.first()].map(|end| end.map_or(0.0, |object| object.size_m)),
        };
        for objects in region.objects.chunks(BLOCK_OBJECTS) {
            let Some(first) = self.take_block() else {
                self.release(held);
                let expected = format!("lower, as this graphics driver allows {} texture layers", self.pages.len());
                return Err(Error::invalid("max_objects", "too high", expected));
            };
            let records = &mut self.pages[first / PAGE_OBJECTS].records[first % PAGE_OBJECTS..][..BLOCK_OBJECTS];
            // A size of zero is never drawn.
            records[objects.len()..].fill(Record::default());
            records.iter_mut().zip(objects).for_each(|(slot, object)| *slot = record(shape, object, region_texel));
            held.blocks.push(first as u32);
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
            let roomiest = (0..self.pages.len()).rev().max_by_key(|&index| room(index));
            let can_grow = self.pages.len() < atlas_layer_limit();
            self.current =
                roomiest.filter(|&index| room(index) >= WORTHWHILE_BLOCKS || !can_grow).unwrap_or_else(|| self.grow());
        }
        let page = Some(&mut self.pages[self.current]).filter(|page| page.free != 0)?;
        let block = page.free.trailing_zeros() as usize;
        (page.free, page.is_changed) = (page.free & (page.free - 1), true);
        page.records.resize(PAGE_OBJECTS, Record::default());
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
        let blank = || Page { records: Vec::new(), free: u64::MAX, is_changed: false };
        self.pages.resize_with((2 * count).max(LEAST_PAGES).min(atlas_layer_limit()), blank);
        self.texture = None;
        count
    }

    /// Returns the texture, if it is a new one.
    pub fn upload(&mut self) -> Option<Gd<Texture2DArray>> {
        if let Some(texture) = &mut self.texture {
            for (layer, page) in self.pages.iter_mut().enumerate() {
                if std::mem::take(&mut page.is_changed) {
                    texture.update_layer(&page.image(), layer as i32);
                }
            }
            return None;
        }
        let filler = Page { records: vec![Record::default(); PAGE_OBJECTS], ..*self.pages.first()? }.image();
        let images = self.pages.iter().map(|page| if page.records.is_empty() { filler.clone() } else { page.image() });
        let mut texture = Texture2DArray::new_gd();
        texture.create_from_images(&images.collect());
        self.pages.iter_mut().for_each(|page| page.is_changed = false);
        Some(self.texture.insert(texture).clone())
    }
}
