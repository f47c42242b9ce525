//! The highest ground: many climbers start from a survey, and the lower half stop at each finer step.

use super::search::{around, best, heights_m, stencil, survey};
use crate::Result;
use crate::field::Band;
use crate::geo::Foot;
use crate::query::height;
use crate::world::World;

const SURVEY_SIDE: usize = 96;
const FIRST_CLIMBERS: usize = 384;
const LAST_CLIMBERS: usize = 6;
const LAST_STEP_M: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summit {
    pub place: [f64; 2],
    pub height_m: f64,
}

pub fn highest(world: &World) -> Result<Summit> {
    let (shape, offsets) = (world.shape(), stencil(2));
    let mut step_m = shape.root_size_m(0.0) / SURVEY_SIDE as f64;
    // Finer than the step, so that a range counts by its peaks and not by its mean.
    let band = |step_m: f64| Band { cell_m: step_m / 16.0 };
    let feet = survey(shape, SURVEY_SIDE);
    let mut climbers = best(FIRST_CLIMBERS, heights_m(world, band(step_m), &feet)?.into_iter().zip(feet));
    while step_m > LAST_STEP_M {
        step_m /= 2.5;
        let climb = |(_, foot): &(f32, Foot)| {
            let foot_at = around(shape, foot);
            let feet: Vec<Foot> = offsets.iter().map(|&offset| foot_at(offset * step_m)).collect();
            Ok(best(1, heights_m(world, band(step_m), &feet)?.into_iter().zip(feet))[0])
        };
        let climbed = climbers.iter().map(climb).collect::<Result<Vec<_>>>()?;
        climbers = best((climbed.len() / 2).max(LAST_CLIMBERS), climbed);
    }
    let place = shape.map_of_foot(&climbers[0].1);
    Ok(Summit { place, height_m: height(world, place)? })
}
