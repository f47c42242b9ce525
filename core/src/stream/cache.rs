//! The resident tiles, and which of them to give up.

use crate::geo::{Grid, Shape, TileId};
use crate::select::{Residency, Slot};
use crate::tile::Tile;

/// Unwanted tiles that are kept, memory allowing, in case the eye turns back.
const SPARE_TILES: usize = 320;
/// The most tiles that are held for where the eyes are heading.
const PROMISED_TILES: usize = 1024;

/// Kept apart from the tile, because each selection reads them all.
struct Entry {
    level: u8,
    /// The last selection that drew the tile or asked for it.
    used: u64,
    /// Until this time an eye is expected to come to the tile.
    promised_until_s: f64,
}

pub struct Cache {
    pub residency: Residency,
    tiles: Vec<Option<Tile>>,
    entries: Vec<Option<Entry>>,
    /// Tiles that may go, the first to go last.
    victims: Vec<Victim>,
    promised: usize,
    bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Victim {
    /// Milliseconds until its promise ends. Those that end first are for ground already passed.
    promised_ms: u32,
    used: u64,
    /// Children go before their parents.
    height: std::cmp::Reverse<u8>,
    slot: Slot,
}

impl Cache {
    pub fn new(shape: Shape, grid: Grid) -> Self {
        let (tiles, entries, victims) = Default::default();
        Self { residency: Residency::new(shape, grid), tiles, entries, victims, promised: 0, bytes: 0 }
    }

    pub fn tile(&self, slot: Slot) -> Option<&Tile> {
        self.tiles.get(slot as usize)?.as_ref()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Frees what a host's upload of the tile left behind.
    pub fn shed(&mut self, slot: Slot) {
        self.tiles[slot as usize].iter_mut().for_each(Tile::shed);
    }

    /// Puts a tile in place of the resident one with its id.
    pub fn replace(&mut self, slot: Slot, tile: Tile) {
        self.residency.replace(slot, tile.summary);
        if let Some(old) = &mut self.tiles[slot as usize] {
            self.bytes = self.bytes + tile.resident_bytes() - old.resident_bytes();
            *old = tile;
        }
    }

    /// Refuses a tile whose parent has gone.
    pub fn insert(&mut self, tile: Tile, age: f64, promised_until_s: f64) -> Option<Slot> {
        let slot = self.residency.insert(tile.id, tile.summary, age)?;
        let used = self
            .entries
            .get(self.residency.parent(slot) as usize)
            .and_then(Option::as_ref)
            .map_or(0, |parent| parent.used);
        self.entries.resize_with(self.entries.len().max(slot as usize + 1), || None);
        self.tiles.resize_with(self.entries.len(), || None);
        self.bytes += tile.resident_bytes();
        self.entries[slot as usize] = Some(Entry { level: tile.id.level, used, promised_until_s });
        self.tiles[slot as usize] = Some(tile);
        Some(slot)
    }

    pub fn mark_used(&mut self, slots: &[Slot], selection: u64) {
        self.each(slots, |entry| entry.used = selection);
    }

    pub fn promise(&mut self, slots: &[Slot], until_s: f64) {
        self.each(slots, |entry| entry.promised_until_s = until_s);
    }

    pub fn break_promises(&mut self) {
        self.entries.iter_mut().flatten().for_each(|entry| entry.promised_until_s = 0.0);
    }

    fn each(&mut self, slots: &[Slot], change: impl Fn(&mut Entry)) {
        slots.iter().for_each(|&slot| self.entries[slot as usize].iter_mut().for_each(&change));
    }

    /// Lists every tile that `selection` does not use. Only those can be evicted.
    pub fn list_victims(&mut self, selection: u64, now_s: f64) {
        let entries = self.entries.iter().zip(0..).filter_map(|(entry, slot)| Some((entry.as_ref()?, slot)));
        self.victims.clear();
        self.victims.extend(entries.filter(|(entry, _)| entry.used != selection).map(|(entry, slot)| Victim {
            promised_ms: ((entry.promised_until_s - now_s) * 1e3).ceil() as u32,
            used: entry.used,
            height: std::cmp::Reverse(entry.level),
            slot,
        }));
        self.victims.sort_unstable_by(|a, b| b.cmp(a));
        self.promised = self.victims.partition_point(|victim| victim.promised_ms > 0);
    }

    fn spare(&self) -> usize {
        self.victims.len().saturating_sub(self.promised)
    }

    /// How many more tiles may be promised, if `slots` is all that used and promised ones may fill.
    pub fn room_to_promise(&self, slots: usize) -> usize {
        slots.saturating_sub(self.residency.count() - self.spare()).min(PROMISED_TILES.saturating_sub(self.promised))
    }

    /// Gives up the least valuable tile, but none of the `safe` tiles that are promised longest.
    pub fn evict(&mut self, safe: usize) -> Option<(Slot, TileId)> {
        self.evict_above(self.promised.min(safe))
    }

    pub fn evict_surplus(&mut self) -> Option<(Slot, TileId)> {
        self.evict_above(self.promised + SPARE_TILES)
    }

    /// Gives up those of `slots` that may go, and leaves the others there. Parents come first in it.
    pub fn evict_unused(&mut self, slots: &mut Vec<Slot>) -> Vec<(Slot, TileId)> {
        let mut gone = Vec::new();
        for &slot in slots.iter().rev() {
            let index = self.victims.iter().position(|victim| victim.slot == slot);
            gone.extend(index.filter(|_| self.residency.remove(slot)).and_then(|index| self.forget(index)));
        }
        slots.retain(|&slot| self.entries[slot as usize].is_some());
        gone
    }

    fn evict_above(&mut self, keep: usize) -> Option<(Slot, TileId)> {
        let index = (keep..self.victims.len()).rev().find(|&index| self.residency.remove(self.victims[index].slot))?;
        self.forget(index)
    }

    /// Drops a victim that has left the residency.
    fn forget(&mut self, index: usize) -> Option<(Slot, TileId)> {
        let slot = self.victims.remove(index).slot;
        self.promised -= usize::from(index < self.promised);
        self.entries[slot as usize] = None;
        let tile = self.tiles[slot as usize].take()?;
        self.bytes -= tile.resident_bytes();
        Some((slot, tile.id))
    }
}
