//! The drainage graph of an Earth-size world, 6 x 256 x 256 nodes, with the sampling of its land.

use crate::row::{Row, median};
use anyhow::{Context, Result};
use facett::{Cancel, OpenOptions, open_world};
use std::time::Instant;

const RUNS: usize = 5;

pub fn row(t_s: f64) -> Result<Row> {
    let (mut times_s, mut note) = (Vec::new(), String::new());
    for _ in 0..RUNS {
        let (earth, start) = (open_world("earthlike", OpenOptions::default())?, Instant::now());
        let drainage = earth.field().drainage(&Cancel::default())?.context("earthlike has no drainage graph")?;
        times_s.push(start.elapsed().as_secs_f64());
        note = format!("{} rivers, {} lakes", drainage.rivers().len(), drainage.lakes().len());
    }
    Ok(Row::time("drainage graph, 6 x 256 x 256 nodes", Some(median(times_s)), t_s, 30.0).noting(note))
}
