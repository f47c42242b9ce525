//! A square of the ground's own triangles.

use super::levels::{coarsest_cell, has_steps, stitched_vertex};
use crate::field::stamps::solid_part;
use crate::field::{Band, FINEST_CELL_M};
use crate::geo::{Ball, Foot, Shape, TileId};
use crate::tile::feet;
use crate::world::World;
use crate::{Cancel, Result};
use glam::DVec3;

/// Neighbours give the vertices that they share the same bits.
pub struct Piece {
    /// The grid by row, and then those on the edges of holes.
    pub vertices: Vec<DVec3>,
    /// Anticlockwise from above.
    pub triangles: Vec<[u16; 3]>,
}

impl Piece {
    /// `tile` is `cells` of the ground's cells across, as a search finds it.
    pub fn new(world: &World, tile: TileId, cells: usize, cancel: &Cancel) -> Result<Self> {
        let (shape, all) = (world.shape(), Vec::from_iter(0..=cells));
        let (mut vertices, feet) = (Vec::with_capacity(all.len().pow(2)), feet(shape, tile, cells));
        world.field().sample_felt_lines(Band::FINEST, tile, cells, [&all, &all], cancel, &mut |samples| {
            let raise = |(&height_m, foot): (&f32, &Foot)| foot.raised(world.afloat(height_m).into());
            vertices.extend(samples.height_m.iter().zip(&feet[vertices.len()..]).map(raise));
        })?;
        let mut piece = Self { vertices, triangles: triangles(shape, tile, cells) };
        if has_steps(world) {
            piece.stitch(world, tile, cells, cancel)?;
        }
        if world.stamps().has_holes_in(tile) {
            let holes_m: Vec<f32> = feet.iter().map(|foot| world.stamps().hole_m(foot)).collect();
            piece.cut(&holes_m);
        }
        Ok(piece)
    }

    /// Holds every foot that the tile's piece is made from.
    pub fn source(world: &World, tile: TileId) -> Ball {
        let ball = Ball::of_tile(world.shape(), tile);
        Ball { radius_m: ball.radius_m + if has_steps(world) { 2.0 * FINEST_CELL_M } else { 0.0 }, ..ball }
    }

    fn stitch(&mut self, world: &World, tile: TileId, cells: usize, cancel: &Cancel) -> Result<()> {
        // A coarser neighbour is larger, so it touches a corner too.
        let is_on_step =
            |k: usize| coarsest_cell(world, tile.lattice_point(k & 1, k >> 1, 1)) > tile.span() / cells as i32;
        if !(0..4).any(is_on_step) {
            return Ok(());
        }
        for (k, vertex) in self.vertices.iter_mut().enumerate() {
            let (i, j) = (k % (cells + 1), k / (cells + 1));
            if i % cells == 0 || j % cells == 0 {
                *vertex = stitched_vertex(world, tile.lattice_point(i, j, cells), cancel)?;
            }
        }
        Ok(())
    }

    fn cut(&mut self, holes_m: &[f32]) {
        let (whole, grid) = (std::mem::take(&mut self.triangles), self.vertices.len());
        for indices in whole.into_iter().map(|corners| corners.map(usize::from)) {
            for part in solid_part(indices.map(|k| self.vertices[k]), indices.map(|k| holes_m[k])) {
                let corners = part.map(|corner| {
                    let known =
                        indices.into_iter().chain(grid..self.vertices.len()).find(|&k| self.vertices[k] == corner);
                    known.unwrap_or_else(|| {
                        self.vertices.push(corner);
                        self.vertices.len() - 1
                    }) as u16
                });
                self.triangles.push(corners);
            }
        }
    }
}

fn triangles(shape: &Shape, tile: TileId, cells: usize) -> Vec<[u16; 3]> {
    // Cells past the edge of a plane have no area.
    let (limit, side) = (shape.lattice_limit(), cells + 1);
    let count = |axis: usize| (0..cells).take_while(|&k| tile.lattice_point(k, k, cells)[axis] < limit[axis]).count();
    let [columns, rows] = [0, 1].map(|k| count(tile.axes()[k]));
    let mut triangles = Vec::with_capacity(2 * columns * rows);
    for first in (0..rows).flat_map(|j| (0..columns).map(move |i| j * side + i)) {
        let [a, b, c, d] = [first, first + 1, first + side + 1, first + side].map(|index| index as u16);
        triangles.extend(if tile.is_mirrored() { [[a, c, b], [a, d, c]] } else { [[a, b, c], [a, c, d]] });
    }
    triangles
}
