//! The per-frame loop: take in tiles, select, request, evict, and hand over a frame.
//!
//! It never waits, and never evicts what the frame draws or asks for. A cache smaller than the
//! working set would strobe, so short memory lowers the selection's budget instead.

mod cache;
mod edits;
mod fetcher;
mod flight;
mod frame;
mod motion;
mod options;
mod seams;
mod swap;

pub use flight::Descent;
pub use frame::{Frame, Stats};
pub use options::StreamOptions;
pub use seams::{SeamWatch, Seams};

use crate::error::check_range;
use crate::geo::TileId;
use crate::produce::Producer;
use crate::select::{Patch, Residency, Scene, SelectOptions, Selection, Slot, View, Walk};
use crate::tile::{PatchMesh, Tile};
use crate::world::World;
use crate::{Error, Result};
use cache::Cache;
use fetcher::Fetcher;
use glam::DVec3;
use motion::Motion;
use std::sync::Arc;
use swap::Swap;

/// An eye that has moved less than this has not moved.
const STILL_M: f64 = 0.005;
/// After a start or a jump there is no picture to keep continuous, so tiles skip their fade until
/// the view is whole, or for this long if it never is.
const RUSH_S: f64 = 2.0;
/// An age, in fade times, that holds back no level.
const GROWN: f64 = 60.0;
/// A budget's threshold wavers as tiles arrive, so a new tile is promised for this long.
const GRACE_S: f64 = 0.5;
/// A tile that every eye crosses in less time than this is not worth making: it would be a blur, and
/// gone before it had faded in.
const FLEETING_S: f64 = 0.04;
/// Jobs in flight, in frames' worth of requests. A longer queue would act on stale priorities.
const QUEUED_FRAMES: usize = 3;

pub struct Streamer {
    // Fields drop in order: jobs are cancelled before a pool waits for them.
    state: State,
    producer: Arc<dyn Producer>,
    options: StreamOptions,
    frame: Frame,
    /// Tiles of an earlier world, which the next frame reports as gone.
    departed: Vec<(Slot, TileId)>,
}

/// All that is forgotten when the world changes.
struct State {
    fetcher: Fetcher,
    swap: Option<Swap>,
    /// An edited snapshot that no swap has begun on.
    next_world: Option<World>,
    cache: Cache,
    motion: Motion,
    deepest_level: u8,
    drawing: Walk,
    loading: Walk,
    foreseeing: Walk,
    is_foreseeing: bool,
    /// Those of the last selection. Empty when the next frame must select.
    views: Vec<View>,
    clock_s: f64,
    rush_until_s: f64,
    /// Fade times that have passed while the selection was held.
    unapplied_age: f64,
    /// Levels that are resident and not yet showing. Fades are serial, so a backlog hurries them.
    backlog: u8,
}

impl State {
    fn new(world: &World, options: &StreamOptions) -> Self {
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
            is_foreseeing: false,
            views: Vec::new(),
            clock_s: 0.0,
            rush_until_s: RUSH_S,
            unapplied_age: 0.0,
            backlog: 0,
        }
    }
}

impl Streamer {
    pub fn new(world: World, producer: Arc<dyn Producer>, options: StreamOptions) -> Result<Self> {
        options.check()?;
        let state = State::new(&world, &options);
        let stats = Stats { producer: producer.maker(&world).name(), ..Stats::default() };
        let frame = Frame {
            world,
            focal_px: 0.0,
            selection: Selection::default(),
            ground_height_m: 0.0,
            arrived: Vec::new(),
            left: Vec::new(),
            replaced: Vec::new(),
            stats,
            error: None,
            warning: None,
        };
        Ok(Self { producer, options, frame, state, departed: Vec::new() })
    }

    pub fn options(&self) -> &StreamOptions {
        &self.options
    }

    /// Another grid or a smaller cache starts the world afresh. Other changes keep every tile.
    pub fn set_options(&mut self, options: StreamOptions) -> Result<()> {
        options.check()?;
        let old = std::mem::replace(&mut self.options, options);
        if options.select.grid != old.select.grid || options.slot_count() < old.slot_count() {
            self.restart(self.world().clone());
        }
        self.state.views.clear();
        Ok(())
    }

