//! The tasks through the crate.

use super::Sample;
use super::inputs::Job;
use crate::row::clocked;
use anyhow::{Context as _, Result, bail, ensure};
use facett::collide::{Anchor, ColliderOptions};
use facett::context::TileSource;
use facett::export::{self, Request, Resolution};
use facett::field::Band;
use facett::field::stamps::{Area, Stamp};
use facett::glam::DVec3;
use facett::produce::ArchiveOptions;
use facett::props::features::{FeatureOptions, FeatureStreamer, Index, generate_city};
use facett::props::scatter::{Rule, Scatter, ScatterOptions, Scatterer, Subset};
use facett::props::vectors::{ReadOptions, Vectors};
use facett::query::{self, OrientedBox};
use facett::tile::{PatchMesh, Sheet, Vertex};
use facett::universe::{Galaxy, Interest, LIGHT_YEAR_M, System};
use facett::{
    Cancel, Context, Descent, Grid, OpenOptions, SelectOptions, StreamOptions, Streamer, View, World, open_world,
};
use std::hint::black_box;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const FRAME_S: f64 = 1.0 / 60.0;
const MOST_FRAMES: usize = 200_000;

pub fn run(task: &str, job: &Job) -> Result<Sample> {
    match task {
        "worlds" | "mosaic" | "file_heights" | "export" => opening(task, job),
        "heights" | "single_heights" | "surfaces" | "rays" | "stamps" | "stamp_file" => at_places(task, job),
        "triangles" | "colliders" | "rocks" | "city" | "geojson" | "osm" => round_site(task, job),
        "select" | "vertices" | "rock_stream" | "city_stream" => in_view(task, job),
        "systems" | "interest" | "sky" => in_galaxy(task, job),
        "descent" => descend(job, None).map(|(sample, _)| sample),
        "archive" => {
            let (sample, hits) = descend(job, Some(job.file("tiles.db")))?;
            ensure!(hits > 0, "no tile came from the archive");
            Ok(sample)
        }
        _ => bail!("there is no task {task}"),
    }
}

pub fn open(job: &Job) -> Result<World> {
    Ok(open_world(&job.world, OpenOptions::default())?)
}

pub fn mound(at: [f64; 2]) -> Stamp {
    Stamp::Raise { area: Area::disc(at, 2.0, 2.0), height_m: 100.0 }
}

/// Only `work` is timed.
fn sample<T>(work: impl FnOnce() -> Result<T>, answer: impl FnOnce(T) -> f64) -> Result<Sample> {
    let (time, result) = clocked(work);
    Ok(Sample { seconds: time.as_secs_f64(), answer: answer(result?) })
}

fn count(work: impl FnOnce() -> Result<usize>) -> Result<Sample> {
    sample(work, |count| count as f64)
}

fn sum(work: impl FnOnce() -> Result<Vec<f64>>) -> Result<Sample> {
    sample(work, |values| values.into_iter().map(f64::abs).sum())
}

/// Runs frames as fast as the worker allows, until `is_settled`.
fn settle(mut is_settled: impl FnMut() -> facett::Result<bool>) -> Result<()> {
    for _ in 0..MOST_FRAMES {
        if is_settled()? {
            return Ok(());
        }
        std::thread::sleep(Duration::from_micros(200));
    }
    bail!("it did not settle")
}

fn opening(task: &str, job: &Job) -> Result<Sample> {
    let (site @ [lon, lat], size) = (job.site, job.size);
    match task {
        "worlds" => {
            let world = |seed| open_world("moonlike", OpenOptions { seed: Some(seed), ..OpenOptions::default() });
            sum(|| (job.seed..job.seed + size as u64).map(|seed| Ok(query::height(&world(seed)?, site)?)).collect())
        }
        "mosaic" => {
            let height = |world: World| Ok((query::height(&world, world.map_of_lon_lat(lon, lat)?)?, world));
            sample(|| height(open(job)?), |(height_m, _)| height_m.abs())
        }
        "file_heights" => {
            let places = job.places()?;
            sum(|| Ok(query::heights(&open(job)?, &places)?))
        }
        _ => {
            let (context, path) = (Context::new(Some(1))?, job.file("rust.tif"));
            let resolution = Resolution::Size([size.sqrt().round() as u32; 2]);
            let request = Request { area: export::Area::Degrees(job.region()), resolution, ..Request::default() };
            let write = || Ok(export::export(&open(job)?, &request, &path, &Cancel::default(), &|_, _| {})?);
            sample(|| context.pool().install(write), |file| file.height_range_m[1] - file.height_range_m[0])
        }
    }
}

