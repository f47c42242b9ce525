//! Colliders round physics anchors: the ground's own triangles, with no camera and no render data.
//!
//! Each anchor has a *plan*: the squares of ground in a region round its path. The workers make plans
//! and squares ahead of the motion. Whatever an anchor could reach in this tick and they have not
//! finished is made at once, so when a collider arrives depends on them, and what it holds never does.

mod anchor;
mod collider;
mod options;
mod plan;
mod store;
mod task;
mod track;
mod workers;

pub use anchor::Anchor;
pub use collider::{COLLIDER_CELLS, Collider};
pub use options::ColliderOptions;
pub(crate) use {task::Task, workers::Workers};

use crate::error::check_range;
use crate::geo::Ball;
use crate::produce::Pool;
use crate::query::Hit;
use crate::query::search::{Capsule, Piece};
use crate::world::World;
use crate::{Error, Result};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use store::Store;
use track::Track;

/// What has failed is left alone for this long.
const RETRY_S: f64 = 0.5;

/// What a host must do before it steps its physics.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Ids, to be taken out first: after an edit, the same ones are in `added`.
    pub removed: Vec<u64>,
    pub added: Vec<Arc<Collider>>,
    /// The anchors that could reach ground which they have not been given. Hold their bodies still.
    pub held: Vec<u64>,
    /// Why the first of them is held.
    pub error: Option<Error>,
    /// No anchor is held, and the ground ahead of each is in too.
    pub is_ready: bool,
    pub stats: ColliderStats,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColliderStats {
    /// How many the host has once it has made these changes.
    pub colliders: u32,
    /// How many this update made on the calling thread.
    pub made_at_once: u32,
}

/// One call of `update` or `prepare`.
#[derive(Clone, Copy)]
struct Tick {
    /// From 1.
    number: u64,
    time_s: f64,
    dt_s: f64,
    is_blocking: bool,
    options: ColliderOptions,
}

impl Tick {
    fn retry_at_s(&self) -> f64 {
        self.time_s + RETRY_S
    }
}

/// The colliders of one physics space.
pub struct Colliders {
    tracks: FxHashMap<u64, Track>,
    store: Store,
    tick: Tick,
    // Last, so that the tasks are cancelled before the workers are joined.
    workers: Workers,
}

impl Colliders {
    pub fn new(world: World, pool: Arc<Pool>, options: ColliderOptions) -> Result<Self> {
        options.check()?;
        Ok(Self {
            tracks: FxHashMap::default(),
            store: Store::default(),
            tick: Tick { number: 0, time_s: 0.0, dt_s: 1.0 / 60.0, is_blocking: false, options },
            workers: Workers::new(world, pool),
        })
    }

    pub fn world(&self) -> &World {
        &self.workers.world
    }

    pub fn options(&self) -> &ColliderOptions {
        &self.tick.options
    }

    pub fn set_options(&mut self, options: ColliderOptions) -> Result<()> {
        options.check().map(|()| self.tick.options = options)
    }

    /// The next update swaps the colliders whose ground differs: after an edit, only those it touched.
    pub fn set_world(&mut self, world: &World) {
        if world.is(self.world()) {
            return;
        }
        let edit = world.changes_since(self.world());
        let is_changed = |ball: Ball| edit.as_ref().is_none_or(|edit| edit.touches_ball(ball));
        self.tracks.values_mut().for_each(|track| track.forget(is_changed));
        self.store.forget(|tile| edit.is_none() || is_changed(Piece::source(world, tile)));
        self.workers.world = world.clone();
    }

    /// Call it with every anchor before each physics step of `dt_s`. It waits only to make ground that
    /// an anchor could reach in that step. An error means bad input, and that nothing has changed.
    pub fn update(&mut self, anchors: &[Anchor], dt_s: f64) -> Result<&Changes> {
        check_range("dt_s", dt_s, 0.0..=60.0)?;
        self.step(anchors, Tick { time_s: self.tick.time_s + dt_s, dt_s, is_blocking: false, ..self.tick })
    }

    /// An update that also makes the ground ahead of the anchors, on the calling thread. No time passes.
    pub fn prepare(&mut self, anchors: &[Anchor]) -> Result<&Changes> {
        self.step(anchors, Tick { is_blocking: true, ..self.tick })
    }

    /// What the last update returned.
    pub fn changes(&self) -> &Changes {
        &self.store.changes
    }

    /// The colliders that the host has, in no order.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Collider>> {
        self.store.colliders()
    }

    /// Where a segment near an anchor first goes down through the host's colliders. It reads no ground, so
    /// a host can afford to check each body's last step, before the next update, for having tunnelled.
    pub fn cast(&self, anchor_id: u64, from: DVec3, to: DVec3) -> Option<Hit> {
        let (plan, path) = (self.tracks.get(&anchor_id)?.plan.as_ref()?, Capsule::along(from, to - from, 0.0));
        let hits = plan.squares_in(&path).filter_map(|tile| self.store.get(tile)?.cast(&path));
        hits.filter(|hit| !hit.is_from_below).min_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
    }

    fn step(&mut self, anchors: &[Anchor], tick: Tick) -> Result<&Changes> {
        check_all(anchors)?;
        self.tick = Tick { number: tick.number + 1, ..tick };
        let (tick, count) = (self.tick, self.store.changes.stats.colliders as usize);
        self.store.begin();
        for anchor in anchors {
            if let Err(error) = self.support(anchor) {
                self.store.changes.held.push(anchor.id);
                self.store.changes.error.get_or_insert(error);
            }
        }
        self.tracks.retain(|_, track| track.last_tick == tick.number);
        let plans = anchors.iter().filter_map(|anchor| self.tracks[&anchor.id].plan.as_deref());
        let has_all = self.store.want(plans.flat_map(|plan| plan.squares()), &self.workers, &tick);

        let changes = &mut self.store.changes;
        changes.is_ready = has_all && changes.held.is_empty() && !self.tracks.values().any(Track::is_planning);
        changes.removed.sort_unstable();
        changes.stats.colliders = (count + changes.added.len() - changes.removed.len()) as u32;
        Ok(changes)
    }

    /// Puts ground under all that an anchor could reach in this tick.
    fn support(&mut self, anchor: &Anchor) -> Result<()> {
        let (track, tick) = (self.tracks.entry(anchor.id).or_default(), &self.tick);
        track.last_tick = tick.number;
        track.failure.take_if(|(_, until_s)| tick.time_s >= *until_s || tick.is_blocking);
        if let Some((error, _)) = &track.failure {
            return Err(error.clone());
        }
        let outcome = track.follow(anchor, &self.workers, tick).and_then(|plan| {
            self.store.need(&plan.squares_in(&plan.reach(anchor, tick)).collect::<Vec<_>>(), &self.workers.world, tick)
        });
        outcome.inspect_err(|error| track.failure = Some((error.clone(), tick.retry_at_s())))
    }
}

pub(crate) fn check_all(anchors: &[Anchor]) -> Result<()> {
    let mut ids = FxHashSet::with_capacity_and_hasher(anchors.len(), Default::default());
    anchors.iter().try_for_each(|anchor| match ids.insert(anchor.id) {
        true => anchor.check(),
        false => Err(Error::invalid("an anchor's id", anchor.id, "different from every other anchor's")),
    })
}
