//! Adds up what the pieces do at each vector of samples.
//!
//! A piece out of reach adds an exact zero to each sum and loses each comparison, so it does not
//! matter whether it was culled.

use super::pieces::{CHANNEL_REACH, Kind, Piece, Profile};
use super::shaping::{BLUFF, Setting, lesser, rest};
use crate::field::dual::Dual;
use crate::field::group::{Chosen, Group};
use crate::field::lanes::Lanes;

/// The share of a pool's mask that the spine of a headland takes away.
pub const HEADLAND_CUT: f32 = 0.93;

/// An f64 as the sum of two f32s, so that nearby positions subtract without loss.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn split(exact: f64) -> [f32; 2] {
    let coarse = exact as f32;
    [coarse, (exact - f64::from(coarse)) as f32]
}

#[derive(Clone, Copy)]
pub struct Blend<L: Lanes> {
    pub lanes: L,
    /// Each coordinate, `split`.
    point: [[L::F; 2]; 3],
    /// For valleys and for floodplains, sums of the fourth and fifth powers of the share of the relief
    /// that each removes. Their ratio is a maximum with no creases.
    pub cuts: [[Dual<L>; 2]; 2],
    pub valley_weight: Dual<L>,
    pub valley_level: Dual<L>,
    pub wetness: L::F,
    /// From the nearest channel: half-widths from its middle, margins beyond its bank, and its bed's height.
    pub half_widths: Dual<L>,
    pub margins: Dual<L>,
    pub bed_m: Dual<L>,
    pub channel_weight: Dual<L>,
    pub channel_level: Dual<L>,
    pub has_pool: bool,
    pub pool_mask: Dual<L>,
    /// The share of the mask that headlands leave.
    pub open: Dual<L>,
    /// The weight of the nearest pool, then its rim, surface and depth.
    pub pool: [L::F; 4],
}

