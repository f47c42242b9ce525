//! What a selection consists of.

use crate::growable::Growable;
use facett::{Patch, Selection, TileId};

/// The morph weight at which a patch shows its own tile in full. At 0 it shows the parent.
pub const FACETT_FULL_WEIGHT: u16 = 16384;
const _: () = assert!(FACETT_FULL_WEIGHT == facett::tile::FULL_WEIGHT);

/// A node of the quadtree. This struct will not grow.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettTileAddress {
    /// 0 to 5: +X, -X, +Y, -Y, +Z, -Z. On the face of axis a, u is axis (a + 1) % 3 and v is axis
    /// (a + 2) % 3. A plane lies on face 4.
    pub face: u32,
    /// A face has 2^level tiles a side.
    pub level: u32,
    /// Tiles along u.
    pub x: u32,
    /// Tiles along v.
    pub y: u32,
}

impl From<TileId> for FacettTileAddress {
    #[inline]
    fn from(id: TileId) -> Self {
        Self { face: id.face.into(), level: id.level.into(), x: id.x, y: id.y }
    }
}

/// One quadrant of a tile, to draw.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettPatch {
    /// The same for the same ground in every frame.
    pub id: u64,
    pub tile: FacettTileAddress,
    /// Bit 0 is the upper half of the tile in u, and bit 1 in v.
    pub quadrant: u32,
    /// 0 for a patch that is out of view, and kept only to cast shadows.
    pub is_visible: u32,
    /// Where the tile is in the atlas.
    pub slot: u32,
    /// Where the tile that it morphs to is.
    pub parent_slot: u32,
    /// The morph at the four corners, numbered like quadrants. See DRAWING.
    pub weights: [u16; 4],
    /// The position that the patch's vertices are measured from.
    pub anchor: [f64; 3],
    /// With `radius_m`, a ball that holds the patch at any morph.
    pub centre: [f64; 3],
    pub radius_m: f64,
    /// Bounds on the patch's ground and the water over it: low, then high.
    pub heights_m: [f32; 2],
    /// Whether water shows on the patch at some morph. See WATER.
    pub has_water: u32,
    /// Always 0.
    pub reserved: u32,
}

unsafe impl Growable for FacettPatch {}

impl From<&Patch> for FacettPatch {
    #[inline]
    fn from(patch: &Patch) -> Self {
        Self {
            id: patch.id(),
            tile: patch.tile.into(),
            quadrant: patch.quadrant.into(),
            is_visible: patch.is_visible.into(),
            slot: patch.slot,
            parent_slot: patch.parent_slot,
            weights: patch.weights,
            anchor: patch.anchor.into(),
            centre: patch.centre.into(),
            radius_m: patch.radius_m,
            heights_m: patch.heights_m,
            has_water: patch.has_water.into(),
            reserved: 0,
        }
    }
}

/// The origin and counters that go with a list of patches.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettSelection {
    pub struct_size: u32,
    /// A budget has made the ground coarser than the options ask.
    pub is_coarsened: u32,
    /// A position near the first eye. Each `anchor - origin` is exact as a float.
    pub origin: [f64; 3],
    /// The side of a cell at `level`.
    pub finest_cell_m: f64,
    /// Those of the visible patches.
    pub triangles: u64,
    pub visible_patches: u32,
    pub shadow_patches: u32,
    /// Patches dropped by the frustum or the horizon.
    pub culled: u32,
    /// Tiles whose demand was weighed.
    pub visited: u32,
    /// The deepest that shows.
    pub level: u32,
    /// Always 0.
    pub reserved: u32,
}

unsafe impl Growable for FacettSelection {}

impl From<&Selection> for FacettSelection {
    fn from(Selection { origin, stats, .. }: &Selection) -> Self {
        Self {
            struct_size: size_of::<Self>() as u32,
            is_coarsened: stats.is_coarsened.into(),
            origin: origin.to_array(),
            finest_cell_m: stats.finest_cell_m,
            triangles: stats.triangles,
            visible_patches: stats.patches,
            shadow_patches: stats.shadow_patches,
            culled: stats.culled,
            visited: stats.visited,
            level: stats.level.into(),
            reserved: 0,
        }
    }
}
