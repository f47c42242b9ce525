//! Which slots of a region hold an object, as far as hashes alone can tell. None of it reads the ground.
//!
//! Overlaps are settled as in Matérn's second hard-core process: the smaller of two gives way, whether
//! or not the larger stays. So a slot depends only on those near it, in whichever region they lie.

use super::Subset;
use super::clumps::Recent;
use super::layout::{Layout, SIDE, mix};
use crate::geo::{LATTICE_HALF, Shape, TileId};
use glam::DVec3;
use std::f64::consts::FRAC_PI_4;

/// What a slot would hold.
#[derive(Clone, Copy, Default)]
pub struct Candidate {
    pub slot: TileId,
    /// Along the face's u and v.
    pub lattice: [i32; 2],
    /// On the shape.
    pub point: DVec3,
    pub size_m: f32,
    /// The lower, the larger. Its top bits are the rank.
    pub hash: u64,
}

/// The `k`th of four numbers from 0 to 1 in a hash.
#[inline]
pub fn share(hash: u64, k: u32) -> f32 {
    (f32::from((hash >> (16 * k)) as u16) + 0.5) / 65536.0
}

#[inline]
fn rank(hash: u64) -> f64 {
    f64::from((hash >> 40) as u32) / f64::from(1 << 24)
}

/// Within 1e-12 over a face (Lambert's continued fraction), and several times faster than libm's.
#[inline]
fn unwarp(lattice: i32) -> f64 {
    let angle = f64::from(lattice) * (FRAC_PI_4 / LATTICE_HALF as f64);
    let x = angle * angle;
    angle * (135_135.0 + x * (-17_325.0 + x * (378.0 - x))) / (135_135.0 + x * (-62_370.0 + x * (3150.0 - 28.0 * x)))
}

/// One face's frame, and what else is the same for all its slots.
struct Face<'a> {
    layout: &'a Layout,
    /// The body's u, v and outward axes, each stretched by its radius.
    axes: [DVec3; 3],
    /// The area across each of them on the unit sphere grows by this share of the most that any does.
    stretches: DVec3,
    limit: [i32; 2],
}

impl<'a> Face<'a> {
    fn new(layout: &'a Layout, tile: TileId) -> Self {
        let radii_m = if let Shape::Ellipsoid { radii_m } = layout.shape { radii_m } else { DVec3::ONE };
        let (order, limit) = (tile.axes(), layout.shape.lattice_limit());
        let mut axes = order.map(|axis| DVec3::AXES[axis] * radii_m);
        axes[2] *= if tile.is_mirrored() { -1.0 } else { 1.0 };
        let most = radii_m.element_product() / (radii_m.max_element() * radii_m.max_element());
        let stretches = DVec3::from_array(order.map(|axis| most / radii_m[axis]));
        Self { layout, axes, stretches, limit: [limit[order[0]], limit[order[1]]] }
    }

    /// The point on the shape, and a slot's area there as a share of the widest slot's.
    #[inline(always)]
    fn locate(&self, [u, v]: [i32; 2]) -> (DVec3, f64) {
        let shape = &self.layout.shape;
        if shape.is_plane() {
            return (DVec3::new(shape.unwarp_past_edges(0, u), shape.unwarp_past_edges(1, v), 0.0), 1.0);
        }
        let (x, y) = (unwarp(u), unwarp(v));
        let scale = 1.0 / (1.0 + x * x + y * y).sqrt();
        let on_sphere = (1.0 + x * x) * (1.0 + y * y) * (scale * scale) * (scale * scale);
        let area = on_sphere * (DVec3::new(x, y, 1.0) * self.stretches).length();
        ((self.axes[0] * x + self.axes[1] * y + self.axes[2]) * scale, area)
    }

    /// What a slot would hold, and whether it does.
    #[inline(always)]
    fn candidate(&self, slot: TileId, hash: u64) -> (Candidate, bool) {
        let (layout, luck) = (self.layout, f64::from(share(hash, 0)));
        let span = slot.span();
        let along = |index: u32, shift: u32| {
            index as i32 * span - LATTICE_HALF + (((hash >> shift & 0xfff) * span as u64) >> 12) as i32
        };
        let (u, v, on_line) = (along(slot.x, 16), along(slot.y, 28), -layout.line_span);
        let is_odd = -((hash & 1) as i32);
        let lattice = [u & (on_line | is_odd), v & (on_line | !is_odd)];
        let (point, area) = self.locate(lattice);
        let is_there = (luck < layout.chance * area) & (u < self.limit[0]) & (v < self.limit[1]);
        (Candidate { slot, lattice, point, size_m: layout.rule.size_of_rank(rank(hash)), hash }, is_there)
    }
}

