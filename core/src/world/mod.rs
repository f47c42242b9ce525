//! One body or region: an immutable snapshot that any thread may read.

mod air;
mod description;
mod edges;
mod edit;
mod facts;
mod file_layer;
mod identity;
mod notices;
mod overviews;
mod palette;
mod preset;
mod stack;

pub use air::Air;
pub use description::{Description, FactsDescription, ShapeDescription};
pub use facts::Facts;
pub use file_layer::FileLayer;
pub use palette::{Colour, Palette};
pub use preset::Preset;

use crate::error::check_range;
use crate::field::{Blueprint, Chart, Drape, Elevation, FINEST_CELL_M, Field, Recipe, SimdLevel};
use crate::geo::{Ball, Grid, MAX_LEVEL, Shape, TileId};
use crate::raster::Raster;
use crate::{Error, Result};
use stack::{Measured, Stack};
use std::sync::Arc;

/// Goes up whenever the same description gives different generated ground.
pub const TERRAIN_VERSION: u32 = 1;

/// The most that drawn ground may differ from the ground that is felt.
pub const MAX_DIVERGENCE_M: f64 = 1.25;

/// Clones are cheap and share the snapshot.
#[derive(Clone)]
pub struct World(Arc<Snapshot>);

#[derive(Clone)]
struct Snapshot {
    description: Arc<Description>,
    field: Field,
    drape: Option<Arc<Drape>>,
    chart: Chart,
    facts: Facts,
    recipe: Recipe,
    palette: Palette,
    /// The least height of the ground.
    floor_m: f32,
}

impl World {
    /// Reads no more than the header of an elevation file.
    pub fn new(description: Description) -> Result<Self> {
        Self::with_simd(description, SimdLevel::default())
    }

    /// The same world, computed with another instruction set.
    pub fn with_simd(description: Description, simd: SimdLevel) -> Result<Self> {
        let relief = description.relief.unwrap_or(1.0);
        check_range("relief", relief, 0.001..=10.0)?;
        let cosmetic_m = description.cosmetic_roughness_m.unwrap_or(0.0);
        check_range("cosmetic_roughness_m", cosmetic_m, 0.0..=MAX_DIVERGENCE_M)?;
        let stack = Stack::open(&description, description.shape.map(shape).transpose()?)?;
        let (shape, base) = (stack.chart.shape, stack.base.as_ref());
        let preset = description.preset.or(base.map(|base| likest_preset(&shape, &base.elevation)));
        let preset = preset.unwrap_or(Preset::Earthlike);
        let facts = facts(&description.facts, preset.facts())?;
        // A region of the Earth that is opened as it is may lie far from any sea.
        let may_have_sea = description.preset.is_some() || !shape.is_plane();
        let sea_level_m = sea_level_m(&description, may_have_sea && facts.has_seas())?;
        let recipe_for = |file: Option<&Measured>| {
            let vertical_scale = file.map_or(1.0, |file| file.elevation.vertical_scale());
            facts.recipe(&shape, relief * f64::from(vertical_scale), sea_level_m, file.is_some())
        };
        let recipe = recipe_for(base);
        let floor_m = sea_level_m.filter(|_| description.clamp_to_sea == Some(true)).unwrap_or(f32::NEG_INFINITY);
        let has_rivers = description.rivers.unwrap_or(base.is_none() && floor_m.is_infinite());
        let blueprint = |file: Option<&Measured>| Blueprint {
            has_landforms: file.is_none_or(|file| file.layer.detail),
            layers: description.layers.clone(),
            elevation: file.map(|file| file.elevation.clone()),
            cosmetic_m,
            simd,
            ..Blueprint::generated(
                shape,
                Recipe { weather: recipe.weather, ..recipe_for(file) },
                description.seed.unwrap_or(0),
            )
        };
        let overlays = stack.overlays.iter().map(|file| (blueprint(Some(file)), file.feather)).collect();
        let field =
            Blueprint { rain: has_rivers.then_some(facts.rain() as f32), ..blueprint(base) }.build_under(overlays)?;
        let (drape, chart) = (stack.drape(&description, simd)?.map(Arc::new), stack.chart);
        if let Some(site) = description.site {
            field
                .shape()
                .foot_of_map(site)
                .map_err(|cause| Error::invalid("site", format!("{site:?}"), format!("on the surface ({cause})")))?;
        }
        let palette = Palette::new(&facts).varied(&facts, description.hue);
        let world = Self(Arc::new(Snapshot {
            field,
            drape,
            chart,
            description: description.into(),
            facts,
            recipe,
            palette,
            floor_m,
        }));
        let notices = world.notice().into_iter().chain(world.rasters().flat_map(Raster::placement_notices));
        notices.for_each(|notice| log::warn!("{notice}"));
        match &world.description().stamps {
            Some(path) => world.with_stamp_file(&world.description().files, path),
            None => Ok(world),
        }
    }

    pub fn description(&self) -> &Description {
        &self.0.description
    }

    pub fn shape(&self) -> &Shape {
        self.0.field.shape()
    }

    pub fn field(&self) -> &Field {
        &self.0.field
    }

    /// The lowest elevation file.
    pub fn raster(&self) -> Option<&Raster> {
        self.field().elevations().next().map(|elevation| &*elevation.raster)
    }

    /// Every elevation file, bottom first, and then every picture.
    pub fn rasters(&self) -> impl Iterator<Item = &Raster> {
        let heights = self.field().elevations().map(|elevation| &*elevation.raster);
        heights.chain(self.drape().into_iter().flat_map(Drape::rasters))
    }

