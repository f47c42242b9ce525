//! One streamer with its producer, and the checks on each of its frames.

use crate::atlas::{Atlas, assert_area_is_whole};
use crate::faults::{Answers, Faults, Unreliable};
use crate::heap;
use crate::strobing::StillSpell;
use facett::stream::SeamWatch;
use facett::tile::Tile;
use facett::{Cancel, Patch, StreamOptions, Streamer, View, World};
use fastrand::Rng;
use std::sync::Arc;
use tempfile::TempPath;

pub const FRAME_S: f64 = 1.0 / 60.0;
/// A few roundings of f64 on an Earth-size body.
const CRACK_M: f64 = 1e-8;
/// A still view is at rest within 20 s of the last fault.
const MOST_SETTLING_FRAMES: u64 = 1200;

/// Of all players.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Totals {
    pub frames: u64,
    pub selections: u64,
    /// Of every patch and weight.
    pub digest: u64,
    pub edges: u64,
    pub max_gap_m: f64,
    pub max_level_step: u8,
    pub deepest_level: u8,
    pub coarsened_frames: u64,
    pub evicted: u64,
    pub answers: Answers,
    pub worlds: u64,
    pub edits: u64,
    pub rests: u64,
    pub slowest_rest_frames: u64,
}

/// What the players share.
pub struct Run {
    pub random: Rng,
    pub totals: Totals,
    pub peak_heap_bytes: usize,
}

pub struct Player {
    pub streamer: Streamer,
    pub views: Vec<View>,
    /// Whether its streamer may be started afresh, which would hide what had piled up in it.
    pub may_restart: bool,
    /// The file of its world.
    pub file: Option<TempPath>,
    pub spell: Option<StillSpell>,
    producer: Arc<Unreliable>,
    atlas: Atlas,
    seams: SeamWatch,
}

impl Player {
    pub fn new(world: &World, options: StreamOptions, view: View, may_restart: bool, random: Rng) -> Self {
        let producer = Arc::new(Unreliable::new(random));
        Self {
            streamer: Streamer::new(world.clone(), producer.clone(), options).unwrap(),
            views: vec![view],
            may_restart,
            file: None,
            spell: None,
            producer,
            atlas: Atlas::default(),
            seams: SeamWatch::default(),
        }
    }

    pub fn set_faults(&mut self, faults: Faults) {
        self.producer.workshop().faults = faults;
    }

    /// The old producer drops its jobs.
    pub fn replace_producer(&mut self, random: Rng) {
        let faults = self.producer.workshop().faults;
        self.producer = Arc::new(Unreliable::new(random));
        self.set_faults(faults);
        self.streamer.set_producer(self.producer.clone());
    }

    /// Frees what the checks hold, so that the heap is the product's.
    pub fn forget_seams(&mut self) {
        self.seams = SeamWatch::default();
    }

    pub fn frame(&mut self, dt_s: f64, run: &mut Run) {
        let totals = &mut run.totals;
        totals.frames += 1;
        self.streamer.update(&self.views, dt_s).unwrap();
        let (frame, asked) = (self.streamer.frame(), std::mem::take(&mut self.producer.workshop().asked));
        self.atlas.follow(&self.streamer);
        assert!(frame.stats.cache_bytes <= self.streamer.options().cache_bytes, "the cache is over its limit");
        if let Some(spell) = &mut self.spell {
            spell.follow(frame, &asked);
        }
        totals.evicted += frame.left.len() as u64;
        totals.coarsened_frames += u64::from(frame.selection.stats.is_coarsened);
        if frame.stats.has_selected {
            self.check_selection(totals);
        }
        self.producer.workshop().serve(&mut totals.answers);
        run.peak_heap_bytes = run.peak_heap_bytes.max(heap::live_bytes());
    }

    fn check_selection(&mut self, totals: &mut Totals) {
        let (frame, patches) = (self.streamer.frame(), self.streamer.all_patches());
        let shape = frame.world.shape();
        if self.streamer.residency().roots().count() == shape.faces().len() {
            assert_area_is_whole(shape, &patches);
        } else {
            assert!(patches.is_empty(), "part of a body is drawn");
        }
        self.seams.follow(&self.streamer, &patches).unwrap();
        let seams = std::mem::take(&mut self.seams.worst);
        assert!(seams.max_level_step <= 1, "neighbours are {} levels apart", seams.max_level_step);
        assert!(seams.max_gap_m <= CRACK_M, "there is a gap of {} m", seams.max_gap_m);
        if let Some(spell) = &mut self.spell {
            spell.follow_selection(&patches);
        }

        let mix = |digest: u64, patch: &Patch| {
            (digest ^ patch.id() ^ bytemuck::cast::<_, u64>(patch.weights)).rotate_left(5).wrapping_mul(0x100_0000_01b3)
        };
        totals.digest = patches.iter().fold(totals.digest, mix);
        totals.selections += 1;
        totals.edges += seams.edges;
        totals.max_gap_m = totals.max_gap_m.max(seams.max_gap_m);
        totals.max_level_step = totals.max_level_step.max(seams.max_level_step);
        totals.deepest_level = totals.deepest_level.max(frame.selection.stats.level);
    }

    pub fn is_at_rest(&self) -> bool {
        let stats = self.streamer.frame().stats;
        stats.is_settled && stats.pending == 0 && !stats.has_selected
    }

    /// Holds still for one frame, and watches for strobing once the look-ahead has ended and the last edit shows.
    pub fn hold_still(&mut self, frames_so_far: u64, run: &mut Run) {
        const STOPPING_FRAMES: u64 = 15;
        if frames_so_far >= STOPPING_FRAMES && self.streamer.frame().world.is(self.streamer.world()) {
            self.spell.get_or_insert_default();
        }
        self.frame(FRAME_S, run);
    }

    /// Ends all faults, and holds still until nothing more happens.
    pub fn come_to_rest(&mut self, run: &mut Run) {
        self.set_faults(Faults::default());
        let frames = (1..=MOST_SETTLING_FRAMES).find(|&frames| {
            self.hold_still(frames, run);
            self.is_at_rest()
        });
        let frame = self.streamer.frame();
        let frames = frames.unwrap_or_else(|| panic!("the view has not settled: {:?}", frame.stats));
        assert!(frame.error.is_none() && frame.world.is(self.streamer.world()), "a settled frame is not up to date");
        for patch in frame.selection.patches.iter().step_by(64).take(3) {
            let tile = self.streamer.tile(patch.slot).unwrap();
            let fresh = Tile::generate(&frame.world, tile.grid, tile.id, &Cancel::default()).unwrap();
            assert!(*tile == fresh, "{:?} is stale", tile.id);
        }
        run.totals.rests += 1;
        run.totals.slowest_rest_frames = run.totals.slowest_rest_frames.max(frames);
    }
}
