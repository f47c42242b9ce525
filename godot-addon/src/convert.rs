//! Between Godot's single-precision types and the core's doubles.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use godot::prelude::*;

/// Body axes (+Z north or up) as Godot's (+Y up, -Z north on a plane).
pub const BODY_TO_GODOT: DMat3 = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);

pub fn exact(vector: Vector3) -> DVec3 {
    Vec3::from(vector.to_array()).as_dvec3()
}

pub fn rounded(vector: DVec3) -> Vector3 {
    Vector3::from_array(vector.as_vec3().into())
}

pub fn exact_transform(transform: Transform3D) -> DAffine3 {
    let [x, y, z] = transform.basis.to_cols().map(exact);
    DAffine3::from_cols(x, y, z, exact(transform.origin))
}

pub fn rounded_basis(matrix: DMat3) -> Basis {
    Basis::from_cols(rounded(matrix.x_axis), rounded(matrix.y_axis), rounded(matrix.z_axis))
}

pub fn rounded_transform(transform: DAffine3) -> Transform3D {
    Transform3D::new(rounded_basis(transform.matrix3), rounded(transform.translation))
}

/// The same pose with no scale.
pub fn rigid(transform: DAffine3) -> DAffine3 {
    let (_, rotation, translation) = transform.to_scale_rotation_translation();
    DAffine3::from_rotation_translation(rotation.normalize(), translation)
}
