//! Random worlds, cameras and options, each made from one seed.

use crate::geotiff_writer::GeoTiff;
use facett::geo::{Foot, LATTICE_HALF};
use facett::glam::{DVec3, IVec3};
use facett::world::{Description, Preset, ShapeDescription};
use facett::{Grid, Lens, SelectOptions, Shape, StreamOptions, View, World, query};
use fastrand::Rng;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use tempfile::TempPath;

pub const EARTH_M: f64 = 6_371_000.0;

/// Runs `check` on each seed, and names the one that fails.
pub fn for_seeds(seeds: Range<u64>, mut check: impl FnMut(&mut Rng)) {
    let number = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let rounds = 0..number("FACETT_ROUNDS").unwrap_or(1);
    let all = rounds.flat_map(|round| seeds.clone().map(move |seed| round * 100_000 + seed));
    for seed in number("FACETT_CASE").map_or_else(|| all.collect(), |seed| vec![seed]) {
        if catch_unwind(AssertUnwindSafe(|| check(&mut Rng::with_seed(seed)))).is_err() {
            panic!("repeat this with FACETT_CASE={seed}");
        }
    }
}

pub fn for_cases(seeds: Range<u64>, mut check: impl FnMut(&mut Case, &mut Rng)) {
    for_seeds(seeds, |random| {
        let mut case = Case::new(random);
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| check(&mut case, random))) {
            eprintln!("{:?}\n{:?}\n{:?}\n{:?}", case.world.shape(), case.world, case.views, case.options);
            resume_unwind(panic);
        }
    });
}

/// The largest of some measurements, none of which may pass a limit.
pub struct Worst {
    name: &'static str,
    limit: f64,
    value: f64,
    count: u64,
}

impl Worst {
    pub fn new(name: &'static str, limit: f64) -> Self {
        Self { name, limit, value: f64::NEG_INFINITY, count: 0 }
    }

    #[track_caller]
    pub fn note(&mut self, value: f64, place: impl std::fmt::Debug) {
        assert!(value <= self.limit, "{} is {value}, over {}, at {place:?}", self.name, self.limit);
        (self.value, self.count) = (self.value.max(value), self.count + 1);
    }

    #[track_caller]
    pub fn report(self) {
        assert!(self.count > 0, "{} was never measured", self.name);
        println!("{}: at most {} in {} measurements", self.name, self.value, self.count);
    }
}

pub struct Case {
    pub world: World,
    pub views: Vec<View>,
    pub options: StreamOptions,
    _file: Option<TempPath>,
}

impl Case {
    fn new(random: &mut Rng) -> Self {
        let (world, _file) = any_world(random);
        let views = (0..pick(random, &[1, 1, 1, 1, 2, 3])).map(|_| any_view(&world, random)).collect();
        let select = SelectOptions {
            grid: Grid::new(pick(random, &[16, 16, 16, 16, 32, 32, 64])).unwrap(),
            morph_start_ratio: pick(random, &[0.5, 0.66, 0.66, 0.9]),
            patch_budget: pick(random, &[24, 300, 900, 2400, 2400, 4500, 4500]),
            ..SelectOptions::default()
        };
        let options =
            StreamOptions { select, requests_per_frame: 512, uploads_per_frame: 512, ..StreamOptions::default() };
        Self { world, views, options, _file }
    }

    pub fn of(world: &World, view: View, options: StreamOptions) -> Self {
        Self { world: world.clone(), views: vec![view], options, _file: None }
    }

    /// The views after each has flown `share` of its height above the ground along `heading`.
    pub fn flight(&self, heading: DVec3) -> impl Fn(f64) -> Vec<View> + use<> {
        let stride = |view: &View| {
            let foot = self.world.shape().project(view.eye).0;
            (*view, heading * view.eye.distance(on_ground(&self.world, &foot, 0.0)).max(5.0))
        };
        let strides: Vec<_> = self.views.iter().map(stride).collect();
        move |share| strides.iter().map(|&(view, stride)| View { eye: view.eye + stride * share, ..view }).collect()
    }
}

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

pub fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + random.f64() * (high - low)
}

/// Every order of magnitude is as likely as any other.
pub fn log_between(random: &mut Rng, low: f64, high: f64) -> f64 {
    between(random, low.ln(), high.ln()).exp()
}

pub fn direction(random: &mut Rng) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| between(random, -1.0, 1.0))).normalize()
}

pub fn any_shape(random: &mut Rng) -> Shape {
    let size_m = log_between(random, 10.0, EARTH_M);
    match random.u8(..8) {
        0 => Shape::sphere(EARTH_M),
        1 => Ok(Shape::WGS84),
        2 => Shape::sphere(10.0),
        3 => Shape::sphere(size_m),
        4 | 5 => {
            let mut radii_m = [1.0, between(random, 1.0, 3.0), between(random, 2.0, 7.9)].map(|ratio| ratio * size_m);
            random.shuffle(&mut radii_m);
            Shape::ellipsoid(DVec3::from(radii_m) * (2e6 / size_m).min(1.0))
        }
        _ => {
            let mut sides_m = [size_m, size_m / log_between(random, 1.0, 1000.0)];
            random.shuffle(&mut sides_m);
            Shape::plane(sides_m.into())
        }
    }
    .unwrap()
}

