//! The rows that `tests/godot/bench_space.gd` measures in real Godot.

use crate::godot::run;
use crate::row::Row;
use anyhow::Result;

/// With no command, the rows say that they did not run.
pub fn rows(t_s: f64, command: &[String]) -> Result<Vec<Row>> {
    let figures = run(command, &["--script", "bench_space.gd"], "", [0.0; 2])?;
    Ok(vec![
        Row::time("moon to planet to star, worst Godot frame", figures["worst_s"].as_f64(), t_s, 1.0 / 4.0),
        Row::time("the same, p99", figures["p99_s"].as_f64(), t_s, 1.0 / 4.0),
    ])
}
