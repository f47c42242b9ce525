//! Makes each frame's tiles before the next frame starts.
//!
//! Simulated time then runs as fast as the workers allow, nothing spins, and a flight gives the same
//! counters on any machine and at any thread count.

use facett::Context;
use facett::produce::{Job, Producer};
use std::sync::Mutex;

pub struct Lockstep {
    context: Context,
    jobs: Mutex<Vec<Job>>,
}

impl Lockstep {
    pub fn new(context: &Context) -> Self {
        Self { context: context.clone(), jobs: Mutex::default() }
    }

    /// Runs the jobs submitted so far, with `work` beside them, and waits for all of it.
    pub fn catch_up_during<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let jobs = std::mem::take(&mut *self.jobs.lock().expect("nothing panics with the lock held"));
        self.context.pool().install(|| {
            rayon::scope(|scope| {
                jobs.into_iter().for_each(|job| scope.spawn(|_| job.run()));
                work()
            })
        })
    }
}

impl Producer for Lockstep {
    fn name(&self) -> &'static str {
        self.context.pool().name()
    }

    fn submit(&self, job: Job) {
        self.jobs.lock().expect("nothing panics with the lock held").push(job);
    }
}
