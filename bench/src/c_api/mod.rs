//! The same work through the shared library and through the crate, and a patch's vertex buffer.

mod library;

use crate::row::{Row, duration, median, timed};
use crate::streaming::settle;
use crate::trial::Trial;
use anyhow::{Result, ensure};
use facett::tile::PatchMesh;
use facett::{Context, Descent, SelectOptions, StreamOptions, View, query};
use library::{Earth, Frame, Patch};
use std::time::Duration;

const ROUNDS: usize = 401;
const FRAME_S: f64 = 1.0 / 60.0;

/// The two take turns, and turns to go first, so that they meet the same machine. Each gives a number that
/// stands for its answer.
fn compared(
    name: &str,
    mut c: impl FnMut(usize) -> Result<f64>,
    mut rust: impl FnMut(usize) -> Result<f64>,
) -> Result<Row> {
    let (mut ratios, mut rust_times_s) = (Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        let (mut times_s, mut answers) = ([0.0; 2], [0.0; 2]);
        for side in [round / 2 % 2, 1 - round / 2 % 2] {
            let work: &mut dyn FnMut(usize) -> Result<f64> = if side == 0 { &mut c } else { &mut rust };
            times_s[side] = timed(1, || work(round).map(|answer| answers[side] = answer))?;
        }
        ensure!(answers[0] == answers[1] && answers[0] != 0.0, "{name}: C and Rust answer {answers:?}");
        ratios.push(times_s[0] / times_s[1]);
        rust_times_s.push(times_s[1]);
    }
    let row = Row::at_most(&format!("C over Rust: {name}"), Some(100.0 * (median(ratios) - 1.0)), 5.0, "%");
    Ok(row.noting(format!("of {}", duration(median(rust_times_s)))))
}

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let (c, world, context) = (Earth::open(trial.seed)?, trial.world("earthlike")?, Context::new(None)?);
    let [site] = trial.dry_sites(&world)?;
    let standing = Descent::new(&world, site)?.view_from(2.0);
    // Far enough apart that every update selects.
    let views = [0.0, 0.01].map(|up_m| View::new(standing.eye + standing.up * up_m, standing.forward, standing.up));
    let c_views = [c.view(&views[0])?, c.view(&views[1])?];

    let (mut selector, options) = (context.selector(&world), SelectOptions::default());
    let mut patches = vec![Patch::default(); options.patch_budget as usize];
    let select = compared(
        "select at 2 m",
        |_| Ok(c.select(&c_views[0], &mut patches)? as f64),
        |_| Ok(selector.select(&views[..1], &options)?.patches.len() as f64),
    )?;

    let mut streamer = context.streamer(&world, StreamOptions::default())?;
    settle(&mut streamer, views[1])?;
    while let frame @ Frame { is_settled: 0, .. } = c.update(&c_views[1], FRAME_S)? {
        ensure!(frame.tile_status == 0, "a tile could not be made");
        std::thread::sleep(Duration::from_secs_f64(FRAME_S));
    }
    let update = compared(
        "update, moving at 2 m",
        |round| Ok(c.update(&c_views[round % 2], FRAME_S)?.has_selected.into()),
        |round| Ok(streamer.update(&[views[round % 2]], FRAME_S)?.stats.has_selected.into()),
    )?;

    let places: Vec<_> = (0..256).map(|_| trial.place()).collect();
    let mut heights_m = vec![0.0; places.len()];
    let heights = compared(
        "256 heights",
        |_| c.heights(&places, &mut heights_m).map(|()| heights_m.iter().sum()),
        |_| Ok(query::heights(&world, &places)?.iter().sum()),
    )?;

    let feet = places.iter().map(|&place| world.shape().foot_of_map(place)).collect::<facett::Result<Vec<_>>>()?;
    let ray = |round: usize| (feet[round % feet.len()].raised(4e5), -feet[round % feet.len()].up);
    let rays = compared(
        "a ray from orbit",
        |round| c.ray_m(ray(round).0.into(), ray(round).1.into()),
        |round| Ok(query::raycast(&world, ray(round).0, ray(round).1, f64::INFINITY)?.map_or(0.0, |hit| hit.distance_m)),
    )?;

    let count = c.select(&c_views[0], &mut patches)?;
    let mut vertices = vec![[0; _]; PatchMesh::vertex_count(options.grid)];
    let every_patch = || patches[..count].iter().try_for_each(|patch| c.vertices(patch.id, &mut vertices));
    let patch_s = timed(31, every_patch)? / count as f64;
    Ok(vec![
        select,
        update,
        heights,
        rays,
        Row::time("a patch's vertex buffer, from C", Some(patch_s), trial.t_s, 0.001),
    ])
}
