//! Between places on the map and body-fixed positions.

use crate::pointer::{borrow, read_array, required};
use crate::status::{FacettStatus, Failure, Outcome, guard};
use crate::world::FacettWorld;
use facett::World;
use facett::geo::Foot;
use facett::glam::DVec3;

/// The same limit as on a view's eye.
const MAX_DISTANCE_M: f64 = 1e18;

pub(crate) fn check_distance(name: &str, distance_m: f64) -> Outcome<f64> {
    if distance_m.abs() <= MAX_DISTANCE_M {
        return Ok(distance_m);
    }
    Err(Failure::invalid(name, format!("{distance_m:?}"), format!("finite and within {MAX_DISTANCE_M:e} m")))
}

pub(crate) unsafe fn read_position(name: &str, position: *const f64) -> Outcome<DVec3> {
    let [x, y, z] = unsafe { read_array(name, position) }?.map(|part| check_distance(name, part));
    Ok(DVec3::new(x?, y?, z?))
}

pub(crate) unsafe fn read_foot(world: &World, place: *const f64) -> Outcome<Foot> {
    Ok(world.shape().foot_of_map(unsafe { read_array("place", place) }?)?)
}

/// The position that is `height_m` above the shape at a place.
/// cbindgen:ptrs-as-arrays=[[place;2], [position;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_position_of_place(
    world: *const FacettWorld,
    place: *const f64,
    height_m: f64,
    position: *mut f64,
) -> FacettStatus {
    guard(|| unsafe {
        let foot = read_foot(&borrow("world", world)?.core, place)?;
        let raised = foot.raised(check_distance("height_m", height_m)?);
        required("position", position)?.cast().write_unaligned(raised.to_array());
        Ok(())
    })
}

/// The nearest place to any position, the centre included, and the height above the shape there.
/// cbindgen:ptrs-as-arrays=[[position;3], [place;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_place_of_position(
    world: *const FacettWorld,
    position: *const f64,
    place: *mut f64,
    height_m: *mut f64,
) -> FacettStatus {
    guard(|| unsafe {
        let shape = borrow("world", world)?.core.shape();
        let (place, height_m) = (required("place", place)?, required("height_m", height_m)?);
        let (foot, above_m) = shape.project(read_position("position", position)?);
        place.cast().write_unaligned(shape.map_of_foot(&foot));
        height_m.write_unaligned(above_m);
        Ok(())
    })
}

/// The unit axes at a place. `up` is the shape's normal, not the ground's.
/// cbindgen:ptrs-as-arrays=[[place;2], [east;3], [north;3], [up;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_east_north_up(
    world: *const FacettWorld,
    place: *const f64,
    east: *mut f64,
    north: *mut f64,
    up: *mut f64,
) -> FacettStatus {
    guard(|| unsafe {
        let world = &borrow("world", world)?.core;
        let outputs = [required("east", east)?, required("north", north)?, required("up", up)?];
        let axes = read_foot(world, place)?.east_north_up(world.shape()).to_cols_array_2d();
        outputs.into_iter().zip(axes).for_each(|(output, axis)| output.cast().write_unaligned(axis));
        Ok(())
    })
}
