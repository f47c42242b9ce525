//! Strict bounds on what the finest waters make of the land in a ball, however narrow they are.
//!
//! This is `blend`, `shaping` and `carve` over intervals, with the same names.

use super::Drainage;
use super::blend::HEADLAND_CUT;
use super::course::SPREAD;
use super::index::Ball;
use super::pieces::{CHANNEL_REACH, Kind, Piece, Profile, bank_m};
use super::shaping::{BLUFF, LAKE_CUT, LEVEL_MARGINS, PLAIN_RELIEF, POOL_ZONES};
use super::span::Span;
use glam::{DVec3, Vec4};

/// In node spacings. A wider ball meets so many pieces that they say no more than `any_carved_m`.
const WIDEST_RADIUS: f64 = 1.0 / 32.0;
/// In radii: rivers are cut no finer than this.
const SHORTEST_PIECE: f64 = 3.0;

impl Drainage {
    pub(super) fn all_pivots_m(&self) -> [f32; 2] {
        let rivers = self.network.reaches.iter().map(|reach| reach.levels_and_bed_m(self.mesh.spacing_m));
        let pools = self.pools.iter().map(|pool| [pool.rim_m - pool.depth_m, pool.rim_m + 0.3 * pool.depth_m]);
        let around = |[low_m, high_m]: [f32; 2], [a, b]: [f32; 2]| [low_m.min(a), high_m.max(b)];
        let [low_m, high_m] = rivers.chain(pools).fold([self.sea_level_m; 2], around);
        let (bank_m, lake_m) =
            (bank_m(self.mesh.height_scale(), 0.0), self.pools.iter().map(|pool| pool.depth_m).fold(0.0, f32::max));
        [low_m - 2.0 * bank_m - lake_m, high_m + bank_m]
    }

    /// Bounds on the ground anywhere, from bounds on the land there.
    pub(crate) fn any_carved_m(&self, [low_m, high_m]: [f32; 2]) -> [f32; 2] {
        [low_m.min(self.pivots_m[0]), high_m.max(self.pivots_m[1])]
    }

    /// Turns bounds on the land within `radius_m` of each centre into bounds on the ground there.
    pub(crate) fn carve_bounds(&self, centres: &[DVec3], radius_m: f64, heights_m: &mut [[f32; 2]]) {
        let stretch = self.mesh.space.stretch;
        let radius_m = radius_m * stretch.max_element();
        let all = Ball::around(centres.iter().map(|&centre| Ball { centre: centre * stretch, radius_m }));
        let Some(all) = all.filter(|_| radius_m <= WIDEST_RADIUS * self.mesh.spacing_m) else {
            return heights_m.iter_mut().for_each(|heights_m| *heights_m = self.any_carved_m(*heights_m));
        };
        let pieces = self.blurred_pieces(all, SHORTEST_PIECE * radius_m);
        if pieces.is_empty() {
            return;
        }
        let mut terms = [(); 3].map(|()| Vec::with_capacity(pieces.len() + 1));
        for (centres, heights_m) in centres.chunks(4).zip(heights_m.chunks_mut(4)) {
            let four = |of: &dyn Fn(usize) -> f32| Vec4::from_array([0, 1, 2, 3].map(|k| of(k.min(centres.len() - 1))));
            let balls = Balls {
                origin: all.centre,
                centres: [0, 1, 2].map(|axis| four(&|k| (centres[k] * stretch - all.centre)[axis] as f32)),
                // The last term covers the rounding of distances, here and in `blend`.
                radius_m: (radius_m + 1e-6 * (all.radius_m + self.mesh.spacing_m)) as f32,
            };
            let land_m = Span { low: four(&|k| heights_m[k][0]), high: four(&|k| heights_m[k][1]) };
            let ground_m = self.carved_m(&self.blend(&pieces, &balls, &mut terms), land_m);
            (0..).zip(heights_m).for_each(|(k, heights_m)| *heights_m = [ground_m.low[k], ground_m.high[k]]);
        }
    }

