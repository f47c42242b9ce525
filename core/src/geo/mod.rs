//! Shapes, the cube lattice, tile addresses and map coordinates.
//!
//! Positions are body-fixed, right-handed metres: +Z north and +X through longitude 0. On a plane
//! +X is east, +Y north and +Z up. *Map coordinates* are longitude and geodetic latitude in degrees
//! on a body, and metres east and north of the centre on a plane.

mod angles;
mod ball;
mod feet;
mod lattice;
mod mapper;
mod shape;

pub(crate) use angles::wrap_longitude;
pub use ball::Ball;
pub(crate) use feet::{BATCH, Feet};
pub use lattice::{Grid, LATTICE_HALF, MAX_LEVEL, TileId};
pub use mapper::Mapper;
pub use shape::{Foot, Shape};
