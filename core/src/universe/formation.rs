//! Lays out a star's planets and their moons.
//!
//! Each orbit is at least 1.5 times as wide as the last and nearly round, and moons keep well inside their
//! planet's Hill sphere, so no two paths cross.

use super::address::{Address, HOME_PLANET, NEIGHBOUR_PLANET, StarKey};
use super::body::{Body, BodyKind};
use super::makeup::Makeup;
use super::orbit::{Orbit, Spin, turn};
use super::random::Random;
use super::star::{SUN_MASS_KG, Star};
use crate::world::Preset;
use glam::{DQuat, DVec3};
use libm::cbrt;
use std::f64::consts::{PI, TAU};

const AU_M: f64 = 1.495_978_707e11;
const HOUR_S: f64 = 3600.0;
/// Of a bare, dark body at 1 AU from the Sun.
const BARE_EARTH_K: f64 = 262.0;
/// Brighter stars die before planets form.
const BRIGHTEST_HOST_SUNS: f64 = 3000.0;
/// Beyond this, `f64` would no longer hold a planet's place to the millimetre.
const WIDEST_ORBIT_M: f64 = 50.0 * AU_M;
const SPACING: [f64; 2] = [1.5, 2.0];
const MOON_REACH_HILL_RADII: f64 = 0.33;
/// Tides have stopped a planet whose year is shorter.
const LOCKED_YEAR_S: f64 = 20.0 * 24.0 * HOUR_S;

pub fn form_bodies(star: &Star) -> Vec<Body> {
    let (mut random, mut bodies) = (star.address.random(), Vec::new());
    let (luminosity, mass_kg) = (star.luminosity_suns(), star.mass_kg());
    if luminosity > BRIGHTEST_HOST_SUNS {
        return bodies;
    }
    // Where a planet gets as much light as the Earth.
    let temperate_m = AU_M * luminosity.sqrt();
    let garden = match star.address.key {
        StarKey::Home => Some(HOME_PLANET),
        StarKey::Neighbour => Some(NEIGHBOUR_PLANET),
        _ => None,
    };
    let count = random.count_between(if garden.is_some() { 6 } else { 3 }, 9);
    let steps: Vec<f64> = (0..count).map(|_| random.between(SPACING[0], SPACING[1])).collect();
    let mut axis_m = match garden {
        Some(number) => temperate_m / steps[..usize::from(number) - 1].iter().product::<f64>(),
        None => (temperate_m * random.between(0.28, 0.6)).max(8.0 * star.radius_m()).max(0.02 * AU_M),
    };
    let ecliptic = leaning(&mut random, PI);
    for (number, step) in (1..).zip(steps) {
        if axis_m > WIDEST_ORBIT_M {
            break;
        }
        let (address, bare_k) = (star.address.child(number), BARE_EARTH_K * (temperate_m / axis_m).sqrt());
        let mut random = address.random();
        let kind = match garden {
            Some(garden) if number == garden => BodyKind::Solid(Preset::Earthlike),
            Some(garden) if number == garden + 2 => BodyKind::GasGiant,
            _ => planet_kind(&mut random, number, bare_k),
        };
        let mut makeup = Makeup::of_planet(&mut random, kind, bare_k, mass_kg / SUN_MASS_KG);
        if garden == Some(number) {
            makeup = makeup.made_mild(&mut random);
        }
        let orbit = draw_orbit(&mut random, axis_m, mass_kg + makeup.mass_kg(), ecliptic, [0.1, 0.06]);
        let spin = planet_spin(&mut random, kind, &orbit);
        bodies.push(assemble(&mut random, address, None, makeup, orbit, spin));
        add_moons(&mut bodies, &mut random, mass_kg, bare_k);
        axis_m *= step;
    }
    bodies
}

