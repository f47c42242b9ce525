//! Turns what the pieces add up to into the inputs of `carve`: banks, floodplains, estuaries and shores.

use super::WATER_INPUTS;
use super::blend::Blend;
use super::pieces::CHANNEL_REACH;
use crate::field::dual::Dual;
use crate::field::lanes::Lanes;
use glam::Vec3;

/// The share of a valley's relief that stays on a floodplain, so that it is not a table.
pub const PLAIN_RELIEF: f32 = 0.1;
/// In half-widths from the middle of a channel: where the land's relief is back in full.
pub const BLUFF: f32 = 3.0;
/// In margins beyond the bank: the water is level up to the first, and gone by the second.
pub const LEVEL_MARGINS: [f32; 2] = [1.0, 1.3];
/// Values of a pool's mask, from outside in: its rim is whole, its level holds, the rim ends, the middle.
pub const POOL_ZONES: [f32; 4] = [0.05, 0.09, 0.12, 1.0];
/// The share of the land's relief that the middle of a lake loses.
pub const LAKE_CUT: f32 = 0.72;

/// What is the same for all samples of a band.
#[derive(Clone, Copy)]
pub struct Setting {
    pub sea_level_m: f32,
    pub height_scale: f32,
    pub bank_m: f32,
    pub sample_m: f32,
    /// Takes gradients back to the body's own axes.
    pub stretch: Vec3,
    /// Keeps weights, which go by the fourth power of a distance, inside the range of f32.
    pub unit_m: f32,
}

/// How far inside a lake or a dry basin some samples are.
struct Pooled<L: Lanes> {
    mask: Dual<L>,
    in_pool: Dual<L>,
    past_rim: Dual<L>,
    is_lake: L::F,
    in_lake: Dual<L>,
    /// The height of the river over the rim.
    over_rim: Dual<L>,
    /// In a lake, where no river runs at another level.
    in_open_lake: Dual<L>,
}

impl<L: Lanes> Pooled<L> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn new(blend: &Blend<L>, river: Dual<L>, [slack_m, drowned_m]: [f32; 2]) -> Self {
        let (lanes, [_, rim_m, _, depth_m], mask) = (blend.lanes, blend.pool, blend.pool_mask * blend.open);
        let (zero, past_rim) = (lanes.splat(0.0), mask.smoothstep(lanes, POOL_ZONES[2], POOL_ZONES[3]));
        let is_lake = lanes.if_less(zero, depth_m, lanes.splat(1.0), zero);
        let (in_lake, over_rim) = (scaled(past_rim, is_lake), raised(river, zero - rim_m));
        let off_level =
            over_rim.smoothstep(lanes, slack_m, drowned_m) + over_rim.smoothstep(lanes, -slack_m, -drowned_m);
        let in_open_lake = in_lake.smoothstep(lanes, 0.0, 0.4) * rest(off_level);
        Self {
            mask,
            in_pool: mask.smoothstep(lanes, 0.0, POOL_ZONES[0]),
            past_rim,
            is_lake,
            in_lake,
            over_rim,
            in_open_lake,
        }
    }
}

