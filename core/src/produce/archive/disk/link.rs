//! A thread's way to the file: it opens it, waits out locks, repairs damage, and rests after a failure.

use super::fault::{Fault, Outcome};
use super::monitor::lock;
use super::store::Store;
use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Locks are waited for in steps, so that closing need not wait with them.
const LOCK_STEP: Duration = Duration::from_millis(5);
/// No healthy writer keeps a lock for this long.
const LONG_LOCK: Duration = Duration::from_secs(3);
const REST: Duration = Duration::from_secs(10);

/// What the threads of one archive share.
pub struct Site {
    pub path: PathBuf,
    warnings: Mutex<Warnings>,
    /// A file that is being rebuilt lacks our marks for a moment, and must not be opened then.
    rebuilding: Mutex<()>,
}

#[derive(Default)]
struct Warnings {
    given: Vec<Discriminant<Fault>>,
    waiting: VecDeque<String>,
}

impl Site {
    pub fn new(path: PathBuf) -> Self {
        Self { path, warnings: Mutex::default(), rebuilding: Mutex::default() }
    }

    /// Each kind of fault is told once, however many tiles it touches.
    pub fn warn(&self, fault: &Fault) {
        let consequence = match fault {
            Fault::Damaged(_) => "the lost tiles are made again",
            _ => "new tiles are not kept",
        };
        let mut warnings = lock(&self.warnings);
        if !warnings.given.contains(&discriminant(fault)) {
            warnings.given.push(discriminant(fault));
            warnings.waiting.push_back(format!("tile archive {}: {fault}; {consequence}", self.path.display()));
        }
    }

    pub fn take_warning(&self) -> Option<String> {
        lock(&self.warnings).waiting.pop_front()
    }
}

pub struct Link {
    pub site: Arc<Site>,
    store: Option<Store>,
    is_prepared: bool,
    resting_until: Instant,
}

impl Link {
    pub fn new(site: &Arc<Site>) -> Self {
        Self { site: site.clone(), store: None, is_prepared: false, resting_until: Instant::now() }
    }

    /// `None` if the work could not be done, which has then been warned of, or if it was abandoned.
    pub fn run<T>(
        &mut self,
        is_abandoned: impl Fn() -> bool,
        mut work: impl FnMut(&mut Store) -> Outcome<T>,
    ) -> Option<T> {
        let started = Instant::now();
        if started < self.resting_until {
            return None;
        }
        let (mut is_damaged, mut was_damaged) = (false, false);
        while !is_abandoned() {
            match self.store(&mut is_damaged).and_then(&mut work) {
                Ok(result) => return Some(result),
                Err(Fault::Locked) if started.elapsed() < LONG_LOCK => std::thread::sleep(LOCK_STEP),
                Err(fault @ Fault::Damaged(_)) if !was_damaged => {
                    self.site.warn(&fault);
                    (is_damaged, was_damaged) = (true, true);
                }
                Err(fault) => {
                    self.site.warn(&fault);
                    (self.store, self.is_prepared, self.resting_until) = (None, false, Instant::now() + REST);
                    break;
                }
            }
        }
        None
    }

    fn store(&mut self, is_damaged: &mut bool) -> Outcome<&mut Store> {
        let _turn = (*is_damaged || !self.is_prepared).then(|| lock(&self.site.rebuilding));
        let store = match &mut self.store {
            Some(store) => store,
            unopened => unopened.insert(Store::open(&self.site.path, LOCK_STEP)?),
        };
        if *is_damaged {
            store.rebuild()?;
        } else if !self.is_prepared {
            store.prepare()?;
        }
        (*is_damaged, self.is_prepared) = (false, true);
        Ok(store)
    }
}
