//! The nodes of the drainage graph: jittered tile centres, joined so that no two edges cross.

use crate::field::Dice;
use crate::geo::{BATCH, Feet, Foot, LATTICE_HALF, Shape, TileId};
use fearless_simd::{Level, dispatch};
use glam::DVec3;

const LEVELS: std::ops::RangeInclusive<u8> = 4..=8;
const LEAST_SPACING_M: f64 = 6000.0;
/// In cells. More would fold the mesh's triangles over too often.
const JITTER: f64 = 0.29;
/// The four sides, then the diagonals, which only every other node has.
const STEPS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// The space that waters are laid out in: an ellipsoid squeezed to a sphere, or the plane itself.
#[derive(Clone, Copy)]
pub struct Space {
    pub stretch: DVec3,
    radius_m: Option<f64>,
}

impl Space {
    fn of(shape: &Shape) -> Self {
        match *shape {
            Shape::Ellipsoid { radii_m } => {
                Self { stretch: shape.radius_m() / radii_m, radius_m: Some(shape.radius_m()) }
            }
            Shape::Plane { .. } => Self { stretch: DVec3::ONE, radius_m: None },
        }
    }

    pub fn onto_surface(&self, point: DVec3) -> DVec3 {
        self.radius_m.map_or(point, |radius_m| point * (radius_m / point.length()))
    }

    /// `along`, turned a quarter to the left at a point on or just under the surface.
    pub fn left(&self, point: DVec3, along: DVec3) -> DVec3 {
        self.radius_m.map_or(DVec3::Z, |radius_m| point * (1.0 / radius_m)).cross(along)
    }
}

/// The nodes round two neighbours, each once.
pub struct Around {
    nodes: [u32; 16],
    count: usize,
}

impl Around {
    #[inline]
    pub fn nodes(&self) -> &[u32] {
        &self.nodes[..self.count]
    }

    #[inline]
    pub fn has(&self, node: u32) -> bool {
        self.nodes.iter().fold(false, |has, &other| has | (other == node))
    }

    /// A node that is not new stays behind the list, where it makes no difference.
    #[inline]
    fn offer(&mut self, node: u32, is_new: bool) {
        self.nodes[self.count] = node;
        self.count += usize::from(is_new);
    }
}

/// Nodes are numbered by face, then row, then column.
pub struct Mesh {
    pub shape: Shape,
    pub space: Space,
    pub level: u8,
    pub spacing_m: f64,
    pub seed: u64,
}

impl Mesh {
    pub fn new(shape: &Shape, seed: u64) -> Self {
        let is_wide_enough = |&level: &u8| shape.cell_m(level, 1) >= LEAST_SPACING_M;
        let level = LEVELS.rev().find(is_wide_enough).unwrap_or(*LEVELS.start());
        Self { shape: *shape, space: Space::of(shape), level, spacing_m: shape.cell_m(level, 1), seed }
    }

    pub fn node_count(&self) -> usize {
        self.shape.faces().len() << (2 * self.level)
    }

    /// Scales the heights of banks and shores down on a miniature world.
    pub fn height_scale(&self) -> f32 {
        (self.spacing_m / 3000.0).min(1.0) as f32
    }

    /// Each `purpose` gives a node other numbers.
    pub fn dice(&self, node: usize, purpose: u64) -> Dice {
        Dice(self.seed ^ ((node as u64) << 8 | purpose).wrapping_mul(0xd6e8_feb8_6659_fd93))
    }

    fn tile(&self, node: usize) -> TileId {
        let (node, level) = (node as u32, self.level);
        let face = self.shape.faces().start + (node >> (2 * level)) as u8;
        TileId { level, face, x: node & ((1 << level) - 1), y: node >> level & ((1 << level) - 1) }
    }

    fn node(&self, tile: TileId) -> usize {
        let face = usize::from(tile.face - self.shape.faces().start);
        (face << self.level | tile.y as usize) << self.level | tile.x as usize
    }

