//! The drainage graph of an Earth-size world, 6 x 256 x 256 nodes, with the sampling of its land.

use crate::row::{Row, median};
use crate::trial::Trial;
use anyhow::{Context, Result};
use facett::Cancel;
use std::time::Instant;

const RUNS: usize = 5;

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let (mut times_s, mut note) = (Vec::new(), String::new());
    for _ in 0..RUNS {
        let (earth, start) = (trial.world("earthlike")?, Instant::now());
        let drainage = earth.field().drainage(&Cancel::default())?.context("earthlike has no drainage graph")?;
        times_s.push(start.elapsed().as_secs_f64());
        note = format!("{} rivers, {} lakes", drainage.rivers().len(), drainage.lakes().len());
    }
    Ok(vec![Row::time("drainage graph, 6 x 256 x 256 nodes", Some(median(times_s)), trial.t_s, 30.0).noting(note)])
}
