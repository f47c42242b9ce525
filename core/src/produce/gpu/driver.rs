//! The thread that owns the device. It alone ever waits for the GPU.

use super::device::{Device, Fault, Kernel};
use super::order::{Order, program};
use super::{Health, Message};
use crate::Error;
use crate::produce::{Job, Pool, Producer};
use crate::tile::Maker;
use crate::world::World;
use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::Receiver;

/// More would delay the first tile of a batch, and gain little.
const BATCH_TILES: usize = 32;
/// Compiled fields that are kept. Past this many they are all dropped, and come back as needed.
const KERNELS: usize = 16;

pub struct Driver {
    pool: Arc<Pool>,
    health: Arc<Health>,
    kernels: HashMap<u64, Kernel>,
    /// Jobs stay here until their samples are back, so a fault loses none.
    queue: VecDeque<(Job, Order)>,
}

impl Driver {
    pub fn new(pool: Arc<Pool>, health: Arc<Health>) -> Self {
        Self { pool, health, kernels: HashMap::new(), queue: VecDeque::new() }
    }

    /// Serves until it is told to stop. After a fault it passes every job to the pool.
    pub fn run(mut self, open: impl FnOnce() -> Result<Option<Device>, Fault>, messages: &Receiver<Message>) {
        let mut device = None;
        let serve = || open()?.map_or(Ok(false), |opened| self.serve(device.insert(opened), messages));
        let outcome =
            catch_unwind(AssertUnwindSafe(serve)).unwrap_or_else(|panic| Err(Error::from_panic(&*panic).to_string()));
        let (is_stopping, has_faulted) = (outcome == Ok(true), outcome.is_err());
        self.health.give_up(outcome.err());
        self.hand_back(self.queue.len());
        let held = (std::mem::take(&mut self.kernels), device);
        if has_faulted {
            // Dropping a queue waits for the GPU with no timeout, and may abort if it is out of memory.
            std::mem::forget(held);
        } else {
            drop(held);
        }
        while let Some(message) = if is_stopping { messages.try_recv().ok() } else { messages.recv().ok() } {
            match message {
                Message::Make(job, _) => self.pool.submit(job),
                Message::Compile(_) => {}
                Message::Stop => return,
            }
        }
    }

    /// Returns whether it was told to stop.
    fn serve(&mut self, device: &mut Device, messages: &Receiver<Message>) -> Result<bool, Fault> {
        let maker = Maker::Gpu(device.fingerprint());
        self.health.start(maker, device.description());
        while !self.health.has_given_up() {
            let first = self.queue.is_empty().then(|| messages.recv().unwrap_or(Message::Stop));
            for message in first.into_iter().chain(messages.try_iter()) {
                match message {
                    Message::Make(job, order) => self.queue.push_back((job, order)),
                    Message::Compile(world) => self.compile(device, &world)?,
                    Message::Stop => return Ok(true),
                }
            }
            self.queue.retain(|(job, _)| !job.cancel.is_cancelled());
            self.run_batch(device, maker)?;
        }
        Ok(false)
    }

    fn compile(&mut self, device: &mut Device, world: &World) -> Result<(), Fault> {
        if let Some(program) = world.field().program().filter(|program| !self.kernels.contains_key(&program.key)) {
            // Compiling can take seconds, and nothing may wait for it.
            self.hand_back(self.queue.len());
            if self.kernels.len() == KERNELS {
                self.kernels.clear();
            }
            self.kernels.insert(program.key, device.compile(program)?);
        }
        self.health.end_compiling(self.kernels.keys().copied().collect());
        Ok(())
    }

    fn run_batch(&mut self, device: &mut Device, maker: Maker) -> Result<(), Fault> {
        let Some(world) = self.queue.front().map(|(job, _)| job.world.clone()) else { return Ok(()) };
        // Worlds that stream at once take turns, so that each still gets whole batches.
        self.queue.make_contiguous().sort_by_key(|(job, _)| !job.world.is(&world));
        let program = program(&self.queue[0].0).map_err(|error| error.to_string())?;
        let alike = self.queue.iter().take(BATCH_TILES).take_while(|(job, _)| job.world.is(&world));
        let mut tiles: Vec<_> = alike.map(|(_, order)| &order.staged).collect();
        while !tiles.is_empty() && !device.fits(program, tiles.iter().copied()) {
            tiles.pop();
        }
        let Some(kernel) = self.kernels.get(&program.key) else {
            self.hand_back(1);
            return Ok(());
        };
        if tiles.is_empty() {
            return Err("a tile is beyond the device's limits".into());
        }
        let batch = device.run(kernel, program, &tiles)?;
        for (samples, (job, order)) in batch.into_iter().zip(std::iter::from_fn(|| self.queue.pop_front())) {
            let health = self.health.clone();
            self.pool.spawn(move || {
                if order.accepts(&samples) {
                    return job.finish_with(|job| order.tile(job, maker, &samples));
                }
                health.give_up(Some("its results differ from the CPU's".into()));
                job.run();
            });
        }
        Ok(())
    }

    /// The jobs keep their cancel handles.
    fn hand_back(&mut self, count: usize) {
        self.queue.drain(..count).for_each(|(job, _)| self.pool.submit(job));
    }
}
