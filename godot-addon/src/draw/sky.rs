//! A mesh that fills the screen with one layer of the sky.

use super::IDENTITY;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, MultiMesh, RenderingServer, Shader, ShaderMaterial};
use godot::obj::EngineEnum;
use godot::prelude::*;
use std::collections::HashMap;

/// `dome.gdshaderinc` has the same two numbers.
const DOME_COLUMNS: i32 = 48;
const DOME_ROWS: i32 = 96;

/// The order of drawing, before anything else that is transparent.
#[derive(Clone, Copy)]
pub enum Layer {
    Space = -128,
    Galaxy,
    Stars,
    Sun,
    /// The furthest body. Each nearer one takes the next number.
    Bodies,
    FarAir = -108,
    NearAir,
}

impl Layer {
    pub const MOST_BODIES: usize = (Self::FarAir as isize - Self::Bodies as isize) as usize;
}

pub struct SkyPass {
    instance: Rid,
    mesh: Gd<ArrayMesh>,
    copies: Option<Gd<MultiMesh>>,
    /// Making a `StringName` costs more than setting the uniform.
    names: HashMap<String, StringName>,
    pub material: Gd<ShaderMaterial>,
}

pub fn built_in_shader(name: &str) -> Gd<Shader> {
    super::shaders::Features::default().built_in(name)
}

impl SkyPass {
    /// One triangle.
    pub fn new(shader: &Gd<Shader>, layer: Layer, scenario: Rid) -> Self {
        let corners = [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)].map(|(x, y)| Vector3::new(x, y, 0.0));
        Self::with_mesh(shader, layer, scenario, corners.into(), [0, 1, 2].into())
    }

    /// A grid, for a shader built on `dome.gdshaderinc`.
    pub fn dome(shader: &Gd<Shader>, layer: Layer, scenario: Rid) -> Self {
        let side = DOME_COLUMNS + 1;
        let vertices = (0..side * (DOME_ROWS + 1)).map(|k| Vector3::new((k % side) as f32, (k / side) as f32, 0.0));
        let cells = (0..side * DOME_ROWS).filter(|k| k % side < DOME_COLUMNS);
        let indices = cells.flat_map(|k| [k, k + 1, k + side, k + side, k + 1, k + side + 1]);
        Self::with_mesh(shader, layer, scenario, vertices.collect(), indices.collect())
    }

    fn with_mesh(
        shader: &Gd<Shader>,
        layer: Layer,
        scenario: Rid,
        vertices: PackedVector3Array,
        indices: PackedInt32Array,
    ) -> Self {
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(shader);
        material.set_shader_parameter("is_backdrop", &matches!(layer, Layer::Space).to_variant());
        material.set_render_priority(layer as i32);

        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        arrays.set(ArrayType::VERTEX.ord() as usize, &vertices.to_variant());
        arrays.set(ArrayType::INDEX.ord() as usize, &indices.to_variant());
        let mut mesh = ArrayMesh::new_gd();
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        mesh.surface_set_material(0, &material);
        mesh.set_custom_aabb(Aabb::new(Vector3::splat(-1e9), Vector3::splat(2e9)));

        let mut server = RenderingServer::singleton();
        let instance = server.instance_create2(mesh.get_rid(), scenario);
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        Self { instance, mesh, copies: None, names: HashMap::new(), material }
    }

    /// With up to `capacity` copies of the triangle, which the shader places. None shows at first.
    pub fn repeated(shader: &Gd<Shader>, layer: Layer, scenario: Rid, capacity: usize) -> Self {
        let (mut pass, mut copies) = (Self::new(shader, layer, scenario), MultiMesh::new_gd());
        copies.set_transform_format(TransformFormat::TRANSFORM_3D);
        copies.set_mesh(&pass.mesh);
        copies.set_custom_aabb(pass.mesh.get_custom_aabb());
        copies.set_instance_count(capacity as i32);
        copies.set_buffer(&PackedFloat32Array::from(IDENTITY.repeat(capacity)));
        copies.set_visible_instance_count(0);
        RenderingServer::singleton().instance_set_base(pass.instance, copies.get_rid());
        pass.copies = Some(copies);
        pass
    }

    pub fn set_count(&mut self, count: usize) {
        self.copies.iter_mut().for_each(|copies| copies.set_visible_instance_count(count as i32));
    }

    pub fn set(&mut self, name: &str, value: impl ToGodot) {
        if !self.names.contains_key(name) {
            self.names.insert(name.into(), name.into());
        }
        self.material.set_shader_parameter(&self.names[name], &value.to_variant());
    }

    pub fn show(&self, is_visible: bool, layers: u32) {
        let mut server = RenderingServer::singleton();
        server.instance_set_visible(self.instance, is_visible);
        server.instance_set_layer_mask(self.instance, layers);
    }

    pub fn set_layer(&mut self, layer: Layer) {
        if self.material.get_render_priority() != layer as i32 {
            self.material.set_render_priority(layer as i32);
        }
    }
}

impl Drop for SkyPass {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}