    fn blend(&self, pieces: &[Piece], balls: &Balls, terms: &mut [Vec<[Span; 2]>; 3]) -> Blend {
        terms.iter_mut().for_each(Vec::clear);
        let ([levels, cuts @ ..], unit_m) = (terms, self.mesh.spacing_m as f32);
        cuts.iter_mut().for_each(|cuts| cuts.push([Span::of(1e-16), Span::of(0.0)]));
        let mut blend = Blend::new(bank_m(self.mesh.height_scale(), 0.0));
        let pools = pieces.iter().filter(|piece| matches!(piece.kind, Kind::Pool { .. }));
        let nearest_pool_m = pools.map(|pool| balls.measure(pool).0.high).fold(Vec4::MAX, Vec4::min);
        for piece in pieces {
            let (distance, along) = balls.measure(piece);
            let (is_reached, [high_m, low_m]) = (distance.low.cmplt(Vec4::splat(piece.reach_m)), piece.levels_m);
            if !is_reached.any() {
                continue;
            }
            let level = |share: Span| Span::of(high_m).mix(Span::of(low_m), share);
            match piece.kind {
                Kind::Valley(profile) | Kind::Floodplain(profile) => {
                    let [share, weight] = valley(profile, distance, unit_m);
                    let count = Span::of((1 << piece.skipped) as f32);
                    let tier = usize::from(matches!(piece.kind, Kind::Floodplain(_)));
                    cuts[tier].push([share * share * share * share * count, share]);
                    levels.push([weight * count, level(along.smoothstep(-0.25, 1.25))]);
                }
                Kind::Channel { half_width_m, depth_m, margin_m } => {
                    // The piece has the greatest width of those that it stands for.
                    let distance =
                        if piece.skipped > 0 { Span { high: Vec4::splat(1e9), ..distance } } else { distance };
                    let across = distance.rising(|distance| distance * (1.0 / half_width_m));
                    let margins = distance.rising(|distance| (distance - half_width_m) * (1.0 / margin_m));
                    (blend.half_widths, blend.margins) = (blend.half_widths.min(across), blend.margins.min(margins));
                    blend.bed_m = blend.bed_m.min(across.rising(|q| (q * q - 1.0) * depth_m));
                    blend.channel = blend.channel.widened(level(along.clamp(0.0, 1.0)), is_reached);
                }
                Kind::Pool { radius_m, depth_m, .. } => {
                    let inside = distance.rising(|distance| (distance / radius_m) * (distance / radius_m)).rest();
                    blend.pool_mask = blend.pool_mask + inside.clamp(0.0, 1.0) * inside.clamp(0.0, 1.0);
                    let may_be_nearest = distance.low.cmple(nearest_pool_m);
                    blend.rim_m = blend.rim_m.widened(Span::of(high_m), may_be_nearest);
                    blend.depth_m = blend.depth_m.widened(Span::of(depth_m), may_be_nearest);
                }
                Kind::Headland { radius_m } => {
                    blend.open =
                        blend.open * (distance.smoothstep(0.0, radius_m).rest() * Span::of(HEADLAND_CUT)).rest();
                }
            }
        }
        Blend { valley: Span::mean(levels), cuts: [Span::mean(&cuts[0]), Span::mean(&cuts[1])], ..blend }
    }

    fn carved_m(&self, blend: &Blend, land_m: Span) -> Span {
        let (height_scale, [in_valley, on_plain]) = (self.mesh.height_scale(), blend.cuts);
        let (bank_m, rim_m, depth_m) =
            (bank_m(height_scale, 0.0), blend.rim_m.zero_if_empty(), blend.depth_m.zero_if_empty());

        let mask = blend.pool_mask * blend.open;
        let (in_pool, past_rim) = (mask.smoothstep(0.0, POOL_ZONES[0]), mask.smoothstep(POOL_ZONES[2], POOL_ZONES[3]));
        let in_lake =
            past_rim * depth_m.rising(|depth_m| Vec4::select(depth_m.cmpgt(Vec4::ZERO), Vec4::ONE, Vec4::ZERO));
        let pool_pivot = (rim_m + depth_m.rising(|depth_m| depth_m * 0.3 + bank_m)).mix(rim_m - depth_m, in_lake);

        let loose = blend.margins.smoothstep(LEVEL_MARGINS[1], CHANNEL_REACH);
        let river = blend.channel.zero_if_empty().mix(blend.valley, loose);

        let (slack_m, drowned_m) = (0.01 * height_scale, 0.2 * height_scale);
        let in_open_lake = in_lake.smoothstep(0.0, 0.4) * (river - rim_m).abs().smoothstep(slack_m, drowned_m).rest();
        let running = (river - Span::of(self.sea_level_m)).smoothstep(slack_m, drowned_m) * in_open_lake.rest();
        let up_bank = blend.bed_m.rising(|bed_m| bed_m * (0.5 / bank_m)).clamp(0.0, 1.0);
        let bed_m = blend.bed_m.min(Span::of(0.0)) + up_bank.rising(|up| up * (2.0 - up) * bank_m);
        let floor = running.rising(|running| (running * 3.0 - 2.0) * bank_m).min(bed_m);
        let river_pivot = river.mix(river.max(rim_m), in_pool * loose) + floor - in_open_lake * in_lake * depth_m;

        let off_bank = blend.half_widths.smoothstep(1.0, BLUFF);
        let kept_above = in_valley.rest() * (on_plain * Span::of(1.0 - PLAIN_RELIEF)).rest() * off_bank;
        let kept_below = in_valley.rest() * on_plain.rest() * loose;
        let Span { low, high } = in_pool * kept_below;
        let pool_share = Span {
            low: low / (low + (1.0 - kept_below.low) + 1e-12),
            high: high / (high + (1.0 - kept_below.high) + 1e-12),
        };
        let pivot = river_pivot.mix(pool_pivot, pool_share);
        let cut = (kept_above * (in_lake * Span::of(LAKE_CUT)).rest()).rest();
        let fill = ((kept_below.rest() * running).rest() * (in_pool - past_rim).clamp(0.0, 1.0).rest()).rest();

        let carved_m = |height_m: Vec4, pivot_m: Vec4, cut: Vec4, fill: Vec4, side: f32| {
            let above_m = height_m - pivot_m;
            let rounding_m = 1e-5 * (height_m.abs() + pivot_m.abs());
            height_m - above_m * Vec4::select(above_m.cmplt(Vec4::ZERO), fill, cut) + side * rounding_m
        };
        Span {
            low: carved_m(land_m.low, pivot.low, cut.high, fill.low, -1.0),
            high: carved_m(land_m.high, pivot.high, cut.low, fill.high, 1.0),
        }
    }
}

