//! What a user says of one kind of object: how many, how large, and where.

use crate::error::check_range;
use crate::field::stamps::Mask;
use crate::{Error, Result};

/// How many times its own size away an object is seen from, unless its rule says otherwise.
const RANGE_PER_SIZE: f64 = 400.0;
/// This bounds the regions round an eye.
const MAX_RANGE_SPACINGS: f64 = 1000.0;
const MAX_NAME_BYTES: usize = 255;
/// Bounds on every height, and on every depth of water.
pub const ANY_HEIGHT_M: f64 = 1e9;

/// Each pair is the least and the most that the rule allows.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// With `seed`, it decides the objects' ids and places. No two rules of a scatter share one.
    pub name: String,
    pub seed: u32,
    /// There is one object for each square of this side where nothing thins them.
    pub spacing_m: f64,
    pub size_m: [f64; 2],
    /// At 1 all sizes are as common, and above it small ones are commoner.
    pub size_skew: f64,
    /// Where the largest objects have faded out. Smaller ones go sooner, in proportion. With none,
    /// it is 400 times their size, or 1,000 spacings if that is less.
    pub range_m: Option<f64>,
    /// The share of the ground that lies in a clump. At 1 there are no gaps.
    pub coverage: f64,
    /// The width of a clump. Rules with the same `clump_m` and `seed` gather in the same places.
    pub clump_m: f64,
    /// The width of the circle that an object keeps to itself, as a share of its size. The circles of
    /// one rule never overlap each other, a stamp, a road or a building.
    pub footprint: f64,
    /// From 0 for upright to 1 for square to the ground.
    pub tilt: f64,
    /// The most that an object also leans at random.
    pub lean_deg: f64,
    /// The share of its size that an object is let into the ground.
    pub sink: f64,
    /// How many looks the host has for it.
    pub variants: u32,
    /// Objects of this size or more collide.
    pub solid_from_m: Option<f64>,
    pub slope_deg: [f64; 2],
    /// The ground's height above the shape.
    pub altitude_m: [f64; 2],
    /// Of the water over the ground, which is 0 where it is dry.
    pub depth_m: [f64; 2],
    /// Shares of the ground's cover.
    pub vegetation: [f64; 2],
    pub ice: [f64; 2],
    pub ejecta: [f64; 2],
    pub basalt: [f64; 2],
    pub wetness: [f64; 2],
    pub minerals: [f64; 2],
    /// Objects thin out over this share of each of those ranges, inside its ends.
    pub feather: f64,
    /// If not, objects stand on stamped ground too, but for holes.
    pub avoids_stamps: bool,
    /// Thins the objects to its share.
    pub mask: Option<Mask>,
}

impl Rule {
    /// Upright things of 1 to 2 m, about 10 m apart in loose clumps, on dry ground that is not steep.
    pub fn named(name: impl Into<String>) -> Self {
        let any = [0.0, 1.0];
        Self {
            name: name.into(),
            seed: 0,
            spacing_m: 10.0,
            size_m: [1.0, 2.0],
            size_skew: 1.0,
            range_m: None,
            coverage: 0.6,
            clump_m: 150.0,
            footprint: 0.25,
            tilt: 0.0,
            lean_deg: 0.0,
            sink: 0.02,
            variants: 1,
            solid_from_m: None,
            slope_deg: [0.0, 40.0],
            altitude_m: [-ANY_HEIGHT_M, ANY_HEIGHT_M],
            depth_m: [0.0; 2],
            vegetation: any,
            ice: any,
            ejecta: any,
            basalt: any,
            wetness: any,
            minerals: any,
            feather: 0.1,
            avoids_stamps: true,
            mask: None,
        }
    }

    /// `range_m`, or what stands for it.
    pub fn seen_from_m(&self) -> f64 {
        self.range_m.unwrap_or((RANGE_PER_SIZE * self.size_m[1]).min(MAX_RANGE_SPACINGS * self.spacing_m))
    }

    pub(super) fn covers(&self) -> [(&'static str, [f64; 2]); 6] {
        let Self { vegetation, ice, ejecta, basalt, wetness, minerals, .. } = *self;
        [
            ("vegetation", vegetation),
            ("ice", ice),
            ("ejecta", ejecta),
            ("basalt", basalt),
            ("wetness", wetness),
            ("minerals", minerals),
        ]
    }

    /// `rank` runs from 0 for the largest to 1 for the smallest.
    pub(super) fn size_of_rank(&self, rank: f64) -> f32 {
        let share = (1.0 - rank) / (1.0 - rank + rank * self.size_skew);
        (self.size_m[0] + (self.size_m[1] - self.size_m[0]) * share) as f32
    }

    /// The share of its objects that have at least this size.
    pub(super) fn share_from(&self, size_m: f64) -> f64 {
        let [least_m, most_m] = self.size_m;
        if size_m <= least_m || size_m > most_m {
            return f64::from(size_m <= least_m);
        }
        let share = (size_m - least_m) / (most_m - least_m);
        (1.0 - share) / (1.0 - share + share * self.size_skew)
    }

    pub(super) fn check(&self) -> Result<()> {
        check_range("the length of name in bytes", self.name.len(), 1..=MAX_NAME_BYTES)?;
        check_range("spacing_m", self.spacing_m, 0.05..=100_000.0)?;
        check_pair("size_m", self.size_m, [0.001, 10_000.0])?;
        check_range("size_skew", self.size_skew, 0.01..=100.0)?;
        check_range("range_m", self.seen_from_m(), 0.01..=MAX_RANGE_SPACINGS * self.spacing_m)?;
        check_range("coverage", self.coverage, 0.0..=1.0)?;
        check_range("clump_m", self.clump_m, 0.1..=1e7)?;
        check_range("footprint", self.footprint, 0.0..=100.0)?;
        if self.footprint * self.size_m[1] > 2.0 * self.spacing_m {
            let expected = format!("at most {}, so that the largest is within two spacings", self.widest_footprint());
            return Err(Error::invalid("footprint", self.footprint, expected));
        }
        check_range("tilt", self.tilt, 0.0..=1.0)?;
        check_range("lean_deg", self.lean_deg, 0.0..=80.0)?;
        check_range("sink", self.sink, -10.0..=10.0)?;
        check_range("variants", self.variants, 1..=1 << 16)?;
        check_range("solid_from_m", self.solid_from_m.unwrap_or(0.0), 0.0..=f64::INFINITY)?;
        check_pair("slope_deg", self.slope_deg, [0.0, 90.0])?;
        check_pair("altitude_m", self.altitude_m, [f64::NEG_INFINITY, f64::INFINITY])?;
        check_pair("depth_m", self.depth_m, [0.0, f64::INFINITY])?;
        self.covers().into_iter().try_for_each(|(name, shares)| check_pair(name, shares, [0.0, 1.0]))?;
        check_range("feather", self.feather, 0.0..=0.5)
    }

    fn widest_footprint(&self) -> f64 {
        (2000.0 * self.spacing_m / self.size_m[1]).floor() / 1000.0
    }
}

fn check_pair(name: &str, [least, most]: [f64; 2], [lowest, highest]: [f64; 2]) -> Result<()> {
    if lowest <= least && least <= most && most <= highest {
        return Ok(());
    }
    let expected = format!("the least and then the most, from {lowest} to {highest}");
    Err(Error::invalid(name, format!("[{least}, {most}]"), expected))
}
