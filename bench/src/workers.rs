//! Tiles from two workers, against one.

use crate::row::{Row, duration, median, timed};
use crate::trial::Trial;
use anyhow::Result;
use facett::produce::{Job, Producer};
use facett::tile::Maker;
use facett::{Cancel, Context, Grid, TileId, World};

const ROUNDS: usize = 7;

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let row = |gain| Row::at_least("tiles from two workers, against one", gain, 1.8, "x");
    if std::thread::available_parallelism()?.get() < 2 {
        return Ok(vec![row(None).noting("needs two cores")]);
    }
    let earth = trial.world("earthlike")?;
    let [site] = trial.dry_sites(&earth)?;
    let (tiles, contexts) = (finest_tiles(&earth, site)?, [Context::new(Some(1))?, Context::new(Some(2))?]);
    let time_s = |context: &Context| timed(1, || make(&**context.pool(), &earth, &tiles));
    let rounds = (0..ROUNDS).map(|_| Ok([time_s(&contexts[0])?, time_s(&contexts[1])?]));
    let rounds = rounds.collect::<Result<Vec<_>>>()?;
    let [one_s, two_s] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side]).collect()));
    let note = format!("{} tiles in {} and {}", tiles.len(), duration(two_s), duration(one_s));
    Ok(vec![row(Some(one_s / two_s)).noting(note)])
}

/// 16 by 16 of them, round a site.
pub fn finest_tiles(world: &World, site: [f64; 2]) -> Result<Vec<TileId>> {
    let shape = world.shape();
    let point = shape.lattice_of_foot(&shape.foot_of_map(site)?).round().as_ivec3();
    let first = shape.tile_at(point, world.deepest_level(Grid::default()));
    Ok((0..256).map(|k| TileId { x: first.x ^ (k & 15), y: first.y ^ (k >> 4), ..first }).collect())
}

/// Asks for the tiles as a streamer does, and says what made each.
pub fn make(producer: &dyn Producer, world: &World, tiles: &[TileId]) -> Result<Vec<Maker>> {
    let (sender, made) = std::sync::mpsc::channel();
    for (&id, sender) in tiles.iter().zip(std::iter::repeat_n(sender, tiles.len())) {
        let reply = move |tile| drop(sender.send(tile));
        producer.submit(Job::new(world.clone(), Grid::default(), id, Cancel::default(), reply));
    }
    made.iter().map(|tile: facett::Result<facett::tile::Tile>| Ok(tile?.maker)).collect()
}
