//! What counts as strobing, while the views, the options and the world stay the same.

use facett::tile::FULL_WEIGHT;
use facett::{Frame, Patch, TileId};
use rustc_hash::{FxHashMap, FxHashSet};

/// A patch comes, gives way to finer ones, and comes back once if a budget then takes those away.
const MOST_APPEARANCES: u8 = 2;

#[derive(Default)]
pub struct StillSpell {
    asked: FxHashSet<TileId>,
    /// Of those.
    evicted: FxHashSet<TileId>,
    /// The last selection that had each patch, and how often it has appeared.
    patches: FxHashMap<TileId, (u64, u8)>,
    selections: u64,
    has_settled: bool,
    /// An eye that sways may take a patch across the end of its range, or bring a tile into it.
    is_swaying: bool,
}

impl StillSpell {
    pub fn swaying() -> Self {
        Self { is_swaying: true, ..Self::default() }
    }

    pub fn follow(&mut self, frame: &Frame, asked: &[TileId]) {
        self.evicted.extend(frame.left.iter().map(|(_, id)| id).filter(|id| self.asked.contains(id)));
        for id in asked {
            assert!(!self.evicted.contains(id), "strobing: {id:?} was asked for, evicted and asked for again");
            self.asked.insert(*id);
        }
        assert!(frame.stats.is_settled || !self.has_settled, "strobing: a settled view has become unsettled");
        self.has_settled = frame.stats.is_settled && !self.is_swaying;
    }

    pub fn follow_selection(&mut self, patches: &[Patch]) {
        self.selections += 1;
        // The last tile that a budget admits comes and goes at a weight of nothing, where it is its parent.
        let looks_like = |patch: &Patch| {
            let is_faint = patch.weights.iter().all(|&weight| weight < FULL_WEIGHT / 8);
            patch.address().parent().filter(|_| is_faint).unwrap_or(patch.address())
        };
        for address in patches.iter().map(looks_like).filter(|_| !self.is_swaying) {
            let (last, appearances) = self.patches.entry(address).or_default();
            *appearances += u8::from(*appearances == 0 || *last + 1 < self.selections);
            *last = self.selections;
            assert!(*appearances <= MOST_APPEARANCES, "strobing: {address:?} has appeared {appearances} times");
        }
    }
}
