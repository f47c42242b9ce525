//! The regions of one rule that something wants: which are made, on their way, or yet to be asked for.

use super::frame::Gauge;
use super::{Region, Scatter, Subset};
use crate::collide::{self, Task};
use crate::geo::TileId;
use crate::produce::Pool;
use crate::{Cancel, Result};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::sync::Arc;

/// Updates between a failure and the next try.
const RETRY_UPDATES: u32 = 60;

/// A scatter and the pool.
pub struct Workers {
    scatter: Scatter,
    queue: collide::Workers,
}

impl Workers {
    pub fn new(scatter: Scatter, pool: Arc<Pool>) -> Self {
        Self { queue: collide::Workers::new(scatter.world.clone(), pool), scatter }
    }

    pub fn scatter(&self) -> &Scatter {
        &self.scatter
    }

    pub fn set_scatter(&mut self, scatter: Scatter) {
        (self.queue.world, self.scatter) = (scatter.world.clone(), scatter);
    }

    /// `None` while the queue is full.
    pub fn start<T: Send + Sync + 'static>(
        &self,
        work: impl FnOnce(&Scatter, &Cancel) -> Result<T> + Send + 'static,
    ) -> Option<Task<Arc<T>>> {
        let scatter = self.scatter.clone();
        self.queue.start(move |_, cancel| work(&scatter, cancel))
    }
}

struct Entry<T> {
    /// What its user made of the region when it last arrived.
    kept: Option<T>,
    /// Whether it has been asked for since it was last spoilt.
    is_asked: bool,
    /// Set only while `want` sorts those that stay from those that go.
    stays: bool,
}

/// What a worker has made of a region.
pub struct Made {
    pub region: Arc<Region>,
    pub gauge: Gauge,
}

pub struct Regions<T> {
    entries: FxHashMap<TileId, Entry<T>>,
    /// Those not asked for, most urgent first.
    queue: VecDeque<TileId>,
    flying: Vec<(TileId, Task<Arc<Made>>)>,
    failed: Vec<TileId>,
    updates_since_failure: u32,
}

impl<T> Default for Regions<T> {
    fn default() -> Self {
        let (entries, queue) = Default::default();
        Self { entries, queue, flying: Vec::new(), failed: Vec::new(), updates_since_failure: 0 }
    }
}

impl<T> Regions<T> {
    /// `wanted` is most urgent first, with no repeats. `spared` stay if they have arrived. Returns what
    /// was kept of the rest.
    pub fn want(&mut self, wanted: &[TileId], spared: &[TileId]) -> Vec<T> {
        self.queue.clear();
        for &tile in wanted {
            let entry = self.entries.entry(tile).or_insert(Entry { kept: None, is_asked: false, stays: true });
            entry.stays = true;
            self.queue.extend((!entry.is_asked).then_some(tile));
        }
        for tile in spared {
            if let Some(entry) = self.entries.get_mut(tile).filter(|entry| entry.kept.is_some()) {
                entry.stays = true;
                self.queue.extend((!entry.is_asked).then_some(*tile));
            }
        }
        let mut gone: Vec<_> = self.entries.extract_if(|_, entry| !std::mem::take(&mut entry.stays)).collect();
        gone.sort_unstable_by_key(|(tile, _)| *tile);
        self.flying.retain(|(tile, _)| self.entries.contains_key(tile));
        self.failed.retain(|tile| self.entries.contains_key(tile));
        gone.into_iter().filter_map(|(_, entry)| entry.kept).collect()
    }

    /// Has some regions made again. Work under way goes on, or a stamp that is dragged would never show.
    pub fn spoil(&mut self, is_spoilt: impl Fn(TileId) -> bool) {
        let spoilt = self.entries.iter().filter(|&(&tile, entry)| entry.is_asked && is_spoilt(tile));
        let mut tiles: Vec<TileId> = spoilt.map(|(&tile, _)| tile).collect();
        tiles.sort_unstable();
        tiles.into_iter().for_each(|tile| self.ask_again(tile));
    }

    fn ask_again(&mut self, tile: TileId) {
        if let Some(entry) = self.entries.get_mut(&tile).filter(|entry| entry.is_asked) {
            entry.is_asked = false;
            self.queue.push_front(tile);
        }
    }

    /// Call it once an update.
    pub fn retry_when_due(&mut self) {
        self.updates_since_failure = if self.failed.is_empty() { 0 } else { self.updates_since_failure + 1 };
        if self.updates_since_failure >= RETRY_UPDATES {
            self.retry();
        }
    }

    fn retry(&mut self) {
        std::mem::take(&mut self.failed).into_iter().for_each(|tile| self.ask_again(tile));
    }

    /// Asks for the most urgent region, and says whether there was one. Without `has_room`, only one
    /// that has arrived before will do.
    pub fn request(&mut self, workers: &Workers, rule: usize, subset: Subset, has_room: bool) -> bool {
        let is_due = |tile: &TileId| {
            (has_room || self.get(*tile).is_some()) && self.flying.iter().all(|(other, _)| other != tile)
        };
        let Some((index, &tile)) = self.queue.iter().enumerate().find(|(_, tile)| is_due(tile)) else { return false };
        let make = move |scatter: &Scatter, cancel: &Cancel| {
            let region = Arc::new(scatter.resolve(rule, tile, subset, cancel)?);
            Ok(Made { gauge: Gauge::of(&region, scatter.layouts[rule].rule.size_m[1]), region })
        };
        let Some(task) = workers.start(make) else { return false };
        self.queue.remove(index);
        self.entries.entry(tile).and_modify(|entry| entry.is_asked = true);
        self.flying.push((tile, task));
        true
    }

    /// A region that the workers have finished.
    pub fn collect(&mut self) -> Option<Result<Arc<Made>>> {
        let (index, outcome) = self.flying.iter().enumerate().find_map(|(k, (_, task))| Some((k, task.outcome()?)))?;
        let (tile, _) = self.flying.remove(index);
        self.failed.extend(outcome.is_err().then_some(tile));
        Some(outcome)
    }

    /// Every region that is not up to date, for a caller that will make them itself. It reports those
    /// that it cannot make to `fail`.
    pub fn take_lacking(&mut self) -> Vec<TileId> {
        std::mem::take(&mut self.flying).into_iter().for_each(|(tile, _)| self.ask_again(tile));
        self.retry();
        self.entries.values_mut().for_each(|entry| entry.is_asked = true);
        self.queue.drain(..).collect()
    }

    pub fn fail(&mut self, tile: TileId) {
        self.failed.push(tile);
    }

    pub fn get(&self, tile: TileId) -> Option<&T> {
        self.entries.get(&tile)?.kept.as_ref()
    }

    pub fn keep(&mut self, tile: TileId, kept: T) {
        self.entries.entry(tile).and_modify(|entry| entry.kept = Some(kept));
    }

    pub fn in_flight(&self) -> usize {
        self.flying.len()
    }

    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    /// Those that are not up to date: queued, in flight or failed.
    pub fn pending(&self) -> usize {
        self.queue.len() + self.flying.len() + self.failed.len()
    }
}
