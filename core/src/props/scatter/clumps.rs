//! Fields and groves: a smooth share of objects that is the same from any side of a cube edge.

use super::Rule;
use super::layout::mix;
use crate::field::Dice;
use glam::{DMat3, DQuat, DVec3, DVec4, U64Vec3};

/// Cells a clump's width, and weight.
const OCTAVES: [(f64, f32); 3] = [(1.0, 1.0), (2.3, 0.55), (5.1, 0.3)];
/// A smooth step from minus this to plus this spreads the octaves' sum evenly.
const SPREAD: f32 = 0.93;
/// The share of the ground over which clumps thin out.
const FRINGE: f32 = 0.45;
/// Between clumps there is still this share of the mean density.
const STRAYS: f32 = 0.12;
/// Makes every cell's coordinates positive, so that a cast rounds them down.
const ORIGIN: f64 = (1u64 << 34) as f64;

pub struct Clumps {
    /// Each octave is turned its own way, so that none has axes for the eye to find.
    octaves: [(DMat3, DVec3, u64); 3],
    coverage: f32,
}

/// The corners of the cell that each octave was last asked about.
pub struct Recent([(U64Vec3, [f32; 8]); 3]);

impl Default for Recent {
    fn default() -> Self {
        Self([(U64Vec3::ZERO, [0.0; 8]); 3])
    }
}

impl Clumps {
    /// `None` if the rule has no gaps.
    pub fn new(rule: &Rule, world_seed: u64) -> Option<Self> {
        let mut dice = Dice(mix(mix(world_seed) ^ u64::from(rule.seed)) ^ (rule.clump_m as f32).to_bits() as u64);
        let octaves = OCTAVES.map(|(cells, _)| {
            let attitude = DQuat::from_vec4(DVec4::from_array([(); 4].map(|()| dice.signed()))).normalize();
            let offset = DVec3::from_array([(); 3].map(|()| ORIGIN + dice.signed()));
            (DMat3::from_quat(attitude) * (cells / rule.clump_m), offset, mix(dice.bits().into()))
        });
        (rule.coverage < 1.0).then_some(Self { octaves, coverage: rule.coverage as f32 })
    }

    /// From 0 to 1, with a mean of the rule's coverage.
    #[inline]
    pub fn share(&self, point: DVec3, recent: &mut Recent) -> f32 {
        let smooth = |t: f32| t * t * (3.0 - 2.0 * t);
        let lerp = |low: f32, high: f32, share: f32| low + (high - low) * share;
        let mut sum = 0.0;
        for (((to_cells, offset, key), (known, c)), (_, weight)) in self.octaves.iter().zip(&mut recent.0).zip(OCTAVES)
        {
            let at = *to_cells * point + *offset;
            let cell = at.as_i64vec3();
            if *known != cell.as_u64vec3() {
                (*known, *c) = (cell.as_u64vec3(), corners(cell.as_u64vec3(), *key));
            }
            let within = (at - cell.as_dvec3()).as_vec3();
            let (x, y, z) = (smooth(within.x), smooth(within.y), smooth(within.z));
            let near = lerp(lerp(c[0], c[1], x), lerp(c[2], c[3], x), y);
            sum += weight * lerp(near, lerp(lerp(c[4], c[5], x), lerp(c[6], c[7], x), y), z);
        }
        let (even, coverage) = (smooth((sum * (0.5 / SPREAD) + 0.5).clamp(0.0, 1.0)), self.coverage);
        let fringe = FRINGE.min(2.0 * coverage).min(2.0 - 2.0 * coverage).max(f32::MIN_POSITIVE);
        lerp(((coverage - even) / fringe + 0.5).clamp(0.0, 1.0), coverage, STRAYS) * f32::from(coverage > 0.0)
    }
}

/// From -1 to 1.
fn corners(cell: U64Vec3, key: u64) -> [f32; 8] {
    const STEPS: [u64; 3] = [0xd1b5_4a32_d192_ed03, 0xabc9_8388_fb8f_ac03, 0x8cb9_2ba7_2f3d_8dd7];
    std::array::from_fn(|k| {
        let along = |axis: usize| (cell[axis] + (k as u64 >> axis & 1)).wrapping_mul(STEPS[axis]);
        (mix(key ^ along(0) ^ along(1) ^ along(2)) >> 32) as i32 as f32 / 2_147_483_648.0
    })
}
