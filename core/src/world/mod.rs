//! One body or region: an immutable snapshot that any thread may read.

mod description;
mod identity;
mod palette;
mod preset;

pub use description::{Description, ElevationDescription, ShapeDescription};
pub use palette::{Colour, Palette};
pub use preset::Preset;

use crate::error::check_range;
use crate::field::{Elevation, FINEST_CELL_M, Field, Recipe, SimdLevel};
use crate::geo::{Grid, MAX_LEVEL, Shape};
use crate::raster::{Coverage, Raster, RasterOptions};
use crate::{Error, Result};
use std::sync::Arc;

/// Goes up whenever the same description gives different generated ground.
pub const TERRAIN_VERSION: u32 = 1;

/// Clones are cheap and share the snapshot.
#[derive(Clone)]
pub struct World(Arc<Snapshot>);

struct Snapshot {
    description: Description,
    field: Field,
    sea_level_m: Option<f32>,
    palette: Palette,
}

impl World {
    /// Reads no more than the header of an elevation file.
    pub fn new(description: Description) -> Result<Self> {
        Self::with_simd(description, SimdLevel::default())
    }

    /// The same world, computed with another instruction set.
    pub fn with_simd(description: Description, simd: SimdLevel) -> Result<Self> {
        let sea_level_m = sea_level_m(&description)?;
        let seed = description.seed.unwrap_or(0);
        let relief = description.relief.unwrap_or(1.0);
        check_range("relief", relief, 0.001..=10.0)?;
        let stated_shape = description.shape.map(shape).transpose()?;

        let (field, palette) = match (&description.elevation, description.preset) {
            (None, None) => {
                return Err(Error::invalid(
                    "preset",
                    "missing",
                    format!("one of {}, unless [elevation] names a file", Preset::names()),
                ));
            }
            (None, Some(preset)) => {
                let shape = stated_shape.unwrap_or(preset.shape());
                let factor = (relief * relief_share(&shape)).min(2.5 * relief_limit(&shape));
                (Field::generated(shape, preset.recipe().scaled(factor), seed), preset.palette().scaled(factor as f32))
            }
            (Some(file), preset) => {
                let (shape, elevation) = open_elevation(file, stated_shape)?;
                let earthly = elevation.raster.is_on_earth() || shape.is_plane();
                let preset = preset.unwrap_or(if earthly { Preset::Earthlike } else { Preset::Moonlike });
                let vertical_scale = elevation.vertical_scale();
                let recipe: Recipe = preset.recipe().scaled(relief * f64::from(vertical_scale));
                let detail = file.detail.then_some((recipe, seed));
                (Field::measured(shape, elevation, detail, sea_level_m), preset.palette().scaled(vertical_scale))
            }
        };
        if let Some(site) = description.site {
            field
                .shape()
                .foot_of_map(site)
                .map_err(|cause| Error::invalid("site", format!("{site:?}"), format!("on the surface ({cause})")))?;
        }
        Ok(Self(Arc::new(Snapshot { field: field.with_simd(simd), description, sea_level_m, palette })))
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

    pub fn raster(&self) -> Option<&Raster> {
        self.field().elevation().map(|elevation| &*elevation.raster)
    }

    /// Ground below this is drawn at this height, as water.
    pub fn sea_level_m(&self) -> Option<f32> {
        self.0.sea_level_m
    }

    /// The ground over a height of the field: the field itself, or the sea above it.
    #[inline]
    pub fn afloat(&self, height_m: f32) -> f32 {
        match self.0.sea_level_m {
            Some(sea_level_m) if height_m < sea_level_m => sea_level_m,
            _ => height_m,
        }
    }

    pub fn palette(&self) -> &Palette {
        &self.0.palette
    }

    /// Whether a seed has any part in the ground.
    pub fn is_generated(&self) -> bool {
        self.description().elevation.as_ref().is_none_or(|file| file.detail)
    }

    /// The first level with cells of at most 0.6 m, or of at most a pixel if the data is finer.
    pub fn deepest_level(&self, grid: Grid) -> u8 {
        let pixel_m = self.field().elevation().map_or(f64::INFINITY, |elevation| elevation.pixel_m().min_element());
        let fine_enough = |&level: &u8| self.shape().cell_m(level, grid.tile_cells()) <= pixel_m.min(FINEST_CELL_M);
        (0..MAX_LEVEL).find(fine_enough).unwrap_or(MAX_LEVEL)
    }

    /// What a user should be told about this world, though it opened.
    pub fn notice(&self) -> Option<String> {
        self.notice_for(self.description().terrain_version?)
    }

    /// The notice for a world that a host saved with terrain version `saved`.
    pub fn notice_for(&self, saved: u32) -> Option<String> {
        let moved = "so its generated ground has moved";
        (saved != TERRAIN_VERSION && self.is_generated()).then(|| {
            format!(
                "this world was saved with terrain version {saved} and opens with version {TERRAIN_VERSION}, {moved}"
            )
        })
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

/// The share of a preset's heights that keeps the relief to about a tenth of the shape's radius.
fn relief_limit(shape: &Shape) -> f64 {
    match shape {
        Shape::Ellipsoid { radii_m } => radii_m.min_element() / 80_000.0,
        Shape::Plane { size_m } => size_m.max_element() / 60_000.0,
    }
}

fn relief_share(shape: &Shape) -> f64 {
    relief_limit(shape).min(1.0)
}

fn sea_level_m(description: &Description) -> Result<Option<f32>> {
    let level_m = description.sea_level_m.unwrap_or(0.0);
    check_range("sea_level_m", level_m, -100_000.0..=100_000.0)?;
    let implied = description.sea_level_m.is_some() || description.preset.is_some_and(Preset::has_sea);
    Ok(description.sea.unwrap_or(implied).then_some(level_m as f32 + 0.0))
}

fn shape(stated: ShapeDescription) -> Result<Shape> {
    match (stated.radius_m, stated.radii_m, stated.size_m) {
        (Some(radius_m), None, None) => Shape::sphere(radius_m),
        (None, Some(radii_m), None) => Shape::ellipsoid(radii_m.into()),
        (None, None, Some(size_m)) => Shape::plane(size_m.into()),
        _ => Err(Error::invalid("[shape]", "ambiguous", "given exactly one of radius_m, radii_m and size_m")),
    }
}

fn open_elevation(file: &ElevationDescription, stated_shape: Option<Shape>) -> Result<(Shape, Elevation)> {
    let vertical_scale = file.vertical_scale.unwrap_or(1.0);
    check_range("vertical_scale", vertical_scale, 1e-6..=1000.0)?;
    let options = RasterOptions { height_range_m: file.height_range_m, spacing_m: file.spacing_m };
    let raster = Raster::open(&file.file, options)?;
    let shape = match (raster.coverage(), stated_shape) {
        (Coverage::Globe { radii_m }, None) => Shape::ellipsoid(radii_m.into()),
        (Coverage::Region { size_m }, None) => Shape::plane(size_m.into()),
        (Coverage::Globe { .. }, Some(shape)) if !shape.is_plane() => Ok(shape),
        (Coverage::Globe { .. }, Some(_)) => {
            Err(Error::invalid("[shape]", "a plane", "a body, as this file covers a globe"))
        }
        (Coverage::Region { .. }, Some(_)) => {
            Err(Error::invalid("[shape]", "given", "left out, as this file covers only a region"))
        }
    };
    let shape = shape.map_err(|cause| Error::malformed(&file.file, cause))?;
    Ok((shape, Elevation::new(Arc::new(raster), shape, vertical_scale)))
}
