//! The meshes of one model, or of all generated rocks, and the copies of them that are drawn.

use super::materials::{self, Fingerprint};
use super::rock_maps::RockMaps;
use super::store::BLOCK_OBJECTS;
use super::{Appearance, Drawn, Model};
use crate::convert::{BODY_TO_GODOT, rounded};
use crate::draw::PropMaterial;
use crate::ground::is_in_editor;
use facett::Result;
use facett::props::rocks::{self, LOD_DISTANCES, LODS};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, Mesh, MultiMesh, RenderingServer};
use godot::obj::EngineEnum;
use godot::prelude::*;

const ROCK_SHADER: &str = include_str!("../../../addons/facett/shaders/scatter_rock.gdshader");
/// Further than any object is seen from, in sizes, and still finite in a shader.
const ANY_DISTANCE: f32 = 1e18;

pub struct Family {
    /// `None` for generated rocks.
    pub model: Option<Model>,
    /// Finest first.
    pub levels: Vec<Level>,
    /// How far an object reaches from its foot, in sizes.
    pub reach: f32,
    /// Whether the coarsest mesh casts shadows. A rock is a few pixels wide by then.
    pub casts_from_afar: bool,
    failure: Result<()>,
    fingerprint: Option<Fingerprint>,
}

pub struct Level {
    /// Visible objects, and shadow casters.
    copies: [Copies; 2],
    /// For each, the first record of every entry.
    pub lists: [Vec<f32>; 2],
    /// The objects that an entry stands for. The coarsest mesh draws most of them, and takes whole blocks.
    run: usize,
    /// The distances, in sizes, at which it takes over and gives way.
    pub span: [f32; 2],
    materials: Vec<PropMaterial>,
    triangles: usize,
}

impl Family {
    /// Its levels' lists are described in the table's texels from `first_texel` on.
    pub fn new(scenario: Rid, model: Option<Model>, rock_maps: &RockMaps, first_texel: usize) -> Self {
        let mut failure = Ok(());
        let dressed: Vec<(Gd<Mesh>, Vec<PropMaterial>)> = match &model {
            Some(model) => model
                .lods
                .iter()
                .map(|mesh| (mesh.duplicate_resource(), materials::of(mesh, model, &mut failure)))
                .collect(),
            None => (0..LODS).map(|lod| (ball(lod), vec![rock_material(rock_maps)])).collect(),
        };
        let distances = model.as_ref().map_or(&LOD_DISTANCES[..], |model| &model.lod_distances);
        let level = |(lod, (mut mesh, materials)): (usize, (Gd<Mesh>, Vec<PropMaterial>))| {
            let span = [
                lod.checked_sub(1).map_or(0.0, |finer| distances[finer]),
                distances.get(lod).map_or(ANY_DISTANCE, |&far| far.min(ANY_DISTANCE)),
            ];
            for (surface, material) in materials.iter().enumerate() {
                material.set("facett_mesh", (first_texel + lod) as i32);
                material.set("facett_lod_span", Vector2::from_array(span));
                material.set("facett_mesh_scale", model.as_ref().map_or(1.0, |model| model.size.recip()));
                mesh.surface_set_material(surface as i32, material.resource());
            }
            let copies = [ShadowCastingSetting::OFF, ShadowCastingSetting::SHADOWS_ONLY]
                .map(|shadows| Copies::new(scenario, &mesh, shadows));
            let run = if lod == distances.len() { BLOCK_OBJECTS } else { 1 };
            Level { copies, lists: Default::default(), run, span, materials, triangles: triangles(&mesh) }
        };
        Self {
            levels: dressed.into_iter().enumerate().map(level).collect(),
            reach: model.as_ref().map_or(0.8, |model| model.reach),
            casts_from_afar: model.is_some(),
            fingerprint: model.as_ref().filter(|_| is_in_editor()).map(Fingerprint::of),
            failure,
            model,
        }
    }

    pub fn materials(&self) -> impl Iterator<Item = &PropMaterial> {
        self.levels.iter().flat_map(|level| &level.materials)
    }

    /// Why a material could not be used, if one could not.
    pub fn failure(&self) -> Result<()> {
        self.failure.clone()
    }

    /// Whether a mesh or a material has been edited in the inspector.
    pub fn is_outdated(&self) -> bool {
        self.fingerprint.is_some() && self.fingerprint != self.model.as_ref().map(Fingerprint::of)
    }

