//! Selection with no streamer: what the views would draw once everything had arrived.

use crate::produce::Pool;
use crate::select::{Residency, Scene, SelectOptions, Selection, View, Walk};
use crate::tile::Tile;
use crate::world::World;
use crate::{Cancel, Result};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Arc;

/// Tiles measured between walks. Under a budget, larger rounds would measure many that never show.
const ROUND: usize = 128;
/// Bounds that are remembered besides those in use. Each takes about 1 kB.
const SPARE_BOUNDS: usize = 8192;

/// Remembers tiles' bounds between calls, which saves time and changes no answer.
pub struct Selector {
    world: World,
    pool: Arc<Pool>,
    residency: Residency,
    walk: Walk,
    selection: Selection,
}

impl Selector {
    pub(super) fn new(world: World, pool: Arc<Pool>) -> Self {
        let residency = Residency::new(*world.shape(), SelectOptions::default().grid);
        Self { world, pool, residency, walk: Walk::default(), selection: Selection::default() }
    }

    /// Waits while the workers measure ground that no earlier call has seen. No tile is kept, so the
    /// patches' slots are 0.
    pub fn select(&mut self, views: &[View], options: &SelectOptions) -> Result<&Selection> {
        View::check_all(views)?;
        options.check()?;
        let (world, grid) = (&self.world, options.grid);
        if self.residency.grid() != grid {
            self.residency = Residency::new(*world.shape(), grid);
        }
        let (deepest_level, cancel) = (world.deepest_level(grid), Cancel::default());
        let scene = loop {
            let scene = Scene::new(&self.residency, views, options, deepest_level, usize::MAX);
            self.walk.for_loading(&self.residency, &scene);
            let requests = self.walk.requests();
            if requests.is_empty() {
                break scene;
            }
            let round = requests[..requests.len().min(ROUND)].par_iter();
            let measure =
                round.map(|request| Ok((request.id, Tile::generate(world, grid, request.id, &cancel)?.summary)));
            for (id, summary) in self.pool.install(|| measure.collect::<Result<Vec<_>>>())? {
                self.residency.insert(id, summary, 0.0);
            }
        };
        self.selection.fill(&self.residency, &scene, &self.walk);
        self.selection.patches.iter_mut().for_each(|patch| (patch.slot, patch.parent_slot) = (0, 0));
        self.forget_surplus();
        Ok(&self.selection)
    }

    fn forget_surplus(&mut self) {
        if self.residency.count() > self.walk.kept().len() + SPARE_BOUNDS {
            let kept: rustc_hash::FxHashSet<_> = self.walk.kept().iter().collect();
            let mut surplus: Vec<_> = self.residency.slots().filter(|slot| !kept.contains(slot)).collect();
            surplus.sort_unstable_by_key(|&slot| Reverse(self.residency.id(slot).level));
            for slot in surplus {
                self.residency.remove(slot);
            }
        }
    }
}
