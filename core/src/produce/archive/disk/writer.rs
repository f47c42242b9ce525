//! Stores tiles and notes their uses, in batches on a thread of its own. Nothing waits for it: when
//! its queue is full, a tile is not stored.

use super::link::{Link, Site};
use super::monitor::{Signal, Thread, lock};
use super::record::Key;
use super::store::{Change, Epoch};
use crate::Result;
use crate::geo::{Grid, TileId};
use crate::produce::ArchiveLimits;
use crate::tile::Maker;
use crate::world::World;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const QUEUE_BYTES: usize = 64 << 20;
const BATCH_BYTES: usize = 2 << 20;
/// What any entry counts as, on top of its tile.
const ENTRY_BYTES: usize = 256;
/// A commit costs as much as several tiles, so entries wait this long for company.
const LINGER: Duration = Duration::from_secs(1);
const CLOSING: Duration = Duration::from_secs(1);

pub enum Entry {
    Used { hash: i64 },
    Made { world: World, grid: Grid, id: TileId, maker: Maker, encoded: Vec<u8>, epoch: Epoch },
}

impl Entry {
    fn into_change(self) -> Option<Change> {
        match self {
            Self::Used { hash } => Some(Change::Use { hash }),
            Self::Made { world, grid, id, maker, encoded, epoch } => {
                // Files that are unchanged now were unchanged while the tile was made.
                let key = Key::new(&world, grid, id, maker).filter(|_| world.has_unchanged_files())?;
                Some(Change::Add { hash: key.hash(), record: key.seal(&encoded), epoch })
            }
        }
    }
}

#[derive(Default)]
struct State {
    waiting: VecDeque<(Entry, Place)>,
    /// Those of the producer that last used the archive.
    limits: ArchiveLimits,
    /// Of every place: reserved, waiting or being written.
    bytes: usize,
    flushes: usize,
    close_by: Option<Instant>,
}

impl State {
    fn is_urgent(&self) -> bool {
        self.bytes >= BATCH_BYTES || self.flushes > 0 || self.close_by.is_some()
    }
}

#[derive(Default)]
pub struct WriteQueue {
    state: Mutex<State>,
    changed: Signal,
}

/// Room in the queue, which is given back when it is dropped.
pub struct Place {
    queue: Arc<WriteQueue>,
    bytes: usize,
}

impl Place {
    pub fn fill(self, entry: Entry, limits: ArchiveLimits) {
        let queue = self.queue.clone();
        let mut state = lock(&queue.state);
        if state.close_by.is_some() {
            return drop(state);
        }
        state.limits = limits;
        state.waiting.push_back((entry, self));
        if state.waiting.len() == 1 || state.is_urgent() {
            queue.changed.raise();
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut state = lock(&self.queue.state);
        state.bytes -= self.bytes;
        if state.bytes == 0 {
            self.queue.changed.raise();
        }
    }
}

impl WriteQueue {
    pub fn reserve(self: &Arc<Self>, tile_bytes: usize) -> Option<Place> {
        let (mut state, bytes) = (lock(&self.state), ENTRY_BYTES + tile_bytes);
        (state.bytes + bytes <= QUEUE_BYTES).then(|| {
            state.bytes += bytes;
            Place { queue: self.clone(), bytes }
        })
    }

    pub fn flush(&self, longest: Duration) -> bool {
        let mut state = lock(&self.state);
        state.flushes += 1;
        self.changed.raise();
        let mut state = self.changed.wait_at_most(state, longest, |state| state.bytes == 0);
        state.flushes -= 1;
        state.bytes == 0
    }

    fn write(&self, mut link: Link) {
        let is_out_of_time = || lock(&self.state).close_by.is_some_and(|close_by| Instant::now() > close_by);
        while let Some((entries, _places, limits)) = self.next_batch() {
            let mut changes: Vec<_> =
                entries.into_iter().take_while(|_| !is_out_of_time()).filter_map(Entry::into_change).collect();
            while link.run(is_out_of_time, |store| store.apply(&changes, limits)) == Some(false) {
                changes.clear();
            }
        }
    }

    /// `None` once the queue is closed and empty.
    fn next_batch(&self) -> Option<(Vec<Entry>, Vec<Place>, ArchiveLimits)> {
        let has_work = |state: &State| !state.waiting.is_empty() || state.close_by.is_some();
        let state = self.changed.wait_until(lock(&self.state), has_work);
        let mut state = self.changed.wait_at_most(state, LINGER, State::is_urgent);
        let mut bytes = 0;
        let fitting = state.waiting.iter().take_while(|(_, place)| {
            let has_room = bytes < BATCH_BYTES;
            bytes += place.bytes;
            has_room
        });
        let count = fitting.count();
        let (entries, places) = state.waiting.drain(..count).unzip();
        (count > 0).then_some((entries, places, state.limits))
    }
}

pub struct Writer {
    pub queue: Arc<WriteQueue>,
    _thread: Thread,
}

impl Writer {
    pub fn start(site: &Arc<Site>) -> Result<Self> {
        let (queue, link) = (Arc::new(WriteQueue::default()), Link::new(site));
        Ok(Self { queue: queue.clone(), _thread: Thread::spawn("facett-write", move || queue.write(link))? })
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        lock(&self.queue.state).close_by = Some(Instant::now() + CLOSING);
        self.queue.changed.raise();
    }
}
