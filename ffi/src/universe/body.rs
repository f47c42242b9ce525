//! Planets and moons at a time.

use super::address::{FACETT_ADDRESS_BYTES, finite, read_address, text_field};
use super::position::FacettGalacticPosition;
use crate::growable::{Foreign, Growable};
use crate::status::{FacettStatus, guard};
use crate::strided::Structs;
use facett::universe::{Body, System};
use std::ffi::c_char;

/// A planet or a moon at one time. Vectors are in galactic axes.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettBody {
    pub struct_size: u32,
    /// Its address opens as a world. A gas giant's does not.
    pub is_solid: u32,
    /// It turns once an orbit, with longitude 0 towards what it orbits.
    pub is_locked: u32,
    /// For a moon, its planet's index among facett_system_bodies. For a planet, -1.
    pub parent: i32,
    pub address: [c_char; FACETT_ADDRESS_BYTES],
    /// "gas_giant", or the name of the preset that it is most like.
    pub kind: [c_char; 16],
    /// Of its centre.
    pub position: FacettGalacticPosition,
    /// The same, from its star.
    pub offset_m: [f64; 3],
    pub velocity_m_s: [f64; 3],
    /// The quaternion (x, y, z, w) that turns body-fixed vectors into galactic ones.
    pub orientation: [f64; 4],
    pub spin_rad_s: [f64; 3],
    pub radii_m: [f64; 3],
    /// About how far its highest ground stands above its lowest.
    pub relief_m: f64,
    pub mass_kg: f64,
    /// Its facts, as a world file has them. A giant's are those of its cloud tops.
    pub gravity_m_s2: f64,
    pub age_gyr: f64,
    pub air_bar: f64,
    pub water: f64,
    pub temperature_k: f64,
    pub semi_major_axis_m: f64,
    pub eccentricity: f64,
    pub orbit_period_s: f64,
    /// One turn against the stars.
    pub spin_period_s: f64,
    pub tilt_deg: f64,
}

unsafe impl Growable for FacettBody {}

impl FacettBody {
    fn new(system: &System, index: usize, time_s: f64) -> Self {
        let (body @ Body { facts, orbit, spin, .. }, state) = (&system.bodies[index], system.state(index, time_s));
        Self {
            struct_size: size_of::<Self>() as u32,
            is_solid: body.is_solid().into(),
            is_locked: spin.is_locked.into(),
            parent: body.parent.map_or(-1, |planet| planet as i32),
            address: text_field(body.address),
            kind: text_field(body.kind.name()),
            position: state.position.into(),
            offset_m: state.offset_m.into(),
            velocity_m_s: state.velocity_m_s.into(),
            orientation: state.orientation.into(),
            spin_rad_s: state.spin_rad_s.into(),
            radii_m: body.radii_m.into(),
            relief_m: body.relief_m(),
            mass_kg: body.mass_kg,
            gravity_m_s2: facts.gravity_m_s2,
            age_gyr: facts.age_gyr,
            air_bar: facts.air_bar,
            water: facts.water,
            temperature_k: facts.temperature_k,
            semi_major_axis_m: orbit.semi_major_axis_m,
            eccentricity: orbit.eccentricity,
            orbit_period_s: orbit.period_s,
            spin_period_s: spin.period_s,
            tilt_deg: spin.tilt_deg,
        }
    }
}

/// The body of an address, with nothing loaded. It takes microseconds. Time is in seconds, from any epoch
/// that you like. Set `body->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_body(address: *const c_char, time_s: f64, body: *mut FacettBody) -> FacettStatus {
    guard(|| unsafe {
        let (address, out) = (read_address("address", address)?, Foreign::new("body", body)?);
        let system = System::at(address)?;
        out.write(&FacettBody::new(&system, system.index_of(address)?, finite("time_s", time_s)?));
        Ok(())
    })
}

/// The bodies of the system that an address is in: outwards from the star, each planet followed by its
/// moons. `stride` is sizeof(FacettBody). `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_system_bodies(
    address: *const c_char,
    time_s: f64,
    bodies: *mut FacettBody,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (system, time_s) = (System::at(read_address("address", address)?)?, finite("time_s", time_s)?);
        let all = (0..system.bodies.len()).map(|index| FacettBody::new(&system, index, time_s));
        Structs::new("bodies", bodies, stride, capacity)?.fill(all, count)
    })
}
