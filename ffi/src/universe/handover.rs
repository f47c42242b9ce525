//! When a body is an ellipsoid and when it is terrain, and how the two share memory.

use super::address::read_address;
use crate::pointer::{flag, required};
use crate::status::{FacettStatus, Failure, guard};
use crate::view::{FacettView, read_views};
use facett::View;
use facett::universe::System;
use facett::universe::paint::{Bands, Shares, Stage, relief_px};
use std::ffi::c_char;

/// The body needs no streamer. Freeing one cancels its work, and none of its tiles can reach another.
pub const FACETT_STAGE_ELLIPSOID: u32 = 0;
/// Update its streamer, and still draw the ellipsoid.
pub const FACETT_STAGE_FETCHING: u32 = 1;
/// Its relief covers 8 pixels or more, so draw the streamer's patches.
pub const FACETT_STAGE_TERRAIN: u32 = 2;
const STAGES: [Stage; 3] = [Stage::Ellipsoid, Stage::Fetching, Stage::Terrain];

pub const FACETT_GIANT_BANDS: usize = 64;
const _: () = assert!(FACETT_GIANT_BANDS == Bands::COUNT);

/// How to draw a body in this frame, given its last `stage`, which is a FACETT_STAGE_*. The view is in the
/// body's frame. `has_ground` says that its streamer has patches, and `is_sharp` that it starves for no tile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_body_stage(
    address: *const c_char,
    view: *const FacettView,
    stage: u32,
    has_ground: u32,
    is_sharp: u32,
    next_stage: *mut u32,
) -> FacettStatus {
    guard(|| unsafe {
        let (address, views) = (read_address("address", address)?, read_views(required("view", view)?.as_ptr(), 1)?);
        View::check_all(&views)?;
        let stage = STAGES.get(stage as usize).ok_or_else(|| Failure::invalid("stage", stage, "a FACETT_STAGE_*"))?;
        let body = *System::at(address)?.body(address)?;
        let relief_px = relief_px(&body.shape(), body.relief_m(), &views[0]);
        required("next_stage", next_stage)?.write_unaligned(
            match stage.next(relief_px, flag("has_ground", has_ground)?, flag("is_sharp", is_sharp)?) {
                Stage::Ellipsoid => FACETT_STAGE_ELLIPSOID,
                Stage::Fetching => FACETT_STAGE_FETCHING,
                Stage::Terrain => FACETT_STAGE_TERRAIN,
            },
        );
        Ok(())
    })
}

/// Splits one budget between all bodies: into the `cache_bytes` of the nearest one's streamer, and the slots
/// of the FacettPortraits that shows the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_share_budget(
    budget_bytes: u64,
    cache_bytes: *mut u64,
    portrait_slots: *mut u32,
) -> FacettStatus {
    guard(|| unsafe {
        let (terrain, baked) = (required("cache_bytes", cache_bytes)?, required("portrait_slots", portrait_slots)?);
        let shares = Shares::of(budget_bytes);
        terrain.write_unaligned(shares.terrain_bytes);
        baked.write_unaligned(shares.baked_tiles as u32);
        Ok(())
    })
}

/// The linear RGB albedos of a gas giant's FACETT_GIANT_BANDS bands, evenly spaced in the sine of the latitude
/// from south to north.
/// cbindgen:ptrs-as-arrays=[[colours;192]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_giant_bands(giant: *const c_char, colours: *mut f32) -> FacettStatus {
    guard(|| unsafe {
        let address = read_address("giant", giant)?;
        let body = *System::at(address)?.body(address)?;
        if body.is_solid() {
            return Err(Failure::invalid("giant", format!("\"{address}\""), "the address of a gas giant"));
        }
        let bands = Bands::new(body.seed, body.facts.temperature_k, body.radii_m.max_element());
        required("colours", colours)?.cast().write_unaligned(bands.colours);
        Ok(())
    })
}
