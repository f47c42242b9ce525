//! Rays with nothing loaded, and colliders round moving anchors.

use crate::row::{Row, median};
use crate::trial::Trial;
use anyhow::{Result, ensure};
use facett::collide::{Anchor, ColliderOptions};
use facett::geo::Foot;
use facett::glam::DVec3;
use facett::{Context, World, query};
use fastrand::Rng;
use std::time::{Duration, Instant};

const RAYS: usize = 300;
const ANCHORS: usize = 64;
const SPEED_M_S: f64 = 10.0;
const TICK_S: f64 = 1.0 / 60.0;
const TICKS: usize = 240;

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let (t_s, earth) = (trial.t_s, trial.world("earthlike")?);
    let (mut dice, mut feet) = (trial.dice.fork(), Vec::new());
    while feet.len() < RAYS {
        let place = trial.place();
        if query::height(&earth, place)? > 0.0 {
            feet.push(earth.shape().foot_of_map(place)?);
        }
    }
    let mut rows = Vec::new();
    for (name, degrees, range_m) in [
        ("cold ray, straight down from orbit", 90.0, 4e5),
        ("cold ray, at 45 degrees from orbit", 45.0, 6e5),
        ("cold ray, at 10 degrees from 200 m", 10.0, 1150.0),
    ] {
        let times_s =
            feet.iter().map(|foot| ray_s(&earth, foot, degrees, range_m, &mut dice)).collect::<Result<Vec<_>>>()?;
        let (mean_s, worst_s) =
            (times_s.iter().sum::<f64>() / RAYS as f64, times_s.iter().copied().fold(0.0, f64::max));
        let note = format!("mean; median {:.0} µs, worst {:.0} µs", median(times_s) * 1e6, worst_s * 1e6);
        rows.push(Row::time(name, Some(mean_s), t_s, 1.0 / 20.0).noting(note));
    }
    for (name, is_stalled) in [
        ("64 anchors at 10 m/s, a tick in the core", false),
        ("64 anchors at 10 m/s, a tick with the workers stalled", true),
    ] {
        let (mean_s, added) = anchors_s(&earth, &feet[..ANCHORS], is_stalled, &mut dice)?;
        rows.push(Row::time(name, Some(mean_s), t_s, 1.0 / 3.0).noting(format!("{added:.1} colliders added a tick")));
    }
    Ok(rows)
}

fn any_heading(world: &World, foot: &Foot, dice: &mut Rng) -> DVec3 {
    let (north, east) = (dice.f64() * std::f64::consts::TAU).sin_cos();
    foot.east_north_up(world.shape()) * DVec3::new(east, north, 0.0)
}

/// One ray at ground that no other has been near.
fn ray_s(world: &World, foot: &Foot, degrees: f64, range_m: f64, dice: &mut Rng) -> Result<f64> {
    let (up, level) = degrees.to_radians().sin_cos();
    let back = foot.up * up + any_heading(world, foot, dice) * level;
    let origin = foot.raised(query::ground_height(world, foot)?) + back * range_m;
    let start = Instant::now();
    ensure!(query::raycast(world, origin, -back, f64::INFINITY)?.is_some(), "a ray from {origin} missed the ground");
    Ok(start.elapsed().as_secs_f64())
}

/// The mean time of an update, and the colliders that it adds, for anchors that are far apart.
fn anchors_s(world: &World, feet: &[Foot], is_stalled: bool, dice: &mut Rng) -> Result<(f64, f64)> {
    let headings: Vec<DVec3> = feet.iter().map(|foot| any_heading(world, foot, dice)).collect();
    let at = |k: usize, tick: usize| {
        let foot = world.shape().project(feet[k].point + headings[k] * SPEED_M_S * TICK_S * tick as f64).0;
        Ok(foot.raised(query::ground_height(world, &foot)? + 0.5))
    };
    let anchor = |k: usize, tick: usize| -> Result<Anchor> {
        let (position, next): (DVec3, facett::Result<DVec3>) = (at(k, tick)?, at(k, tick + 1));
        Ok(Anchor { id: k as u64, position, velocity: (next? - position) / TICK_S, radius_m: 1.0 })
    };
    let anchors = |tick: usize| (0..feet.len()).map(|k| anchor(k, tick)).collect::<Result<Vec<_>>>();

    let context = Context::new(Some(1))?;
    let mut colliders = context.colliders(world, ColliderOptions::default())?;
    colliders.prepare(&anchors(0)?)?;
    let _pause = is_stalled.then(|| context.pause_workers());
    let (mut spent, mut added) = (Duration::ZERO, 0);
    for tick in 0..TICKS {
        let (anchors, start) = (anchors(tick)?, Instant::now());
        let changes = colliders.update(&anchors, TICK_S)?;
        (spent, added) = (spent + start.elapsed(), added + changes.added.len());
        ensure!(changes.held.is_empty(), "{:?}", changes.error);
        std::thread::sleep(Duration::from_secs_f64(TICK_S).saturating_sub(start.elapsed()));
    }
    Ok((spent.as_secs_f64() / TICKS as f64, added as f64 / TICKS as f64))
}
