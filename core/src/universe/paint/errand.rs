//! Work on the pool for a frame that must not wait.

use crate::collide::Task;
use crate::produce::Pool;
use crate::{Cancel, Result};
use std::sync::Arc;

/// Dropping it cancels the work, and its result then reaches nobody.
pub struct Errand<T>(Task<Arc<T>>);

impl<T: Send + Sync + 'static> Errand<T> {
    /// `work` must not hold the pool.
    pub fn start(pool: &Pool, work: impl FnOnce(&Cancel) -> Result<T> + Send + 'static) -> Self {
        let (task, job) = Task::new(|cancel| work(cancel).map(Arc::new));
        pool.spawn(job);
        Self(task)
    }

    /// `None` until the work has ended.
    pub fn outcome(&self) -> Option<Result<Arc<T>>> {
        self.0.outcome()
    }
}
