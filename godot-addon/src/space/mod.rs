//! `FacettSystem` and `FacettSky`: a star with its bodies, and the galaxy round them.
//!
//! A system makes the scene's *space* the frame of the nearest body, and has one `FacettPlanet` be that body's ground.
//! Everything else in the sky is drawn behind the scene, back to front.

mod describe;
mod far_bodies;
mod flight;
mod frames;
mod heavens;
mod held;
mod methods;
mod parts;
mod presence;
mod sky;
mod starfield;
mod system;
mod travel;
mod worlds;

use crate::files;
use facett::Result;
use facett::universe::{Address, Galaxy};
use godot::prelude::*;

fn parse(address: &GString) -> Result<Address> {
    address.to_string().parse()
}

/// An empty `catalogue` is none.
fn open_galaxy(seed: u64, catalogue: &GString) -> Result<Galaxy> {
    if catalogue.is_empty() {
        return Ok(Galaxy::new(seed));
    }
    let galaxy = Galaxy::with_catalogue(seed, &files::project(), &files::path_of(catalogue))?;
    galaxy.notices().iter().for_each(|notice| godot_warn!("facett: {notice}"));
    Ok(galaxy)
}

fn text(value: impl ToString) -> GString {
    value.to_string().as_str().into()
}
