//! The limits that hold for the whole process.

use crate::growable::{self, Growable};
use crate::pointer::required;
use crate::status::{FacettStatus, guard};
use facett::raster::{Limits, block_cache_bytes};

/// What the whole process may take, beside each context's `threads` and each streamer's `cache_bytes`.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettLimits {
    pub struct_size: u32,
    /// The most threads, yours included, that one call spreads over to open a folder or to read a whole file.
    /// They end with the call. From 1 to 256, and never more than the cores. The default is 16.
    pub query_threads: u32,
    /// The decoded blocks of all elevation files, height sources and pictures, from 16 MiB to 1 TiB. The
    /// default is 192 MiB.
    pub block_cache_bytes: u64,
}

unsafe impl Growable for FacettLimits {}

impl Default for FacettLimits {
    fn default() -> Self {
        let Limits { block_cache_bytes, query_threads } = Limits::default();
        Self { struct_size: size_of::<Self>() as u32, query_threads, block_cache_bytes }
    }
}

/// Fills in the defaults. Pass `sizeof *limits`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_limits_init(limits: *mut FacettLimits, struct_size: usize) -> FacettStatus {
    guard(|| unsafe { growable::init("limits", limits, struct_size) })
}

/// Any thread may call it at any time. A smaller cache frees its surplus at once, and no limit changes any
/// height. `limits` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_set_limits(limits: *const FacettLimits) -> FacettStatus {
    guard(|| {
        let FacettLimits { query_threads, block_cache_bytes, .. } =
            unsafe { growable::read_or_default("limits", limits) }?;
        Ok(Limits { block_cache_bytes, query_threads }.apply()?)
    })
}

/// What the block cache holds now. A world's blocks go when it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_block_cache_bytes(bytes: *mut u64) -> FacettStatus {
    guard(|| {
        unsafe { required("bytes", bytes)?.write_unaligned(block_cache_bytes()) };
        Ok(())
    })
}
