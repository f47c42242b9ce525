//! One whole ground: a file, a seed or both, with its weather and its rivers.

use super::landform::Landform;
use super::schedule::Schedule;
use super::steps::Step;
use super::water::{Climate, Drainage, Land};
use super::weather::BAND_NUMBERS;
use super::{Band, Elevation, SimdLevel, Weather};
use crate::geo::{Foot, Shape};
use crate::{Cancel, Result};
use std::sync::{Mutex, OnceLock, PoisonError};

pub(super) struct Stratum {
    pub shape: Shape,
    pub elevation: Option<Elevation>,
    pub landform: Landform,
    pub weather: Weather,
    /// With none, water is the plain sea.
    pub climate: Option<Climate>,
    pub drainage: OnceLock<Drainage>,
    pub draining: Mutex<()>,
    pub simd: SimdLevel,
    #[cfg(feature = "gpu")]
    pub program: OnceLock<super::Program>,
}

impl Stratum {
    pub fn is_prepared(&self) -> bool {
        self.climate.is_none() || self.drainage.get().is_some()
    }

    pub fn drainage(&self, cancel: &Cancel) -> Result<Option<&Drainage>> {
        let Some(climate) = self.climate.filter(|_| !self.is_prepared()) else { return Ok(self.drainage.get()) };
        let _building = self.draining.lock().unwrap_or_else(PoisonError::into_inner);
        if self.drainage.get().is_none() {
            let land = |band: Band, feet: &[Foot]| {
                let mut land = Vec::with_capacity(feet.len());
                Schedule::new(self, band, None, false, cancel).scattered(feet, &mut |samples| {
                    let at = |i: usize| Land {
                        height_m: samples.height_m[i],
                        unresolved_m: samples.unresolved_m[i],
                        moisture: samples.runoff[i],
                    };
                    land.extend((0..samples.height_m.len()).map(at));
                })?;
                Ok(land)
            };
            let drainage = Drainage::build(&self.shape, climate, &land, cancel)?;
            self.drainage.get_or_init(|| drainage);
        }
        Ok(self.drainage.get())
    }

    pub fn work(&self, band: Band) -> [usize; 2] {
        let plan = self.landform.plan(band);
        let steps = plan.broad.iter().chain(plan.fine(false)).map(|&index| &self.landform.steps[index as usize]);
        [
            steps.clone().filter(|step| matches!(step, Step::Swell(_) | Step::Octave(_))).count(),
            steps.filter(|step| matches!(step, Step::Craters(_))).count(),
        ]
    }

    #[inline(always)]
    pub fn schedule<'a>(&'a self, band: Band, is_drawn: bool, cancel: &'a Cancel) -> Result<Schedule<'a>> {
        let drainage =
            if self.climate.is_some() && Drainage::shows_in(&self.shape, band) { self.drainage(cancel)? } else { None };
        Ok(Schedule::new(self, band, drainage, is_drawn, cancel))
    }

    /// What `Weather::finish` needs to know of a band.
    pub fn band_numbers(&self, band: Band) -> [f32; BAND_NUMBERS] {
        let rest_m = self.landform.plan(band).rest_m;
        let last = [self.shape.curvature_per_m() as f32, band.least_depth_m()];
        std::array::from_fn(|k| rest_m.get(k).copied().unwrap_or_else(|| last[k - rest_m.len()]))
    }
}
