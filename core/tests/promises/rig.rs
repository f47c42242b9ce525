//! A streamer whose tiles are made by hand, so that they can be late, out of order or missing.

use crate::cases::{Case, between, direction, pick};
use facett::produce::{Job, Producer};
use facett::{Error, Frame, StreamOptions, Streamer, TileId, View, World};
use fastrand::Rng;
use std::sync::{Arc, Mutex};

pub const FRAME_S: f64 = 1.0 / 60.0;

#[derive(Default)]
pub struct Queue(pub Mutex<Vec<Job>>);

impl Producer for Queue {
    fn submit(&self, job: Job) {
        self.0.lock().unwrap().push(job);
    }
}

pub struct Rig {
    pub streamer: Streamer,
    queue: Arc<Queue>,
    /// Every tile that has been made, in order.
    pub made: Vec<TileId>,
}

impl Rig {
    pub fn new(world: &World, options: StreamOptions) -> Self {
        let queue = Arc::new(Queue::default());
        Self { streamer: Streamer::new(world.clone(), queue.clone(), options).unwrap(), queue, made: Vec::new() }
    }

    /// Past the start, in which tiles skip their fade.
    pub fn fading(world: &World, options: StreamOptions, views: &[View]) -> Self {
        let mut rig = Self::new(world, options);
        rig.update(views, 10.0);
        rig
    }

    pub fn settled(world: &World, options: StreamOptions, views: &[View]) -> Self {
        let mut rig = Self::new(world, options);
        rig.settle(views);
        rig
    }

    pub fn frame(&self) -> &Frame {
        self.streamer.frame()
    }

    pub fn update(&mut self, views: &[View], dt_s: f64) -> &Frame {
        self.streamer.update(views, dt_s).unwrap()
    }

    /// The unanswered jobs, oldest first.
    pub fn take_jobs(&mut self) -> Vec<Job> {
        std::mem::take(&mut self.queue.0.lock().unwrap())
    }

    /// Answers the jobs that `is_due` picks, newest first, and leaves the others waiting.
    pub fn serve(&mut self, mut is_due: impl FnMut(TileId) -> bool, is_missing: impl Fn(TileId) -> bool) {
        let (due, waiting): (Vec<_>, _) = self.take_jobs().into_iter().partition(|job| is_due(job.id));
        *self.queue.0.lock().unwrap() = waiting;
        for job in due.into_iter().rev().filter(|job| !job.cancel.is_cancelled()) {
            if is_missing(job.id) {
                job.finish(Err(Error::Unsupported("this tile is missing".into())));
            } else {
                self.made.push(job.id);
                job.run();
            }
        }
    }

    pub fn serve_all(&mut self) {
        self.serve(|_| true, |_| false);
    }

    /// Each job is answered with this chance.
    pub fn serve_some(&mut self, chance: f64, random: &mut Rng) {
        self.serve(|_| random.f64() < chance, |_| false);
    }

    #[track_caller]
    pub fn settle(&mut self, views: &[View]) {
        for _ in 0..5000 {
            if self.update(views, FRAME_S).stats.is_settled {
                return;
            }
            self.serve_all();
        }
        panic!("never settled: {:?}", self.frame().stats);
    }
}

/// Picks a fixed share of the tiles below the roots.
pub fn some_tiles(share: f64) -> impl Fn(TileId) -> bool + Copy {
    move |id| id.level > 0 && Rng::with_seed(id.key()).f64() < share
}

/// Shows `check` four frames of a flight on which tiles are late, missing and fading.
pub fn ragged_frames(case: &Case, random: &mut Rng, mut check: impl FnMut(&Streamer, &[View])) {
    let (flight, is_missing) = (case.flight(direction(random)), some_tiles(pick(random, &[0.0, 0.0, 0.01, 0.05, 0.3])));
    let (chance, speed) = (between(random, 0.5, 1.2), pick(random, &[0.0, 0.01, 0.04]));
    let mut rig = Rig::fading(&case.world, StreamOptions { look_ahead_s: 0.0, ..case.options }, &case.views);
    rig.serve_all();
    for frame in 1..=60 {
        let views = flight(speed * f64::from(frame));
        rig.update(&views, between(random, 0.0, 0.4));
        if frame % 15 == 0 {
            check(&rig.streamer, &views);
        }
        rig.serve(|_| random.f64() < chance, is_missing);
    }
}
