//! The pieces that can touch a ball, and which of them each run of samples has to look at.

use super::blend::{Blend, split};
use super::index::Ball;
use super::pieces::{Piece, bank_m};
use super::shaping::{self, Setting};
use super::{Drainage, WATER_INPUTS, plain_inputs};
use crate::field::lanes::Vectors;
use crate::geo::{BATCH, Feet};
use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::DVec3;
use std::ops::Range;

/// Samples that are culled and blended together.
const RUN: usize = 16;
/// Pieces in a group, and groups in a block. Neighbours in the list are neighbours on the ground.
const GROUP: usize = 8;

/// The waters that can touch one ball of the surface at one band.
pub struct Nearby<'a> {
    drainage: &'a Drainage,
    setting: Setting,
    pieces: Vec<Piece>,
    /// The balls round each piece, group and block. A small ball needs none.
    balls: [Vec<Ball>; 3],
}

impl<'a> Nearby<'a> {
    pub(super) fn gather(drainage: &'a Drainage, sample_m: f32, centre: DVec3, radius_m: f64) -> Option<Self> {
        let (mesh, stretch) = (&drainage.mesh, drainage.mesh.space.stretch);
        let ball = Ball { centre: centre * stretch, radius_m: radius_m * stretch.max_element() };
        let pieces = drainage.pieces(ball, sample_m);
        if pieces.is_empty() {
            return None;
        }
        let mut balls = [Vec::new(), Vec::new(), Vec::new()];
        // In a ball far smaller than the pieces' reach, every sample sees them all.
        if pieces.iter().any(|piece| f64::from(piece.reach_m) < 4.0 * ball.radius_m) {
            balls[0] = pieces.iter().map(Piece::ball).collect();
            for tier in 1..3 {
                let groups = balls[tier - 1].chunks(GROUP);
                balls[tier] = groups.filter_map(|group| Ball::around(group.iter().copied())).collect();
            }
        }
        let setting = Setting {
            sea_level_m: drainage.sea_level_m,
            height_scale: mesh.height_scale(),
            bank_m: bank_m(mesh.height_scale(), sample_m),
            sample_m,
            stretch: stretch.as_vec3(),
            unit_m: mesh.spacing_m as f32,
        };
        Some(Self { drainage, setting, pieces, balls })
    }

    /// Writes the inputs of the feet in `range`, which lie in the ball, to the same places of `out`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn inputs<S: Simd>(
        &self,
        simd: S,
        feet: &Feet,
        range: Range<usize>,
        out: &mut [[f32; BATCH]; WATER_INPUTS],
    ) {
        let mut touching = Vec::new();
        for start in range.clone().step_by(RUN) {
            let run = start..range.end.min(start + RUN);
            let points = self.points(feet, run.clone());
            let is_culled = !self.balls[0].is_empty();
            if is_culled {
                self.cull(&halves(&points), &mut touching);
                if touching.is_empty() {
                    let plain = plain_inputs(self.setting.sea_level_m);
                    out.iter_mut().zip(plain).for_each(|(out, input)| out[run.clone()].fill(input));
                    continue;
                }
            }
            for first in (0..run.len()).step_by(S::f32s::LEN) {
                let mut blend = Blend::new(Vectors(simd), load(simd, &points, first), &self.setting);
                let everywhere = if is_culled { &[] } else { &self.pieces[..] };
                for piece in everywhere.iter().chain(touching.iter().map(|&piece| &self.pieces[piece])) {
                    blend.add(piece, &self.setting);
                }
                for (out, input) in out.iter_mut().zip(&shaping::inputs(&blend, &self.setting)) {
                    let out = &mut out[start + first..run.end];
                    match out.get_mut(..S::f32s::LEN) {
                        Some(whole) => input.store_slice(whole),
                        None if run.len() == 1 => out[0] = input.as_slice()[0],
                        None => out.iter_mut().zip(input.as_slice()).for_each(|(out, input)| *out = *input),
                    }
                }
            }
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn cull(&self, halves: &[Ball; 2], touching: &mut Vec<usize>) {
        touching.clear();
        for (block, _) in self.balls[2].iter().enumerate().filter(|(_, ball)| touches(halves, ball)) {
            for group in self.members(1, block).filter(|&group| touches(halves, &self.balls[1][group])) {
                for piece in self.members(0, group) {
                    if touches(halves, &self.balls[0][piece]) {
                        touching.push(piece);
                    }
                }
            }
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn members(&self, tier: usize, group: usize) -> Range<usize> {
        group * GROUP..self.balls[tier].len().min((group + 1) * GROUP)
    }

    /// The last point repeats to fill the arrays.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn points(&self, feet: &Feet, run: Range<usize>) -> [[f64; RUN]; 3] {
        let (mut points, stretch) = ([[0.0; RUN]; 3], self.drainage.mesh.space.stretch.to_array());
        for ((points, exact), stretch) in points.iter_mut().zip(&feet.point).zip(stretch) {
            match exact[run.clone()].first_chunk() {
                Some(whole) => {
                    points.iter_mut().zip::<&[f64; RUN]>(whole).for_each(|(point, exact)| *point = exact * stretch)
                }
                None => {
                    *points = [exact[run.end - 1] * stretch; RUN];
                    points
                        .iter_mut()
                        .zip(&exact[run.start..run.end - 1])
                        .for_each(|(point, exact)| *point = exact * stretch);
                }
            }
        }
        points
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn load<S: Simd>(simd: S, points: &[[f64; RUN]; 3], first: usize) -> [[S::f32s; 2]; 3] {
    let mut vectors = [[S::f32s::splat(simd, 0.0); 2]; 3];
    for (vectors, exact) in vectors.iter_mut().zip(points) {
        let ([mut coarse, mut fine], len) = ([[0.0; RUN]; 2], S::f32s::LEN);
        for (i, &exact) in exact[first..][..len].iter().enumerate() {
            [coarse[i], fine[i]] = split(exact);
        }
        *vectors = [S::f32s::from_slice(simd, &coarse[..len]), S::f32s::from_slice(simd, &fine[..len])];
    }
    vectors
}

#[cfg_attr(not(unoptimised), inline(always))]
fn touches([a, b]: &[Ball; 2], ball: &Ball) -> bool {
    a.touches(ball.centre, ball.radius_m) | b.touches(ball.centre, ball.radius_m)
}

/// Two balls that hold a run. They part at its first long step, which is where a grid's row ends.
#[cfg_attr(not(unoptimised), inline(always))]
fn halves([x, y, z]: &[[f64; RUN]; 3]) -> [Ball; 2] {
    let mut steps_m = [0.0f32; RUN];
    for i in 1..RUN {
        let step = [(x[i] - x[i - 1]) as f32, (y[i] - y[i - 1]) as f32, (z[i] - z[i - 1]) as f32];
        steps_m[i] = (step[0] * step[0] + step[1] * step[1] + step[2] * step[2]).sqrt();
    }
    let long_m = 3.0 * steps_m[1].min(steps_m[2]);
    let parting = steps_m.iter().position(|&step_m| step_m > long_m).unwrap_or(RUN / 2);
    // No point of a path is farther from the middle of its ends than half its length.
    let ball = |first: usize, last: usize| Ball {
        centre: DVec3::new(x[first] + x[last], y[first] + y[last], z[first] + z[last]) * 0.5,
        radius_m: f64::from(0.501 * steps_m[first + 1..=last].iter().sum::<f32>()),
    };
    [ball(0, parting - 1), ball(parting, RUN - 1)]
}