fn planet_kind(random: &mut Random, number: u8, bare_k: f64) -> BodyKind {
    let roll = random.unit();
    BodyKind::Solid(match bare_k {
        // The first is always solid, so that there is somewhere to land.
        _ if number > 1 && roll > if bare_k < 165.0 { 0.4 } else { 0.93 } => return BodyKind::GasGiant,
        ..165.0 if roll < 0.3 => Preset::Icy,
        225.0..300.0 if roll < 0.45 => Preset::Earthlike,
        140.0..420.0 if roll < 0.72 => Preset::Marslike,
        _ => Preset::Moonlike,
    })
}

fn planet_spin(random: &mut Random, kind: BodyKind, orbit: &Orbit) -> Spin {
    if orbit.period_s < LOCKED_YEAR_S {
        return Spin::locked(orbit);
    }
    let hours = if kind == BodyKind::GasGiant { random.between(9.0, 18.0) } else { random.scale_between(17.0, 40.0) };
    let tilt_deg = random.between(0.0, 32.0);
    let start = orbit.plane * leaned(random, tilt_deg.to_radians());
    Spin { period_s: hours * HOUR_S, tilt_deg, is_locked: false, start }
}

/// Adds the moons of the last body.
fn add_moons(bodies: &mut Vec<Body>, random: &mut Random, star_kg: f64, bare_k: f64) {
    let (index, planet) = (bodies.len() - 1, bodies[bodies.len() - 1]);
    let Orbit { semi_major_axis_m, eccentricity, .. } = planet.orbit;
    let hill_m = semi_major_axis_m * (1.0 - eccentricity) * cbrt(planet.mass_kg / (3.0 * star_kg));
    let is_home = planet.address == Address::home_planet(planet.address.seed());
    let (count, first_radii) = match planet.kind {
        // Near enough for the planet to be a sight from it.
        _ if is_home => (1, random.between(19.0, 27.0)),
        BodyKind::GasGiant => (random.count_between(2, 6), random.between(4.0, 7.0)),
        BodyKind::Solid(_) => (random.count_between(0, 2), random.between(8.0, 30.0)),
    };
    let mut axis_m = first_radii * planet.radii_m.x;
    for number in 1..=count {
        if axis_m > MOON_REACH_HILL_RADII * hill_m {
            break;
        }
        let address = planet.address.child(number);
        let mut random = address.random();
        let makeup = if is_home {
            Makeup::of_home_moon(&mut random, bare_k)
        } else {
            Makeup::of_moon(&mut random, &planet, bare_k)
        };
        let orbit = draw_orbit(&mut random, axis_m, planet.mass_kg + makeup.mass_kg(), planet.spin.start, [0.03, 0.05]);
        bodies.push(assemble(&mut random, address, Some(index), makeup, orbit, Spin::locked(&orbit)));
        axis_m *= random.between(SPACING[0], SPACING[1]);
    }
}

/// `most` bounds the eccentricity, and the inclination to `plane` in radians.
fn draw_orbit(random: &mut Random, semi_major_axis_m: f64, total_kg: f64, plane: DQuat, most: [f64; 2]) -> Orbit {
    Orbit {
        semi_major_axis_m,
        eccentricity: most[0] * random.unit() * random.unit(),
        period_s: Orbit::period_s(semi_major_axis_m, total_kg),
        phase: random.unit(),
        plane: plane * leaning(random, most[1]),
    }
}

fn leaning(random: &mut Random, most_rad: f64) -> DQuat {
    let angle = most_rad * (random.unit() + random.unit()) / 2.0;
    leaned(random, angle)
}

/// Leans +Z by an angle in any direction, and turns anyhow about it.
fn leaned(random: &mut Random, angle: f64) -> DQuat {
    turn(DVec3::Z, TAU * random.unit()) * turn(DVec3::X, angle) * turn(DVec3::Z, TAU * random.unit())
}

fn assemble(
    random: &mut Random,
    address: Address,
    parent: Option<usize>,
    makeup: Makeup,
    orbit: Orbit,
    spin: Spin,
) -> Body {
    let Makeup { kind, radii_m, facts } = makeup;
    // Every host's integers and JSON's numbers hold this many bits.
    let seed = random.bits() >> 33;
    Body { address, parent, kind, seed, radii_m, mass_kg: makeup.mass_kg(), facts, orbit, spin }
}
