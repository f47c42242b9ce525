//! A producer that is slow, fails, panics and loses jobs, all by a seed and in step with the frames.

use crate::cases::pick;
use facett::produce::{Job, Producer};
use facett::tile::Tile;
use facett::{Cancel, Error, TileId};
use fastrand::Rng;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard};

/// With the default, every tile is there in the next frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Faults {
    most_delay_frames: u32,
    /// With none, all that are due.
    tiles_a_frame: Option<usize>,
    /// Of the jobs that fail, panic or are lost.
    share: f64,
    /// Every tile of this level fails.
    broken_level: Option<u8>,
}

impl Faults {
    pub fn any(random: &mut Rng) -> Self {
        Self {
            most_delay_frames: pick(random, &[0, 0, 3, 20, 90]),
            tiles_a_frame: pick(random, &[None, None, Some(8), Some(4), Some(4), Some(2), Some(1), Some(0)]),
            share: pick(random, &[0.0, 0.0, 0.02, 0.3, 0.9]),
            broken_level: (random.u8(..8) == 0).then(|| random.u8(..8)),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Answers {
    pub made: u64,
    /// Made in spite of being cancelled.
    pub late: u64,
    pub failed: u64,
    pub panicked: u64,
    pub lost: u64,
}

pub struct Workshop {
    pub faults: Faults,
    /// Since it was last emptied.
    pub asked: Vec<TileId>,
    random: Rng,
    /// Each with the frames that it has yet to wait.
    jobs: Vec<(u32, Job)>,
    panicked_in_submit: u64,
}

pub struct Unreliable(Mutex<Workshop>);

impl Unreliable {
    pub fn new(random: Rng) -> Self {
        let (asked, jobs) = (Vec::new(), Vec::new());
        Self(Mutex::new(Workshop { faults: Faults::default(), asked, random, jobs, panicked_in_submit: 0 }))
    }

    pub fn workshop(&self) -> MutexGuard<'_, Workshop> {
        self.0.lock().unwrap()
    }
}

impl Producer for Unreliable {
    fn submit(&self, job: Job) {
        let mut workshop = self.workshop();
        let Workshop { faults, asked, random, jobs, panicked_in_submit } = &mut *workshop;
        asked.push(job.id);
        if random.f64() >= faults.share / 8.0 {
            return jobs.push((random.u32(..=faults.most_delay_frames), job));
        }
        *panicked_in_submit += 1;
        drop(workshop);
        panic_holding(job);
    }
}

/// Unwinds without printing.
fn panic_holding(_job: Job) {
    resume_unwind(Box::new("the producer broke"));
}

impl Workshop {
    /// Does one frame's work.
    pub fn serve(&mut self, answers: &mut Answers) {
        answers.panicked += std::mem::take(&mut self.panicked_in_submit);
        let mut room = self.faults.tiles_a_frame.unwrap_or(usize::MAX);
        for (delay, job) in std::mem::take(&mut self.jobs) {
            if delay > 0 || room == 0 {
                self.jobs.push((delay.saturating_sub(1), job));
                continue;
            }
            room -= usize::from(!job.cancel.is_cancelled());
            self.answer(job, answers);
        }
    }

    fn answer(&mut self, job: Job, answers: &mut Answers) {
        let is_faulty = self.random.f64() < self.faults.share || self.faults.broken_level == Some(job.id.level);
        match (job.cancel.is_cancelled(), is_faulty, self.random.u8(..8)) {
            (true, _, 0) => {
                answers.late += 1;
                let tile = Tile::generate(&job.world, job.grid, job.id, &Cancel::default());
                job.finish(tile);
            }
            (true, ..) => {}
            (_, true, 0) => answers.lost += 1,
            (_, true, 1 | 2) => {
                answers.panicked += 1;
                assert!(catch_unwind(AssertUnwindSafe(|| panic_holding(job))).is_err());
            }
            (_, true, _) => {
                answers.failed += 1;
                job.finish(Err(Error::Unsupported("the disk is away".into())));
            }
            _ => {
                answers.made += 1;
                job.run();
            }
        }
    }
}
