//! The meshes of features in C's layout.

use crate::patch::FacettTileAddress;
use facett::Shape;
use facett::props::features::{Instance, Mesh, MeshKind, Surface, Vertex};
use facett::props::seat::Place;

/// With the sides and piers of bridges.
pub const FACETT_MESH_BUILDINGS: u32 = 0;
pub const FACETT_MESH_ROADS: u32 = 1;
/// Instances, and no triangles.
pub const FACETT_MESH_POINTS: u32 = 2;

/// `uv` is metres along this wall and above the floor. `size_m` is the wall's length and the eaves' height.
pub const FACETT_PART_WALL: u8 = 0;
/// `uv` is metres east and north of the centre. `size_m` is the root of the area and the eaves' height.
pub const FACETT_PART_FLAT_ROOF: u8 = 1;
/// `uv` is metres along the eaves and up the slope. `size_m` is as for a flat roof.
pub const FACETT_PART_PITCHED_ROOF: u8 = 2;
/// `uv` is metres right of the centre line and along it. `size_m` is the road's width and length.
pub const FACETT_PART_ROAD: u8 = 3;
/// The round end of a road, which should have no markings.
pub const FACETT_PART_ROAD_END: u8 = 4;
/// A bridge's sides and piers, and the underside of a raised building.
pub const FACETT_PART_CONCRETE: u8 = 5;
const _: () = assert!(FACETT_PART_WALL == Surface::Wall as u8 && FACETT_PART_FLAT_ROOF == Surface::FlatRoof as u8);
const _: () =
    assert!(FACETT_PART_PITCHED_ROOF == Surface::PitchedRoof as u8 && FACETT_PART_ROAD == Surface::Road as u8);
const _: () =
    assert!(FACETT_PART_ROAD_END == Surface::RoadEnd as u8 && FACETT_PART_CONCRETE == Surface::Concrete as u8);

#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettFeatureVertex {
    /// Metres from the mesh's anchor, along the body's axes. It already stands on the ground.
    pub position: [f32; 3],
    /// The feature's number. For a block of merged buildings it is that of the largest.
    pub feature: u32,
    /// A packed place, as facett_seat.glsl takes it. To sit on the ground as it is drawn, move the vertex
    /// up by that ground's height there less `ground_m`. All of a building has one place.
    pub place: [f32; 3],
    pub ground_m: f32,
    pub normal: [f32; 3],
    /// A FACETT_PART_*.
    pub part: u8,
    /// Where roads overlap, that of the higher layer should win. Pull each towards the eye by its layer.
    pub layer: u8,
    /// Random, and the same for a feature at every level.
    pub seed: u8,
    pub is_merged: u8,
    pub uv: [f32; 2],
    pub size_m: [f32; 2],
    /// 0 to 5: motorway, main road, street, service road, track and path.
    pub road_class: u8,
    /// A road's marked lanes, or 0.
    pub lanes: u8,
    /// Between a building's floor and its eaves.
    pub storeys: u16,
}

/// Where to draw your own mesh for a point. The first four fields are as in a FacettFeatureVertex.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettFeatureInstance {
    pub position: [f32; 3],
    pub feature: u32,
    pub place: [f32; 3],
    pub ground_m: f32,
    pub up: [f32; 3],
    pub north: [f32; 3],
}

/// At most 16,384 vertices or instances.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettFeatureMesh {
    /// A streamer never uses one twice.
    pub id: u64,
    /// The node of the terrain's quadtree that carries it.
    pub node: FacettTileAddress,
    /// A FACETT_MESH_*.
    pub kind: u32,
    /// At the anchor.
    pub up: [f32; 3],
    pub anchor: [f64; 3],
    /// Bounds on its positions, before they are seated.
    pub least_m: [f32; 3],
    pub most_m: [f32; 3],
    pub vertices: *const FacettFeatureVertex,
    pub vertex_count: usize,
    pub vertex_stride: usize,
    /// Three a triangle, anticlockwise from outside.
    pub indices: *const u16,
    pub index_count: usize,
    pub instances: *const FacettFeatureInstance,
    pub instance_count: usize,
    pub instance_stride: usize,
}

/// What a `FacettFeatureMesh` points to. The workers make it.
pub(super) struct OwnedMesh {
    core: Mesh,
    vertices: Vec<FacettFeatureVertex>,
    instances: Vec<FacettFeatureInstance>,
}

impl OwnedMesh {
    pub fn new(shape: &Shape, mut core: Mesh) -> Self {
        let vertex = |vertex: Vertex| {
            let Vertex { position, feature, ground_m, normal, layer, seed, is_merged, uv, size_m, .. } = vertex;
            FacettFeatureVertex {
                position,
                feature,
                place: Place::of_lattice(shape, vertex.seat.into()).packed(),
                ground_m,
                normal,
                part: vertex.surface,
                layer,
                seed,
                is_merged,
                uv,
                size_m,
                road_class: vertex.class,
                lanes: vertex.lanes,
                storeys: vertex.storeys,
            }
        };
        let instance = |Instance { feature, position, seat, ground_m, up, north }| FacettFeatureInstance {
            position: position.into(),
            feature,
            place: Place::of_lattice(shape, seat).packed(),
            ground_m,
            up: up.into(),
            north: north.into(),
        };
        let vertices = std::mem::take(&mut core.vertices).into_iter().map(vertex).collect();
        let instances = std::mem::take(&mut core.instances).into_iter().map(instance).collect();
        Self { core, vertices, instances }
    }

    pub fn lend(&self, id: u64) -> FacettFeatureMesh {
        let Self { core, vertices, instances } = self;
        FacettFeatureMesh {
            id,
            node: core.node.into(),
            kind: match core.kind {
                MeshKind::Buildings => FACETT_MESH_BUILDINGS,
                MeshKind::Roads => FACETT_MESH_ROADS,
                MeshKind::Points => FACETT_MESH_POINTS,
            },
            up: core.up.into(),
            anchor: core.anchor.into(),
            least_m: core.bounds_m[0].into(),
            most_m: core.bounds_m[1].into(),
            vertices: vertices.as_ptr(),
            vertex_count: vertices.len(),
            vertex_stride: size_of::<FacettFeatureVertex>(),
            indices: core.indices.as_ptr(),
            index_count: core.indices.len(),
            instances: instances.as_ptr(),
            instance_count: instances.len(),
            instance_stride: size_of::<FacettFeatureInstance>(),
        }
    }
}
