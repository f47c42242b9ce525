//! Which feet of a batch lie on a file, and how much the file's edges let it count at each.

use super::SimdLevel;
use super::warp::{Warp, Warped};
use crate::geo::{BATCH, Feet};
use crate::raster::weights::{Feather, Weight};
use fearless_simd::dispatch;
use glam::Vec3;

/// Room to land one batch after another.
pub(super) struct Landing {
    simd: SimdLevel,
    warped: Warped,
    indices: [usize; BATCH],
    weights: [Weight; BATCH],
}

/// The feet that have landed: the index of each in its batch, its place on the file's map, and its weight.
pub(super) struct Landed<'a> {
    pub indices: &'a [usize],
    pub places: [&'a [f64]; 2],
    pub weights: &'a mut [Weight],
    warped: &'a Warped,
    divisor: f32,
}

impl Landing {
    pub fn new(simd: SimdLevel) -> Self {
        Self { simd, warped: Warped::default(), indices: [0; BATCH], weights: [Weight::default(); BATCH] }
    }

    /// Leaves out the feet that have no weight or are not wanted, so that nothing is read for them.
    pub fn land(
        &mut self,
        warp: &Warp,
        feather: Feather,
        feet: &Feet,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Landed<'_> {
        let Self { simd, warped, indices, weights } = self;
        let divisor = dispatch!(simd.0, _ => warp.locate(feet, warped));
        warp.raster.edge_weights(feather, &warped.x, &warped.y, &mut weights[..feet.len]);
        let mut count = 0;
        for i in 0..feet.len {
            (indices[count], warped.x[count], warped.y[count], weights[count]) =
                (i, warped.x[i], warped.y[i], weights[i]);
            count += usize::from(weights[i].share > 0.0 && is_wanted(i));
        }
        let places = [&warped.x[..count], &warped.y[..count]];
        Landed { indices: &indices[..count], places, weights: &mut weights[..count], warped, divisor }
    }
}

impl Landed<'_> {
    /// Each foot that still has weight: its index, its share, and that share's gradient.
    pub fn shares(&self) -> impl Iterator<Item = (usize, f32, Vec3)> {
        let reached = self.indices.iter().zip(&*self.weights).filter(|(_, weight)| weight.share > 0.0);
        reached.map(|(&i, weight)| (i, weight.share, self.warped.gradient(i, weight.slope) / self.divisor))
    }
}
