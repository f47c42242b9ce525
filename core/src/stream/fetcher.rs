//! Tiles on their way: asked for, made and waiting for their upload, or failed and resting.

use crate::geo::{Grid, TileId};
use crate::produce::{Job, Producer};
use crate::select::Request;
use crate::tile::Tile;
use crate::world::World;
use crate::{Cancel, Error, Result};
use rustc_hash::FxHashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};

const RETRY_AFTER_S: f64 = 1.0;

type Reply = (TileId, Result<Tile>);

struct Pending {
    cancel: Cancel,
    /// Its place among the last selection's requests, if it was one.
    urgency: Option<usize>,
    promised_until_s: f64,
    /// An edit has changed its ground since it was asked for.
    is_spoiled: bool,
}

pub struct Fetcher {
    sender: Sender<Reply>,
    replies: Receiver<Reply>,
    /// A cancelled job stays here until it answers, so a tile is never made twice at once.
    pending: FxHashMap<TileId, Pending>,
    made: Vec<Tile>,
    retry_at_s: FxHashMap<TileId, f64>,
    is_for_edits: bool,
}

impl Default for Fetcher {
    fn default() -> Self {
        let (sender, replies) = channel();
        Self {
            sender,
            replies,
            pending: FxHashMap::default(),
            made: Vec::new(),
            retry_at_s: FxHashMap::default(),
            is_for_edits: false,
        }
    }
}

impl Drop for Fetcher {
    fn drop(&mut self) {
        self.pending.values().for_each(|pending| pending.cancel.cancel());
    }
}

impl Fetcher {
    pub fn for_edits() -> Self {
        let mut fetcher = Self::default();
        fetcher.is_for_edits = true;
        fetcher
    }

    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    pub fn can_request(&self, id: TileId) -> bool {
        !self.pending.contains_key(&id) && !self.retry_at_s.contains_key(&id)
    }

    pub fn request(
        &mut self,
        producer: &dyn Producer,
        world: &World,
        grid: Grid,
        id: TileId,
        urgency: Option<usize>,
        promised_until_s: f64,
    ) {
        let cancel = Cancel::default();
        self.pending.insert(id, Pending { cancel: cancel.clone(), urgency, promised_until_s, is_spoiled: false });
        let sender = self.sender.clone();
        // Nobody listens once the world has changed, which is how a late result is dropped.
        let mut job = Job::new(world.clone(), grid, id, cancel, move |tile| drop(sender.send((id, tile))));
        job.is_edit = self.is_for_edits;
        // The job reports the panic that drops it.
        let _ = catch_unwind(AssertUnwindSafe(|| producer.submit(job)));
    }

    /// Takes in the answers so far, without waiting. Returns the last failure.
    pub fn collect(&mut self, now_s: f64) -> Option<Error> {
        self.retry_at_s.retain(|_, retry_at_s| *retry_at_s > now_s);
        let mut failure = None;
        for (id, reply) in self.replies.try_iter() {
            let is_spoiled = self.pending.get(&id).is_some_and(|pending| pending.is_spoiled);
            match if is_spoiled { Err(Error::Cancelled) } else { reply } {
                Ok(tile) => self.made.push(tile),
                Err(error) => {
                    self.pending.remove(&id);
                    if error != Error::Cancelled {
                        self.retry_at_s.insert(id, now_s + RETRY_AFTER_S);
                        failure = Some(error);
                    }
                }
            }
        }
        failure
    }

    /// The most urgent finished tiles, each with the time that it is promised until. Those that no view wants
    /// yet only bring the count up to `unhurried`.
    pub fn take_made(&mut self, most: usize, unhurried: usize) -> impl Iterator<Item = (Tile, f64)> {
        let Self { made, pending, .. } = self;
        let urgency = |tile: &Tile| pending.get(&tile.id).and_then(|pending| pending.urgency);
        made.sort_by_cached_key(|tile| urgency(tile).unwrap_or(usize::MAX));
        let count = made.partition_point(|tile| urgency(tile).is_some()).max(unhurried).min(most);
        made.drain(..count.min(made.len()))
            .filter_map(|tile| pending.remove(&tile.id).map(|pending| (tile, pending.promised_until_s)))
    }

    /// Cancels every job that is neither among `requests` nor still promised.
    pub fn keep_only(&mut self, requests: &[Request], now_s: f64) {
        self.pending.values_mut().for_each(|pending| pending.urgency = None);
        for (index, request) in requests.iter().enumerate() {
            self.pending.entry(request.id).and_modify(|pending| pending.urgency = Some(index));
        }
        let unwanted =
            self.pending.values().filter(|pending| pending.urgency.is_none() && pending.promised_until_s <= now_s);
        unwanted.for_each(|pending| pending.cancel.cancel());
    }

    /// Cancels some tiles, and drops them even if they have been made.
    pub fn spoil(&mut self, is_spoiled: impl Fn(TileId) -> bool) {
        for tile in self.made.extract_if(.., |tile| is_spoiled(tile.id)) {
            self.pending.remove(&tile.id);
        }
        for (_, pending) in self.pending.iter_mut().filter(|(id, _)| is_spoiled(**id)) {
            pending.cancel.cancel();
            pending.is_spoiled = true;
        }
    }

    pub fn break_promises(&mut self) {
        self.pending.values_mut().for_each(|pending| pending.promised_until_s = 0.0);
    }
}
