//! Stars and bodies as dictionaries.

use super::presence::Presence;
use super::text;
use crate::convert::{rounded, rounded_basis};
use facett::universe::paint::Orrery;
use facett::universe::{Address, Body, Galaxy, LIGHT_YEAR_M, Position, Star, System};
use glam::{DMat3, DVec3};
use godot::prelude::*;

pub fn addresses(list: &[Address]) -> PackedStringArray {
    list.iter().map(text).collect()
}

/// Scripts give places in the galaxy in light years from the home star.
pub fn from_home_ly(galaxy: &Galaxy, position: Position) -> Vector3 {
    rounded(position.metres_from(galaxy.home()) / LIGHT_YEAR_M)
}

fn doubles(vector: DVec3) -> PackedFloat64Array {
    vector.to_array().into()
}

pub fn star(galaxy: &Galaxy, star: &Star, eye: Position) -> VarDictionary {
    let [red, green, blue] = star.colour();
    vdict! {
        "address" => &text(star.address),
        "name" => galaxy.name(star.address).unwrap_or_default(),
        "position_ly" => from_home_ly(galaxy, star.position),
        "distance_ly" => star.position.distance_ly(eye),
        "absolute_magnitude" => star.absolute_magnitude,
        "temperature_k" => star.temperature_k,
        "radius_m" => star.radius_m(),
        "colour" => Color::from_rgb(red, green, blue),
    }
}

pub fn body(body: &Body) -> VarDictionary {
    vdict! {
        "address" => &text(body.address),
        "parent" => &body.address.parent().map(text).unwrap_or_default(),
        "kind" => body.kind.name(),
        "solid" => body.is_solid(),
        "radius_m" => body.radii_m.max_element(),
        "relief_m" => body.relief_m(),
        "mass_kg" => body.mass_kg,
        "gravity_m_s2" => body.facts.gravity_m_s2,
        "air_bar" => body.facts.air_bar,
        "water" => body.facts.water,
        "temperature_k" => body.facts.temperature_k,
        "day_s" => body.spin.period_s,
        "year_s" => body.orbit.period_s,
    }
}

/// Where a body or a star is at a time, and where it then is for something that rests at `in_scene` until then.
pub fn whereabouts(
    presence: &Presence,
    system: &System,
    frame: Option<usize>,
    time_s: f64,
    in_scene: DVec3,
) -> VarDictionary {
    let state = Orrery::state_of(system, frame, time_s);
    let own = Orrery::state_of(presence.orrery.system(), presence.frame, time_s);
    let in_space = own.orientation.inverse() * state.position.metres_from(own.position.moved(presence.beyond_m));
    let offset_m = presence.scene.space_to_scene().transform_point3(in_space) - in_scene;
    vdict! {
        "position_m" => &doubles(state.offset_m),
        "velocity_m_s" => &doubles(state.velocity_m_s),
        "basis" => rounded_basis(DMat3::from_quat(state.orientation)),
        "direction" => rounded(offset_m.normalize_or_zero()),
        "distance_m" => offset_m.length(),
    }
}
