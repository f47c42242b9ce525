//! A star with its planets and moons, and where they are at a time.

use super::address::Address;
use super::body::Body;
use super::formation::form_bodies;
use super::position::Position;
use super::star::Star;
use crate::Result;
use glam::{DQuat, DVec3};

#[derive(Clone, Debug, PartialEq)]
pub struct System {
    pub star: Star,
    /// Outwards from the star, each planet followed by its moons.
    pub bodies: Vec<Body>,
}

/// A body at one time. Vectors are in galactic axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    /// Of its centre. A moon's is exact beside its planet's, however far both are from the star.
    pub position: Position,
    /// From the star, which stands still.
    pub offset_m: DVec3,
    pub velocity_m_s: DVec3,
    /// From body-fixed axes.
    pub orientation: DQuat,
    pub spin_rad_s: DVec3,
}

impl System {
    /// The system of an address, which may be one of its bodies'. It takes microseconds, and nothing is kept.
    pub fn at(address: Address) -> Result<Self> {
        Star::at(address).map(Self::of)
    }

    pub fn of(star: Star) -> Self {
        Self { bodies: form_bodies(&star), star }
    }

    pub fn index_of(&self, address: Address) -> Result<usize> {
        if let Some(index) = self.bodies.iter().position(|body| body.address == address) {
            return Ok(index);
        }
        let star = self.star.address;
        // A missing moon's planet may be missing too.
        let planet = address.parent().filter(|&parent| self.bodies.iter().any(|body| body.address == parent));
        let (parent, children) = planet.map_or((star, "planet"), |planet| (planet, "moon"));
        let count = self.bodies.iter().filter(|body| body.address.parent() == Some(parent)).count();
        let what = if address == star { "a planet or moon, not a star" } else { "a body that exists" };
        let plural = if count == 1 { "" } else { "s" };
        Err(address.refusal(format!("of {what}; {parent} has {count} {children}{plural}")))
    }

    /// `index_of`, or `None` for the star.
    pub fn frame_of(&self, address: Address) -> Result<Option<usize>> {
        (address != self.star.address).then(|| self.index_of(address)).transpose()
    }

    pub fn body(&self, address: Address) -> Result<&Body> {
        Ok(&self.bodies[self.index_of(address)?])
    }

    /// `index` is into `bodies`. Time is in seconds, from any epoch that the host likes.
    pub fn state(&self, index: usize, time_s: f64) -> State {
        let body = &self.bodies[index];
        let (mut position, mut offset_m, mut velocity_m_s) = (self.star.position, DVec3::ZERO, DVec3::ZERO);
        for orbiter in body.parent.map(|planet| &self.bodies[planet]).into_iter().chain([body]) {
            let (step_m, rate_m_s) = orbiter.orbit.at(time_s);
            (position, offset_m, velocity_m_s) = (position.moved(step_m), offset_m + step_m, velocity_m_s + rate_m_s);
        }
        let (orientation, spin_rad_s) = (body.spin.at(time_s), body.spin.angular_velocity_rad_s());
        State { position, offset_m, velocity_m_s, orientation, spin_rad_s }
    }
}
