//! Tiles on a real GPU, read back, against one CPU core. A software adapter does not count.

use crate::row::{Row, timed};
use crate::trial::Trial;
use crate::workers::{finest_tiles, make};
use anyhow::{Result, ensure};
use facett::context::ProducerKind;
use facett::produce::Producer;
use facett::tile::Maker;
use facett::{Context, TileId, World};
use std::time::Duration;

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let (world, gpu) = (trial.world("earthlike")?, Context::new(None)?.producer(ProducerKind::Auto)?);
    let [site] = trial.dry_sites(&world)?;
    while gpu.maker(&world) == Maker::Cpu && gpu.is_starting() {
        std::thread::sleep(Duration::from_millis(5));
    }
    let figures = (gpu.maker(&world) != Maker::Cpu).then(|| measure(&*gpu, &world, site)).transpose()?;
    let note = gpu.take_warning().unwrap_or(if figures.is_some() { "" } else { "no real GPU here" }.into());
    Ok(vec![
        Row::at_least("tiles on a GPU, against one core", figures.map(|[ratio, _]| ratio), 10.0, "x").noting(&note),
        Row::at_most("16 tiles on a GPU, read back", figures.map(|[_, sixteen_s]| sixteen_s * 1e3), 2.0, "ms")
            .noting(&note),
    ])
}

fn measure(gpu: &dyn Producer, world: &World, site: [f64; 2]) -> Result<[f64; 2]> {
    let (tiles, one_core) = (finest_tiles(world, site)?, Context::new(Some(1))?);
    let on_gpu = |tiles: &[TileId]| {
        ensure!(!make(gpu, world, tiles)?.contains(&Maker::Cpu), "the GPU gave up: {:?}", gpu.take_warning());
        Ok(())
    };
    let cpu_s = timed(5, || make(&**one_core.pool(), world, &tiles))?;
    Ok([cpu_s / timed(11, || on_gpu(&tiles))?, timed(101, || on_gpu(&tiles[..16]))?])
}
