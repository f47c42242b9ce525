//! The ground under a node: the same triangles as those of the finest tiles that are drawn with it.

use super::square::Square;
use crate::field::Band;
use crate::geo::{Foot, Grid, TileId};
use crate::tile::Tile;
use crate::world::World;
use crate::{Cancel, Result};
use glam::{DVec2, DVec3, Vec3};

/// Those tiles are this much deeper than the node, which makes this many cells along its side.
pub const TILE_LEVELS: u8 = 2;
pub const CELLS: usize = 128;

pub fn band_under(world: &World, tile: TileId) -> Band {
    Tile::band(world, Grid::default(), tile.level + TILE_LEVELS)
}

pub fn heights_m(world: &World, band: Band, feet: &[Foot], cancel: &Cancel) -> Result<Vec<f64>> {
    let mut heights_m = Vec::with_capacity(feet.len());
    world.field().sample(band, feet, cancel, &mut |samples| {
        heights_m.extend(samples.height_m.iter().map(|&height_m| f64::from(world.afloat(height_m))));
    })?;
    Ok(heights_m)
}

pub struct Relief<'a> {
    square: &'a Square,
    last_share: DVec2,
    /// By row.
    heights_m: Vec<f32>,
    normals: Vec<Vec3>,
    /// Of the points on the diagonal.
    unwarped: Vec<DVec3>,
}

impl<'a> Relief<'a> {
    pub fn new(world: &World, square: &'a Square, cancel: &Cancel) -> Result<Self> {
        let (tile, mut heights_m) = (square.tile, Vec::with_capacity((CELLS + 1).pow(2)));
        let mut normals = Vec::with_capacity(heights_m.capacity());
        world.field().sample_grid(band_under(world, tile), tile, CELLS, cancel, &mut |samples| {
            heights_m.extend(samples.height_m.iter().map(|&height_m| world.afloat(height_m)));
            normals.extend((0..samples.height_m.len()).map(|k| Vec3::from(samples.normal.map(|along| along[k]))));
        })?;
        let unwarp = |k| [0, 1, 2].map(|axis| square.shape.unwarp(axis, tile.lattice_point(k, k, CELLS)[axis]));
        Ok(Self {
            square,
            last_share: square.last_share(),
            heights_m,
            normals,
            unwarped: (0..=CELLS).map(unwarp).map(DVec3::from).collect(),
        })
    }

    fn corner_m(&self, [i, j]: [usize; 2]) -> f64 {
        self.heights_m[j * (CELLS + 1) + i].into()
    }

    /// The corners of the triangle at a place, each with its weight. `place` is within the node, in cells `stride` wide.
    fn triangle(&self, place: DVec2, stride: usize) -> [([usize; 2], f64); 3] {
        let limit = self.last_share * (CELLS / stride) as f64;
        let cell = place.min(limit - 1e-9).as_usizevec2();
        let within = (place - cell.as_dvec2()) / (limit - cell.as_dvec2()).min(DVec2::ONE);
        let corner = |i: usize, j: usize| [(cell.x + i) * stride, (cell.y + j) * stride];
        let (side, least, most) = (usize::from(within.x >= within.y), within.min_element(), within.max_element());
        [(corner(0, 0), 1.0 - most), (corner(side, 1 - side), most - least), (corner(1, 1), least)]
    }

    pub fn height_m(&self, place: DVec2, stride: usize) -> f64 {
        self.triangle(place, stride).into_iter().map(|(corner, weight)| self.corner_m(corner) * weight).sum()
    }

    /// On the chords between the corners' feet, as the ground's triangles are.
    pub fn foot(&self, place: DVec2, stride: usize) -> Foot {
        let v = self.square.tile.axes()[1];
        self.triangle(place, stride).into_iter().fold(Foot::default(), |sum, ([i, j], weight)| {
            let mut unwarped = self.unwarped[i];
            unwarped[v] = self.unwarped[j][v];
            let Foot { point, up } = self.square.shape.foot_of_unwarped(unwarped);
            Foot { point: sum.point + point * weight, up: sum.up + up * weight }
        })
    }

    /// The ground's own shading normal at the nearest corner. `place` is in the finest cells.
    pub fn normal(&self, place: DVec2) -> Vec3 {
        let nearest = (place + 0.5).as_usizevec2();
        self.normals[nearest.y.min(CELLS) * (CELLS + 1) + nearest.x.min(CELLS)]
    }

    /// The widest cells whose triangles stay within `tolerance_m` of the finest.
    pub fn stride(&self, tolerance_m: f64) -> usize {
        // The edge of a flat world cuts its last cells short.
        if self.last_share != DVec2::ONE {
            return 1;
        }
        let is_close = |&stride: &usize| {
            let left_m = tolerance_m - self.square.shape.sag_m(self.square.size_m * stride as f64 / CELLS as f64);
            (0..=CELLS).flat_map(|j| (0..=CELLS).map(move |i| [i, j])).all(|[i, j]| {
                let coarse_m = self.height_m(DVec2::new(i as f64, j as f64) / stride as f64, stride);
                (coarse_m - self.corner_m([i, j])).abs() <= left_m
            })
        };
        [2, 4, 8, 16].into_iter().take_while(is_close).last().unwrap_or(1)
    }
}
