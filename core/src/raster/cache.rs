//! One bounded cache for every open raster, which any thread may fill.
//!
//! Each layer has its own queue, and the layer that holds the most bytes gives way. So the flood of
//! fine blocks that one coarse block is made from evicts only its own kind.

use super::Limits;
use super::grid::Grid;
use crate::{Cancel, Result};
use lru::LruCache;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

/// Each has a file handle or two.
const MAX_OPEN_MEMBERS: usize = 64;
/// How often a thread that waits for another's block looks at its own cancel flag.
pub(super) const CANCEL_POLL: Duration = Duration::from_millis(2);

static IN_USE: Mutex<Weak<Shared>> = Mutex::new(Weak::new());

fn in_use() -> MutexGuard<'static, Weak<Shared>> {
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn budget_bytes() -> usize {
    Limits::current().block_cache_bytes.try_into().unwrap_or(usize::MAX)
}

/// Open members keep this much whatever else is wanted, since each is read for many blocks.
pub(super) fn members_bytes() -> usize {
    budget_bytes() / 3 * 2
}

/// What the block cache holds now, which [`Limits`] bounds.
pub fn block_cache_bytes() -> u64 {
    let shared = in_use().upgrade();
    shared.map_or(0, |shared| shared.lock().bytes as u64)
}