    /// False past the short side of a plane.
    pub fn has(&self, node: usize) -> bool {
        self.shape.has_tile(self.tile(node))
    }

    /// Gives the feet of any nodes. Those that a plane lacks lie on its edge.
    pub fn feet(&self) -> impl Fn(&[usize]) -> Vec<Foot> + Sync {
        let span = (2 * LATTICE_HALF) >> self.level;
        let borders = [0, 1, 2].map(|axis| -> Vec<f64> {
            (0..=1 << self.level).map(|k| self.shape.unwarp(axis, k * span - LATTICE_HALF)).collect()
        });
        move |nodes| {
            let (mut feet, mut batch) = (Vec::with_capacity(nodes.len()), Feet::default());
            for nodes in nodes.chunks(BATCH) {
                for (i, &node) in nodes.iter().enumerate() {
                    let (tile, mut dice) = (self.tile(node), self.dice(node, 0));
                    let [u, v, normal] = tile.axes();
                    for (axis, k) in [(u, tile.x as usize), (v, tile.y as usize)] {
                        let (low, high) = (borders[axis][k], borders[axis][k + 1]);
                        batch.point[axis][i] = low + (high - low) * (0.5 + JITTER * dice.signed());
                    }
                    batch.point[normal][i] = borders[normal][if tile.is_mirrored() { 0 } else { 1 << self.level }];
                }
                batch.len = nodes.len();
                dispatch!(Level::new(), _ => batch.wrap_onto(&self.shape));
                feet.extend((0..batch.len).map(|i| batch.get(i)));
            }
            feet
        }
    }

    /// The nodes that water can pass to.
    #[inline]
    pub fn each_neighbour(&self, node: usize, visit: impl FnMut(usize)) {
        let tile = self.tile(node);
        self.each_step(node, if (tile.x ^ tile.y) & 1 == 0 { 8 } else { 4 }, false, visit);
    }

    /// All eight nodes round one.
    #[inline]
    pub fn each_around(&self, node: usize, visit: impl FnMut(usize)) {
        self.each_step(node, 8, true, visit);
    }

    /// Those round the first come first.
    pub fn around_pair(&self, pair: [u32; 2]) -> Around {
        let mut around = Around { nodes: [u32::MAX; 16], count: 0 };
        let [first, second] = pair.map(|node| self.tile(node as usize));
        if !(self.is_inner(first) && self.is_inner(second)) {
            for node in pair {
                self.each_around(node as usize, |other| around.offer(other as u32, !around.has(other as u32)));
            }
            return around;
        }
        let (du, dv, side) = (second.x as i32 - first.x as i32, second.y as i32 - first.y as i32, 1 << self.level);
        for (u, v) in STEPS {
            around.offer(pair[0].wrapping_add_signed(u + v * side), true);
        }
        for (u, v) in STEPS {
            around.offer(pair[1].wrapping_add_signed(u + v * side), (du + u).abs().max((dv + v).abs()) != 1);
        }
        around
    }

    /// Whether all eight nodes round one are on its own face.
    #[inline]
    fn is_inner(&self, tile: TileId) -> bool {
        !self.shape.is_plane() && tile.x.min(tile.y) > 0 && tile.x.max(tile.y) < (1 << self.level) - 1
    }

    #[inline]
    fn each_step(&self, node: usize, count: usize, may_cross: bool, mut visit: impl FnMut(usize)) {
        let (tile, side) = (self.tile(node), 1 << self.level);
        let is_inner = self.is_inner(tile);
        for &(du, dv) in &STEPS[..count] {
            if is_inner {
                visit(node.wrapping_add_signed((du + dv * side) as isize));
            } else if let Some(next) = self.shape.neighbour(tile, du, dv) {
                // The pattern of diagonals does not carry over a cube edge.
                if may_cross || du * dv == 0 || next.face == tile.face {
                    visit(self.node(next));
                }
            }
        }
    }

    pub fn place(&self, point: DVec3) -> [f64; 2] {
        self.shape.map_of_foot(&self.shape.project(point / self.space.stretch).0)
    }
}
