//! A world's preparation, under way on the workers.

use crate::Cancel;
use crate::produce::Pool;
use crate::world::World;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// Dropping it cancels the work.
pub struct Preparation {
    world: World,
    cancel: Cancel,
    /// The worker holds a clone until it ends.
    under_way: Arc<()>,
}

impl Preparation {
    pub(super) fn start(pool: &Pool, world: World) -> Self {
        let preparation = Self { world: world.clone(), cancel: Cancel::default(), under_way: Arc::default() };
        let (cancel, under_way) = (preparation.cancel.clone(), preparation.under_way.clone());
        pool.spawn(move || {
            // A failure comes again, with its cause, to whatever next needs the graph.
            let _ = catch_unwind(AssertUnwindSafe(|| world.field().drainage(&cancel).map(drop)));
            drop(under_way);
        });
        preparation
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Whether the work has ended, well or not.
    pub fn is_over(&self) -> bool {
        Arc::strong_count(&self.under_way) == 1
    }
}

impl Drop for Preparation {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
