//! A cold start at 2 m, and selection once it is over. Each row is the worst of the sites.

use crate::row::{Row, timed};
use crate::trial::Trial;
use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use facett::select::{Scene, Walk};
use facett::world::Preset;
use facett::{Context, Descent, Frame, Selection, StreamOptions, Streamer, View, query};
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

/// Each preset starts at its own site and at a random one, and `earthlike` at two more.
pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let sites: [_; 3] = trial.dry_sites(&trial.world("earthlike")?)?;
    let mut rows = Vec::new();
    for preset in Preset::ALL {
        let own_site = query::site(&trial.world(preset.name())?)?;
        let is_earth = preset == Preset::Earthlike;
        let sites = [&[own_site][..], if is_earth { &sites } else { &sites[..1] }].concat();
        let all = preset_rows(trial, preset, &sites)?;
        // The rest do not depend on the geology.
        rows.extend(all.into_iter().take(if is_earth { usize::MAX } else { 3 }));
    }
    Ok(rows)
}

fn preset_rows(trial: &Trial, preset: Preset, sites: &[[f64; 2]]) -> Result<Vec<Row>> {
    let (t_s, options, scouted) = (trial.t_s, StreamOptions::default(), trial.world(preset.name())?);
    let mut worst = [0.0; 6];
    for &site in sites {
        let view = Descent::new(&scouted, site)?.view_from(2.0);
        // A new world, so that building its rivers counts.
        let world = &trial.world(preset.name())?;
        let mut streamer = Context::new(None)?.streamer(world, options)?;
        let start = settle(&mut streamer, view)?;

        let (residency, mut walk, mut selection) = (streamer.residency(), Walk::default(), Selection::default());
        let select_s = timed(1001, || {
            let scene =
                Scene::new(residency, &[view], &options.select, world.deepest_level(options.select.grid), usize::MAX);
            walk.for_drawing(residency, &scene);
            selection.fill(residency, &scene, &walk);
            anyhow::Ok(())
        })?;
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
    let named = |what: &str| format!("{}: {what}", preset.name());
    Ok(vec![
        Row::time(&named("cold start at 2 m, CPU"), cpu_s, t_s, 75.0),
        Row::at_most(&named("cold start, until sharp"), frames, 60.0, "frames"),
        Row::at_most(&named("tile memory at 2 m"), megabytes, 96.0, "MB"),
        Row::at_most(&named("cold start, until roots"), frames_to_roots, 3.0, "frames"),
        Row::at_most(&named("cells underfoot"), cell_m, 0.6, "m"),
        Row::time(&named("selection at 2 m"), select_s, t_s, 1.0 / 90.0),
    ])
}
