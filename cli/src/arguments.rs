//! The arguments that every command takes, and what they open.

use crate::file_settings::FileSettings;
use crate::{output, overviews};
use anyhow::{Context as _, Result, bail};
use clap::Args;
use facett::{Cancel, Context, Opener, World};
use std::path::PathBuf;

/// The most that a `Context` accepts.
const MAX_THREADS: u16 = 256;

#[derive(Args)]
pub struct WorldArgument {
    /// A preset (such as earthlike or moonlike), a body's address (such as g42:home:3), a .facett world file, an elevation file or a
    /// folder of tiles
    #[arg(value_name = "WORLD")]
    pub source: PathBuf,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Shared {
    /// Reseed the generated ground, or choose the galaxy that `systems` lists
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Worker threads [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS.into()))]
    threads: Option<u16>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    #[command(flatten)]
    pub file: FileSettings,
}

/// What a command works with.
pub struct Setup {
    pub world: World,
    pub context: Context,
    pub json: bool,
}

impl Setup {
    /// Opens the world for `command`. Its notices follow the result, so that a failure is one line.
    pub fn run(world: &WorldArgument, shared: &Shared, command: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let source = world.source.display();
        let opener = Opener { seed: shared.seed, raster: shared.file.options(), ..Opener::default() };
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS.into()));
        let context = Context::new(Some(shared.threads.map_or_else(cores, usize::from)))?;
        let world = context.pool().install(|| opener.open(&world.source, |_| {}))?;
        let setup = Self { world, context, json: shared.json };
        let world = &setup.world;
        let result = overviews::shown_during(world, || command(&setup));
        if result.as_ref().is_err_and(|error| !error.is::<output::ReaderLeft>()) {
            return result;
        }
        for notice in world.notices() {
            let is_about_world = Some(&notice) == world.notice().as_ref();
            output::tell(if is_about_world { format!("note: {source}: {notice}") } else { format!("note: {notice}") });
        }
        if shared.seed.is_some() && !world.is_generated() {
            output::tell(format_args!("note: {source} has no generated ground, so --seed changes nothing"));
        }
        result
    }

    /// For a command that looks at the whole world: every worker shares the work, where a first sample would not.
    pub fn build_overviews(&self) -> Result<()> {
        Ok(self.in_pool(|| self.world.build_overviews(&Cancel::default()))?)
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

/// West, south, east and north.
pub fn four_edges(text: &str) -> Result<[f64; 4]> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| finite_number(number).ok()).collect();
    let edges = numbers.and_then(|numbers| numbers.try_into().ok());
    edges.context("expected west, south, east and north with commas between them, such as -122.3,46.1,-122.1,46.3")
}

/// `WxH`, with neither side zero.
pub fn pixel_size(text: &str) -> Result<[u32; 2]> {
    match text.split_once(['x', 'X', '×']).map(|(width, height)| [width, height].map(|side| side.trim().parse())) {
        Some([Ok(width @ 1..), Ok(height @ 1..)]) => Ok([width, height]),
        _ => bail!("expected a width and a height of at least 1 pixel, such as 1600x900"),
    }
}
