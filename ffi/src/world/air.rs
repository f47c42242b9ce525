//! What a host needs to draw a sky and haze.

use crate::growable::{Foreign, Growable};
use crate::pointer::borrow;
use crate::status::{FacettStatus, guard};
use crate::world::FacettWorld;
use facett::world::Air;

/// How a world's air scatters light. Depths are optical depths straight up from height 0, and arrays are
/// red, green and blue. A part's extinction a metre, at height h, is depth / its height * exp(-h / its height).
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FacettAir {
    pub struct_size: u32,
    /// With none, all below is 0.
    pub has_air: u32,
    /// Of the gas.
    pub scale_height_m: f64,
    pub dust_height_m: f64,
    /// Rayleigh scattering.
    pub gas_depth: [f32; 3],
    /// Ozone only absorbs, and lies from 1.5 to 4.75 scale heights up.
    pub ozone_depth: [f32; 3],
    /// Of dust and mist.
    pub dust_depth: [f32; 3],
    /// The share that dust scatters of the light that it stops.
    pub dust_albedo: [f32; 3],
    /// The mean cosine of the angle that dust turns light by.
    pub dust_asymmetry: [f32; 3],
    /// Always 0.
    pub reserved: u32,
}

unsafe impl Growable for FacettAir {}

impl From<Air> for FacettAir {
    fn from(air: Air) -> Self {
        Self {
            struct_size: size_of::<Self>() as u32,
            has_air: 1,
            scale_height_m: air.scale_height_m,
            dust_height_m: air.dust_height_m,
            gas_depth: air.gas_depth,
            ozone_depth: air.ozone_depth,
            dust_depth: air.dust_depth,
            dust_albedo: air.dust_albedo,
            dust_asymmetry: air.dust_asymmetry,
            reserved: 0,
        }
    }
}

/// The air that follows from the world's facts. Set `air->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_air(world: *const FacettWorld, air: *mut FacettAir) -> FacettStatus {
    guard(|| unsafe {
        Foreign::new("air", air)?.write(&borrow("world", world)?.core.air().map(FacettAir::from).unwrap_or_default());
        Ok(())
    })
}
