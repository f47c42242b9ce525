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
        let is_sound = |sample: &Sample| {
            let is_shaded = sample.texel.iter().all(|part| !part.is_nan());
            is_shaded
                && sample.height_m.is_finite()
                && sample.water_level_m.is_finite()
                && !sample.unresolved_m.is_nan()
        };
        self.border.iter().all(agrees) && samples.iter().all(is_sound)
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

#[cfg(test)]
mod tests {
    use super::super::{Gpu, Message};
    use super::*;
    use crate::produce::Producer;
    use crate::{Cancel, Context, Grid, OpenOptions, TileId, open_world};
    use bytemuck::Zeroable;
    use half::f16;

    fn job(x: u32, reply: impl FnOnce(Result<Tile>) + Send + 'static) -> Job {
        let moon = open_world("moonlike", OpenOptions::default()).unwrap();
        Job::new(moon, Grid::default(), TileId { level: 6, face: 2, x, y: 9 }, Cancel::default(), reply)
    }

    #[test]
    fn samples_that_stray_or_are_not_numbers_are_refused() {
        let order = Order::new(&job(0, drop)).unwrap();
        let mut sound = vec![Sample::zeroed(); order.staged.samples];
        order.border.iter().for_each(|&(place, [height_m, _])| sound[place].height_m = height_m);
        assert!(order.accepts(&sound));
        let (border, middle) = (order.border[40].0, sound.len() / 2);
        type Spoil = fn(&mut Sample);
        let faults: [(usize, Spoil); 5] = [
            (border, |sample| sample.height_m += 2.0),
            (middle, |sample| sample.height_m = f32::INFINITY),
            (middle, |sample| sample.water_level_m = f32::NAN),
            (middle, |sample| sample.unresolved_m = f32::NAN),
            (middle, |sample| sample.texel[1] = f16::NAN),
        ];
        for (index, (place, spoil)) in faults.into_iter().enumerate() {
            let mut samples = sound.clone();
            spoil(&mut samples[place]);
            assert!(!order.accepts(&samples), "fault {index}");
        }
    }

    #[test]
    #[ignore = "needs a GPU adapter"]
    fn a_gpu_that_computes_other_ground_gives_way_to_the_cpu() {
        let gpu = Gpu::any(Context::new(Some(1)).unwrap().pool().clone()).unwrap();
        let (sender, reply) = std::sync::mpsc::channel();
        let asked = job(0, move |tile| sender.send(tile).unwrap());
        let moon = asked.world.clone();
        while gpu.maker(&moon) == Maker::Cpu {
            assert_eq!(gpu.take_warning(), None);
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        let order = Order { staged: Order::new(&job(30, drop)).unwrap().staged, ..Order::new(&asked).unwrap() };
        assert!(gpu.messages.send(Message::Make(asked, order)).is_ok());
        let tile = reply.recv().unwrap().unwrap();
        assert!(tile == Tile::generate(&moon, tile.grid, tile.id, &Cancel::default()).unwrap());
        assert!(gpu.take_warning().unwrap().contains("differ") && gpu.maker(&moon) == Maker::Cpu);
    }
}
