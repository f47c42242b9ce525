//! The heights of an export's pixels, a block at a time, from any thread.

use super::Layout;
use super::chart::Chart;
use crate::field::Band;
use crate::geo::{BATCH, Mapper};
use crate::world::World;
use crate::{Cancel, Result};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The side of the blocks that are sampled together, which keeps a file's reads local.
pub(super) const BLOCK: u32 = 256;
/// Pixels that go to the field in one call.
const RUN: usize = 32 * BATCH;
const NO_RANGE: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

pub(super) struct Sampler<'a> {
    pub layout: &'a Layout,
    world: &'a World,
    chart: &'a Chart,
    band: Band,
    cancel: &'a Cancel,
    progress: &'a (dyn Fn(u64, u64) + Sync),
    tally: Mutex<Tally>,
}

struct Tally {
    pixels: u64,
    outside: u64,
    range_m: [f32; 2],
}

impl<'a> Sampler<'a> {
    pub fn new(
        world: &'a World,
        chart: &'a Chart,
        layout: &'a Layout,
        is_smoothed: bool,
        cancel: &'a Cancel,
        progress: &'a (dyn Fn(u64, u64) + Sync),
    ) -> Self {
        let band = if is_smoothed { Band { cell_m: 2.0 * layout.pixel_m.max_element() } } else { Band::FINEST };
        let tally = Mutex::new(Tally { pixels: 0, outside: 0, range_m: NO_RANGE });
        Self { layout, world, chart, band, cancel, progress, tally }
    }

    /// Row by row, with NaN off the world.
    pub fn heights(&self, cols: Range<u32>, rows: Range<u32>) -> Result<Vec<f32>> {
        let mut heights_m = vec![f32::NAN; cols.len() * rows.len()];
        let mut pixels = rows.flat_map(|row| cols.clone().map(move |col| (col, row)));
        let (mut places, mut slots, mut outside) = (Vec::new(), Vec::new(), 0);
        let mut mapper = Mapper::new(self.world.shape(), RUN);
        for run in heights_m.chunks_mut(RUN) {
            self.cancel.check()?;
            places.clear();
            slots.clear();
            for (slot, (col, row)) in (0..run.len()).zip(&mut pixels) {
                if let Some(place) = self.place(col, row) {
                    places.push(place);
                    slots.push(slot);
                }
            }
            outside += run.len() - places.len();
            let mut slots = slots.iter();
            self.world.field().sample(self.band, &mapper.feet(&places)?, self.cancel, &mut |samples| {
                samples.height_m.iter().zip(&mut slots).for_each(|(&height_m, &slot)| run[slot] = height_m);
            })?;
        }
        // These pass over NaN, at far less cost than `min` and `max`.
        let widen = |[low, high]: [f32; 2], &next: &f32| {
            [if next < low { next } else { low }, if next > high { next } else { high }]
        };
        let [low_m, high_m] = heights_m.iter().fold(NO_RANGE, widen);
        let mut tally = self.tally();
        tally.pixels += heights_m.len() as u64;
        tally.outside += outside as u64;
        tally.range_m = [tally.range_m[0].min(low_m), tally.range_m[1].max(high_m)];
        (self.progress)(tally.pixels, self.layout.pixels());
        Ok(heights_m)
    }

    /// Of the pixels so far; zero if none was on the world.
    pub fn height_range_m(&self) -> [f64; 2] {
        self.tally().range_m.map(|height_m| if height_m.is_finite() { height_m.into() } else { 0.0 })
    }

    pub fn outside(&self) -> u64 {
        self.tally().outside
    }

    /// `None` off the world.
    #[inline]
    fn place(&self, col: u32, row: u32) -> Option<[f64; 2]> {
        let [x, y] = self.chart.map_of_own(self.world, self.layout.own_of_pixel(col.into(), row.into()))?;
        let shape = self.world.shape();
        if shape.is_plane() {
            return shape.foot_of_map([x, y]).is_ok().then_some([x, y]);
        }
        // A row on a pole may be rounded past it.
        let place = [if x.abs() < 360.0 { x } else { x % 360.0 }, y.clamp(-90.0, 90.0)];
        place.iter().all(|angle| !angle.is_nan()).then_some(place)
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
