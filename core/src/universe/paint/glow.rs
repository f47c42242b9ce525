//! The galaxy's glow in each direction: starlight summed along a ray, and dimmed by the dust before it.
//!
//! Rays are marched on a coarse grid, and keep their light and dust apart in a few shells of distance. Each texel
//! then frays the nearer shells' dust with noise of its own, which is where the fine structure comes from.

use crate::geo::TileId;
use crate::universe::{REDDENING, Structure, random::mix};
use crate::{Cancel, Result};
use glam::{DVec3, IVec3, Vec3};
use libm::{exp2f, expf, pow, tan};
use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

/// Cells along a face. Its samples are one more, as the outer ones lie on the cube's edges.
pub const CELLS: usize = 384;
/// Where each shell starts, and the last ends, in light years. Nearer stars are drawn one by one.
const SHELLS_LY: [f64; 7] = [120.0, 700.0, 1800.0, 4500.0, 11_000.0, 32_000.0, 110_000.0];
const SHELLS: usize = SHELLS_LY.len() - 1;
const STEPS_PER_SHELL: usize = 8;
const FRAYED_SHELLS: usize = 4;
/// A shell with less dust than this looks the same without its wisps.
const CLEAR_DEPTH: f32 = 0.01;
const OCTAVES: usize = 5;
/// The largest wisps, as a share of their shell's distance.
const WISP_SHARES: [f64; FRAYED_SHELLS] = [0.3, 0.16, 0.1, 0.06];
const OLD_COLOUR: Vec3 = Vec3::new(1.04, 1.0, 0.92);
const YOUNG_COLOUR: Vec3 = Vec3::new(0.68, 1.0, 1.75);
/// From visual magnitudes to optical depth.
const DEPTH_PER_MAGNITUDE: f64 = 0.921;

/// The old light, the young light and the optical depth of each shell.
type Ray = [Vec3; SHELLS];

/// Rows of a face, as RGB9E5 texels in suns per square light year. A ray is marched every `stride` texels.
pub fn paint(
    structure: &Structure,
    eye_ly: DVec3,
    face: u8,
    rows: Range<usize>,
    (stride, is_frayed): (usize, bool),
    cancel: &Cancel,
) -> Result<Vec<u32>> {
    let ([u, v, normal], sign) = (TileId::root(face).axes(), if TileId::root(face).is_mirrored() { -1.0 } else { 1.0 });
    let tangents: Vec<f64> = (0..=CELLS).map(|index| tan((index as f64 / CELLS as f64 - 0.5) * FRAC_PI_2)).collect();
    let direction = |column: usize, row: usize| {
        let mut point = DVec3::ZERO;
        (point[u], point[v], point[normal]) = (tangents[column], tangents[row], sign);
        point.normalize()
    };
    let (first, across) = (rows.start / stride, CELLS / stride + 1);
    let mut rays = Vec::new();
    for row in first..=(rows.end - 1).div_ceil(stride) {
        cancel.check()?;
        rays.extend((0..across).map(|column| march(structure, eye_ly, direction(column * stride, row * stride))));
    }
    let mut texels = Vec::with_capacity(rows.len() * (CELLS + 1));
    for row in rows {
        let between = |index: usize| (index / stride, index.div_ceil(stride), (index % stride) as f32 / stride as f32);
        let (above, below, down) = between(row);
        texels.extend((0..=CELLS).map(|column| {
            let (left, right, along) = between(column);
            let blend = |row: usize, shell: usize| {
                let ray = |column: usize| rays[(row - first) * across + column][shell];
                ray(left) + (ray(right) - ray(left)) * along
            };
            let mut ray: Ray = std::array::from_fn(|shell| blend(above, shell).lerp(blend(below, shell), down));
            if is_frayed {
                fray(&mut ray, eye_ly, direction(column, row));
            }
            packed(seen(&ray))
        }));
    }
    Ok(texels)
}