    /// The last world that was set. The frame's is older until an edit's tiles have been made.
    pub fn world(&self) -> &World {
        let swapping = self.state.swap.as_ref().map(|swap| &swap.world);
        self.state.next_world.as_ref().or(swapping).unwrap_or(&self.frame.world)
    }

    /// For an edit of the present world, only the tiles that it touches are made again, and they all
    /// arrive in one frame. Any other world cancels all work in flight and drops every tile, which the
    /// next frame lists in `left`.
    pub fn set_world(&mut self, world: World) {
        if !world.has_same_ground(&self.frame.world) {
            self.restart(world);
        } else if !world.is(self.world()) {
            self.state.next_world = Some(world);
            self.frame.stats.is_settled = false;
        }
    }

    fn restart(&mut self, world: World) {
        let old = std::mem::replace(&mut self.state, State::new(&world, &self.options));
        self.departed.extend(old.cache.residency.slots().map(|slot| (slot, old.cache.residency.id(slot))));
        self.frame.world = world;
        self.frame.selection = Selection::default();
        self.frame.arrived.clear();
        self.frame.error = None;
        self.frame.stats.is_settled = false;
    }

    /// Keeps every tile. Jobs that the old producer drops are asked of the new one.
    pub fn set_producer(&mut self, producer: Arc<dyn Producer>) {
        self.producer = producer;
    }