impl<L: Lanes> Blend<L> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(lanes: L, point: [[L::F; 2]; 3], setting: &Setting) -> Self {
        let (zero, sea_level_m) = (Dual::constant(lanes, 0.0), lanes.splat(setting.sea_level_m));
        Self {
            lanes,
            point,
            cuts: [[zero; 2]; 2],
            valley_weight: zero,
            valley_level: zero,
            wetness: zero.value,
            half_widths: zero + BLUFF,
            margins: zero + CHANNEL_REACH,
            bed_m: zero + 2.0 * setting.bank_m,
            channel_weight: zero,
            channel_level: zero,
            has_pool: false,
            pool_mask: zero,
            open: zero + 1.0,
            pool: [zero.value, sea_level_m, sea_level_m, zero.value],
        }
    }

    /// Adds a piece to some blends of a group.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn add(blends: &mut [Self], chosen: Chosen, piece: &Piece, setting: &Setting) {
        // The compiler can see that a copy does not change, and so works on it outside the loops.
        let (piece, mut measures, mut reached) = (&{ *piece }, Group::new(), Chosen::default());
        for (rank, index) in chosen.enumerate() {
            let (lanes, (distance, along)) = (blends[index].lanes, blends[index].measure(piece));
            reached.0 |= u32::from(lanes.may_be_less(distance.value, lanes.splat(piece.reach_m))) << rank;
            measures.push((index, distance, along));
        }
        match piece.kind {
            Kind::Valley(profile) | Kind::Floodplain(profile) => {
                let tier = usize::from(matches!(piece.kind, Kind::Floodplain(_)));
                for rank in reached {
                    let (index, distance, along) = measures[rank];
                    blends[index].add_valley(tier, piece, distance, along, profile, setting.unit_m);
                }
            }
            Kind::Channel { half_width_m, depth_m, margin_m } => {
                let [high_m, low_m] = piece.levels_m;
                for rank in reached {
                    let (index, distance, along) = measures[rank];
                    let blend = &mut blends[index];
                    let level =
                        Dual { value: blend.lanes.clamp(along.value, 0.0, 1.0), ..along } * (low_m - high_m) + high_m;
                    blend.add_channel(distance, level, half_width_m, depth_m, margin_m);
                }
            }
            Kind::Pool { radius_m, surface_m, depth_m } => {
                for rank in reached {
                    let (index, distance, _) = measures[rank];
                    blends[index].add_pool(distance * (1.0 / radius_m), [piece.levels_m[0], surface_m, depth_m]);
                }
            }
            Kind::Headland { radius_m } => {
                for rank in reached {
                    let (index, distance, _) = measures[rank];
                    let Self { lanes, open, .. } = &mut blends[index];
                    *open = *open * rest(rest(distance.smoothstep(*lanes, 0.0, radius_m)) * HEADLAND_CUT);
                }
            }
        }
    }

    /// The distance from a piece, and the share of the way along its line.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn measure(&self, piece: &Piece) -> (Dual<L>, Dual<L>) {
        let (lanes, along) = (self.lanes, piece.along);
        let (mut offset, start) = ([lanes.splat(0.0); 3], piece.start.to_array());
        for ((offset, [coarse, fine]), start) in offset.iter_mut().zip(self.point).zip(start) {
            let [start_coarse, start_fine] = split(start);
            *offset = (coarse - start_coarse) + (fine - start_fine);
        }
        let rate = along * (1.0 / (along.length_squared() + 1e-20));
        let rate = [lanes.splat(rate.x), lanes.splat(rate.y), lanes.splat(rate.z)];
        let share = lanes.dot(offset, rate);
        let t = lanes.clamp(share, 0.0, 1.0);
        let away = [offset[0] - t * along.x, offset[1] - t * along.y, offset[2] - t * along.z];
        let distance_m = lanes.sqrt(lanes.dot(away, away) + 1e-20);
        let distance = Dual { value: distance_m, gradient: away }.chain(distance_m, lanes.splat(1.0) / distance_m);
        (distance, Dual { value: share, gradient: rate })
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_valley(
        &mut self,
        tier: usize,
        piece: &Piece,
        distance: Dual<L>,
        along: Dual<L>,
        profile: Profile,
        unit_m: f32,
    ) {
        let (Profile { floor_m, wall_m, cut, wetness }, [high_m, low_m]) = (profile, piece.levels_m);
        let (lanes, d, per_wall) = (self.lanes, distance.value, 1.0 / wall_m);
        let (zero, one) = (lanes.splat(0.0), lanes.splat(1.0));
        let up = lanes.clamp((d - floor_m) * per_wall, 0.0, 1.0);
        let down = one - up;
        // Walls steepen quickly from the floor, and ease into the land.
        let lowered = down * down * down * (up * 3.0 + 1.0);
        // Powers of less would be subnormal, and slow.
        let share = lanes.if_less(lowered * cut, lanes.splat(1e-6), zero, lowered * cut);
        let cube = share * share * share;
        let cube_rate = cube * up * (down * down) * (-12.0 * cut * per_wall);
        let [fourth, fifth] = &mut self.cuts[tier];
        *fourth = *fourth + distance.chain(cube * share, cube_rate * 4.0);
        *fifth = *fifth + distance.chain(cube * share * share, cube_rate * share * 5.0);
        self.wetness = lanes.max(self.wetness, lowered * down * wetness);

        let near = one / (d * d + floor_m * floor_m);
        let sharp = (near * (unit_m * unit_m)) * (near * (unit_m * unit_m)) * down;
        let rate = d * near * down * -4.0 - lanes.if_less(zero, up, lanes.splat(2.0 * per_wall), zero);
        let weight = distance.chain(sharp * down, sharp * rate);
        // An even fall would crease the ground square to each end.
        let level = along.smoothstep(lanes, -0.25, 1.25) * (low_m - high_m) + high_m;
        self.valley_weight = self.valley_weight + weight;
        self.valley_level = self.valley_level + weight * level;
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_channel(&mut self, distance: Dual<L>, level: Dual<L>, half_width_m: f32, depth_m: f32, margin_m: f32) {
        let (across, margins) = (distance * (1.0 / half_width_m), (distance + -half_width_m) * (1.0 / margin_m));
        let (lanes, q) = (self.lanes, across.value);
        self.half_widths = lesser(lanes, self.half_widths, across);
        self.margins = lesser(lanes, self.margins, margins);
        self.bed_m = lesser(lanes, self.bed_m, across.chain((q * q - 1.0) * depth_m, q * (2.0 * depth_m)));
        // So sharp that in the middle of a channel the level is its own.
        let sharp = lanes.splat(1.0) / (q * q * (q * q) + 1e-4);
        let near =
            across.chain(sharp, q * q * q * sharp * sharp * -4.0) * margins.smoothstep(lanes, CHANNEL_REACH, 1.0);
        self.channel_weight = self.channel_weight + near * near;
        self.channel_level = self.channel_level + near * near * level;
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_pool(&mut self, across: Dual<L>, facts: [f32; 3]) {
        let (lanes, nearest) = (self.lanes, self.pool[0]);
        let inside = lanes.clamp(across.value * across.value * -1.0 + 1.0, 0.0, 1.0);
        self.pool_mask = self.pool_mask + across.chain(inside * inside, inside * across.value * -4.0);
        self.has_pool = true;
        self.pool[0] = lanes.max(nearest, inside);
        for (held, fact) in self.pool[1..].iter_mut().zip(facts) {
            *held = lanes.if_less(nearest, inside, lanes.splat(fact), *held);
        }
    }
}
