//! How a streamer spends memory and time.

use crate::growable::{self, Growable};
use crate::select::{FacettSelectOptions, read_select_options};
use crate::status::{FacettStatus, Outcome, guard};
use facett::StreamOptions;

#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettStreamerOptions {
    pub struct_size: u32,
    /// Leave it 0.
    pub reserved: u32,
    /// The most tiles that one update asks the workers for, from 1 to 65,536.
    pub requests_per_frame: u32,
    /// The most tiles that arrive in one frame, from 1 to 65,536.
    pub uploads_per_frame: u32,
    /// The most memory that resident tiles take. When it is short, the ground gets coarser.
    pub cache_bytes: u64,
    /// Tiles are also fetched for where each eye will be this much later, from 0 to 60.
    pub look_ahead_s: f64,
    /// How long a late tile takes to morph in, from 0 to 60.
    pub fade_s: f64,
    /// NULL for the defaults. Read only during the call that takes these options.
    pub select: *const FacettSelectOptions,
}

unsafe impl Growable for FacettStreamerOptions {}

impl Default for FacettStreamerOptions {
    fn default() -> Self {
        let defaults = StreamOptions::default();
        Self {
            struct_size: size_of::<Self>() as u32,
            reserved: 0,
            requests_per_frame: defaults.requests_per_frame,
            uploads_per_frame: defaults.uploads_per_frame,
            cache_bytes: defaults.cache_bytes,
            look_ahead_s: defaults.look_ahead_s,
            fade_s: defaults.fade_s,
            select: std::ptr::null(),
        }
    }
}

pub(crate) unsafe fn read_streamer_options(options: *const FacettStreamerOptions) -> Outcome<StreamOptions> {
    let options = unsafe { growable::read_or_default("options", options) }?;
    Ok(StreamOptions {
        select: unsafe { read_select_options("options.select", options.select) }?,
        cache_bytes: options.cache_bytes,
        look_ahead_s: options.look_ahead_s,
        fade_s: options.fade_s,
        requests_per_frame: options.requests_per_frame,
        uploads_per_frame: options.uploads_per_frame,
    })
}

/// Fills in the defaults. Pass `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_streamer_options_init(
    options: *mut FacettStreamerOptions,
    struct_size: usize,
) -> FacettStatus {
    guard(|| unsafe { growable::init("options", options, struct_size) })
}
