//! A world's preparation, under way on the workers.

use crate::geo::Foot;
use crate::produce::Pool;
use crate::world::World;
use crate::{Cancel, Error, Result, query};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

/// A world's site, and the ground's height there.
#[derive(Clone, Copy)]
pub struct Site {
    pub foot: Foot,
    pub ground_height_m: f64,
}

impl Site {
    /// May wait for the world's file and its drainage graph.
    pub fn find(world: &World) -> Result<Self> {
        let foot = world.shape().foot_of_map(query::site(world)?)?;
        Ok(Self { ground_height_m: query::ground_height(world, &foot)?, foot })
    }
}

/// Dropping it cancels the work, short of a search for the site that has begun.
pub struct Preparation {
    world: World,
    cancel: Cancel,
    site: Arc<OnceLock<Result<Site>>>,
}

impl Preparation {
    pub(super) fn start(pool: &Pool, world: World) -> Self {
        let preparation = Self { world: world.clone(), cancel: Cancel::default(), site: Arc::default() };
        let (cancel, site) = (preparation.cancel.clone(), preparation.site.clone());
        pool.spawn(move || {
            let work = || {
                world.field().drainage(&cancel)?;
                if cancel.is_cancelled() { Err(Error::Cancelled) } else { Site::find(&world) }
            };
            let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(Error::from_panic(&*panic)));
            site.get_or_init(|| outcome);
        });
        preparation
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// `None` until the work has ended.
    pub fn site(&self) -> Option<Result<Site>> {
        self.site.get().cloned()
    }

    /// Whether the work has ended, well or not.
    pub fn is_over(&self) -> bool {
        self.site.get().is_some()
    }
}

impl Drop for Preparation {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
