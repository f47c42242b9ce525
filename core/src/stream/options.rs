//! How a streamer spends memory and time.

use crate::Result;
use crate::error::check_range;
use crate::select::SelectOptions;
use crate::tile::{Channel, Tile};
use crate::world::World;

/// The roots, and room for a few more.
const MIN_SLOTS: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StreamOptions {
    pub select: SelectOptions,
    /// The most memory that resident tiles take. When it is short, the ground gets coarser.
    pub cache_bytes: u64,
    /// Tiles are also fetched for where each eye will be this much later.
    pub look_ahead_s: f64,
    /// How long a late tile takes to morph in.
    pub fade_s: f64,
    pub requests_per_frame: u32,
    pub uploads_per_frame: u32,
}

impl Default for StreamOptions {
    fn default() -> Self {
        Self {
            select: SelectOptions::default(),
            cache_bytes: 256 << 20,
            look_ahead_s: 2.0,
            fade_s: 0.5,
            requests_per_frame: 24,
            uploads_per_frame: 24,
        }
    }
}

impl StreamOptions {
    pub fn check(&self) -> Result<()> {
        self.select.check()?;
        check_range("cache_bytes", self.cache_bytes, MIN_SLOTS * Tile::bytes(self.select.grid) as u64..=1 << 40)?;
        check_range("look_ahead_s", self.look_ahead_s, 0.0..=60.0)?;
        check_range("fade_s", self.fade_s, 0.0..=60.0)?;
        check_range("requests_per_frame", self.requests_per_frame, 1..=65_536)?;
        check_range("uploads_per_frame", self.uploads_per_frame, 1..=65_536)
    }

    /// Every slot is below this, so it is the size of a host's atlas.
    pub fn slot_count(&self) -> usize {
        (self.cache_bytes / Tile::bytes(self.select.grid) as u64) as usize
    }

    /// The slots that one world uses, which are fewer if its tiles have colour.
    pub fn slots_for(&self, world: &World) -> usize {
        (self.cache_bytes / Tile::most_bytes(world, self.select.grid) as u64).max(MIN_SLOTS) as usize
    }

    /// How many of those slots may be filled at once. Holes come and go with edits, so they do not change the slots.
    pub(super) fn room_for(&self, world: &World) -> usize {
        let (bytes, grid) = (Tile::most_bytes(world, self.select.grid), self.select.grid);
        let hole_bytes = if Channel::Hole.is_in(world) { Channel::Hole.bytes(grid) } else { 0 };
        (self.slots_for(world) as u64 * bytes as u64 / (bytes + hole_bytes) as u64) as usize
    }

    /// A selection gets three quarters of the slots. The rest let a tile arrive before the one that
    /// it displaces has faded out.
    pub(super) fn tile_limit(&self, world: &World) -> usize {
        self.slots_for(world) * 3 / 4
    }

    /// An eye that is a little late still finds the tiles that were fetched for it.
    pub(super) fn promise_end_s(&self, now_s: f64) -> f64 {
        now_s + 1.25 * self.look_ahead_s
    }

    /// So many promised tiles leave enough of `room` for any selection once it has faded in.
    pub(super) fn safe_promises(&self, world: &World, room: usize) -> usize {
        let slots = self.slots_for(world);
        (slots * 3 / 16).saturating_sub(slots - room)
    }
}
