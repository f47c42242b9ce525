//! The worlds that need only a name.

use super::Palette;
use crate::field::Recipe;
use crate::geo::Shape;
use glam::DVec3;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Preset {
    Earthlike,
    Moonlike,
}

impl Preset {
    pub const ALL: [Self; 2] = [Self::Earthlike, Self::Moonlike];

    pub fn name(self) -> &'static str {
        match self {
            Self::Earthlike => "earthlike",
            Self::Moonlike => "moonlike",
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
        match self {
            Self::Earthlike => Shape::Ellipsoid { radii_m: DVec3::splat(6_371_000.0) },
            Self::Moonlike => Shape::Ellipsoid { radii_m: DVec3::splat(1_737_400.0) },
        }
    }

    pub fn recipe(self) -> Recipe {
        match self {
            Self::Earthlike => Recipe {
                swell_m: 1900.0,
                basin_m: 3600.0,
                basin_share: 0.25,
                hills_m: 320.0,
                mountains_m: 1900.0,
                roughness: 0.1,
                crater_density: 0.0,
                largest_crater_m: f64::INFINITY,
                complex_crater_m: 4000.0,
            },
            Self::Moonlike => Recipe {
                swell_m: 4200.0,
                basin_m: 1800.0,
                basin_share: -0.2,
                hills_m: 700.0,
                mountains_m: 0.0,
                roughness: 0.07,
                crater_density: 0.9,
                largest_crater_m: f64::INFINITY,
                complex_crater_m: 22_000.0,
            },
        }
    }

    pub fn palette(self) -> Palette {
        match self {
            Self::Earthlike => Palette::EARTH,
            Self::Moonlike => Palette::MOON,
        }
    }

    pub fn has_sea(self) -> bool {
        self == Self::Earthlike
    }
}

impl TryFrom<String> for Preset {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name).ok_or_else(|| format!("unknown preset `{name}`, expected one of {}", Self::names()))
    }
}
