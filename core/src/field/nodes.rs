//! Grids over a tile, the lattice of nodes at which broad steps run, and how a sample lies between them.

use super::SimdLevel;
use crate::Result;
use crate::geo::{BATCH, Feet, Foot, LATTICE_HALF, Shape, TileId};
use fearless_simd::dispatch;
use glam::DVec3;
use std::ops::Range;

/// Exact at both ends, so a sample on a line of nodes is the same from either side of it, and exact
/// between equals, so flat ground stays flat.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn lerp(low: f32, high: f32, share: f32) -> f32 {
    if share == 1.0 { high } else { low + (high - low) * share }
}

/// The node at or before a lattice coordinate, and the share of the way to the next.
fn between(lattice: f64, span: i32) -> (i32, f32) {
    let node = (libm::floor(lattice / f64::from(span)) as i32 * span).clamp(-LATTICE_HALF, LATTICE_HALF - span);
    (node, ((lattice - f64::from(node)) / f64::from(span)) as f32)
}

/// Where some columns and rows of a grid of `cells` by `cells` over a tile cross. Each list rises.
#[derive(Clone, Copy)]
pub struct Crossings<'a> {
    pub tile: TileId,
    pub cells: usize,
    pub lines: [&'a [usize]; 2],
}

impl Crossings<'_> {
    /// Hands over the feet row by row, a batch at a time.
    pub fn each_batch(&self, shape: &Shape, simd: SimdLevel, mut take: impl FnMut(&Feet) -> Result<()>) -> Result<()> {
        let along = |k: usize| {
            GridAxis::new(shape, self.tile, self.cells, self.lines[k].iter().copied(), self.tile.axes()[k], None)
        };
        let (columns, rows, mut feet) = (along(0).samples, along(1).samples, Feet::default());
        let mut walk = GridWalk::new(*shape, simd, self.tile, [&columns, &rows]);
        while walk.next_batch(&mut feet).is_some() {
            take(&feet)?;
        }
        Ok(())
    }

    /// Row by row.
    pub fn feet(&self, shape: &Shape, simd: SimdLevel) -> Result<Vec<Foot>> {
        let mut all = Vec::with_capacity(self.lines[0].len() * self.lines[1].len());
        self.each_batch(shape, simd, |feet| {
            all.extend((0..feet.len).map(|i| feet.get(i)));
            Ok(())
        })?;
        Ok(all)
    }
}

/// Part of one row of a grid, and where in the batch it starts.
pub struct Run {
    pub row: usize,
    pub columns: Range<usize>,
    pub start: usize,
}

/// Goes over a grid of unwarped columns and rows on a tile's face.
pub struct GridWalk<'a> {
    shape: Shape,
    simd: SimdLevel,
    axes: [usize; 3],
    face: f64,
    grid: [&'a [f64]; 2],
    /// The next column and row.
    next: [usize; 2],
    runs: Vec<Run>,
}

impl<'a> GridWalk<'a> {
    pub fn new(shape: Shape, simd: SimdLevel, tile: TileId, grid: [&'a [f64]; 2]) -> Self {
        let axes = tile.axes();
        let face = shape.unwarp(axes[2], tile.lattice_point(0, 0, 1)[axes[2]]);
        Self { shape, simd, axes, face, grid, next: [0; 2], runs: Vec::new() }
    }

    /// Fills `feet` with the next points, row by row, and says where they lie.
    pub fn next_batch(&mut self, feet: &mut Feet) -> Option<&[Run]> {
        let ([columns, rows], [u, v, normal], [column, row]) = (self.grid, self.axes, &mut self.next);
        self.runs.clear();
        feet.len = 0;
        while *row < rows.len() && feet.len < BATCH {
            let (start, count) = (feet.len, (columns.len() - *column).min(BATCH - feet.len));
            feet.point[u][start..][..count].copy_from_slice(&columns[*column..][..count]);
            feet.point[v][start..][..count].fill(rows[*row]);
            self.runs.push(Run { row: *row, columns: *column..*column + count, start });
            feet.len += count;
            (*column, *row) = if *column + count == columns.len() { (0, *row + 1) } else { (*column + count, *row) };
        }
        if self.runs.is_empty() {
            return None;
        }
        feet.point[normal].fill(self.face);
        dispatch!(self.simd.0, _ => feet.wrap_onto(&self.shape));
        Some(&self.runs)
    }
}

/// Some lines, in rising order, of a grid over a tile.
#[derive(Default)]
pub struct GridAxis {
    /// `Shape::unwarp` of each sample, and of each node that they need.
    pub samples: Vec<f64>,
    pub nodes: Vec<f64>,
    /// For each sample, the index of the node before it, and the share of the way to the next.
    pub blends: Vec<(usize, f32)>,
}

impl GridAxis {
    pub fn new(
        shape: &Shape,
        tile: TileId,
        cells: usize,
        lines: impl Iterator<Item = usize> + Clone,
        axis: usize,
        node_span: Option<i32>,
    ) -> Self {
        let limit = shape.lattice_limit()[axis];
        let lattice = lines.map(|i| tile.lattice_point(i, i, cells)[axis].min(limit));
        let mut grid = Self { samples: lattice.clone().map(|at| shape.unwarp(axis, at)).collect(), ..Self::default() };
        let Some(span) = node_span else { return grid };
        let mut nodes: Vec<i32> = Vec::new();
        for at in lattice {
            let (node, share) = match between(at.into(), span) {
                // The span that ends here serves as well, and saves a node.
                (node, 0.0) if nodes.last() == Some(&node) => (node - span, 1.0),
                found => found,
            };
            for end in [node, node + span] {
                if nodes.last().is_none_or(|&last| last < end) {
                    nodes.push(end);
                }
            }
            grid.blends.push((nodes.partition_point(|&other| other < node), share));
        }
        grid.nodes = nodes.into_iter().map(|node| shape.unwarp_past_edges(axis, node)).collect();
        grid
    }
}

/// The four nodes round a foot, in quadrant order, and its shares of the way along u and v.
pub fn around(shape: &Shape, foot: &Foot, span: i32) -> ([Foot; 4], [f32; 2]) {
    // Rounding brings a foot that was made from a lattice point back to exactly that point.
    let lattice = (shape.lattice_of_foot(foot) * 256.0).map(libm::rint) / 256.0;
    let root = shape.tile_at(lattice.round().as_ivec3(), 0);
    let [u, v, normal] = root.axes();
    let [(first_u, share_u), (first_v, share_v)] = [u, v].map(|axis| between(lattice[axis], span));
    let [us, vs] = [(u, first_u), (v, first_v)]
        .map(|(axis, first)| [first, first + span].map(|node| shape.unwarp_past_edges(axis, node)));
    let mut point = DVec3::splat(shape.unwarp(normal, root.lattice_point(0, 0, 1)[normal]));
    let feet = std::array::from_fn(|quadrant| {
        (point[u], point[v]) = (us[quadrant & 1], vs[quadrant >> 1]);
        shape.foot_of_unwarped(point)
    });
    (feet, [share_u, share_v])
}
