//! Tiles from a GeoTIFF against GDAL's cubic warp of the same windows, each from a freshly opened file.

use crate::row::{Row, timed};
use anyhow::{Context, Result, ensure};
use facett::tile::Tile;
use facett::{Cancel, Grid, OpenOptions, TileId, open_world};
use std::path::Path;
use std::process::Command;

pub const EARTH_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/worlds");

/// A tile of the region has a sample a pixel at the first level, and eight at the second.
const LEVELS: [u8; 2] = [5, 8];
const TILES_A_SIDE: u32 = 32;

pub fn row() -> Result<Row> {
    let folder = tempfile::tempdir()?;
    let region = folder.path().join("region.tif");
    let row = |ratio| Row::at_least("tiles from a GeoTIFF, against GDAL", ratio, 2.0, "x");
    let Some(python) = ["python3", "/usr/bin/python3"].into_iter().find(|python| has_gdal(python)) else {
        return Ok(row(None).noting("needs GDAL's Python module (Debian: python3-gdal)"));
    };
    let gdal_s = time_gdal(python, &region)?;
    let make_tiles = || -> facett::Result<()> {
        let world = open_world(&region, OpenOptions::default())?;
        for (level, k) in LEVELS.into_iter().flat_map(|level| (0..TILES_A_SIDE.pow(2)).map(move |k| (level, k))) {
            let id = TileId { level, x: k % TILES_A_SIDE, y: k / TILES_A_SIDE, face: world.shape().faces().start };
            std::hint::black_box(Tile::generate(&world, Grid::default(), id, &Cancel::default())?);
        }
        Ok(())
    };
    make_tiles()?;
    let ours_s = timed(3, make_tiles);
    Ok(row(Some(gdal_s / ours_s)).noting(format!("{:.0} ms against {:.0} ms", ours_s * 1e3, gdal_s * 1e3)))
}

fn has_gdal(python: &str) -> bool {
    Command::new(python).args(["-c", "from osgeo import gdal"]).output().is_ok_and(|output| output.status.success())
}

/// Also cuts the region that both sides read.
fn time_gdal(python: &str, region: &Path) -> Result<f64> {
    let mut command = Command::new(python);
    command.args(["-c", include_str!("../gdal_warp.py")]).arg(Path::new(EARTH_FOLDER).join("earth.tif")).arg(region);
    let output = command.arg(TILES_A_SIDE.to_string()).args(LEVELS.map(|level| level.to_string())).output()?;
    ensure!(output.status.success(), "the GDAL script failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout)?.trim().parse().context("the GDAL script printed no time")
}
