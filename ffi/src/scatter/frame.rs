//! A scatterer's options and frame in C's layout, and the memory that the frame lends.

use crate::growable::{self, Growable};
use crate::patch::FacettTileAddress;
use crate::status::{FACETT_OK, FacettStatus, Failure, Outcome, c_string, guard};
use facett::Error;
use facett::props::scatter::{FADE_SHARE, ScatterFrame, ScatterOptions, Shown};
use std::ffi::{CString, c_char};

/// A scattered object fades out over this last share of its range.
pub const FACETT_SCATTER_FADE_SHARE: f64 = 0.25;
const _: () = assert!(FACETT_SCATTER_FADE_SHARE == FADE_SHARE);

#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettScattererOptions {
    pub struct_size: u32,
    /// Ranges shrink until the objects in them fit. From 1,024 to 2^25. Each takes 80 bytes.
    pub max_objects: u32,
    /// The most regions that the workers have at once, from 1 to 256.
    pub requests_per_frame: u32,
    /// The most regions that one update hands over, from 1 to 256.
    pub arrivals_per_frame: u32,
    /// Multiplies every rule's range, from 0.01 to 8.
    pub range_scale: f64,
    /// The share of each rule's objects to show, from the largest down.
    pub density: f64,
    /// How long a region takes to fade in.
    pub fade_s: f64,
}

unsafe impl Growable for FacettScattererOptions {}

impl Default for FacettScattererOptions {
    fn default() -> Self {
        let ScatterOptions { range_scale, density, fade_s, max_objects, requests_per_frame, arrivals_per_frame } =
            Default::default();
        let struct_size = size_of::<Self>() as u32;
        Self { struct_size, max_objects, requests_per_frame, arrivals_per_frame, range_scale, density, fade_s }
    }
}

pub(super) unsafe fn read_options(options: *const FacettScattererOptions) -> Outcome<ScatterOptions> {
    let FacettScattererOptions {
        range_scale,
        density,
        fade_s,
        max_objects,
        requests_per_frame,
        arrivals_per_frame,
        ..
    } = unsafe { growable::read_or_default("options", options) }?;
    Ok(ScatterOptions { range_scale, density, fade_s, max_objects, requests_per_frame, arrivals_per_frame })
}

/// Fills in the defaults. Pass `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatterer_options_init(
    options: *mut FacettScattererOptions,
    struct_size: usize,
) -> FacettStatus {
    guard(|| unsafe { growable::init("options", options, struct_size) })
}

/// Up to 1,024 objects of one rule, largest first: one instance buffer. This much of one shows at a distance d:
///
///     range   = object.size_m * range_per_size
///     opacity = clamp((range - d) / (FACETT_SCATTER_FADE_SHARE * range)) * clamp((clock_s - arrived_s) / fade_s)
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettScatterRegion {
    /// A small number that is its own until it leaves.
    pub handle: u32,
    /// An index into the scatter's rules.
    pub rule: u32,
    pub tile: FacettTileAddress,
    pub object_count: u32,
    /// No object after this many is in range.
    pub draw_count: u32,
    /// With `radius_m`, a ball that holds every object's position.
    pub centre: [f64; 3],
    pub radius_m: f64,
    /// No object is nearer than this to an eye. It changes in steps.
    pub distance_m: f64,
    pub range_per_size: f64,
    /// On the frame's clock.
    pub arrived_s: f64,
}

unsafe impl Growable for FacettScatterRegion {}

impl FacettScatterRegion {
    pub(super) fn new((handle, shown): (u32, &Shown)) -> Self {
        let Shown { ref region, count, distance_m, range_per_size, arrived_s } = *shown;
        Self {
            handle,
            rule: region.rule as u32,
            tile: region.tile.into(),
            object_count: region.objects.len() as u32,
            draw_count: count as u32,
            centre: region.centre.into(),
            radius_m: region.radius_m,
            distance_m,
            range_per_size,
            arrived_s,
        }
    }
}

/// What has changed, to apply in this order. Its pointers are lent until the scatterer's next successful
/// _update, or its _free.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettScatterFrame {
    pub struct_size: u32,
    /// All that will arrive has arrived and faded in.
    pub is_settled: u32,
    /// Handles of regions that have gone.
    pub left: *const u32,
    pub left_count: usize,
    /// Fetch their objects with facett_scatterer_objects. One that you hold already was edited, and takes its
    /// own place.
    pub arrived: *const FacettScatterRegion,
    pub arrived_count: usize,
    /// Their `draw_count`, `distance_m` or `range_per_size` is new.
    pub changed: *const FacettScatterRegion,
    pub changed_count: usize,
    /// The stride of `arrived` and `changed`.
    pub region_stride: usize,
    /// The sum of the updates' times.
    pub clock_s: f64,
    /// As in the options, or less if `max_objects` has shrunk it.
    pub range_scale: f64,
    /// Why a region could not be made in this update, or NULL. It is tried again later.
    pub error: *const c_char,
    /// The status for `error`, or FACETT_OK.
    pub error_status: FacettStatus,
    /// `max_objects` has shrunk the ranges, or held a region back.
    pub is_limited: u32,
    /// How many you hold once you have made these changes.
    pub regions: u32,
    pub objects: u32,
    /// The sum of every region's `draw_count`.
    pub objects_in_range: u32,
    /// Regions that are wanted and not up to date.
    pub pending: u32,
}

unsafe impl Growable for FacettScatterFrame {}

/// The message of an update's error.
#[derive(Default)]
pub(super) struct LentError(Option<CString>);

impl LentError {
    pub fn lend(&mut self, error: Option<&Error>) -> (*const c_char, FacettStatus) {
        let failure = error.cloned().map(Failure::from).inspect(|failure| log::warn!("{}", failure.message));
        self.0 = failure.as_ref().map(|failure| c_string(&failure.message));
        (self.0.as_ref().map_or(std::ptr::null(), |text| text.as_ptr()), failure.map_or(FACETT_OK, |one| one.status))
    }
}

/// What a `FacettScatterFrame` points to, besides the core's own frame.
#[derive(Default)]
pub(super) struct FrameStore {
    arrived: Vec<FacettScatterRegion>,
    changed: Vec<FacettScatterRegion>,
    error: LentError,
}

impl FrameStore {
    pub fn lend(&mut self, frame: &ScatterFrame) -> FacettScatterFrame {
        for (regions, handles) in [(&mut self.arrived, &frame.arrived), (&mut self.changed, &frame.changed)] {
            regions.clear();
            let shown = handles.iter().filter_map(|&handle| Some((handle, frame.get(handle)?)));
            regions.extend(shown.map(FacettScatterRegion::new));
        }
        let ((error, error_status), stats) = (self.error.lend(frame.error.as_ref()), &frame.stats);
        FacettScatterFrame {
            struct_size: size_of::<FacettScatterFrame>() as u32,
            is_settled: stats.is_settled.into(),
            left: frame.left.as_ptr(),
            left_count: frame.left.len(),
            arrived: self.arrived.as_ptr(),
            arrived_count: self.arrived.len(),
            changed: self.changed.as_ptr(),
            changed_count: self.changed.len(),
            region_stride: size_of::<FacettScatterRegion>(),
            clock_s: frame.clock_s,
            range_scale: stats.range_scale,
            error,
            error_status,
            is_limited: stats.is_limited.into(),
            regions: stats.regions as u32,
            objects: stats.objects as u32,
            objects_in_range: stats.objects_in_range as u32,
            pending: stats.pending as u32,
        }
    }
}
