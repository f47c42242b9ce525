//! The rows that `tests/godot/bench_space.gd` measures in real Godot.

use crate::godot::Figures;
use crate::row::Row;
use crate::trial::Trial;
use anyhow::Result;

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    // The voyage finds its own sites in the seed's galaxy.
    let figures = Figures::of(trial, &["--script", "bench_space.gd"], "", [0.0; 2])?;
    Ok(vec![
        figures.time("moon to planet to star, worst Godot frame", "worst_s", 4.0)?,
        figures.time("moon to planet to star, p99 Godot frame", "p99_s", 4.0)?,
    ])
}
