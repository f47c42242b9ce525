//! A convex volume round the ground of one tile.

use crate::geo::{Shape, TileId};
use glam::DVec3;

/// More than rounding moves a position on the largest body.
const ROUNDING_M: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub struct Hull {
    /// Each is a unit normal, and how far along it the hull reaches from the origin.
    pub(super) faces: [(DVec3, f64); 6],
    /// A ball that holds the ground too.
    pub(super) centre: DVec3,
    pub(super) radius_m: f64,
    /// How much the tile's curve has widened the hull.
    pub(super) bulge_m: f64,
    /// The tile's shorter side, which on an elongated body may be far under its level's.
    pub(super) side_m: f64,
}

impl Hull {
    pub(super) fn new(shape: &Shape, tile: TileId, [low_m, high_m]: [f64; 2]) -> Self {
        let (feet, mut layers) = (shape.nine_feet(tile), [[DVec3::ZERO; 9]; 2]);
        for (k, foot) in feet.iter().enumerate() {
            (layers[0][k], layers[1][k]) = (foot.raised(low_m), foot.raised(high_m));
        }
        let bulge_m = if shape.is_plane() { 0.0 } else { greater(stray_m(&layers[0]), stray_m(&layers[1])) };
        let side = |a: usize, middle: usize, b: usize| {
            let normal = (feet[b].point - feet[a].point).cross(feet[middle].up).normalize();
            normal * normal.dot(feet[a].point + feet[b].point - 2.0 * feet[8 - a].point).signum()
        };
        let normals = [feet[4].up, -feet[4].up, side(0, 3, 6), side(2, 5, 8), side(0, 1, 2), side(6, 7, 8)];
        let (centre, margin_m) = ((layers[0][4] + layers[1][4]) * 0.5, bulge_m + ROUNDING_M);
        let (mut reaches_m, mut squared) = ([f64::NEG_INFINITY; 6], 0.0);
        for point in layers.as_flattened() {
            squared = greater(squared, point.distance_squared(centre));
            for (reach_m, normal) in reaches_m.iter_mut().zip(&normals) {
                *reach_m = greater(*reach_m, point.dot(*normal));
            }
        }
        Self {
            faces: std::array::from_fn(|k| (normals[k], reaches_m[k] + margin_m)),
            centre,
            radius_m: squared.sqrt() + margin_m,
            bulge_m,
            side_m: feet[3].point.distance(feet[5].point).min(feet[1].point.distance(feet[7].point)),
        }
    }

    pub(super) fn up(&self) -> DVec3 {
        self.faces[0].0
    }
}

/// How far the middles of nine points lie from the chords. A smooth surface strays half as far between them.
fn stray_m(points: &[DVec3; 9]) -> f64 {
    let squared = |middle: usize, step: usize| {
        points[middle].distance_squared((points[middle - step] + points[middle + step]) * 0.5)
    };
    (0..3).map(|k| greater(squared(3 * k + 1, 1), squared(k + 3, 3))).fold(0.0, greater).sqrt()
}

// Unlike `f64::max`, this is one instruction.
#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}