    /// The last good frame.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub fn residency(&self) -> &Residency {
        &self.state.cache.residency
    }

    pub fn tile(&self, slot: Slot) -> Option<&Tile> {
        self.state.cache.tile(slot)
    }

    /// The mesh of the patch with this id, and its anchor, for as long as its tile is resident.
    ///
    /// ```
    /// use facett::tile::{Sheet, Vertex};
    /// use facett::{Context, OpenOptions, StreamOptions, View, glam::DVec3, open_world};
    ///
    /// let moon = open_world("moonlike", OpenOptions::default())?;
    /// let mut streamer = Context::new(None)?.streamer(&moon, StreamOptions::default())?;
    /// let from_orbit = View::new(DVec3::X * 6e6, DVec3::NEG_X, DVec3::Z);
    /// while streamer.update(&[from_orbit], 1.0 / 60.0)?.selection.patches.is_empty() {}
    ///
    /// let (mesh, anchor) = streamer.patch_mesh(streamer.frame().selection.patches[0].id())?;
    /// let buffer: Vec<Vertex> = mesh.vertices(Sheet::Ground, anchor).collect();
    /// assert_eq!(buffer.len(), 17 * 17);
    /// # Ok::<(), facett::Error>(())
    /// ```
    pub fn patch_mesh(&self, patch_id: u64) -> Result<(PatchMesh<'_>, DVec3)> {
        let address = TileId::from_key(patch_id);
        let mesh = address.and_then(|address| {
            let slot = self.residency().slot(address.parent()?)?;
            let (tile, parent) = (self.tile(slot)?, self.tile(self.residency().parent(slot))?);
            Some((
                PatchMesh { shape: self.frame.world.shape(), tile, parent, quadrant: address.quadrant() },
                self.residency().anchor(slot),
            ))
        });
        mesh.ok_or_else(|| Error::invalid("patch id", patch_id, "that of a patch whose tile is still resident"))
    }

    /// Whether the last frame was settled, and would serve these views as it is.
    pub fn is_settled_for(&self, views: &[View]) -> bool {
        self.frame.stats.is_settled && self.has_selected_for(views)
    }

    /// The last frame's patches with none culled: one closed surface.
    pub fn all_patches(&self) -> Vec<Patch> {
        let mut selection = Selection::default();
        if !self.state.views.is_empty() {
            let options = SelectOptions { shadow_distance_m: f64::INFINITY, ..self.options.select };
            selection.fill(self.residency(), &self.scene(&self.state.views, &options), &self.state.drawing);
        }
        selection.patches
    }

    /// Advances by `dt_s` seconds. On bad input nothing changes, and `frame` is still the last good one.
    pub fn update(&mut self, views: &[View], dt_s: f64) -> Result<&Frame> {
        View::check_all(views)?;
        check_range("dt_s", dt_s, 0.0..=1e9)?;
        self.frame.arrived.drain(..).for_each(|(slot, _)| self.state.cache.shed(slot));
        self.frame.left.clear();
        self.frame.replaced.clear();
        self.frame.left.append(&mut self.departed);

        self.advance(views, dt_s);
        self.admit();
        self.end_swap();
        let state = &self.state;
        let must_select = !self.frame.arrived.is_empty() || state.drawing.is_fading() || !self.has_selected_for(views);
        if must_select {
            self.select(views);
        }
        self.make_room_for_holes();
        self.begin_swap();
        self.request();

        let (state, stats) = (&self.state, &mut self.frame.stats);
        stats.has_selected = must_select;
        stats.selections += u64::from(must_select);
        stats.tiles = state.cache.residency.count() as u32;
        stats.cache_bytes = state.cache.bytes() as u64;
        stats.pending = (state.fetcher.pending() + state.swap.as_ref().map_or(0, Swap::pending)) as u32;
        stats.starved = (state.loading.requests().len() + state.swap.as_ref().map_or(0, Swap::lacking)) as u32;
        stats.is_settled = stats.starved == 0 && !state.drawing.is_fading() && state.swap.is_none();
        stats.overviews = self.frame.world.overview_progress();
        stats.producer = self.producer.maker(&self.frame.world).name();
        stats.archive = self.producer.archive_counts();
        self.frame.warning = self.producer.take_warning();
        self.frame.warning.iter().for_each(|warning| log::warn!("{warning}"));
        if stats.starved == 0 {
            self.frame.error = None;
        }
        Ok(&self.frame)
    }

    fn has_selected_for(&self, views: &[View]) -> bool {
        let is_same =
            |(old, new): (&View, &View)| old.eye.distance(new.eye) < STILL_M && *old == View { eye: old.eye, ..*new };
        self.state.views.len() == views.len() && self.state.views.iter().zip(views).all(is_same)
    }

    fn scene(&self, views: &[View], options: &SelectOptions) -> Scene {
        Scene::new(
            self.residency(),
            views,
            options,
            self.state.deepest_level,
            self.options.tile_limit(&self.frame.world),
        )
    }

    fn advance(&mut self, views: &[View], dt_s: f64) {
        let state = &mut self.state;
        state.clock_s += dt_s;
        state.unapplied_age += if self.options.fade_s > 0.0 {
            f64::from(state.backlog.max(1)) * dt_s / self.options.fade_s
        } else {
            GROWN
        };
        if state.motion.follow(views, dt_s, self.frame.world.shape(), &state.cache.residency) {
            state.rush_until_s = state.clock_s + RUSH_S;
            state.unapplied_age += GROWN;
            state.cache.break_promises();
            state.fetcher.break_promises();
        }
    }

    fn arrival_age(&self) -> f64 {
        if self.state.clock_s < self.state.rush_until_s || self.options.fade_s == 0.0 { GROWN } else { 0.0 }
    }

    fn admit(&mut self) {
        let (age, state) = (self.arrival_age(), &mut self.state);
        if let Some(failure) = state.fetcher.collect(state.clock_s) {
            if self.frame.error.as_ref() != Some(&failure) {
                log::error!("a tile cannot be made: {failure}");
            }
            self.frame.error = Some(failure);
        }
        for (tile, promised_until_s) in state.fetcher.take_made(self.options.uploads_per_frame as usize) {
            if state.unapplied_age > 0.0 {
                state.cache.residency.age_by(std::mem::take(&mut state.unapplied_age));
            }
            let (id, promised_until_s) = (tile.id, promised_until_s.max(state.clock_s + GRACE_S));
            self.frame.arrived.extend(state.cache.insert(tile, age, promised_until_s).map(|slot| (slot, id)));
        }
    }

    fn select(&mut self, views: &[View]) {
        let shape = *self.frame.world.shape();
        let scene = self.scene(views, &self.options.select);
        let future_views = self.state.motion.future_views(views, self.options.look_ahead_s, &shape, self.residency());
        let future = (!future_views.is_empty()).then(|| self.scene(&future_views, &self.options.select));
        let (state, selection) = (&mut self.state, self.frame.stats.selections + 1);
        state.views.clear();
        state.views.extend_from_slice(views);
        state.cache.residency.age_by(std::mem::take(&mut state.unapplied_age));

        let residency = &state.cache.residency;
        state.drawing.for_drawing(residency, &scene);
        state.loading.for_loading(residency, &scene);
        state.backlog = state.loading.deepest_level(residency).saturating_sub(state.drawing.deepest_level(residency));
        self.frame.selection.fill(residency, &scene, &state.drawing);
        self.frame.focal_px = views[0].focal_px();
        self.frame.ground_height_m = motion::clearance_m(&shape, residency, views[0].eye).1;
        if state.loading.requests().is_empty() {
            state.rush_until_s = 0.0;
        }

        state.is_foreseeing = future.is_some();
        if let Some(future) = future {
            state.foreseeing.for_loading(residency, &future);
            state.cache.promise(state.foreseeing.kept(), promise_end_s(state.clock_s, &self.options));
        }
        state.cache.mark_used(state.drawing.kept(), selection);
        state.cache.mark_used(state.loading.kept(), selection);
        state.cache.list_victims(selection, state.clock_s);
        state.fetcher.keep_only(state.loading.requests(), state.clock_s);
        while let Some(gone) = state.cache.evict_surplus() {
            report_eviction(&mut self.frame, gone);
        }
    }

    /// Asks for what the views lack, and then for what they will lack. Each request reserves a slot.
    fn request(&mut self) {
        let (state, options) = (&mut self.state, &self.options);
        if let Some(swap) = &mut state.swap {
            self.frame.stats.requested += swap.request(&*self.producer, &state.cache.residency) as u64;
        }
        let (slots, per_frame) = (options.slots_for(&self.frame.world), options.requests_per_frame as usize);
        // Promises stop short of the slots that present needs turn over.
        let promisable = state.cache.room_to_promise(slots - slots / 8).saturating_sub(state.fetcher.pending());
        let present =
            state.loading.requests().iter().enumerate().map(|(index, request)| (request.id, Some(index), 0.0));
        let future = if state.is_foreseeing { state.foreseeing.requests() } else { &[] };
        let until_s = promise_end_s(state.clock_s, options);
        let (fleeting_m, shape) = (state.motion.least_speed_m_s() * FLEETING_S, *self.frame.world.shape());
        let mut sent = 0;
        for (id, urgency, promised_until_s) in present.chain(future.iter().map(|request| (request.id, None, until_s))) {
            if sent == per_frame
                || state.fetcher.pending() >= QUEUED_FRAMES * per_frame
                || urgency.is_none() && sent >= promisable
            {
                return;
            }
            let is_changing = || state.swap.as_ref().is_some_and(|swap| swap.changes.touches(id));
            if id.level > 0 && shape.cell_m(id.level, 1) < fleeting_m || !state.fetcher.can_request(id) || is_changing()
            {
                continue;
            }
            if state.cache.residency.count() + state.fetcher.pending() >= slots {
                // Fades end and free their slots. A promised tile that gave way to one would be made twice.
                let Some(gone) = state.cache.evict(options.safe_promises(&self.frame.world)) else { return };
                report_eviction(&mut self.frame, gone);
            }
            state.fetcher.request(
                &*self.producer,
                &self.frame.world,
                options.select.grid,
                id,
                urgency,
                promised_until_s,
            );
            self.frame.stats.requested += 1;
            sent += 1;
        }
    }
}

/// An eye that is a little late still finds the tiles that were fetched for it.
fn promise_end_s(now_s: f64, options: &StreamOptions) -> f64 {
    now_s + 1.25 * options.look_ahead_s
}

fn report_eviction(frame: &mut Frame, gone: (Slot, TileId)) {
    frame.stats.evicted += 1;
    let arrival = frame.arrived.iter().position(|&arrival| arrival == gone).map(|index| frame.arrived.remove(index));
    // The host has never had a tile that arrived in this frame, unless an edit replaced it.
    if arrival.is_none() || frame.replaced.contains(&gone.0) {
        frame.left.push(gone);
    }
}
