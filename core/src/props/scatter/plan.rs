//! The regions of a rule that some eyes are near. It reads the ground, so it runs on a worker.

use super::Scatter;
use super::near::{stretch, tiles_near, under};
use crate::field::Band;
use crate::geo::{Ball, Foot, TileId};
use crate::{Cancel, Result};
use glam::DVec3;

/// In ranges: regions are made within the first, and kept within the second.
pub const WANTED: f64 = 1.15;
pub const SPARED: f64 = 1.3;
/// The eyes may go this many ranges before a plan is out of date.
const SLACK: f64 = 0.05;
/// From this many ranges above the ground under it, an eye sees nothing even on a cliff beside it.
const FAR_ABOVE: f64 = 4.0;

pub struct Plan {
    /// Nearest first.
    pub wanted: Vec<TileId>,
    pub spared: Vec<TileId>,
    pub slack_m: f64,
}

impl Scatter {
    pub(super) fn plan(&self, rule: usize, eyes: &[DVec3], range_m: f64, cancel: &Cancel) -> Result<Plan> {
        let (layout, shape) = (&self.layouts[rule], self.world.shape());
        let band = Band { cell_m: shape.cell_m(layout.level, 4) };
        // How far a height is from the ground at each foot, at the least.
        let clearances_m = |feet: &[Foot], height_m: f64| {
            let mut clearances_m = Vec::with_capacity(feet.len());
            let outcome = self.world.field().sample(band, feet, cancel, &mut |samples| {
                clearances_m.extend(samples.height_m.iter().zip(samples.unresolved_m).map(|(&ground_m, &doubt_m)| {
                    (height_m - f64::from(self.world.afloat(ground_m))).abs() - f64::from(doubt_m)
                }));
            });
            // Ground that cannot be read may be near. Its own regions report that, and the rest still show.
            outcome.or_else(|_| cancel.check()).map(|()| {
                clearances_m.resize(feet.len(), 0.0);
                clearances_m
            })
        };
        let (mut near, mut slack_m) = (Vec::new(), f64::INFINITY);
        for &eye in eyes {
            let (centre, height_m) = under(shape, eye);
            let excess_m =
                clearances_m(&[shape.project(eye).0], height_m)?[0] - FAR_ABOVE * range_m - 4.0 * band.cell_m;
            slack_m = slack_m.min((SLACK * range_m).max(excess_m / FAR_ABOVE));
            if excess_m > 0.0 {
                continue;
            }
            let stretch = stretch(shape, height_m);
            let mut tiles = tiles_near(shape, layout.level, Ball { centre, radius_m: SPARED * range_m / stretch });
            tiles.retain(|&(_, ball)| layout.mask.as_ref().is_none_or(|mask| mask.reaches(ball)));
            let feet: Vec<Foot> =
                tiles.iter().map(|(tile, _)| shape.foot_of_lattice(tile.lattice_point(1, 1, 2))).collect();
            for ((tile, ball), clearance_m) in tiles.into_iter().zip(clearances_m(&feet, height_m)?) {
                let across_m = stretch * (ball.centre.distance(centre) - ball.radius_m).max(0.0);
                // A region's ground may rise from its middle, and its objects from that.
                let up_m = (clearance_m - 1.5 * ball.radius_m).max(0.0);
                near.push((tile, (across_m * across_m + up_m * up_m).sqrt()));
            }
        }
        near.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        near.dedup_by_key(|(tile, _)| *tile);
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        let [wanted, kept] = [WANTED, SPARED].map(|ranges| near.partition_point(|near| near.1 <= ranges * range_m));
        let tiles = |part: &[(TileId, f64)]| part.iter().map(|(tile, _)| *tile).collect();
        Ok(Plan { wanted: tiles(&near[..wanted]), spared: tiles(&near[wanted..kept]), slack_m })
    }
}
