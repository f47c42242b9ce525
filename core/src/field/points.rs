//! Lattice points that lie anywhere in one tile. They share the nodes round them, and the water near them.

use super::overlay::Order;
use super::{Band, Columns, Field, Samples, SimdLevel};
use crate::geo::{BATCH, Ball, Feet, Foot, Shape, TileId};
use crate::{Cancel, Result};
use fearless_simd::dispatch;

const RECENT_BITS: u32 = 10;

#[inline]
fn recent_place(u: i32, v: i32) -> usize {
    let mixed =
        (u as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add((v as u64).wrapping_mul(0xc13f_a9a9_02a6_328f));
    (mixed >> (64 - RECENT_BITS)) as usize
}

/// A list of points along a face's u and v that seldom repeats one, if repeats come close together.
pub(crate) struct Points {
    pub list: Vec<[i32; 2]>,
    recent: [u32; 1 << RECENT_BITS],
}

impl Points {
    pub fn with_capacity(count: usize) -> Self {
        Self { list: Vec::with_capacity(count), recent: [0; 1 << RECENT_BITS] }
    }

    /// Adds the point if need be.
    #[inline]
    pub fn index_of(&mut self, point: [i32; 2]) -> u32 {
        let index = &mut self.recent[recent_place(point[0], point[1])];
        if self.list.get(*index as usize) != Some(&point) {
            *index = self.list.len() as u32;
            self.list.push(point);
        }
        *index
    }
}

/// Unwarps points of one face, and remembers the tangents that it has taken.
pub(super) struct Unwarper<'a> {
    shape: &'a Shape,
    simd: SimdLevel,
    axes: [usize; 3],
    face: f64,
    /// By axis of the face, and lattice coordinate.
    recent: Vec<((usize, i32), f64)>,
}

impl<'a> Unwarper<'a> {
    fn new(shape: &'a Shape, simd: SimdLevel, tile: TileId) -> Self {
        let axes = tile.axes();
        let face = shape.unwarp(axes[2], tile.lattice_point(0, 0, 1)[axes[2]]);
        Self { shape, simd, axes, face, recent: vec![((2, 0), 0.0); 1 << RECENT_BITS] }
    }

    /// Takes up to `BATCH` points.
    pub fn fill(&mut self, points: &[[i32; 2]], feet: &mut Feet) {
        for (k, axis) in [(0, self.axes[0]), (1, self.axes[1])] {
            for (unwarped, point) in feet.point[axis].iter_mut().zip(points) {
                let known = &mut self.recent[recent_place(point[k], k as i32)];
                if known.0 != (k, point[k]) {
                    *known = ((k, point[k]), self.shape.unwarp_past_edges(axis, point[k]));
                }
                *unwarped = known.1;
            }
        }
        feet.point[self.axes[2]].fill(self.face);
        feet.len = points.len();
        dispatch!(self.simd.0, _ => feet.wrap_onto(self.shape));
    }
}

impl Field {
    /// `sample` of the finest band at lattice points of a tile, given along its u and v, and several
    /// times faster. Returns their feet.
    pub(crate) fn sample_points(
        &self,
        tile: TileId,
        points: &[[i32; 2]],
        cancel: &Cancel,
        take: &mut dyn FnMut(Samples),
    ) -> Result<Vec<Foot>> {
        let (shape, band, mut unwarper) =
            (self.shape(), Band::FINEST, Unwarper::new(self.shape(), self.base.simd, tile));
        let (mut feet, mut batch) = (Vec::with_capacity(points.len()), Feet::default());
        for points in points.chunks(BATCH) {
            unwarper.fill(points, &mut batch);
            feet.extend((0..points.len().min(BATCH)).map(|i| batch.get(i)));
        }
        let (ball, order) = (Ball::of_tile(shape, tile), Order { band, crossings: None, is_drawn: false, cancel });
        let stratum = match self.overlays.iter().rfind(|overlay| overlay.meets(ball)) {
            None => &*self.base,
            Some(top) if top.covers(tile, order)? => &top.stratum,
            Some(_) => return self.sample(band, &feet, cancel, take).map(|()| feet),
        };
        let mut schedule = stratum.schedule(band, false, cancel)?;
        if !self.stamps.touch(ball) {
            return schedule.points(ball, points, &feet, &mut unwarper, take).map(|()| feet);
        }
        let mut columns = Columns::new(shape, band, feet.clone());
        schedule.points(ball, points, &feet, &mut unwarper, &mut |samples| columns.extend(samples))?;
        self.stamps.apply(band, &mut columns, cancel)?;
        columns.hand_over(take);
        Ok(feet)
    }
}
