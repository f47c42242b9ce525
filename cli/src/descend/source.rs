//! The producer and the archive that a flight's tiles come from.

use crate::arguments::Setup;
use crate::{cache, output};
use anyhow::Result;
use facett::World;
use facett::context::{ProducerKind, TileSource};
use facett::produce::{Archive, ArchiveOptions, ArchivePolicy, Producer};
use facett::tile::Maker;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

const GPU_START: Duration = Duration::from_secs(60);
const LAST_WRITES: Duration = Duration::from_secs(30);
/// No one is watching the frames, so a busy disk need not change the count of hits.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// What makes the tiles: cpu, gpu, or auto for a real GPU if there is one [default: cpu]
    #[arg(long, value_name = "KIND")]
    producer: Option<ProducerKind>,
    /// Keep tiles in this archive between runs [default: $FACETT_CACHE, or none]
    #[arg(long, value_name = "FILE")]
    cache: Option<PathBuf>,
}

pub struct Source {
    pub producer: Arc<dyn Producer>,
    archive: Option<Arc<Archive>>,
}

impl Source {
    pub fn start(Setup { context, world, .. }: &Setup, arguments: &Arguments) -> Result<Self> {
        let (kind, path) = (arguments.producer.unwrap_or_default(), cache::path(arguments.cache.as_deref()));
        let policy = ArchivePolicy { patience: PATIENCE, ..ArchivePolicy::default() };
        let options = path.clone().map(|path| ArchiveOptions { path, policy });
        let producer = context.tile_source(&TileSource { producer: kind, archive: options })?;
        wait_for_gpu(&*producer, world);
        Ok(Self { producer, archive: path.map(|path| context.archive(&path)).transpose()? })
    }

    /// Waits for the last writes, as their faults come after the last frame.
    pub fn finish(self) {
        if self.archive.is_some_and(|archive| !archive.flush(LAST_WRITES)) {
            warn("the tile archive's disk is too slow, so some tiles are not kept");
        }
        std::iter::from_fn(|| self.producer.take_warning()).for_each(|warning| warn(&warning));
    }
}

pub fn warn(warning: &str) {
    output::tell(format_args!("warning: {warning}"));
}

/// The CPU serves while a GPU starts, and could fly the whole way.
fn wait_for_gpu(producer: &dyn Producer, world: &World) {
    let started = Instant::now();
    while producer.maker(world) == Maker::Cpu && producer.is_starting() {
        if started.elapsed() > GPU_START {
            return warn("the GPU has not started yet, so the CPU makes the tiles until it does");
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}
