//! The long form of the two soaks that the test suite runs briefly.

use crate::addon;
use crate::godot::{Godot, OLDEST_FOR_TESTS};
use crate::shell::{cargo, root, run};
use crate::suite::{TIME_LIMIT, logs, run_script};
use anyhow::Result;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

/// A frame in Godot costs far more, so it gets this many times fewer.
const GODOT_DIVISOR: u64 = 50;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Part {
    Core,
    Godot,
}

pub fn run_all(frames: u64, seed: Option<u32>, only: Option<Part>) -> Result<()> {
    let seed = seed.unwrap_or(UNIX_EPOCH.elapsed()?.subsec_nanos()).to_string();
    println!("seed {seed}");
    if only != Some(Part::Godot) {
        let mut test = cargo(&["test", "--quiet", "--test", "soak", "--", "--nocapture", "frames::"]);
        run(test.env("FACETT_SOAK_FRAMES", frames.to_string()).env("FACETT_SOAK_SEED", &seed))?;
    }
    if only != Some(Part::Core) {
        in_godot(frames / GODOT_DIVISOR, &seed)?;
    }
    Ok(())
}

fn in_godot(frames: u64, seed: &str) -> Result<()> {
    let (godot, project) = (Godot::find_at_least(OLDEST_FOR_TESTS)?, root().join("tests/godot"));
    addon::install_in(&project)?;
    eprintln!("Running {frames} frames in Godot; its output goes to {}", logs().join("soak.log").display());
    let (command, limit) = (godot.drawing(&project, "forward_plus")?, TIME_LIMIT + Duration::from_millis(200 * frames));
    print!("{}", run_script("soak", command, Path::new("soak/game.gd"), &["soak", &frames.to_string(), seed], limit)?);
    Ok(())
}
