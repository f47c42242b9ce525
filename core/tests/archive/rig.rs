//! An archive in a folder of its own, and ways to ask it for tiles that check every answer.

use facett::produce::{Archive, ArchiveOptions, ArchivePolicy, Job, Producer};
use facett::tile::{Maker, Tile};
use facett::{Cancel, Context, Descent, Grid, OpenOptions, Result, StreamOptions, Streamer, TileId, World, open_world};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Longer than a busy machine keeps any thread waiting.
pub const LONG: Duration = Duration::from_secs(60);

pub fn moon() -> World {
    open_world("moonlike", OpenOptions::default()).unwrap()
}

pub fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tiles.db");
    (folder, path)
}

pub fn patient() -> ArchivePolicy {
    ArchivePolicy { patience: LONG, ..ArchivePolicy::default() }
}

pub fn stored(path: &Path) -> u64 {
    Archive::info(path).unwrap().tiles
}

pub fn id(world: &World, number: u32) -> TileId {
    TileId { level: 8, face: world.shape().faces().start, x: number % 256, y: number / 256 }
}

pub fn fresh(world: &World, grid: Grid, id: TileId) -> Tile {
    Tile::generate(world, grid, id, &Cancel::default()).unwrap()
}

/// Hands its jobs to the test.
pub struct Manual {
    jobs: Sender<Job>,
    pub maker: Mutex<Maker>,
}

impl Manual {
    pub fn new() -> (Arc<Self>, Receiver<Job>) {
        let (jobs, receiver) = channel();
        (Arc::new(Self { jobs, maker: Mutex::new(Maker::Cpu) }), receiver)
    }
}

impl Producer for Manual {
    fn submit(&self, job: Job) {
        self.jobs.send(job).unwrap();
    }

    fn maker(&self, _: &World) -> Maker {
        *self.maker.lock().unwrap()
    }
}

pub struct Rig {
    pub producer: Arc<dyn Producer>,
    pub archive: Arc<Archive>,
    pub grid: Grid,
}

impl Rig {
    pub fn open(path: &Path) -> Self {
        Self::with(path, patient())
    }

    pub fn with(path: &Path, policy: ArchivePolicy) -> Self {
        let context = Context::new(Some(2)).unwrap();
        let archive = Some(ArchiveOptions { path: path.into(), policy });
        let producer = context.tile_source(&facett::context::TileSource { archive, ..Default::default() }).unwrap();
        Self { producer, archive: context.archive(path).unwrap(), grid: Grid::default() }
    }

    pub fn over(path: &Path, inner: Arc<dyn Producer>) -> Self {
        let archive = Archive::open(path).unwrap();
        Self { producer: archive.wrap(inner, patient()).unwrap(), archive, grid: Grid::default() }
    }

    pub fn ask(&self, world: &World, id: TileId) -> Receiver<Result<Tile>> {
        let (sender, answer) = channel();
        self.producer.submit(Job::new(world.clone(), self.grid, id, Cancel::default(), move |tile| {
            let _ = sender.send(tile);
        }));
        answer
    }

    /// Checks each tile against a fresh one, waits for the writes, and returns the hits.
    #[track_caller]
    pub fn fetch(&self, world: &World, numbers: Range<u32>) -> u64 {
        let before = self.producer.archive_counts().hits;
        let answers: Vec<_> = numbers.map(|number| id(world, number)).map(|id| (id, self.ask(world, id))).collect();
        for (id, answer) in answers {
            assert!(answer.recv_timeout(LONG).unwrap().unwrap() == fresh(world, self.grid, id), "{id:?} is wrong");
        }
        assert!(self.archive.flush(LONG));
        self.producer.archive_counts().hits - before
    }

    /// Streams a view until it settles, and checks every tile and every frame's time. Returns the warnings.
    #[track_caller]
    pub fn stream(&self) -> Vec<String> {
        let (world, started) = (moon(), Instant::now());
        let view = Descent::new(&world, [10.0, 20.0]).unwrap().view_from(20_000.0);
        let mut streamer = Streamer::new(world.clone(), self.producer.clone(), StreamOptions::default()).unwrap();
        let mut warnings = Vec::new();
        while !streamer.frame().stats.is_settled {
            std::thread::sleep(Duration::from_millis(2));
            let frame_started = Instant::now();
            let frame = streamer.update(&[view], 1.0 / 60.0).unwrap();
            assert!(frame_started.elapsed() < Duration::from_secs(1), "a frame stalled");
            assert!(frame.error.is_none() && started.elapsed() < LONG, "{:?} {:?}", frame.error, frame.stats);
            warnings.extend(frame.warning.clone());
        }
        for tile in streamer.residency().slots().map(|slot| streamer.tile(slot).unwrap()) {
            assert!(*tile == fresh(&world, tile.grid, tile.id), "{:?} is wrong", tile.id);
        }
        [warnings, self.warnings()].concat()
    }

    /// Those not yet taken, once all writes are over.
    pub fn warnings(&self) -> Vec<String> {
        assert!(self.archive.flush(LONG));
        std::iter::from_fn(|| self.producer.take_warning()).collect()
    }

    /// Streams, and expects one warning that names the file and the cause.
    #[track_caller]
    pub fn assert_warns_once(&self, cause: &str) {
        let (warnings, path) = (self.stream(), self.archive.path().to_str().unwrap());
        assert!(matches!(&warnings[..], [only] if only.contains(cause) && only.contains(path)), "{warnings:?}");
    }

    #[track_caller]
    pub fn assert_streams_quietly(&self) {
        assert_eq!(self.stream(), [""; 0]);
    }
}
