//! The slope, water and cover at places, with no streamer.

use crate::growable::Growable;
use crate::pointer::borrow;
use crate::status::{FacettStatus, guard};
use crate::strided::{Strided, Structs};
use crate::world::FacettWorld;
use facett::World;
use facett::field::{Band, Cover};
use facett::query::{self, Surface};

/// The smooth field at one place.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettSurface {
    /// Under water it is the bed's.
    pub height_m: f32,
    /// A unit vector along the body's axes.
    pub normal: [f32; 3],
    /// Of the sea, a lake or a river. On dry ground it is at or below `height_m`, and may be far below.
    pub water_level_m: f32,
    /// 0 on dry ground.
    pub water_depth_m: f32,
    /// This and the next five are shares from 0 to 1. About 0.3 is steppe, 0.6 grassland and 1 forest.
    pub vegetation: f32,
    pub ice: f32,
    /// Fresh rubble and rays from impacts.
    pub ejecta: f32,
    pub basalt: f32,
    pub wetness: f32,
    /// Sand, dust and stains.
    pub minerals: f32,
    /// The palette blended by this cover and slope, with no water over it.
    pub colour: [f32; 3],
}

unsafe impl Growable for FacettSurface {}

impl FacettSurface {
    fn new(world: &World, place: [f64; 2], surface: Surface) -> facett::Result<Self> {
        let Cover { vegetation, ice, ejecta, basalt, wetness, minerals } = surface.cover;
        let slope = surface.normal.cross(world.shape().foot_of_map(place)?.up.as_vec3()).length();
        Ok(Self {
            height_m: surface.height_m,
            normal: surface.normal.into(),
            water_level_m: surface.water_level_m,
            water_depth_m: surface.water_depth_m(),
            vegetation,
            ice,
            ejecta,
            basalt,
            wetness,
            minerals,
            colour: world.palette().ground(&surface.cover, slope),
        })
    }
}

/// facett_heights with the rest of what is there. `surface_stride` is sizeof(FacettSurface).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_surfaces(
    world: *const FacettWorld,
    places: *const f64,
    place_stride: usize,
    count: usize,
    surfaces: *mut FacettSurface,
    surface_stride: usize,
) -> FacettStatus {
    guard(|| unsafe {
        let world = &borrow("world", world)?.core;
        let places = Strided::<[f64; 2]>::new("places", places.cast(), place_stride, count)?;
        let out = Structs::new("surfaces", surfaces, surface_stride, count)?;
        let places = places.read();
        let found = places.iter().zip(query::surfaces(world, Band::FINEST, &places)?);
        let found = found.map(|(&place, surface)| FacettSurface::new(world, place, surface));
        out.fill(found.collect::<facett::Result<Vec<_>>>()?.into_iter(), std::ptr::null_mut())
    })
}
