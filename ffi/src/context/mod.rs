//! The workers that worlds and streamers share.

mod limits;
mod logging;

use crate::growable::{self, Growable};
use crate::pointer::{borrow, flag, free, hand_over};
use crate::status::{FacettStatus, guard};
use facett::Context;
use facett::context::Pause;
use std::sync::{Mutex, PoisonError};

/// The worker threads that worlds and streamers share. One is enough for a program.
pub struct FacettContext(pub(crate) Context, Mutex<Option<Pause>>);

#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FacettContextOptions {
    pub struct_size: u32,
    /// From 1 to 256. The default, 0, takes all cores but one, and at most 16.
    pub threads: u32,
}

unsafe impl Growable for FacettContextOptions {}

/// Fills in the defaults. Pass `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_context_options_init(
    options: *mut FacettContextOptions,
    struct_size: usize,
) -> FacettStatus {
    guard(|| unsafe { growable::init("options", options, struct_size) })
}

/// Starts the workers. `options` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_context_new(
    options: *const FacettContextOptions,
    context: *mut *mut FacettContext,
) -> FacettStatus {
    guard(|| unsafe {
        let threads = growable::read_or_default("options", options)?.threads as usize;
        let make = || Ok(FacettContext(Context::new((threads > 0).then_some(threads))?, Mutex::default()));
        hand_over("context", context, make)
    })
}

/// With `is_paused` 1 the workers start on nothing new, to test a game on a machine that cannot keep up. Updates
/// still return, but a call that waits for the workers waits until they go on. They do with 0, or when the
/// context is freed. An archive's and a GPU's own threads are not paused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_context_set_paused(context: *const FacettContext, is_paused: u32) -> FacettStatus {
    guard(|| {
        let (FacettContext(context, pause), is_paused) =
            (unsafe { borrow("context", context) }?, flag("is_paused", is_paused)?);
        let mut pause = pause.lock().unwrap_or_else(PoisonError::into_inner);
        *pause = is_paused.then(|| pause.take().unwrap_or_else(|| context.pause_workers()));
        Ok(())
    })
}

/// The workers are joined once the context and all that was made with it have been freed. The last of those
/// calls waits for any of your callbacks that a worker is in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_context_free(context: *mut FacettContext) {
    unsafe { free(context) }
}
