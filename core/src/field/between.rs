//! Brings what the broad steps carry from the nodes to the samples between them.

use super::batch::{Row, Rows};
use super::lanes::WIDEST;
use super::nodes::{GridAxis, Run, lerp};
use super::sums::CARRIED;
use crate::geo::BATCH;
use fearless_simd::Simd;
use fearless_simd::prelude::*;

/// The nodes of a grid. Rows of samples must be asked for in order.
pub struct NodeGrid<'a> {
    axes: [&'a GridAxis; 2],
    /// By quantity, then row, then column, and a vector's room after the last.
    nodes: Vec<f32>,
    stretches: Vec<Stretch>,
    /// The last even and odd rows of nodes, each interpolated along its length: by quantity, then sample.
    rows: Vec<f32>,
    held: [Option<usize>; 2],
}

/// Up to a vector of samples along a row, whose nodes lie within one vector.
struct Stretch {
    sample: usize,
    node: usize,
    /// For each sample, the four bytes of that vector that hold the node before it.
    picks: [[u8; 4]; WIDEST],
    shares: [f32; WIDEST],
}

impl<'a> NodeGrid<'a> {
    pub fn new(axes: [&'a GridAxis; 2]) -> Self {
        let [u, v] = axes;
        let nodes = vec![0.0; CARRIED * u.nodes.len() * v.nodes.len() + WIDEST];
        let rows = vec![0.0; 2 * CARRIED * (u.samples.len() + WIDEST)];
        Self { axes, nodes, stretches: Vec::new(), rows, held: [None; 2] }
    }

    /// Takes a batch of `count` nodes, which starts at the run `first`.
    pub fn fill(&mut self, first: &Run, count: usize, values: &Rows<CARRIED>) {
        let [width, height] = self.axes.map(|axis| axis.nodes.len());
        for (quantity, values) in values.0.iter().enumerate() {
            let start = (quantity * height + first.row) * width + first.columns.start;
            self.nodes[start..][..count].copy_from_slice(&values[..count]);
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn interpolate<S: Simd>(&mut self, simd: S, runs: &[Run], values: &mut Rows<CARRIED>) {
        let (len, stride) = (S::f32s::LEN, self.stride());
        if self.stretches.is_empty() {
            self.stretches = stretches(&self.axes[0].blends, len);
        }
        for Run { row, columns, start } in runs {
            let (node, share) = self.axes[1].blends[*row];
            for node in node..node + 2 {
                if self.held[node & 1].replace(node) != Some(node) {
                    self.interpolate_row(simd, node);
                }
            }
            let (share, [low, high]) = (S::f32s::splat(simd, share), [node & 1, !node & 1]);
            // The next run overwrites what the last vector of this one spills.
            for offset in (0..columns.len()).step_by(len) {
                let from = |half: usize| &self.rows[half * CARRIED * stride + columns.start + offset..];
                let (low, high) = (from(low), from(high));
                for (quantity, values) in values.0.iter_mut().enumerate() {
                    let [low, high] = [vector(simd, low, quantity * stride), vector(simd, high, quantity * stride)];
                    lerp_lanes::<S>(low, high, share).store_slice(&mut values[start + offset..][..len]);
                }
            }
        }
    }

    fn stride(&self) -> usize {
        self.axes[0].samples.len() + WIDEST
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn interpolate_row<S: Simd>(&mut self, simd: S, row: usize) {
        let (len, stride, width, height) =
            (S::f32s::LEN, self.stride(), self.axes[0].nodes.len(), self.axes[1].nodes.len());
        let rows = &mut self.rows[(row & 1) * CARRIED * stride..];
        for Stretch { sample, node, picks, shares } in &self.stretches {
            let (picks, shares) = (S::u8s::from_slice(simd, picks[..len].as_flattened()), vector(simd, shares, 0));
            for quantity in 0..CARRIED {
                let nodes = &self.nodes[(quantity * height + row) * width + node..][..len + 1];
                let (low, high) =
                    (vector(simd, nodes, 0).swizzle_dyn(picks), vector(simd, nodes, 1).swizzle_dyn(picks));
                lerp_lanes::<S>(low, high, shares).store_slice(&mut rows[quantity * stride + sample..][..len]);
            }
        }
    }
}

fn stretches(blends: &[(usize, f32)], len: usize) -> Vec<Stretch> {
    let (mut stretches, mut sample) = (Vec::with_capacity(blends.len().div_ceil(len)), 0);
    while let Some(&(first, _)) = blends.get(sample) {
        let mut stretch = Stretch { sample, node: first, picks: [[0; 4]; WIDEST], shares: [0.0; WIDEST] };
        let within = blends[sample..].iter().take(len).take_while(|(node, _)| node - first < len);
        for (lane, &(node, share)) in within.enumerate() {
            stretch.picks[lane] = [0, 1, 2, 3].map(|byte| 4 * (node - first) as u8 + byte);
            stretch.shares[lane] = share;
            sample += 1;
        }
        stretches.push(stretch);
    }
    stretches
}

#[cfg_attr(not(unoptimised), inline(always))]
fn vector<S: Simd>(simd: S, values: &[f32], start: usize) -> S::f32s {
    S::f32s::from_slice(simd, &values[start..][..S::f32s::LEN])
}

/// `lerp` in each lane.
#[cfg_attr(not(unoptimised), inline(always))]
fn lerp_lanes<S: Simd>(low: S::f32s, high: S::f32s, share: S::f32s) -> S::f32s {
    share.simd_eq(1.0).select(high, low + (high - low) * share)
}

/// Between four nodes in quadrant order, by shares of the way along u and v.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn bilinear([a, b, c, d]: [f32; 4], [u, v]: [f32; 2]) -> f32 {
    lerp(lerp(a, b, u), lerp(c, d, u), v)
}

/// Each blend is what `bilinear` takes, with the nodes' indices for their values.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn blend_nodes(carried: &[[f32; CARRIED]], blends: &[([u32; 4], [f32; 2])], values: &mut [Row; CARRIED]) {
    for (i, &([a, b, c, d], shares)) in (0..BATCH).zip(blends) {
        let (a, b, c, d) = (&carried[a as usize], &carried[b as usize], &carried[c as usize], &carried[d as usize]);
        let mut blended = [0.0; CARRIED];
        for k in 0..CARRIED {
            blended[k] = bilinear([a[k], b[k], c[k], d[k]], shares);
        }
        for (values, value) in values.iter_mut().zip(blended) {
            values[i] = value;
        }
    }
}
