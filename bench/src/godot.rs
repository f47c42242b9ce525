//! The rows that the scripts `tests/godot/bench*.gd` measure in real Godot.

use crate::row::Row;
use anyhow::{Context, Result};
use serde_json::Value;
use std::process::Command;

/// With no command, the rows say that they did not run.
pub fn rows(t_s: f64, command: &[String], site: [f64; 2]) -> Result<Vec<Row>> {
    let figures = run(command, &[], "", site)?;
    let figure = |key: &str| figures[key].as_f64();
    let anchors_s = |engine| {
        let script = ["--headless", "--fixed-fps", "60", "--script", "bench_anchors.gd"];
        run(command, &script, engine, site).map(|figures| figures["tick_s"].as_f64())
    };
    Ok(vec![
        Row::time("Godot main thread, still camera", figure("still_s"), t_s, 1.0 / 500.0),
        Row::time("the same, frames back to back", figure("still_warm_s"), t_s, 1.0 / 500.0),
        Row::time("Godot main thread, p99 at 2 km/s", figure("flight_p99_s"), t_s, 1.0 / 10.0),
        Row::time("Godot main thread, worst of a teleport", figure("teleport_worst_s"), t_s, 1.0 / 4.0),
        Row::time("height query, one call from GDScript", figure("height_call_s"), t_s, 1.0 / 500.0),
        Row::at_most("terrain draw calls before shadows", figure("draw_calls"), 8.0, "calls"),
        Row::time("64 anchors at 10 m/s, a tick in Jolt", anchors_s("jolt")?, t_s, 1.0 / 3.0),
        Row::time("the same, in Godot Physics", anchors_s("godot_physics")?, t_s, 1.0 / 3.0),
    ])
}

pub fn scatter_rows(t_s: f64, command: &[String], site: [f64; 2]) -> Result<Vec<Row>> {
    let figures = run(command, &["--script", "bench_scatter.gd"], "", site)?;
    let mut rows = prop_rows("100,000 scattered in view", t_s, &figures);
    rows.push(Row::at_most("the same, draw calls before shadows", figures["draw_calls"].as_f64(), 8.0, "calls"));
    Ok(rows)
}

pub fn feature_rows(t_s: f64, command: &[String], site: [f64; 2]) -> Result<Vec<Row>> {
    let figures = run(command, &["--script", "bench_features.gd"], "", site)?;
    Ok(prop_rows("a million buildings in Godot", t_s, &figures))
}

/// The main thread's targets, for a planet with things on it.
fn prop_rows(scene: &str, t_s: f64, figures: &Value) -> Vec<Row> {
    let rows = [
        ("still", "still_s", 500.0),
        ("turning", "turning_s", 10.0),
        ("p99 at 2 km/s", "flight_p99_s", 10.0),
        ("teleport", "teleport_worst_s", 4.0),
    ];
    rows.map(|(name, key, share)| Row::time(&format!("{scene}, {name}"), figures[key].as_f64(), t_s, 1.0 / share))
        .into()
}

/// The JSON that a script prints after `BENCH `, or null with no command.
///
/// Of two `--script` arguments Godot takes the last. The project picks its physics engine by the feature tag.
pub fn run(command: &[String], more_arguments: &[&str], feature: &str, site: [f64; 2]) -> Result<Value> {
    let Some((program, arguments)) = command.split_first() else { return Ok(Value::Null) };
    let mut godot = Command::new(program);
    godot.args(arguments).args(more_arguments).env("GODOT_EDITOR_CUSTOM_FEATURES", feature);
    let output = godot.arg("--").args(site.map(|degrees| degrees.to_string())).output()?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let figures = printed.lines().find_map(|line| line.strip_prefix("BENCH "));
    Ok(serde_json::from_str(figures.with_context(|| format!("the Godot benchmark failed:\n{printed}"))?)?)
}
