//! The rocks that a world comes with.

use super::Rule;
use super::layout::least_spacing_m;
use crate::geo::Shape;
use crate::props::rocks::VARIANTS;
use crate::world::World;

/// Every size gathers in the same fields, with the small ones spreading farthest.
const FIELD_M: f64 = 90.0;
/// A wheel or a foot rides over anything smaller.
const SOLID_FROM_M: f64 = 0.5;

impl Rule {
    /// Rocks from pebbles to boulders, which follow from the world's facts. They are `pebbles`, `stones`,
    /// `rocks` and `boulders`, and then `talus` on steep ground where there is air, or `blocks` round fresh
    /// craters where there is none. Sizes that would dwarf a tiny world are left out.
    pub fn rocks(world: &World) -> Vec<Self> {
        let (facts, shape) = (world.facts(), world.shape());
        // Soil buries rock, ice makes little of it, and a body with next to no gravity is a heap of it.
        let (sparseness, spread) = match () {
            () if facts.has_seas() => (1.25, 0.8),
            () if facts.is_icy() => (1.3, 0.7),
            () if facts.gravity_m_s2 < 0.1 => (0.8, 1.3),
            () if facts.has_air() => (0.85, 1.15),
            () => (1.0, 1.0),
        };
        // They would float on a clamped sea, and litter the whole of a measured one, which often has no bed.
        let is_bed_real = world.clamped_sea_m().is_none() && world.field().elevations().next().is_none();
        let rock = |name: &str, size_m: [f64; 2], spacing_m: f64, coverage: f64, most_vegetation: f64| Self {
            spacing_m: (spacing_m * sparseness).max(least_spacing_m(shape)),
            size_m,
            size_skew: 3.0,
            coverage: coverage * spread,
            clump_m: FIELD_M,
            footprint: 0.9,
            tilt: 0.9,
            lean_deg: 12.0,
            sink: 0.03,
            variants: VARIANTS,
            solid_from_m: Some(SOLID_FROM_M),
            slope_deg: [0.0, 42.0],
            depth_m: [0.0, if is_bed_real { 2.0 } else { 0.0 }],
            vegetation: [0.0, most_vegetation],
            // Snow hides them, unless ice is what they are made of.
            ice: [0.0, if facts.is_icy() { 1.0 } else { 0.6 }],
            feather: 0.2,
            ..Self::named(name)
        };
        let rubble = if facts.has_air() {
            Self { slope_deg: [22.0, 48.0], clump_m: 60.0, ..rock("talus", [0.4, 2.2], 5.5, 0.4, 0.85) }
        } else {
            Self { ejecta: [0.12, 1.0], clump_m: 60.0, ..rock("blocks", [0.5, 2.8], 7.0, 0.4, 1.0) }
        };
        let all = [
            Self { footprint: 0.0, ..rock("pebbles", [0.05, 0.16], 1.0, 0.55, 0.8) },
            rock("stones", [0.16, 0.5], 2.4, 0.45, 0.9),
            rock("rocks", [0.5, 1.5], 6.0, 0.35, 1.0),
            rock("boulders", [1.5, 6.0], 16.0, 0.22, 1.0),
            rubble,
        ];
        let room_m = match shape {
            Shape::Ellipsoid { radii_m } => radii_m.min_element(),
            Shape::Plane { size_m } => size_m.min_element(),
        };
        all.into_iter().filter(|rule| 10.0 * rule.size_m[1] <= room_m).collect()
    }
}
