//! The arguments that every command takes, and what they open.

use anyhow::{Context as _, Result, bail};
use clap::Args;
use facett::{Context, OpenOptions, World, open_world};
use std::path::PathBuf;

/// The most that a `Context` accepts.
const MAX_THREADS: u16 = 256;

#[derive(Args)]
pub struct WorldArgument {
    /// A preset (such as earthlike or moonlike), a .facett world file or an elevation file
    #[arg(value_name = "WORLD")]
    source: PathBuf,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Shared {
    /// Reseed the generated ground
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// The heights, in metres, of the two ends of a heightmap's scale [default: 0,512]
    #[arg(long, global = true, value_name = "MIN,MAX", allow_hyphen_values = true, value_parser = number_pair)]
    height_range: Option<[f64; 2]>,
    /// The metres between a heightmap's pixels [default: 1]
    #[arg(long, global = true, value_name = "M", allow_negative_numbers = true)]
    spacing: Option<f64>,
    /// Worker threads [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS.into()))]
    threads: Option<u16>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
}

/// What a command works with.
pub struct Setup {
    pub world: World,
    pub context: Context,
    pub json: bool,
}

impl Setup {
    pub fn open(world: &WorldArgument, shared: &Shared) -> Result<Self> {
        let options = OpenOptions { seed: shared.seed, height_range_m: shared.height_range, spacing_m: shared.spacing };
        let source = world.source.display();
        let world = open_world(&world.source, options)?;
        if let Some(notice) = world.notice() {
            crate::output::tell(format_args!("note: {source}: {notice}"));
        }
        if shared.seed.is_some() && !world.is_generated() {
            crate::output::tell(format_args!("note: {source} has no generated ground, so --seed changes nothing"));
        }
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS.into()));
        let context = Context::new(Some(shared.threads.map_or_else(cores, usize::from)))?;
        Ok(Self { world, context, json: shared.json })
    }

    /// Runs `work` so that its parallel iterators use the workers.
    pub fn in_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.context.pool().install(work)
    }
}

pub fn finite_number(text: &str) -> Result<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).context("expected a number, such as -12.5")
}

pub fn number_pair(text: &str) -> Result<[f64; 2]> {
    match text.split_once(',').map(|(first, second)| [first, second].map(finite_number)) {
        Some([Ok(first), Ok(second)]) => Ok([first, second]),
        _ => bail!("expected two numbers with a comma between them, such as -122.2,46.2"),
    }
}

/// `WxH`, with neither side zero.
pub fn pixel_size(text: &str) -> Result<[u32; 2]> {
    match text.split_once(['x', 'X', '×']).map(|(width, height)| [width, height].map(|side| side.trim().parse())) {
        Some([Ok(width @ 1..), Ok(height @ 1..)]) => Ok([width, height]),
        _ => bail!("expected a width and a height of at least 1 pixel, such as 1600x900"),
    }
}
