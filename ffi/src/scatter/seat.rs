//! The ground as a streamer's frame draws it, for things that must neither float nor sink while it morphs.

use crate::pointer::borrow;
use crate::status::{FacettStatus, Outcome, guard};
use crate::streamer::FacettStreamer;
use crate::strided::Strided;
use crate::world::FacettWorld;
use facett::glam::DVec3;
use facett::props::seat::{Place, Seats};
use facett::{Shape, Streamer, query};

fn seats(streamer: &Streamer) -> Seats {
    let (mut seats, frame) = (Seats::default(), streamer.frame());
    seats.fill(frame.world.shape(), streamer.options().select.grid, &frame.selection.patches);
    seats
}

unsafe fn read_places(shape: &Shape, positions: &Strided<DVec3>) -> Outcome<Vec<Place>> {
    let place = |position| Ok(Place::of_foot(shape, &shape.project(query::check_position("position", position)?).0));
    unsafe { positions.read() }.into_iter().map(place).collect()
}

/// The height of the last frame's triangles under each position of three doubles, at that frame's level and
/// part-way through its morph. It is NaN where no patch is drawn. Each call first indexes the frame's
/// patches, so pass many positions at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_streamer_drawn_heights(
    streamer: *const FacettStreamer,
    positions: *const f64,
    position_stride: usize,
    count: usize,
    heights_m: *mut f32,
    height_stride: usize,
) -> FacettStatus {
    guard(|| unsafe {
        let streamer = &borrow("streamer", streamer)?.core;
        let positions = Strided::new("positions", positions.cast(), position_stride, count)?;
        let out = Strided::new("heights_m", heights_m, height_stride, count)?;
        let (places, seats) = (read_places(streamer.frame().world.shape(), &positions)?, seats(streamer));
        out.write(
            places.into_iter().map(|place| seats.height_m(place, |slot| streamer.tile(slot)).unwrap_or(f32::NAN)),
        );
        Ok(())
    })
}

/// The table by which facett_seat.glsl does the same in a vertex shader: texels of four floats. Upload it after
/// each frame that has_selected. `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_streamer_seat_texels(
    streamer: *const FacettStreamer,
    texels: *mut f32,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let streamer = &borrow("streamer", streamer)?.core;
        let (out, seats) = (Strided::<[f32; 4]>::new("texels", texels.cast(), stride, capacity)?, seats(streamer));
        out.reserve(seats.texels().len(), count)?;
        out.write(seats.texels().iter().copied());
        Ok(())
    })
}

/// The `seat` of a FacettScatterObject, which is three floats, for each of your own positions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_seats_of_positions(
    world: *const FacettWorld,
    positions: *const f64,
    position_stride: usize,
    count: usize,
    seats: *mut f32,
    seat_stride: usize,
) -> FacettStatus {
    guard(|| unsafe {
        let shape = borrow("world", world)?.core.shape();
        let positions = Strided::new("positions", positions.cast(), position_stride, count)?;
        let out = Strided::<[f32; 3]>::new("seats", seats.cast(), seat_stride, count)?;
        out.write(read_places(shape, &positions)?.into_iter().map(Place::packed));
        Ok(())
    })
}
