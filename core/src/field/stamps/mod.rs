//! Edits that lie over the finished field.
//!
//! Stamps apply in order of id. Snapshots share all that they have in common, so a change costs
//! only its own stamps, and a sample only those that reach it.

mod amend;
mod brush;
mod extent;
mod file;
mod hole;
mod index;
mod mask;
mod outline;
mod placed;
mod removed;
mod roadway;
mod stamp;

pub use brush::{Brush, MAX_BRUSH_PIXELS};
pub(crate) use file::replace;
pub use file::{Edits, read_edits, read_stamps};
pub use hole::{HOLE_REACH_M, solid_part};
pub(crate) use mask::LaidMask;
pub use mask::Mask;
pub use removed::{MAX_REMOVED, Removed};
pub use roadway::MAX_ROAD_POINTS;
pub(crate) use roadway::{check_width, subdivide};
pub use stamp::{Area, Road, Stamp};

use super::Band;
use crate::geo::{Ball, Shape, TileId};
use crate::{Error, Result};
use extent::{Extent, span};
use index::Index;
use placed::Placed;
use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;
use twox_hash::XxHash3_128;

pub const MAX_STAMPS: usize = 100_000;
const MAX_HEIGHT_M: f64 = 100_000.0;
/// A stamp that is fewer mesh cells across than this may miss every vertex, or have faded out.
const SURELY_SEEN_CELLS: f64 = 2.0;

pub(crate) fn check_count(count: usize) -> Result<()> {
    if count > MAX_STAMPS {
        return Err(Error::invalid("the number of stamps", "past the limit", format!("at most {MAX_STAMPS}")));
    }
    Ok(())
}

/// The stamps of one snapshot, and the objects removed from it. Clones are cheap.
#[derive(Clone, Default)]
pub struct Stamps {
    /// What they lie on, once there has been one.
    shape: Option<Shape>,
    count: usize,
    by_id: Index,
    by_place: Index,
    pub(crate) removed: Removed,
}

/// Where two snapshots of one world differ.
#[derive(Clone)]
pub struct Changes(Stamps);

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// If not, the tile and all the ground under it are the same in both. It may be of any level.
    pub fn touches(&self, tile: TileId) -> bool {
        self.0.touches(tile)
    }

    /// If not, `touches` holds for no tile under this one. On a curved tile, their balls stick out of its own.
    pub(crate) fn may_touch_under(&self, tile: TileId) -> bool {
        self.0.ball_of(tile).is_some_and(|ball| self.0.touch(Ball { radius_m: 2.0 * ball.radius_m, ..ball }))
    }

    pub fn touches_ball(&self, ball: Ball) -> bool {
        self.0.touch(ball)
    }
}

impl Stamps {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether there is any stamp or removed object.
    pub fn has_edits(&self) -> bool {
        !(self.is_empty() && self.removed.is_empty())
    }

    /// The same removed objects, and no stamp.
    pub(crate) fn only_removals(&self) -> Self {
        Self { removed: self.removed.clone(), ..Self::default() }
    }

    pub fn get(&self, id: u64) -> Option<&Stamp> {
        self.by_id.get(id.into()).map(|placed| &placed.stamp)
    }

