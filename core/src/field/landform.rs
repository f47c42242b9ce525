//! Generated ground as a list of steps, and which of them each band runs, and where.
//!
//! On a deep tile most steps are far larger than the tile. These *broad* steps run only at the nodes
//! of a lattice four shading samples apart, and are interpolated. Point queries interpolate between
//! the same nodes, so this is part of what the field is, and both give the same bits.

use super::Band;
use super::ladder::Rung;
use super::steps::{Reach, Step};
use crate::geo::LATTICE_HALF;

/// A step is broad this many bands after it appears, when the nodes can follow its crests and rims.
const BROAD_AFTER: u32 = 6;

/// How many of its cells apart a band has its nodes.
pub const NODE_CELLS: f64 = 2.0;

/// The steps, by when they run.
#[derive(Default)]
pub struct Parts {
    /// Those that set the gains. Every band has them, and they cannot be split between two stages.
    pub provinces: Vec<Rung>,
    pub relief: Vec<Rung>,
    /// The user's, which run at every sample because their order is the user's too.
    pub layers: Vec<Rung>,
    /// The most that the layers steepen what is under them.
    pub steepening: f32,
    /// Those that only tiles have.
    pub cosmetic: Vec<Rung>,
}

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
    pub drawn: Vec<u32>,
    /// How many of `drawn` are felt too.
    felt: usize,
    /// In lattice units. With none, the samples are their own nodes.
    pub node_span: Option<i32>,
    /// Bounds on what finer bands add.
    pub rest_m: Reach,
    /// The same for `Field::sample_land`, which on a deep tile is many times less.
    pub land_rest_m: Reach,
}

impl Plan {
    pub fn fine(&self, is_drawn: bool) -> &[u32] {
        if is_drawn { &self.drawn } else { &self.drawn[..self.felt] }
    }

    fn lack(&mut self, rung: &Rung, share: f32) {
        self.rest_m.iter_mut().zip(rung.step.reach()).for_each(|(rest_m, reach_m)| *rest_m += share * reach_m);
    }
}

impl Landform {
    pub fn new(parts: Parts, root_size_m: f64, finest_halvings: u32) -> Self {
        let plans = (0..=finest_halvings).map(|halvings| plan(&parts, halvings, halvings == finest_halvings)).collect();
        let rungs = [parts.provinces, parts.relief, parts.layers, parts.cosmetic].into_iter().flatten();
        Self { steps: rungs.map(|rung| rung.step).collect(), plans, root_size_m }
    }

    pub fn plan(&self, band: Band) -> &Plan {
        let halvings = libm::ilogb(std::f64::consts::SQRT_2 * self.root_size_m / band.cell_m).max(0);
        &self.plans[(halvings as usize).min(self.plans.len() - 1)]
    }
}

fn plan(parts: &Parts, halvings: u32, is_finest: bool) -> Plan {
    let is_broad = |rung: &Rung| rung.appears + BROAD_AFTER <= halvings;
    let has_nodes = !parts.provinces.is_empty() && parts.provinces.iter().all(is_broad);
    let mut plan = Plan { node_span: has_nodes.then(|| (2 * LATTICE_HALF) >> (halvings - 1)), ..Plan::default() };
    let mut index = 0;
    for (part, rungs) in [&parts.provinces, &parts.relief, &parts.layers, &parts.cosmetic].into_iter().enumerate() {
        let (is_province, is_natural, is_felt) = (part == 0, part < 2, part < 3);
        for rung in rungs {
            if !(is_province || is_finest || rung.appears <= halvings) {
                plan.lack(rung, 1.0);
                plan.land_rest_m.iter_mut().zip(rung.step.reach()).for_each(|(rest_m, reach_m)| *rest_m += reach_m);
            } else if is_natural && (!has_nodes || is_broad(rung)) {
                plan.broad.push(index);
            } else {
                plan.drawn.push(index);
                plan.felt += usize::from(is_felt);
            }
            // This band or a finer one interpolates the step, and errs most across a crest.
            if is_natural && !is_finest {
                let bands_since = halvings.saturating_sub(rung.appears).max(BROAD_AFTER);
                plan.lack(rung, 400.0 / (1u64 << (2 * bands_since)) as f32);
            }
            index += 1;
        }
    }
    plan.rest_m = plan.rest_m.map(|rest_m| rest_m * parts.steepening.max(1.0));
    // A user's layer can make a cliff of what interpolation changes.
    if !parts.layers.is_empty() {
        plan.land_rest_m = plan.rest_m;
    }
    plan
}
