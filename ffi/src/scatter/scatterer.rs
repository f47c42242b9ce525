//! The per-frame loop of scattered objects.

use super::frame::{FacettScatterFrame, FacettScatterRegion, FacettScattererOptions, FrameStore, read_options};
use super::objects::FacettScatterObject;
use super::rules::{FacettScatter, check_count};
use crate::context::FacettContext;
use crate::growable::Foreign;
use crate::pointer::{borrow, borrow_mut, free, hand_over};
use crate::status::{FACETT_STALE, FacettStatus, Failure, guard};
use crate::strided::{Strided, Structs};
use facett::Shape;
use facett::glam::DVec3;
use facett::props::scatter::Scatterer;
use facett::select::MAX_VIEWS;

/// Keeps the scattered objects round some eyes. It needs no streamer.
pub struct FacettScatterer {
    core: Scatterer,
    store: FrameStore,
    /// Of the last frame's objects, which may outlast their scatter by one update.
    shape: Shape,
}

/// The workers of `context` will make the regions. `options` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatterer_new(
    context: *const FacettContext,
    scatter: *const FacettScatter,
    options: *const FacettScattererOptions,
    scatterer: *mut *mut FacettScatterer,
) -> FacettStatus {
    guard(|| unsafe {
        let (context, scatter) = (&borrow("context", context)?.0, &borrow("scatter", scatter)?.core);
        hand_over("scatterer", scatterer, || {
            let core = Scatterer::new(scatter.clone(), context.pool().clone(), read_options(options)?)?;
            Ok(FacettScatterer { core, store: FrameStore::default(), shape: *scatter.world().shape() })
        })
    })
}

/// Cancels its work in flight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatterer_free(scatterer: *mut FacettScatterer) {
    unsafe { free(scatterer) }
}

/// Advances by `dt_s` seconds, and never waits. `eyes` are up to 16 positions of three doubles. With none,
/// everything leaves. Set `frame->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatterer_update(
    scatterer: *mut FacettScatterer,
    eyes: *const f64,
    eye_stride: usize,
    eye_count: usize,
    dt_s: f64,
    frame: *mut FacettScatterFrame,
) -> FacettStatus {
    guard(|| unsafe {
        let FacettScatterer { core, store, shape } = borrow_mut("scatterer", scatterer)?;
        let frame = Foreign::new("frame", frame)?;
        check_count("eye_count", eye_count, MAX_VIEWS)?;
        let eyes = Strided::<DVec3>::new("eyes", eyes.cast(), eye_stride, eye_count)?.read();
        frame.write(&store.lend(core.update(&eyes, dt_s)?));
        *shape = *core.scatter().world().shape();
        Ok(())
    })
}

/// A region's objects, largest first. A handle that is not held is FACETT_STALE. `stride` is
/// sizeof(FacettScatterObject). `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatterer_objects(
    scatterer: *const FacettScatterer,
    handle: u32,
    objects: *mut FacettScatterObject,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (scatterer, out) = (borrow("scatterer", scatterer)?, Structs::new("objects", objects, stride, capacity)?);
        let stale = || Failure::invalid("handle", handle, "that of a region which has arrived and not left");
        let shown = scatterer.core.frame().get(handle).ok_or_else(|| stale().with_status(FACETT_STALE))?;
        out.fill(shown.region.objects.iter().map(|object| FacettScatterObject::new(&scatterer.shape, object)), count)
    })
}

/// Every region that it holds, in order of handle. `stride` is sizeof(FacettScatterRegion). `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatterer_regions(
    scatterer: *const FacettScatterer,
    regions: *mut FacettScatterRegion,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (scatterer, out) = (borrow("scatterer", scatterer)?, Structs::new("regions", regions, stride, capacity)?);
        out.fill(Vec::from_iter(scatterer.core.frame().shown().map(FacettScatterRegion::new)).into_iter(), count)
    })
}

/// Regions that an edit touches stay until they have been made again. Those of another world, or of a rule
/// that has gone, leave at the next update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatterer_set_scatter(
    scatterer: *mut FacettScatterer,
    scatter: *const FacettScatter,
) -> FacettStatus {
    guard(|| unsafe {
        borrow_mut("scatterer", scatterer)?.core.set_scatter(borrow("scatter", scatter)?.core.clone());
        Ok(())
    })
}

/// `options` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatterer_set_options(
    scatterer: *mut FacettScatterer,
    options: *const FacettScattererOptions,
) -> FacettStatus {
    guard(|| unsafe { Ok(borrow_mut("scatterer", scatterer)?.core.set_options(read_options(options)?)?) })
}
