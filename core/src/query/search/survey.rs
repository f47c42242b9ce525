//! Bounds on the ground of a tile, from a few samples of a coarse band.
//!
//! Three things lie between the samples and the ground. Finer bands, and pixels that fall between the
//! samples, are bounded by the field. The band's own bend is measured. The waters then bound their own work.

use super::around_m;
use crate::field::{Band, FINEST_CELL_M, NODE_CELLS, Samples};
use crate::geo::TileId;
use crate::tile::feet;
use crate::world::World;
use crate::{Cancel, Result};
use glam::DVec3;

/// A survey has two to the power of this cells a side.
pub const DEPTH: u8 = 3;
pub const CELLS: usize = 1 << DEPTH;
const SIDE: usize = CELLS + 1;

/// One pixel that stands alone midway between four samples rises above them by twice their bend.
pub const BEND_SHARE: f32 = 2.0;

const LAST_LEVEL_OVER_NODES: u8 = 4;
const SMALL_WORLD_M: f64 = 1e6;

pub(super) struct Survey {
    pub tile: TileId,
    /// The least and greatest height in each cell, by row.
    heights_m: [[f32; 2]; CELLS * CELLS],
}

impl Survey {
    /// `None` where a file has too many pixels under the tile for now.
    pub fn new(world: &World, tile: TileId, cancel: &Cancel) -> Result<Option<Self>> {
        let (field, band) = (world.field(), Band { cell_m: 2.0 * world.shape().cell_m(tile.level, CELLS) });
        let data_m = field.unresolved_data_m(band, tile, cancel)?;
        // A coarse band of a file is an overview, which may not have been built yet. A file alone can be
        // sampled in full instead, but other ground would then hide between the samples.
        if data_m.is_infinite() || data_m > 0.0 && (world.is_generated() || field.is_amended(tile)) {
            return Ok(None);
        }
        // Waters have strict bounds of their own, unless an upper layer is blended over them.
        let drainage = field.drainage(cancel)?;
        let is_land = (drainage.is_some() || field.elevation().is_none())
            && band.cell_m >= NODE_CELLS * FINEST_CELL_M
            && !field.is_amended(tile);
        let (mut heights_m, mut unresolved_m) = (Vec::with_capacity(SIDE * SIDE), 0.0_f32);
        let mut take = |samples: Samples| {
            heights_m.extend_from_slice(samples.height_m);
            unresolved_m = samples.unresolved_m.iter().copied().fold(unresolved_m, f32::max);
        };
        let feet = is_land.then(|| feet(world.shape(), tile, CELLS));
        if let Some(feet) = &feet {
            field.sample_land(band, feet, cancel, &mut take)?;
        } else {
            let (sampled, all) = (if world.is_generated() { band } else { Band::FINEST }, Vec::from_iter(0..SIDE));
            field.sample_felt_lines(sampled, tile, CELLS, [&all, &all], cancel, &mut take)?;
        }
        let slack_m = unresolved_m + if data_m > 0.0 { data_m } else { BEND_SHARE * greatest_bend_m(&heights_m) };
        let slack_m = match (is_land, drainage) {
            // The finest band lies between what it is at its nodes, and so cuts across creases.
            (true, _) => slack_m + greatest_rise_m(&heights_m) * (NODE_CELLS * FINEST_CELL_M / band.cell_m) as f32,
            (false, Some(_)) => slack_m * river_factor(world, tile),
            (false, None) => slack_m,
        };
        let mut heights_m: [[f32; 2]; CELLS * CELLS] = std::array::from_fn(|cell| {
            let [a, b, c, d] = corners(cell).map(|k| heights_m[k]);
            [around_m(a.min(b).min(c.min(d)), slack_m)[0], around_m(a.max(b).max(c.max(d)), slack_m)[1]]
        });
        if let Some((drainage, feet)) = drainage.zip(feet) {
            let points = |cell: usize| corners(cell).map(|k| feet[k].point);
            let centres: [DVec3; CELLS * CELLS] = std::array::from_fn(|cell| points(cell).iter().sum::<DVec3>() * 0.25);
            let reaches =
                (0..).zip(centres).flat_map(|(cell, centre)| points(cell).map(|at| at.distance_squared(centre)));
            drainage.carve_bounds(&centres, reaches.fold(0.0, f64::max).sqrt(), &mut heights_m);
        }
        Ok(Some(Self { tile, heights_m }))
    }

    /// Bounds on the surveyed tile, or on one inside it.
    pub fn heights_m(&self, inner: TileId) -> [f32; 2] {
        let depth = inner.level - self.tile.level;
        let cells = |inner: u32, outer: u32| {
            let index = (inner - (outer << depth)) as usize;
            ((index << DEPTH) >> depth)..((((index + 1) << DEPTH) - 1) >> depth) + 1
        };
        let (mut low_m, mut high_m) = (f32::INFINITY, f32::NEG_INFINITY);
        for row in self.heights_m.as_chunks::<CELLS>().0[cells(inner.y, self.tile.y)].iter() {
            for &[least_m, most_m] in &row[cells(inner.x, self.tile.x)] {
                (low_m, high_m) =
                    (if least_m < low_m { least_m } else { low_m }, if most_m > high_m { most_m } else { high_m });
            }
        }
        [low_m, high_m]
    }
}

/// The samples round a cell.
fn corners(cell: usize) -> [usize; 4] {
    [0, 1, SIDE, SIDE + 1].map(|step| cell / CELLS * SIDE + cell % CELLS + step)
}

/// For samples that are carved already. The field's bound leaves out the banks and gorges of waters that a
/// band does not show. They reach three times the slack where samples are wider apart than the drainage graph's
/// nodes, and at finer levels come near it only on small, steep worlds.
fn river_factor(world: &World, tile: TileId) -> f32 {
    match tile.level {
        ..=LAST_LEVEL_OVER_NODES => 8.0,
        _ if world.shape().radius_m() < SMALL_WORLD_M => 3.0,
        _ => 1.0,
    }
}

/// The greatest difference between opposite corners of a cell.
fn greatest_rise_m(heights_m: &[f32]) -> f32 {
    let rise_m = |[a, b, c, d]: [f32; 4]| (a - d).abs().max((b - c).abs());
    (0..CELLS * CELLS).map(|cell| rise_m(corners(cell).map(|k| heights_m[k]))).fold(0.0, f32::max)
}

/// The greatest second difference along the rows and columns.
fn greatest_bend_m(heights_m: &[f32]) -> f32 {
    let bend_m = |k: usize, step: usize| (heights_m[k - step] - 2.0 * heights_m[k] + heights_m[k + step]).abs();
    let inner = (0..SIDE).flat_map(|line| (1..CELLS).map(move |k| (line, k)));
    inner.map(|(line, k)| bend_m(line * SIDE + k, 1).max(bend_m(k * SIDE + line, SIDE))).fold(0.0, f32::max)
}
