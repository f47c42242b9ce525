//! A planet or a moon.

use super::address::Address;
use super::orbit::{Orbit, Spin};
use crate::Result;
use crate::geo::Shape;
use crate::world::{Description, Facts, FactsDescription, Preset, ShapeDescription, World};
use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    /// A world of the same kind as this preset, with its own size, facts and seed.
    Solid(Preset),
    GasGiant,
}

impl BodyKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solid(preset) => preset.name(),
            Self::GasGiant => "gas_giant",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub address: Address,
    /// For a moon, its planet's index among the system's bodies.
    pub parent: Option<usize>,
    pub kind: BodyKind,
    /// Of its ground, or a giant's clouds.
    pub seed: u64,
    pub radii_m: DVec3,
    pub mass_kg: f64,
    /// A giant's are those of its cloud tops.
    pub facts: Facts,
    pub orbit: Orbit,
    pub spin: Spin,
}

impl Body {
    pub fn is_solid(&self) -> bool {
        self.kind != BodyKind::GasGiant
    }

    /// A giant's is larger than any world can be.
    pub fn shape(&self) -> Shape {
        Shape::Ellipsoid { radii_m: self.radii_m }
    }

    pub fn description(&self) -> Result<Description> {
        let BodyKind::Solid(preset) = self.kind else {
            return Err(self.address.refusal("of a solid body, and this is a gas giant"));
        };
        let Facts { gravity_m_s2, age_gyr, air_bar, water, temperature_k } = self.facts;
        let mut description = Description::of_preset(preset);
        description.seed = Some(self.seed);
        let is_home =
            [Address::home_planet, Address::home_moon].map(|of| of(self.address.seed())).contains(&self.address);
        description.hue = (!is_home).then_some(self.seed);
        description.shape = Some(ShapeDescription { radii_m: Some(self.radii_m.into()), ..Default::default() });
        description.facts = FactsDescription {
            gravity_m_s2: Some(gravity_m_s2),
            age_gyr: Some(age_gyr),
            air_bar: Some(air_bar),
            water: Some(water),
            temperature_k: Some(temperature_k),
        };
        Ok(description)
    }

    /// As it was generated. `Saves::open_world` adds its edits.
    pub fn world(&self) -> Result<World> {
        World::new(self.description()?)
    }

    /// Passes if a world was opened from this body's address.
    pub fn check_is_source_of(&self, world: &World) -> Result<()> {
        let (own, other) = (self.description()?, world.description());
        let is_same = (own.seed, own.shape) == (other.seed, other.shape);
        if is_same { Ok(()) } else { Err(self.address.refusal("the one that this world was opened from")) }
    }

    /// About how far its highest ground stands above its lowest, from its facts alone. A giant has none.
    pub fn relief_m(&self) -> f64 {
        if !self.is_solid() {
            return 0.0;
        }
        let recipe = self.facts.recipe(&self.shape(), 1.0, None, false);
        2.0 * recipe.swell_m + recipe.basin_m + recipe.hills_m + recipe.mountains_m.max(recipe.volcano_m)
    }
}
