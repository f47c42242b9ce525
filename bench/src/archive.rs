//! A start at 2 m on the real Earth with its tiles in an archive, against one with no archive.

use crate::row::{Row, median};
use crate::streaming::settle;
use crate::trial::{SAMPLE_WORLDS, Trial};
use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use facett::context::TileSource;
use facett::produce::ArchiveOptions;
use facett::{Context, Descent, StreamOptions, Streamer, View};
use std::path::Path;

const RUNS: usize = 3;

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let (earth, folder) = (Path::new(SAMPLE_WORLDS).join("earth.facett"), tempfile::tempdir()?);
    let world = trial.world(&earth)?;
    let [site] = trial.dry_sites(&world)?;
    let view = Descent::new(&world, site)?.view_from(2.0);
    let archive = Some(ArchiveOptions::at(folder.path().join("tiles.db")));
    let (plain, archived) = (TileSource::default(), TileSource { archive, ..TileSource::default() });

    let (filling_s, _) = start(trial, &earth, view, &archived)?;
    let (mut cold_s, mut warm_s) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        cold_s.push(start(trial, &earth, view, &plain)?.0);
        let (cpu_s, hits) = start(trial, &earth, view, &archived)?;
        ensure!(hits > 0, "the warm start read no tile from its archive");
        warm_s.push(cpu_s);
    }
    let (cold_s, warm_s) = (median(cold_s), median(warm_s));
    let [cold, warm, filling] = [cold_s, warm_s, filling_s].map(|seconds| seconds * 1e3);
    let note = format!("{warm:.0} ms against {cold:.0} ms; {filling:.0} ms while storing");
    Ok(vec![Row::at_least("warm start on a DEM, CPU, against cold", Some(cold_s / warm_s), 3.0, "x").noting(note)])
}

/// The CPU time from opening the world until everything is closed again, and the archive's hits.
fn start(trial: &Trial, world: &Path, view: View, source: &TileSource) -> Result<(f64, u64)> {
    let cpu = ProcessTime::now();
    let world = trial.world(world)?;
    let mut streamer = Streamer::new(world, Context::new(None)?.tile_source(source)?, StreamOptions::default())?;
    settle(&mut streamer, view)?;
    let hits = streamer.frame().stats.archive.hits;
    drop(streamer);
    Ok((cpu.elapsed().as_secs_f64(), hits))
}