/// The slot at `(i, j)` from a region's first, which may lie over the edge of its face.
#[inline(always)]
fn slot_beside(layout: &Layout, region: TileId, i: i32, j: i32) -> Option<TileId> {
    let (level, side) = (layout.slot_level(), SIDE as i32);
    let (x, y, last) = (region.x as i32 * side + i, region.y as i32 * side + j, (1 << level) - 1);
    let inside = TileId { level, face: region.face, x: x.clamp(0, last) as u32, y: y.clamp(0, last) as u32 };
    match [x - inside.x as i32, y - inside.y as i32] {
        [0, 0] => Some(inside),
        [past, 0] | [0, past] if !layout.shape.is_plane() => {
            let (mut point, [u, v, normal]) = (inside.lattice_point(1, 1, 2), inside.axes());
            point[if x == inside.x as i32 { v } else { u }] = past.signum() * LATTICE_HALF;
            point[normal] -= point[normal].signum() * (past.abs() * inside.span() - inside.span() / 2);
            Some(TileId::containing(point, level))
        }
        _ => None,
    }
}

/// The candidates of a region and of a rim round it.
struct Patch {
    rim: usize,
    /// By row.
    candidates: Vec<Candidate>,
    /// For each slot by row, and one more, the number of candidates before it.
    before: Vec<u16>,
}

impl Patch {
    fn new(layout: &Layout, region: TileId) -> Self {
        let (rim, side, face) = (layout.reach as i32, SIDE + 2 * layout.reach, Face::new(layout, region));
        // Each pass writes every entry and counts those that stay, as a branch on luck would be mispredicted.
        let (mut lucky, mut count) = (vec![(0, region, 0); side * side], 0);
        for (row, j) in (-rim..SIDE as i32 + rim).enumerate() {
            for (column, i) in (-rim..SIDE as i32 + rim).enumerate() {
                if let Some(slot) = slot_beside(layout, region, i, j) {
                    let hash = layout.hash(slot);
                    lucky[count] = ((row * side + column) as u32, slot, hash);
                    count += usize::from(f64::from(share(hash, 0)) < layout.chance);
                }
            }
        }
        let (mut candidates, mut before, mut kept) = (vec![Candidate::default(); count], vec![0; side * side + 1], 0);
        for &(index, slot, hash) in &lucky[..count] {
            let (candidate, is_there) = match slot.face == region.face {
                true => face.candidate(slot, hash),
                false => Face::new(layout, slot).candidate(slot, hash),
            };
            (candidates[kept], before[index as usize + 1]) = (candidate, u16::from(is_there));
            kept += usize::from(is_there);
        }
        let mut sum = 0;
        for count in &mut before {
            sum += *count;
            *count = sum;
        }
        Self { rim: layout.reach, candidates, before }
    }

    /// Those of some slots in a row, counted from the rim's corner.
    #[inline(always)]
    fn run(&self, row: usize, first: usize, slots: usize) -> &[Candidate] {
        let start = row * (SIDE + 2 * self.rim) + first;
        &self.candidates[self.before[start].into()..self.before[start + slots].into()]
    }

    #[inline]
    fn is_crowded_out(&self, own: &Candidate, footprint: f64) -> bool {
        let [i, j] = [own.slot.x, own.slot.y].map(|index| index as usize % SIDE);
        let mut is_crowded = false;
        for row in j..j + 2 * self.rim + 1 {
            for other in self.run(row, i, 2 * self.rim + 1) {
                let apart_m = 0.5 * footprint * f64::from(own.size_m + other.size_m);
                is_crowded |= (other.hash < own.hash) & (own.point.distance_squared(other.point) < apart_m * apart_m);
            }
        }
        is_crowded
    }
}

/// `Vec::retain` with no branch.
#[inline(always)]
fn sift(candidates: &mut Vec<&Candidate>, mut stays: impl FnMut(&Candidate) -> bool) {
    let mut kept = 0;
    for index in 0..candidates.len() {
        let candidate = candidates[index];
        candidates[kept] = candidate;
        kept += usize::from(stays(candidate));
    }
    candidates.truncate(kept);
}

/// By row.
pub fn candidates(layout: &Layout, region: TileId, subset: Subset) -> Vec<Candidate> {
    let (patch, mut recent) = (Patch::new(layout, region), Recent::default());
    let mut kept = Vec::with_capacity(patch.candidates.len());
    (0..SIDE).for_each(|row| kept.extend(patch.run(row + patch.rim, patch.rim, SIDE)));
    sift(&mut kept, |own| (rank(own.hash) < subset.density) & (own.size_m >= subset.least_size_m as f32));
    if let Some(clumps) = &layout.clumps {
        sift(&mut kept, |own| share(mix(own.hash), 0) < clumps.share(own.point, &mut recent));
    }
    if patch.rim > 0 {
        sift(&mut kept, |own| !patch.is_crowded_out(own, layout.rule.footprint));
    }
    if let Some(mask) = &layout.mask {
        sift(&mut kept, |own| f64::from(share(mix(own.hash), 1)) < mask.share(own.point));
    }
    kept.into_iter().copied().collect()
}
