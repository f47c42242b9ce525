//! How soon an edit shows, what many stamps cost, and what colour adds to the tiles' memory.

use crate::row::{Row, timed};
use crate::streaming::settle;
use crate::trial::{SAMPLE_WORLDS, Trial};
use anyhow::{Result, ensure};
use facett::field::stamps::{Area, MAX_STAMPS, Stamp};
use facett::world::Description;
use facett::{Context, Descent, StreamOptions, Streamer, View, World, query};
use std::path::Path;
use std::time::{Duration, Instant};

const FRAME_S: f64 = 1.0 / 60.0;
/// The sample Earth with every channel, and generated detail down to the finest cells.
const COLOURED: &str = "format = 1
preset = 'earthlike'
elevation = { file = 'earth.tif', detail = true }
colour.file = 'earth_colour.jpg'";

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let (t_s, earthlike) = (trial.t_s, trial.world("earthlike")?);
    let sites: [_; 3] = trial.dry_sites(&earthlike)?;
    let mut frames = 0;
    let pit = |k: usize| {
        let at = [sites[0][0] + (k % 316) as f64 * 1e-3, (sites[0][1] - (k / 316) as f64 * 1e-3).max(-90.0)];
        Stamp::Raise { area: Area::disc(at, 2.0, 2.0), height_m: -1.0 }
    };
    let dug = earthlike.with_stamps((1..MAX_STAMPS).map(pit))?;
    for site in sites {
        frames = frames.max(lay_pad(&earthlike, site)?.0);
    }
    let (dug_frames, _) = lay_pad(&dug, sites[0])?;
    let edit_s = timed(101, || dug.edited([(7, Some(pit(0)))]).map(|edited| edited.changes_since(&dug)))?;

    let (text, path) = (format!("seed = {}\n{COLOURED}", trial.seed), Path::new(SAMPLE_WORLDS).join("coloured.facett"));
    let coloured = World::new(Description::parse(&text, &path)?)?;
    let [site] = trial.dry_sites(&coloured)?;
    let (coloured_frames, bytes) = lay_pad(&coloured, site)?;
    let shown = |name: &str, frames: u32| Row::at_most(name, Some(frames.into()), 3.0, "frames");
    Ok(vec![
        shown("a stamp, until visible", frames),
        shown("a stamp among 100,000, until visible", dug_frames),
        shown("a stamp on a DEM with colour, until visible", coloured_frames),
        Row::time("changing one of 100,000 stamps", Some(edit_s), t_s, 1.0 / 100.0),
        Row::at_most("tile memory at 2 m, with every channel", Some(bytes as f64 / 1e6), 96.0, "MB"),
    ])
}

/// Lays a 20 m pad with a hole in it, under an eye at 2 m. Returns how many frames go by without it,
/// and the tiles' memory.
fn lay_pad(world: &World, site: [f64; 2]) -> Result<(u32, u64)> {
    let view = Descent::new(world, site)?.view_from(2.0);
    let mut streamer = Context::new(None)?.streamer(world, StreamOptions::default())?;
    settle(&mut streamer, view)?;
    let pad = Stamp::Flatten { area: Area::rectangle(site, [20.0; 2], 10.0), height_m: query::height(world, site)? };
    let hole = Stamp::Hole { area: Area::disc(site, 2.0, 0.0) };
    let frames = frames_without(&mut streamer, view, world.edited([(0, Some(pad)), (1, Some(hole))])?)?;
    Ok((frames, streamer.frame().stats.cache_bytes))
}

fn frames_without(streamer: &mut Streamer, view: View, edited: World) -> Result<u32> {
    let (wall, mut frames) = (Instant::now(), 0);
    streamer.set_world(edited.clone());
    while !streamer.update(&[view], FRAME_S)?.world.is(&edited) {
        frames += 1;
        ensure!(frames < 6000, "the stamp never showed: {:?}", streamer.frame().error);
        std::thread::sleep(Duration::from_secs_f64(f64::from(frames) * FRAME_S).saturating_sub(wall.elapsed()));
    }
    Ok(frames)
}
