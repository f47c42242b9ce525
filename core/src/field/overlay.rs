//! Upper layers: each a whole ground of its own, blended over what lies under it.
//!
//! Where a layer's weight is 1 or 0, a sample is that of one ground alone, to the bit.

use super::landing::Landing;
use super::nodes::Crossings;
use super::stratum::Stratum;
use super::warp::Warp;
use super::{Band, Columns, Samples};
use crate::geo::{BATCH, Ball, Feet, Foot, TileId};
use crate::raster::weights::Feather;
use crate::{Cancel, Result};
use glam::Vec3;

pub(super) struct Overlay {
    /// It has an elevation file.
    pub stratum: Stratum,
    pub feather: Feather,
}

/// Where to sample, and how.
#[derive(Clone, Copy)]
pub(super) struct Order<'a> {
    pub band: Band,
    /// With none, the feet are scattered.
    pub crossings: Option<Crossings<'a>>,
    pub is_drawn: bool,
    pub cancel: &'a Cancel,
}

impl Order<'_> {
    pub fn run(&self, stratum: &Stratum, feet: &[Foot], take: &mut dyn FnMut(Samples)) -> Result<()> {
        let mut schedule = stratum.schedule(self.band, self.is_drawn, self.cancel)?;
        match self.crossings {
            Some(Crossings { tile, cells, lines }) => schedule.grid(tile, cells, lines, take),
            None => schedule.scattered(feet, take),
        }
    }
}

/// The feet that an overlay reaches: the index of each, its weight, and that weight's gradient.
type Reach = Vec<(usize, f32, Vec3)>;

/// Fills `columns` from the base and the overlays, which are listed bottom first.
pub(super) fn sample_stack(base: &Stratum, overlays: &[&Overlay], order: Order, columns: &mut Columns) -> Result<()> {
    let (feet, mut lowest, mut above) = (std::mem::take(&mut columns.feet), base, Vec::new());
    for overlay in overlays.iter().rev() {
        let reach = overlay.reach(order, &feet)?;
        if reach.len() == feet.len() && reach.iter().all(|&(_, share, _)| share == 1.0) {
            lowest = &overlay.stratum;
            break;
        }
        above.push((overlay, reach));
    }
    order.run(lowest, &feet, &mut |samples| columns.extend(samples))?;
    columns.feet = feet;
    above
        .iter()
        .rev()
        .filter(|(_, reach)| !reach.is_empty())
        .try_for_each(|(overlay, reach)| overlay.blend(order, reach, columns))
}

impl Overlay {
    fn warp(&self) -> &Warp {
        &self.stratum.elevation.as_ref().expect("an upper layer has a file").warp
    }

    pub fn meets(&self, ball: Ball) -> bool {
        self.warp().ball.meets(ball)
    }

    /// A band whose samples are farther apart than the layer is wide leaves it out, and so never reads it.
    pub fn shows_in(&self, band: Band) -> bool {
        band.spacing_m() < self.warp().ball.radius_m
    }

    pub fn is_resolved(&self, tile: TileId, band: Band) -> bool {
        self.stratum.elevation.iter().all(|elevation| elevation.is_resolved(tile, band))
    }

    /// A quick test that passes only if the weight is 1 all over a tile.
    pub fn covers(&self, tile: TileId, order: Order) -> Result<bool> {
        let Some(corners) = self.warp().box_round(tile) else { return Ok(false) };
        self.warp().raster.is_whole_in(corners, order.band.spacing_m() / self.warp().scale, self.feather, order.cancel)
    }

    fn reach(&self, order: Order, feet: &[Foot]) -> Result<Reach> {
        let (warp, mut batch, mut landing) = (self.warp(), Feet::default(), Landing::new(self.stratum.simd));
        let (spacing_m, mut reach) = (order.band.spacing_m() / warp.scale, Reach::with_capacity(feet.len()));
        for (start, feet) in (0..).step_by(BATCH).zip(feet.chunks(BATCH)) {
            batch.fill(feet);
            let landed = landing.land(warp, self.feather, &batch, |_| true);
            warp.raster.weigh_voids(spacing_m, self.feather, landed.places, landed.weights, order.cancel)?;
            reach.extend(landed.shares().map(|(i, share, gradient)| (start + i, share, gradient)));
        }
        Ok(reach)
    }

    fn blend(&self, order: Order, reach: &Reach, columns: &mut Columns) -> Result<()> {
        let feet: Vec<Foot> = reach.iter().map(|&(i, ..)| columns.feet[i]).collect();
        let mut own = Columns::new(&self.stratum.shape, order.band, Vec::new());
        // Scattered feet get the same samples as a grid's, and read only the blocks under them.
        let crossings = order.crossings.filter(|_| feet.len() == columns.feet.len());
        Order { crossings, ..order }.run(&self.stratum, &feet, &mut |samples| own.extend(samples))?;
        own.feet = feet;
        for (k, &(i, share, share_gradient)) in reach.iter().enumerate() {
            columns.blend(i, &own, k, share, share_gradient);
        }
        Ok(())
    }
}
