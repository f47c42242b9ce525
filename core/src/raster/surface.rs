//! Samples the smooth surface of one level. The order of the work never changes a result.

use super::bicubic::{Bicubic, Stencil};
use super::cursor::{Cursor, Reading};
use super::georeference::{Frame, Georeference};
use super::level::Level;
use super::locate::{Located, Locator, RUN};
use super::pole::Cap;
use super::{Raster, Sample};
use crate::{Cancel, Result};
use fearless_simd::dispatch;

/// A batch is scattered once it has changed blocks this often, and once more for each run.
const FREE_DISPLACEMENTS: usize = 8;

#[derive(Debug)]
pub(super) struct Surface {
    /// The side of a square as large as a pixel.
    pub pixel_m: f64,
    pub locator: Locator,
    /// Both poles of a globe; none on a region.
    pub caps: Vec<Cap>,
    pub simd: fearless_simd::Level,
}

impl Surface {
    pub fn new(georeference: &Georeference, level: &Level) -> Self {
        let locator = Locator::new(georeference, level);
        let caps = match georeference.frame {
            Frame::Globe(ellipsoid) => Cap::both(ellipsoid, level, &locator).into(),
            Frame::Region { .. } => Vec::new(),
        };
        let [width_m, height_m] = georeference.pixel_m();
        let pixel_m = (width_m * height_m).sqrt() * level.scale[0].max(level.scale[1]);
        Self { pixel_m, locator, caps, simd: fearless_simd::Level::new() }
    }

    fn sample(
        &self,
        cursor: &mut Cursor,
        located: &mut Located,
        x: &[f64],
        y: &[f64],
        out: &mut [Sample],
    ) -> Result<()> {
        cursor.displaced = 0;
        for start in (0..out.len()).step_by(RUN) {
            if cursor.displaced > FREE_DISPLACEMENTS + start / RUN {
                return self.sample_by_block(cursor, located, &x[start..], &y[start..], &mut out[start..]);
            }
            let run = start..out.len().min(start + RUN);
            self.sample_run(cursor, located, &x[run.clone()], &y[run.clone()], &mut out[run])?;
        }
        Ok(())
    }

    /// Visits each block once, so that a file larger than the cache is not read over and over.
    fn sample_by_block(
        &self,
        cursor: &mut Cursor,
        located: &mut Located,
        x: &[f64],
        y: &[f64],
        out: &mut [Sample],
    ) -> Result<()> {
        let mut order = Vec::with_capacity(out.len());
        for (x, y) in x.chunks(RUN).zip(y.chunks(RUN)) {
            self.locator.locate(x, y, located)?;
            for i in 0..x.len() {
                let [col, row] = cursor.level.block_of([located.cell[0][i], located.cell[1][i]]);
                order.push(((i64::from(row) << 32) + i64::from(col), order.len()));
            }
        }
        order.sort_unstable_by_key(|&(block, _)| block);

        let (mut run_x, mut run_y, mut samples) = ([0.0; RUN], [0.0; RUN], [Sample::default(); RUN]);
        for run in order.chunks(RUN) {
            for (i, &(_, index)) in run.iter().enumerate() {
                (run_x[i], run_y[i]) = (x[index], y[index]);
            }
            let count = run.len();
            self.sample_run(cursor, located, &run_x[..count], &run_y[..count], &mut samples[..count])?;
            for (&(_, index), sample) in run.iter().zip(samples) {
                out[index] = sample;
            }
        }
        Ok(())
    }

    fn sample_run(
        &self,
        cursor: &mut Cursor,
        located: &mut Located,
        x: &[f64],
        y: &[f64],
        out: &mut [Sample],
    ) -> Result<()> {
        cursor.cancel.check()?;
        dispatch!(self.simd, _ => self.locator.locate(x, y, located))?;
        let mut interior = cursor.interior([located.cell[0][0], located.cell[1][0]]);
        // A stencil that needs several blocks is slow to gather, and close samples share it.
        let mut gathered = ([i32::MIN; 2], Stencil::default());
        for i in 0..out.len().min(RUN) {
            let cell = [located.cell[0][i], located.cell[1][i]];
            let stencil = match interior.stencil(cell) {
                Some(stencil) => stencil,
                None if cell == gathered.0 => gathered.1,
                None => {
                    gathered = (cell, cursor.stencil(cell)?);
                    interior = cursor.interior(cell);
                    gathered.1
                }
            };
            located.stencils.iter_mut().zip(stencil).for_each(|(rows, row)| rows[i] = row.into());
        }
        dispatch!(self.simd, _ => self.interpolate(located, out));
        let has_caps = cursor.reading == Reading::Heights;
        for cap in self.caps.iter().filter(|_| has_caps) {
            // One pass with no early exit vectorises, and almost always finds nothing.
            if y.iter().fold(false, |any, &lat| any | cap.contains(lat)) {
                for (&lat, sample) in y.iter().zip(&mut *out).filter(|(lat, _)| cap.contains(**lat)) {
                    cap.ease(lat, sample, cursor)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn interpolate(&self, located: &Located, out: &mut [Sample]) {
        let Located { stencils: [a, b, c, d], fraction, slope_factor, .. } = located;
        let [east_per_col, north_per_col, east_per_row, north_per_row] = self.locator.slope_to_map.to_cols_array();
        let (mut found, count) = ([[0.0; RUN]; 3], out.len().min(RUN));
        for i in 0..count {
            let [height_m, per_col, per_row] =
                Bicubic::new([a[i], b[i], c[i], d[i]]).at(fraction[0][i], fraction[1][i]);
            let (per_col, per_row) = (per_col * slope_factor[0][i], per_row * slope_factor[1][i]);
            found[0][i] = height_m;
            found[1][i] = east_per_col * per_col + east_per_row * per_row;
            found[2][i] = north_per_col * per_col + north_per_row * per_row;
        }
        for (i, sample) in out[..count].iter_mut().enumerate() {
            *sample = Sample { height_m: found[0][i], slope_east: found[1][i], slope_north: found[2][i] };
        }
    }
}

/// `Raster::sample` for many batches at one spacing. It keeps hold of its blocks between them.
pub struct Sampler<'a> {
    surface: &'a Surface,
    cursor: Cursor<'a>,
    located: Located,
}

impl Raster {
    pub(crate) fn sampler<'a>(&'a self, spacing_m: f64, cancel: &'a Cancel) -> Sampler<'a> {
        self.sampler_of(Reading::Heights, self.level_for(spacing_m), cancel)
    }

    pub(super) fn sampler_of<'a>(&'a self, reading: Reading, level: usize, cancel: &'a Cancel) -> Sampler<'a> {
        let cursor = Cursor::new(reading, &self.pyramid, level, cancel);
        Sampler { surface: &self.surfaces[level], cursor, located: Located::default() }
    }
}

impl Sampler<'_> {
    pub fn sample(&mut self, x: &[f64], y: &[f64], out: &mut [Sample]) -> Result<()> {
        self.surface.sample(&mut self.cursor, &mut self.located, x, y, out)
    }
}
