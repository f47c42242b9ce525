//! Finds the nodes whose waters can touch a ball: a quadtree of bounding balls over the mesh.

use super::mesh::Mesh;
use crate::Result;
use crate::raster::workers::for_each_apart;
use glam::{DVec3, Vec3};

#[derive(Clone, Copy)]
pub struct Ball {
    pub centre: DVec3,
    pub radius_m: f64,
}

impl Ball {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn touches(&self, centre: DVec3, radius_m: f64) -> bool {
        let reach_m = self.radius_m + radius_m;
        self.centre.distance_squared(centre) <= reach_m * reach_m
    }

    /// A ball that holds all of `balls`, if there are any.
    pub fn around(balls: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        let boxes = balls.clone().map(|ball| (ball.centre - ball.radius_m, ball.centre + ball.radius_m));
        let (low, high) = boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let centre = (low + high) * 0.5;
        Some(Self {
            centre,
            radius_m: balls.map(|ball| ball.centre.distance(centre) + ball.radius_m).fold(0.0, f64::max),
        })
    }
}

/// Only cells that hold water are kept, and siblings lie side by side.
#[derive(Clone, Copy)]
struct Cell {
    centre: Vec3,
    radius_m: f32,
    /// The widest samples that show anything in the cell.
    coarsest_m: f32,
    /// The first child, or with no children the node.
    first: u32,
    children: u32,
}

impl Cell {
    fn new(ball: Ball, coarsest_m: f32, first: usize, children: usize) -> Self {
        let centre = ball.centre.as_vec3();
        let radius_m = ((ball.radius_m + ball.centre.distance(centre.as_dvec3())) as f32).next_up();
        Self { centre, radius_m, coarsest_m, first: first as u32, children: children as u32 }
    }

    fn ball(&self) -> Ball {
        Ball { centre: self.centre.as_dvec3(), radius_m: self.radius_m.into() }
    }
}

#[derive(Default)]
pub struct Index {
    faces: Vec<Face>,
}

#[derive(Clone, Default)]
struct Face {
    cells: Vec<Cell>,
    root: Option<Cell>,
}

impl Index {
    /// `bounds` gives the ball round a node's waters, and the widest samples that show them.
    pub fn new(mesh: &Mesh, bounds: &(impl Fn(usize) -> Option<(Ball, f32)> + Sync)) -> Result<Self> {
        let (mut faces, side) = (vec![Face::default(); mesh.shape.faces().len()], 1 << mesh.level);
        for_each_apart(faces.iter_mut().enumerate(), |(number, face)| {
            face.root = face.add(number * side * side, side, side, bounds);
            Ok(())
        })?;
        Ok(Self { faces })
    }

    /// Visits nodes in one fixed order, whatever the ball.
    pub fn search(&self, ball: &Ball, sample_m: f32, visit: &mut impl FnMut(usize)) {
        for face in &self.faces {
            face.search_in(face.root.as_slice(), ball, sample_m, visit);
        }
    }
}

impl Face {
    fn add(
        &mut self,
        corner: usize,
        size: usize,
        side: usize,
        bounds: &impl Fn(usize) -> Option<(Ball, f32)>,
    ) -> Option<Cell> {
        if size == 1 {
            return bounds(corner).map(|(ball, coarsest_m)| Cell::new(ball, coarsest_m, corner, 0));
        }
        let children = [0, 1, side, side + 1].map(|step| self.add(corner + step * (size / 2), size / 2, side, bounds));
        let first = self.cells.len();
        self.cells.extend(children.into_iter().flatten());
        let children = &self.cells[first..];
        let coarsest_m = children.iter().map(|cell| cell.coarsest_m).fold(0.0, f32::max);
        Some(Cell::new(Ball::around(children.iter().map(Cell::ball))?, coarsest_m, first, children.len()))
    }

    fn search_in(&self, cells: &[Cell], ball: &Ball, sample_m: f32, visit: &mut impl FnMut(usize)) {
        for cell in cells {
            if sample_m <= cell.coarsest_m && ball.touches(cell.centre.as_dvec3(), cell.radius_m.into()) {
                match cell.children as usize {
                    0 => visit(cell.first as usize),
                    count => self.search_in(&self.cells[cell.first as usize..][..count], ball, sample_m, visit),
                }
            }
        }
    }
}
