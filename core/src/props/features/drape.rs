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

/// A quad, cut by the sides of a cell and its diagonal, with room to spare for a face that is not quite convex.
const MAX_CORNERS: usize = 16;
/// In cells. Corners nearer than this are one, and a shard thinner than this is none.
const GRAIN: f64 = 1.0 / (1 << 20) as f64;

/// A convex polygon. Each corner is its place in cells, and then its `uv`.
#[derive(Clone, Copy, Default)]
struct Shard {
    corners: [DVec4; MAX_CORNERS],
    len: usize,
}

impl Shard {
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

pub struct Draper<'a> {
    square: &'a Square,
    relief: &'a Relief<'a>,
    stride: usize,
    pub out: Writer,
    /// The vertices of the face in hand, by their places.
    known: FxHashMap<[i64; 2], u16>,
}

impl<'a> Draper<'a> {
    pub fn new(square: &'a Square, relief: &'a Relief<'a>, tolerance_m: f64, out: Writer) -> Self {
        Self { square, relief, stride: relief.stride(tolerance_m), out, known: FxHashMap::default() }
    }

    fn cells(&self) -> f64 {
        (CELLS / self.stride) as f64
    }

    /// Adds the part of a convex face that is over the node. A deck lifts it wherever that is above the ground.
    pub fn lay(&mut self, corners: &[Corner], vertex: Vertex, deck: Option<&Deck>) {
        let (mut face, limit) = (Shard::default(), self.square.last_share() * self.cells());
        for (point, uv) in corners {
            face.push((self.square.share_of(*point) * self.cells()).extend(uv.x).extend(uv.y));
        }
        self.known.clear();
        for (row, strip) in face.strips(1, limit.y) {
            for (column, in_cell) in strip.strips(0, limit.x) {
                let first = DVec2::new(column as f64, row as f64);
                let sides = (limit - first).min(DVec2::ONE);
                let normal = DVec2::new(-sides.y, sides.x);
                for (side, normal) in [([1, 0], normal), ([0, 1], -normal)] {
                    let triangle = [[0, 0], side, [1, 1]].map(|[i, j]| [column + i, row + j].map(|k| k * self.stride));
                    self.add(&in_cell.cut(normal, normal.dot(first)), triangle, [first, sides], vertex, deck);
                }
            }
        }
    }

    /// `cell` is the least corner and the sides of the cell that `triangle` is half of.
    fn add(&mut self, shard: &Shard, triangle: [[usize; 2]; 3], cell: [DVec2; 2], vertex: Vertex, deck: Option<&Deck>) {
        let double_area = shard.double_area();
        if double_area.abs() < GRAIN * GRAIN {
            return;
        }
        if self.out.make_room(shard.len) {
            self.known.clear();
        }
        let (cells, mut indices) = (self.cells(), [0; MAX_CORNERS]);
        for (index, corner) in indices.iter_mut().zip(shard.corners()) {
            let key = (corner.xy() / GRAIN + 0.5).as_i64vec2().to_array();
            *index = *self.known.entry(key).or_insert_with(|| {
                let [a, b, c] = triangle.map(|corner| self.relief.position(corner));
                let within = ((corner.xy() - cell[0]) / cell[1]).clamp(DVec2::ZERO, DVec2::ONE);
                let on_ground = a + (b - a) * within.max_element() + (c - b) * within.min_element();
                let (ground_m, up) =
                    (self.relief.height_m(cell[0] + within, self.stride), self.relief.foot(triangle[0]).up);
                let lift_m = deck.map_or(0.0, |deck| (deck.height_m(corner.w) - ground_m).max(0.0));
                let normal = if lift_m > 0.0 { up } else { self.relief.normal(corner.xy() * self.stride as f64) };
                let position = self.out.offset(on_ground + up * lift_m);
                self.out.mesh.vertices.push(Vertex {
                    position,
                    ground_m: ground_m as f32,
                    seat: self.square.lattice_at(corner.xy() / cells).into(),
                    normal: normal.as_vec3().into(),
                    uv: corner.zw().as_vec2().into(),
                    ..vertex
                });
                self.out.mesh.vertices.len() as u16 - 1
            });
        }
        let is_reversed = (double_area < 0.0) != self.square.tile.is_mirrored();
        for pair in indices[1..shard.len].windows(2) {
            let [a, b, c] = [indices[0], pair[usize::from(is_reversed)], pair[usize::from(!is_reversed)]];
            if a != b && b != c && c != a {
                self.out.mesh.indices.extend([a, b, c]);
            }
        }
    }
}
