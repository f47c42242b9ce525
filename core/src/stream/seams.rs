//! Measures the seams between patches, from their morphed vertices alone.

use super::Streamer;
use crate::Result;
use crate::geo::TileId;
use crate::select::Patch;
use crate::tile::morph_weight;
use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

/// Each edge of a patch: the step to its neighbour, and its first and last corner.
const EDGES: [([i32; 2], [[usize; 2]; 2]); 4] =
    [([0, -1], [[0, 0], [1, 0]]), ([0, 1], [[0, 1], [1, 1]]), ([-1, 0], [[0, 0], [0, 1]]), ([1, 0], [[1, 0], [1, 1]])];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Seams {
    /// The farthest that a vertex on a shared edge lies from the other patch's edge.
    pub max_gap_m: f64,
    pub max_level_step: u8,
    pub edges: u64,
}

impl Seams {
    /// Measures every edge that two of `patches` share, in f64, and keeps the worst so far.
    pub fn measure(&mut self, streamer: &Streamer, patches: &[Patch]) -> Result<()> {
        let shape = streamer.frame().world.shape();
        let borders: FxHashMap<TileId, [Vec<DVec3>; 4]> =
            patches.iter().map(|patch| Ok((patch.address(), border(streamer, patch)?))).collect::<Result<_>>()?;
        for (&address, edges) in &borders {
            for (index, edge) in edges.iter().enumerate() {
                let [du, dv] = EDGES[index].0;
                // A finer neighbour is not found here, and measures this seam from its own side.
                let mut beyond = std::iter::successors(shape.neighbour(address, du, dv), |address| address.parent());
                let Some((&other, other_edges)) = beyond.find_map(|address| borders.get_key_value(&address)) else {
                    continue;
                };
                let [first, last] = ends(address, index);
                let holds = |&k: &usize| ends(other, k)[0].cmple(first).all() && ends(other, k)[1].cmpge(last).all();
                let facing = (0..4).find(holds).expect("neighbours share an edge");
                let cell_span = other.span() / (edge.len() as i32 - 1);
                let [from, to] = [first, last].map(|end| (end - ends(other, facing)[0]).max_element());
                let shared =
                    &other_edges[facing][(from / cell_span) as usize..=((to + cell_span - 1) / cell_span) as usize];
                self.max_gap_m = self.max_gap_m.max(farthest(edge, shared)).max(farthest(shared, edge));
                self.max_level_step = self.max_level_step.max(address.level - other.level);
                self.edges += 1;
            }
        }
        Ok(())
    }
}

fn ends(address: TileId, edge: usize) -> [IVec3; 2] {
    EDGES[edge].1.map(|[i, j]| address.lattice_point(i, j, 1))
}

fn border(streamer: &Streamer, patch: &Patch) -> Result<[Vec<DVec3>; 4]> {
    let (mesh, _) = streamer.patch_mesh(patch.id())?;
    let (exact, grid) = (mesh.exact(), mesh.tile.grid);
    let cells = grid.patch_cells();
    Ok(EDGES.map(|(_, [first, last])| {
        let vertex = |k: usize| {
            let cell = [0, 1].map(|axis| first[axis] * (cells - k) + last[axis] * k);
            let ([own, target], weight) = (exact(cell), f64::from(morph_weight(patch.weights, cell, grid)));
            own * weight + target * (1.0 - weight)
        };
        (0..=cells).map(vertex).collect()
    }))
}

/// The greatest distance from one of `points` to the line through `path`.
fn farthest(points: &[DVec3], path: &[DVec3]) -> f64 {
    let to_segment = |point: DVec3, a: DVec3, b: DVec3| {
        let along = (point - a).dot(b - a) / (b - a).length_squared().max(f64::MIN_POSITIVE);
        (point - a).distance((b - a) * along.clamp(0.0, 1.0))
    };
    let to_path =
        |point: DVec3| path.windows(2).map(|ends| to_segment(point, ends[0], ends[1])).fold(f64::INFINITY, f64::min);
    points.iter().filter(|point| !path.contains(point)).map(|&point| to_path(point)).fold(0.0, f64::max)
}
