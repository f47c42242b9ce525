//! Reading and indexing in the background.

use super::Index;
use crate::collide::Task;
use crate::props::vectors::Vectors;
use crate::world::World;
use crate::{Cancel, Error, Result};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

/// It has a thread of its own, because seconds on a worker would hold up the ground. Dropping it cancels and joins.
pub struct Indexing {
    task: Task<Arc<Index>>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Indexing {
    pub fn start(world: &World, read: impl FnOnce(&Cancel) -> Result<Arc<Vectors>> + Send + 'static) -> Result<Self> {
        let world = world.clone();
        let (task, job) = Task::new(move |cancel| Index::new(&world, read(cancel)?, cancel).map(Arc::new));
        let thread = std::thread::Builder::new().name("facett-index".into()).spawn(job);
        let thread = thread.map_err(|cause| Error::Internal(format!("cannot start a thread: {cause}")))?;
        Ok(Self { task, thread: Some(thread).into() })
    }

    /// `None` until it has ended. It never waits.
    pub fn outcome(&self) -> Option<Result<Arc<Index>>> {
        self.task.outcome()
    }

    pub fn wait(&self) -> Result<Arc<Index>> {
        // The job catches its own panics. Others who wait queue on the lock.
        let mut thread = self.thread.lock().unwrap_or_else(PoisonError::into_inner);
        thread.take().map(JoinHandle::join);
        self.outcome().unwrap_or(Err(Error::Cancelled))
    }
}

impl Drop for Indexing {
    fn drop(&mut self) {
        self.task.cancel().cancel();
        drop(self.wait());
    }
}
