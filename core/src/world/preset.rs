//! The worlds that need only a name.

use super::Facts;
use crate::geo::Shape;
use glam::DVec3;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Preset {
    Earthlike,
    Moonlike,
    Marslike,
    Icy,
    Asteroid,
}

impl Preset {
    pub const ALL: [Self; 5] = [Self::Earthlike, Self::Moonlike, Self::Marslike, Self::Icy, Self::Asteroid];

    pub fn name(self) -> &'static str {
        match self {
            Self::Earthlike => "earthlike",
            Self::Moonlike => "moonlike",
            Self::Marslike => "marslike",
            Self::Icy => "icy",
            Self::Asteroid => "asteroid",
        }
    }

    /// In any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|preset| preset.name().eq_ignore_ascii_case(name.trim()))
    }

    pub(crate) fn names() -> String {
        Self::ALL.map(Self::name).join(", ")
    }

    pub fn shape(self) -> Shape {
        let radii_m = match self {
            Self::Earthlike => DVec3::splat(6_371_000.0),
            Self::Moonlike => DVec3::splat(1_737_400.0),
            Self::Marslike => DVec3::splat(3_389_500.0),
            Self::Icy => DVec3::splat(1_560_800.0),
            Self::Asteroid => DVec3::new(12_500.0, 11_000.0, 10_000.0),
        };
        Shape::Ellipsoid { radii_m }
    }

    pub fn facts(self) -> Facts {
        let [gravity_m_s2, age_gyr, air_bar, water, temperature_k] = match self {
            Self::Earthlike => [9.81, 0.3, 1.0, 0.68, 288.0],
            Self::Moonlike => [1.62, 4.2, 0.0, 0.0, 250.0],
            Self::Marslike => [3.71, 3.0, 0.006, 0.025, 210.0],
            Self::Icy => [1.31, 0.3, 0.0, 1.0, 102.0],
            Self::Asteroid => [0.006, 4.4, 0.0, 0.0, 200.0],
        };
        Facts { gravity_m_s2, age_gyr, air_bar, water, temperature_k }
    }
}

impl TryFrom<String> for Preset {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name).ok_or_else(|| format!("unknown preset `{name}`, expected one of {}", Self::names()))
    }
}
