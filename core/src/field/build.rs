//! Puts a field together.

use super::ladder::Builder;
use super::landform::{Landform, Parts};
use super::overlay::Overlay;
use super::stratum::Stratum;
use super::water::Climate;
use super::{Band, Elevation, Field, Layer, Recipe, SimdLevel};
use crate::geo::{Foot, LATTICE_HALF, Shape, TileId};
use crate::raster::weights::Feather;
use crate::{Cancel, Result};

#[derive(Clone)]
pub struct Blueprint {
    pub shape: Shape,
    pub recipe: Recipe,
    pub seed: u64,
    pub elevation: Option<Elevation>,
    /// Whether the recipe's landforms are used. Over a file, only those smaller than its pixels are.
    pub has_landforms: bool,
    pub layers: Vec<Layer>,
    /// A bound on roughness that is drawn and not felt.
    pub cosmetic_m: f64,
    /// From 0 to 1. With none, there is no drainage graph.
    pub rain: Option<f32>,
    /// The instruction set to run on. No result depends on it.
    pub simd: SimdLevel,
}

impl Blueprint {
    pub fn generated(shape: Shape, recipe: Recipe, seed: u64) -> Self {
        Self {
            shape,
            recipe,
            seed,
            elevation: None,
            has_landforms: true,
            layers: Vec::new(),
            cosmetic_m: 0.0,
            rain: None,
            simd: SimdLevel::default(),
        }
    }

    pub fn build(self) -> Result<Field> {
        self.build_under(Vec::new())
    }

    /// `overlays` are listed bottom first, and each has an elevation file.
    pub(crate) fn build_under(self, overlays: Vec<(Self, Feather)>) -> Result<Field> {
        let overlay = |(blueprint, feather): (Self, Feather)| Ok(Overlay { stratum: blueprint.stratum()?, feather });
        let overlays = overlays.into_iter().map(overlay).collect::<Result<_>>()?;
        Ok(Field { base: self.stratum()?.into(), overlays, stamps: Default::default() })
    }

    fn stratum(self) -> Result<Stratum> {
        let builder = |stream| Builder::new(self.shape, self.seed, stream);
        let mut parts = Parts {
            layers: Layer::rungs(&self.layers, &mut builder(3))?,
            steepening: Layer::steepening(&self.layers),
            cosmetic: if self.cosmetic_m > 0.0 { builder(4).cosmetic(self.cosmetic_m) } else { Vec::new() },
            ..Parts::default()
        };
        if self.has_landforms {
            let pixel_m = self.elevation.as_ref().map(|elevation| elevation.pixel_m().max_element());
            parts.provinces = builder(0).swells(&self.recipe);
            parts.provinces.push(match pixel_m {
                Some(pixel_m) => builder(1).detail(&self.recipe, pixel_m),
                None => builder(1).continents(&self.recipe, self.sink()?),
            });
            parts.relief = builder(2).relief(&self.recipe, pixel_m);
        }
        Ok(self.of_parts(parts))
    }

    /// Measures the swell of this seed, and returns what puts the wanted share of it below zero.
    fn sink(&self) -> Result<f32> {
        let recipe =
            Recipe { swell_m: 1.0, basin_m: 0.0, hills_m: 0.0, mountains_m: 0.0, ice_sheet_m: 0.0, ..self.recipe };
        let mut provinces = Builder::new(self.shape, self.seed, 0).swells(&recipe);
        provinces.push(Builder::new(self.shape, self.seed, 1).continents(&recipe, 0.0));
        let swell = Self::generated(self.shape, recipe, self.seed).of_parts(Parts { provinces, ..Parts::default() });
        let (side, limit) = (if self.shape.is_plane() { 32 } else { 16 }, self.shape.lattice_limit());
        // A plane's samples are squeezed onto the part of its root that it covers.
        let share = (limit + LATTICE_HALF).as_dvec3() / f64::from(2 * LATTICE_HALF);
        let middle =
            |face, k: usize| TileId::root(face).lattice_point(2 * (k % side) + 1, 2 * (k / side) + 1, 2 * side);
        let points = self.shape.faces().flat_map(|face| (0..side * side).map(move |k| middle(face, k)));
        let squeezed = points.map(|point| ((point + LATTICE_HALF).as_dvec3() * share).as_ivec3() - LATTICE_HALF);
        let feet: Vec<Foot> = squeezed.map(|point| self.shape.foot_of_lattice(point)).collect();
        let (mut heights, band) = (Vec::<f32>::new(), Band { cell_m: self.shape.root_size_m(0.0) });
        swell
            .schedule(band, false, &Cancel::default())?
            .scattered(&feet, &mut |samples| heights.extend(samples.height_m))?;
        heights.sort_by(f32::total_cmp);
        Ok(-heights[((heights.len() - 1) as f64 * self.recipe.basin_share) as usize])
    }

    fn of_parts(self, parts: Parts) -> Stratum {
        let weather = self.recipe.weather;
        let climate = self.rain.zip(weather.sea_level_m).map(|(rain, sea_level_m)| Climate {
            sea_level_m,
            rain,
            seed: self.seed,
        });
        Stratum {
            landform: Landform::new(
                parts,
                self.shape.root_size_m(0.0),
                Builder::new(self.shape, 0, 0).finest_halvings(),
            ),
            shape: self.shape,
            elevation: self.elevation,
            weather,
            climate,
            drainage: Default::default(),
            draining: Default::default(),
            simd: self.simd,
            #[cfg(feature = "gpu")]
            program: Default::default(),
        }
    }
}
