//! Addresses, which cross the boundary as text.

use crate::pointer::read_text;
use crate::status::{Failure, Outcome};
use facett::universe::{Address, System, UNIVERSE_VERSION};
use std::ffi::c_char;

/// Goes up whenever the same address gives another star or body. Keep it with your saved games.
pub const FACETT_UNIVERSE_VERSION: u32 = 1;
const _: () = assert!(FACETT_UNIVERSE_VERSION == UNIVERSE_VERSION);

/// Room for any address, with its NUL. "g42:home" is the home star of galaxy 42, "g42:home:3" its third
/// planet, and "g42:home:3:1" that one's first moon. facett_world_open takes a solid body's. Those that the
/// library writes have one spelling each, so strcmp compares them.
pub const FACETT_ADDRESS_BYTES: usize = 80;
const _: () = assert!(FACETT_ADDRESS_BYTES > Address::MAX_LENGTH);

pub(super) unsafe fn read_address(name: &str, text: *const c_char) -> Outcome<Address> {
    Ok(unsafe { read_text(name, text) }?.parse()?)
}

/// The system of a star or a body, and which body that is.
pub(super) unsafe fn read_frame(name: &str, text: *const c_char) -> Outcome<(System, Option<usize>)> {
    let address = unsafe { read_address(name, text) }?;
    let system = System::at(address)?;
    let frame = system.frame_of(address)?;
    Ok((system, frame))
}

pub(super) fn finite(name: &str, value: f64) -> Outcome<f64> {
    if value.is_finite() { Ok(value) } else { Err(Failure::invalid(name, value, "finite")) }
}

/// Cut short between characters, if it must be.
pub(super) fn text_field<const N: usize>(text: impl ToString) -> [c_char; N] {
    let text = text.to_string();
    let bytes = &text.as_bytes()[..text.floor_char_boundary(N - 1)];
    std::array::from_fn(|index| bytes.get(index).map_or(0, |&byte| byte as c_char))
}
