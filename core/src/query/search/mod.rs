//! Finds the pieces of ground that a volume may touch, nearest first, with nothing loaded.
//!
//! The search walks down the quadtree and drops each tile whose hull the probe misses. Nothing steps
//! along the probe, so nothing can be stepped over. Hulls start tall, and a survey lowers them only
//! where the probe is wide enough for that to drop something: a plumb line goes straight to its piece.

mod hull;
mod levels;
mod limits;
mod piece;
mod probe;
mod strip;
mod survey;
#[cfg(test)]
mod tests;
mod track;

pub use levels::{deepest_tile, has_steps};
pub use piece::Piece;
pub use probe::{Capsule, Nearest, Probe};
pub use track::Track;

use crate::geo::{Ball, Grid, TileId};
use crate::world::World;
use crate::{Cancel, Result};
use hull::Hull;
use limits::{any_heights_m, first_heights_m, read_heights_m};
use probe::Overlap;
use survey::Survey;

/// The levels that one survey serves before a closer one is worth its cost.
const SURVEY_LEVELS: u8 = 2;
/// A probe that is narrower than this share of a tile is in few of its children, surveyed or not.
/// It must be well under 1, or a ray along a row of tiles would go through all their pieces.
const WIDE_SHARE: f64 = 0.3;
/// With more stamps than this, only balls of at most `STAMPED_RADIUS_M` go through those that touch them.
const FEW_STAMPS: usize = 256;
const STAMPED_RADIUS_M: f64 = 200.0;

/// What a tile hands down to its children.
#[derive(Clone, Copy, Debug)]
struct Known {
    /// Bounds on the field without its stamps.
    bare_m: [f32; 2],
    /// The ground's level, once the search has come down to it.
    deepest_level: Option<u8>,
}

/// A tile whose hull the probe is in.
#[derive(Clone, Copy, Debug)]
pub struct Found {
    pub tile: TileId,
    pub hull: Hull,
    pub overlap: Overlap,
    known: Known,
}

/// Takes a piece that was found, and says how far along the probe the search need still go.
type Visit<'a> = &'a mut dyn FnMut(Found) -> Result<f64>;

pub struct Search<'a, P> {
    world: &'a World,
    /// A coarse band leaves small stamps out, so surveys are of the ground under them.
    bare: World,
    probe: &'a P,
    cells: usize,
    cancel: &'a Cancel,
    limit_m: f64,
}

impl<'a, P: Probe> Search<'a, P> {
    /// Visits the tiles of the pieces, `cells` cells a side, that the probe may touch.
    pub fn run(world: &'a World, probe: &'a P, cells: usize, cancel: &'a Cancel, visit: Visit) -> Result<()> {
        let bare = if world.stamps().is_empty() { world.clone() } else { world.without_stamps() };
        let known = Known { bare_m: first_heights_m(&bare, probe.position()), deepest_level: None };
        let mut search = Self { world, bare, probe, cells, cancel, limit_m: f64::INFINITY };
        search.enter_each(world.shape().faces().map(TileId::root), known, None, visit)
    }

    fn enter_each(
        &mut self,
        tiles: impl Iterator<Item = TileId>,
        outer: Known,
        survey: Option<&Survey>,
        visit: Visit,
    ) -> Result<()> {
        let mut found: Vec<Found> = tiles.filter_map(|tile| self.find(tile, outer, survey)).collect();
        found.sort_by(|a, b| a.overlap.entry_m.total_cmp(&b.overlap.entry_m));
        found.into_iter().try_for_each(|found| self.enter(found, survey, visit))
    }

    fn find(&self, tile: TileId, outer: Known, survey: Option<&Survey>) -> Option<Found> {
        let shape = Some(self.world.shape()).filter(|shape| shape.has_tile(tile))?;
        let [low_m, high_m] = survey.map_or(outer.bare_m, |survey| survey.heights_m(tile));
        let bare_m = [low_m.max(outer.bare_m[0]), high_m.min(outer.bare_m[1])];
        let hull = Hull::new(shape, tile, ground_m(self.world, || Ball::of_tile(shape, tile), bare_m));
        let overlap = self.probe.overlap(&hull)?;
        let deepest_level = outer.deepest_level.or_else(|| levels::is_deepest(self.world, tile).then_some(tile.level));
        Some(Found { tile, hull, overlap, known: Known { bare_m, deepest_level } })
    }

    fn enter(&mut self, found: Found, survey: Option<&Survey>, visit: Visit) -> Result<()> {
        let Found { tile, known, .. } = found;
        if found.overlap.entry_m > self.limit_m {
            return Ok(());
        }
        let cells =
            known.deepest_level.map_or(usize::MAX, |level| Grid::default().tile_cells() >> (tile.level - level));
        if self.is_worth_a_survey(&found, cells, survey) {
            if let Some(closer) = Survey::new(&self.bare, tile, self.cancel)? {
                return self.enter_each(std::iter::once(tile), known, Some(&closer), visit);
            }
            if known.bare_m == any_heights_m(self.world.shape())
                && let Some(bare_m) = read_heights_m(&self.bare, tile, self.cancel)?
                && bare_m[1] < known.bare_m[1]
            {
                return self.enter_each(std::iter::once(tile), Known { bare_m, ..known }, survey, visit);
            }
        }
        if cells == self.cells {
            self.limit_m = visit(found)?;
            return Ok(());
        }
        self.enter_each((0..4).map(|quadrant| tile.child(quadrant)), known, survey, visit)
    }

    /// The tile is `cells` of the ground's cells across.
    fn is_worth_a_survey(&self, found: &Found, cells: usize, survey: Option<&Survey>) -> bool {
        let level = found.tile.level;
        let is_wide = found.overlap.width_m + found.hull.bulge_m > WIDE_SHARE * found.hull.side_m;
        let is_due = survey.is_none_or(|survey| level >= survey.tile.level + SURVEY_LEVELS);
        // However narrow the probe, a piece that costs more than a survey is not made on a guess.
        cells > survey::CELLS && is_due && (is_wide || cells == self.cells)
    }
}

/// Bounds on the ground over some feet, from bounds on the field there without its stamps.
fn ground_m(world: &World, feet: impl FnOnce() -> Ball, bare_m: [f32; 2]) -> [f64; 2] {
    let stamps = world.stamps();
    let field_m = match (!stamps.is_empty()).then(feet) {
        Some(ball) if stamps.len() <= FEW_STAMPS || ball.radius_m <= STAMPED_RADIUS_M => {
            stamps.bounds_in_m(ball, bare_m)
        }
        Some(ball) if stamps.touch(ball) => any_heights_m(world.shape()),
        _ => bare_m,
    };
    field_m.map(|height_m| world.afloat(height_m).into())
}

/// The last terms cover the rounding of heights, here and in the field.
fn around_m(height_m: f32, slack_m: f32) -> [f32; 2] {
    [-1.0, 1.0].map(|side| height_m + side * (slack_m + 1e-3 + 1e-6 * height_m.abs()))
}
