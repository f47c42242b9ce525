//! What a host decides and bakes in order to draw a system.

mod baking;
mod frames;
mod voyages;

use facett::universe::paint::Orrery;
use facett::universe::{Address, System};

/// The home system at a time, and the frames of its planet and that planet's moon.
fn home(time_s: f64) -> (Orrery, [Option<usize>; 2]) {
    let system = System::at(Address::home(0)).unwrap();
    let frames = [Address::home_planet(0), Address::home_moon(0)].map(|body| Some(system.index_of(body).unwrap()));
    (Orrery::new(system.into(), time_s), frames)
}
