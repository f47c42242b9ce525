//! Seas, lakes and rivers: a drainage graph for the whole body, and how the ground yields to it.
//!
//! The graph is built once. After that a sample's inputs depend only on its position and the band,
//! bit for bit, whatever ball or batch it came in.

mod basins;
mod blend;
mod bounds;
mod contact;
mod course;
mod index;
mod junctions;
mod mesh;
mod nearby;
mod network;
mod pieces;
mod places;
mod shaping;
mod span;
mod survey;
mod tributaries;

pub use nearby::Nearby;
pub use places::{Lake, Outlet, River, WaterPlace};

use super::Band;
use super::dual::Dual;
use super::lanes::Lanes;
use crate::geo::{Foot, Shape};
use crate::{Cancel, Result};
use basins::{Basins, Ground, NONE, Pool};
use glam::DVec3;
use index::Index;
use mesh::Mesh;
use network::Network;
use tributaries::Country;

/// The numbers that `carve` needs at each sample. They do not depend on the sample's height: a pivot
/// height, the shares of the relief above and below it to remove, each with its gradient, and then
/// the water's level, the wetness and what is unresolved.
pub const WATER_INPUTS: usize = 15;

/// What a body's drainage is built from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Climate {
    pub sea_level_m: f32,
    /// From 0, for no rivers or lakes, to 1 for the Earth's.
    pub rain: f32,
    pub seed: u64,
}

/// The ground with no water's work in it, at a node of the graph.
#[derive(Clone, Copy, Debug, Default)]
pub struct Land {
    pub height_m: f32,
    /// A loose bound on how far finer bands move the height.
    pub unresolved_m: f32,
    /// From 0 in a desert or on an ice sheet to 1 in a rain forest.
    pub moisture: f32,
}

/// Samples feet at a band.
pub type LandSampler<'a> = &'a (dyn Fn(Band, &[Foot]) -> Result<Vec<Land>> + Sync);

/// Where a body's water stands and runs.
pub struct Drainage {
    sea_level_m: f32,
    mesh: Mesh,
    /// By node, as `ground` and `pool_of` are.
    points: Vec<DVec3>,
    ground: Vec<Ground>,
    pool_of: Vec<u32>,
    /// The dry basins, then the lakes.
    pools: Vec<Pool>,
    dry_basin_count: usize,
    network: Network,
    index: Index,
    /// Bounds on every height that the waters draw land towards.
    pivots_m: [f32; 2],
}

impl Drainage {
    pub fn build(shape: &Shape, climate: Climate, land: LandSampler, cancel: &Cancel) -> Result<Self> {
        let mesh = Mesh::new(shape, climate.seed);
        let (land, points) = survey::survey(&mesh, climate, land)?;
        cancel.check()?;
        let basins = Basins::find(&mesh, climate, &land);
        cancel.check()?;
        let mut network = Network::trace(&mesh, climate, &land, &points, &basins);
        cancel.check()?;
        Country { mesh: &mesh, climate, land: &land, points: &points, ground: &basins.ground }
            .add_tributaries(&mut network)?;

        let Basins { mut ground, mut pools, .. } = basins;
        // A lake goes with the river that leaves it.
        let is_lost = |pool: &mut Pool| pool.spill != NONE && network.reach_of[pool.nodes[0] as usize] == NONE;
        for lake in pools.extract_if(.., is_lost) {
            basins::grown(&mesh, &lake.nodes).into_iter().for_each(|node| ground[node as usize] = Ground::Land);
        }
        let mut pool_of = vec![NONE; points.len()];
        for (index, pool) in (0..).zip(&pools) {
            pool.nodes.iter().for_each(|&node| pool_of[node as usize] = index);
        }
        let mut drainage = Self {
            sea_level_m: climate.sea_level_m,
            mesh,
            points,
            ground,
            pool_of,
            dry_basin_count: pools.iter().filter(|pool| pool.depth_m == 0.0).count(),
            pools,
            network,
            index: Index::default(),
            pivots_m: [0.0; 2],
        };
        drainage.index = Index::new(&drainage.mesh, &|node| drainage.bounds(node))?;
        drainage.pivots_m = drainage.all_pivots_m();
        Ok(drainage)
    }

    /// Whether a band shows anything of the graph. One that does not is made without waiting for it.
    pub fn shows_in(shape: &Shape, band: Band) -> bool {
        band.cell_m < shape.cell_m(0, 100)
    }

    /// `None` if the plain sea is all that there is in the ball, which is on the datum surface.
    pub fn near(&self, band: Band, centre: DVec3, radius_m: f64) -> Option<Nearby<'_>> {
        // The deepest tiles are the field itself, as a query with no band gives it.
        let sample_m = if band.cell_m <= super::FINEST_CELL_M { 0.0 } else { 0.5 * band.cell_m as f32 };
        Self::shows_in(&self.mesh.shape, band).then(|| Nearby::gather(self, sample_m, centre, radius_m))?
    }
}

/// The inputs of a sample with nothing near but the sea. `carve` leaves its height as it is.
pub fn plain_inputs(sea_level_m: f32) -> [f32; WATER_INPUTS] {
    let mut inputs = [0.0; WATER_INPUTS];
    inputs[12] = sea_level_m;
    inputs
}

pub struct Carved<L: Lanes> {
    pub height: Dual<L>,
    /// The water's surface. Where the ground is dry it is at or below the ground, and level with the
    /// water beside it for at least two mesh cells.
    pub level_m: L::F,
    /// From 0 to 1: how near a river or a lake is, at this band.
    pub wetness: L::F,
    /// A bound on how far the water's work in finer bands moves the height.
    pub unresolved_m: L::F,
}

/// Scales the land's relief towards a pivot, so that what is carved keeps the land's own texture.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn carve<L: Lanes>(lanes: L, inputs: [L::F; WATER_INPUTS], height: Dual<L>) -> Carved<L> {
    let [pivot_m, px, py, pz, cut, cx, cy, cz, fill, fx, fy, fz, level_m, wetness, unresolved_m] = inputs;
    let above = height - Dual { value: pivot_m, gradient: [px, py, pz] };
    let (side, zero) = (above.value, lanes.splat(0.0));
    let removed = Dual {
        value: lanes.if_less(side, zero, fill, cut),
        gradient: [
            lanes.if_less(side, zero, fx, cx),
            lanes.if_less(side, zero, fy, cy),
            lanes.if_less(side, zero, fz, cz),
        ],
    };
    Carved { height: height - above * removed, level_m, wetness, unresolved_m }
}
