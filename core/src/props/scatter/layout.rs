//! A rule on one world: the level of its regions, and the ids of its slots.
//!
//! A slot is a tile five levels under its region. An id is the slot's address, shifted by a hash of
//! the rule, under as many more bits of that hash as 63 leave room for.

use super::Rule;
use super::clumps::Clumps;
use super::habitat::Habitat;
use crate::error::check_range;
use crate::field::FINEST_CELL_M;
use crate::field::stamps::LaidMask;
use crate::geo::{LATTICE_HALF, Shape, TileId};
use crate::world::World;
use crate::{Error, Result};
use twox_hash::XxHash3_128;

const SLOT_LEVELS: u8 = 5;
/// Slots along a region's side.
pub const SIDE: usize = 1 << SLOT_LEVELS;
/// This leaves 8 bits of an id to tell rules apart.
const DEEPEST_REGION_LEVEL: u8 = 21;
/// On a sphere, rows of slots are never closer than this share of the widest slot's side.
const NARROWEST_SLOT: f64 = 0.68;

/// The finalizer of SplitMix64. Ids and places rest on it, so it cannot come from a library that may change it.
#[inline]
pub fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

pub fn least_spacing_m(shape: &Shape) -> f64 {
    shape.cell_m(DEEPEST_REGION_LEVEL, SIDE)
}

/// No slot of a level is narrower than this across its rows or its columns.
pub fn narrowest_m(shape: &Shape, level: u8, cells: usize) -> f64 {
    match shape {
        Shape::Ellipsoid { radii_m } => {
            shape.cell_m(level, cells) * NARROWEST_SLOT * radii_m.min_element() / radii_m.max_element()
        }
        Shape::Plane { .. } => shape.cell_m(level, cells),
    }
}

pub struct Layout {
    pub rule: Rule,
    pub shape: Shape,
    /// Of its regions.
    pub level: u8,
    /// The chance that the widest slot holds an object.
    pub chance: f64,
    /// How many slots away two footprints can overlap.
    pub reach: usize,
    /// The lattice units between the lines that sparse objects stand on, or 1.
    pub line_span: i32,
    pub clumps: Option<Clumps>,
    pub mask: Option<LaidMask>,
    pub habitat: Habitat,
    /// Of the rule alone, and of the rule and the world's seed.
    id_key: u64,
    place_key: u64,
}

impl Layout {
    pub fn new(world: &World, rule: Rule) -> Result<Self> {
        rule.check()?;
        let (shape, seed) = (*world.shape(), world.description().seed.unwrap_or(0));
        check_range("spacing_m, on a world of this size,", rule.spacing_m, least_spacing_m(&shape)..=f64::INFINITY)?;
        let level = (0..DEEPEST_REGION_LEVEL).find(|&level| shape.cell_m(level, SIDE) <= rule.spacing_m);
        let level = level.unwrap_or(DEEPEST_REGION_LEVEL);
        let (slots, slot_m) = (shape.cell_m(level, SIDE) / rule.spacing_m, narrowest_m(&shape, level, SIDE));
        let widest_m = rule.footprint * rule.size_m[1];
        check_range("footprint times size_m, on a world of this shape,", widest_m, 0.0..=SIDE as f64 * slot_m)?;
        let id_key = XxHash3_128::oneshot_with_seed(rule.seed.into(), rule.name.as_bytes()) as u64;

        // The field's broad steps run on lines two of its finest cells apart. An object on one needs half
        // as much of the field, and where slots are wider than that, no eye can tell.
        let halvings = (1..29).find(|&halvings| shape.cell_m(0, 1 << halvings) <= FINEST_CELL_M).unwrap_or(29);
        let is_sparse = level + SLOT_LEVELS + 1 < halvings;
        Ok(Self {
            shape,
            level,
            chance: slots * slots,
            reach: (widest_m / slot_m).ceil() as usize,
            line_span: if is_sparse { (2 * LATTICE_HALF) >> (halvings - 1) } else { 1 },
            clumps: Clumps::new(&rule, seed),
            mask: rule.mask.as_ref().map(|mask| LaidMask::new(&shape, mask).map_err(in_mask)).transpose()?,
            habitat: Habitat::new(&rule),
            id_key,
            place_key: mix(id_key ^ mix(seed)),
            rule,
        })
    }

    pub fn slot_level(&self) -> u8 {
        self.level + SLOT_LEVELS
    }

    fn address_bits(&self) -> u32 {
        3 + 2 * u32::from(self.slot_level())
    }

    fn tag(&self) -> u64 {
        self.id_key >> 1 >> self.address_bits()
    }

    #[inline]
    fn address(slot: TileId) -> u64 {
        (u64::from(slot.face) << slot.level | u64::from(slot.y)) << slot.level | u64::from(slot.x)
    }

    /// All that is random about a slot follows from this.
    #[inline]
    pub fn hash(&self, slot: TileId) -> u64 {
        mix(Self::address(slot).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ self.place_key)
    }

    #[inline]
    pub fn id(&self, slot: TileId) -> u64 {
        (self.id_key >> 1) ^ Self::address(slot)
    }

    /// The region of one of this rule's ids.
    pub fn region_of(&self, id: u64) -> Option<TileId> {
        let (address, bits) = (id ^ (self.id_key >> 1), self.slot_level());
        let index = |shift: u8| ((address >> shift) as u32 & ((1 << bits) - 1)) >> SLOT_LEVELS;
        let region = TileId { level: self.level, face: (address >> (2 * bits)) as u8, x: index(0), y: index(bits) };
        (address >> (2 * bits) < 6 && self.shape.has_tile(region)).then_some(region)
    }

    /// Whether an id could be of either rule.
    pub fn shares_ids_with(&self, other: &Self) -> bool {
        let [fine, coarse] = if self.level >= other.level { [self, other] } else { [other, self] };
        fine.tag() == coarse.tag() >> (fine.address_bits() - coarse.address_bits())
    }
}

fn in_mask(error: Error) -> Error {
    prefixed("mask", error)
}

/// Says whose field an invalid value is in.
pub fn prefixed(owner: &str, error: Error) -> Error {
    match error {
        Error::Invalid { field, value, expected } => Error::invalid(format!("{owner}: {field}"), value, expected),
        other => other,
    }
}
