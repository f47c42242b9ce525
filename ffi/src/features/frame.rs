//! One frame of features in C's layout, and the memory that it lends.

use super::mesh::{FacettFeatureMesh, OwnedMesh};
use crate::growable::Growable;
use crate::status::{FACETT_OK, FacettStatus, Failure, c_string};
use facett::props::features::{Draw, FeatureFrame};
use std::ffi::{CString, c_char};

/// Draw the pixels of a mesh whose dither value, from 0 to under 1, is at least shown[0] and under shown[1].
/// During a hand-over a node and its children share that range out, so each pixel shows exactly one of them.
/// With no dither, draw a mesh whole if its range holds 0.5.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettFeatureDraw {
    pub mesh_id: u64,
    pub shown: [f32; 2],
}

/// Its pointers are lent until the streamer's next successful _update, or its _free.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettFeatureFrame {
    pub struct_size: u32,
    /// Every wanted node has arrived and faded in, and the latest edit shows.
    pub is_settled: u32,
    /// Ids of meshes to free.
    pub left: *const u64,
    pub left_count: usize,
    /// Meshes to upload now, because the library keeps no copy. Keep each hidden until it is drawn.
    pub arrived: *const FacettFeatureMesh,
    pub arrived_count: usize,
    pub arrived_stride: usize,
    /// All that is drawn, all round the eyes, in the order of its ids. Cull it by its bounds.
    pub draws: *const FacettFeatureDraw,
    pub draw_count: usize,
    /// For a host that keeps a scene: the draws that differ from the last frame's. One that shows
    /// {0, 0} is no longer drawn.
    pub changed: *const FacettFeatureDraw,
    pub changed_count: usize,
    /// Of both those arrays.
    pub draw_stride: usize,
    /// Why a wanted node could not be made, or NULL. Its features stay coarser, and it is retried.
    pub node_error: *const c_char,
    /// The status for `node_error`, or FACETT_OK.
    pub node_status: FacettStatus,
    /// The budget has kept some nodes coarser than the options ask.
    pub is_coarsened: u32,
    /// The things that are drawn, which is never more than the budget.
    pub features: u32,
    /// Those that are drawn.
    pub nodes: u32,
    /// Wanted nodes that have yet to arrive.
    pub pending: u32,
    /// That you hold, drawn or not.
    pub meshes: u32,
    pub vertices: u64,
    /// Points and pieces of road that are large enough to see, and that the drawn nodes have no room for.
    pub omitted: u64,
}

unsafe impl Growable for FacettFeatureFrame {}

/// What a `FacettFeatureFrame` points to, besides the core's own frame.
#[derive(Default)]
pub(super) struct FeatureFrameStore {
    arrived: Vec<FacettFeatureMesh>,
    draws: Vec<FacettFeatureDraw>,
    changed: Vec<FacettFeatureDraw>,
    failure: Option<(FacettStatus, CString)>,
}

impl FeatureFrameStore {
    pub fn lend(&mut self, frame: &FeatureFrame<OwnedMesh>) -> FacettFeatureFrame {
        let FeatureFrame { left, arrived, changed, draws, stats, error } = frame;
        self.arrived.clear();
        self.arrived.extend(arrived.iter().map(|(id, mesh)| mesh.lend(*id)));
        for (lent, draws) in [(&mut self.draws, draws), (&mut self.changed, changed)] {
            lent.clear();
            lent.extend(draws.iter().map(|&Draw { mesh, shown }| FacettFeatureDraw { mesh_id: mesh, shown }));
        }
        self.failure = error.clone().map(Failure::from).map(|failure| (failure.status, c_string(&failure.message)));
        FacettFeatureFrame {
            struct_size: size_of::<FacettFeatureFrame>() as u32,
            is_settled: stats.is_settled.into(),
            left: left.as_ptr(),
            left_count: left.len(),
            arrived: self.arrived.as_ptr(),
            arrived_count: self.arrived.len(),
            arrived_stride: size_of::<FacettFeatureMesh>(),
            draws: self.draws.as_ptr(),
            draw_count: self.draws.len(),
            changed: self.changed.as_ptr(),
            changed_count: self.changed.len(),
            draw_stride: size_of::<FacettFeatureDraw>(),
            node_error: self.failure.as_ref().map_or(std::ptr::null(), |(_, message)| message.as_ptr()),
            node_status: self.failure.as_ref().map_or(FACETT_OK, |&(status, _)| status),
            is_coarsened: stats.is_coarsened.into(),
            features: stats.features,
            nodes: stats.nodes,
            pending: stats.pending,
            meshes: stats.meshes,
            vertices: stats.vertices,
            omitted: stats.omitted.into(),
        }
    }
}
