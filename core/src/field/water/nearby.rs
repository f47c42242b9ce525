//! The pieces that can touch a ball, and which of them each vector of samples has to look at.

use super::blend::{Blend, split};
use super::index::Ball;
use super::pieces::{Piece, bank_m};
use super::shaping::{self, Setting};
use super::{Drainage, WATER_INPUTS, plain_inputs};
use crate::field::batch::{Row, store};
use crate::field::group::{Chosen, GROUP, Group};
use crate::field::lanes::{Lanes, Vectors, WIDEST};
use crate::geo::Feet;
use fearless_simd::prelude::*;
use fearless_simd::{Simd, f64x8};
use glam::DVec3;
use std::ops::Range;

/// Pieces in a bundle, and bundles in a block. Neighbours in the list are neighbours on the ground.
const BUNDLE: usize = 8;

/// The points of one vector of samples, by axis.
type Points = [[f64; WIDEST]; 3];

/// The waters that can touch one ball of the surface at one band.
pub struct Nearby<'a> {
    drainage: &'a Drainage,
    setting: Setting,
    pieces: Vec<Piece>,
    /// The balls round each piece, bundle and block. A small ball needs none.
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
                let bundles = balls[tier - 1].chunks(BUNDLE);
                balls[tier] = bundles.filter_map(|bundle| Ball::around(bundle.iter().copied())).collect();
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
    pub(crate) fn inputs<S: Simd>(&self, simd: S, feet: &Feet, range: Range<usize>, out: &mut [Row; WATER_INPUTS]) {
        let (lanes, len, mut touching) = (Vectors(simd), S::f32s::LEN, Vec::new());
        let mut plain = [lanes.splat(0.0); WATER_INPUTS];
        for (vector, input) in plain.iter_mut().zip(plain_inputs(self.setting.sea_level_m)) {
            *vector = lanes.splat(input);
        }
        for first in range.clone().step_by(GROUP * len) {
            let (starts, mut points) = ((first..range.end.min(first + GROUP * len)).step_by(len), Group::new());
            for start in starts.clone() {
                points.push(self.points(feet, start..range.end, len));
            }
            let (all, is_culled) = (Chosen((1 << points.len()) - 1), !self.balls[0].is_empty());
            let touched = if is_culled { self.cull(&Halves::new(simd, &points), &mut touching) } else { all };
            let mut blends = Group::new();
            if touched.0 != 0 {
                for points in &*points {
                    blends.push(Blend::new(lanes, load(simd, points), &self.setting));
                }
            }
            let everywhere = if is_culled { &[] } else { &self.pieces[..] };
            for (piece, chosen) in everywhere.iter().map(|piece| (piece, all)).chain(touching.iter().copied()) {
                Blend::add(&mut blends, chosen, piece, &self.setting);
            }
            for (index, start) in starts.enumerate() {
                let inputs =
                    if touched.0 >> index & 1 == 1 { shaping::inputs(&blends[index], &self.setting) } else { plain };
                // The lanes of a batch's last vector that lie past its end are free.
                if start + len <= range.end || range.end == feet.len {
                    store::<S>(&inputs, out, start);
                } else {
                    for (lane, at) in (start..range.end).enumerate() {
                        out.iter_mut().zip(&inputs).for_each(|(out, input)| out[at] = input[lane]);
                    }
                }
            }
        }
    }

    /// Lists the pieces that may touch some vectors, with those vectors. Returns all that any may touch.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn cull<'b, S: Simd>(&'b self, halves: &Halves<S>, touching: &mut Vec<(&'b Piece, Chosen)>) -> Chosen {
        let mut touched = Chosen::default();
        touching.clear();
        for (block, ball) in self.balls[2].iter().enumerate() {
            if halves.touching(ball).0 == 0 {
                continue;
            }
            for bundle in self.members(1, block) {
                if halves.touching(&self.balls[1][bundle]).0 == 0 {
                    continue;
                }
                for piece in self.members(0, bundle) {
                    let chosen = halves.touching(&self.balls[0][piece]);
                    if chosen.0 != 0 {
                        touching.push((&self.pieces[piece], chosen));
                        touched.0 |= chosen.0;
                    }
                }
            }
        }
        touched
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn members(&self, tier: usize, bundle: usize) -> Range<usize> {
        bundle * BUNDLE..self.balls[tier].len().min((bundle + 1) * BUNDLE)
    }

    /// The first `len` of a range. The last repeats if there are too few.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn points(&self, feet: &Feet, range: Range<usize>, len: usize) -> Points {
        let (mut points, stretch) = ([[0.0; WIDEST]; 3], self.drainage.mesh.space.stretch.to_array());
        for ((points, exact), stretch) in points.iter_mut().zip(&feet.point).zip(stretch) {
            let exact = &exact[range.clone()];
            match exact.get(..len) {
                Some(whole) => (0..len).for_each(|i| points[i] = whole[i] * stretch),
                None => {
                    *points = [exact[exact.len() - 1] * stretch; WIDEST];
                    points
                        .iter_mut()
                        .zip(&exact[..exact.len() - 1])
                        .for_each(|(point, exact)| *point = exact * stretch);
                }
            }
        }
        points
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn load<S: Simd>(simd: S, points: &Points) -> [[S::f32s; 2]; 3] {
    let mut vectors = [[S::f32s::splat(simd, 0.0); 2]; 3];
    for (vectors, exact) in vectors.iter_mut().zip(points) {
        let ([mut coarse, mut fine], len) = ([[0.0; WIDEST]; 2], S::f32s::LEN);
        for (i, &exact) in exact[..len].iter().enumerate() {
            [coarse[i], fine[i]] = split(exact);
        }
        *vectors = [S::f32s::from_slice(simd, &coarse[..len]), S::f32s::from_slice(simd, &fine[..len])];
    }
    vectors
}

