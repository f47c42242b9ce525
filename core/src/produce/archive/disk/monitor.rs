//! Locks that outlive a panic, and threads that are joined.

use crate::{Error, Result};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Signal(Condvar);

impl Signal {
    pub fn raise(&self) {
        self.0.notify_all();
    }

    pub fn wait_until<'a, T>(&self, state: MutexGuard<'a, T>, is_due: impl Fn(&T) -> bool) -> MutexGuard<'a, T> {
        self.0.wait_while(state, |state| !is_due(state)).unwrap_or_else(PoisonError::into_inner)
    }

    pub fn wait_at_most<'a, T>(
        &self,
        state: MutexGuard<'a, T>,
        longest: Duration,
        is_due: impl Fn(&T) -> bool,
    ) -> MutexGuard<'a, T> {
        self.0.wait_timeout_while(state, longest, |state| !is_due(state)).unwrap_or_else(PoisonError::into_inner).0
    }
}

/// Joined when it is dropped, so its owner tells it to end first.
pub struct Thread(Option<JoinHandle<()>>);

impl Thread {
    pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<Self> {
        let thread = thread::Builder::new().name(name.into()).spawn(work);
        let thread = thread.map_err(|cause| Error::Internal(format!("cannot start the archive's threads: {cause}")))?;
        Ok(Self(Some(thread)))
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        // A job's reply runs on these threads, and may hold the archive's last reference.
        if let Some(thread) = self.0.take().filter(|thread| thread.thread().id() != thread::current().id()) {
            let _ = thread.join();
        }
    }
}
