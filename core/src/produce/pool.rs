//! The CPU workers. They are ours, not rayon's global pool, so that a host can unload the library.

use super::{Job, Producer};
use crate::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::thread::JoinHandle;

pub struct Pool {
    // Fields drop in order: the pool tells its threads to end, and then they are joined.
    pool: ThreadPool,
    _threads: Threads,
}

struct Threads(Vec<JoinHandle<()>>);

impl Drop for Threads {
    fn drop(&mut self) {
        for thread in self.0.drain(..) {
            // Jobs catch their own panics, so there is nothing to report.
            let _ = thread.join();
        }
    }
}

/// Linux lets a thread that has just woken take the core of the one that woke it, which is the frame's.
fn give_way() {
    // SAFETY: the parameter outlives the call, and zero is a valid value for all of it.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
    }
}

impl Pool {
    pub fn new(threads: usize) -> Result<Self> {
        let mut handles = Threads(Vec::new());
        let builder = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| {
            let thread = std::thread::Builder::new().name(format!("facett-{}", worker.index()));
            handles.0.push(thread.spawn(|| {
                give_way();
                worker.run();
            })?);
            Ok(())
        });
        // Without a handler, a panic that a job failed to catch would abort the host.
        let pool = builder
            .panic_handler(|panic| log::error!("{}", Error::from_panic(&*panic)))
            .build()
            .map_err(|cause| Error::Internal(format!("cannot start {threads} worker threads: {cause}")))?;
        Ok(Self { pool, _threads: handles })
    }

    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Queues `work` behind the jobs so far. It must catch its own panics, and must not hold the pool.
    pub(crate) fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        self.pool.spawn_fifo(work);
    }

    /// Runs `work` and waits for it. Rayon's parallel iterators inside it use these workers.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }
}

impl Producer for Pool {
    fn submit(&self, job: Job) {
        self.spawn(|| job.world.clone().after_overviews(&job.cancel.clone(), || job.run()));
    }
}
