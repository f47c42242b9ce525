//! What a host's material and interface need to know about a world.

use crate::growable::{Foreign, Growable};
use crate::pointer::borrow;
use crate::status::{FacettStatus, c_string, guard};
use crate::world::FacettWorld;
use facett::world::TERRAIN_VERSION;
use facett::{Shape, World};
use std::ffi::{CString, c_char};

/// A sphere is an ellipsoid with equal radii.
pub const FACETT_SHAPE_ELLIPSOID: u32 = 0;
pub const FACETT_SHAPE_PLANE: u32 = 1;

/// A world's shape, facts, sea and palette. Colours are albedos in linear RGB; COVER blends them.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettWorldInfo {
    pub struct_size: u32,
    /// A FACETT_SHAPE_*.
    pub shape: u32,
    /// Along X, Y and Z. Zero on a plane.
    pub radii_m: [f64; 3],
    /// Along X and Y. Zero on an ellipsoid.
    pub size_m: [f64; 2],
    /// Of a ball round the origin that holds the shape at height 0.
    pub radius_m: f64,
    pub gravity_m_s2: f64,
    /// Of the surface, in thousands of millions of years.
    pub age_gyr: f64,
    pub air_bar: f64,
    /// Of the surface: under water, or under ice where it is too cold for seas.
    pub water_share: f64,
    /// The mean over the surface.
    pub temperature_k: f64,
    /// How far the drawn ground may lie from the ground that queries report. At most 1.25.
    pub drawn_divergence_m: f64,
    /// What a user should be told about the world though it opened, or NULL. Lent by the world, or by
    /// the frame that this struct came with.
    pub notice: *const c_char,
    /// Goes up whenever a new library gives the same seed other ground. Save it beside what you place.
    pub terrain_version: u32,
    /// Whether a seed has any part in the ground.
    pub is_generated: u32,
    pub has_sea: u32,
    pub sea_level_m: f32,
    /// Ground below the sea is drawn at its level, and no patch has_water. Colour it where depth_m > 0.
    pub has_clamped_sea: u32,
    /// How much minerals and ejecta show on ice: 0 for snow, 1 for an old shell.
    pub ice_staining: f32,
    /// Bare ground that is level.
    pub soil_colour: [f32; 3],
    /// Bare ground that is steep.
    pub rock_colour: [f32; 3],
    /// At a vegetation of 0.3, 0.6 and 0.9.
    pub steppe_colour: [f32; 3],
    pub grass_colour: [f32; 3],
    pub forest_colour: [f32; 3],
    pub ice_colour: [f32; 3],
    pub ejecta_colour: [f32; 3],
    pub basalt_colour: [f32; 3],
    pub minerals_colour: [f32; 3],
    /// Beaches, just above the water.
    pub shore_colour: [f32; 3],
    pub shallow_water_colour: [f32; 3],
    pub deep_water_colour: [f32; 3],
}

unsafe impl Growable for FacettWorldInfo {}

/// The info, with the text that it points to.
pub(crate) struct OwnedWorldInfo {
    pub lent: FacettWorldInfo,
    _notice: Option<CString>,
}

impl OwnedWorldInfo {
    pub fn new(world: &World) -> Self {
        let (shape, radii_m, size_m) = match *world.shape() {
            Shape::Ellipsoid { radii_m, .. } => (FACETT_SHAPE_ELLIPSOID, radii_m.into(), [0.0; 2]),
            Shape::Plane { size_m, .. } => (FACETT_SHAPE_PLANE, [0.0; 3], size_m.into()),
        };
        let (facts, palette, notice) = (world.facts(), world.palette(), world.notice().as_deref().map(c_string));
        let lent = FacettWorldInfo {
            struct_size: size_of::<FacettWorldInfo>() as u32,
            shape,
            radii_m,
            size_m,
            radius_m: world.shape().radius_m(),
            gravity_m_s2: facts.gravity_m_s2,
            age_gyr: facts.age_gyr,
            air_bar: facts.air_bar,
            water_share: facts.water,
            temperature_k: facts.temperature_k,
            drawn_divergence_m: world.drawn_divergence_m(),
            notice: notice.as_ref().map_or(std::ptr::null(), |notice| notice.as_ptr()),
            terrain_version: TERRAIN_VERSION,
            is_generated: world.is_generated().into(),
            has_sea: world.sea_level_m().is_some().into(),
            sea_level_m: world.sea_level_m().unwrap_or(0.0),
            has_clamped_sea: world.clamped_sea_m().is_some().into(),
            ice_staining: palette.ice_staining,
            soil_colour: palette.soil,
            rock_colour: palette.rock,
            steppe_colour: palette.steppe,
            grass_colour: palette.grass,
            forest_colour: palette.forest,
            ice_colour: palette.ice,
            ejecta_colour: palette.ejecta,
            basalt_colour: palette.basalt,
            minerals_colour: palette.minerals,
            shore_colour: palette.shore,
            shallow_water_colour: palette.shallow_water,
            deep_water_colour: palette.deep_water,
        };
        Self { lent, _notice: notice }
    }
}

/// Set `info->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_info(world: *const FacettWorld, info: *mut FacettWorldInfo) -> FacettStatus {
    guard(|| unsafe {
        Foreign::new("info", info)?.write(&borrow("world", world)?.info.lent);
        Ok(())
    })
}
