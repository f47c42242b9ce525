//! Copies of the grid that a patch is drawn with.

use super::{Appearance, IDENTITY};
use facett::Grid;
use facett::tile::patch_indices;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, MultiMesh, RenderingServer, ShaderMaterial};
use godot::obj::EngineEnum;
use godot::prelude::*;

/// Their transforms are all the identity, as the shader places them.
pub struct Instances {
    instance: Rid,
    multimesh: Gd<MultiMesh>,
    capacity: usize,
}

impl Instances {
    /// `list` goes into every vertex's z, and tells the shader which patches these are.
    pub fn new(scenario: Rid, grid: Grid, list: f32, material: &Gd<ShaderMaterial>) -> Self {
        let side = grid.patch_cells() + 1;
        let vertices: PackedVector3Array =
            (0..side * side).map(|k| Vector3::new((k % side) as f32, (k / side) as f32, list)).collect();
        // Godot's front faces are clockwise.
        let indices: PackedInt32Array = patch_indices(grid)
            .chunks(3)
            .flat_map(|corners| [corners[0], corners[2], corners[1]])
            .map(i32::from)
            .collect();
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        arrays.set(ArrayType::VERTEX.ord() as usize, &vertices.to_variant());
        arrays.set(ArrayType::INDEX.ord() as usize, &indices.to_variant());
        let mut mesh = ArrayMesh::new_gd();
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        mesh.surface_set_material(0, material);

        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_mesh(&mesh);
        // The core has culled already, and Godot must not: the ground may lie past the far plane.
        multimesh.set_custom_aabb(Aabb::new(Vector3::splat(-1e9), Vector3::splat(2e9)));
        let instance = RenderingServer::singleton().instance_create2(multimesh.get_rid(), scenario);
        Self { instance, multimesh, capacity: 0 }
    }

    pub fn show(&mut self, appearance: &Appearance, is_visible: bool, shadows: ShadowCastingSetting) {
        let mut server = RenderingServer::singleton();
        server.instance_set_visible(self.instance, is_visible);
        server.instance_set_layer_mask(self.instance, appearance.layers);
        server.instance_geometry_set_cast_shadows_setting(self.instance, shadows);
    }

    pub fn set_count(&mut self, count: usize) {
        if count > self.capacity {
            self.capacity = count.next_power_of_two().max(2048);
            self.multimesh.set_instance_count(self.capacity as i32);
            self.multimesh.set_buffer(&PackedFloat32Array::from(IDENTITY.repeat(self.capacity)));
        }
        self.multimesh.set_visible_instance_count(count as i32);
    }
}

impl Drop for Instances {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}
