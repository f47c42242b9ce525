//! The rows that the scripts `tests/godot/bench*.gd` measure in real Godot.

use crate::row::Row;
use crate::trial::Trial;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::process::Command;

pub const NEEDED: &str = "needs Godot";
/// Godot carries on after each of these.
const FAULTS: [&str; 4] = ["SCRIPT ERROR", "SHADER ERROR", "ERROR: facett", "[panic"];

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let site = site(trial)?;
    let figures = Figures::of(trial, &[], "", site)?;
    let anchors = |engine: &str, feature| {
        let script = ["--headless", "--fixed-fps", "60", "--script", "bench_anchors.gd"];
        let name = format!("64 anchors at 10 m/s, a tick in {engine}");
        Figures::of(trial, &script, feature, site)?.time(&name, "tick_s", 3.0)
    };
    Ok(vec![
        figures.time("Godot main thread, still camera", "still_s", 500.0)?,
        figures.time("Godot main thread, still, frames back to back", "still_warm_s", 500.0)?,
        figures.time("Godot main thread, p99 at 2 km/s", "flight_p99_s", 10.0)?,
        figures.time("Godot main thread, worst of a teleport", "teleport_worst_s", 4.0)?,
        figures.time("height query, one call from GDScript", "height_call_s", 500.0)?,
        figures.at_most("terrain draw calls before shadows", "draw_calls", 8.0, "calls")?,
        anchors("Jolt", "jolt")?,
        anchors("Godot Physics", "godot_physics")?,
    ])
}

pub fn scatter_rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let (site, scene) = (site(trial)?, "100,000 scattered in Godot");
    let figures = Figures::of(trial, &["--script", "bench_scatter.gd"], "", site)?;
    let mut rows = prop_rows(scene, &figures)?;
    rows.push(figures.at_most(&format!("{scene}, draw calls before shadows"), "draw_calls", 8.0, "calls")?);
    Ok(rows)
}

pub fn feature_rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let site = site(trial)?;
    prop_rows("a million buildings in Godot", &Figures::of(trial, &["--script", "bench_features.gd"], "", site)?)
}

/// The main thread's targets, for a planet with things on it.
fn prop_rows(scene: &str, figures: &Figures) -> Result<Vec<Row>> {
    let rows = [
        ("still", "still_s", 500.0),
        ("turning", "turning_s", 10.0),
        ("p99 at 2 km/s", "flight_p99_s", 10.0),
        ("teleport", "teleport_worst_s", 4.0),
    ];
    rows.into_iter().map(|(name, key, share)| figures.time(&format!("{scene}, {name}"), key, share)).collect()
}

/// Dry, and far enough from the pole to fly north from.
pub fn site(trial: &mut Trial) -> Result<[f64; 2]> {
    let earth = trial.world("earthlike")?;
    loop {
        if let [site @ [_, ..89.0]] = trial.dry_sites(&earth)? {
            return Ok(site);
        }
    }
}

/// `None` if there is no Godot. Of two `--script` arguments it takes the last.
pub fn command(trial: &Trial, more_arguments: &[&str]) -> Option<Command> {
    let (program, arguments) = trial.godot.split_first()?;
    let mut command = Command::new(program);
    command.args(arguments).args(more_arguments);
    Some(command)
}

pub fn is_fault(line: &str) -> bool {
    FAULTS.iter().any(|fault| line.contains(fault))
}

/// The JSON that a script prints after `BENCH `. With no Godot there is none, and the rows say so.
pub struct Figures {
    json: Option<Value>,
    t_s: f64,
}

impl Figures {
    /// The project picks its physics engine by the `feature` tag.
    pub fn of(trial: &Trial, arguments: &[&str], feature: &str, [lon, lat]: [f64; 2]) -> Result<Self> {
        let run = |mut godot: Command| {
            godot.env("GODOT_EDITOR_CUSTOM_FEATURES", feature).arg("--");
            let output = godot.args([lon.to_string(), lat.to_string(), trial.seed.to_string()]).output()?;
            let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            let json = printed.lines().find_map(|line| line.strip_prefix("BENCH ")).unwrap_or("{}");
            ensure!(output.status.success() && json != "{}" && !is_fault(&printed), "Godot failed:\n{printed}");
            Ok(serde_json::from_str(json)?)
        };
        Ok(Self { json: command(trial, arguments).map(run).transpose()?, t_s: trial.t_s })
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let number = |json: &Value| json[key].as_f64().with_context(|| format!("Godot gave no `{key}`: {json}"));
        self.json.as_ref().map(number).transpose()
    }

    pub fn text(&self, key: &str) -> &str {
        self.json.as_ref().and_then(|json| json[key].as_str()).unwrap_or_default()
    }

    /// Against a target of T over `share`.
    pub fn time(&self, name: &str, key: &str, share: f64) -> Result<Row> {
        Ok(Row::time(name, self.number(key)?, self.t_s, 1.0 / share).or_because(NEEDED))
    }

    pub fn at_most(&self, name: &str, key: &str, target: f64, unit: &'static str) -> Result<Row> {
        Ok(Row::at_most(name, self.number(key)?, target, unit).or_because(NEEDED))
    }
}