    /// In the order in which they apply.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &Stamp)> {
        self.by_id.iter().map(|placed| (placed.id, &placed.stamp))
    }

    /// The files that brushes were read from, once for each stamp that uses one.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.iter().filter_map(|(_, stamp)| if let Stamp::Brush { brush, .. } = stamp { brush.file() } else { None })
    }

    /// The id that puts a new stamp on top of all these.
    pub fn next_id(&self) -> u64 {
        self.by_id.last().map_or(0, |placed| placed.id.saturating_add(1))
    }

    /// Adds, replaces or removes one. On an error nothing changes.
    pub(crate) fn set(&mut self, shape: &Shape, id: u64, stamp: Option<Stamp>) -> Result<()> {
        let old = self.by_id.get(id.into());
        if old.map(|old| &old.stamp) == stamp.as_ref() {
            return Ok(());
        }
        check_count(self.count + usize::from(old.is_none()))?;
        let old_key = old.map(|old| old.spatial_key(shape));
        let new = stamp.map(|stamp| Placed::new(shape, id, stamp).map(Arc::new)).transpose()?;
        self.shape = Some(*shape);
        self.count = self.count + usize::from(new.is_some()) - usize::from(old_key.is_some());
        old_key.into_iter().for_each(|key| self.by_place.remove(key));
        match new {
            Some(placed) => {
                self.by_place.insert(placed.spatial_key(shape), placed.clone());
                self.by_id.insert(id.into(), placed);
            }
            None => self.by_id.remove(id.into()),
        }
        Ok(())
    }

    pub(crate) fn changes_since(&self, shape: &Shape, older: &Self) -> Changes {
        let mut changed = Self { shape: Some(*shape), ..Self::default() };
        for placed in self.by_id.differences(&older.by_id) {
            // A stamp's old and new forms have one id, and may have one place.
            changed.by_place.insert(placed.spatial_key(shape) >> 64 << 64 | changed.count as u128, placed);
            changed.count += 1;
        }
        Changes(changed)
    }

    /// `None` if there is no stamp to look for.
    fn ball_of(&self, tile: TileId) -> Option<Ball> {
        self.shape.filter(|_| !self.is_empty()).map(|shape| Ball::of_tile(&shape, tile))
    }

    fn any_in(&self, ball: Ball, is_wanted: impl Fn(&Extent) -> bool) -> bool {
        self.by_place.any(|extent| is_wanted(extent) && extent.cuboid.meets(ball), |placed| placed.touches(ball))
    }

    fn in_order(&self, ball: Ball) -> Vec<&Placed> {
        let mut found = Vec::new();
        self.by_place.each(|extent| extent.cuboid.meets(ball), |placed| found.push(placed));
        found.retain(|placed| placed.touches(ball));
        found.sort_unstable_by_key(|placed| placed.id);
        found
    }

    /// Whether a stamp may change a sample whose foot lies in the ball.
    pub fn touch(&self, ball: Ball) -> bool {
        self.any_in(ball, |_| true)
    }

    /// `touch` for a tile of any level.
    pub fn touches(&self, tile: TileId) -> bool {
        self.ball_of(tile).is_some_and(|ball| self.touch(ball))
    }

    pub(crate) fn has_roads_in(&self, tile: TileId) -> bool {
        self.ball_of(tile).is_some_and(|ball| self.any_in(ball, |extent| extent.has_road))
    }

    /// Of the stamps that touch a tile and their order, but not their ids. `None` if none does.
    pub fn digest(&self, tile: TileId) -> Option<u128> {
        let digests: Vec<u128> = self.in_order(self.ball_of(tile)?).iter().map(|placed| placed.digest).collect();
        (!digests.is_empty()).then(|| XxHash3_128::oneshot(bytemuck::cast_slice(&digests)))
    }

    /// Strict bounds on the finest field over a tile, from bounds on that field without its stamps.
    pub fn bounds_m(&self, tile: TileId, bare_m: [f32; 2]) -> [f32; 2] {
        self.ball_of(tile).map_or(bare_m, |ball| self.bounds_in_m(ball, bare_m))
    }

    /// `bounds_m` over the feet in a ball.
    pub fn bounds_in_m(&self, ball: Ball, bare_m: [f32; 2]) -> [f32; 2] {
        self.in_order(ball).iter().fold(bare_m, |before_m, placed| {
            let [low_m, high_m] = placed.bounds_m(ball, before_m.map(f64::from));
            // Each stamp rounds the ground to f32.
            [(low_m as f32).next_down(), (high_m as f32).next_up()]
        })
    }

    /// The heights to which stamps that fall between a tile's vertices take its ground, each on its
    /// own. `None` if the vertices show every stamp.
    pub(crate) fn hidden_m(&self, tile: TileId, band: Band, seen_m: [f32; 2]) -> Option<[f32; 2]> {
        let (ball, seen_m, hidden_m) = (self.ball_of(tile)?, seen_m.map(f64::from), Cell::new(None::<[f64; 2]>));
        // A coarse tile may hold every stamp, so it passes over branches that could add nothing.
        let may_add =
            |extent: &Extent| hidden_m.get().is_none_or(|so_far| span(so_far, extent.reach_m(seen_m)) != so_far);
        self.by_place.each(
            |extent| extent.breadth_m > 0.0 && extent.cuboid.meets(ball) && may_add(extent),
            |placed| {
                if placed.extent.breadth_m < SURELY_SEEN_CELLS * band.cell_m && placed.touches(ball) {
                    hidden_m.set(Some(span(hidden_m.get().unwrap_or(seen_m), placed.bounds_m(ball, seen_m))));
                }
            },
        );
        hidden_m.get().map(|bounds_m| bounds_m.map(|height_m| height_m as f32))
    }
}