/// Where no pool reaches, what is skipped for want of one would change nothing.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn inputs<L: Lanes>(blend: &Blend<L>, setting: &Setting) -> [L::F; WATER_INPUTS] {
    let (Setting { sea_level_m, height_scale, bank_m, stretch, .. }, lanes) = (*setting, blend.lanes);
    let (zero, one) = (lanes.splat(0.0), lanes.splat(1.0));

    let valley = ratio(lanes, blend.valley_level, blend.valley_weight + 1e-25);
    let channel = ratio(lanes, blend.channel_level, blend.channel_weight + 1e-25);
    let loose = blend.margins.smoothstep(lanes, LEVEL_MARGINS[1], CHANNEL_REACH);
    let river = valley * loose + channel * rest(loose);

    // A river that has come down to standing water raises no banks, and its floodplain is drowned.
    let (slack_m, drowned_m) = (0.01 * height_scale, 0.2 * height_scale);
    let mut running = (river + -sea_level_m).smoothstep(lanes, slack_m, drowned_m);
    let pooled = if blend.has_pool { Some(Pooled::new(blend, river, [slack_m, drowned_m])) } else { None };
    if let Some(pooled) = &pooled {
        running = running * rest(pooled.in_open_lake);
    }
    let plain = running * (3.0 * bank_m) + -2.0 * bank_m;
    let up_bank = lanes.clamp(blend.bed_m.value * (0.5 / bank_m), 0.0, 1.0);
    let bed_m = lanes.min(blend.bed_m.value, zero) + up_bank * (up_bank - 2.0) * -bank_m;
    let mut pivot = river + lesser(lanes, plain, blend.bed_m.chain(bed_m, one - up_bank));

    let in_valley = ratio(lanes, blend.cuts[0][1], blend.cuts[0][0] + 1e-16);
    let on_plain = ratio(lanes, blend.cuts[1][1], blend.cuts[1][0] + 1e-16);
    let off_bank = blend.half_widths.smoothstep(lanes, 1.0, BLUFF);
    let mut kept_above = rest(in_valley) * rest(on_plain * (1.0 - PLAIN_RELIEF)) * off_bank;
    let kept_below = rest(in_valley) * rest(on_plain) * loose;
    let mut unfilled = rest(rest(kept_below) * running);
    let (mut still_m, mut wetness) = (lanes.splat(sea_level_m), blend.wetness);

    if let Some(Pooled { mask, in_pool, past_rim, is_lake, in_lake, over_rim, in_open_lake }) = pooled {
        let [_, rim_m, surface_m, depth_m] = blend.pool;
        // A lower river must not breach a lake's rim with its valley.
        let breach = lesser(lanes, Dual::constant(lanes, 0.0), over_rim) * in_pool * loose;
        let river_pivot = pivot - breach - scaled(in_open_lake * in_lake, depth_m);
        // A tall rim lets the land's own relief draw the shore.
        let freeboard_m = depth_m * 0.3 + bank_m;
        let pool_pivot = raised(scaled(in_lake, zero - freeboard_m - depth_m), rim_m + freeboard_m);
        let pool_weight = in_pool * kept_below;
        let pool_share = ratio(lanes, pool_weight, pool_weight + rest(kept_below) + 1e-12);
        pivot = river_pivot + (pool_pivot - river_pivot) * pool_share;
        kept_above = kept_above * rest(in_lake * LAKE_CUT);
        unfilled = unfilled * rest(in_pool - past_rim);
        still_m = mix(lanes, still_m, surface_m, mask.smoothstep(lanes, POOL_ZONES[0], POOL_ZONES[1]).value);
        wetness = lanes.max(wetness, lanes.min(mask.value * 3.0, one) * is_lake * 0.7);
    }

    let (cut, fill) = (rest(kept_above), rest(unfilled));
    let in_channel = blend.margins.smoothstep(lanes, LEVEL_MARGINS[1], LEVEL_MARGINS[0]).value;
    let level_m = mix(lanes, still_m, channel.value, in_channel * lanes.min(running.value * 8.0, one));
    let unresolved_m = lanes.clamp(rest(kept_below).value * 4.0, 0.0, 1.0) * (0.3 * setting.sample_m);

    let mut inputs = [zero; WATER_INPUTS];
    for (inputs, Dual { value, gradient: [x, y, z] }) in inputs.as_chunks_mut().0.iter_mut().zip([pivot, cut, fill]) {
        *inputs = [value, x * stretch.x, y * stretch.y, z * stretch.z];
    }
    inputs[12..].copy_from_slice(&[level_m, wetness, unresolved_m]);
    inputs
}

/// One minus a share.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn rest<L: Lanes>(share: Dual<L>) -> Dual<L> {
    share * -1.0 + 1.0
}

/// `a` on a tie.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn lesser<L: Lanes>(lanes: L, a: Dual<L>, b: Dual<L>) -> Dual<L> {
    let mut gradient = a.gradient;
    for (rate, other) in gradient.iter_mut().zip(b.gradient) {
        *rate = lanes.if_less(b.value, a.value, other, *rate);
    }
    Dual { value: lanes.if_less(b.value, a.value, b.value, a.value), gradient }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn scaled<L: Lanes>(dual: Dual<L>, factor: L::F) -> Dual<L> {
    dual.chain(dual.value * factor, factor)
}

#[cfg_attr(not(unoptimised), inline(always))]
fn raised<L: Lanes>(dual: Dual<L>, offset: L::F) -> Dual<L> {
    Dual { value: dual.value + offset, ..dual }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn ratio<L: Lanes>(lanes: L, dividend: Dual<L>, divisor: Dual<L>) -> Dual<L> {
    let per = lanes.splat(1.0) / divisor.value;
    let value = dividend.value * per;
    (dividend - scaled(divisor, value)).chain(value, per)
}

/// Exact at both ends, so that a lake has one level to the bit.
#[cfg_attr(not(unoptimised), inline(always))]
fn mix<L: Lanes>(lanes: L, a: L::F, b: L::F, share: L::F) -> L::F {
    a * (lanes.splat(1.0) - share) + b * share
}
