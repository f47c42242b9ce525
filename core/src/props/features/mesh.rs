//! What a host draws.

use crate::field::Dice;
use crate::geo::{Foot, TileId};
use glam::{DVec3, IVec3, Vec3};

/// No mesh has more vertices or instances than this.
pub const MAX_MESH_VERTICES: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MeshKind {
    /// With the sides and piers of bridges.
    Buildings,
    Roads,
    /// Instances, and no triangles.
    Points,
}

/// What a vertex is part of, which decides what its `uv` and `size_m` mean.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// `uv` is metres along this wall and above the floor. `size_m` is the wall's length and the eaves' height.
    Wall,
    /// `uv` is metres east and north of the centre. `size_m` is the root of the area and the eaves' height.
    FlatRoof,
    /// `uv` is metres along the eaves and up the slope. `size_m` is as for a flat roof.
    PitchedRoof,
    /// `uv` is metres right of the centre line and along it. `size_m` is the road's width and length.
    Road,
    /// The round end of a road, which should have no markings.
    RoadEnd,
    /// A bridge's sides and piers, and the underside of a raised building.
    Concrete,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    /// Metres from the mesh's anchor, along the body's axes.
    pub position: [f32; 3],
    /// The height of the ground at `seat` that `position` assumes. To sit on the ground as it is drawn, move the
    /// vertex up by that ground's height there less this.
    pub ground_m: f32,
    /// A lattice point. All of a building has one, so it moves as a whole.
    pub seat: [i32; 3],
    /// Of a merged block, its largest building.
    pub feature: u32,
    pub normal: [f32; 3],
    /// A [`Surface`].
    pub surface: u8,
    /// Where roads overlap, that of the higher layer should win.
    pub layer: u8,
    /// Random, and the same for a feature at every level.
    pub seed: u8,
    pub is_merged: u8,
    pub uv: [f32; 2],
    pub size_m: [f32; 2],
    /// A road's `RoadClass`.
    pub class: u8,
    /// A road's marked lanes, or 0.
    pub lanes: u8,
    /// Between a building's floor and its eaves.
    pub storeys: u16,
}

impl Vertex {
    pub(super) fn of_feature(feature: u32, id: i64) -> Self {
        Self { feature, seed: Dice(id as u64).bits() as u8, ..Self::default() }
    }
}

/// Where to draw the user's mesh for a point.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Instance {
    pub feature: u32,
    /// As those of a [`Vertex`].
    pub position: Vec3,
    pub seat: IVec3,
    pub ground_m: f32,
    pub up: Vec3,
    pub north: Vec3,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub node: TileId,
    pub kind: MeshKind,
    /// Body-fixed. The meshes of a node share it.
    pub anchor: DVec3,
    /// At the anchor.
    pub up: Vec3,
    /// The least and greatest positions, before seating.
    pub bounds_m: [Vec3; 2],
    pub vertices: Vec<Vertex>,
    /// Three a triangle, anticlockwise from outside.
    pub indices: Vec<u16>,
    pub instances: Vec<Instance>,
}

/// Fills meshes of one kind, and starts another when one is full.
pub(super) struct Writer {
    pub mesh: Mesh,
    full: Vec<Mesh>,
}

impl Writer {
    pub fn new(node: TileId, kind: MeshKind, foot: &Foot, height_m: f64) -> Self {
        let (anchor, up, bounds_m) = (foot.raised(height_m), foot.up.as_vec3(), [Vec3::ZERO; 2]);
        let (vertices, indices, instances, full) = Default::default();
        Self { mesh: Mesh { node, kind, anchor, up, bounds_m, vertices, indices, instances }, full }
    }

    pub fn offset(&self, position: DVec3) -> [f32; 3] {
        (position - self.mesh.anchor).as_vec3().into()
    }

    /// Returns whether it had to start another mesh.
    pub fn make_room(&mut self, count: usize) -> bool {
        let is_full = self.mesh.vertices.len() + self.mesh.instances.len() + count > MAX_MESH_VERTICES;
        if is_full {
            self.set_aside();
        }
        is_full
    }

    /// `indices` count from the first of `vertices`.
    pub fn add(&mut self, vertices: impl ExactSizeIterator<Item = Vertex>, indices: impl IntoIterator<Item = u16>) {
        self.make_room(vertices.len());
        let first = self.mesh.vertices.len() as u16;
        self.mesh.vertices.extend(vertices);
        self.mesh.indices.extend(indices.into_iter().map(|index| first + index));
    }

    /// A flat face, anticlockwise from outside. It gives the corners their positions and normal.
    pub fn quad(&mut self, corners: [DVec3; 4], vertex: impl Fn(usize) -> Vertex) {
        let Some(normal) = (corners[2] - corners[0]).cross(corners[3] - corners[1]).try_normalize() else { return };
        let (normal, positions) = (normal.as_vec3().into(), corners.map(|corner| self.offset(corner)));
        self.add((0..4).map(|k| Vertex { position: positions[k], normal, ..vertex(k) }), [0, 1, 2, 0, 2, 3]);
    }

    fn set_aside(&mut self) {
        let Mesh { vertices, indices, instances, .. } = &mut self.mesh;
        let (vertices, indices, instances) =
            (std::mem::take(vertices), std::mem::take(indices), std::mem::take(instances));
        let positions = vertices.iter().map(|at| at.position.into()).chain(instances.iter().map(|at| at.position));
        let bounds_m =
            positions.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[least, most], at| [least.min(at), most.max(at)]);
        if !indices.is_empty() || !instances.is_empty() {
            self.full.push(Mesh { bounds_m, vertices, indices, instances, ..self.mesh });
        }
    }

    pub fn full_meshes(&self) -> usize {
        self.full.len()
    }

    pub fn finish(mut self) -> Vec<Mesh> {
        self.set_aside();
        self.full
    }
}
