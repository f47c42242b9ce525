//! What is measured at each point.

use super::Point;
use facett::field::Band;
use facett::query::{self, Surface};
use facett::{Result, World};
use rayon::prelude::*;

/// Points that one worker takes at a time.
const CHUNK: usize = 512;

#[derive(Clone, Copy)]
pub enum Measure {
    Height,
    HeightAndWater,
}

impl Measure {
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Height => &["height_m"],
            Self::HeightAndWater => &["height_m", "water_level_m", "water_depth_m"],
        }
    }

    /// Each point's values in turn, in the order of `names`.
    pub fn at(self, world: &World, points: &[Point]) -> Result<Vec<Option<f64>>> {
        let values = |surface: Surface| {
            let depth_m = surface.water_depth_m();
            let all = [Some(surface.height_m), (depth_m > 0.0).then_some(surface.water_level_m), Some(depth_m)];
            all.into_iter().take(self.names().len()).map(|value| value.map(f64::from))
        };
        let measure = |points: &[Point]| {
            let places: Vec<_> = points.iter().map(|point| point.place).collect();
            Ok(query::surfaces(world, Band::FINEST, &places)?.into_iter().flat_map(values).collect())
        };
        Ok(points.par_chunks(CHUNK).map(measure).collect::<Result<Vec<Vec<_>>>>()?.concat())
    }
}
