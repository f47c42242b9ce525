//! What a feature streamer hands its host.

use super::Mesh;
use crate::Error;

/// Draw the pixels of a mesh whose dither value, from 0 to under 1, is at least `shown[0]` and under `shown[1]`.
/// During a hand-over a node and its children share that range out, so each pixel shows exactly one of them.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Draw {
    pub mesh: u64,
    pub shown: [f32; 2],
}

/// Apply `left`, `arrived` and `changed` in that order.
#[derive(Debug)]
pub struct FeatureFrame<M = Mesh> {
    pub left: Vec<u64>,
    /// Meshes to upload, and to keep hidden until they are drawn. Take them: no copy is kept. Ids are never reused.
    pub arrived: Vec<(u64, M)>,
    /// The draws that differ from the last frame's. One that shows `[0, 0]` is no longer drawn.
    pub changed: Vec<Draw>,
    /// All that is drawn, in the order of its ids.
    pub draws: Vec<Draw>,
    pub stats: FeatureStats,
    /// Why a wanted node could not be made. Its features stay coarser, and it is retried.
    pub error: Option<Error>,
}

impl<M> Default for FeatureFrame<M> {
    fn default() -> Self {
        let (left, arrived, changed, draws, stats, error) = Default::default();
        Self { left, arrived, changed, draws, stats, error }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FeatureStats {
    /// Every wanted node has arrived and faded in, and the latest edit shows.
    pub is_settled: bool,
    /// The budget has kept some nodes coarser than the options ask.
    pub is_coarsened: bool,
    /// The things that are drawn, which is never more than the budget.
    pub features: u32,
    /// Points and pieces of road that are large enough to see, and that the drawn nodes have no room for.
    pub omitted: u32,
    /// The nodes that are drawn and have a mesh.
    pub nodes: u32,
    /// That the host holds, drawn or not.
    pub meshes: u32,
    pub vertices: u64,
    /// Wanted nodes that have yet to arrive.
    pub pending: u32,
}
