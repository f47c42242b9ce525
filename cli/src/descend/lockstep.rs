//! Makes each frame's tiles before the next frame starts.
//!
//! Simulated time then runs as fast as the producer allows, nothing spins, and a flight gives the same
//! counters on any machine and at any thread count.

use facett::World;
use facett::produce::{ArchiveCounts, Job, Producer};
use facett::tile::Maker;
use std::sync::{Arc, Mutex, mpsc};

pub struct Lockstep {
    inner: Arc<dyn Producer>,
    jobs: Mutex<Vec<Job>>,
}

impl Lockstep {
    pub fn new(inner: Arc<dyn Producer>) -> Self {
        Self { inner, jobs: Mutex::default() }
    }

    /// Runs the jobs submitted so far, with `work` beside them, and answers them in the order they came.
    pub fn catch_up_during<T>(&self, work: impl FnOnce() -> T) -> T {
        let jobs = std::mem::take(&mut *self.jobs.lock().expect("nothing panics with the lock held"));
        let start = |job: &Job| {
            let (sender, answer) = mpsc::channel();
            let reply = move |tile| drop(sender.send(tile));
            self.inner.submit(Job::new(job.world.clone(), job.grid, job.id, job.cancel.clone(), reply));
            answer
        };
        let answers: Vec<_> = jobs.iter().map(start).collect();
        let result = work();
        for (job, answer) in jobs.into_iter().zip(answers) {
            job.finish(answer.recv().expect("every job answers"));
        }
        result
    }
}

impl Producer for Lockstep {
    fn submit(&self, job: Job) {
        self.jobs.lock().expect("nothing panics with the lock held").push(job);
    }

    fn maker(&self, world: &World) -> Maker {
        self.inner.maker(world)
    }

    fn is_starting(&self) -> bool {
        self.inner.is_starting()
    }

    fn take_warning(&self) -> Option<String> {
        self.inner.take_warning()
    }

    fn archive_counts(&self) -> ArchiveCounts {
        self.inner.archive_counts()
    }
}
