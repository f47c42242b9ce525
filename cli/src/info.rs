//! `facett info`: what a world is.

use crate::arguments::{Setup, WorldArgument};
use crate::output;
use crate::survey::Survey;
use anyhow::Result;
use facett::field::{Band, SimdLevel};
use facett::query::{Places, WaterPlace};
use facett::raster::Raster;
use facett::world::{Facts, Preset, TERRAIN_VERSION};
use facett::{Grid, Shape, World, query};
use serde_json::{Value, json};

/// Samples along the longer side of the map when a generated world's heights are measured.
const SURVEY_SIDE: u32 = 512;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub world: WorldArgument,
}

pub fn run(setup: &Setup) -> Result<()> {
    let (world, grid) = (&setup.world, Grid::default());
    let places = setup.in_pool(|| query::places(world))?;
    let (file, height_range_m) = match world.field().elevation() {
        Some(elevation) => {
            let (file, range_m) = describe_file(&elevation.raster)?;
            (file, range_m.map(|height_m| height_m * elevation.vertical_scale()))
        }
        None => {
            let [low_m, high_m] = setup.in_pool(|| measure_height_range_m(world))?;
            (Value::Null, [low_m, high_m.max(places.summit.height_m as f32)])
        }
    };
    let (shape, size_key, size) = match *world.shape() {
        Shape::Ellipsoid { radii_m, .. } => {
            let is_sphere = radii_m.min_element() == radii_m.max_element();
            (if is_sphere { "sphere" } else { "ellipsoid" }, "radii_m", json!(radii_m.to_array()))
        }
        Shape::Plane { size_m, .. } => ("plane", "size_m", json!(size_m.to_array())),
    };
    let (description, deepest_level) = (world.description(), world.deepest_level(grid));
    let report = json!({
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
        "file": file,
        "simd": SimdLevel::default().name(),
    });
    output::report(&report, setup.json)
}

fn describe_facts(&Facts { gravity_m_s2, age_gyr, air_bar, water, temperature_k }: &Facts) -> Value {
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

/// Reads every pixel. Also returns the lowest and highest.
fn describe_file(raster: &Raster) -> Result<(Value, [f32; 2])> {
    let bar = output::progress_bar("Reading", 1);
    let statistics = raster.statistics(&|done, blocks| {
        bar.set_length(blocks);
        bar.set_position(done);
    })?;
    let file = json!({
        "path": raster.path().to_string_lossy(),
        "size_px": raster.size(),
        "pixel_m": raster.pixel_m(),
        "height_range_m": statistics.height_range_m,
        "voids": statistics.voids,
    });
    Ok((file, statistics.height_range_m))
}

fn measure_height_range_m(world: &World) -> Result<[f32; 2]> {
    let cells = Survey::of_longer_side(world, SURVEY_SIDE).cells(Band::FINEST)?;
    let heights_m = cells.iter().map(|(_, surface)| surface.height_m);
    Ok(heights_m.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], next| [low.min(next), high.max(next)]))
}
