//! Planet-size positions from f32 arithmetic, for hosts that draw one instanced grid.
//!
//! Every vertex is measured from one lattice point under the eye. Its position then depends on its
//! lattice point and height alone, so patches that share it get the same bits, and its error shrinks
//! with its distance. `shaders/facett_vertex.glsl` is the twin of this file.

use super::{PatchMesh, morph_weight};
use crate::geo::{LATTICE_HALF, Shape};
use glam::{DVec3, IVec3, Vec3};

const RADIANS_PER_UNIT: f32 = std::f32::consts::FRAC_PI_4 / LATTICE_HALF as f32;

/// The uniforms of the vertex function, worked out in f64 once a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LatticeAnchor {
    /// The lattice point under the eye.
    pub point: IVec3,
    /// Lattice points are held to this.
    pub limit: IVec3,
    /// The side of a lattice unit on a plane, and 0 on a body.
    pub plane_unit_m: f32,
    pub radii_m: Vec3,
    /// The unit direction of `point`, before it is stretched by the radii.
    pub direction: Vec3,
    /// Turns a change of lattice tangent into a change of `direction`.
    pub tangent_scale: Vec3,
    pub up: Vec3,
    /// Turns a change of `direction` into a change of `up`.
    pub up_scale: Vec3,
    /// A height near the ground under the eye.
    pub height_m: f32,
    /// From the host's origin to `height_m` above `point`.
    pub offset_m: Vec3,
}

impl LatticeAnchor {
    /// Positions come out relative to `origin`, and most precise at `height_m` under `eye`.
    pub fn new(shape: &Shape, eye: DVec3, height_m: f32, origin: DVec3) -> Self {
        let point = shape.lattice_of_foot(&shape.project(eye).0).round().as_ivec3().min(shape.lattice_limit());
        let foot = shape.foot_of_lattice(point);
        let flat = Self {
            point,
            limit: shape.lattice_limit(),
            up: foot.up.as_vec3(),
            height_m,
            offset_m: (foot.raised(height_m.into()) - origin).as_vec3(),
            ..Self::default()
        };
        let Shape::Ellipsoid { radii_m } = *shape else {
            return Self { plane_unit_m: shape.plane_unit_m() as f32, ..flat };
        };
        let tangents = DVec3::from_array([0, 1, 2].map(|axis| shape.unwarp(axis, point[axis])));
        let direction = tangents.normalize();
        Self {
            radii_m: radii_m.as_vec3(),
            direction: direction.as_vec3(),
            tangent_scale: (tangents.map(|t| (1.0 + t * t).sqrt()) / tangents.length()).as_vec3(),
            up_scale: (radii_m * (direction / radii_m).length()).recip().as_vec3(),
            ..flat
        }
    }

    /// The floats as six `vec4`s, for a uniform array.
    pub fn packed(&self) -> [[f32; 4]; 6] {
        [
            self.radii_m.extend(self.plane_unit_m),
            self.direction.extend(0.0),
            self.tangent_scale.extend(0.0),
            self.up.extend(0.0),
            self.up_scale.extend(0.0),
            self.offset_m.extend(self.height_m),
        ]
        .map(Into::into)
    }

    pub fn position(&self, point: IVec3, height_m: f32) -> Vec3 {
        let point = point.min(self.limit);
        let steps = (point - self.point).as_vec3();
        let rise = self.up * (height_m - self.height_m);
        if self.plane_unit_m > 0.0 {
            return steps * self.plane_unit_m + rise + self.offset_m;
        }
        // tan a - tan b = sin(a - b) / (cos a cos b), which never subtracts near-equal numbers.
        let change = sine(steps * RADIANS_PER_UNIT) * self.tangent_scale / cosine(point.as_vec3() * RADIANS_PER_UNIT);
        let turn = unit_change(self.direction, change);
        turn * self.radii_m + unit_change(self.up, turn * self.up_scale) * height_m + rise + self.offset_m
    }

    /// The morphed position of a place in a patch.
    pub fn morphed(&self, mesh: &PatchMesh, cell: [usize; 2], weights: [u16; 4]) -> Vec3 {
        let grid = mesh.tile.grid;
        let place = |tile: &super::Tile, [i, j]: [usize; 2]| {
            self.position(tile.id.lattice_point(i, j, grid.tile_cells()), tile.height_m([i, j]))
        };
        let [low, high] = mesh.sources(cell).map(|source| place(mesh.parent, source));
        let weight = morph_weight(weights, cell, grid);
        place(mesh.tile, mesh.tile_vertex(cell)) * weight + (low + high) * 0.5 * (1.0 - weight)
    }
}

/// `normalize(unit + change) - unit`, precise however small the change is.
fn unit_change(unit: Vec3, change: Vec3) -> Vec3 {
    let growth = change.dot(2.0 * unit + change);
    let length = (1.0 + growth).sqrt();
    (change - unit * (growth / (1.0 + length))) / length
}

// Taylor series, because a GPU's own sine is coarse near zero.
fn sine(x: Vec3) -> Vec3 {
    let s = x * x;
    x * (1.0 - s / 6.0 * (1.0 - s / 20.0 * (1.0 - s / 42.0 * (1.0 - s / 72.0 * (1.0 - s / 110.0)))))
}

fn cosine(x: Vec3) -> Vec3 {
    let s = x * x;
    1.0 - s / 2.0 * (1.0 - s / 12.0 * (1.0 - s / 30.0 * (1.0 - s / 56.0)))
}
