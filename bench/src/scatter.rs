//! Scattered objects: one region, long lists, the per-frame loop and physics anchors.

use crate::row::{Row, median, timed};
use crate::trial::Trial;
use anyhow::{Result, ensure};
use facett::collide::Anchor;
use facett::glam::DVec3;
use facett::props::scatter::{Rule, Scatter, ScatterOptions, Scatterer, SolidOptions, Solids, Subset};
use facett::{Context, World, query};
use std::time::{Duration, Instant};

const REGIONS: usize = 40;
const FRAME_S: f64 = 1.0 / 60.0;
const FRAMES: usize = 240;
const ANCHORS: usize = 64;

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let (t_s, earth) = (trial.t_s, trial.world("earthlike")?);
    let sites: &[_; 3] = &trial.dry_sites(&earth)?;
    let mut rows = Vec::new();
    for name in ["earthlike", "moonlike", "marslike"] {
        let world = trial.world(name)?;
        let scatter = Scatter::new(&world, Rule::rocks(&world))?;
        let times = (0..scatter.rules().len()).map(|rule| Ok((region_s(&scatter, rule, sites)?, rule)));
        let times = times.collect::<Result<Vec<_>>>()?;
        let ((mean_s, objects), rule) = times.into_iter().fold(((0.0, 0), 0), |a, b| if b.0.0 > a.0.0 { b } else { a });
        let note = format!("slowest rule, {}: {objects} objects", scatter.rule(rule).map_or("", |rule| &rule.name));
        rows.push(
            Row::time(&format!("{name}: a scatter region of 1,024 slots"), Some(mean_s), t_s, 1.0 / 30.0).noting(note),
        );
    }
    let (forest, context) = (Scatter::new(&earth, [forest()])?, Context::new(Some(1))?);
    let (mean_s, objects) = region_s(&forest, 0, sites)?;
    let note = format!("{objects} objects");
    rows.push(Row::time("a scatter region of unbroken forest", Some(mean_s), t_s, 1.0 / 30.0).noting(note));
    // Slots are widest, and so all taken, in the middle of a face.
    let packed = Rule { spacing_m: earth.shape().cell_m(16, 32), footprint: 0.0, ..self::forest() };
    let (mean_s, objects) = region_s(&Scatter::new(&earth, [packed])?, 0, &[[1.0, 1.0], [91.0, -1.0], [-91.0, 1.0]])?;
    let note = format!("{objects} objects");
    rows.push(Row::time("a scatter region with every slot taken", Some(mean_s), t_s, 1.0 / 30.0).noting(note));
    rows.push(listing_row(&forest, sites[0], &context)?);
    rows.extend(frame_rows(t_s, &forest, sites[0], &context)?);
    rows.push(anchors_row(t_s, &trial.world("moonlike")?, sites[0], &context)?);
    Ok(rows)
}

/// On any ground, so that every site has as many trees.
fn forest() -> Rule {
    let everywhere =
        Rule { coverage: 1.0, slope_deg: [0.0, 90.0], depth_m: [0.0, f64::INFINITY], ..Rule::named("trees") };
    Rule { spacing_m: 7.0, size_m: [12.0, 18.0], range_m: Some(1600.0), footprint: 0.2, ..everywhere }
}

/// The mean over regions round the sites, and the mean of their objects.
fn region_s(scatter: &Scatter, rule: usize, sites: &[[f64; 2]]) -> Result<(f64, usize)> {
    let (mut total_s, mut objects) = (0.0, 0);
    for k in 0..REGIONS {
        let [lon, lat] = sites[k % sites.len()];
        let place = [lon - lon.signum() * 0.013 * k as f64, lat];
        objects += scatter.region_at(rule, place)?.objects.len();
        total_s += timed(5, || scatter.region_at(rule, place))?;
    }
    Ok((total_s / REGIONS as f64, objects / REGIONS))
}

