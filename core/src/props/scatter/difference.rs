//! Which regions differ between two scatters.

use super::Scatter;
use super::layout::Layout;
use crate::field::stamps::Changes;
use crate::geo::{Ball, TileId};
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub struct Difference {
    /// The older and the newer.
    layouts: [Arc<[Layout]>; 2],
    /// `None` on other ground.
    stamps: Option<Changes>,
    /// Objects that only one has removed.
    ids: Vec<u64>,
    has_same_keep_offs: bool,
}

impl Scatter {
    pub(super) fn since(&self, older: &Self) -> Difference {
        let (own, others) = (&self.keep_offs, &older.keep_offs);
        let stamps = self.world.changes_since(&older.world);
        Difference {
            layouts: [older.layouts.clone(), self.layouts.clone()],
            ids: stamps.as_ref().map_or(Vec::new(), |_| self.world.removed().differences(older.world.removed())),
            stamps,
            has_same_keep_offs: own.len() == others.len() && own.iter().zip(&**others).all(|(a, b)| Arc::ptr_eq(a, b)),
        }
    }
}

impl Difference {
    /// Whether the older's regions of a rule can stand in until the newer's are made.
    pub fn keeps_regions(&self, rule: usize) -> bool {
        let [old, new] = self.layouts.each_ref().map(|all| all.get(rule).map(|one| (&one.rule.name, one.level)));
        self.stamps.is_some() && old == new
    }

    pub fn has_same_rules(&self) -> bool {
        let [old, new] = &self.layouts;
        let are_equal = || old.iter().map(|layout| &layout.rule).eq(new.iter().map(|layout| &layout.rule));
        self.stamps.is_some() && (Arc::ptr_eq(old, new) || are_equal())
    }

    pub fn moves_ground(&self) -> bool {
        self.stamps.as_ref().is_none_or(|changes| !changes.is_empty())
    }

    /// Tells whether a region may differ, for a rule that keeps its regions.
    pub fn spoils(&self, rule: usize) -> impl Fn(TileId) -> bool {
        let [old, new] = self.layouts.each_ref().map(|layouts| &layouts[rule]);
        let is_all_spoilt = !self.has_same_keep_offs || old.rule != new.rule;
        let with_removals: FxHashSet<TileId> = self.ids.iter().filter_map(|&id| new.region_of(id)).collect();
        let stamps = self.stamps.as_ref().filter(|changes| !changes.is_empty());
        move |tile| {
            // An object's triangle may have a corner outside its region.
            let reach = || {
                let ball = new.with_footprints(Ball::of_tile(&new.shape, tile));
                Ball { radius_m: ball.radius_m + 1.0, ..ball }
            };
            is_all_spoilt
                || with_removals.contains(&tile)
                || stamps.is_some_and(|changes| changes.touches_ball(reach()))
        }
    }
}
