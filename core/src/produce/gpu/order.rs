//! The CPU's share of a GPU tile: its inputs before, and its border and summary after.

use super::device::Sample;
use crate::field::{Program, Staged};
use crate::produce::Job;
use crate::tile::{Channel, Maker, Sampled, Tile};
use crate::{Error, Result};

/// A driver whose border is this far from the CPU's, besides rounding, computes something else.
const SANE_M: f32 = 0.5;

pub struct Order {
    pub staged: Staged,
    /// Each border vertex's place among the shading samples, and its height and water level from the CPU. Tiles of
    /// any two makers then share their edges bit for bit.
    border: Vec<(usize, [f32; 2])>,
}

impl Order {
    pub fn new(job: &Job) -> Result<Self> {
        let (field, band) = (job.world.field(), Tile::band(&job.world, job.grid, job.id.level));
        let staged = field.stage(program(job)?, band, job.id, job.grid.shading_cells(), &job.cancel)?;
        let (cells, side) = (job.grid.tile_cells(), Channel::Normal.side(job.grid));
        let (all, ends): (Vec<usize>, _) = ((0..=cells).collect(), [0, cells]);
        let mut border = Vec::with_capacity(4 * cells);
        for [columns, rows] in [[&all[..], &ends], [&ends, &all[1..cells]]] {
            let mut places = rows.iter().flat_map(|j| columns.iter().map(move |i| 2 * (j * side + i)));
            field.sample_lines(band, job.id, cells, [columns, rows], &job.cancel, &mut |samples| {
                border.extend(
                    samples
                        .height_m
                        .iter()
                        .zip(samples.water_level_m)
                        .zip(&mut places)
                        .map(|((&a, &b), place)| (place, [a, b])),
                );
            })?;
        }
        Ok(Self { staged, border })
    }

    pub fn accepts(&self, samples: &[Sample]) -> bool {
        let agrees = |&(place, [height_m, _]): &(usize, [f32; 2])| {
            (samples[place].height_m - height_m).abs() < SANE_M + 1e-4 * height_m.abs()
        };
        self.border.iter().all(agrees) && samples.iter().all(|sample| sample.height_m.is_finite())
    }

    pub fn tile(&self, job: &Job, maker: Maker, samples: &[Sample]) -> Result<Tile> {
        let mut sampled = Sampled {
            field_m: samples.iter().map(|sample| sample.height_m).collect(),
            unresolved_m: samples.iter().map(|sample| sample.unresolved_m).collect(),
            water_m: samples.iter().map(|sample| sample.water_level_m).collect(),
            cover: samples.iter().map(|sample| sample.cover).collect(),
            normals: samples.iter().map(|sample| sample.texel).collect(),
        };
        for &(place, exact) in &self.border {
            [sampled.field_m[place], sampled.water_m[place]] = exact;
        }
        Tile::assemble(&job.world, job.grid, job.id, maker, sampled, &job.cancel)
    }
}

pub fn program(job: &Job) -> Result<&Program> {
    job.world.field().program().ok_or_else(|| Error::Internal("a world with no steps was sent to the GPU".into()))
}
