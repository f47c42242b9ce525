//! The tasks through the `facett` command. A time is the whole process's, with one worker.

use super::Sample;
use super::inputs::Job;
use crate::row::clocked;
use crate::trial::{built, output};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use std::process::Command;

type Reader = fn(&str) -> Result<f64>;

pub fn run(task: &str, job: &Job) -> Result<Sample> {
    let mut facett = Command::new(built(format!("facett{}", std::env::consts::EXE_SUFFIX))?);
    let read = arguments(facett.env_remove("FACETT_CACHE"), task, job)?;
    let (time, printed) = clocked(|| output(facett.args(["--threads", "1"])));
    Ok(Sample { seconds: time.as_secs_f64(), answer: read(&printed?)? })
}

/// Adds the task's arguments, and returns what reads its answer.
fn arguments(facett: &mut Command, task: &str, job: &Job) -> Result<Reader> {
    let (world, size) = (&job.world, job.size.to_string());
    Ok(match task {
        "mosaic" | "heights" | "file_heights" | "surfaces" | "stamp_file" => {
            let world = if task == "stamp_file" { &job.file("stamped.facett") } else { world };
            facett.arg("height").arg(world).arg("--points").arg(job.file("places.csv"));
            facett.args((task == "surfaces").then_some("--water"));
            |table| {
                table.lines().skip(1).map(|line| Ok(line.split(',').nth(2).unwrap_or("").parse::<f64>()?.abs())).sum()
            }
        }
        "descent" | "archive" => {
            let [width, height] = job.viewport_px();
            facett.arg("descend").arg(world).args(["--json", "--size", &format!("{width}x{height}")]);
            if task == "descent" {
                return Ok(|json| number(json, "/patches"));
            }
            facett.arg("--cache").arg(job.file("tiles.db"));
            |json| {
                ensure!(number(json, "/archive_hits")? > 0.0, "no tile came from the archive");
                number(json, "/patches")
            }
        }
        "rocks" => {
            facett.arg("scatter").arg(world).args(["--radius", &size]);
            |table| Ok(table.lines().skip(1).count() as f64)
        }
        "geojson" | "osm" => {
            facett.arg("info").arg(job.file(&format!("town.{task}"))).arg("--json");
            |json| number(json, "/buildings")
        }
        "systems" => {
            facett.args(["systems", "--json", "--seed", &job.seed.to_string(), "--radius", &size]);
            |json| Ok(json.matches("\"solid\":").count() as f64)
        }
        "export" => {
            let (region, side) = (job.region().map(|edge| edge.to_string()).join(","), job.size.sqrt().round());
            facett.arg("export").arg(world).args(["--json", "--region", &region, "--size", &format!("{side}x{side}")]);
            facett.arg("-o").arg(job.file("cli.tif"));
            |json| Ok(number(json, "/height_range_m/1")? - number(json, "/height_range_m/0")?)
        }
        "map" => {
            let height = (job.size / 2.0).sqrt().round();
            facett.arg("map").arg(world).args(["--json", "--size", &format!("{}x{height}", 2.0 * height)]);
            facett.arg("-o").arg(job.file("cli.png"));
            |json| Ok(number(json, "/width")? * number(json, "/height")?)
        }
        _ => bail!("there is no task {task}"),
    })
}

fn number(json: &str, pointer: &str) -> Result<f64> {
    let json: Value = serde_json::from_str(json)?;
    json.pointer(pointer).and_then(Value::as_f64).with_context(|| format!("the command gave no {pointer}"))
}
