//! Answers about a world that need nothing loaded, from any thread.
//!
//! Places are map coordinates: longitude and latitude in degrees, or metres east and north on a plane.
//! Positions are body-fixed metres. `height` and `surface` report the smooth *field*. The rest report
//! the *ground*: the deepest level's triangles, which are also what colliders hold and what is drawn.

mod contact;
mod ground;
mod places;
mod position;
mod ray;
pub(crate) mod search;
mod site;
mod surface;
mod triangles;

pub use crate::select::MAX_DISTANCE_M;
pub use ground::{Ground, altitude, ground, ground_height, grounds, top_height};
pub use places::{Crater, Places, Summit, WaterPlace, places};
pub use position::{check_distance, check_position, gravity, place_of, position_of, up};
pub(crate) use ray::first_touch;
pub use ray::{Hit, MAX_RADIUS_M, raycast, sweep};
pub use site::site;
pub use surface::{Surface, height, heights, surface, surfaces, surfaces_at};
pub use triangles::{MAX_TRIANGLES, OrientedBox, Triangles, triangles_in};
