//! The squares of ground in a region that an anchor is expected to stay in for a while.

use super::{Anchor, COLLIDER_CELLS, Tick};
use crate::geo::{Ball, Grid, Shape, TileId};
use crate::query::search::{Capsule, Found, Probe, Search, deepest_tile};
use crate::world::World;
use crate::{Cancel, Error, Result};

/// A region is cut short rather than hold more squares than this, down to the anchor's reach.
const SQUARES_AHEAD: usize = 256;
/// A tick's reach counts its motion twice, for hosts whose step comes a tick after their update.
const TICKS_OF_REACH: f64 = 2.0;
/// Room for a kick of 60 m/s that the velocity does not show yet. It is at most a square's side.
const MARGIN_M: f64 = 1.0;
/// The share of its length by which a region is wider, so that a turn does not leave it at once.
const TURNING_SHARE: f64 = 0.1;

pub struct Plan {
    region: Capsule,
    margin_m: f64,
    /// Holds the feet of all the ground that the plan speaks for.
    pub ground: Ball,
    /// Nearest first.
    squares: Vec<Found>,
}

impl Plan {
    /// For the anchor's reach and `ahead_s` more, with room to stray.
    pub fn new(world: &World, anchor: &Anchor, tick: &Tick, ahead_s: f64, cancel: &Cancel) -> Result<Self> {
        let (shape, max_colliders) = (world.shape(), tick.options.max_colliders as usize);
        let under = deepest_tile(world, shape.lattice_of_foot(&shape.project(anchor.position).0).round().as_ivec3());
        let side_m = shape.cell_m(under.level, Grid::default().tile_cells() / COLLIDER_CELLS);
        let (margin_m, reach_s) = (MARGIN_M.min(side_m), TICKS_OF_REACH * tick.dt_s);
        let (mut region, reach_m) = (anchor.path(reach_s + ahead_s, margin_m), anchor.path(reach_s, 0.0).length_m);
        region.radius_m += (margin_m + TURNING_SHARE * region.length_m).min(side_m / 2.0);

        let (mut squares, mut length_m) = (Vec::new(), region.length_m);
        Search::run(world, &region, COLLIDER_CELLS, cancel, &mut |found| {
            squares.push(found);
            while squares.len() > SQUARES_AHEAD.min(max_colliders) && length_m > reach_m {
                length_m = (0.75 * length_m - side_m).max(reach_m);
                squares.retain(|square: &Found| square.overlap.entry_m <= length_m);
            }
            if squares.len() > max_colliders { Err(too_many(max_colliders)) } else { Ok(length_m) }
        })?;
        squares.sort_by(|a, b| a.overlap.entry_m.total_cmp(&b.overlap.entry_m));
        region.length_m = length_m;
        Ok(Self { ground: feet_under(shape, &region, side_m), region, margin_m, squares })
    }

    /// All that the anchor could touch before the next update.
    pub fn reach(&self, anchor: &Anchor, tick: &Tick) -> Capsule {
        anchor.path(TICKS_OF_REACH * tick.dt_s, self.margin_m)
    }

    /// Whether the region holds the anchor's reach, and its path for `ahead_s`.
    pub fn covers(&self, anchor: &Anchor, tick: &Tick, ahead_s: f64) -> bool {
        self.region.holds(&anchor.path(ahead_s.max(TICKS_OF_REACH * tick.dt_s), self.margin_m))
    }

    pub fn squares(&self) -> impl Iterator<Item = TileId> {
        self.squares.iter().map(|square| square.tile)
    }

    pub fn squares_in(&self, path: &Capsule) -> impl Iterator<Item = TileId> {
        self.squares.iter().filter(|square| path.overlap(&square.hull).is_some()).map(|square| square.tile)
    }
}

/// A ball that holds the feet of all within `margin_m` of a region.
fn feet_under(shape: &Shape, region: &Capsule, margin_m: f64) -> Ball {
    let (foot, height_m) = shape.project(region.at(region.length_m / 2.0));
    let radius_m = region.length_m / 2.0 + region.radius_m + margin_m;
    // Feet are no farther apart than their positions, but under the datum, where the normals close in.
    let tightest_m = shape.tightest_radius_m();
    Ball { centre: foot.point, radius_m: radius_m / (1.0 + (height_m - radius_m) / tightest_m).clamp(1e-9, 1.0) }
}

pub fn too_many(max_colliders: usize) -> Error {
    let expected = "larger, or the anchors fewer, smaller or slower: they can reach more colliders than that in a tick";
    Error::invalid("max_colliders", max_colliders, expected)
}