fn listing_row(forest: &Scatter, site: [f64; 2], context: &Context) -> Result<Row> {
    let each_s = |radius_m: f64| -> Result<(f64, usize)> {
        let list = || forest.objects_near(site, radius_m, Subset::ALL, context.pool());
        let count = list()?.len();
        Ok((timed(3, list)? / count as f64, count))
    };
    let ((small_s, few), (large_s, many)) = (each_s(1400.0)?, each_s(4400.0)?);
    let note = format!("{:.0} ns each of {few}, {:.0} ns each of {many}", small_s * 1e9, large_s * 1e9);
    Ok(Row::at_most("listing a forest: time each, at ten times the trees", Some(large_s / small_s), 1.25, "x")
        .noting(note))
}

fn above(world: &World, point: DVec3, altitude_m: f64) -> Result<DVec3> {
    let foot = world.shape().project(point).0;
    Ok(foot.raised(query::ground_height(world, &foot)? + altitude_m))
}

/// The time that `work` takes in each frame, at 60 a second.
fn paced(mut work: impl FnMut(usize) -> Result<()>) -> Result<Vec<f64>> {
    let frame = |frame| {
        let start = Instant::now();
        work(frame)?;
        let spent = start.elapsed();
        std::thread::sleep(Duration::from_secs_f64(FRAME_S).saturating_sub(spent));
        Ok(spent.as_secs_f64())
    };
    (0..FRAMES).map(frame).collect()
}

fn frame_rows(t_s: f64, forest: &Scatter, site: [f64; 2], context: &Context) -> Result<[Row; 2]> {
    let (world, foot) = (forest.world(), forest.world().shape().foot_of_map(site)?);
    let step = world.shape().east(foot.up) * 2000.0 * FRAME_S;
    let eyes: Vec<DVec3> =
        (0..FRAMES).map(|k| above(world, foot.point + step * k as f64, 100.0)).collect::<Result<_>>()?;
    let mut scatterer = Scatterer::new(forest.clone(), context.pool().clone(), ScatterOptions::default())?;
    while !scatterer.update(&eyes[..1], FRAME_S)?.stats.is_settled {
        std::thread::sleep(Duration::from_millis(1));
    }
    let in_range = scatterer.frame().stats.objects_in_range;
    ensure!(in_range >= 100_000, "only {in_range} objects are in range");
    let still_s = median(paced(|_| Ok(scatterer.update(&eyes[..1], FRAME_S).map(drop)?))?);
    let mut flying_s = paced(|frame| Ok(scatterer.update(&eyes[frame..=frame], FRAME_S).map(drop)?))?;
    flying_s.sort_by(f64::total_cmp);
    let note = format!("{} regions behind at the end", scatterer.frame().stats.pending);
    Ok([
        Row::time("scatter, core, still camera", Some(still_s), t_s, 1.0 / 500.0).noting(format!("{in_range} objects")),
        Row::time("scatter, core, p99 at 2 km/s", Some(flying_s[FRAMES * 99 / 100]), t_s, 1.0 / 10.0).noting(note),
    ])
}

fn anchors_row(t_s: f64, world: &World, site: [f64; 2], context: &Context) -> Result<Row> {
    let compass = world.shape().foot_of_map(site)?.east_north_up(world.shape());
    let (start, velocity) = (world.shape().foot_of_map(site)?.point, compass.x_axis * 10.0);
    let anchor = |k: usize, frame: usize| {
        let point = start + compass.y_axis * 500.0 * k as f64 + velocity * FRAME_S * frame as f64;
        let velocity = velocity * (0.7 + 0.6 * k as f64 / ANCHORS as f64);
        Ok(Anchor { id: k as u64, position: above(world, point, 0.5)?, velocity, radius_m: 1.0 })
    };
    let ticks = (0..FRAMES).map(|frame| (0..ANCHORS).map(|k| anchor(k, frame)).collect::<Result<Vec<_>>>());
    let ticks = ticks.collect::<Result<Vec<_>>>()?;
    let scatter = Scatter::new(world, Rule::rocks(world))?;
    let mut solids = Solids::new(scatter, context.pool().clone(), SolidOptions::default())?;
    solids.update_blocking(&ticks[0])?;
    let mean_s = paced(|frame| Ok(solids.update(&ticks[frame]).map(drop)?))?.iter().sum::<f64>() / FRAMES as f64;
    let note = format!("{} solid", solids.objects().len());
    Ok(Row::time("rocks round 64 anchors at 10 m/s, a tick", Some(mean_s), t_s, 1.0 / 30.0).noting(note))
}
