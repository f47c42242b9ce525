//! Places worth a visit.

use crate::growable::{Foreign, Growable};
use crate::pointer::borrow;
use crate::status::{FacettStatus, guard};
use crate::world::FacettWorld;
use facett::query::{self, Places, WaterPlace};

/// One place to visit. What does not apply to it is 0. This struct will not grow.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FacettLandmark {
    /// 0 if the world has none.
    pub is_present: u32,
    pub reserved: u32,
    pub place: [f64; 2],
    /// Of the ground, or of a river's or a lake's surface.
    pub height_m: f64,
    /// A river's basin, or a lake's surface.
    pub area_m2: f64,
    /// A crater's, from rim to rim.
    pub diameter_m: f64,
    /// A crater's rim above its floor.
    pub depth_m: f64,
}

#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettPlaces {
    pub struct_size: u32,
    pub reserved: u32,
    pub summit: FacettLandmark,
    pub largest_river_mouth: FacettLandmark,
    pub largest_lake: FacettLandmark,
    pub deepest_crater: FacettLandmark,
}

unsafe impl Growable for FacettPlaces {}

impl From<Places> for FacettPlaces {
    fn from(Places { summit, largest_river_mouth, largest_lake, deepest_crater }: Places) -> Self {
        let none = FacettLandmark::default();
        let at = |place, height_m| FacettLandmark { is_present: 1, place, height_m, ..none };
        let water =
            |water: WaterPlace| FacettLandmark { area_m2: water.area_m2, ..at(water.place, water.level_m.into()) };
        Self {
            struct_size: size_of::<Self>() as u32,
            reserved: 0,
            summit: at(summit.place, summit.height_m),
            largest_river_mouth: largest_river_mouth.map_or(none, water),
            largest_lake: largest_lake.map_or(none, water),
            deepest_crater: deepest_crater.map_or(none, |crater| FacettLandmark {
                diameter_m: crater.diameter_m,
                depth_m: crater.depth_m,
                ..at(crater.place, crater.height_m)
            }),
        }
    }
}

/// Each call searches the world on this thread, for a fraction of a second, and finds the same places.
/// It may read files. Set `places->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_places(world: *const FacettWorld, places: *mut FacettPlaces) -> FacettStatus {
    guard(|| unsafe {
        let world = &borrow("world", world)?.core;
        Foreign::new("places", places)?.write(&query::places(world)?.into());
        Ok(())
    })
}
