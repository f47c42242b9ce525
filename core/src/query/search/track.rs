//! Finds the pieces of generated ground that a ray may touch, by sampling only under the ray.
//!
//! A stretch of the ray is cut into steps, and each step gets bounds on the ground under it.
//! Steps that lie clear of those are dropped, and the rest are cut again in a finer band, nearest first.

use super::hull::Hull;
use super::probe::{Capsule, Probe};
use super::strip::{STEPS, land_m, longest_step_m, project};
use super::{Search, ground_m};
use crate::geo::{Ball, Foot, Grid, LATTICE_HALF, Shape, TileId};
use crate::world::World;
use crate::{Cancel, Result};

/// The most steps that are cut again as one stretch.
const RUN: usize = 4;
/// In pieces' sides: a track this short costs less to make than to sample.
const SHORTEST_TRACK: f64 = 1.0;
/// In cells: the longest side of a triangle.
const DIAGONAL: f64 = 1.7;
/// A track that lies in more pieces than this passes through the middle of the body.
const MOST_PIECES: u32 = 16;

/// Takes a piece's tile, and says how far along the ray the search need still go.
type Visit<'a> = &'a mut dyn FnMut(TileId) -> Result<f64>;

/// A point of the ray.
#[derive(Clone, Copy, Default)]
struct Station {
    distance_m: f64,
    foot: Foot,
    height_m: f64,
}

pub struct Track<'a> {
    world: &'a World,
    ray: &'a Capsule,
    cancel: &'a Cancel,
    /// A piece has this many cells a side, each of `cell_m`, and is a tile of `level`.
    cells: usize,
    cell_m: f64,
    level: u8,
    limit_m: f64,
    visited: Vec<TileId>,
}

impl<'a> Track<'a> {
    /// `None` unless a line over the world has one track, and a coarse band tells how far its ground can stray.
    pub fn new(world: &'a World, ray: &'a Capsule, cells: usize, cancel: &'a Cancel) -> Option<Self> {
        let (shape, description, grid) = (world.shape(), world.description(), Grid::default());
        let is_round = match shape {
            Shape::Ellipsoid { radii_m } => radii_m.max_element() < 1.01 * radii_m.min_element(),
            Shape::Plane { .. } => true,
        };
        let is_natural = world.field().elevations().next().is_none() && description.layers.is_empty();
        if ray.radius_m > 0.0 || !is_round || !is_natural {
            return None;
        }
        let level = world.deepest_level(grid) + (grid.tile_cells() / cells).ilog2() as u8;
        let cell_m = shape.cell_m(level, cells);
        (longest_step_m(shape) > 4.0 * cell_m).then(|| Self {
            world,
            ray,
            cancel,
            cells,
            cell_m,
            level,
            limit_m: f64::INFINITY,
            visited: Vec::new(),
        })
    }

    pub fn run(mut self, visit: Visit) -> Result<()> {
        self.follow(self.station(0.0), self.station(self.ray.length_m), visit)
    }

    fn station(&self, distance_m: f64) -> Station {
        let (foot, height_m) = project(self.world.shape(), self.ray.at(distance_m));
        Station { distance_m, foot, height_m }
    }

    fn follow(&mut self, from: Station, to: Station, visit: Visit) -> Result<()> {
        let (longest_m, length_m) = (longest_step_m(self.world.shape()), to.distance_m - from.distance_m);
        if from.distance_m > self.limit_m {
            return Ok(());
        }
        if from.foot.point.distance(to.foot.point) <= STEPS as f64 * longest_m {
            // The ends and the middles of the steps, in turn.
            let stations: [Station; 2 * STEPS + 1] =
                std::array::from_fn(|k| self.station(from.distance_m + length_m * (k as f64 / (2 * STEPS) as f64)));
            let gaps = stations.windows(2).map(|pair| pair[0].foot.point.distance_squared(pair[1].foot.point));
            let step_m = 2.0 * gaps.fold(0.0, f64::max).sqrt();
            if step_m <= longest_m {
                return self.take_steps(&stations, step_m, visit);
            }
        }
        if length_m <= self.cell_m {
            return self.search(&from, &to, visit);
        }
        let middle = self.station(from.distance_m + 0.5 * length_m);
        self.follow(from, middle, visit)?;
        self.follow(middle, to, visit)
    }

    fn take_steps(&mut self, stations: &[Station; 2 * STEPS + 1], step_m: f64, visit: Visit) -> Result<()> {
        let grounds_m = self.grounds_m(stations, step_m)?;
        let mut first = 0;
        while first < STEPS && stations[2 * first].distance_m <= self.limit_m {
            let run = grounds_m[first..].iter().take(RUN).map_while(|ground_m| *ground_m);
            let (from, to) = (stations[2 * first], stations[2 * (first + run.clone().count())]);
            first += run.clone().count().max(1);
            let Some(ground_m) = run.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { continue };
            if from.foot.point.distance(to.foot.point) <= SHORTEST_TRACK * self.cells as f64 * self.cell_m {
                self.visit_pieces(&from, &to, ground_m, visit)?;
            } else {
                self.follow(from, to, visit)?;
            }
        }
        Ok(())
    }

