//! The galaxy: addresses, systems, interest, saves, the sky and catalogues.

mod addresses;
mod catalogues;
mod interest;
mod saves;
mod sky;
mod systems;

use facett::glam::DVec3;
use facett::universe::{Galaxy, LIGHT_YEAR_M, Position};

fn from_home(galaxy: &Galaxy, light_years: [f64; 3]) -> Position {
    galaxy.home().moved(DVec3::from(light_years) * LIGHT_YEAR_M)
}

#[track_caller]
fn assert_refused<T>(result: facett::Result<T>, causes: &[&str]) {
    let message = result.err().unwrap_or_else(|| panic!("no error with {causes:?}")).to_string();
    causes.iter().for_each(|cause| assert!(message.contains(cause), "no {cause:?} in: {message}"));
}
