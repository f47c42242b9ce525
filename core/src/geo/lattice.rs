//! The integer lattice on the cube's surface, and the quadtree over it.
//!
//! The face on axis `a` has u = axis `a + 1` and v = axis `a + 2`, for both signs, so two faces run
//! the same way along every cube edge. A plane is a corner of the +Z face.

use crate::{Error, Result};
use glam::IVec3;

/// Lattice coordinates run from minus this to plus this.
pub const LATTICE_HALF: i32 = 1 << 29;

/// The deepest level whose shading samples are still lattice points on the largest grid.
pub const MAX_LEVEL: u8 = 23;

/// One node of the quadtree. `x` and `y` count tiles along the face's u and v.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileId {
    pub level: u8,
    /// +X, -X, +Y, -Y, +Z, -Z in that order.
    pub face: u8,
    pub x: u32,
    pub y: u32,
}

impl TileId {
    pub fn root(face: u8) -> Self {
        Self { level: 0, face, x: 0, y: 0 }
    }

    /// The tile of `level` that holds a lattice point of the cube's surface.
    pub fn containing(point: IVec3, level: u8) -> Self {
        let axis = point.abs().max_position();
        let index = |axis: usize| {
            let from_edge = (point[axis % 3] + LATTICE_HALF).min(2 * LATTICE_HALF - 1);
            from_edge as u32 >> (30 - level)
        };
        Self { level, face: 2 * axis as u8 + u8::from(point[axis] < 0), x: index(axis + 1), y: index(axis + 2) }
    }

    /// A number that no other tile has.
    #[inline]
    pub fn key(self) -> u64 {
        u64::from(self.level) << 56 | u64::from(self.face) << 52 | u64::from(self.y) << 26 | u64::from(self.x)
    }

    /// The inverse of `key`, for the addresses of tiles and of their patches.
    pub fn from_key(key: u64) -> Option<Self> {
        let index = |shift: u32| (key >> shift) as u32 & ((1 << 26) - 1);
        let id = Self { level: (key >> 56) as u8, face: (key >> 52) as u8 & 15, x: index(0), y: index(26) };
        (id.level <= MAX_LEVEL + 1 && id.face < 6 && (id.x | id.y) >> id.level == 0).then_some(id)
    }

    /// Bit 0 of `quadrant` is the upper half in u, and bit 1 in v.
    #[inline]
    pub fn child(self, quadrant: usize) -> Self {
        Self {
            level: self.level + 1,
            face: self.face,
            x: 2 * self.x + (quadrant as u32 & 1),
            y: 2 * self.y + (quadrant as u32 >> 1),
        }
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self { level: self.level.checked_sub(1)?, face: self.face, x: self.x / 2, y: self.y / 2 })
    }

    /// Which quadrant of its parent this tile is.
    pub fn quadrant(self) -> usize {
        (self.x & 1 | (self.y & 1) << 1) as usize
    }

    /// Whether u, v and up are left-handed here, so that triangles must be mirrored.
    pub fn is_mirrored(self) -> bool {
        self.face & 1 == 1
    }

    /// The body axes along u, v and the face's normal.
    pub fn axes(self) -> [usize; 3] {
        let normal = usize::from(self.face / 2);
        [(normal + 1) % 3, (normal + 2) % 3, normal]
    }

    /// The side in lattice units.
    pub fn span(self) -> i32 {
        (2 * LATTICE_HALF) >> self.level
    }

    /// Point `(i, j)` of a grid of `steps` cells a side over the tile.
    pub fn lattice_point(self, i: usize, j: usize, steps: usize) -> IVec3 {
        let step = self.span() / steps as i32;
        let [u, v, normal] = self.axes();
        let mut point = IVec3::ZERO;
        point[u] = self.x as i32 * self.span() - LATTICE_HALF + i as i32 * step;
        point[v] = self.y as i32 * self.span() - LATTICE_HALF + j as i32 * step;
        point[normal] = if self.is_mirrored() { -LATTICE_HALF } else { LATTICE_HALF };
        point
    }

    /// The tile one step away on the cube. There is none diagonally across a cube corner.
    pub(super) fn step_on_cube(self, du: i32, dv: i32) -> Option<Self> {
        let [u, v, normal] = self.axes();
        let mut centre = self.lattice_point(1, 1, 2);
        centre[u] += du * self.span();
        centre[v] += dv * self.span();
        match (centre[u].abs() > LATTICE_HALF, centre[v].abs() > LATTICE_HALF) {
            (true, true) => return None,
            (false, false) => {}
            _ => centre[normal] -= centre[normal].signum() * self.span() / 2,
        }
        let half = IVec3::splat(LATTICE_HALF);
        Some(Self::containing(centre.clamp(-half, half), self.level))
    }
}

/// The constant grid that every tile carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    cells: usize,
}

impl Default for Grid {
    fn default() -> Self {
        Self { cells: 32 }
    }
}

impl Grid {
    pub fn new(tile_cells: u32) -> Result<Self> {
        if ![16, 32, 64].contains(&tile_cells) {
            return Err(Error::invalid("tile_cells", tile_cells, "16, 32 or 64 (default 32)"));
        }
        Ok(Self { cells: tile_cells as usize })
    }

    /// Mesh cells along a tile's side.
    pub fn tile_cells(self) -> usize {
        self.cells
    }

    /// Mesh cells along a patch's side.
    pub fn patch_cells(self) -> usize {
        self.cells / 2
    }

    /// Shading cells along a tile's side.
    pub fn shading_cells(self) -> usize {
        self.cells * 2
    }
}
