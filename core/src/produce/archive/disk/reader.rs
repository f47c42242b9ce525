//! Looks tiles up, on a thread of its own. A read cannot be interrupted, so jobs stay in the queue
//! while they are read, and a second thread takes those that have waited too long to be made instead.

use super::fault::Fault;
use super::link::{Link, Site};
use super::monitor::{Signal, Thread, lock};
use super::producer::Client;
use super::record::Key;
use super::store::{Epoch, FIRST_EPOCH, Found};
use crate::Result;
use crate::produce::Job;
use crate::tile::Maker;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

struct Lookup {
    number: u64,
    job: Job,
    maker: Maker,
    client: Arc<Client>,
    deadline: Instant,
    /// The last one seen before the job came. It serves if the file is not reached in time.
    epoch: Epoch,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Lookup>,
    submitted: u64,
    epoch: Epoch,
    is_reading: bool,
    /// The read in progress has outlasted a deadline, so no job should queue behind it.
    is_stuck: bool,
    is_closing: bool,
}

#[derive(Default)]
struct Queue {
    state: Mutex<State>,
    changed: Signal,
}

pub struct Reader {
    queue: Arc<Queue>,
    threads: Vec<Thread>,
}

impl Reader {
    pub fn start(site: &Arc<Site>) -> Result<Self> {
        let state = Mutex::new(State { epoch: FIRST_EPOCH, ..State::default() });
        let mut reader = Self { queue: Arc::new(Queue { state, changed: Signal::default() }), threads: Vec::new() };
        let (reading, timing, link) = (reader.queue.clone(), reader.queue.clone(), Link::new(site));
        reader.threads.push(Thread::spawn("facett-read", move || reading.read(link))?);
        reader.threads.push(Thread::spawn("facett-overdue", move || timing.pass_on_overdue())?);
        Ok(reader)
    }

    pub fn look_up(&self, maker: Maker, job: Job, client: Arc<Client>, patience: Duration) {
        let mut state = lock(&self.queue.state);
        let (epoch, was_idle) = (state.epoch, state.waiting.is_empty());
        if state.is_stuck {
            drop(state);
            return client.miss(job, epoch);
        }
        state.submitted += 1;
        let lookup = Lookup { number: state.submitted, job, maker, client, deadline: Instant::now() + patience, epoch };
        state.waiting.push_back(lookup);
        drop(state);
        if was_idle {
            self.queue.changed.raise();
        }
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        lock(&self.queue.state).is_closing = true;
        self.queue.changed.raise();
    }
}

impl Queue {
    fn read(&self, mut link: Link) {
        while let Some((number, key)) = self.begin_read() {
            let is_closing = || lock(&self.state).is_closing;
            let answer = key.as_ref().and_then(|key| link.run(is_closing, |store| store.find(key)));
            if matches!(answer, Some((Found::Damaged, _))) {
                link.site.warn(&Fault::Damaged("a stored tile failed its checks".into()));
            }
            let Some(lookup) = self.end_read(number, answer.as_ref().map(|(_, epoch)| *epoch)) else { continue };
            match answer.zip(key) {
                Some(((Found::Tile(tile), _), key)) => lookup.client.hit(lookup.job, *tile, key.hash()),
                Some(((_, epoch), _)) => lookup.client.miss(lookup.job, epoch),
                None => lookup.client.miss(lookup.job, lookup.epoch),
            }
        }
    }

    /// Waits for a job, and gives its number and, if it is worth reading, its key. `None` on closing.
    fn begin_read(&self) -> Option<(u64, Option<Key>)> {
        let mut state = self.changed.wait_until(lock(&self.state), State::has_work);
        state.is_reading = true;
        let Lookup { number, job, maker, .. } = state.waiting.front().filter(|_| !state.is_closing)?;
        let (number, maker, world, grid, id) = (*number, *maker, job.world.clone(), job.grid, job.id);
        let is_wanted = !job.cancel.is_cancelled();
        drop(state);
        Some((number, is_wanted.then(|| Key::new(&world, grid, id, maker)).flatten()))
    }

    /// `None` if the job has been passed on meanwhile.
    fn end_read(&self, number: u64, epoch: Option<Epoch>) -> Option<Lookup> {
        let mut state = lock(&self.state);
        (state.is_reading, state.is_stuck, state.epoch) = (false, false, epoch.unwrap_or(state.epoch));
        state.waiting.pop_front_if(|lookup| lookup.number == number)
    }

    fn pass_on_overdue(&self) {
        loop {
            let mut state = self.changed.wait_until(lock(&self.state), State::has_work);
            if state.is_closing {
                return;
            }
            let now = Instant::now();
            match state.waiting.iter().map(|lookup| lookup.deadline).min() {
                Some(deadline) if deadline > now => {
                    drop(self.changed.wait_at_most(state, deadline - now, |state| state.is_closing));
                }
                // The others are behind the same slow read.
                _ => {
                    state.is_stuck = state.is_reading;
                    let overdue = std::mem::take(&mut state.waiting);
                    drop(state);
                    overdue.into_iter().for_each(|lookup| lookup.client.miss(lookup.job, lookup.epoch));
                }
            }
        }
    }
}

impl State {
    fn has_work(&self) -> bool {
        self.is_closing || !self.waiting.is_empty()
    }
}
