//! The scattered objects that collide.

use super::frame::LentError;
use super::objects::FacettScatterObject;
use super::rules::FacettScatter;
use crate::anchor::{FacettAnchor, read_anchors};
use crate::context::FacettContext;
use crate::growable::{self, Foreign, Growable};
use crate::pointer::{borrow, borrow_mut, flag, free, hand_over};
use crate::status::{FacettStatus, Outcome, guard};
use facett::props::scatter::{SolidOptions, Solids};
use std::ffi::c_char;

/// Keeps the scattered objects that collide round the anchors of one physics space. It needs no camera.
pub struct FacettSolids {
    core: Solids,
    added: Vec<FacettScatterObject>,
    error: LentError,
}

#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettSolidOptions {
    pub struct_size: u32,
    /// Past this many, those nearest to an anchor are chosen.
    pub max_solids: u32,
    /// Objects within this distance of an anchor's ball are solid. From 0.1 to 1,000.
    pub margin_m: f64,
    /// So are those that it would come that near in this time, up to 256 m ahead.
    pub look_ahead_s: f64,
}

unsafe impl Growable for FacettSolidOptions {}

impl Default for FacettSolidOptions {
    fn default() -> Self {
        let SolidOptions { margin_m, look_ahead_s, max_solids } = Default::default();
        Self { struct_size: size_of::<Self>() as u32, max_solids, margin_m, look_ahead_s }
    }
}

unsafe fn read_options(options: *const FacettSolidOptions) -> Outcome<SolidOptions> {
    let FacettSolidOptions { margin_m, look_ahead_s, max_solids, .. } =
        unsafe { growable::read_or_default("options", options) }?;
    Ok(SolidOptions { margin_m, look_ahead_s, max_solids })
}

/// What to do before you step your physics. Its pointers are lent until the next successful
/// facett_solids_update, or facett_solids_free.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettSolidChanges {
    pub struct_size: u32,
    /// Every region near an anchor is up to date.
    pub is_ready: u32,
    /// Ids of objects. Take them out first: one that an edit has moved is in `added` too.
    pub removed: *const u64,
    pub removed_count: usize,
    pub added: *const FacettScatterObject,
    pub added_count: usize,
    pub added_stride: usize,
    /// Why a region could not be made in this update, or NULL. It is tried again later.
    pub error: *const c_char,
    /// The status for `error`, or FACETT_OK.
    pub error_status: FacettStatus,
    /// How many objects you have once you have made these changes.
    pub solids: u32,
}

unsafe impl Growable for FacettSolidChanges {}

/// Fills in the defaults. Pass `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_solid_options_init(
    options: *mut FacettSolidOptions,
    struct_size: usize,
) -> FacettStatus {
    guard(|| unsafe { growable::init("options", options, struct_size) })
}

/// The workers of `context` will find objects ahead of need. `options` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_solids_new(
    context: *const FacettContext,
    scatter: *const FacettScatter,
    options: *const FacettSolidOptions,
    solids: *mut *mut FacettSolids,
) -> FacettStatus {
    guard(|| unsafe {
        let (context, scatter) = (&borrow("context", context)?.0, &borrow("scatter", scatter)?.core);
        hand_over("solids", solids, || {
            let core = Solids::new(scatter.clone(), context.pool().clone(), read_options(options)?)?;
            Ok(FacettSolids { core, added: Vec::new(), error: LentError::default() })
        })
    })
}

/// Cancels their work in flight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_solids_free(solids: *mut FacettSolids) {
    unsafe { free(solids) }
}

/// Call it with every anchor before each physics step. With `is_blocking` 0 it never waits. With 1 it makes
/// what is lacking on this thread, which suits a spawn, a teleport or a server in lockstep. Set
/// `changes->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_solids_update(
    solids: *mut FacettSolids,
    anchors: *const FacettAnchor,
    anchor_count: usize,
    is_blocking: u32,
    changes: *mut FacettSolidChanges,
) -> FacettStatus {
    guard(|| unsafe {
        let FacettSolids { core, added, error } = borrow_mut("solids", solids)?;
        let (out, anchors) = (Foreign::new("changes", changes)?, read_anchors(anchors, anchor_count)?);
        if flag("is_blocking", is_blocking)? { core.update_blocking(&anchors) } else { core.update(&anchors) }?;
        let (changes, shape) = (core.changes(), core.scatter().world().shape());
        *added = changes.added.iter().map(|object| FacettScatterObject::new(shape, object)).collect();
        let (error, error_status) = error.lend(changes.error.as_ref());
        out.write(&FacettSolidChanges {
            struct_size: size_of::<FacettSolidChanges>() as u32,
            is_ready: changes.is_ready.into(),
            removed: changes.removed.as_ptr(),
            removed_count: changes.removed.len(),
            added: added.as_ptr(),
            added_count: added.len(),
            added_stride: size_of::<FacettScatterObject>(),
            error,
            error_status,
            solids: core.objects().len() as u32,
        });
        Ok(())
    })
}

/// An object that its world has removed goes at the next update. Other edits wait for the workers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_solids_set_scatter(
    solids: *mut FacettSolids,
    scatter: *const FacettScatter,
) -> FacettStatus {
    guard(|| unsafe {
        borrow_mut("solids", solids)?.core.set_scatter(borrow("scatter", scatter)?.core.clone());
        Ok(())
    })
}

/// `options` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_solids_set_options(
    solids: *mut FacettSolids,
    options: *const FacettSolidOptions,
) -> FacettStatus {
    guard(|| unsafe { Ok(borrow_mut("solids", solids)?.core.set_options(read_options(options)?)?) })
}
