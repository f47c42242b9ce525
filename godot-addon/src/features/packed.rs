//! A mesh in the rendering server's own layout. The workers pack it, and upload it too if the renderer lets them.

use super::points::{PointRule, regions};
use super::server_mesh::ServerMesh;
use facett::Shape;
use facett::props::features::{Mesh, MeshKind, Vertex};
use facett::props::scatter::Region;
use facett::props::seat::Place;
use facett::props::vectors::Vectors;
use glam::{DVec3, Vec3};
use godot::classes::rendering_server::{ArrayCustomFormat, ArrayFormat, PrimitiveType};
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;

/// Floats in a vertex's UV, UV2, CUSTOM0, CUSTOM1 and CUSTOM2. `features.gdshaderinc` reads them.
const ATTRIBUTE_WORDS: usize = 10;

pub enum Packed {
    Triangles(Triangles),
    /// One for each rule that has points here.
    Points(Vec<Region>),
}

pub struct Triangles {
    pub is_road: bool,
    pub anchor: DVec3,
    pub bounds_m: [Vec3; 2],
    surface: Surface,
}

enum Surface {
    Packed(VarDictionary),
    Uploaded(ServerMesh),
}

// SAFETY: the dictionary is made on one thread and moved whole to another, and Godot counts references atomically.
unsafe impl Send for Surface {}

fn bytes<T: bytemuck::Pod>(values: &[T]) -> PackedByteArray {
    PackedByteArray::from(bytemuck::cast_slice::<T, u8>(values))
}

fn attributes(shape: &Shape, vertex: &Vertex) -> [u32; ATTRIBUTE_WORDS] {
    let [u, v, low_bits] = Place::of_lattice(shape, vertex.seat.into()).packed();
    let floats = [vertex.uv[0], vertex.uv[1], vertex.size_m[0], vertex.size_m[1], u, v, low_bits, vertex.ground_m];
    let count = vertex.lanes.max(vertex.storeys.min(255) as u8);
    let [x, y, z] = vertex.normal.map(|part| (part * 127.5 + 128.0) as u8);
    let bytes = [[vertex.surface, vertex.layer, vertex.seed, count], [x, y, z, vertex.class]];
    std::array::from_fn(|word| {
        floats.get(word).map_or_else(|| u32::from_ne_bytes(bytes[word - 8]), |float| float.to_bits())
    })
}

impl Packed {
    pub fn new(mut mesh: Mesh, shape: &Shape, vectors: &Vectors, rules: &[PointRule], uploads: bool) -> Self {
        if mesh.kind == MeshKind::Points {
            return Self::Points(regions(&mesh, vectors, rules));
        }
        // Godot's front faces are clockwise.
        mesh.indices.chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
        let packed = surface(&mesh, shape);
        Self::Triangles(Triangles {
            is_road: mesh.kind == MeshKind::Roads,
            anchor: mesh.anchor,
            bounds_m: mesh.bounds_m,
            surface: if uploads { Surface::Uploaded(ServerMesh::new(&packed)) } else { Surface::Packed(packed) },
        })
    }
}

impl Triangles {
    pub fn into_mesh(self) -> ServerMesh {
        match self.surface {
            Surface::Packed(packed) => ServerMesh::new(&packed),
            Surface::Uploaded(mesh) => mesh,
        }
    }
}

fn surface(mesh: &Mesh, shape: &Shape) -> VarDictionary {
    let arrays = [ArrayFormat::VERTEX, ArrayFormat::TEX_UV, ArrayFormat::TEX_UV2, ArrayFormat::INDEX];
    let custom = [
        (ArrayFormat::CUSTOM0, ArrayFormat::CUSTOM0_SHIFT, ArrayCustomFormat::RGBA_FLOAT),
        (ArrayFormat::CUSTOM1, ArrayFormat::CUSTOM1_SHIFT, ArrayCustomFormat::RGBA8_UNORM),
        (ArrayFormat::CUSTOM2, ArrayFormat::CUSTOM2_SHIFT, ArrayCustomFormat::RGBA8_UNORM),
    ];
    let custom = custom.map(|(array, shift, format)| array.ord() | (format.ord() as u64) << shift.ord());
    let flags = arrays.map(EngineBitfield::ord).into_iter().chain(custom);
    let format = flags.fold(ArrayFormat::FLAG_FORMAT_VERSION_2.ord(), |all, flag| all | flag);
    let [min, max] = mesh.bounds_m.map(|corner| Vector3::from_array(corner.into()));
    vdict! {
        "primitive" => PrimitiveType::TRIANGLES.ord(),
        "format" => format as i64,
        "aabb" => Aabb::from_position_end(min, max),
        "vertex_count" => mesh.vertices.len() as i64,
        "vertex_data" => &bytes(&Vec::from_iter(mesh.vertices.iter().map(|vertex| vertex.position))),
        "attribute_data" => &bytes(&Vec::from_iter(mesh.vertices.iter().map(|vertex| attributes(shape, vertex)))),
        "index_count" => mesh.indices.len() as i64,
        "index_data" => &bytes(&mesh.indices),
    }
}
