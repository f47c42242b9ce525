//! Measures each row of the speed table. Run it through `cargo xtask bench`.

mod archive;
mod c_api;
mod drainage;
mod draw;
mod edits;
mod features;
mod gdal;
mod geotiff;
mod godot;
mod gpu;
mod kernel;
mod large;
mod matrix;
mod queries;
mod report;
mod row;
mod scatter;
mod space;
mod streaming;
mod trial;
mod universe;
mod workers;

use anyhow::{Result, anyhow, ensure};
use clap::Parser;
use report::{Form, Report};
use row::Row;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;
use trial::Trial;

#[derive(Parser)]
struct Arguments {
    #[arg(long)]
    json: bool,
    /// Print the tables of docs/performance.md
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Draws every site and seed. The default is a new one, which is printed
    #[arg(long)]
    seed: Option<u64>,
    /// Run only the groups whose name contains one of these
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// The command that runs the Godot benchmark
    #[arg(last = true)]
    godot: Vec<String>,
}

type Measure = fn(&mut Trial) -> Result<Vec<Row>>;
type Group = (String, Box<dyn Fn(&mut Trial) -> Result<Vec<Row>>>);

const TARGETS: [(&str, Measure); 19] = [
    ("kernel", kernel::rows),
    ("workers", workers::rows),
    ("streaming", streaming::rows),
    ("drainage", drainage::rows),
    ("queries", queries::rows),
    ("edits", edits::rows),
    ("scatter", scatter::rows),
    ("features", features::rows),
    ("universe", universe::rows),
    ("c_api", c_api::rows),
    ("geotiff", geotiff::rows),
    ("large", large::rows),
    ("archive", archive::rows),
    ("gpu", gpu::rows),
    ("godot", godot::rows),
    ("godot_scatter", godot::scatter_rows),
    ("godot_features", godot::feature_rows),
    ("space", space::rows),
    ("draw", draw::rows),
];

fn groups(only: &[String]) -> Result<Vec<Group>> {
    let mut all: Vec<Group> = TARGETS.into_iter().map(|(name, rows)| (name.into(), Box::new(rows) as _)).collect();
    for task in matrix::TASKS {
        all.push((format!("matrix_{}", task.name), Box::new(|trial| matrix::rows(trial, task))));
    }
    let names: Vec<&str> = all.iter().map(|(name, _)| name.as_str()).collect();
    for part in only {
        let is_known = names.iter().any(|name| name.contains(part));
        ensure!(is_known, "no group's name contains `{part}`. The groups are {}", names.join(", "));
    }
    all.retain(|(name, _)| only.is_empty() || only.iter().any(|part| name.contains(part)));
    Ok(all)
}

fn main() -> Result<()> {
    if let Some(outcome) = large::fly_as_child() {
        return outcome;
    }
    let Arguments { json, markdown, seed, only, godot } = Arguments::parse();
    let form = match (json, markdown) {
        (true, _) => Form::Json,
        (_, true) => Form::Markdown,
        _ => Form::Text,
    };
    let (groups, seed) = (groups(&only)?, seed.unwrap_or_else(|| fastrand::u64(..1_000_000)));
    let t_s = kernel::reference_s();
    let mut report = Report::start(form, t_s, seed);
    for (name, rows) in groups {
        let (start, mut trial) = (Instant::now(), Trial::new(t_s, seed, &name, &godot));
        let outcome = catch_unwind(AssertUnwindSafe(|| rows(&mut trial)));
        report.add(&name, start.elapsed(), outcome.unwrap_or_else(|_| Err(anyhow!("it panicked"))));
    }
    report.finish()
}
