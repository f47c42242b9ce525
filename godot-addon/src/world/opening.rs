//! Opens a world on a thread of its own, so that a slow file holds up no frame.

use super::request::Request;
use crate::files::Snapshot;
use facett::{Error, Result, World};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

static THREADS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// The library is about to be unloaded, and its code with it.
pub fn join_all() {
    let threads = std::mem::take(&mut *THREADS.lock().unwrap_or_else(PoisonError::into_inner));
    threads.into_iter().for_each(|thread| drop(thread.join()));
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) {
    let mut threads = THREADS.lock().unwrap_or_else(PoisonError::into_inner);
    threads.retain(|thread| !thread.is_finished());
    threads.extend(Builder::new().name(name.into()).spawn(work));
}

/// Drops something large without holding up a frame. A worker could not, as it may be the last to hold the pool.
pub fn discard(value: impl Send + 'static) {
    spawn("facett-free", || drop(value));
}

pub struct Outcome {
    pub world: Result<World>,
    pub notices: Vec<String>,
    /// The files as they were just before. Only the editor watches them.
    pub snapshot: Option<Snapshot>,
}

impl Outcome {
    pub fn of(request: &Request) -> Self {
        let snapshot = godot::init::is_editor_hint().then(|| request.snapshot());
        let world = request.open();
        Self { notices: world.iter().flat_map(World::notices).collect(), world, snapshot }
    }

    pub fn failed(error: Error) -> Self {
        Self { world: Err(error), notices: Vec::new(), snapshot: None }
    }
}

pub struct Opening(Receiver<Outcome>);

impl Opening {
    pub fn start(request: Request) -> Self {
        let (sender, receiver) = channel();
        let open = move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| Outcome::of(&request)));
            // Nobody listens if the resource has changed or gone.
            let _ = sender.send(outcome.unwrap_or_else(|panic| Outcome::failed(Error::from_panic(&*panic))));
        };
        spawn("facett-open", open);
        Self(receiver)
    }

    pub fn wait(&self, limit: Duration) -> Option<Outcome> {
        match self.0.recv_timeout(limit) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(_) => Some(Outcome::failed(Error::Internal("cannot start a thread to open the world".into()))),
        }
    }
}