/// Two balls round each vector of a group, one vector a lane: their centres and then their radii.
struct Halves<S: Simd>([[f64x8<S>; 4]; 2]);

impl<S: Simd> Halves<S> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn new(simd: S, points: &[Points]) -> Self {
        // A lane with no vector touches nothing.
        let mut balls = [[[f64::NAN; GROUP]; 4]; 2];
        for (lane, points) in points.iter().enumerate() {
            for ([x, y, z, radii_m], Ball { centre, radius_m }) in balls.iter_mut().zip(halves(points, S::f32s::LEN)) {
                (x[lane], y[lane], z[lane], radii_m[lane]) = (centre.x, centre.y, centre.z, radius_m);
            }
        }
        let mut vectors = [[f64x8::splat(simd, 0.0); 4]; 2];
        for (vector, values) in vectors.as_flattened_mut().iter_mut().zip(balls.as_flattened()) {
            *vector = f64x8::load_array_ref(simd, values);
        }
        Self(vectors)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn touching(&self, ball: &Ball) -> Chosen {
        let mut chosen = Chosen::default();
        for [x, y, z, radius_m] in self.0 {
            let (x, y, z, reach_m) =
                (x - ball.centre.x, y - ball.centre.y, z - ball.centre.z, radius_m + ball.radius_m);
            chosen.0 |= (x * x + y * y + z * z).simd_le(reach_m * reach_m).to_bitmask() as u32;
        }
        chosen
    }
}

/// Two balls that hold the first `len` points. They part at the first long step, which is where a grid's row ends.
#[cfg_attr(not(unoptimised), inline(always))]
fn halves([x, y, z]: &Points, len: usize) -> [Ball; 2] {
    let mut steps_m = [0.0f32; WIDEST];
    for i in 1..len {
        let step = [(x[i] - x[i - 1]) as f32, (y[i] - y[i - 1]) as f32, (z[i] - z[i - 1]) as f32];
        steps_m[i] = (step[0] * step[0] + step[1] * step[1] + step[2] * step[2]).sqrt();
    }
    let long_m = 3.0 * steps_m[1].min(steps_m[2]);
    let parting = steps_m[..len].iter().position(|&step_m| step_m > long_m).unwrap_or(len / 2);
    // No point of a path is farther from the middle of its ends than half its length.
    let ball = |first: usize, last: usize| Ball {
        centre: DVec3::new(x[first] + x[last], y[first] + y[last], z[first] + z[last]) * 0.5,
        radius_m: f64::from(0.501 * steps_m[first + 1..=last].iter().sum::<f32>()),
    };
    [ball(0, parting - 1), ball(parting, len - 1)]
}
