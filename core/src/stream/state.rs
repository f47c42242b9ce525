//! All that a streamer forgets when its world changes.

use super::cache::Cache;
use super::fetcher::Fetcher;
use super::motion::Motion;
use super::swap::Swap;
use super::{RUSH_S, StreamOptions};
use crate::select::{View, Walk};
use crate::world::World;

pub struct State {
    pub fetcher: Fetcher,
    pub swap: Option<Swap>,
    /// An edited snapshot that no swap has begun on.
    pub next_world: Option<World>,
    pub cache: Cache,
    pub motion: Motion,
    pub deepest_level: u8,
    pub drawing: Walk,
    pub loading: Walk,
    pub foreseeing: Walk,
    /// When that walk was made. `None` while no eye is moving.
    pub foreseen_s: Option<f64>,
    /// Those of the last selection. Empty when the next frame must select.
    pub views: Vec<View>,
    pub clock_s: f64,
    pub rush_until_s: f64,
    /// Fade times that have passed while the selection was held.
    pub unapplied_age: f64,
    /// Levels that are resident and not yet showing. Fades are serial, so a backlog hurries them.
    pub backlog: u8,
}

impl State {
    pub fn new(world: &World, options: &StreamOptions) -> Self {
        Self {
            fetcher: Fetcher::default(),
            swap: None,
            next_world: None,
            cache: Cache::new(*world.shape(), options.select.grid),
            motion: Motion::default(),
            deepest_level: world.deepest_level(options.select.grid),
            drawing: Walk::default(),
            loading: Walk::default(),
            foreseeing: Walk::default(),
            foreseen_s: None,
            views: Vec::new(),
            clock_s: 0.0,
            rush_until_s: RUSH_S,
            unapplied_age: 0.0,
            backlog: 0,
        }
    }

    /// The slots that are filled or reserved.
    pub fn taken(&self) -> usize {
        self.cache.residency.count() + self.fetcher.pending()
    }
}
