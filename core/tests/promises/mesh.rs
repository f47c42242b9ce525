//! A patch's morphed triangles in f64, and the geometry that tests ask of them.

use facett::geo::Foot;
use facett::glam::DVec3;
use facett::tile::{PatchMesh, morph_weight};
use facett::{Patch, Streamer};

pub type Triangle = [DVec3; 3];

pub struct Mesh {
    pub cells: usize,
    /// By row along v.
    pub points: Vec<DVec3>,
    is_mirrored: bool,
    corners: [DVec3; 2],
}

impl Mesh {
    pub fn new(mesh: &PatchMesh, weights: [u16; 4]) -> Self {
        let (exact, grid) = (mesh.exact(), mesh.tile.grid);
        let cells = grid.patch_cells();
        let morphed = |cell: [usize; 2]| {
            let ([own, target], weight) = (exact(cell), f64::from(morph_weight(weights, cell, grid)));
            own * weight + target * (1.0 - weight)
        };
        let points: Vec<_> = (0..=cells).flat_map(|j| (0..=cells).map(move |i| [i, j])).map(morphed).collect();
        let corners = [DVec3::min, DVec3::max].map(|extreme| points.iter().copied().reduce(extreme).unwrap());
        Self { cells, points, is_mirrored: mesh.tile.id.is_mirrored(), corners }
    }

    pub fn of(streamer: &Streamer, patch: &Patch) -> Self {
        Self::new(&streamer.patch_mesh(patch.id()).unwrap().0, patch.weights)
    }

    pub fn point(&self, i: usize, j: usize) -> DVec3 {
        self.points[j * (self.cells + 1) + i]
    }

    /// Anticlockwise from above.
    pub fn cell(&self, i: usize, j: usize) -> [Triangle; 2] {
        let [a, b, c, d] = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(|(i, j)| self.point(i, j));
        if self.is_mirrored { [[a, c, b], [a, d, c]] } else { [[a, b, c], [a, c, d]] }
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        (0..self.cells * self.cells).flat_map(|k| self.cell(k % self.cells, k / self.cells))
    }

    /// How many steps from `start` the nearest triangle lies, on either of its sides.
    pub fn cast(&self, start: DVec3, step: DVec3) -> Option<f64> {
        let [low, high] = [self.corners[0] - 1e-6, self.corners[1] + 1e-6].map(|corner| (corner - start) / step);
        if low.min(high).max_element().max(0.0) > low.max(high).min_element() {
            return None;
        }
        let hit = |triangle: Triangle| {
            let steps = (triangle[0] - start).dot(normal(triangle)) / step.dot(normal(triangle));
            (steps >= 0.0 && steps.is_finite() && is_over(triangle, start + step * steps)).then_some(steps)
        };
        self.triangles().filter_map(hit).reduce(f64::min)
    }
}

pub fn normal([a, b, c]: Triangle) -> DVec3 {
    (b - a).cross(c - a)
}

fn is_over(triangle: Triangle, point: DVec3) -> bool {
    let up = normal(triangle);
    let share = |k: usize| normal([triangle[k], triangle[(k + 1) % 3], point]).dot(up) / up.length_squared();
    (0..3).all(|k| share(k) >= -1e-7)
}

pub fn distance(triangle: Triangle, point: DVec3) -> f64 {
    if is_over(triangle, point) {
        return (point - triangle[0]).dot(normal(triangle).normalize()).abs();
    }
    let to_edge = |k: usize| {
        let (edge, offset) = (triangle[(k + 1) % 3] - triangle[k], point - triangle[k]);
        offset.distance(edge * (offset.dot(edge) / edge.length_squared().max(1e-300)).clamp(0.0, 1.0))
    };
    (0..3).map(to_edge).fold(f64::INFINITY, f64::min)
}

/// The patch that is drawn over a foot.
pub fn patch_over(streamer: &Streamer, patches: &[Patch], foot: &Foot) -> Patch {
    let shape = streamer.frame().world.shape();
    let point = shape.lattice_of_foot(foot).round().as_ivec3();
    *patches.iter().find(|patch| shape.tile_at(point, patch.tile.level + 1) == patch.address()).unwrap()
}

/// The height of the drawn ground over a foot, which must be within a kilometre of `near_m`.
pub fn drawn_height_m(streamer: &Streamer, patches: &[Patch], foot: &Foot, near_m: f64) -> Option<f64> {
    let (top_m, place) = (near_m + 1000.0, foot.raised(near_m));
    let nearby = patches.iter().filter(|patch| patch.centre.distance(place) <= patch.radius_m + 1.0);
    let drops_m = nearby.filter_map(|patch| Mesh::of(streamer, patch).cast(foot.raised(top_m), -foot.up));
    drops_m.reduce(f64::min).map(|drop_m| top_m - drop_m)
}
