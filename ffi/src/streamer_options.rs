//! How a streamer spends memory and time, and where its tiles come from.

use crate::growable::{self, Growable};
use crate::pointer::read_text;
use crate::select::{FacettSelectOptions, read_select_options};
use crate::status::{FacettStatus, Failure, Outcome, guard};
use facett::StreamOptions;
use facett::context::{ProducerKind, TileSource};
use facett::produce::{ArchiveLimits, ArchiveOptions, ArchivePolicy};
use std::ffi::c_char;

/// The context's workers make the tiles.
pub const FACETT_PRODUCER_CPU: u32 = 0;
/// Any GPU, a software one included. With none, the CPU serves and a frame has a warning.
pub const FACETT_PRODUCER_GPU: u32 = 1;
/// A real GPU if there is one, and else the CPU.
pub const FACETT_PRODUCER_AUTO: u32 = 2;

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
    /// A file that keeps tiles between runs, or NULL for none. It is made if need be, in the background.
    /// A fault of the file is a frame's `warning`, never an error. Read only during the call.
    pub archive_path: *const c_char,
    /// The most that the archive takes on disk, from 1 MiB to 1 TiB. Tiles unused for longest go first.
    pub archive_bytes: u64,
    /// The most tiles in the archive, from 1 to 16,777,216.
    pub archive_tiles: u64,
    /// A FACETT_PRODUCER_*. The CPU serves while a GPU starts, and if it is lost.
    pub producer: u32,
    /// Leave it 0.
    pub reserved_2: u32,
}

unsafe impl Growable for FacettStreamerOptions {}

impl Default for FacettStreamerOptions {
    fn default() -> Self {
        let (defaults, limits) = (StreamOptions::default(), ArchiveLimits::default());
        Self {
            struct_size: size_of::<Self>() as u32,
            reserved: 0,
            requests_per_frame: defaults.requests_per_frame,
            uploads_per_frame: defaults.uploads_per_frame,
            cache_bytes: defaults.cache_bytes,
            look_ahead_s: defaults.look_ahead_s,
            fade_s: defaults.fade_s,
            select: std::ptr::null(),
            archive_path: std::ptr::null(),
            archive_bytes: limits.bytes,
            archive_tiles: limits.tiles,
            producer: FACETT_PRODUCER_CPU,
            reserved_2: 0,
        }
    }
}

pub(crate) unsafe fn read_streamer_options(
    options: *const FacettStreamerOptions,
) -> Outcome<(StreamOptions, TileSource)> {
    let options = unsafe { growable::read_or_default("options", options) }?;
    let streaming = StreamOptions {
        select: unsafe { read_select_options("options.select", options.select) }?,
        cache_bytes: options.cache_bytes,
        look_ahead_s: options.look_ahead_s,
        fade_s: options.fade_s,
        requests_per_frame: options.requests_per_frame,
        uploads_per_frame: options.uploads_per_frame,
    };
    Ok((streaming, unsafe { read_source(&options) }?))
}

unsafe fn read_source(options: &FacettStreamerOptions) -> Outcome<TileSource> {
    let producer = match options.producer {
        FACETT_PRODUCER_CPU => ProducerKind::Cpu,
        FACETT_PRODUCER_GPU => ProducerKind::Gpu,
        FACETT_PRODUCER_AUTO => ProducerKind::Auto,
        other => return Err(Failure::invalid("producer", other, "a FACETT_PRODUCER_*")),
    };
    if options.archive_path.is_null() {
        return Ok(TileSource { producer, archive: None });
    }
    let path = unsafe { read_text("archive_path", options.archive_path) }?.into();
    let limits = ArchiveLimits { bytes: options.archive_bytes, tiles: options.archive_tiles };
    let policy = ArchivePolicy { limits, ..ArchivePolicy::default() };
    Ok(TileSource { producer, archive: Some(ArchiveOptions { path, policy }) })
}

/// Fills in the defaults. Pass `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_streamer_options_init(
    options: *mut FacettStreamerOptions,
    struct_size: usize,
) -> FacettStatus {
    guard(|| unsafe { growable::init("options", options, struct_size) })
}
