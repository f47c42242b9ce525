//! The buildings and bridges of a physics space.

use super::FacettFeatures;
use crate::anchor::{FacettAnchor, FacettColliderOptions, read_anchors, read_collider_options};
use crate::collider_changes::{ChangeStore, FacettColliderChanges};
use crate::context::FacettContext;
use crate::growable::Foreign;
use crate::pointer::{borrow, borrow_mut, free, hand_over};
use crate::status::{FacettStatus, guard};
use crate::world::FacettWorld;
use facett::props::features::FeatureColliders;

/// Keeps the buildings and bridges round the anchors of one physics space. It needs no streamer. Each collider
/// is one building or part of a bridge, of at most 16,384 vertices, and `id >> 32` is its feature's number.
pub struct FacettFeatureColliders {
    core: FeatureColliders,
    store: ChangeStore,
}

/// `world` is that of the features, or an edit of it. `options` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_colliders_new(
    context: *const FacettContext,
    world: *const FacettWorld,
    features: *const FacettFeatures,
    options: *const FacettColliderOptions,
    colliders: *mut *mut FacettFeatureColliders,
) -> FacettStatus {
    guard(|| unsafe {
        let (pool, world) = (borrow("context", context)?.0.pool().clone(), borrow("world", world)?.core.clone());
        let (index, options) = (borrow("features", features)?.index()?, read_collider_options(options)?);
        hand_over("colliders", colliders, || {
            let core = FeatureColliders::new(world, index, pool, options)?;
            Ok(FacettFeatureColliders { core, store: ChangeStore::default() })
        })
    })
}

/// Cancels their work in flight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_colliders_free(colliders: *mut FacettFeatureColliders) {
    unsafe { free(colliders) }
}

/// As facett_colliders_update. Its ids may equal those of the ground's colliders, so keep the two apart.
/// Set `changes->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_colliders_update(
    colliders: *mut FacettFeatureColliders,
    anchors: *const FacettAnchor,
    anchor_count: usize,
    dt_s: f64,
    changes: *mut FacettColliderChanges,
) -> FacettStatus {
    guard(|| unsafe {
        let FacettFeatureColliders { core, store } = borrow_mut("colliders", colliders)?;
        let changes = Foreign::new("changes", changes)?;
        changes.write(&store.lend(core.update(&read_anchors(anchors, anchor_count)?, dt_s)?));
        Ok(())
    })
}

/// The next update swaps the colliders whose ground an edit has moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_colliders_set_world(
    colliders: *mut FacettFeatureColliders,
    world: *const FacettWorld,
) -> FacettStatus {
    guard(|| unsafe { Ok(borrow_mut("colliders", colliders)?.core.set_world(&borrow("world", world)?.core)?) })
}

/// `options` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_colliders_set_options(
    colliders: *mut FacettFeatureColliders,
    options: *const FacettColliderOptions,
) -> FacettStatus {
    guard(|| unsafe { Ok(borrow_mut("colliders", colliders)?.core.set_options(read_collider_options(options)?)?) })
}
