//! Bounds on the land under a track, from three rows of samples: one on it and one to each side.
//!
//! As in a survey, finer bands are bounded by the field and the band's own bend is measured.

use super::around_m;
use super::survey::BEND_SHARE;
use crate::field::{Band, FINEST_CELL_M, Field, NODE_CELLS, SWELLS};
use crate::geo::{Foot, Shape};
use crate::{Cancel, Result};
use glam::DVec3;

pub const STEPS: usize = 16;
const COLUMNS: usize = 16;
const ROWS: usize = 3;
/// The band's cell, in the distances between rows.
const BAND_REACHES: f64 = 3.0;

/// Every band has all the swells, so samples must be close enough to follow the smallest.
pub fn longest_step_m(shape: &Shape) -> f64 {
    shape.cell_m(0, 2 << SWELLS)
}

/// `Shape::project`, but several times quicker on a sphere.
#[inline]
pub fn project(shape: &Shape, position: DVec3) -> (Foot, f64) {
    match (*shape, position.try_normalize()) {
        (Shape::Ellipsoid { radii_m }, Some(up)) if radii_m == DVec3::splat(radii_m.x) => {
            (Foot { point: up * radii_m, up }, position.dot(up) - radii_m.x)
        }
        _ => shape.project(position),
    }
}

/// Bounds on the land within `radius_m` of each of some feet that lie in a row, at most twice that apart.
pub fn land_m(field: &Field, feet: &[Foot; STEPS], radius_m: f64, cancel: &Cancel) -> Result<[[f32; 2]; STEPS]> {
    // The finest band lies between what it is at its nodes.
    let reach_m = radius_m + NODE_CELLS * FINEST_CELL_M;
    let chord = feet[STEPS - 1].point - feet[0].point;
    let (middle, _) = project(field.shape(), feet[0].point + 0.5 * chord);
    let aside =
        if chord.length() > 1e-3 { chord.cross(middle.up).normalize() } else { middle.up.any_orthonormal_vector() };
    let along = middle.up.cross(aside);
    // Where each foot's upright meets the plane that touches the middle.
    let offsets = feet.map(|foot| {
        let offset = foot.point - middle.point;
        offset - foot.up * (offset.dot(middle.up) / foot.up.dot(middle.up))
    });
    // A track bends where it meets a plane's edge.
    let [half_m, wide_m] =
        [along, aside].map(|axis| offsets.iter().map(|offset| offset.dot(axis).abs()).fold(0.0, f64::max) + reach_m);
    let gap_m = (2.0 * half_m / (COLUMNS - 1) as f64).max(reach_m);
    let first_m = -0.5 * gap_m * (COLUMNS - 1) as f64;
    let sampled: [Foot; COLUMNS * ROWS] = std::array::from_fn(|k| {
        let (ahead_m, aside_m) = (first_m + gap_m * (k % COLUMNS) as f64, wide_m * ((k / COLUMNS) as f64 - 1.0));
        project(field.shape(), middle.point + along * ahead_m + aside * aside_m).0
    });

    let (mut heights_m, mut unresolved_m) = (Vec::with_capacity(sampled.len()), 0.0_f32);
    field.sample_land(Band { cell_m: BAND_REACHES * wide_m }, &sampled, cancel, &mut |samples| {
        heights_m.extend_from_slice(samples.height_m);
        unresolved_m = samples.unresolved_m.iter().copied().fold(unresolved_m, f32::max);
    })?;
    let bend_m = |k: usize, step: usize| (heights_m[k - step] - 2.0 * heights_m[k] + heights_m[k + step]).abs();
    let lengthways = (0..ROWS).flat_map(|row| (1..COLUMNS - 1).map(move |column| bend_m(row * COLUMNS + column, 1)));
    let bends_m = lengthways.chain((0..COLUMNS).map(|column| bend_m(COLUMNS + column, COLUMNS)));
    let slack_m = unresolved_m + BEND_SHARE * bends_m.fold(0.0, f32::max);

    let columns_m: [[f32; 2]; COLUMNS] = std::array::from_fn(|column| {
        let [left, own, right] = [0, 1, 2].map(|row| heights_m[row * COLUMNS + column]);
        [left.min(own).min(right), left.max(own).max(right)]
    });
    Ok(offsets.map(|offset| {
        let ends = [-reach_m, reach_m].map(|end_m| ((offset.dot(along) + end_m - first_m) / gap_m) as f32);
        let [low_m, high_m] = between(&columns_m, ends);
        [around_m(low_m, slack_m)[0], around_m(high_m, slack_m)[1]]
    }))
}

/// The lowest and the highest of two lines through the columns, from one fractional column to another.
fn between(columns_m: &[[f32; 2]; COLUMNS], [from, to]: [f32; 2]) -> [f32; 2] {
    let at = |place: f32| {
        let column = (place as usize).min(COLUMNS - 2);
        let ([a, b], share) = ([columns_m[column], columns_m[column + 1]], place - column as f32);
        [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share]
    };
    let inner = columns_m.iter().take(to as usize + 1).skip(from as usize + 1).copied();
    inner.chain([at(to)]).fold(at(from), |a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
