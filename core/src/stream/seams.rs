//! Measures the seams between patches, from their morphed vertices alone.

use super::Streamer;
use crate::Result;
use crate::geo::{Grid, Shape, TileId};
use crate::select::{Patch, Slot};
use crate::tile::morph_weight;
use glam::{DVec3, IVec3};
use rustc_hash::{FxHashMap, FxHashSet};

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
        let mut watch = SeamWatch { worst: *self, ..SeamWatch::default() };
        watch.follow(streamer, patches)?;
        *self = watch.worst;
        Ok(())
    }
}

/// Measures frame after frame, and passes over the edges at which neither patch has changed.
#[derive(Default)]
pub struct SeamWatch {
    pub worst: Seams,
    borders: FxHashMap<TileId, Border>,
    pass: u64,
}

impl SeamWatch {
    /// Call it for every frame that has selected. Like a host, it reads a tile only when the frame says that it arrived.
    pub fn follow(&mut self, streamer: &Streamer, patches: &[Patch]) -> Result<()> {
        let (frame, grid) = (streamer.frame(), streamer.residency().grid());
        let arrived: FxHashSet<Slot> = frame.arrived.iter().map(|&(slot, _)| slot).collect();
        self.pass += 1;
        for patch in patches {
            let border = self.borders.entry(patch.address()).or_default();
            let is_new =
                border.exact.is_empty() || arrived.contains(&patch.slot) || arrived.contains(&patch.parent_slot);
            if is_new {
                let mesh = streamer.patch_mesh(patch.id())?.0;
                border.exact = border_cells(grid).map(mesh.exact()).collect();
            }
            (border.pass, border.has_changed) = (self.pass, is_new || border.weights != patch.weights);
            if border.has_changed {
                border.morph(patch.weights, grid);
            }
        }
        self.borders.retain(|_, border| border.pass == self.pass);
        self.measure_edges(frame.world.shape());
        Ok(())
    }

    fn measure_edges(&mut self, shape: &Shape) {
        for (&address, border) in &self.borders {
            for (index, ([du, dv], _)) in EDGES.into_iter().enumerate() {
                // A finer neighbour is not found here, and measures this seam from its own side.
                let beyond = std::iter::successors(shape.neighbour(address, du, dv), |address| address.parent());
                let mut beyond = beyond.take_while(|beyond| !holds(*beyond, address));
                let Some((&other, other_border)) = beyond.find_map(|address| self.borders.get_key_value(&address))
                else {
                    continue;
                };
                self.worst.edges += 1;
                self.worst.max_level_step = self.worst.max_level_step.max(address.level - other.level);
                if (border.has_changed || other_border.has_changed) && other < address {
                    let edge = border.edge(index);
                    let shared = other_border.along(other, ends(address, index));
                    if edge != shared {
                        let gap_m = farthest(edge, shared).max(farthest(shared, edge));
                        self.worst.max_gap_m = self.worst.max_gap_m.max(gap_m);
                    }
                }
            }
        }
    }
}

/// The vertices along a patch's edges, in the order of `EDGES`.
#[derive(Default)]
struct Border {
    /// Each one's own position and its morph target.
    exact: Vec<[DVec3; 2]>,
    morphed: Vec<DVec3>,
    weights: [u16; 4],
    /// The last that had the patch.
    pass: u64,
    has_changed: bool,
}

impl Border {
    fn morph(&mut self, weights: [u16; 4], grid: Grid) {
        self.weights = weights;
        self.morphed.resize(self.exact.len(), DVec3::ZERO);
        border_cells(grid).enumerate().for_each(|(k, cell)| {
            let ([own, target], weight) = (self.exact[k], f64::from(morph_weight(weights, cell, grid)));
            self.morphed[k] = own * weight + target * (1.0 - weight);
        });
    }

    fn edge(&self, index: usize) -> &[DVec3] {
        let side = self.morphed.len() / 4;
        &self.morphed[index * side..][..side]
    }

    /// The vertices of this border, which is at `address`, that span the way between two lattice points on it.
    fn along(&self, address: TileId, [first, last]: [IVec3; 2]) -> &[DVec3] {
        let mut edges = (0..4).map(|index| (self.edge(index), ends(address, index)));
        let facing = edges.find(|(_, [start, end])| start.cmple(first).all() && end.cmpge(last).all());
        let (edge, [start, _]) = facing.expect("neighbours share an edge");
        let cell_span = address.span() / (edge.len() as i32 - 1);
        let [from, to] = [first, last].map(|end| (end - start).max_element());
        &edge[(from / cell_span) as usize..=((to + cell_span - 1) / cell_span) as usize]
    }
}

fn holds(outer: TileId, inner: TileId) -> bool {
    let levels = inner.level - outer.level;
    (outer.face, outer.x, outer.y) == (inner.face, inner.x >> levels, inner.y >> levels)
}

fn ends(address: TileId, edge: usize) -> [IVec3; 2] {
    EDGES[edge].1.map(|[i, j]| address.lattice_point(i, j, 1))
}

fn border_cells(grid: Grid) -> impl Iterator<Item = [usize; 2]> {
    let cells = grid.patch_cells();
    EDGES.into_iter().flat_map(move |(_, [first, last])| {
        (0..cells + 1).map(move |k| [0, 1].map(|axis| first[axis] * (cells - k) + last[axis] * k))
    })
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
