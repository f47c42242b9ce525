//! Rocks, plants and anything else that lies about by rule.
//!
//! An object is an address: a rule, a region (a tile of that rule's level) and one of the region's
//! 1,024 slots. Hashes of the address decide its place, size and turn, and the ground decides whether
//! it stays. So it is the same from any call, thread or machine, and needs nothing loaded.
//!
//! A [`Scatter`] answers questions. A [`Scatterer`] keeps the regions round some eyes, and [`Solids`]
//! keeps the objects that collide round some physics anchors.

mod clumps;
mod difference;
mod frame;
mod habitat;
mod layout;
mod near;
mod plan;
mod presets;
mod regions;
mod resolve;
mod rule;
mod scatterer;
mod slots;
mod solids;
mod turn;

pub use crate::field::stamps::Mask;
pub use frame::{FADE_SHARE, ScatterFrame, ScatterOptions, ScatterStats, Shown};
pub use near::MAX_LISTED;
pub use rule::{ANY_HEIGHT_M, Rule};
pub use scatterer::Scatterer;
pub use solids::{SolidChanges, SolidOptions, Solids};

use crate::error::check_range;
use crate::geo::{Ball, TileId};
use crate::world::World;
use crate::{Cancel, Error, Result};
use glam::{DVec3, IVec3, Quat};
use layout::{Layout, prefixed};
use std::sync::Arc;

pub const MAX_RULES: usize = 64;
/// A region holds at most this many objects.
pub const REGION_SLOTS: usize = layout::SIDE * layout::SIDE;

/// A mesh of unit size, with +Z up and its base at the origin, is scaled by `size_m`, lowered along its
/// own Z by `sink_m`, turned by `rotation` and moved to `position`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object {
    /// Under 2^63.
    pub id: u64,
    /// Body-fixed, on the ground's finest triangle.
    pub position: DVec3,
    /// The same place on the lattice, and the ground's height there.
    pub lattice: IVec3,
    pub height_m: f32,
    pub rotation: Quat,
    pub size_m: f32,
    pub sink_m: f32,
    /// An index into the scatter's rules.
    pub rule: u16,
    /// Under the rule's `variants`.
    pub variant: u16,
    /// For the host's own variety, such as a tint.
    pub random: u32,
}

/// The objects of one rule in one tile.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub rule: usize,
    pub tile: TileId,
    /// Largest first, so that a lower density or a greater distance shows a prefix.
    pub objects: Vec<Object>,
    /// A ball that holds every object's position.
    pub centre: DVec3,
    pub radius_m: f64,
}

/// Which objects are wanted. It never changes what they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Subset {
    /// The share of each rule's objects, from the largest down.
    pub density: f64,
    pub least_size_m: f64,
}

impl Subset {
    pub const ALL: Self = Self { density: 1.0, least_size_m: 0.0 };

    fn check(&self) -> Result<()> {
        check_range("density", self.density, 0.0..=1.0)?;
        check_range("least_size_m", self.least_size_m, 0.0..=f64::INFINITY)
    }

    fn share_of(&self, rule: &Rule) -> f64 {
        self.density.min(rule.share_from(self.least_size_m))
    }
}

impl Default for Subset {
    fn default() -> Self {
        Self::ALL
    }
}

/// Something that no object may stand in, such as roads and buildings. Its answers must never change.
pub trait KeepOff: Send + Sync {
    /// Sets the flag of each circle that it touches, and clears none. The circles lie on the shape, close together.
    fn cover(&self, circles: &[Ball], is_covered: &mut [bool]);
}

/// Some rules on one snapshot of a world. Any thread may read it, and clones are cheap.
#[derive(Clone)]
pub struct Scatter {
    world: World,
    layouts: Arc<[Layout]>,
    keep_offs: Arc<[Arc<dyn KeepOff>]>,
}

impl Scatter {
    pub fn new(world: &World, rules: impl IntoIterator<Item = Rule>) -> Result<Self> {
        let mut layouts: Vec<Layout> = Vec::new();
        for rule in rules {
            check_range("the number of rules", layouts.len() + 1, 0..=MAX_RULES)?;
            let owner = format!("rule \"{:.64}\"", rule.name);
            let layout = Layout::new(world, rule).map_err(|error| prefixed(&owner, error))?;
            let Rule { name, seed, .. } = &layout.rule;
            if layouts.iter().any(|other| other.rule.name == *name) {
                return Err(Error::invalid(
                    "a rule's name",
                    format!("\"{name}\""),
                    "different from every other rule's",
                ));
            }
            if let Some(other) = layouts.iter().find(|other| other.shares_ids_with(&layout)) {
                let expected = format!("any other, as its ids happen to clash with those of \"{}\"", other.rule.name);
                return Err(Error::invalid(format!("{owner}: seed"), seed, expected));
            }
            layouts.push(layout);
        }
        Ok(Self { world: world.clone(), layouts: layouts.into(), keep_offs: Arc::default() })
    }

    /// The same rules on another snapshot, or another world.
    pub fn with_world(&self, world: &World) -> Result<Self> {
        if world.has_same_ground(&self.world) {
            return Ok(Self { world: world.clone(), ..self.clone() });
        }
        Ok(Self { keep_offs: self.keep_offs.clone(), ..Self::new(world, self.rules().cloned())? })
    }

    /// The same, with just these in the way.
    pub fn keeping_off(&self, keep_offs: Vec<Arc<dyn KeepOff>>) -> Self {
        Self { keep_offs: keep_offs.into(), ..self.clone() }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn rules(&self) -> impl ExactSizeIterator<Item = &Rule> {
        self.layouts.iter().map(|layout| &layout.rule)
    }

    pub fn rule(&self, index: usize) -> Option<&Rule> {
        self.layouts.get(index).map(|layout| &layout.rule)
    }

    /// `None` if no such object stands, as when it was removed. It waits for the ground, as a query does.
    pub fn object(&self, id: u64) -> Result<Option<Object>> {
        let found = self.layouts.iter().enumerate().find_map(|(rule, layout)| Some((rule, layout.region_of(id)?)));
        let Some((rule, tile)) = found else { return Ok(None) };
        Ok(self
            .resolve(rule, tile, Subset::ALL, &Cancel::default())?
            .objects
            .into_iter()
            .find(|object| object.id == id))
    }

    /// The region of a rule that holds a place. It waits for the ground, as a query does.
    pub fn region_at(&self, rule: usize, place: [f64; 2]) -> Result<Region> {
        let expected = || format!("under {}, the number of rules", self.layouts.len());
        let layout = self.layouts.get(rule).ok_or_else(|| Error::invalid("rule", rule, expected()))?;
        let lattice = layout.shape.lattice_of_foot(&layout.shape.foot_of_map(place)?).round().as_ivec3();
        self.resolve(rule, layout.shape.tile_at(lattice, layout.level), Subset::ALL, &Cancel::default())
    }
}
