//! Per-patch vertex buffers, and the index buffer that they share.

use crate::growable::Growable;
use crate::patch::FACETT_FULL_WEIGHT;
use crate::pointer::{borrow, read_array};
use crate::status::{FACETT_STALE, FacettStatus, Failure, Outcome, guard};
use crate::streamer::FacettStreamer;
use crate::strided::{Strided, Structs};
use facett::glam::DVec3;
use facett::tile::{PatchMesh, Sheet, Vertex, patch_indices};
use facett::{Grid, Streamer};

/// One vertex of a patch. The target_* values are those at a morph weight of 0.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettVertex {
    /// Metres from the patch's anchor, along the body's axes.
    pub position: [f32; 3],
    pub target_position: [f32; 3],
    /// Along the body's axes. Normalise it after blending.
    pub normal: [f32; 3],
    pub target_normal: [f32; 3],
    /// The water's depth to three digits, for shading. It is negative on land.
    pub depth_m: f32,
    pub target_depth_m: f32,
    /// A texel of the cover channel. See COVER.
    pub cover: [u8; 4],
    pub target_cover: [u8; 4],
    /// The (i, j) of DRAWING.
    pub cell: [u16; 2],
}

unsafe impl Growable for FacettVertex {}

impl From<Vertex> for FacettVertex {
    fn from(vertex: Vertex) -> Self {
        Self {
            position: vertex.position,
            target_position: vertex.target_position,
            normal: vertex.normal,
            target_normal: vertex.target_normal,
            depth_m: vertex.depth_m,
            target_depth_m: vertex.target_depth_m,
            cover: vertex.cover,
            target_cover: vertex.target_cover,
            cell: vertex.cell,
        }
    }
}

/// One surface of one patch, as a call names it.
struct Request(*const FacettStreamer, u64, Sheet);

impl Request {
    unsafe fn vertices_and_anchor(&self) -> Outcome<(&Streamer, Vec<Vertex>, DVec3)> {
        let Self(streamer, patch_id, sheet) = *self;
        let streamer = &unsafe { borrow("streamer", streamer) }?.core;
        let (mesh, anchor) =
            streamer.patch_mesh(patch_id).map_err(|error| Failure::from(error).with_status(FACETT_STALE))?;
        let mut vertices = vec![Vertex::default(); PatchMesh::vertex_count(mesh.tile.grid)];
        mesh.write_vertices(sheet, anchor, &mut vertices);
        Ok((streamer, vertices, anchor))
    }

    unsafe fn vertices(&self, out: *mut FacettVertex, stride: usize, capacity: usize, count: *mut usize) -> Outcome {
        let out = Structs::new("vertices", out, stride, capacity)?;
        unsafe { out.fill(self.vertices_and_anchor()?.1.into_iter().map(FacettVertex::from), count) }
    }

    unsafe fn positions(
        &self,
        weights: *const u16,
        out: *mut f32,
        stride: usize,
        capacity: usize,
        count: *mut usize,
    ) -> Outcome {
        let weights: [u16; 4] = unsafe { read_array("weights", weights) }?;
        if weights.iter().any(|&weight| weight > FACETT_FULL_WEIGHT) {
            return Err(Failure::invalid("weights", format!("{weights:?}"), "at most FACETT_FULL_WEIGHT each"));
        }
        let out = Strided::<[f32; 3]>::new("positions", out.cast(), stride, capacity)?;
        let (streamer, vertices, anchor) = unsafe { self.vertices_and_anchor() }?;
        let (offset, grid) = ((anchor - streamer.frame().selection.origin).as_vec3(), streamer.options().select.grid);
        unsafe {
            out.reserve(vertices.len(), count)?;
            out.write(vertices.iter().map(|vertex| vertex.morphed(offset, weights, grid).into()));
        }
        Ok(())
    }
}

/// The (tile_cells / 2 + 1)^2 vertices of a patch whose tile is resident. They depend only on the id,
/// the world and tile_cells. `stride` is sizeof(FacettVertex), and `capacity` is in vertices. `count`
/// may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_patch_vertices(
    streamer: *const FacettStreamer,
    patch_id: u64,
    vertices: *mut FacettVertex,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe { Request(streamer, patch_id, Sheet::Ground).vertices(vertices, stride, capacity, count) })
}

/// The same vertices already morphed by the patch's `weights`: three floats each, in metres from the
/// last frame's origin. Call it again when the weights or the origin change. `stride` is at least 12,
/// and bytes between the positions are left alone. `count` may be NULL.
/// cbindgen:ptrs-as-arrays=[[weights;4]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_patch_positions(
    streamer: *const FacettStreamer,
    patch_id: u64,
    weights: *const u16,
    positions: *mut f32,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        Request(streamer, patch_id, Sheet::Ground).positions(weights, positions, stride, capacity, count)
    })
}

/// facett_patch_vertices at the water's level, for a patch that has_water. The normals are the shape's,
/// and the depths and cover are those of the ground below.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_patch_water_vertices(
    streamer: *const FacettStreamer,
    patch_id: u64,
    vertices: *mut FacettVertex,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe { Request(streamer, patch_id, Sheet::Water).vertices(vertices, stride, capacity, count) })
}

/// facett_patch_positions at the water's level, for a patch that has_water.
/// cbindgen:ptrs-as-arrays=[[weights;4]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_patch_water_positions(
    streamer: *const FacettStreamer,
    patch_id: u64,
    weights: *const u16,
    positions: *mut f32,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        Request(streamer, patch_id, Sheet::Water).positions(weights, positions, stride, capacity, count)
    })
}

/// The 6 * (tile_cells / 2)^2 packed indices of the triangle list that every patch shares. `count` may
/// be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_patch_indices(
    tile_cells: u32,
    indices: *mut u16,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let out = Strided::new("indices", indices, size_of::<u16>(), capacity)?;
        let indices = patch_indices(Grid::new(tile_cells)?);
        out.reserve(indices.len(), count)?;
        out.write(indices);
        Ok(())
    })
}
