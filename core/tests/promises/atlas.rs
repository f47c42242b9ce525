//! What a host can check of a frame without looking at a vertex.

use facett::select::Slot;
use facett::{Patch, Shape, Streamer, TileId, World};
use rustc_hash::FxHashMap;

/// An atlas that knows only what frames say has arrived and left.
#[derive(Default)]
pub struct Atlas {
    tiles: FxHashMap<Slot, TileId>,
    drawn: Option<World>,
}

impl Atlas {
    pub fn follow(&mut self, streamer: &Streamer) {
        let frame = streamer.frame();
        let is_edit = self.drawn.replace(frame.world.clone()).is_some_and(|last| !last.is(&frame.world));
        for (slot, id) in &frame.left {
            assert_eq!(self.tiles.remove(slot), Some(*id), "left slot {slot}");
            assert!(frame.arrived.iter().all(|(other, _)| other != slot), "slot {slot} both arrived and left");
        }
        for &(slot, id) in &frame.arrived {
            assert!((slot as usize) < streamer.options().slot_count(), "slot {slot} is past the atlas");
            assert_eq!(streamer.tile(slot).map(|tile| tile.id), Some(id));
            assert!(self.tiles.insert(slot, id).is_none_or(|old| is_edit && old == id), "slot {slot} was in use");
        }
        assert_eq!(self.tiles.len(), frame.stats.tiles as usize);
        if frame.stats.has_selected || !frame.left.is_empty() {
            for patch in &frame.selection.patches {
                assert_eq!(self.tiles.get(&patch.slot), Some(&patch.tile));
                assert_eq!(self.tiles.get(&patch.parent_slot), Some(&patch.tile.parent().unwrap_or(patch.tile)));
            }
        }
    }
}

pub fn assert_area_is_whole(shape: &Shape, patches: &[Patch]) {
    let limit = shape.lattice_limit();
    let area = |address: TileId| {
        if !shape.is_plane() {
            return (address.span() as u64).pow(2);
        }
        let sides = address.lattice_point(1, 1, 1).min(limit) - address.lattice_point(0, 0, 1);
        assert!(sides.x > 0 && sides.y > 0, "{address:?} is off the surface");
        sides.x as u64 * sides.y as u64
    };
    let whole: u64 = shape.faces().map(TileId::root).map(area).sum();
    assert_eq!(patches.iter().map(Patch::address).map(area).sum::<u64>(), whole, "the ground has a hole or an overlap");
}
