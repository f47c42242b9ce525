//! Worlds that differ by their stamps, and the stamps' file.

use crate::brush::FacettBrush;
use crate::growable;
use crate::pointer::{borrow, hand_over, read_text, required};
use crate::stamp::{FacettStamp, check_point_count};
use crate::status::{FacettStatus, guard};
use crate::strided::{Strided, Structs};
use crate::world::FacettWorld;
use facett::field::stamps::Stamp;
use std::ffi::c_char;

/// A new world in which each stamp takes the place of any that has its id. `world` stays as it is, so
/// keeping it is undo. The two share their files and rivers, and the cost is that of these stamps alone.
/// Give the new one to facett_streamer_set_world and facett_colliders_set_world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_edit(
    world: *const FacettWorld,
    stamps: *const FacettStamp,
    stamp_count: usize,
    edited: *mut *mut FacettWorld,
) -> FacettStatus {
    guard(|| unsafe {
        let world = borrow("world", world)?;
        let convert = |stamp: FacettStamp, name: &str| Ok((stamp.id, stamp.to_core(name)?));
        let edits = growable::read_each("stamp", stamps, stamp_count, convert)?;
        hand_over("edited", edited, || Ok(world.edited(world.core.edited(edits)?)))
    })
}

/// The id that puts a new stamp on top of all the world's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_next_stamp_id(world: *const FacettWorld, id: *mut u64) -> FacettStatus {
    guard(|| unsafe {
        required("id", id)?.write_unaligned(borrow("world", world)?.core.stamps().next_id());
        Ok(())
    })
}

/// The world's stamps in order of id, ready to change and pass back. Their brushes and points are lent by
/// the world. `stride` is sizeof(FacettStamp). `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_stamps(
    world: *const FacettWorld,
    stamps: *mut FacettStamp,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (world, out) = (borrow("world", world)?, Structs::new("stamps", stamps, stride, capacity)?);
        let brush_of = |(id, stamp): (u64, &Stamp)| match stamp {
            Stamp::Brush { brush, .. } => Some((id, FacettBrush(brush.clone()))),
            _ => None,
        };
        let brushes = world.brushes.get_or_init(|| world.core.stamps().iter().filter_map(brush_of).collect());
        let lend =
            |(id, stamp)| FacettStamp { struct_size: stride as u32, ..FacettStamp::lend(id, stamp, brushes.get(&id)) };
        out.fill(Vec::from_iter(world.core.stamps().iter().map(lend)).into_iter(), count)
    })
}

/// Writes the world's stamps and removed objects to a file on disk. Whatever happens, it is either as it was
/// or whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_save_stamps(world: *const FacettWorld, path: *const c_char) -> FacettStatus {
    guard(|| unsafe { Ok(borrow("world", world)?.core.save_stamps(read_text("path", path)?.as_ref())?) })
}

/// An edit of `world` that has just the stamps and removed objects in a file. That is read from where the
/// world reads its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_load_stamps(
    world: *const FacettWorld,
    path: *const c_char,
    edited: *mut *mut FacettWorld,
) -> FacettStatus {
    guard(|| unsafe {
        let (world, path) = (borrow("world", world)?, read_text("path", path)?);
        let files = &world.core.description().files;
        hand_over("edited", edited, || Ok(world.edited(world.core.with_stamp_file(files, path.as_ref())?)))
    })
}

/// The `points` of a road through some places. It keeps close to the ground and over water, and is nowhere
/// steeper than `max_grade` metres a metre. There is a point about every `width_m`, or every 2 m if that is
/// more. `capacity` is in points of three packed doubles. `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_grade_road(
    world: *const FacettWorld,
    places: *const f64,
    place_stride: usize,
    place_count: usize,
    width_m: f64,
    max_grade: f64,
    points: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let world = &borrow("world", world)?.core;
        check_point_count("place_count", place_count)?;
        let places = Strided::<[f64; 2]>::new("places", places.cast(), place_stride, place_count)?;
        let out = Strided::<[f64; 3]>::new("points", points.cast(), size_of::<[f64; 3]>(), capacity)?;
        let road = world.graded_road(&places.read(), width_m, 0.0, max_grade)?;
        out.reserve(road.points.len(), count)?;
        out.write(road.points);
        Ok(())
    })
}
