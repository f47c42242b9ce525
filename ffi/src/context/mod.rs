//! The workers that worlds and streamers share.

mod limits;
mod logging;

use crate::growable::{self, Growable};
use crate::pointer::{free, hand_over};
use crate::status::{FacettStatus, guard};
use facett::Context;

/// The worker threads that worlds and streamers share. One is enough for a program.
pub struct FacettContext(pub(crate) Context);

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
        hand_over("context", context, || Ok(FacettContext(Context::new((threads > 0).then_some(threads))?)))
    })
}

/// The workers are joined once the context and all its worlds, streamers and colliders have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_context_free(context: *mut FacettContext) {
    unsafe { free(context) }
}
