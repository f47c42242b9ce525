//! The streamer's side of a swap: starting one, and showing it.

use super::swap::{self, Swap};
use super::{GRACE_S, GROWN, Streamer, report_eviction};
use crate::geo::TileId;

impl Streamer {
    /// Starts on the latest snapshot, unless a swap is under way. The selection must be up to date.
    pub(super) fn begin_swap(&mut self) {
        let Some(world) = self.state.next_world.take_if(|_| self.state.swap.is_none()) else { return };
        let Some(changes) = world.changes_since(&self.frame.world) else { return };
        let mut touched = swap::touched(self.residency(), &changes);
        // Tiles that nothing draws are dropped rather than made again.
        for gone in self.state.cache.evict_unused(&mut touched) {
            report_eviction(&mut self.frame, gone);
        }
        self.state.fetcher.spoil(|id| changes.touches(id));

        let (residency, requests) = (self.residency(), self.state.loading.requests());
        let added: Vec<TileId> = if requests.is_empty() {
            swap::below_floor(residency, &touched, &world, &self.scene(&self.state.views, &self.options.select))
        } else {
            requests.iter().map(|request| request.id).filter(|&id| changes.touches(id)).collect()
        };
        let resident = touched.iter().map(|&slot| residency.id(slot)).collect();
        self.state.swap = Some(Swap::new(world, changes, resident, added, requests.is_empty()));
        if self.state.swap.as_ref().is_some_and(Swap::is_ready) {
            self.end_swap();
        }
    }

    /// The most tiles, resident or on their way, that fit in every snapshot that is or will be drawn.
    pub(super) fn room(&self) -> usize {
        let later = self.state.swap.iter().map(|swap| &swap.world).chain(&self.state.next_world);
        later.fold(self.options.room_for(&self.frame.world), |room, world| room.min(self.options.room_for(world)))
    }

    /// A world's first hole takes the room of unused tiles.
    pub(super) fn make_room_for_holes(&mut self) {
        while self.state.taken() > self.room()
            && let Some(gone) = self.state.cache.evict(0)
        {
            report_eviction(&mut self.frame, gone);
        }
    }

    /// Puts in every tile of the swap, if all have been made and fit.
    pub(super) fn end_swap(&mut self) {
        let (age, room, state) = (self.arrival_age(), self.room(), &mut self.state);
        if let Some(failure) = state.swap.as_mut().and_then(|swap| swap.collect(&state.cache.residency, state.clock_s))
        {
            self.frame.error = Some(failure);
        }
        let fits = state.taken() <= room;
        let Some(swap) = state.swap.take_if(|swap| fits && swap.is_ready()) else { return };
        let age = if swap.shows_at_once { GROWN } else { age };
        self.frame.world = swap.world.clone();
        state.cache.residency.age_by(std::mem::take(&mut state.unapplied_age));
        let admitted = self.frame.arrived.len();
        for tile in swap.into_tiles() {
            let id = tile.id;
            if let Some(slot) = state.cache.residency.slot(id) {
                state.cache.replace(slot, tile);
                if !self.frame.arrived[..admitted].contains(&(slot, id)) {
                    self.frame.arrived.push((slot, id));
                    self.frame.replaced.push(slot);
                }
            } else if state.taken() < room {
                self.frame
                    .arrived
                    .extend(state.cache.insert(tile, age, state.clock_s + GRACE_S).map(|slot| (slot, id)));
            }
        }
    }
}
