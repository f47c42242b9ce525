//! Whose frame a player is in, and how to go from one to another.

use super::address::{FACETT_ADDRESS_BYTES, finite, read_address, read_frame, text_field};
use super::interest::FacettInterest;
use super::position::{FacettGalacticPosition, read_galactic};
use crate::growable::{self, Foreign, Growable};
use crate::pointer::{borrow, read_array, required};
use crate::status::{FacettStatus, Outcome, guard};
use facett::glam::{DQuat, DVec3};
use facett::universe::paint::{FrameChange, Orrery};
use facett::universe::{Position, State};
use std::ffi::c_char;

/// How a thing lies and moves in a frame. A body's frame is body-fixed, so its ground stands still. A
/// star's has the galactic axes.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettMotion {
    pub struct_size: u32,
    pub reserved: u32,
    pub position: [f64; 3],
    /// A quaternion (x, y, z, w).
    pub rotation: [f64; 4],
    pub velocity_m_s: [f64; 3],
    pub spin_rad_s: [f64; 3],
}

unsafe impl Growable for FacettMotion {}

impl Default for FacettMotion {
    fn default() -> Self {
        let (struct_size, rotation, still) = (size_of::<Self>() as u32, DQuat::IDENTITY.into(), [0.0; 3]);
        Self { struct_size, reserved: 0, position: still, rotation, velocity_m_s: still, spin_rad_s: still }
    }
}

unsafe fn read_state(name: &str, address: *const c_char, time_s: f64) -> Outcome<State> {
    let (system, frame) = unsafe { read_frame(name, address) }?;
    Ok(Orrery::state_of(&system, frame, finite("time_s", time_s)?))
}

/// At rest at the origin, and unturned. Pass `sizeof *motion`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_motion_init(motion: *mut FacettMotion, struct_size: usize) -> FacettStatus {
    guard(|| unsafe { growable::init("motion", motion, struct_size) })
}

/// Where a point in the frame of a star or a body is in the galaxy.
/// cbindgen:ptrs-as-arrays=[[point;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_galactic_position(
    address: *const c_char,
    time_s: f64,
    point: *const f64,
    position: *mut FacettGalacticPosition,
) -> FacettStatus {
    guard(|| unsafe {
        let (state, point) = (read_state("address", address, time_s)?, DVec3::from_array(read_array("point", point)?));
        Position::from_parts([0; 3], point)?;
        required("position", position)?.write_unaligned(state.position.moved(state.orientation * point).into());
        Ok(())
    })
}

/// The address of the frame for a player who has been in that of `present`: the star or body whose surface
/// is nearest, in the nearest loaded system. Another takes over once it is a tenth nearer, so hovering
/// between two changes nothing. `nearest` has room for FACETT_ADDRESS_BYTES, and may point to the same text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_interest_nearest(
    interest: *const FacettInterest,
    present: *const c_char,
    time_s: f64,
    position: *const FacettGalacticPosition,
    nearest: *mut c_char,
) -> FacettStatus {
    guard(|| unsafe {
        let (interest, present) = (&borrow("interest", interest)?.core, read_address("present", present)?);
        let address = interest.nearest(present, finite("time_s", time_s)?, read_galactic("position", position)?)?;
        required("nearest", nearest)?.cast().write_unaligned(text_field::<FACETT_ADDRESS_BYTES>(address));
        Ok(())
    })
}

/// The same motion as the frame of another star or body has it, at one time. `changed` may point to
/// `motion` too. Set `changed->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_change_frame(
    from: *const c_char,
    to: *const c_char,
    time_s: f64,
    motion: *const FacettMotion,
    changed: *mut FacettMotion,
) -> FacettStatus {
    guard(|| unsafe {
        let change = FrameChange::between(&read_state("from", from, time_s)?, &read_state("to", to, time_s)?);
        let old = growable::read("motion", motion)?;
        let (turn, position) = (DQuat::from_mat3(&change.pose.matrix3), old.position.into());
        Foreign::new("changed", changed)?.write(&FacettMotion {
            position: change.pose.transform_point3(position).into(),
            rotation: (turn * DQuat::from_array(old.rotation)).into(),
            velocity_m_s: change.velocity(position, old.velocity_m_s.into()).into(),
            spin_rad_s: (turn * DVec3::from(old.spin_rad_s) + change.spin_rad_s).into(),
            ..FacettMotion::default()
        });
        Ok(())
    })
}
