//! Places in the galaxy.

use crate::pointer::{read_array, required};
use crate::status::{FacettStatus, Outcome, guard};
use facett::glam::DVec3;
use facett::universe::{LIGHT_YEAR_M, Position, SECTOR_M};

pub const FACETT_LIGHT_YEAR_M: f64 = 9_460_730_472_580_800.0;
pub const FACETT_SECTOR_M: f64 = 4_294_967_296.0;
const _: () = assert!(FACETT_LIGHT_YEAR_M == LIGHT_YEAR_M && FACETT_SECTOR_M == SECTOR_M);

/// `sector` * FACETT_SECTOR_M + `offset_m` from the galaxy's centre, good to a micrometre everywhere. In
/// galactic axes +Z is the galaxy's north, and the home star lies towards -X. This struct will not grow.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettGalacticPosition {
    pub sector: [i64; 3],
    /// The library gives it from 0 to FACETT_SECTOR_M, and takes any.
    pub offset_m: [f64; 3],
}

impl From<Position> for FacettGalacticPosition {
    fn from(position: Position) -> Self {
        let (sector, offset_m) = position.parts();
        Self { sector, offset_m: offset_m.into() }
    }
}

pub(super) unsafe fn read_galactic(name: &str, position: *const FacettGalacticPosition) -> Outcome<Position> {
    let FacettGalacticPosition { sector, offset_m } = unsafe { required(name, position)?.read_unaligned() };
    Ok(Position::from_parts(sector, offset_m.into())?)
}

/// `position`, moved by metres along the galactic axes. `moved` may point to it too.
/// cbindgen:ptrs-as-arrays=[[by_m;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_galactic_move(
    position: *const FacettGalacticPosition,
    by_m: *const f64,
    moved: *mut FacettGalacticPosition,
) -> FacettStatus {
    guard(|| unsafe {
        let by_m = DVec3::from_array(read_array("by_m", by_m)?);
        Position::from_parts([0; 3], by_m)?;
        required("moved", moved)?.write_unaligned(read_galactic("position", position)?.moved(by_m).into());
        Ok(())
    })
}

/// The metres from one position to another, exact but for one rounding.
/// cbindgen:ptrs-as-arrays=[[offset_m;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_galactic_offset(
    from: *const FacettGalacticPosition,
    to: *const FacettGalacticPosition,
    offset_m: *mut f64,
) -> FacettStatus {
    guard(|| unsafe {
        let between_m = read_galactic("to", to)?.metres_from(read_galactic("from", from)?);
        required("offset_m", offset_m)?.cast().write_unaligned(between_m.to_array());
        Ok(())
    })
}
