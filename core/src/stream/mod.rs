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
mod requests;
mod seams;
mod selecting;
mod state;
mod swap;

pub use flight::Descent;
pub use frame::{Frame, Stats};
pub use options::StreamOptions;
pub use seams::{SeamWatch, Seams};

use crate::error::check_range;
use crate::geo::TileId;
use crate::produce::Producer;
use crate::select::{Patch, Residency, Scene, SelectOptions, Selection, Slot, View};
use crate::tile::{PatchMesh, Tile};
use crate::world::World;
use crate::{Error, Result};
use glam::DVec3;
use state::State;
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

pub struct Streamer {
    // Fields drop in order: jobs are cancelled before a pool waits for them.
    state: State,
    producer: Arc<dyn Producer>,
    options: StreamOptions,
    frame: Frame,
    /// Tiles of an earlier world, which the next frame reports as gone.
    departed: Vec<(Slot, TileId)>,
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

    /// Whether further updates with the same views would change nothing, so that a host may leave them out.
    pub fn is_idle(&self) -> bool {
        let Stats { is_settled, has_selected, pending, .. } = self.frame.stats;
        is_settled && !has_selected && pending == 0 && !self.state.views.is_empty() && self.state.motion.has_stopped()
    }

    /// The height of the ground under a position, as well as the resident tiles know it.
    pub fn ground_height_m(&self, position: DVec3) -> f32 {
        motion::clearance_m(self.frame.world.shape(), self.residency(), position).1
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
        } else if !self.state.loading.requests().is_empty() {
            // Promises end while the selection is held, and the lacking tiles may be waiting for those slots.
            self.state.cache.list_victims(self.frame.stats.selections, self.state.clock_s);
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
}

fn report_eviction(frame: &mut Frame, gone: (Slot, TileId)) {
    frame.stats.evicted += 1;
    let arrival = frame.arrived.iter().position(|&arrival| arrival == gone).map(|index| frame.arrived.remove(index));
    // The host has never had a tile that arrived in this frame, unless an edit replaced it.
    if arrival.is_none() || frame.replaced.contains(&gone.0) {
        frame.left.push(gone);
    }
}
