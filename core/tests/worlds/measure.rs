//! Small worlds from a few keys, and the statistics that tests take of them.

use facett::field::Band;
use facett::geo::Foot;
use facett::glam::DVec3;
use facett::query::{self, Surface};
use facett::world::Description;
use facett::{Cancel, World};
use std::f64::consts::TAU;
use std::path::Path;

pub fn world(keys: &str) -> World {
    World::new(Description::parse(&format!("format = 1\n{keys}"), Path::new("test.facett")).unwrap()).unwrap()
}

/// Without rivers, whose graph is slow to build and is tested apart.
pub fn preset(name: &str, keys: &str) -> World {
    world(&format!("preset = '{name}'\nrivers = false\n{keys}"))
}

/// Seeded places on a body, each standing for the same area.
pub fn anywhere(count: usize) -> Vec<[f64; 2]> {
    let mut dice = fastrand::Rng::with_seed(1);
    (0..count).map(|_| [dice.f64() * 360.0 - 180.0, (dice.f64() * 2.0 - 1.0).asin().to_degrees()]).collect()
}

pub fn feet(world: &World, places: &[[f64; 2]]) -> Vec<Foot> {
    places.iter().map(|&place| world.shape().foot_of_map(place).unwrap()).collect()
}

pub fn heights_m(world: &World, places: &[[f64; 2]]) -> Vec<f64> {
    query::heights(world, places).unwrap()
}

pub fn surfaces(world: &World, count: usize) -> Vec<Surface> {
    query::surfaces(world, Band::FINEST, &anywhere(count)).unwrap()
}

/// The heights at the feet nearest to some points.
pub fn heights_under_m(world: &World, points: impl IntoIterator<Item = DVec3>) -> Vec<f64> {
    let feet: Vec<Foot> = points.into_iter().map(|point| world.shape().project(point).0).collect();
    let mut heights_m = Vec::new();
    let mut take = |samples: facett::field::Samples| heights_m.extend(samples.height_m.iter().copied().map(f64::from));
    world.field().sample(Band::FINEST, &feet, &Cancel::default(), &mut take).unwrap();
    heights_m
}

/// The heights at `count` points on a circle round a foot.
pub fn ring_m(world: &World, foot: &Foot, radius_m: f64, count: u32) -> Vec<f64> {
    let axes = foot.east_north_up(world.shape());
    let turns = (0..count).map(|k| (TAU * f64::from(k) / f64::from(count)).sin_cos());
    heights_under_m(world, turns.map(|(sin, cos)| foot.point + axes * DVec3::new(cos, sin, 0.0) * radius_m))
}

/// The root mean square of the slope between points `baseline_m` apart.
pub fn rms_slope(world: &World, feet: &[Foot], baseline_m: f64) -> f64 {
    let rings_m = feet.iter().map(|foot| ring_m(world, foot, baseline_m / 2.0, 4));
    rms(rings_m.flat_map(|ring_m| [ring_m[0] - ring_m[2], ring_m[1] - ring_m[3]])) / baseline_m
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    assert!(count > 0.0, "nothing was measured");
    sum / count
}

pub fn rms(values: impl IntoIterator<Item = f64>) -> f64 {
    mean(values.into_iter().map(|value| value * value)).sqrt()
}

pub fn share<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> bool) -> f64 {
    mean(items.into_iter().map(|item| f64::from(u8::from(holds(item)))))
}

/// The value that this share of the values lies below.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share) as usize]
}

/// Prints the figure too, for `--nocapture`.
#[track_caller]
pub fn assert_within(name: &str, value: f64, range: impl std::ops::RangeBounds<f64> + std::fmt::Debug) {
    println!("{name}: {value:.4}");
    assert!(range.contains(&value), "{name} is {value}, outside {range:?}");
}