fn at_places(task: &str, job: &Job) -> Result<Sample> {
    let (world, places) = (&open(job)?, &job.places()?);
    // The first height waits for the rivers.
    query::height(world, job.site)?;
    let ray_m = |&[lon, lat]: &[f64; 2]| -> Result<f64> {
        let from = query::position_of(world, [lon, lat], 2e4)?;
        let direction = query::position_of(world, [lon, lat + 0.5], 0.0)? - from;
        Ok(query::raycast(world, from, direction, f64::INFINITY)?.context("a ray missed")?.distance_m)
    };
    let on_edited = |edit: &dyn Fn() -> facett::Result<World>| {
        let work = || edit().and_then(|edited| Ok((query::heights(&edited, places)?, edited)));
        sample(|| Ok(work()?), |(heights_m, _)| heights_m.into_iter().map(f64::abs).sum())
    };
    match task {
        "heights" => sum(|| Ok(query::heights(world, places)?)),
        "single_heights" => sum(|| places.iter().map(|&place| Ok(query::height(world, place)?)).collect()),
        "surfaces" => sample(
            || Ok(query::surfaces(world, Band::FINEST, places)?),
            |surfaces| surfaces.iter().map(|surface| f64::from(surface.height_m.abs())).sum(),
        ),
        "rays" => sum(|| places.iter().map(ray_m).collect()),
        "stamps" => on_edited(&|| world.edited((0..).zip(places.iter().map(|&place| Some(mound(place)))))),
        _ => on_edited(&|| world.with_stamp_file(&world.description().files, &job.file("mounds.stamps"))),
    }
}

fn round_site(task: &str, job: &Job) -> Result<Sample> {
    let (world, context, size) = (&open(job)?, Context::new(Some(1))?, job.size);
    let foot = world.shape().foot_of_map(job.site)?;
    let position = foot.raised(query::ground_height(world, &foot)?);
    let indexed = |read: &dyn Fn() -> facett::Result<Vectors>| {
        let index = || Ok(Index::new(world, Arc::new(read()?), &Cancel::default())?);
        sample(index, |index| index.counts().buildings as f64)
    };
    match task {
        "triangles" => {
            let (axes, half_size_m) = (foot.east_north_up(world.shape()), DVec3::new(size, size, 200.0));
            let volume = OrientedBox { centre: position, axes, half_size_m };
            sample(|| Ok(query::triangles_in(world, &volume, 4_000_000)?), |mesh| (mesh.indices.len() / 3) as f64)
        }
        "colliders" => {
            let mut colliders = context.colliders(world, ColliderOptions::default())?;
            let anchor = Anchor { id: 0, position, velocity: DVec3::ZERO, radius_m: size };
            count(|| Ok(colliders.prepare(&[anchor])?.added.len()))
        }
        "rocks" => {
            let rocks = Scatter::new(world, Rule::rocks(world))?;
            count(|| Ok(rocks.objects_near(job.site, size, Subset::ALL, context.pool())?.len()))
        }
        "city" => indexed(&|| generate_city(world, job.site, size as u32, job.seed)),
        _ => indexed(&|| Vectors::open(&[job.file(&format!("town.{task}"))], &ReadOptions::default())),
    }
}

