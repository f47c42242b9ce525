//! Lays faces on the ground by cutting them along its triangles.
//!
//! A coarser level's triangles are made of whole finer ones, so each shard lies flat on the ground at every level
//! that is drawn under the node, and while those morph. Cutting at the node's border leaves no gap and no overlap.

use super::bridge::Deck;
use super::ground::{CELLS, Relief};
use super::mesh::{Vertex, Writer};
use super::ribbon::Corner;
use super::square::Square;
use glam::{DVec2, DVec4, Vec4Swizzles};
use rustc_hash::FxHashMap;

/// A road's round end, cut by the sides of a cell and its diagonal, with room to spare.
const MAX_CORNERS: usize = 16;
/// In cells. Corners nearer than this are one, and a shard thinner than this is none.
const GRAIN: f64 = 1.0 / (1 << 20) as f64;

/// A share of a node's size: at most six pixels, and one cell.
const NARROW: f64 = 1.0 / CELLS as f64;

/// A convex polygon. Each corner is its place in cells, and then its `uv`.
#[derive(Clone, Copy, Default)]
struct Shard {
    corners: [DVec4; MAX_CORNERS],
    len: usize,
}

impl Shard {
    fn of(corners: impl IntoIterator<Item = DVec4>) -> Self {
        let mut shard = Self::default();
        corners.into_iter().for_each(|corner| shard.push(corner));
        shard
    }

    fn corners(&self) -> &[DVec4] {
        &self.corners[..self.len]
    }

    fn push(&mut self, corner: DVec4) {
        if self.len < MAX_CORNERS {
            self.corners[self.len] = corner;
            self.len += 1;
        }
    }

    /// The part where `normal` dot the place is at most `offset`.
    fn cut(&self, normal: DVec2, offset: f64) -> Self {
        let (mut kept, outside) = (Self::default(), |corner: DVec4| normal.dot(corner.xy()) - offset);
        let Some(mut from) = self.corners().last().copied() else { return kept };
        for &to in self.corners() {
            let [a, b] = [outside(from), outside(to)];
            if a * b < 0.0 {
                kept.push(from + (to - from) * (a / (a - b)));
            }
            if b <= 0.0 {
                kept.push(to);
            }
            from = to;
        }
        kept
    }

    /// Its part in each row or column of cells, up to `limit`.
    fn strips(&self, axis: usize, limit: f64) -> impl Iterator<Item = (usize, Self)> {
        let places = self.corners().iter().map(|corner| corner[axis]);
        let (least, most) = (places.clone().fold(limit, f64::min), places.fold(0.0, f64::max).min(limit));
        (least as usize..most.ceil() as usize).map(move |strip| {
            let (along, start) = (DVec2::AXES[axis], strip as f64);
            (strip, self.cut(-along, -start).cut(along, limit.min(start + 1.0)))
        })
    }

    /// Twice the area, which is positive if it runs anticlockwise in u and v.
    fn double_area(&self) -> f64 {
        let from_first = |corner: &DVec4| corner.xy() - self.corners[0].xy();
        self.corners().windows(2).map(|pair| from_first(&pair[0]).perp_dot(from_first(&pair[1]))).sum()
    }
}

/// What all the faces of one road share.
#[derive(Clone, Copy)]
pub struct Paving<'a> {
    pub vertex: Vertex,
    /// It lifts the road wherever it is above the ground.
    pub deck: Option<&'a Deck>,
}

pub struct Draper<'a> {
    square: &'a Square,
    relief: &'a Relief<'a>,
    tolerance_m: f64,
    /// Its cells are this many of the relief's wide.
    stride: usize,
    /// Where the node ends, in those cells.
    limit: DVec2,
    pub out: Writer,
    /// The vertices of the face in hand, by their places.
    known: FxHashMap<[i64; 2], u16>,
}

impl<'a> Draper<'a> {
    pub fn new(square: &'a Square, relief: &'a Relief<'a>, tolerance_m: f64, out: Writer) -> Self {
        let stride = relief.stride(tolerance_m);
        let limit = square.last_share() * (CELLS / stride) as f64;
        Self { square, relief, tolerance_m, stride, limit, out, known: FxHashMap::default() }
    }

    fn cells(&self) -> f64 {
        (CELLS / self.stride) as f64
    }

    fn on_grid(&self, (point, uv): Corner) -> DVec4 {
        (self.square.share_of(point) * self.cells()).extend(uv.x).extend(uv.y)
    }

