//! The size and facts of a body of each kind. They keep near the presets', where the geology looks its best.

use super::body::{Body, BodyKind};
use super::orbit::GRAVITATION;
use super::random::Random;
use crate::world::{Facts, Preset};
use glam::DVec3;
use std::f64::consts::PI;

const KM: f64 = 1000.0;

#[derive(Clone, Copy)]
pub struct Makeup {
    pub kind: BodyKind,
    pub radii_m: DVec3,
    pub facts: Facts,
}

impl Makeup {
    /// `bare_k` is the temperature that starlight alone gives.
    pub fn of_planet(random: &mut Random, kind: BodyKind, bare_k: f64, star_suns: f64) -> Self {
        let BodyKind::Solid(preset) = kind else { return Self::of_giant(random, bare_k, star_suns) };
        let [least_km, most_km] = match preset {
            Preset::Earthlike => [4800.0, 7800.0],
            Preset::Marslike => [2800.0, 6000.0],
            Preset::Icy => [1000.0, 3000.0],
            Preset::Moonlike | Preset::Asteroid => [1400.0, 2800.0],
        };
        let radius_m = random.between(least_km, most_km) * KM;
        Self::of_solid(random, preset, radius_m, bare_k)
    }

    pub fn of_moon(random: &mut Random, planet: &Body, bare_k: f64) -> Self {
        let (roll, largest_m) = (random.unit(), (0.3 * planet.radii_m.x).min(2900.0 * KM));
        let preset = match bare_k {
            _ if roll < 0.25 || largest_m < 500.0 * KM => Preset::Asteroid,
            _ if roll > 0.9 && !planet.is_solid() => Preset::Marslike,
            ..165.0 if roll < 0.75 => Preset::Icy,
            _ => Preset::Moonlike,
        };
        let radius_m = match preset {
            Preset::Asteroid => random.scale_between(6.0 * KM, 60.0 * KM),
            Preset::Marslike => random.between(0.8 * largest_m, largest_m),
            _ => random.between(450.0 * KM, largest_m),
        };
        Self::of_solid(random, preset, radius_m, bare_k)
    }

    pub fn of_home_moon(random: &mut Random, bare_k: f64) -> Self {
        let radius_m = random.between(1400.0, 1800.0) * KM;
        Self::of_solid(random, Preset::Moonlike, radius_m, bare_k)
    }

    /// Brings an earthlike body's climate close to the Earth's.
    pub fn made_mild(self, random: &mut Random) -> Self {
        let [air_bar, water, temperature_k] =
            [[0.9, 1.15], [0.55, 0.7], [286.0, 292.0]].map(|[low, high]| random.between(low, high));
        Self {
            facts: Facts { age_gyr: random.between(0.15, 0.5), air_bar, water, temperature_k, ..self.facts },
            ..self
        }
    }

    pub fn mass_kg(&self) -> f64 {
        self.facts.gravity_m_s2 * self.radii_m.x * self.radii_m.y / GRAVITATION
    }

    fn of_solid(random: &mut Random, preset: Preset, radius_m: f64, bare_k: f64) -> Self {
        let mut between = |low, high| random.between(low, high);
        let [density_kg_m3, age_gyr, air_bar, water, temperature_k] = match preset {
            Preset::Earthlike => {
                let temperature_k = (288.0 + 0.4 * (bare_k - 262.0) + between(-4.0, 4.0)).clamp(270.0, 310.0);
                [between(5000.0, 5900.0), between(0.1, 0.9), between(0.6, 1.7), between(0.25, 0.85), temperature_k]
            }
            Preset::Marslike => {
                let thickness = between(0.0, 1.0);
                let air_bar = 0.005 + 0.25 * thickness * thickness * thickness;
                let temperature_k = bare_k * (1.0 + 0.3 * air_bar);
                let caps = if temperature_k < 245.0 { between(0.01, 0.08) } else { 0.0 };
                [between(3700.0, 4900.0), between(1.2, 3.8), air_bar, caps, temperature_k]
            }
            Preset::Moonlike => [between(3100.0, 4200.0), between(3.2, 4.5), 0.0, 0.0, bare_k],
            Preset::Icy => [between(1900.0, 3000.0), between(0.1, 1.6), 0.0, 1.0, 0.85 * bare_k],
            Preset::Asteroid => [between(1500.0, 2300.0), between(4.0, 4.6), 0.0, 0.0, bare_k],
        };
        let is_lumpy = preset == Preset::Asteroid;
        let stretch = if is_lumpy { DVec3::new(between(1.05, 1.25), 1.0, between(0.82, 0.95)) } else { DVec3::ONE };
        let gravity_m_s2 = surface_gravity(radius_m, density_kg_m3);
        let facts = Facts { gravity_m_s2, age_gyr, air_bar, water, temperature_k: temperature_k.clamp(3.0, 2000.0) };
        Self { kind: BodyKind::Solid(preset), radii_m: (stretch * radius_m).round(), facts }
    }

    fn of_giant(random: &mut Random, bare_k: f64, star_suns: f64) -> Self {
        // Small stars have too little to build a Jupiter from.
        let is_large = random.chance(0.6 * star_suns.min(1.0));
        let [radius_km, density_kg_m3] =
            if is_large { [[52e3, 74e3], [700.0, 1400.0]] } else { [[21e3, 30e3], [1200.0, 1700.0]] }
                .map(|[low, high]| random.between(low, high));
        let radii_m = (DVec3::new(1.0, 1.0, random.between(0.91, 0.98)) * radius_km * KM).round();
        let (gravity_m_s2, temperature_k) = (surface_gravity(radii_m.x, density_kg_m3), bare_k.clamp(30.0, 2000.0));
        let facts = Facts { gravity_m_s2, age_gyr: 0.0, air_bar: 1.0, water: 0.0, temperature_k };
        Self { kind: BodyKind::GasGiant, radii_m, facts }
    }
}

fn surface_gravity(radius_m: f64, density_kg_m3: f64) -> f64 {
    4.0 / 3.0 * PI * GRAVITATION * density_kg_m3 * radius_m
}
