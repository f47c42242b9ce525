//! The per-frame loop of features.

use super::FacettFeatures;
use super::frame::{FacettFeatureFrame, FeatureFrameStore};
use super::mesh::OwnedMesh;
use crate::context::FacettContext;
use crate::growable::{self, Foreign, Growable};
use crate::pointer::{borrow, borrow_mut, free, hand_over};
use crate::status::{FacettStatus, Outcome, guard};
use crate::view::{FacettView, read_views};
use crate::world::FacettWorld;
use facett::props::features::{FeatureOptions, FeatureStreamer};

/// Keeps you supplied with the meshes of features that some views need, and says each frame what to draw.
pub struct FacettFeatureStreamer {
    core: FeatureStreamer<OwnedMesh>,
    store: FeatureFrameStore,
}

#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettFeatureStreamerOptions {
    pub struct_size: u32,
    /// The most things drawn at once, from 1,000 to 10 million. A thing is a building, a block of merged
    /// ones, a point, or the part in one node of up to 32 segments of a road.
    pub budget: u32,
    /// Scales the distances at which detail arrives, from 0.1 to 8.
    pub detail: f64,
    /// How long a hand-over takes, from 0 to 10.
    pub fade_s: f64,
    /// The most vertices that arrive in a frame, unless one mesh has more. Above 50 m/s it is halved.
    pub upload_vertices: u32,
    /// Leave it 0.
    pub reserved: u32,
}

unsafe impl Growable for FacettFeatureStreamerOptions {}

impl Default for FacettFeatureStreamerOptions {
    fn default() -> Self {
        let FeatureOptions { budget, detail, fade_s, upload_vertices } = Default::default();
        Self { struct_size: size_of::<Self>() as u32, budget, detail, fade_s, upload_vertices, reserved: 0 }
    }
}

unsafe fn read_options(options: *const FacettFeatureStreamerOptions) -> Outcome<FeatureOptions> {
    let FacettFeatureStreamerOptions { budget, detail, fade_s, upload_vertices, .. } =
        unsafe { growable::read_or_default("options", options) }?;
    Ok(FeatureOptions { budget, detail, fade_s, upload_vertices })
}

/// Fills in the defaults. Pass `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_streamer_options_init(
    options: *mut FacettFeatureStreamerOptions,
    struct_size: usize,
) -> FacettStatus {
    guard(|| unsafe { growable::init("options", options, struct_size) })
}

/// `world` is that of the features, or an edit of it. The workers of `context` will make the meshes.
/// `options` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_streamer_new(
    context: *const FacettContext,
    world: *const FacettWorld,
    features: *const FacettFeatures,
    options: *const FacettFeatureStreamerOptions,
    streamer: *mut *mut FacettFeatureStreamer,
) -> FacettStatus {
    guard(|| unsafe {
        let (pool, world) = (borrow("context", context)?.0.pool().clone(), borrow("world", world)?.core.clone());
        let (index, options, shape) = (borrow("features", features)?.index()?, read_options(options)?, *world.shape());
        hand_over("streamer", streamer, || {
            let core =
                FeatureStreamer::with_meshes(world, index, pool, options, move |mesh| OwnedMesh::new(&shape, mesh))?;
            Ok(FacettFeatureStreamer { core, store: FeatureFrameStore::default() })
        })
    })
}

/// Cancels its work in flight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_streamer_free(streamer: *mut FacettFeatureStreamer) {
    unsafe { free(streamer) }
}

/// Advances by `dt_s` seconds, and never waits. Give it the views that the ground's streamer has.
/// Set `frame->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_streamer_update(
    streamer: *mut FacettFeatureStreamer,
    views: *const FacettView,
    view_count: usize,
    dt_s: f64,
    frame: *mut FacettFeatureFrame,
) -> FacettStatus {
    guard(|| unsafe {
        let FacettFeatureStreamer { core, store } = borrow_mut("streamer", streamer)?;
        let frame = Foreign::new("frame", frame)?;
        frame.write(&store.lend(core.update(&read_views(views, view_count)?, dt_s)?));
        Ok(())
    })
}

/// Given an edit of its world, the streamer replaces only the meshes whose ground has moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_streamer_set_world(
    streamer: *mut FacettFeatureStreamer,
    world: *const FacettWorld,
) -> FacettStatus {
    guard(|| unsafe { Ok(borrow_mut("streamer", streamer)?.core.set_world(&borrow("world", world)?.core)?) })
}

/// Another budget starts afresh: the next update lists every mesh in `left`. `options` may be NULL for the
/// defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_streamer_set_options(
    streamer: *mut FacettFeatureStreamer,
    options: *const FacettFeatureStreamerOptions,
) -> FacettStatus {
    guard(|| unsafe { Ok(borrow_mut("streamer", streamer)?.core.set_options(read_options(options)?)?) })
}
