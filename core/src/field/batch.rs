//! Takes one batch of samples through a list of steps, in the widest vectors that the CPU has.

use super::dual::Dual;
use super::group::{GROUP, Group};
use super::lanes::{Lanes, Vectors, WIDEST};
use super::stratum::Stratum;
use super::sums::{CARRIED, Place, Sums};
use super::water::WATER_INPUTS;
use super::weather::BAND_NUMBERS;
use super::{Samples, units_per_m};
use crate::geo::{BATCH, Feet};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};

/// One quantity of a batch, with room to store a whole vector at any sample.
pub type Row = [f32; BATCH + WIDEST];

/// No vector that starts at a multiple of its length straddles two cache lines.
#[repr(align(64))]
pub struct Rows<const N: usize>(pub [Row; N]);

pub struct Batch {
    pub feet: Feet,
    /// Measured ground going into the broad steps, what they carry coming out, and then the finished samples.
    pub values: Rows<CARRIED>,
    /// The inputs to `carve`, where the batch is near a river or a lake.
    pub water: Option<Box<Rows<WATER_INPUTS>>>,
}

/// One pass over a batch.
pub struct Stage<'a> {
    pub steps: &'a [u32],
    /// Whether the values are what other steps carried, and not measured ground.
    pub is_resumed: bool,
    /// With these, the samples are flooded and finished.
    pub band_numbers: Option<&'a [f32; BAND_NUMBERS]>,
}

impl Default for Batch {
    #[inline]
    fn default() -> Self {
        Self { feet: Feet::default(), values: Rows([[0.0; _]; _]), water: None }
    }
}

impl Batch {
    pub fn run(&mut self, field: &Stratum, stage: &Stage) {
        dispatch!(field.simd.0, simd => self.run_in(simd, field, stage));
    }

    /// Of a batch that has been finished.
    pub fn samples(&self) -> Samples<'_> {
        let [height_m, x, y, z, unresolved_m, water_level_m, depth_m, a, b, c, d, runoff, ..] = &self.values.0;
        let len = self.feet.len;
        Samples {
            height_m: &height_m[..len],
            normal: [x, y, z].map(|row| &row[..len]),
            unresolved_m: &unresolved_m[..len],
            water_level_m: &water_level_m[..len],
            depth_m: &depth_m[..len],
            cover: [a, b, c, d].map(|row| &row[..len]),
            runoff: &runoff[..len],
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn fixed_positions(&self, field: &Stratum) -> [[u32; BATCH]; 3] {
        // Adding this leaves a number, rounded to a whole one, in the low bits of an f64.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let (units_per_m, mut fixed) = (units_per_m(&field.shape), [[0; BATCH]; 3]);
        for (fixed, exact_m) in fixed.iter_mut().zip(&self.feet.point) {
            for (fixed, exact_m) in fixed.iter_mut().zip(&exact_m[..self.feet.padded_len()]) {
                *fixed = (exact_m * units_per_m + ROUNDER).to_bits() as u32;
            }
        }
        fixed
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn run_in<S: Simd>(&mut self, simd: S, field: &Stratum, stage: &Stage) {
        let (lanes, len, sea_level_m) = (Vectors(simd), S::f32s::LEN, field.weather.water_level_m());
        let fixed = if stage.steps.is_empty() { &[[0; BATCH]; 3] } else { &self.fixed_positions(field) };
        let mut ups = [[0.0; BATCH]; 3];
        for (ups, exact) in ups.iter_mut().zip(&self.feet.up) {
            ups.iter_mut().zip(&exact[..self.feet.padded_len()]).for_each(|(up, &exact)| *up = exact as f32);
        }
        for first in (0..self.feet.len).step_by(GROUP * len) {
            let starts = (first..self.feet.len.min(first + GROUP * len)).step_by(len);
            let (mut places, mut sums) = (Group::new(), Group::new());
            for start in starts.clone() {
                places.push(Place { position: load(simd, fixed, start), up: load(simd, &ups, start) });
                let carried = if stage.is_resumed {
                    load(simd, &self.values.0, start)
                } else {
                    let [value, gradient @ ..]: [S::f32s; 4] = load(simd, &self.values.0, start);
                    Sums::start(lanes, Dual { value, gradient }).carried()
                };
                sums.push(Sums::resume(lanes, carried, sea_level_m));
            }
            for &index in stage.steps {
                field.landform.steps[index as usize].apply(lanes, &places, &mut sums);
            }
            let Some(band_numbers) = stage.band_numbers else {
                for (start, sums) in starts.zip(&*sums) {
                    store::<S>(&sums.carried(), &mut self.values.0, start);
                }
                continue;
            };
            if let Some(water) = &self.water {
                for (start, sums) in starts.clone().zip(&mut *sums) {
                    sums.flood(lanes, load(simd, &water.0, start));
                }
            }
            let mut numbers = [lanes.splat(0.0); BAND_NUMBERS];
            for (vector, &number) in numbers.iter_mut().zip(band_numbers) {
                *vector = lanes.splat(number);
            }
            for (start, (place, sums)) in starts.zip(places.iter().zip(&*sums)) {
                store::<S>(&field.weather.finish(lanes, place.up, sums, &numbers), &mut self.values.0, start);
            }
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn load<S: Simd, V: SimdBase<S>, const N: usize, const LEN: usize>(
    simd: S,
    rows: &[[V::Element; LEN]],
    start: usize,
) -> [V; N] {
    let mut vectors = [V::splat(simd, V::Element::default()); N];
    for (vector, row) in vectors.iter_mut().zip(rows) {
        *vector = V::from_slice(simd, &row[start..start + V::LEN]);
    }
    vectors
}

#[cfg_attr(not(unoptimised), inline(always))]
pub fn store<S: Simd>(vectors: &[S::f32s], rows: &mut [Row], start: usize) {
    for (vector, row) in vectors.iter().zip(rows) {
        vector.store_slice(&mut row[start..start + S::f32s::LEN]);
    }
}
