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

/// A world's shape, sea and palette. Colours are linear RGB.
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
    /// What a user should be told about the world though it opened, or NULL. Lent by the world, or by
    /// the frame that this struct came with.
    pub notice: *const c_char,
    /// Goes up whenever a new library gives the same seed other ground. Save it beside what you place.
    pub terrain_version: u32,
    /// Whether a seed has any part in the ground.
    pub is_generated: u32,
    pub has_sea: u32,
    /// Ground below this is drawn at this height, as water.
    pub sea_level_m: f32,
    pub has_snow: u32,
    /// Where snow starts at the equator. On a body it falls to 0 near the poles.
    pub snow_line_m: f32,
    /// Level ground has each of `ground_colours` at these heights, and is blended between them.
    pub ground_heights_m: [f32; 4],
    pub ground_colours: [[f32; 3]; 4],
    /// Stretches of level ground, most of them in a body's subtropics.
    pub dry_colour: [f32; 3],
    pub cliff_colour: [f32; 3],
    pub snow_colour: [f32; 3],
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
        let (palette, notice) = (world.palette(), world.notice().as_deref().map(c_string));
        let lent = FacettWorldInfo {
            struct_size: size_of::<FacettWorldInfo>() as u32,
            shape,
            radii_m,
            size_m,
            radius_m: world.shape().radius_m(),
            notice: notice.as_ref().map_or(std::ptr::null(), |notice| notice.as_ptr()),
            terrain_version: TERRAIN_VERSION,
            is_generated: world.is_generated().into(),
            has_sea: world.sea_level_m().is_some().into(),
            sea_level_m: world.sea_level_m().unwrap_or(0.0),
            has_snow: palette.snow_line_m.is_some().into(),
            snow_line_m: palette.snow_line_m.unwrap_or(0.0),
            ground_heights_m: palette.heights_m,
            ground_colours: palette.ground,
            dry_colour: palette.dry,
            cliff_colour: palette.cliff,
            snow_colour: palette.snow,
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