pub(super) fn follow_limit() {
    let Some(shared) = in_use().upgrade() else { return };
    let mut state = shared.lock();
    state.budget_bytes = budget_bytes();
    let _evicted = state.make_room(Layer::Members, 0);
    drop(state);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Layer {
    /// A level with its voids.
    Raw(usize),
    /// A level's blocks that had voids, without them.
    Filled(usize),
    /// How deep inside the data a level's pixels lie.
    Weight(usize),
    /// Small squares of a level, made where a whole block would read too much.
    Patch(usize),
    Bounds,
    /// The open files of mosaics.
    Members,
    /// Blocks of one image of those files.
    MemberBlocks(usize),
}

type Key = (Layer, [i32; 2]);
/// An owner, and an index of its own.
type Place = (u64, [i32; 2]);

#[derive(Debug)]
pub(super) struct Block {
    pub grid: Grid,
    pub has_voids: bool,
}

struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

struct Queue {
    entries: LruCache<Place, Entry, FxBuildHasher>,
    bytes: usize,
}

#[derive(Default)]
struct State {
    queues: BTreeMap<Layer, Queue>,
    building: FxHashSet<(Layer, Place)>,
    bytes: usize,
    budget_bytes: usize,
}

impl State {
    fn queue(&mut self, layer: Layer) -> &mut Queue {
        self.queues
            .entry(layer)
            .or_insert_with(|| Queue { entries: LruCache::unbounded_with_hasher(FxBuildHasher), bytes: 0 })
    }

    fn get<T: Any + Send + Sync>(&mut self, layer: Layer, place: Place) -> Option<Arc<T>> {
        self.queues.get_mut(&layer)?.entries.get(&place)?.value.clone().downcast().ok()
    }

    /// Returns what gave way, to be dropped outside the lock: closing a file may wait.
    fn make_room(&mut self, layer: Layer, bytes: usize) -> Vec<Entry> {
        let mut evicted = Vec::new();
        while let Some(victim) = self.layer_to_give_way(layer, bytes)
            && let Some((_, oldest)) = self.queue(victim).entries.pop_lru()
        {
            self.queue(victim).bytes -= oldest.bytes;
            self.bytes -= oldest.bytes;
            evicted.push(oldest);
        }
        evicted
    }

    fn insert(&mut self, layer: Layer, place: Place, entry: Entry) -> Vec<Entry> {
        let evicted = self.make_room(layer, entry.bytes);
        self.bytes += entry.bytes;
        let queue = self.queue(layer);
        queue.bytes += entry.bytes;
        queue.entries.put(place, entry);
        evicted
    }

    /// `None` once there is room for `bytes` more in `layer`.
    fn layer_to_give_way(&mut self, layer: Layer, bytes: usize) -> Option<Layer> {
        let (budget, members_bytes) = (self.budget_bytes, members_bytes());
        let own = self.queue(layer);
        if layer == Layer::Members && (own.entries.len() >= MAX_OPEN_MEMBERS || own.bytes + bytes > members_bytes) {
            return Some(layer);
        }
        let blocks = self.queues.iter().filter(|(layer, _)| **layer != Layer::Members && self.bytes + bytes > budget);
        blocks.max_by_key(|(_, queue)| queue.bytes).map(|(layer, _)| *layer)
    }

    fn remove_all_of(&mut self, owner: u64) -> Vec<Entry> {
        let mut removed = Vec::new();
        for queue in self.queues.values_mut() {
            let places = queue.entries.iter().map(|(&place, _)| place);
            let places: Vec<Place> = places.filter(|place| place.0 == owner).collect();
            for entry in places.iter().filter_map(|place| queue.entries.pop(place)) {
                queue.bytes -= entry.bytes;
                self.bytes -= entry.bytes;
                removed.push(entry);
            }
        }
        removed
    }
}

struct Shared {
    state: Mutex<State>,
    build_ended: Condvar,
    owners: AtomicU64,
}

impl Shared {
    fn new(budget_bytes: usize) -> Self {
        let state = Mutex::new(State { budget_bytes, ..State::default() });
        Self { state, build_ended: Condvar::new(), owners: AtomicU64::new(0) }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One owner's part of the cache, which is freed with it.
pub(super) struct BlockCache {
    shared: Arc<Shared>,
    owner: u64,
}

impl BlockCache {
    pub fn new() -> Self {
        let mut in_use = in_use();
        let shared = in_use.upgrade().unwrap_or_else(|| Arc::new(Shared::new(budget_bytes())));
        *in_use = Arc::downgrade(&shared);
        Self::within(shared)
    }

    fn within(shared: Arc<Shared>) -> Self {
        Self { owner: shared.owners.fetch_add(1, Ordering::Relaxed), shared }
    }

    pub fn get(&self, (layer, index): Key) -> Option<Arc<Block>> {
        self.shared.lock().get(layer, (self.owner, index))
    }

    /// One thread builds a block while others wait. If it fails, the next one tries for itself.
    pub fn get_or_build(&self, key: Key, cancel: &Cancel, build: impl FnOnce() -> Result<Grid>) -> Result<Arc<Block>> {
        self.get_or_make(key, cancel, || {
            let grid = build()?;
            let bytes = size_of::<(Block, Entry, Place)>() + size_of_val(grid.values.as_slice());
            Ok((Block { has_voids: grid.has_voids(), grid }, bytes))
        })
    }

    /// The same for any value, given with the bytes that it holds. A layer has values of one type.
    pub fn get_or_make<T: Any + Send + Sync>(
        &self,
        (layer, index): Key,
        cancel: &Cancel,
        make: impl FnOnce() -> Result<(T, usize)>,
    ) -> Result<Arc<T>> {
        let (shared, place) = (&*self.shared, (self.owner, index));
        let mut state = shared.lock();
        loop {
            if let Some(value) = state.get(layer, place) {
                return Ok(value);
            }
            cancel.check()?;
            if state.building.insert((layer, place)) {
                break;
            }
            let woken = shared.build_ended.wait_timeout(state, CANCEL_POLL);
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        drop(state);

        let _claim = Claim { shared, key: (layer, place) };
        let (value, bytes) = make()?;
        let value = Arc::new(value);
        let _evicted = shared.lock().insert(layer, place, Entry { value: value.clone(), bytes });
        Ok(value)
    }
}

impl Drop for BlockCache {
    fn drop(&mut self) {
        let _removed = self.shared.lock().remove_all_of(self.owner);
    }
}

impl fmt::Debug for BlockCache {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("BlockCache").finish_non_exhaustive()
    }
}

/// Frees a key however its build ends, even in a panic.
struct Claim<'a> {
    shared: &'a Shared,
    key: (Layer, Place),
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.shared.lock().building.remove(&self.key);
        self.shared.build_ended.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::super::grid::Window;
    use super::*;
    use crate::Error;
    use std::sync::atomic::{AtomicU32, Ordering};
    use std::sync::mpsc;
    use std::thread;

    const COARSE: Key = (Layer::Raw(3), [0, 0]);

    fn small() -> BlockCache {
        BlockCache::within(Arc::new(Shared::new(10_000)))
    }

    fn kilobyte() -> Result<Grid> {
        Ok(Grid::void(Window::new([0, 0], [16, 16])))
    }

    #[test]
    fn fine_blocks_stay_within_budget_and_spare_coarse_ones() {
        let (cache, cancel) = (small(), Cancel::default());
        cache.get_or_build(COARSE, &cancel, kilobyte).unwrap();
        for col in 0..100 {
            cache.get_or_build((Layer::Raw(0), [col, 0]), &cancel, kilobyte).unwrap();
        }
        assert!(cache.shared.lock().queue(Layer::Raw(0)).entries.len() < 10);
        cache.get_or_build(COARSE, &cancel, || panic!("evicted")).unwrap();
    }

    #[test]
    fn rasters_share_one_budget_and_free_their_part() {
        let (first, cancel) = (small(), Cancel::default());
        let second = BlockCache::within(first.shared.clone());
        for (cache, col) in (0..100).flat_map(|col| [(&first, col), (&second, col)]) {
            cache.get_or_build((Layer::Raw(0), [col, 0]), &cancel, kilobyte).unwrap();
        }
        let both = first.shared.lock().bytes;
        assert!((8_000..=10_000).contains(&both));
        drop(second);
        assert!(first.shared.lock().bytes < both * 2 / 3);
        assert!(first.get((Layer::Raw(0), [99, 0])).is_some());
    }

    #[test]
    fn a_block_that_many_threads_want_is_built_once() {
        let (cache, builds) = (small(), AtomicU32::new(0));
        let build = || {
            builds.fetch_add(1, Ordering::Relaxed);
            thread::sleep(Duration::from_millis(20));
            kilobyte()
        };
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| cache.get_or_build(COARSE, &Cancel::default(), build).unwrap());
            }
        });
        assert_eq!(builds.into_inner(), 1);
    }

    #[test]
    fn a_cancelled_builder_does_not_fail_a_waiter() {
        let cache = small();
        let (started, has_started) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(|| {
                cache.get_or_build(COARSE, &Cancel::default(), || {
                    started.send(()).unwrap();
                    thread::sleep(Duration::from_millis(20));
                    Err(Error::Cancelled)
                })
            });
            has_started.recv().unwrap();
            cache.get_or_build(COARSE, &Cancel::default(), kilobyte).unwrap();
        });
    }
}
