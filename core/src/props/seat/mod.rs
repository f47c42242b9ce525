//! The height of the ground as one frame draws it: at that frame's level, and part-way through its morph.
//!
//! [`Seats`] is a small table of a selection's patches. A host uploads it when the selection changes, and
//! `shaders/facett_seat.glsl` then stands any vertex on the drawn triangles. This module is that file's twin.
//!
//! Heights are interpolated across a triangle, so on a round body they lie above it by up to `Shape::sag_m`.

mod place;
mod triangle;

pub use place::Place;

use crate::geo::{Grid, Shape, TileId};
use crate::select::{Patch, Slot};
use crate::tile::Tile;
use triangle::DrawnPatch;

/// A node has a texel for each of its four rows, and so spans two levels.
const NODE_TEXELS: usize = 4;
const FIRST_ROOT: usize = 1;

/// Which patch is drawn at each place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seats {
    /// A header, six roots, and then nodes and patches. A node's entry is zero for nothing, a node's first texel, or
    /// minus a patch's. Every value is a whole number below 2^24.
    texels: Vec<[f32; 4]>,
}

impl Seats {
    /// Replaces the table with one for these patches, which must not overlap.
    pub fn fill(&mut self, shape: &Shape, grid: Grid, patches: &[Patch]) {
        let [u, v, low_bits] = Place::limit(shape).packed();
        self.texels.clear();
        self.texels.push([u, v, low_bits, grid.tile_cells() as f32]);
        self.texels.resize(FIRST_ROOT + 6 * NODE_TEXELS, [0.0; 4]);
        // Neighbours come together, so most patches go in the same node as the last.
        let mut last = None;
        for patch in patches {
            let address = patch.address();
            let (own_levels, side) = if address.level & 1 == 1 { (1, 2) } else { (2, 1) };
            let above = TileId {
                level: address.level - own_levels,
                x: address.x >> own_levels,
                y: address.y >> own_levels,
                ..address
            };
            let node = last.filter(|&(id, _)| id == above).map_or_else(|| self.node_of(above), |(_, node)| node);
            last = Some((above, node));
            let (entry, [x, y]) =
                (-(self.texels.len() as f32), [address.x, address.y].map(|k| (k as usize * side) & 3));
            self.texels[node + y..][..side].iter_mut().for_each(|row| row[x..x + side].fill(entry));
            self.texels.push([patch.slot as f32, patch.parent_slot as f32, patch.tile.level.into(), 0.0]);
            self.texels.push(patch.weights.map(f32::from));
        }
    }

    /// The node for a tile of an even level, made along with those above it if need be.
    fn node_of(&mut self, tile: TileId) -> usize {
        let mut node = FIRST_ROOT + NODE_TEXELS * usize::from(tile.face);
        for shift in (0..tile.level / 2).rev().map(|step| 2 * step) {
            let (end, [x, y]) = (self.texels.len(), [tile.x, tile.y].map(|k| (k >> shift) as usize & 3));
            if self.texels[node + y][x] <= 0.0 {
                self.texels[node + y][x] = end as f32;
                self.texels.resize(end + NODE_TEXELS, [0.0; 4]);
            }
            node = self.texels[node + y][x] as usize;
        }
        node
    }

    /// What `facett_seat_texel` reads. Upload it as 32-bit floats.
    pub fn texels(&self) -> &[[f32; 4]] {
        &self.texels
    }

    /// The drawn ground's height, or `None` where no patch is drawn. `tile` gives the tile in a slot.
    pub fn height_m<'a>(&self, place: Place, tile: impl Fn(Slot) -> Option<&'a Tile>) -> Option<f32> {
        let record = self.patch_at(place)?;
        let ([slot, parent_slot, ..], [u, v, low_bits, _]) = (self.texels[record], self.texels[0]);
        let patch = DrawnPatch {
            tile: tile(slot as Slot)?,
            parent: tile(parent_slot as Slot)?,
            weights: self.texels[record + 1].map(|weight| weight as u16),
        };
        patch.height_m(place, Place::unpacked([u, v, low_bits]))
    }

    fn patch_at(&self, place: Place) -> Option<usize> {
        let mut node = FIRST_ROOT + NODE_TEXELS * usize::from(place.face);
        for shift in (3..15).rev().map(|step| 2 * step) {
            let [x, y] = place.along.map(|k| (k >> shift) as usize & 3);
            let entry = self.texels.get(node + y)?[x];
            if entry <= 0.0 {
                return (entry < 0.0).then_some(-entry as usize);
            }
            node = entry as usize;
        }
        None
    }
}
