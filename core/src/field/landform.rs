//! Generated ground as a list of steps, and which of them each band runs, and where.
//!
//! On a deep tile most steps are far larger than the tile. These *broad* steps run only at the nodes
//! of a lattice four shading samples apart, and are interpolated. Point queries interpolate between
//! the same nodes, so this is part of what the field is, and both give the same bits.

use super::Band;
use super::noise::NOISE_BOUND;
use super::recipe::{BASIN_OCTAVES, MASKS, Recipe, Rung, finest_halvings, ladder};
use super::steps::{BASIN_EDGE, Step};
use crate::geo::{LATTICE_HALF, Shape};

/// The largest weight that coarser ridges give to finer ones, times a ridge's largest height.
const RIDGE_BOUND: f32 = 0.95;
/// In doublings of a mesh cell: the smallest octave and crater layer that a band holds.
const SMALLEST: [u32; 2] = [0, 2];
/// Likewise, the smallest whose crests and rims the nodes can follow.
const SMALLEST_BROAD: [u32; 2] = [6, 7];

#[derive(Default)]
pub struct Landform {
    pub steps: Vec<Step>,
    /// By the halvings of a root tile's side that give the band's cell. The last holds every step.
    plans: Vec<Plan>,
    root_size_m: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Indices of the steps to run at the nodes, and of those to run at each sample after that.
    pub broad: Vec<u32>,
    pub fine: Vec<u32>,
    /// In lattice units. With none, the samples are their own nodes.
    pub node_span: Option<i32>,
    /// Bounds on what finer bands add to the plain noise, hills, ridges and craters.
    pub rest_m: [f32; 4],
}

impl Landform {
    /// No steps: measured ground as it is.
    pub fn none() -> Self {
        Self { plans: vec![Plan::default()], ..Self::default() }
    }

    pub fn generated(recipe: Recipe, seed: u64, shape: &Shape, units_per_m: f64) -> Self {
        Self::new(ladder(&recipe, shape, units_per_m, None, seed), Step::Continents(recipe), shape)
    }

    pub fn detail(
        recipe: Recipe,
        seed: u64,
        shape: &Shape,
        units_per_m: f64,
        pixel_m: f64,
        sea_level_m: Option<f32>,
    ) -> Self {
        let rungs = ladder(&recipe, shape, units_per_m, Some(pixel_m), seed);
        Self::new(rungs, Step::Detail { sea_level_m, pixel_m: pixel_m as f32 }, shape)
    }

    fn new(rungs: Vec<Rung>, blend: Step, shape: &Shape) -> Self {
        let finest = finest_halvings(shape);
        let plans = (0..=finest).map(|halvings| plan(&rungs, &blend, halvings, halvings == finest)).collect();
        let steps = rungs.into_iter().map(|rung| rung.step).chain([blend]).collect();
        Self { steps, plans, root_size_m: shape.root_size_m(0.0) }
    }

    pub fn plan(&self, band: Band) -> &Plan {
        let halvings = libm::ilogb(std::f64::consts::SQRT_2 * self.root_size_m / band.cell_m).max(0);
        &self.plans[(halvings as usize).min(self.plans.len() - 1)]
    }
}

fn plan(rungs: &[Rung], blend: &Step, halvings: u32, is_finest: bool) -> Plan {
    let is_at_least = |rung: &Rung, sizes: [u32; 2]| {
        rung.halvings + sizes[usize::from(matches!(rung.step, Step::Craters(_)))] <= halvings
    };
    // The blend runs at the nodes, so all that it reads must be broad: the basins, or the file's pixels.
    let (always_held, must_be_broad, basin_rate_m) = match blend {
        Step::Continents(recipe) => {
            (MASKS.len() as u32, BASIN_OCTAVES, recipe.basin_m as f32 * 1.5 / (BASIN_EDGE[0] - BASIN_EDGE[1]))
        }
        _ => (0, rungs.iter().find(|rung| matches!(rung.step, Step::Octave(_))).map_or(30, |rung| rung.halvings), 0.0),
    };
    let has_nodes = must_be_broad + SMALLEST_BROAD[0] <= halvings;
    let mut plan = Plan { node_span: has_nodes.then(|| (2 * LATTICE_HALF) >> (halvings - 1)), ..Plan::default() };
    for (index, rung) in (0..).zip(rungs) {
        let is_mask = rung.halvings <= always_held && matches!(rung.step, Step::Octave(_));
        // How much of the step's full size a finer band may still add.
        let lacking = if !(is_finest || is_mask || is_at_least(rung, SMALLEST)) {
            1.0
        } else if has_nodes && !is_at_least(rung, SMALLEST_BROAD) {
            plan.fine.push(index);
            0.0
        } else {
            plan.broad.push(index);
            // Interpolation errs with the square of the nodes' spacing, most of all across a crest.
            if has_nodes && !is_finest { 100.0 / (1u64 << (2 * (halvings - 1 - rung.halvings))) as f32 } else { 0.0 }
        };
        let bounds_m = match &rung.step {
            Step::Octave(octave) => {
                let plain_m = (octave.height_m + octave.basin * basin_rate_m) * NOISE_BOUND;
                [plain_m, octave.hills_m * NOISE_BOUND, octave.ridges_m * RIDGE_BOUND, 0.0]
            }
            Step::Craters(layer) => [0.0, 0.0, 0.0, layer.bound_m()],
            _ => [0.0; 4],
        };
        plan.rest_m.iter_mut().zip(bounds_m).for_each(|(rest_m, bound_m)| *rest_m += lacking * bound_m);
    }
    plan.broad.push(rungs.len() as u32);
    plan
}
