//! Checks a building's rings, in time that grows little faster than their points.

use super::Flaw;
use glam::DVec2;
use std::ops::Range;

/// Edges in a leaf of the tree of boxes.
const LEAF: usize = 8;
/// The steps allowed for each edge, and for any polygon. A real outline takes under a tenth of them.
const STEPS: [usize; 2] = [32, 1 << 16];
/// Of the square of its extent. Points on one line, once rounded, enclose less.
const LEAST_AREA: f64 = 1e-7;

type Edge = [DVec2; 2];

/// Twice the area, positive if the points run anticlockwise.
pub(super) fn double_area(ring: &[DVec2]) -> f64 {
    ring.windows(2).map(|pair| (pair[0] - ring[0]).perp_dot(pair[1] - ring[0])).sum()
}

pub(super) fn bounds(points: &[DVec2]) -> [DVec2; 2] {
    points.iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], point| [min.min(*point), max.max(*point)])
}

pub(super) fn edges(ring: &[DVec2]) -> impl Iterator<Item = Edge> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
}

fn is_east_of([a, b]: Edge, point: DVec2) -> bool {
    (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
}

pub(super) fn contains(ring: &[DVec2], point: DVec2) -> bool {
    edges(ring).filter(|edge| is_east_of(*edge, point)).count() % 2 == 1
}

/// Whether most of a few of `inner`'s points are inside `outer`. Rings may touch, so one point does not tell.
#[cfg(feature = "vectors")]
pub(super) fn holds(outer: &[DVec2], inner: &[DVec2]) -> bool {
    votes_for(inner, |point| contains(outer, point))
}

fn votes_for(ring: &[DVec2], mut is_inside: impl FnMut(DVec2) -> bool) -> bool {
    let middles =
        [0, 1, 2].map(|third| third * ring.len() / 3).map(|at| ring[at].midpoint(ring[(at + 1) % ring.len()]));
    middles.into_iter().filter(|middle| is_inside(*middle)).count() >= 2
}

/// Edges that merely touch do not cross.
fn cross([a, b]: Edge, [c, d]: Edge) -> bool {
    (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0 && (d - c).perp_dot(a - c) * (d - c).perp_dot(b - c) < 0.0
}

/// A tree of boxes over runs of edges, which follow each other along a ring and so lie together.
#[derive(Default)]
pub(super) struct Checker {
    edges: Vec<Edge>,
    /// As a heap: node 1 is the root, and the second half are the leaves.
    boxes: Vec<[DVec2; 2]>,
    steps_left: usize,
}

impl Checker {
    /// An outline and its courtyards, each of at least three points.
    pub fn check<'a>(&mut self, rings: impl Iterator<Item = &'a [DVec2]> + Clone) -> Result<(), Flaw> {
        self.plant(rings.clone());
        let has_crossing = self.meet(1, 1);
        let outline = rings.clone().next().map_or(0, <[_]>::len);
        let is_flat = |ring: &[DVec2]| {
            let [min, max] = bounds(ring);
            double_area(ring).abs() <= LEAST_AREA * min.distance_squared(max)
        };
        let flaw = if has_crossing {
            Some(Flaw::SelfCrossing)
        } else if rings.clone().any(is_flat) {
            Some(Flaw::Degenerate)
        } else {
            let mut is_held = |hole| votes_for(hole, |point| self.edges_east_of(1, point, outline) % 2 == 1);
            rings.skip(1).any(|hole| !is_held(hole)).then_some(Flaw::StrayHole)
        };
        if self.steps_left == 0 { Err(Flaw::TooIntricate) } else { flaw.map_or(Ok(()), Err) }
    }

    fn plant<'a>(&mut self, rings: impl Iterator<Item = &'a [DVec2]>) {
        self.edges.clear();
        self.edges.extend(rings.flat_map(edges));
        self.steps_left = STEPS[0] * self.edges.len() + STEPS[1];
        let leaves = self.edges.len().div_ceil(LEAF).next_power_of_two();
        self.boxes.clear();
        self.boxes.resize(2 * leaves, bounds(&[]));
        for (leaf, edges) in self.boxes[leaves..].iter_mut().zip(self.edges.chunks(LEAF)) {
            *leaf = bounds(edges.as_flattened());
        }
        for node in (1..leaves).rev() {
            let [left, right] = [self.boxes[2 * node], self.boxes[2 * node + 1]];
            self.boxes[node] = [left[0].min(right[0]), left[1].max(right[1])];
        }
    }

    fn leaf(&self, node: usize) -> Option<Range<usize>> {
        let start = node.checked_sub(self.boxes.len() / 2)? * LEAF;
        Some(start..(start + LEAF).min(self.edges.len()))
    }

    fn step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    /// Whether an edge under one node crosses an edge under another of the same depth.
    fn meet(&mut self, a: usize, b: usize) -> bool {
        let [[a_min, a_max], [b_min, b_max]] = [self.boxes[a], self.boxes[b]];
        if !(a_min.cmple(b_max).all() && b_min.cmple(a_max).all() && self.step()) {
            return false;
        }
        if let Some((mut ours, theirs)) = self.leaf(a).zip(self.leaf(b)) {
            return ours.any(|i| (theirs.start.max(i + 1)..theirs.end).any(|j| cross(self.edges[i], self.edges[j])));
        }
        let pairs = [[0, 0], [0, 1], [1, 1], [1, 0]].map(|[i, j]| [2 * a + i, 2 * b + j]);
        pairs.into_iter().any(|[a, b]| a <= b && self.meet(a, b))
    }

    /// Among the first `count` edges.
    fn edges_east_of(&mut self, node: usize, point: DVec2, count: usize) -> usize {
        let [min, max] = self.boxes[node];
        let first = ((node << (self.boxes.len().ilog2() - 1 - node.ilog2())) - self.boxes.len() / 2) * LEAF;
        if !(first < count && (min.y..=max.y).contains(&point.y) && point.x <= max.x && self.step()) {
            return 0;
        }
        match self.leaf(node) {
            Some(edges) => edges.filter(|edge| *edge < count && is_east_of(self.edges[*edge], point)).count(),
            None => self.edges_east_of(2 * node, point, count) + self.edges_east_of(2 * node + 1, point, count),
        }
    }
}