fn in_view(task: &str, job: &Job) -> Result<Sample> {
    let (world, context, size) = (&open(job)?, Context::new(Some(1))?, job.size);
    let standing = Descent::new(world, job.site)?.view_from(2.0);
    match task {
        "select" => {
            let (views, mut selector) =
                ([View { viewport_px: job.viewport_px(), ..standing }], context.selector(world));
            let mut select = || selector.select(&views, &SelectOptions::default()).map(|all| all.patches.len());
            select()?;
            count(|| Ok((0..20).try_fold(0, |_, _| select())?))
        }
        "vertices" => {
            let mut streamer = context.streamer(world, StreamOptions::default())?;
            let views = [View { viewport_px: [320.0, 180.0], ..standing }];
            settle(|| Ok(streamer.update(&views, FRAME_S)?.stats.is_settled))?;
            let mut vertices = vec![Vertex::default(); PatchMesh::vertex_count(Grid::default())];
            let write = |patch: &facett::Patch| {
                let (mesh, anchor) = streamer.patch_mesh(patch.id())?;
                mesh.write_vertices(Sheet::Ground, anchor, black_box(&mut vertices));
                Ok(vertices[1].position[0].into())
            };
            sum(|| streamer.frame().selection.patches.iter().cycle().take(size as usize).map(write).collect())
        }
        "rock_stream" => {
            let options = ScatterOptions { range_scale: size, ..ScatterOptions::default() };
            let mut rocks = Scatterer::new(Scatter::new(world, Rule::rocks(world))?, context.pool().clone(), options)?;
            count(|| {
                settle(|| Ok(rocks.update(&[standing.eye], FRAME_S)?.stats.is_settled))?;
                Ok(rocks.frame().stats.objects)
            })
        }
        _ => {
            let city = Arc::new(generate_city(world, job.site, size as u32, job.seed)?);
            let (index, pool) = (Index::new(world, city, &Cancel::default())?, context.pool().clone());
            let mut city = FeatureStreamer::new(world.clone(), index.into(), pool, FeatureOptions::default())?;
            count(|| {
                settle(|| Ok(city.update(&[standing], FRAME_S)?.stats.is_settled))?;
                Ok(city.update(&[standing], FRAME_S)?.stats.features as usize)
            })
        }
    }
}

/// From 2,000 km to 2 m, settling each time that the altitude has fallen to a quarter. Also gives the archive's hits.
pub fn descend(job: &Job, archive: Option<PathBuf>) -> Result<(Sample, u64)> {
    let (world, context) = (open(job)?, Context::new(Some(1))?);
    let source = TileSource { archive: archive.map(ArchiveOptions::at), ..TileSource::default() };
    let descent = Descent::new(&world, job.site)?;
    let mut streamer = Streamer::new(world, context.tile_source(&source)?, StreamOptions::default())?;
    let sample = count(|| {
        for step in (0..=10).rev() {
            let view = View { viewport_px: job.viewport_px(), ..descent.view_from(2.0 * 4f64.powi(step)) };
            settle(|| Ok(streamer.update(&[view], FRAME_S)?.stats.is_settled))?;
        }
        Ok(streamer.frame().selection.stats.patches as usize)
    })?;
    Ok((sample, streamer.frame().stats.archive.hits))
}

fn in_galaxy(task: &str, job: &Job) -> Result<Sample> {
    let (galaxy, size) = (Galaxy::new(job.seed), job.size);
    let home = galaxy.home();
    match task {
        "systems" => {
            let placed = |system: System| {
                (0..system.bodies.len()).map(|k| black_box(system.state(k, 0.0))).fold(0, |n, _| n + 1)
            };
            count(|| Ok(galaxy.stars_within(home, size)?.into_iter().map(System::of).map(placed).sum()))
        }
        "interest" => {
            let (mut interest, away) = (Interest::new(galaxy), home.moved(DVec3::Y * 200.0 * LIGHT_YEAR_M));
            count(|| Ok(interest.update_interest(away, size)?.loaded.len()))
        }
        _ => count(|| Ok(galaxy.sky(home, size, 50_000, &Cancel::default())?.stars.len())),
    }
}