/// Four of one size.
struct Balls {
    origin: DVec3,
    /// From the origin, by axis.
    centres: [Vec4; 3],
    radius_m: f32,
}

impl Balls {
    /// The distance from a piece, and the share of the way along its line.
    fn measure(&self, piece: &Piece) -> (Span, Span) {
        let (start, along) = ((piece.start - self.origin).as_vec3(), piece.along);
        let [x, y, z] = [self.centres[0] - start.x, self.centres[1] - start.y, self.centres[2] - start.z];
        let length_m = along.length() + 1e-10;
        let (t, radius_m, shares) = if piece.skipped > 0 {
            (Vec4::splat(0.5), self.radius_m + SPREAD as f32 * length_m, Span::between(-1.0, 2.0))
        } else {
            let share = (x * along.x + y * along.y + z * along.z) * (1.0 / (length_m * length_m));
            (share.clamp(Vec4::ZERO, Vec4::ONE), self.radius_m, Span::round(share, self.radius_m / length_m))
        };
        let [x, y, z] = [x - t * along.x, y - t * along.y, z - t * along.z];
        (Span::round((x * x + y * y + z * z).map(f32::sqrt), radius_m).max(Span::of(0.0)), shares)
    }
}

/// The share of the relief that a valley or a floodplain removes, and the weight of its level.
fn valley(Profile { floor_m, wall_m, cut, .. }: Profile, distance: Span, unit_m: f32) -> [Span; 2] {
    let down = distance.rising(|distance| (distance - floor_m) * (1.0 / wall_m)).clamp(0.0, 1.0).rest();
    let share = down.rising(|down| {
        let share = down * down * down * (4.0 - 3.0 * down) * cut;
        Vec4::select(share.cmplt(Vec4::splat(1e-6)), Vec4::ZERO, share)
    });
    let root = distance.falling(|distance| unit_m * unit_m / (distance * distance + floor_m * floor_m)) * down;
    [share, root * root]
}

/// As `blend::Blend`, with each ratio taken.
struct Blend {
    cuts: [Span; 2],
    valley: Span,
    half_widths: Span,
    margins: Span,
    bed_m: Span,
    channel: Span,
    pool_mask: Span,
    open: Span,
    rim_m: Span,
    depth_m: Span,
}

impl Blend {
    fn new(bank_m: f32) -> Self {
        Self {
            cuts: [Span::EMPTY; 2],
            valley: Span::EMPTY,
            half_widths: Span::of(BLUFF),
            margins: Span::of(CHANNEL_REACH),
            bed_m: Span::of(2.0 * bank_m),
            channel: Span::EMPTY,
            pool_mask: Span::of(0.0),
            open: Span::of(1.0),
            rim_m: Span::EMPTY,
            depth_m: Span::EMPTY,
        }
    }
}
