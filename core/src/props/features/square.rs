//! The ground that a node of the quadtree covers, and the order of places along that tree.

use super::boxes::Bounds;
use crate::geo::{Ball, Foot, LATTICE_HALF, Shape, TileId};
use glam::{DVec2, DVec3, IVec3};
use std::f64::consts::FRAC_PI_4;
use std::ops::Range;

/// The level whose tiles are one lattice unit wide.
const KEY_LEVEL: u8 = 30;

/// The foot at a point of the datum surface, or straight under or over it from the centre.
pub fn foot_at(shape: &Shape, point: DVec3) -> Foot {
    match *shape {
        Shape::Ellipsoid { radii_m } => shape.foot_of_unwarped(point / radii_m),
        Shape::Plane { .. } => shape.foot_of_unwarped(point.with_z(0.0)),
    }
}

pub fn lattice_at(shape: &Shape, foot: &Foot) -> IVec3 {
    shape.lattice_of_foot(foot).round().as_ivec3().clamp(IVec3::splat(-LATTICE_HALF), shape.lattice_limit())
}

/// A place's position along the Z-order curve, on which each tile is one run.
pub fn key_at(shape: &Shape, point: DVec3) -> u64 {
    keys_of(shape.tile_at(lattice_at(shape, &Foot { point, up: DVec3::Z }), KEY_LEVEL)).start
}

pub fn keys_of(tile: TileId) -> Range<u64> {
    let spread = |index: u32| {
        let masks = [0xffff_0000_ffff, 0x00ff_00ff_00ff_00ff, 0x0f0f_0f0f_0f0f_0f0f, u64::MAX / 5, u64::MAX / 3];
        [16, 8, 4, 2, 1].into_iter().zip(masks).fold(u64::from(index), |bits, (by, mask)| (bits | bits << by) & mask)
    };
    let start = u64::from(tile.face) << (2 * KEY_LEVEL) | (spread(tile.x) | spread(tile.y) << 1) << key_bits(tile);
    start..start + (1 << key_bits(tile))
}

/// How many low bits of a key vary within a tile.
pub fn key_bits(tile: TileId) -> u32 {
    2 * u32::from(KEY_LEVEL - tile.level)
}

/// A tile's four sides are planes: through the body's centre, or upright on a flat world.
#[derive(Clone, Debug)]
pub struct Square {
    pub shape: Shape,
    pub tile: TileId,
    pub size_m: f64,
    pub ball: Ball,
    /// Outward unit normals and offsets, for the two ends of u and then of v.
    sides: [(DVec3, f64); 4],
}

impl Square {
    pub fn new(shape: &Shape, tile: TileId) -> Self {
        let (axes, facing) = (tile.axes(), if tile.is_mirrored() { -1.0 } else { 1.0 });
        let sides = std::array::from_fn(|side| {
            let (axis, end) = (axes[side / 2], side % 2);
            let (at, outward) = (shape.unwarp(axis, tile.lattice_point(end, end, 1)[axis]), [-1.0, 1.0][end]);
            match *shape {
                Shape::Plane { .. } => (DVec3::AXES[axis] * outward, at * outward),
                Shape::Ellipsoid { radii_m } => {
                    (((DVec3::AXES[axis] - DVec3::AXES[axes[2]] * (at * facing)) / radii_m).normalize() * outward, 0.0)
                }
            }
        });
        Self { shape: *shape, tile, size_m: shape.cell_m(tile.level, 1), ball: Ball::of_tile(shape, tile), sides }
    }

    fn outside_m(&self, point: DVec3) -> [f64; 4] {
        self.sides.map(|(normal, offset)| normal.dot(point) - offset)
    }

    /// About how far a position is to the side of the square. It is 0 over it.
    pub fn aside_m(&self, position: DVec3) -> f64 {
        let [a, b, c, d] = self.outside_m(position);
        DVec2::new(a.max(b), c.max(d)).max(DVec2::ZERO).length()
    }

    pub fn may_meet(&self, bounds: &Bounds, margin_m: f64) -> bool {
        self.sides.iter().all(|&(normal, offset)| {
            normal.dot(DVec3::select(normal.cmpgt(DVec3::ZERO), bounds.least, bounds.most)) - offset <= margin_m
        })
    }

    /// The shares of the way from `from` to `to` between which it is within `margin_m` of the square.
    pub fn span_of(&self, from: DVec3, to: DVec3, margin_m: f64) -> Option<[f64; 2]> {
        let [mut first, mut last] = [0.0_f64, 1.0_f64];
        for (a, b) in self.outside_m(from).into_iter().zip(self.outside_m(to)) {
            match (a > margin_m, b > margin_m) {
                (true, true) => return None,
                (true, false) => first = first.max((margin_m - a) / (b - a)),
                (false, true) => last = last.min((margin_m - a) / (b - a)),
                (false, false) => {}
            }
        }
        (first < last).then_some([first, last])
    }

    /// From 0 to 1 along u and v across the tile. It runs on smoothly past the edge of the cube's face.
    pub fn share_of(&self, point: DVec3) -> DVec2 {
        let [u, v, normal] = self.tile.axes();
        let lattice = match self.shape {
            Shape::Plane { .. } => self.shape.lattice_of_foot(&Foot { point, up: DVec3::Z }).truncate(),
            Shape::Ellipsoid { radii_m } => {
                let direction = point / radii_m;
                let out = if self.tile.is_mirrored() { -direction[normal] } else { direction[normal] };
                DVec2::new(direction[u], direction[v]).map(|along| libm::atan2(along, out))
                    * (f64::from(LATTICE_HALF) / FRAC_PI_4)
            }
        };
        self.share_of_lattice(lattice)
    }

    /// Where a flat world ends, or else 1.
    pub fn last_share(&self) -> DVec2 {
        self.share_of_lattice(self.shape.lattice_limit().truncate().as_dvec2()).min(DVec2::ONE)
    }

    fn share_of_lattice(&self, lattice: DVec2) -> DVec2 {
        (lattice + f64::from(LATTICE_HALF)) / f64::from(self.tile.span())
            - DVec2::new(self.tile.x.into(), self.tile.y.into())
    }

    pub fn lattice_at(&self, share: DVec2) -> IVec3 {
        let ([u, v, _], mut point) = (self.tile.axes(), self.tile.lattice_point(0, 0, 1));
        let steps = (share * f64::from(self.tile.span()) + 0.5).as_ivec2();
        point[u] += steps.x;
        point[v] += steps.y;
        point
    }
}