fn march(structure: &Structure, eye_ly: DVec3, direction: DVec3) -> Ray {
    std::array::from_fn(|shell| {
        let growth = pow(SHELLS_LY[shell + 1] / SHELLS_LY[shell], 1.0 / STEPS_PER_SHELL as f64);
        let (mut near_ly, mut sum) = (SHELLS_LY[shell], DVec3::ZERO);
        for _ in 0..STEPS_PER_SHELL {
            let step_ly = near_ly * (growth - 1.0);
            let medium = structure.sample(eye_ly + direction * (near_ly + 0.5 * step_ly));
            sum += DVec3::new(medium.old_light, medium.young_light, medium.dust * DEPTH_PER_MAGNITUDE) * step_ly;
            near_ly += step_ly;
        }
        sum.as_vec3()
    })
}

/// The wisps are fixed in the galaxy, so that they pass by on a long journey.
fn fray(ray: &mut Ray, eye_ly: DVec3, direction: DVec3) {
    for (shell, share) in WISP_SHARES.into_iter().enumerate() {
        if ray[shell].z < CLEAR_DEPTH {
            continue;
        }
        let distance_ly = (SHELLS_LY[shell] * SHELLS_LY[shell + 1]).sqrt();
        let mut place = (eye_ly + direction * distance_ly) / (share * distance_ly) * DVec3::new(1.0, 1.0, 1.5);
        let (mut sum, mut weight) = (0.0, 1.0);
        for _ in 0..OCTAVES {
            sum += weight * noise(place);
            // Turned, so that no two octaves share the lattice's lines.
            let [x, y, z] = place.to_array();
            (place, weight) = (
                DVec3::new(1.6 * y + 1.2 * z, -1.6 * x + 0.72 * y - 0.96 * z, -1.2 * x - 0.96 * y + 1.28 * z),
                0.66 * weight,
            );
        }
        ray[shell].z *= exp2f(2.3 * sum - 0.7);
    }
}

/// Value noise from -1 to 1.
fn noise(place: DVec3) -> f32 {
    let (corner, share) = (place.floor().as_ivec3(), (place - place.floor()).as_vec3());
    let Vec3 { x, y, z } = share * share * (3.0 - 2.0 * share);
    let value = |step: IVec3| {
        let [a, b, c] = (corner + step).to_array().map(|count| count as u64);
        mix(a.wrapping_add(b << 21).wrapping_add(c << 42)) as i32 as f32 / i32::MAX as f32
    };
    let blend = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let row = |dy, dz| blend(value(IVec3::new(0, dy, dz)), value(IVec3::new(1, dy, dz)), x);
    blend(blend(row(0, 0), row(1, 0), y), blend(row(0, 1), row(1, 1), y), z)
}

/// Within a shell, light and dust are taken to be evenly mixed.
fn seen(ray: &Ray) -> Vec3 {
    let (reddening, mut light, mut clear) = (DVec3::from(REDDENING).as_vec3(), Vec3::ZERO, Vec3::ONE);
    for shell in ray {
        let depth = reddening * shell.z.max(1e-3);
        let passed = depth.map(|depth| expf(-depth));
        light += clear * (OLD_COLOUR * shell.x + YOUNG_COLOUR * shell.y) * (1.0 - passed) / depth;
        clear *= passed;
    }
    light
}

/// Three 9-bit mantissas and the exponent that they share.
fn packed(colour: Vec3) -> u32 {
    let colour = colour.clamp(Vec3::ZERO, Vec3::splat(60_000.0));
    let exponent = ((colour.max_element().to_bits() >> 23) as i32 - 126).max(-15);
    let scale = f32::from_bits(((127 + 9 - exponent) as u32) << 23);
    let [red, green, blue] = (colour * scale + 0.5).to_array().map(|level| (level as u32).min(511));
    red | green << 9 | blue << 18 | ((exponent + 15) as u32) << 27
}
