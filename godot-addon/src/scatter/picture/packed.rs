//! A region in the form that the store takes. Any thread may make one.

use super::store::BLOCK_OBJECTS;
use facett::Shape;
use facett::props::scatter::{Object, Region};
use facett::props::seat::Place;
use glam::{DVec3, Vec3};
use std::sync::Arc;

/// As `scatter.gdshaderinc` reads it. The store fills in the last number, which is the region's texel.
pub type Record = [[f32; 4]; 3];

pub struct Packed {
    pub rule: usize,
    pub records: Vec<Record>,
    pub spread: Spread,
}

/// Where a region's objects are, and how large.
#[derive(Clone)]
pub struct Spread {
    pub centre: DVec3,
    pub radius_m: f64,
    /// From the centre, and the size. Largest first.
    pub spots: Arc<[(Vec3, f32)]>,
    /// The size of each block's first object, and of all the least and the most. They spare a frame the cache misses
    /// of searching `spots`.
    block_sizes_m: Arc<[f32]>,
    pub sizes_m: [f32; 2],
}

impl Packed {
    pub fn new(shape: &Shape, region: &Region) -> Self {
        let Region { rule, ref objects, centre, radius_m, .. } = *region;
        let spread = Spread {
            centre,
            radius_m,
            spots: objects.iter().map(|object| ((object.position - centre).as_vec3(), object.size_m)).collect(),
            block_sizes_m: objects.iter().step_by(BLOCK_OBJECTS).map(|object| object.size_m).collect(),
            sizes_m: [objects.last(), objects.first()].map(|end| end.map_or(0.0, |object| object.size_m)),
        };
        Self { rule, records: objects.iter().map(|object| record(shape, object)).collect(), spread }
    }
}

fn record(shape: &Shape, object: &Object) -> Record {
    let [u, v, low_bits] = Place::of_lattice(shape, object.lattice).packed();
    let variety = f32::from(object.variant) + (object.random >> 16) as f32 / 65_536.0;
    [[u, v, low_bits, object.height_m], object.rotation.into(), [object.size_m, object.sink_m, variety, 0.0]]
}

impl Spread {
    /// How many objects are larger than this, rounded up to the end of a block.
    #[inline]
    pub fn count_above(&self, size_m: f32) -> usize {
        match self.sizes_m {
            [_, most_m] if most_m <= size_m => 0,
            [least_m, _] if least_m > size_m => self.spots.len(),
            _ => {
                // Counting reads in order, which is quicker than a search of so few when none is in the cache.
                let blocks = self.block_sizes_m.iter().filter(|&&first_m| first_m > size_m).count();
                (BLOCK_OBJECTS * blocks).min(self.spots.len())
            }
        }
    }
}
