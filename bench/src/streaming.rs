//! A cold start at 2 m, and selection once it is over. Each row is the worst of the sites.

use crate::row::{Row, timed};
use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use facett::select::{Scene, Walk};
use facett::{Context, Descent, Frame, Selection, StreamOptions, Streamer, View, World};
use std::time::{Duration, Instant};

const FRAME_S: f64 = 1.0 / 60.0;

pub struct Start {
    pub cpu_s: f64,
    pub frames: u32,
    pub frames_to_roots: u32,
}

/// Runs 60 frames a second until the view has settled.
pub fn settle(streamer: &mut Streamer, view: View) -> Result<Start> {
    let (cpu, wall) = (ProcessTime::now(), Instant::now());
    let (mut frames, mut frames_to_roots) = (0, 1);
    loop {
        frames += 1;
        let Frame { selection, stats, error, .. } = streamer.update(&[view], FRAME_S)?;
        ensure!(error.is_none() && frames < 6000, "the view did not settle: {error:?}");
        frames_to_roots += u32::from(selection.patches.is_empty());
        if stats.is_settled {
            return Ok(Start { cpu_s: cpu.elapsed().as_secs_f64(), frames, frames_to_roots });
        }
        std::thread::sleep(Duration::from_secs_f64(f64::from(frames) * FRAME_S).saturating_sub(wall.elapsed()));
    }
}

pub fn rows(t_s: f64, world: &World, sites: &[[f64; 2]]) -> Result<Vec<Row>> {
    let options = StreamOptions::default();
    let mut worst = [0.0; 6];
    for &site in sites {
        let view = Descent::new(world, site)?.view_from(2.0);
        let mut streamer = Context::new(None)?.streamer(world, options)?;
        let start = settle(&mut streamer, view)?;

        let (residency, mut walk, mut selection) = (streamer.residency(), Walk::default(), Selection::default());
        let select_s = timed(1001, || {
            let scene =
                Scene::new(residency, &[view], &options.select, world.deepest_level(options.select.grid), usize::MAX);
            walk.for_drawing(residency, &scene);
            selection.fill(residency, &scene, &walk);
        });
        ensure!(selection == streamer.frame().selection, "the timed selection is not the streamer's");
        let megabytes = streamer.frame().stats.cache_bytes as f64 / 1e6;
        let figures = [
            start.cpu_s,
            start.frames.into(),
            start.frames_to_roots.into(),
            selection.stats.finest_cell_m,
            select_s,
            megabytes,
        ];
        worst.iter_mut().zip(figures).for_each(|(worst, figure)| *worst = figure.max(*worst));
    }
    let [cpu_s, frames, frames_to_roots, cell_m, select_s, megabytes] = worst.map(Some);
    Ok(vec![
        Row::time("cold start at 2 m, CPU", cpu_s, t_s, 37.0),
        Row::at_most("cold start at 2 m, until sharp", frames, 60.0, "frames"),
        Row::at_most("cold start at 2 m, until roots are drawn", frames_to_roots, 3.0, "frames"),
        Row::at_most("cold start at 2 m, cells underfoot", cell_m, 0.6, "m"),
        Row::time("selection at 2 m", select_s, t_s, 1.0 / 90.0),
        Row::at_most("resident tile memory at 2 m", megabytes, 96.0, "MB"),
    ])
}
