//! Per-patch vertex buffers, and the index buffer that they share.

use crate::growable::Growable;
use crate::patch::FACETT_FULL_WEIGHT;
use crate::place::read_position;
use crate::pointer::{borrow, read_array};
use crate::status::{FACETT_STALE, FacettStatus, Failure, Outcome, guard};
use crate::streamer::FacettStreamer;
use crate::strided::{Strided, Structs};
use facett::glam::DVec3;
use facett::tile::{MorphedVertex, PatchMesh, Sheet, Vertex, patch_indices};
use facett::{Grid, Streamer};
use std::mem::offset_of;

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

macro_rules! assert_laid_out_as_vertex {
    ($($field:ident),*) => {
        const _: () = assert!(
            size_of::<FacettVertex>() == size_of::<Vertex>()
                $(&& offset_of!(FacettVertex, $field) == offset_of!(Vertex, $field))*
        );
    };
}
assert_laid_out_as_vertex!(
    position,
    target_position,
    normal,
    target_normal,
    depth_m,
    target_depth_m,
    cover,
    target_cover,
    cell
);

impl From<Vertex> for FacettVertex {
    #[inline]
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

/// The bed, where there is water.
pub const FACETT_SHEET_GROUND: u32 = 0;
/// See WATER.
pub const FACETT_SHEET_WATER: u32 = 1;

/// One vertex of a patch as a frame shows it, for a stock material.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettMorphedVertex {
    /// Metres from the origin that was asked for, along the body's axes.
    pub position: [f32; 3],
    /// Of unit length.
    pub normal: [f32; 3],
    /// An albedo in linear RGB: the palette by cover and slope, then any water, then the world's pictures.
    pub colour: [f32; 3],
    /// The water's depth. It is negative on land.
    pub depth_m: f32,
    /// The ground is missing where this is above 0.
    pub hole_m: f32,
    /// A texel of the cover channel. See COVER.
    pub cover: [u8; 4],
}

unsafe impl Growable for FacettMorphedVertex {}

impl From<MorphedVertex> for FacettMorphedVertex {
    fn from(MorphedVertex { position, normal, colour, depth_m, hole_m, cover }: MorphedVertex) -> Self {
        Self { position: position.into(), normal: normal.into(), colour: colour.into(), depth_m, hole_m, cover }
    }
}

unsafe fn read_weights(weights: *const u16) -> Outcome<[u16; 4]> {
    let weights: [u16; 4] = unsafe { read_array("weights", weights) }?;
    if weights.iter().any(|&weight| weight > FACETT_FULL_WEIGHT) {
        return Err(Failure::invalid("weights", format!("{weights:?}"), "at most FACETT_FULL_WEIGHT each"));
    }
    Ok(weights)
}

/// One surface of one patch, as a call names it.
struct Request(*const FacettStreamer, u64, Sheet);

impl Request {
    unsafe fn mesh_and_anchor(&self) -> Outcome<(&Streamer, PatchMesh<'_>, DVec3)> {
        let streamer = &unsafe { borrow("streamer", self.0) }?.core;
        let (mesh, anchor) =
            streamer.patch_mesh(self.1).map_err(|error| Failure::from(error).with_status(FACETT_STALE))?;
        Ok((streamer, mesh, anchor))
    }

    unsafe fn vertices(&self, out: *mut FacettVertex, stride: usize, capacity: usize, count: *mut usize) -> Outcome {
        let mut out = Structs::new("vertices", out, stride, capacity)?;
        let (_, mesh, anchor) = unsafe { self.mesh_and_anchor() }?;
        let Some(direct) = (unsafe { out.as_slice(PatchMesh::vertex_count(mesh.tile.grid), count) })? else {
            return unsafe { out.fill(mesh.vertices(self.2, anchor).map(FacettVertex::from), count) };
        };
        // SAFETY: the layouts are the same.
        mesh.write_vertices(self.2, anchor, unsafe { &mut *(direct as *mut [FacettVertex] as *mut [Vertex]) });
        Ok(())
    }

    unsafe fn positions(
        &self,
        weights: *const u16,
        out: *mut f32,
        stride: usize,
        capacity: usize,
        count: *mut usize,
    ) -> Outcome {
        let weights = unsafe { read_weights(weights) }?;
        let out = Strided::<[f32; 3]>::new("positions", out.cast(), stride, capacity)?;
        let (streamer, mesh, anchor) = unsafe { self.mesh_and_anchor() }?;
        let (offset, vertices) =
            ((anchor - streamer.frame().selection.origin).as_vec3(), mesh.vertices(self.2, anchor));
        unsafe {
            out.reserve(vertices.len(), count)?;
            out.write(vertices.map(|vertex| vertex.morphed(offset, weights, mesh.tile.grid).into()));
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
/// and the depths and cover are those of the ground below. `count` may be NULL.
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

/// facett_patch_positions at the water's level, for a patch that has_water. `count` may be NULL.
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

/// The positions of facett_patch_positions or _water_positions, with all that shades them. `sheet` is a
/// FACETT_SHEET_*, and `stride` is sizeof(FacettMorphedVertex). `origin` is that of any frame of this world, so
/// keep one while the eye is within a few kilometres, and rewrite only patches whose weights change or whose
/// tiles arrive again. `origin` may be NULL for the last frame's, and `count` may be NULL.
/// cbindgen:ptrs-as-arrays=[[weights;4], [origin;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_patch_morphed(
    streamer: *const FacettStreamer,
    patch_id: u64,
    sheet: u32,
    weights: *const u16,
    origin: *const f64,
    vertices: *mut FacettMorphedVertex,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let sheet = match sheet {
            FACETT_SHEET_GROUND => Sheet::Ground,
            FACETT_SHEET_WATER => Sheet::Water,
            other => return Err(Failure::invalid("sheet", other, "FACETT_SHEET_GROUND or FACETT_SHEET_WATER")),
        };
        let (weights, out) = (read_weights(weights)?, Structs::new("vertices", vertices, stride, capacity)?);
        let request = Request(streamer, patch_id, sheet);
        let (streamer, mesh, anchor) = request.mesh_and_anchor()?;
        let frame = streamer.frame();
        let origin = if origin.is_null() { frame.selection.origin } else { read_position("origin", origin)? };
        let morphed = mesh.morphed(sheet, anchor, origin, weights, frame.world.palette());
        out.fill(morphed.map(FacettMorphedVertex::from), count)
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
