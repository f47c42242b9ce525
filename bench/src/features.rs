//! Generated cities of 100,000 and a million buildings: indexing them, and the core's share of a flight over one.

use crate::row::{Row, median, timed};
use crate::trial::Trial;
use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use facett::props::features::{FeatureOptions, FeatureStats, FeatureStreamer, Index, generate_city};
use facett::{Cancel, Context, View, World, query};
use std::sync::Arc;
use std::time::{Duration, Instant};

const FRAME_S: f64 = 1.0 / 60.0;
const SPEED_M_S: f64 = 2000.0;
const FLIGHT_FRAMES: u32 = 360;

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let (t_s, world) = (trial.t_s, trial.world("earthlike")?);
    let [site] = trial.dry_sites(&world)?;
    let indexed = |buildings: u32| -> Result<(Index, [f64; 3])> {
        let city = Arc::new(generate_city(&world, site, buildings, trial.seed)?);
        let build = || Index::new(&world, city.clone(), &Cancel::default());
        let (index, cpu) = (build()?, ProcessTime::now());
        let (time_s, cpu_s) = (timed(3, build)?, cpu.elapsed().as_secs_f64());
        ensure!(index.counts().buildings == u64::from(buildings), "the index lacks some buildings");
        let bytes = (index.bytes() + city.bytes()) as f64;
        Ok((index, [time_s, cpu_s, bytes]))
    };
    let (_, [small_s, small_cpu_s, small_bytes]) = indexed(100_000)?;
    let (index, [large_s, large_cpu_s, large_bytes]) = indexed(1_000_000)?;
    let mut rows = vec![
        Row::time("features: index 100,000 buildings", Some(small_s), t_s, 30.0),
        Row::time("features: index a million buildings", Some(large_s), t_s, 300.0),
        // By the clock, a short run slips between other processes more often than a long one.
        Row::at_most("features: CPU time for ten times as many", Some(large_cpu_s / small_cpu_s), 13.0, "x"),
        Row::at_most("features: memory for ten times as many", Some(large_bytes / small_bytes), 10.5, "x")
            .noting(format!("{:.0} MB and {:.0} MB", small_bytes / 1e6, large_bytes / 1e6)),
    ];
    rows.extend(flight(t_s, &world, site, index)?);
    Ok(rows)
}

/// Northwards, 100 m over the ground.
fn view_at(world: &World, site: [f64; 2], north_m: f64) -> Result<View> {
    let (shape, start) = (world.shape(), world.shape().foot_of_map(site)?);
    let north = start.east_north_up(shape).y_axis;
    let foot = shape.project(start.point + north * north_m).0;
    Ok(View::new(foot.raised(query::ground_height(world, &foot)? + 100.0), north, foot.up))
}

fn flight(t_s: f64, world: &World, site: [f64; 2], index: Index) -> Result<Vec<Row>> {
    let (options, pool) = (FeatureOptions::default(), Context::new(None)?.pool().clone());
    let mut streamer = FeatureStreamer::new(world.clone(), index.into(), pool, options)?;
    let views = (0..FLIGHT_FRAMES).map(|frame| view_at(world, site, f64::from(frame) * FRAME_S * SPEED_M_S - 3000.0));
    let (views, mut most_drawn) = (views.collect::<Result<Vec<_>>>()?, 0);
    let mut step = |view: View| -> Result<(f64, FeatureStats)> {
        let start = Instant::now();
        let frame = streamer.update(&[view], FRAME_S)?;
        let time_s = start.elapsed().as_secs_f64();
        ensure!(frame.error.is_none(), "a node could not be made: {:?}", frame.error);
        most_drawn = most_drawn.max(frame.stats.features);
        std::thread::sleep(Duration::from_secs_f64(FRAME_S).saturating_sub(start.elapsed()));
        Ok((time_s, frame.stats))
    };
    let (cpu, mut frames) = (ProcessTime::now(), 1);
    while !step(views[0])?.1.is_settled {
        frames += 1;
        ensure!(frames < 20_000, "the city did not settle");
    }
    let (cpu_s, FeatureStats { nodes, meshes, vertices, .. }) = (cpu.elapsed().as_secs_f64(), step(views[0])?.1);
    let still_s = median((0..21).map(|_| Ok(step(views[0])?.0)).collect::<Result<_>>()?);
    let mut flying_s = views.iter().map(|&view| Ok(step(view)?.0)).collect::<Result<Vec<_>>>()?;
    flying_s.sort_by(f64::total_cmp);
    Ok(vec![
        Row::time("features: cold start among a million, CPU", Some(cpu_s), t_s, 300.0)
            .noting(format!("{frames} frames, {nodes} nodes, {meshes} meshes, {vertices} vertices")),
        Row::time("features: core's frame, still", Some(still_s), t_s, 1.0 / 500.0),
        Row::time("features: core's frame, p99 at 2 km/s", Some(flying_s[flying_s.len() * 99 / 100]), t_s, 0.1),
        Row::at_most("features: most drawn at 2 km/s", Some(most_drawn.into()), options.budget.into(), "things"),
    ])
}
