//! Tiles from a GeoTIFF against GDAL's cubic warp of the same windows, each from a freshly opened file.

use crate::gdal;
use crate::row::{Row, median, timed};
use crate::trial::{SAMPLE_WORLDS, Trial, output};
use anyhow::{Context, Result};
use facett::tile::Tile;
use facett::world::Preset;
use facett::{Cancel, Grid, Opener, TileId, World};
use std::io::{Seek, Write};
use std::path::Path;

const ROUNDS: usize = 3;
const TILES_A_SIDE: u32 = 24;
/// The sample Earth has this many pixels more than a region, across and down.
const SPARE_PIXELS: [u32; 2] = [2271, 112];
const WGS_84: u32 = 4326;

struct Case {
    name: &'static str,
    epsg: u32,
    /// West, north and the pixel, in the system's units.
    grid: [f64; 3],
    is_on_a_planet: bool,
    /// Tiles have about a sample a pixel at the first, and eight at the second.
    levels: [u8; 2],
}

/// The last lies at longitude and latitude 0, where the cube's tiles are windows in degrees.
const CASES: [Case; 3] = [
    Case { name: "geographic", epsg: WGS_84, grid: [7.0, 1.0, 0.001], is_on_a_planet: false, levels: [5, 8] },
    Case { name: "projected", epsg: 32632, grid: [4e5, 5.2e6, 30.0], is_on_a_planet: false, levels: [5, 8] },
    Case {
        name: "projected, on a planet",
        epsg: 32631,
        grid: [1.64e5, 7e4, 37.0],
        is_on_a_planet: true,
        levels: [12, 15],
    },
];

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let corner = SPARE_PIXELS.map(|spare| trial.dice.u32(..=spare));
    let row = |case: &Case| {
        let name = format!("tiles against GDAL: {}", case.name);
        Ok(Row::race(&name, gdal::NAME, case.race(corner)?).or_because(gdal::NEEDED))
    };
    CASES.iter().map(row).collect()
}

impl Case {
    /// Our median time and GDAL's, if there is GDAL. The region starts at this `corner` of the sample Earth.
    fn race(&self, corner: [u32; 2]) -> Result<Option<[f64; 2]>> {
        let (Some(mut warp), folder) = (gdal::script("gdal_warp.py"), tempfile::tempdir()?) else { return Ok(None) };
        let region = folder.path().join("region.tif");
        warp.arg(Path::new(SAMPLE_WORLDS).join("earth.tif")).args(corner.map(|pixel| pixel.to_string())).arg(&region);
        warp.arg(self.epsg.to_string()).args(self.grid.map(|number| number.to_string()));
        warp.arg(if self.is_on_a_planet { WGS_84 } else { self.epsg }.to_string());
        let mut run_gdal = |windows: &str| -> Result<f64> {
            let mut input = tempfile::tempfile()?;
            input.write_all(windows.as_bytes()).and_then(|()| input.rewind())?;
            output(warp.stdin(input))?.trim().parse().context("the GDAL script printed no time")
        };
        // The first run writes the region that both sides read.
        run_gdal("")?;
        let open = || {
            Opener::default().open(&region, |world| {
                (world.preset, world.over_preset) =
                    (self.is_on_a_planet.then_some(Preset::Icy), Some(self.is_on_a_planet));
            })
        };
        let world = open()?;
        let tiles = self.tiles(&world);
        let windows: String = tiles.iter().map(|&tile| self.window(&world, tile)).collect();
        let gdal_s = median((0..ROUNDS).map(|_| run_gdal(&windows)).collect::<Result<_>>()?);
        drop(world);

        let make_tiles = || -> facett::Result<()> {
            let (world, cancel) = (open()?, Cancel::default());
            tiles.iter().try_for_each(|&id| {
                Tile::generate(&world, Grid::default(), id, &cancel).map(std::hint::black_box).map(drop)
            })
        };
        make_tiles()?;
        Ok(Some([timed(ROUNDS, make_tiles)?, gdal_s]))
    }

    fn tiles(&self, world: &World) -> Vec<TileId> {
        let square = |level: u8| {
            let first = if self.is_on_a_planet { 1 << (level - 1) } else { 0 };
            let face = world.shape().faces().start;
            (0..TILES_A_SIDE.pow(2)).map(move |k| TileId {
                level,
                face,
                x: first + k % TILES_A_SIDE,
                y: first + k / TILES_A_SIDE,
            })
        };
        self.levels.into_iter().flat_map(square).collect()
    }

    fn window(&self, world: &World, tile: TileId) -> String {
        let [[west, south], [east, north]] = [0, 1].map(|corner| {
            let place =
                world.shape().map_of_foot(&world.shape().foot_of_lattice(tile.lattice_point(corner, corner, 1)));
            world.raster().filter(|_| !self.is_on_a_planet).map_or(place, |raster| raster.own_of_map(place))
        });
        format!("{west} {south} {east} {north}\n")
    }
}
