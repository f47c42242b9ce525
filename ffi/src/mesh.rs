//! Per-patch vertex buffers, and the index buffer that they share.

use crate::growable::Growable;
use crate::patch::FACETT_FULL_WEIGHT;
use crate::pointer::{borrow, read_array};
use crate::status::{FACETT_STALE, FacettStatus, Failure, Outcome, guard};
use crate::streamer::FacettStreamer;
use crate::strided::{Strided, Structs};
use facett::glam::DVec3;
use facett::tile::{PatchMesh, Vertex, patch_indices};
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
    /// The field's height to three digits, for shading. Under a sea it is the bed's.
    pub height_m: f32,
    pub target_height_m: f32,
    /// The (i, j) of DRAWING.
    pub cell: [u16; 2],
}

unsafe impl Growable for FacettVertex {}

impl From<Vertex> for FacettVertex {
    fn from(vertex: Vertex) -> Self {
        let Vertex { position, target_position, normal, target_normal, height_m, target_height_m, cell } = vertex;
        Self { position, target_position, normal, target_normal, height_m, target_height_m, cell }
    }
}

fn vertices_and_anchor(streamer: &Streamer, patch_id: u64) -> Outcome<(Vec<Vertex>, DVec3)> {
    let (mesh, anchor) =
        streamer.patch_mesh(patch_id).map_err(|error| Failure::from(error).with_status(FACETT_STALE))?;
    let mut vertices = vec![Vertex::default(); PatchMesh::vertex_count(mesh.tile.grid)];
    mesh.write_vertices(anchor, &mut vertices);
    Ok((vertices, anchor))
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
    guard(|| unsafe {
        let out = Structs::new("vertices", vertices, stride, capacity)?;
        let (vertices, _) = vertices_and_anchor(&borrow("streamer", streamer)?.core, patch_id)?;
        out.fill(vertices.into_iter().map(FacettVertex::from), count)
    })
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
        let streamer = &borrow("streamer", streamer)?.core;
        let weights: [u16; 4] = read_array("weights", weights)?;
        if weights.iter().any(|&weight| weight > FACETT_FULL_WEIGHT) {
            return Err(Failure::invalid("weights", format!("{weights:?}"), "at most FACETT_FULL_WEIGHT each"));
        }
        let out = Strided::<[f32; 3]>::new("positions", positions.cast(), stride, capacity)?;
        let (vertices, anchor) = vertices_and_anchor(streamer, patch_id)?;
        let (offset, grid) = ((anchor - streamer.frame().selection.origin).as_vec3(), streamer.options().select.grid);
        out.reserve(vertices.len(), count)?;
        out.write(vertices.iter().map(|vertex| vertex.morphed(offset, weights, grid).into()));
        Ok(())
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
