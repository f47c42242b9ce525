//! An edit on its way to the picture.
//!
//! The tiles that it touches are made again beside the old ones, which go on being drawn. All of them
//! change in one frame, so the picture is always of one snapshot. A swap is never abandoned for a
//! later edit, or a stamp that is dragged would never show.

use super::fetcher::Fetcher;
use crate::Error;
use crate::field::stamps::Changes;
use crate::geo::TileId;
use crate::produce::Producer;
use crate::select::{Residency, Scene, Slot, Walk};
use crate::tile::{Summary, Tile};
use crate::world::World;

/// The most new tiles that a swap waits for.
const MAX_ADDED: usize = 256;

pub struct Swap {
    pub world: World,
    /// From the snapshot that is drawn.
    pub changes: Changes,
    /// Whether the tiles that it adds are there because of the edit, and so must show with it.
    pub shows_at_once: bool,
    fetcher: Fetcher,
    /// Resident tiles that are yet to be made again.
    lacking: Vec<TileId>,
    /// Other tiles, not yet asked for. They are tried once.
    added: Vec<TileId>,
    made: Vec<Tile>,
}

/// The resident tiles that changes touch, parents first.
pub fn touched(residency: &Residency, changes: &Changes) -> Vec<Slot> {
    let mut slots: Vec<Slot> = residency.roots().collect();
    let mut next = 0;
    while let Some(&parent) = slots.get(next) {
        if changes.may_touch_under(residency.id(parent)) {
            slots.extend(residency.children(parent));
        }
        next += 1;
    }
    slots.retain(|&slot| changes.touches(residency.id(slot)));
    slots
}

/// The tiles that the views will want once `touched` ones are no longer the detail floor. Found level by
/// level as tiles arrived, they would leave a small stamp on smooth ground unseen for many frames.
pub fn below_floor(residency: &Residency, touched: &[Slot], edited: &World, scene: &Scene) -> Vec<TileId> {
    let grid = residency.grid();
    let is_opened = |id: TileId| edited.stamps().touches(id) && id.level < edited.deepest_level_at(grid, id);
    let opened = touched.iter().filter(|&&slot| residency.summary(slot).is_final && is_opened(residency.id(slot)));
    let mut trial = None;
    for &slot in opened {
        let summary = Summary { is_final: false, ..*residency.summary(slot) };
        trial.get_or_insert_with(|| residency.clone()).replace(slot, summary);
    }
    let (Some(mut trial), mut walk, mut wanted) = (trial, Walk::default(), Vec::new()) else { return Vec::new() };
    while wanted.len() < MAX_ADDED {
        walk.for_loading(&trial, scene);
        if walk.requests().is_empty() {
            break;
        }
        for id in walk.requests().iter().map(|request| request.id) {
            let parent = id.parent().and_then(|parent| trial.slot(parent)).map(|parent| trial.summary(parent));
            let heights_m = parent.map_or([0.0; 2], |parent| parent.patch_heights_m(id.quadrant(), None));
            trial.insert(id, Summary { blocks_m: [[heights_m; 4]; 4], wet_blocks: 0, is_final: !is_opened(id) }, 0.0);
            wanted.push(id);
        }
    }
    wanted
}

impl Swap {
    pub fn new(world: World, changes: Changes, resident: Vec<TileId>, mut added: Vec<TileId>, at_once: bool) -> Self {
        added.truncate(MAX_ADDED);
        let fetcher = Fetcher::for_edits();
        Self { world, changes, shows_at_once: at_once, fetcher, lacking: resident, added, made: Vec::new() }
    }

    pub fn pending(&self) -> usize {
        self.fetcher.pending()
    }

    pub fn lacking(&self) -> usize {
        self.lacking.len()
    }

    /// Asks for all that is not on its way. Returns how many tiles that was.
    pub fn request(&mut self, producer: &dyn Producer, residency: &Residency) -> usize {
        let before = self.fetcher.pending();
        for id in self.lacking.iter().copied().chain(self.added.drain(..)) {
            if self.fetcher.can_request(id) {
                self.fetcher.request(producer, &self.world, residency.grid(), id, None, 0.0);
            }
        }
        self.fetcher.pending() - before
    }

    /// Takes in the answers so far. Returns the last failure.
    pub fn collect(&mut self, residency: &Residency, now_s: f64) -> Option<Error> {
        let failure = self.fetcher.collect(now_s);
        self.made.extend(self.fetcher.take_made(usize::MAX, usize::MAX).map(|(tile, _)| tile));
        self.made.sort_by_key(|tile| tile.id);
        let is_made = |id: &TileId| self.made.binary_search_by_key(id, |tile| tile.id).is_ok();
        self.lacking.retain(|id| !is_made(id) && residency.slot(*id).is_some());
        failure
    }

    pub fn is_ready(&self) -> bool {
        self.lacking.is_empty() && self.added.is_empty() && self.fetcher.pending() == 0
    }

    /// Parents first.
    pub fn into_tiles(self) -> Vec<Tile> {
        self.made
    }
}
