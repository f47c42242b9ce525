//! Which systems a host should have in memory.

use super::address::read_address;
use super::galaxy::{FacettGalaxy, FacettStar};
use super::position::{FacettGalacticPosition, read_galactic};
use crate::growable::{Foreign, Growable};
use crate::pointer::{borrow, borrow_mut, free, hand_over};
use crate::status::{FacettStatus, c_string, guard};
use crate::strided::Structs;
use facett::universe::{DEFAULT_INTEREST_LY, Interest};
use std::ffi::{CString, c_char};

pub const FACETT_DEFAULT_INTEREST_LY: f64 = 6.0;
const _: () = assert!(FACETT_DEFAULT_INTEREST_LY == DEFAULT_INTEREST_LY);

/// The systems that are loaded: those near a player, and those that hold your entities.
pub struct FacettInterest {
    pub(super) core: Interest,
    /// What the last update lent.
    addresses: Vec<CString>,
    pointers: Vec<*const c_char>,
}

/// Arrays of stars' addresses, lent until the next update.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettInterestChanges {
    pub struct_size: u32,
    /// How many are loaded now.
    pub system_count: u32,
    pub loaded: *const *const c_char,
    pub loaded_count: usize,
    pub unloaded: *const *const c_char,
    pub unloaded_count: usize,
    /// Far enough to unload, and kept for the entities in them.
    pub held: *const *const c_char,
    pub held_count: usize,
}

unsafe impl Growable for FacettInterestChanges {}

/// It starts with nothing loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_interest_new(
    galaxy: *const FacettGalaxy,
    interest: *mut *mut FacettInterest,
) -> FacettStatus {
    guard(|| unsafe {
        let core = Interest::new(borrow("galaxy", galaxy)?.core.clone());
        hand_over("interest", interest, || Ok(FacettInterest { core, addresses: Vec::new(), pointers: Vec::new() }))
    })
}

/// Loads the systems within a radius of at most 100 light years, and unloads those beyond 1.25 times it that
/// hold no entity. Set `changes->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_update_interest(
    interest: *mut FacettInterest,
    position: *const FacettGalacticPosition,
    radius_ly: f64,
    changes: *mut FacettInterestChanges,
) -> FacettStatus {
    guard(|| unsafe {
        let (interest, out) = (borrow_mut("interest", interest)?, Foreign::new("changes", changes)?);
        let changes = interest.core.update_interest(read_galactic("position", position)?, radius_ly)?;
        let all = changes.loaded.iter().chain(&changes.unloaded).chain(&changes.held);
        interest.addresses = all.map(|address| c_string(&address.to_string())).collect();
        interest.pointers = interest.addresses.iter().map(|address| address.as_ptr()).collect();
        let (loaded, rest) = interest.pointers.split_at(changes.loaded.len());
        let (unloaded, held) = rest.split_at(changes.unloaded.len());
        out.write(&FacettInterestChanges {
            struct_size: size_of::<FacettInterestChanges>() as u32,
            system_count: interest.core.systems().len() as u32,
            loaded: loaded.as_ptr(),
            loaded_count: loaded.len(),
            unloaded: unloaded.as_ptr(),
            unloaded_count: unloaded.len(),
            held: held.as_ptr(),
            held_count: held.len(),
        });
        Ok(())
    })
}

/// The stars of the loaded systems. `stride` is sizeof(FacettStar). `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_interest_stars(
    interest: *const FacettInterest,
    stars: *mut FacettStar,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let interest = &borrow("interest", interest)?.core;
        let all = interest.systems().map(|system| FacettStar::new(interest.galaxy(), &system.star));
        Structs::new("stars", stars, stride, capacity)?.fill(all, count)
    })
}

/// Puts an entity, by any id of yours, in the system of a star or a body, and takes it out of any other.
/// That system is loaded, and stays so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_interest_hold(
    interest: *mut FacettInterest,
    entity: u64,
    address: *const c_char,
) -> FacettStatus {
    guard(|| unsafe { Ok(borrow_mut("interest", interest)?.core.hold(entity, read_address("address", address)?)?) })
}

/// Takes an entity out of its system, if it is in one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_interest_release(interest: *mut FacettInterest, entity: u64) -> FacettStatus {
    guard(|| unsafe {
        borrow_mut("interest", interest)?.core.release(entity);
        Ok(())
    })
}

/// Frees what its updates lent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_interest_free(interest: *mut FacettInterest) {
    unsafe { free(interest) }
}