/// Dry ground with no flat places, so that the detail floor stops nothing early.
pub fn generated(shape: Shape, preset: Preset, seed: u64) -> World {
    let shape = match shape {
        Shape::Ellipsoid { radii_m, .. } => ShapeDescription { radii_m: Some(radii_m.into()), ..Default::default() },
        Shape::Plane { size_m, .. } => ShapeDescription { size_m: Some(size_m.into()), ..Default::default() },
    };
    let mut description = Description::of_preset(preset);
    (description.shape, description.seed, description.sea) = (Some(shape), Some(seed), Some(false));
    World::new(description).unwrap()
}

pub fn earth() -> World {
    generated(Shape::WGS84, Preset::Earthlike, 1)
}

/// Any sea is clamped. The world lasts as long as the path is kept.
pub fn measured(file: &GeoTiff<f32>, sea_level_m: Option<f64>) -> (World, TempPath) {
    let path = file.write();
    let mut description = Description::of_elevation_file(&path);
    (description.sea_level_m, description.sea) = (sea_level_m, Some(sea_level_m.is_some()));
    description.clamp_to_sea = Some(true);
    (World::new(description).unwrap(), path)
}

/// Rough mesas with sheer sides, on a small region that may lie high above its datum.
fn cliffs(random: &mut Rng) -> (World, TempPath) {
    let size = [random.u32(20..300), random.u32(20..300)];
    let (base_m, cliff_m) = (pick(random, &[0.0, 7000.3]), pick(random, &[30.0, 400.0]));
    let height_m = |col: u32, row: u32| {
        let is_mesa = ((col + row / 3) / 23 + row / 31) % 2 == 1;
        base_m + if is_mesa { cliff_m } else { 0.0 } + ((col * 7 + row * 13) % 5) as f32 * 0.7
    };
    measured(&GeoTiff::new(size, height_m).projected(pick(random, &[1.0, 3.0, 30.0])), None)
}

pub fn any_world(random: &mut Rng) -> (World, Option<TempPath>) {
    if random.u8(..6) == 0 {
        let (world, path) = cliffs(random);
        return (world, Some(path));
    }
    let preset = pick(random, &Preset::ALL);
    (generated(any_shape(random), preset, random.u64(..)), None)
}

/// A third lie near an edge of the cube or the plane, and a third near a corner.
pub fn any_foot(shape: &Shape, random: &mut Rng) -> Foot {
    let limit = shape.lattice_limit();
    let mut point = IVec3::from_array([0, 1, 2].map(|axis| random.i32(-LATTICE_HALF..=limit[axis])));
    let normal = if shape.is_plane() { 2 } else { random.usize(..3) };
    point[normal] = if shape.is_plane() || random.bool() { LATTICE_HALF } else { -LATTICE_HALF };
    let mut along = [(normal + 1) % 3, (normal + 2) % 3];
    random.shuffle(&mut along);
    for &axis in &along[..random.usize(..3)] {
        let inset = (log_between(random, 0.1, 1e7) as i32).min(limit[axis] + LATTICE_HALF);
        point[axis] = if random.bool() { limit[axis] - inset } else { inset - LATTICE_HALF };
    }
    shape.foot_of_lattice(point)
}

pub fn on_ground(world: &World, foot: &Foot, above_m: f64) -> DVec3 {
    foot.raised(query::ground_height(world, foot).unwrap() + above_m)
}

pub fn looking(eye: DVec3, forward: DVec3) -> View {
    View::new(eye, forward, forward.normalize().any_orthonormal_vector())
}

pub fn any_view(world: &World, random: &mut Rng) -> View {
    let (foot, radius_m) = (any_foot(world.shape(), random), world.shape().radius_m());
    let ground = on_ground(world, &foot, 0.0);
    let eye = match random.u8(..16) {
        0 => DVec3::ZERO,
        1 => ground - foot.up * log_between(random, 0.1, radius_m),
        2 => ground + foot.up * log_between(random, 4e8, 1e11),
        3..=7 => ground + foot.up * 2.0,
        _ => ground + foot.up * log_between(random, 0.5, 5.0 * radius_m),
    };
    let reach_m = eye.distance(ground).min(radius_m).max(1.0);
    let target = ground + direction(random) * reach_m * pick(random, &[0.3, 1.0, 10.0]);
    let lens = match random.u8(..6) {
        0 => Lens::Orthographic { height_m: log_between(random, 3.0, 4.0 * radius_m) },
        1 | 2 => Lens::Perspective { vertical_fov_deg: log_between(random, 1.0, 120.0) },
        _ => Lens::Perspective { vertical_fov_deg: between(random, 45.0, 120.0) },
    };
    View {
        lens,
        viewport_px: pick(random, &[[1600.0, 900.0], [640.0, 360.0], [640.0, 360.0], [300.0, 500.0]]),
        lens_shift: if random.u8(..4) == 0 { [(); 2].map(|()| between(random, -1.5, 1.5)) } else { [0.0; 2] },
        ..View::new(eye, target - eye, direction(random))
    }
}