    pub fn drape(&self) -> Option<&Drape> {
        self.0.drape.as_deref()
    }

    /// The map coordinates of a longitude and latitude, which may lie outside a region.
    pub fn map_of_lon_lat(&self, lon: f64, lat: f64) -> Result<[f64; 2]> {
        self.0.chart.map_of_lon_lat([lon, lat])
    }

    pub fn lon_lat_of_map(&self, place: [f64; 2]) -> Result<[f64; 2]> {
        self.0.chart.lon_lat_of_map(place)
    }

    /// The world's map coordinates of a place on the map of one of its rasters.
    pub fn map_of_raster(&self, raster: &Raster, place: [f64; 2]) -> Result<[f64; 2]> {
        self.0.chart.of_raster(raster, place)
    }

    pub fn facts(&self) -> &Facts {
        &self.0.facts
    }

    /// The geology that the facts give.
    pub fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    pub fn air(&self) -> Option<Air> {
        Air::new(self.facts(), self.shape())
    }

    pub fn sea_level_m(&self) -> Option<f32> {
        self.recipe().weather.sea_level_m
    }

    /// The sea's level, if the ground is held to it in place of a sheet of water.
    pub fn clamped_sea_m(&self) -> Option<f32> {
        self.0.floor_m.is_finite().then_some(self.0.floor_m)
    }

    /// The ground over a height of the field: the field itself, or a clamped sea above it.
    #[inline]
    pub fn afloat(&self, height_m: f32) -> f32 {
        if height_m < self.0.floor_m { self.0.floor_m } else { height_m }
    }

    /// How far the drawn ground may lie from the ground that queries report.
    pub fn drawn_divergence_m(&self) -> f64 {
        self.description().cosmetic_roughness_m.unwrap_or(0.0)
    }

    pub fn palette(&self) -> &Palette {
        &self.0.palette
    }

    /// Whether a seed has any part in the ground.
    pub fn is_generated(&self) -> bool {
        let Description { elevation, layers, rivers, .. } = self.description();
        let has_additions = !layers.is_empty() || *rivers == Some(true) || self.drawn_divergence_m() > 0.0;
        has_additions || self.field().elevation().is_none() || elevation.iter().any(|file| file.detail)
    }

    /// The first level with cells of at most 0.6 m, or of at most a pixel if any data is finer.
    pub fn deepest_level(&self, grid: Grid) -> u8 {
        self.level_for(grid, self.field().elevations())
    }

    /// `deepest_level` for the data that may lie in a tile. A child's is never deeper than its parent's.
    pub fn deepest_level_at(&self, grid: Grid, tile: TileId) -> u8 {
        let (base, mut ball) = (usize::from(self.field().elevation().is_some()), None);
        let finer = self.field().elevations().skip(base).filter(|one| one.pixel_m().min_element() < FINEST_CELL_M);
        let near = finer.filter(|one| one.ball().meets(*ball.get_or_insert_with(|| Ball::of_tile(self.shape(), tile))));
        self.level_for(grid, self.field().elevation().into_iter().chain(near))
    }

    fn level_for<'a>(&self, grid: Grid, files: impl Iterator<Item = &'a Elevation>) -> u8 {
        let pixel_m = files.map(|elevation| elevation.pixel_m().min_element()).fold(f64::INFINITY, f64::min);
        let fine_enough = |&level: &u8| self.shape().cell_m(level, grid.tile_cells()) <= pixel_m.min(FINEST_CELL_M);
        (0..MAX_LEVEL).find(fine_enough).unwrap_or(MAX_LEVEL)
    }

    /// Whether both are the same snapshot.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.description().fmt(formatter)
    }
}

/// The preset whose colours and air suit a file that is opened as it is.
fn likest_preset(shape: &Shape, elevation: &Elevation) -> Preset {
    if shape.is_plane() || elevation.raster.is_on_earth() {
        return Preset::Earthlike;
    }
    let is_mars = (shape.radius_m() / Preset::Marslike.shape().radius_m() - 1.0).abs() < 0.01;
    if is_mars { Preset::Marslike } else { Preset::Moonlike }
}

fn facts(stated: &FactsDescription, preset: Facts) -> Result<Facts> {
    let facts = Facts {
        gravity_m_s2: stated.gravity_m_s2.unwrap_or(preset.gravity_m_s2),
        age_gyr: stated.age_gyr.unwrap_or(preset.age_gyr),
        air_bar: stated.air_bar.unwrap_or(preset.air_bar),
        water: stated.water.unwrap_or(preset.water),
        temperature_k: stated.temperature_k.unwrap_or(preset.temperature_k),
    };
    facts.check().map(|()| facts)
}

fn sea_level_m(description: &Description, is_usual: bool) -> Result<Option<f32>> {
    let level_m = description.sea_level_m.unwrap_or(0.0);
    check_range("sea_level_m", level_m, -100_000.0..=100_000.0)?;
    Ok(description.sea.unwrap_or(is_usual || description.sea_level_m.is_some()).then_some(level_m as f32 + 0.0))
}

fn shape(stated: ShapeDescription) -> Result<Shape> {
    match (stated.radius_m, stated.radii_m, stated.size_m) {
        (Some(radius_m), None, None) => Shape::sphere(radius_m),
        (None, Some(radii_m), None) => Shape::ellipsoid(radii_m.into()),
        (None, None, Some(size_m)) => Shape::plane(size_m.into()),
        _ => Err(Error::invalid("[shape]", "ambiguous", "given exactly one of radius_m, radii_m and size_m")),
    }
}
