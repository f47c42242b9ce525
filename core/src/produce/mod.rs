//! Sources of tiles, behind one interface.

mod pool;

pub use pool::Pool;

use crate::geo::{Grid, TileId};
use crate::tile::Tile;
use crate::world::World;
use crate::{Cancel, Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Sender;

pub trait Producer: Send + Sync {
    /// What the counters call this source.
    fn name(&self) -> &'static str;

    /// Takes a job without waiting for it. Jobs come most urgent first.
    fn submit(&self, job: Job);
}

pub(crate) type Reply = (TileId, Result<Tile>);

/// One tile to make. It answers exactly once: if it is dropped unfinished, as cancelled, or as
/// failed if a panic drops it.
pub struct Job {
    pub world: World,
    pub grid: Grid,
    pub id: TileId,
    pub cancel: Cancel,
    reply: Option<Sender<Reply>>,
}

impl Job {
    pub(crate) fn new(world: World, grid: Grid, id: TileId, cancel: Cancel, reply: Sender<Reply>) -> Self {
        Self { world, grid, id, cancel, reply: Some(reply) }
    }

    /// Makes the tile on this thread and answers with it. A panic becomes an error.
    pub fn run(self) {
        let generate = || Tile::generate(&self.world, self.grid, self.id, &self.cancel);
        let tile = catch_unwind(AssertUnwindSafe(generate)).unwrap_or_else(|panic| Err(Error::from_panic(&*panic)));
        self.finish(tile);
    }

    pub fn finish(mut self, tile: Result<Tile>) {
        self.answer(tile);
    }

    fn answer(&mut self, tile: Result<Tile>) {
        if let Some(reply) = self.reply.take() {
            // Nobody listens once the world has changed, which is how a late result is dropped.
            let _ = reply.send((self.id, tile));
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let cause = if std::thread::panicking() {
            Error::Internal("the tile's producer panicked".into())
        } else {
            Error::Cancelled
        };
        self.answer(Err(cause));
    }
}
