//! Objects by place and by id, and their removal.

use super::rules::{FacettScatter, check_count};
use crate::context::FacettContext;
use crate::growable::Growable;
use crate::pointer::{borrow, flag, hand_over, read_array};
use crate::status::{FacettStatus, guard};
use crate::strided::{Strided, Structs};
use crate::world::FacettWorld;
use facett::Shape;
use facett::field::stamps::MAX_REMOVED;
use facett::props::scatter::{Object, Subset};
use facett::props::seat::Place;

/// Take a mesh of unit size, with +Z up and its base at the origin. Scale it by `size_m`, lower it along its
/// own Z by `sink_m`, turn it by `rotation`, and move it to `position`.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettScatterObject {
    /// Under 2^63, and the same on every machine.
    pub id: u64,
    /// On the ground.
    pub position: [f64; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// Its place, for facett_unpack_place in facett_seat.glsl. To follow the ground as it is drawn, raise the
    /// object along the shape's normal by that shader's height less `height_m`.
    pub seat: [f32; 3],
    /// The ground's height there.
    pub height_m: f32,
    pub size_m: f32,
    pub sink_m: f32,
    /// An index into the scatter's rules.
    pub rule: u16,
    /// Under the rule's `variants`.
    pub variant: u16,
    /// For your own variety, such as a tint.
    pub random: u32,
}

unsafe impl Growable for FacettScatterObject {}

impl FacettScatterObject {
    pub(super) fn new(shape: &Shape, object: &Object) -> Self {
        let Object { id, position, lattice, height_m, rotation, size_m, sink_m, rule, variant, random } = *object;
        let (position, rotation, seat) = (position.into(), rotation.into(), Place::of_lattice(shape, lattice).packed());
        Self { id, position, rotation, seat, height_m, size_m, sink_m, rule, variant, random }
    }
}

/// The objects of `least_size_m` or more within `radius_m` of a place, by rule and then by id. It waits for
/// the workers of `context`, and refuses a radius that would hold over 4,000,000. Asking for the count costs
/// as much as the list. `stride` is sizeof(FacettScatterObject). `count` may be NULL.
/// cbindgen:ptrs-as-arrays=[[place;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatter_objects(
    context: *const FacettContext,
    scatter: *const FacettScatter,
    place: *const f64,
    radius_m: f64,
    least_size_m: f64,
    objects: *mut FacettScatterObject,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (context, scatter) = (&borrow("context", context)?.0, &borrow("scatter", scatter)?.core);
        let (place, out) = (read_array("place", place)?, Structs::new("objects", objects, stride, capacity)?);
        let found = scatter.objects_near(place, radius_m, Subset { least_size_m, ..Subset::ALL }, context.pool())?;
        out.fill(found.iter().map(|object| FacettScatterObject::new(scatter.world().shape(), object)), count)
    })
}

/// The object that has an id. The count is 1, or 0 if none stands, as when it was removed. `stride` is
/// sizeof(FacettScatterObject). `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_scatter_find(
    scatter: *const FacettScatter,
    id: u64,
    objects: *mut FacettScatterObject,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (scatter, out) = (&borrow("scatter", scatter)?.core, Structs::new("objects", objects, stride, capacity)?);
        let found = scatter.object(id)?;
        out.fill(found.iter().map(|object| FacettScatterObject::new(scatter.world().shape(), object)), count)
    })
}

/// An edit of `world` in which these objects are gone, or with `is_removed` 0 are back. No tile changes. At
/// most 1,000,000 can be gone. facett_world_save_stamps saves them. Give it to facett_scatter_with_world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_remove_objects(
    world: *const FacettWorld,
    ids: *const u64,
    id_count: usize,
    is_removed: u32,
    edited: *mut *mut FacettWorld,
) -> FacettStatus {
    guard(|| unsafe {
        let (world, is_removed) = (borrow("world", world)?, flag("is_removed", is_removed)?);
        check_count("id_count", id_count, MAX_REMOVED)?;
        let changes =
            Strided::new("ids", ids, size_of::<u64>(), id_count)?.read().into_iter().map(|id| (id, is_removed));
        hand_over("edited", edited, || Ok(world.edited(world.core.with_removed(changes)?)))
    })
}

/// The ids of the objects that are gone, in rising order. `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_removed_objects(
    world: *const FacettWorld,
    ids: *mut u64,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (removed, out) = (borrow("world", world)?.core.removed(), Strided::new("ids", ids, stride, capacity)?);
        out.reserve(removed.len(), count)?;
        out.write(removed.iter());
        Ok(())
    })
}