    /// Bounds on the ground under each step that may touch it.
    fn grounds_m(&self, stations: &[Station; 2 * STEPS + 1], step_m: f64) -> Result<[Option<[f64; 2]>; STEPS]> {
        // The corners of every triangle under a step lie this near its middle.
        let (field, radius_m) = (self.world.field(), 0.5 * step_m + DIAGONAL * self.cell_m);
        let feet: [Foot; STEPS] = std::array::from_fn(|k| stations[2 * k + 1].foot);
        let touched = |k: usize, bare_m: [f32; 2]| {
            let ground_m = ground_m(self.world, || Ball { centre: feet[k].point, radius_m }, bare_m);
            let [low_m, high_m] = self.heights_m(&stations[2 * k], &stations[2 * k + 2]);
            (low_m <= ground_m[1] && high_m >= ground_m[0]).then_some(ground_m)
        };
        let (mut bare_m, mut steps) = (land_m(field, &feet, radius_m, self.cancel)?, 0..STEPS);
        if let Some(drainage) = field.drainage(self.cancel)? {
            let mut near = (0..STEPS).filter(|&k| touched(k, drainage.any_carved_m(bare_m[k])).is_some());
            steps = near.next().map_or(0..0, |first| first..near.next_back().unwrap_or(first) + 1);
            drainage.carve_bounds(&feet.map(|foot| foot.point)[steps.clone()], radius_m, &mut bare_m[steps.clone()]);
        }
        Ok(std::array::from_fn(|k| steps.contains(&k).then(|| touched(k, bare_m[k]))?))
    }

    /// Bounds on the ray's height, which is convex along it.
    fn heights_m(&self, from: &Station, to: &Station) -> [f64; 2] {
        let fall_m = |end: &Station| end.foot.up.dot(self.ray.direction) * (to.distance_m - from.distance_m);
        let low_m = (from.height_m + fall_m(from).min(0.0)).max(to.height_m - fall_m(to).max(0.0));
        [low_m, from.height_m.max(to.height_m)]
    }

    fn part(&self, from: &Station, to: &Station) -> Capsule {
        Capsule { start: self.ray.at(from.distance_m), length_m: to.distance_m - from.distance_m, ..*self.ray }
    }

    fn visit_pieces(&mut self, from: &Station, to: &Station, ground_m: [f64; 2], visit: Visit) -> Result<()> {
        let (shape, part) = (self.world.shape(), self.part(from, to));
        let [a, b] = [from, to].map(|end| shape.lattice_of_foot(&end.foot).round().as_ivec3());
        let home = shape.tile_at(a, self.level);
        // A cell is more than so short a track bends on the lattice.
        let ([u, v, normal], cell) = (home.axes(), home.span() / self.cells as i32);
        let [least, most] = [a.min(b) - cell, a.max(b) + cell].map(|mut corner| {
            corner[normal] = a[normal];
            corner
        });
        let is_on_a_face = shape.is_plane() || [u, v].iter().all(|&axis| most[axis].max(-least[axis]) < LATTICE_HALF);
        if !is_on_a_face || a[normal] != b[normal] {
            return self.search(from, to, visit);
        }
        let [first, last] = [least, most].map(|corner| shape.tile_at(corner, self.level));
        if (last.x - first.x).max(last.y - first.y) >= MOST_PIECES {
            return self.search(from, to, visit);
        }
        let tiles = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| TileId { x, y, ..home }));
        let entry = |tile| Some((part.overlap(&Hull::new(shape, tile, ground_m))?.entry_m, tile));
        let mut found: Vec<_> = tiles.filter(|tile| !self.visited.contains(tile)).filter_map(entry).collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A ray never comes back, so only the last few can be met again.
        self.visited.drain(..self.visited.len().saturating_sub(4));
        for (entry_m, tile) in found {
            if from.distance_m + entry_m <= self.limit_m {
                self.limit_m = visit(tile)?;
                self.visited.push(tile);
            }
        }
        Ok(())
    }

    /// For a short stretch whose track leaves its face of the cube.
    fn search(&mut self, from: &Station, to: &Station, visit: Visit) -> Result<()> {
        Search::run(self.world, &self.part(from, to), self.cells, self.cancel, &mut |found| {
            self.limit_m = visit(found.tile)?;
            Ok(self.limit_m - from.distance_m)
        })
    }
}