    /// Adds the part of a convex face that is over the node.
    pub fn lay(&mut self, corners: impl IntoIterator<Item = Corner>, paving: Paving) {
        self.known.clear();
        let face = Shard::of(corners.into_iter().map(|corner| self.on_grid(corner)));
        for (row, strip) in face.strips(1, self.limit.y) {
            for (column, in_cell) in strip.strips(0, self.limit.x) {
                let first = DVec2::new(column as f64, row as f64);
                let across_diagonal = (self.limit - first).min(DVec2::ONE).perp();
                for normal in [across_diagonal, -across_diagonal] {
                    self.add(&in_cell.cut(normal, normal.dot(first)), paving);
                }
            }
        }
    }

    /// `lay` for the strip between two cross-sections. One a few pixels wide needs far fewer cuts than the ground has.
    pub fn lay_strip(&mut self, sections: [[Corner; 2]; 2], paving: Paving) {
        let [[a, b], [d, c]] = sections;
        if a.0.distance(b.0) > NARROW * self.square.size_m {
            return self.lay([a, b, c, d], paving);
        }
        self.known.clear();
        self.halve(sections.map(|section| section.map(|corner| self.on_grid(corner))), paving);
    }

    fn halve(&mut self, [from, to]: [[DVec4; 2]; 2], paving: Paving) {
        let [[a, b], [d, c]] = [from, to];
        let shard = (0..2).fold(Shard::of([a, b, c, d]), |shard, axis| {
            shard.cut(-DVec2::AXES[axis], 0.0).cut(DVec2::AXES[axis], self.limit[axis])
        });
        let steps = (2.0 * a.xy().distance(d.xy()) * self.stride as f64).ceil();
        if shard.len == 0 || steps <= 1.0 || (0..2).all(|side| self.is_straight([from[side], to[side]], steps, paving))
        {
            return self.add(&shard, paving);
        }
        let middle = [a.midpoint(d), b.midpoint(c)];
        self.halve([from, middle], paving);
        self.halve([middle, to], paving);
    }

    /// Whether a straight edge stays near the ground. To float shows less than to sink.
    fn is_straight(&self, [from, to]: [DVec4; 2], steps: f64, paving: Paving) -> bool {
        let top_m = |corner: DVec4| {
            let ground_m = self.relief.height_m(corner.xy().clamp(DVec2::ZERO, self.limit), self.stride);
            paving.deck.map_or(ground_m, |deck| ground_m.max(deck.height_m(corner.w)))
        };
        let ([from_m, to_m], sag_m) = ([from, to].map(top_m), self.square.shape.sag_m((to.w - from.w).abs()));
        (1..steps as usize).map(|step| step as f64 / steps).all(|share| {
            let over_m = from_m + (to_m - from_m) * share - top_m(from.lerp(to, share));
            (sag_m - 0.8 * self.tolerance_m..=2.0 * self.tolerance_m).contains(&over_m)
        })
    }

    fn add(&mut self, shard: &Shard, paving: Paving) {
        let double_area = shard.double_area();
        if double_area.abs() < GRAIN * GRAIN {
            return;
        }
        if self.out.make_room(shard.len) {
            self.known.clear();
        }
        let mut indices = [0; MAX_CORNERS];
        for (index, corner) in indices.iter_mut().zip(shard.corners()) {
            let next = self.out.mesh.vertices.len() as u16;
            *index = *self.known.entry((corner.xy() / GRAIN + 0.5).as_i64vec2().to_array()).or_insert(next);
            if *index == next {
                let vertex = self.vertex(*corner, paving);
                self.out.mesh.vertices.push(vertex);
            }
        }
        let is_reversed = (double_area < 0.0) != self.square.tile.is_mirrored();
        for pair in indices[1..shard.len].windows(2) {
            let [a, b, c] = [indices[0], pair[usize::from(is_reversed)], pair[usize::from(!is_reversed)]];
            if a != b && b != c && c != a {
                self.out.mesh.indices.extend([a, b, c]);
            }
        }
    }

    fn vertex(&self, corner: DVec4, Paving { vertex, deck }: Paving) -> Vertex {
        let place = corner.xy().clamp(DVec2::ZERO, self.limit);
        let (foot, ground_m) = (self.relief.foot(place, self.stride), self.relief.height_m(place, self.stride));
        let deck_m = deck.map(|deck| deck.height_m(corner.w)).filter(|deck_m| *deck_m > ground_m);
        let normal = deck_m.map_or_else(|| self.relief.normal(place * self.stride as f64), |_| foot.up.as_vec3());
        Vertex {
            position: self.out.offset(foot.raised(deck_m.unwrap_or(ground_m))),
            ground_m: ground_m as f32,
            seat: self.square.lattice_at(place / self.cells()).into(),
            normal: normal.into(),
            uv: corner.zw().as_vec2().into(),
            ..vertex
        }
    }
}
