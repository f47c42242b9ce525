//! Tiles on a real GPU, read back, against one CPU core. A software adapter does not count.

use crate::row::{Row, timed};
use anyhow::{Result, ensure};
use facett::context::ProducerKind;
use facett::produce::{Job, Producer};
use facett::tile::{Maker, Tile};
use facett::{Cancel, Context, Grid, TileId, World};
use std::time::Duration;

pub fn rows(world: &World, site: [f64; 2]) -> Result<Vec<Row>> {
    let gpu = Context::new(None)?.producer(ProducerKind::Auto)?;
    while gpu.maker(world) == Maker::Cpu && gpu.is_starting() {
        std::thread::sleep(Duration::from_millis(5));
    }
    let figures = (gpu.maker(world) != Maker::Cpu).then(|| measure(&*gpu, world, site)).transpose()?;
    let note = gpu.take_warning().unwrap_or(if figures.is_some() { "" } else { "no real GPU here" }.into());
    Ok(vec![
        Row::at_least("tiles on a GPU, against one core", figures.map(|[ratio, _]| ratio), 10.0, "x").noting(&note),
        Row::at_most("16 tiles on a GPU, read back", figures.map(|[_, sixteen_s]| sixteen_s * 1e3), 2.0, "ms")
            .noting(&note),
    ])
}

fn measure(gpu: &dyn Producer, world: &World, site: [f64; 2]) -> Result<[f64; 2]> {
    let (shape, grid) = (world.shape(), Grid::default());
    let point = shape.lattice_of_foot(&shape.foot_of_map(site)?).round().as_ivec3();
    let first = shape.tile_at(point, world.deepest_level(grid));
    let ids: Vec<TileId> = (0..256).map(|k| TileId { x: first.x ^ (k & 15), y: first.y ^ (k >> 4), ..first }).collect();
    let on_gpu = |ids: &[TileId]| {
        let (sender, tiles) = std::sync::mpsc::channel();
        for (&id, sender) in ids.iter().zip(std::iter::repeat_n(sender, ids.len())) {
            gpu.submit(Job::new(world.clone(), grid, id, Cancel::default(), move |tile| drop(sender.send(tile))));
        }
        tiles.iter().all(|tile| tile.is_ok_and(|tile| tile.maker != Maker::Cpu))
    };
    let cpu_s =
        timed(5, || ids.iter().map(|&id| Tile::generate(world, grid, id, &Cancel::default())).collect::<Vec<_>>());
    let figures = [cpu_s / timed(11, || on_gpu(&ids)), timed(101, || on_gpu(&ids[..16]))];
    ensure!(on_gpu(&ids), "the GPU gave up: {:?}", gpu.take_warning());
    Ok(figures)
}
