//! A start at 2 m on the real Earth with its tiles in an archive, against one with no archive.

use crate::geotiff::EARTH_FOLDER;
use crate::row::{Row, median};
use crate::streaming::settle;
use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use facett::context::TileSource;
use facett::produce::ArchiveOptions;
use facett::{Context, Descent, OpenOptions, StreamOptions, Streamer, View, open_world, query};
use std::path::Path;

const RUNS: usize = 5;

pub fn row() -> Result<Row> {
    let (earth, folder) = (Path::new(EARTH_FOLDER).join("earth.facett"), tempfile::tempdir()?);
    let world = open_world(&earth, OpenOptions::default())?;
    let view = Descent::new(&world, query::site(&world)?)?.view_from(2.0);
    let archive = Some(ArchiveOptions::at(folder.path().join("tiles.db")));
    let (plain, archived) = (TileSource::default(), TileSource { archive, ..TileSource::default() });

    let (filling_s, _) = start(&earth, view, &archived)?;
    let (mut cold_s, mut warm_s) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        cold_s.push(start(&earth, view, &plain)?.0);
        let (cpu_s, hits) = start(&earth, view, &archived)?;
        ensure!(hits > 0, "the warm start read no tile from its archive");
        warm_s.push(cpu_s);
    }
    let (cold_s, warm_s) = (median(cold_s), median(warm_s));
    let [cold, warm, filling] = [cold_s, warm_s, filling_s].map(|seconds| seconds * 1e3);
    let note = format!("{warm:.0} ms against {cold:.0} ms; {filling:.0} ms while storing");
    Ok(Row::at_least("warm start on a DEM, CPU, against cold", Some(cold_s / warm_s), 3.0, "x").noting(note))
}

/// The CPU time from opening the world until everything is closed again, and the archive's hits.
fn start(world: &Path, view: View, source: &TileSource) -> Result<(f64, u64)> {
    let cpu = ProcessTime::now();
    let world = open_world(world, OpenOptions::default())?;
    let mut streamer = Streamer::new(world, Context::new(None)?.tile_source(source)?, StreamOptions::default())?;
    settle(&mut streamer, view)?;
    let hits = streamer.frame().stats.archive.hits;
    drop(streamer);
    Ok((cpu.elapsed().as_secs_f64(), hits))
}
