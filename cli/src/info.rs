//! `facett info`: what a world is, or what a file of buildings and roads holds.

use crate::arguments::{Setup, Shared, WorldArgument};
use crate::output;
use crate::survey::Survey;
use anyhow::Result;
use facett::field::{Band, Drape, SimdLevel};
use facett::props::vectors::{Flaw, Kind, ReadOptions, Space, Vectors, is_feature_file};
use facett::query::{Places, WaterPlace};
use facett::raster::Raster;
use facett::world::{Facts, Preset, TERRAIN_VERSION};
use facett::{Grid, Shape, World, query};
use serde_json::{Value, json};
use std::path::Path;

/// Samples along the longer side of the map when a generated world's heights are measured.
const SURVEY_SIDE: u32 = 512;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub world: WorldArgument,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let path = &arguments.world.source;
    if is_feature_file(path) && !path.is_dir() {
        return report_features(path, shared);
    }
    Setup::run(&arguments.world, shared, report_world)
}

fn report_features(path: &Path, shared: &Shared) -> Result<()> {
    let vectors = Vectors::open(&[path], &ReadOptions { crs: shared.file.crs.clone(), ..ReadOptions::default() })?;
    let skipped = vectors.skipped();
    let report = json!({
        "buildings": vectors.count(Kind::Building),
        "roads": vectors.count(Kind::Road),
        "points": vectors.count(Kind::Point),
        "ignored": vectors.ignored(),
        "skipped": skipped.total(),
        "skipped_by_cause": Value::from_iter(skipped.causes()),
        "coordinates": if vectors.space() == Space::LonLat { "lon_lat" } else { "local" },
        "bounds": vectors.bounds().map(|[min, max]| [min.x, min.y, max.x, max.y]),
    });
    output::report(&report, shared.json)?;
    if vectors.is_empty() && skipped.count(Flaw::OutOfRange) > 0 {
        output::tell("note: if the file's coordinates are not longitude and latitude, name their system with --crs");
    }
    Ok(())
}

fn report_world(setup: &Setup) -> Result<()> {
    let (world, grid) = (&setup.world, Grid::default());
    setup.build_overviews()?;
    let places = setup.in_pool(|| query::places(world))?;
    let (mut layers, mut ranges_m) = (Vec::new(), Vec::new());
    for elevation in world.field().elevations() {
        let (layer, range_m) = setup.in_pool(|| describe_layer(&elevation.raster))?;
        layers.push(layer);
        ranges_m.push(range_m.map(|height_m| height_m * elevation.vertical_scale()));
    }
    if world.field().elevation().is_none() {
        let [low_m, high_m] = setup.in_pool(|| measure_height_range_m(world))?;
        ranges_m.push([low_m, high_m.max(places.summit.height_m as f32)]);
    }
    let height_range_m = ranges_m.into_iter().reduce(|[low, high], next| [low.min(next[0]), high.max(next[1])]);
    let pictures: Vec<Value> = world.drape().into_iter().flat_map(Drape::rasters).map(describe_file).collect();
    let (shape, size_key, size) = match *world.shape() {
        Shape::Ellipsoid { radii_m, .. } => {
            let is_sphere = radii_m.min_element() == radii_m.max_element();
            (if is_sphere { "sphere" } else { "ellipsoid" }, "radii_m", json!(radii_m.to_array()))
        }
        Shape::Plane { size_m, .. } => ("plane", "size_m", json!(size_m.to_array())),
    };
    let (description, deepest_level) = (world.description(), world.deepest_level(grid));
    let mut report = json!({
        "shape": shape,
        size_key: size,
        "levels": deepest_level + 1,
        "finest_cell_m": world.shape().cell_m(deepest_level, grid.tile_cells()),
        "height_range_m": height_range_m,
        "sea_level_m": world.sea_level_m(),
        "clamp_to_sea": world.clamped_sea_m().is_some(),
        "drawn_divergence_m": world.drawn_divergence_m(),
        "facts": describe_facts(world.facts()),
        "preset": description.preset.map(Preset::name),
        "seed": world.is_generated().then(|| description.seed.unwrap_or(0)),
        "terrain_version": TERRAIN_VERSION,
        "site": query::site(world)?,
        "places": describe_places(&places),
        "file": layers.first(),
        "layers": layers,
        "pictures": pictures,
        "simd": SimdLevel::default().name(),
    });
    if let Some(rows) = report.as_object_mut().filter(|_| !setup.json) {
        // A table need not show the lowest layer twice.
        rows.retain(|key, _| key != if layers.len() > 1 { "file" } else { "layers" });
    }
    output::report(&report, setup.json)
}

pub fn describe_facts(&Facts { gravity_m_s2, age_gyr, air_bar, water, temperature_k }: &Facts) -> Value {
    json!({
        "gravity_m_s2": gravity_m_s2,
        "age_gyr": age_gyr,
        "air_bar": air_bar,
        "water": water,
        "temperature_k": temperature_k,
    })
}

fn describe_places(&Places { summit, largest_river_mouth, largest_lake, deepest_crater }: &Places) -> Value {
    let water =
        |water: WaterPlace| json!({ "at": water.place, "height_m": water.level_m, "area_m2": water.area_m2.round() });
    json!({
        "summit": { "at": summit.place, "height_m": summit.height_m },
        "largest_river_mouth": largest_river_mouth.map(water),
        "largest_lake": largest_lake.map(water),
        "deepest_crater": deepest_crater.map(|crater| json!({
            "at": crater.place,
            "height_m": crater.height_m,
            "diameter_m": crater.diameter_m,
            "depth_m": crater.depth_m,
        })),
    })
}

fn describe_file(raster: &Raster) -> Value {
    json!({
        "path": raster.path().to_string_lossy(),
        "size_px": raster.size(),
        "pixel_m": raster.pixel_m(),
        "crs": raster.crs().map(ToString::to_string),
        "bounds": raster.own_bounds(),
        "lon_lat_bounds": raster.lon_lat_bounds().ok(),
    })
}

/// Reads every pixel. Also returns the lowest and highest.
fn describe_layer(raster: &Raster) -> Result<(Value, [f32; 2])> {
    let statistics = raster.statistics(&output::follow(&output::progress_bar("Reading", 1)))?;
    let mut layer = describe_file(raster);
    layer["height_range_m"] = json!(statistics.height_range_m);
    layer["voids"] = json!(statistics.voids);
    Ok((layer, statistics.height_range_m))
}

fn measure_height_range_m(world: &World) -> Result<[f32; 2]> {
    let cells = Survey::of_longer_side(world, SURVEY_SIDE).cells(Band::FINEST)?;
    let heights_m = cells.iter().map(|(_, surface)| surface.height_m);
    Ok(heights_m.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], next| [low.min(next), high.max(next)]))
}
