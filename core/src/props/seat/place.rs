//! A lattice point in the form that a shader can be given.

use crate::geo::{Foot, LATTICE_HALF, Shape, TileId};
use glam::IVec3;

/// The level whose tiles are one lattice unit wide.
pub(super) const UNIT_LEVEL: u8 = 30;

/// A lattice point of the surface, on one face. A unit is 9 mm on an Earth-size body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub(super) face: u8,
    /// Units from the face's corner along its u and v.
    pub(super) along: [u32; 2],
}

impl Place {
    pub fn of_lattice(shape: &Shape, point: IVec3) -> Self {
        let TileId { face, x, y, .. } = shape.tile_at(point, UNIT_LEVEL);
        Self { face, along: [x, y] }
    }

    pub fn of_foot(shape: &Shape, foot: &Foot) -> Self {
        Self::of_lattice(shape, shape.lattice_of_foot(foot).round().as_ivec3())
    }

    /// The far corner of every face, where a plane's vertices stop.
    pub(super) fn limit(shape: &Shape) -> Self {
        let limit = shape.lattice_limit() + LATTICE_HALF;
        Self { face: 0, along: [limit.x as u32, limit.y as u32] }
    }

    pub fn lattice_point(self) -> IVec3 {
        TileId { level: UNIT_LEVEL, face: self.face, x: self.along[0], y: self.along[1] }.lattice_point(0, 0, 1)
    }

    /// Three whole numbers that 32-bit floats hold exactly, for `facett_unpack_place`.
    pub fn packed(self) -> [f32; 3] {
        let [u, v] = self.along;
        [u >> 10, v >> 10, u & 1023 | (v & 1023) << 10 | u32::from(self.face) << 20].map(|bits| bits as f32)
    }

    pub(super) fn unpacked(floats: [f32; 3]) -> Self {
        let [u, v, low] = floats.map(|bits| bits as u32);
        Self { face: (low >> 20) as u8, along: [u << 10 | low & 1023, v << 10 | low >> 10 & 1023] }
    }
}
