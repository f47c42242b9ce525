//! A static body with one shape in the physics server.

use crate::convert::{rigid, rounded_transform};
use glam::{DAffine3, DMat3, DVec3};
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::classes::{PhysicsMaterial, PhysicsServer3D};
use godot::prelude::*;

/// What a body's inspector would set.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Surface {
    layer: u32,
    mask: u32,
    friction: f32,
    bounce: f32,
}

impl Surface {
    pub fn new(layer: u32, mask: u32, material: Option<&Gd<PhysicsMaterial>>) -> Self {
        // The server takes "rough" and "absorbent" as signs.
        let signed = |value: f32, is_negative: bool| if is_negative { -value } else { value };
        let (friction, bounce) = material.map_or((1.0, 0.0), |material| {
            (
                signed(material.get_friction(), material.is_rough()),
                signed(material.get_bounce(), material.is_absorbent()),
            )
        });
        Self { layer, mask, friction, bounce }
    }
}

/// Where a ground is. Its scale goes into the vertices, as physics engines want bodies with none.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Placement {
    pub body_to_scene: DAffine3,
    rotation: DMat3,
    pub stretch: DMat3,
}

impl Placement {
    pub fn new(body_to_scene: DAffine3) -> Self {
        let rotation = rigid(body_to_scene).matrix3;
        let stretch = rotation.transpose() * body_to_scene.matrix3;
        // With no scale, the server gets the same bits on every machine.
        let stretch = if is_alike(&stretch, &DMat3::IDENTITY) { DMat3::IDENTITY } else { stretch };
        Self { body_to_scene, rotation, stretch }
    }

    pub fn has_scale_of(&self, other: &Self) -> bool {
        is_alike(&self.stretch, &other.stretch)
    }
}

fn is_alike(a: &DMat3, b: &DMat3) -> bool {
    a.abs_diff_eq(*b, 1e-5 * a.x_axis.length())
}

pub struct Fixture {
    pub body: Rid,
    pub shape: Rid,
    /// Body-fixed. The shape is measured from here, along the ground's own axes.
    origin: DVec3,
}

impl Fixture {
    /// It takes over the shape, and is in no space yet. Hits on it report `owner`.
    pub fn new(shape: Rid, origin: DVec3, owner: InstanceId) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let body = server.body_create();
        server.body_set_mode(body, BodyMode::STATIC);
        server.body_attach_object_instance_id(body, owner.to_i64() as u64);
        Self { body, shape, origin }
    }

    /// Once the shape has its data.
    pub fn enter(&self, space: Rid, placement: &Placement, surface: Surface) {
        let mut server = PhysicsServer3D::singleton();
        self.place(placement);
        self.coat(surface);
        server.body_add_shape(self.body, self.shape);
        // Last, because Jolt builds the shape again for each change to a body that is in a space.
        server.body_set_space(self.body, space);
    }

    /// For a concave shape. The triangles run anticlockwise.
    pub fn set_faces(&self, vertices: &[Vector3], indices: &[u16]) {
        // Godot's front faces are clockwise.
        let corners = indices.chunks_exact(3).flat_map(|triangle| [triangle[0], triangle[2], triangle[1]]);
        let faces: Vec<Vector3> = corners.map(|index| vertices[usize::from(index)]).collect();
        let data = vdict! { "faces" => &PackedVector3Array::from(faces), "backface_collision" => false };
        PhysicsServer3D::singleton().shape_set_data(self.shape, &data.to_variant());
    }

    pub fn place(&self, placement: &Placement) {
        let origin = placement.body_to_scene.transform_point3(self.origin);
        let pose = rounded_transform(DAffine3::from_mat3_translation(placement.rotation, origin));
        PhysicsServer3D::singleton().body_set_state(self.body, BodyState::TRANSFORM, &pose.to_variant());
    }

    pub fn coat(&self, surface: Surface) {
        let mut server = PhysicsServer3D::singleton();
        server.body_set_collision_layer(self.body, surface.layer);
        server.body_set_collision_mask(self.body, surface.mask);
        server.body_set_param(self.body, BodyParameter::FRICTION, &surface.friction.to_variant());
        server.body_set_param(self.body, BodyParameter::BOUNCE, &surface.bounce.to_variant());
    }
}

impl Drop for Fixture {
    fn drop(&mut self) {
        let mut server = PhysicsServer3D::singleton();
        server.free_rid(self.body);
        server.free_rid(self.shape);
    }
}