    pub fn clear(&mut self) {
        self.levels.iter_mut().flat_map(|level| &mut level.lists).for_each(Vec::clear);
    }
}

impl Level {
    /// Appends the lists to the table, has them drawn, and returns the texel that describes them.
    pub fn show(&mut self, texels: &mut Vec<[f32; 4]>, appearance: Appearance, drawn: &mut Drawn) -> [f32; 4] {
        let starts = self.lists.each_ref().map(|list| {
            let start = 4 * texels.len();
            texels.resize(texels.len() + list.len().div_ceil(4), [0.0; 4]);
            texels.as_flattened_mut()[start..][..list.len()].copy_from_slice(list);
            start as f32
        });
        let counts = self.lists.each_ref().map(|list| list.len() * self.run);
        self.copies.iter_mut().zip(counts).for_each(|(copies, count)| copies.show(count, appearance.layers));
        drawn.casters += counts[1];
        drawn.triangles += counts[0] * self.triangles;
        drawn.draw_calls += if counts[0] > 0 { self.materials.len() } else { 0 };
        [starts[0], starts[1], f32::from(self.run > 1), (appearance.shadow_distance_m as f32).min(ANY_DISTANCE)]
    }
}

fn triangles(mesh: &Gd<Mesh>) -> usize {
    let Ok(mesh) = mesh.clone().try_cast::<ArrayMesh>() else { return mesh.get_faces().len() / 3 };
    let corners = |surface| {
        Some(mesh.surface_get_array_index_len(surface))
            .filter(|&count| count > 0)
            .unwrap_or_else(|| mesh.surface_get_array_len(surface))
    };
    (0..mesh.get_surface_count()).map(corners).sum::<i32>() as usize / 3
}

fn ball(lod: usize) -> Gd<Mesh> {
    let ball = rocks::sphere(lod);
    let vertices: PackedVector3Array =
        ball.positions.iter().map(|point| rounded(BODY_TO_GODOT * point.as_dvec3())).collect();
    // Godot's front faces are clockwise.
    let indices: PackedInt32Array = ball.indices.into_iter().rev().map(i32::from).collect();
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(ArrayType::VERTEX.ord() as usize, &vertices.to_variant());
    arrays.set(ArrayType::NORMAL.ord() as usize, &vertices.to_variant());
    arrays.set(ArrayType::INDEX.ord() as usize, &indices.to_variant());
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh.upcast()
}

fn rock_material(maps: &RockMaps) -> PropMaterial {
    let material = PropMaterial::built_in(ROCK_SHADER);
    material.set("facett_rock_maps", maps.texture());
    material.set("facett_rock_centre", Vector3::from_array(rocks::CENTRE.into()));
    material
}

/// Copies of a mesh. The shader places them, so their transforms are never written.
struct Copies {
    instance: Rid,
    multimesh: Gd<MultiMesh>,
    capacity: usize,
    shown: Option<(usize, u32)>,
}

impl Copies {
    fn new(scenario: Rid, mesh: &Gd<Mesh>, shadows: ShadowCastingSetting) -> Self {
        let (mut multimesh, mut server) = (MultiMesh::new_gd(), RenderingServer::singleton());
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_mesh(mesh);
        multimesh.set_custom_aabb(Aabb::new(Vector3::splat(-1e9), Vector3::splat(2e9)));
        let instance = server.instance_create2(multimesh.get_rid(), scenario);
        server.instance_geometry_set_cast_shadows_setting(instance, shadows);
        Self { instance, multimesh, capacity: 0, shown: None }
    }

    fn show(&mut self, count: usize, layers: u32) {
        let (old, mut server) = (self.shown.replace((count, layers)), RenderingServer::singleton());
        if old.is_none_or(|(old_count, old_layers)| (old_count > 0, old_layers) != (count > 0, layers)) {
            server.instance_set_visible(self.instance, count > 0);
            server.instance_set_layer_mask(self.instance, layers);
        }
        if count > self.capacity {
            self.capacity = (2 * count).next_power_of_two().max(256);
            self.multimesh.set_instance_count(self.capacity as i32);
        }
        if count > 0 && old.is_none_or(|(old_count, _)| old_count != count) {
            self.multimesh.set_visible_instance_count(count as i32);
        }
    }
}

impl Drop for Copies {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}
