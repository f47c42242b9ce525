//! Flat geometry of lines and rings.

use glam::{DVec2, DVec3};

/// So that any building fits in one mesh, and a look-up in it is quick.
pub const MAX_CORNERS: usize = 2048;

/// Each corner of a ring with the next.
pub fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
}

/// Positive if the ring runs anticlockwise.
pub fn area(ring: &[DVec2]) -> f64 {
    edges(ring).map(|[a, b]| a.perp_dot(b)).sum::<f64>() / 2.0
}

/// From the nearest point of a segment to `point`.
pub fn offset_from([a, b]: [DVec3; 2], point: DVec3) -> DVec3 {
    let share = (point - a).dot(b - a) / (b - a).length_squared().max(f64::MIN_POSITIVE);
    point - a - (b - a) * share.clamp(0.0, 1.0)
}

/// How far a point is outside the area that some edges bound. It is negative inside.
pub fn outside(edges: impl Iterator<Item = [DVec2; 2]>, point: DVec2) -> f64 {
    let (mut least, mut is_inside) = (f64::INFINITY, false);
    for [a, b] in edges {
        least = least.min(offset_from([a, b].map(|end| end.extend(0.0)), point.extend(0.0)).length_squared());
        is_inside ^= (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y);
    }
    if is_inside { -least.sqrt() } else { least.sqrt() }
}

/// Drops the points of a line that lie within `tolerance` of the way between their neighbours, but keeps its ends
/// and at least `least` points. No pass drops two in a row, so curves thin evenly.
pub fn thin<T: Copy>(line: &mut Vec<T>, least: usize, tolerance: f64, place: impl Fn(T) -> DVec3) {
    const PASSES: usize = 24;
    for _ in 0..PASSES {
        let (before, mut kept, mut has_just_dropped) = (line.len(), 1, false);
        if before <= least.max(2) {
            return;
        }
        for at in 1..before {
            let is_spare = || {
                let around = [place(line[kept - 1]), place(line[at + 1])];
                offset_from(around, place(line[at])).length_squared() <= tolerance * tolerance
            };
            has_just_dropped = !has_just_dropped && at + 1 < before && kept + before - at > least && is_spare();
            if !has_just_dropped {
                line[kept] = line[at];
                kept += 1;
            }
        }
        line.truncate(kept);
        if kept == before {
            return;
        }
    }
}

/// `thin` for a ring, which keeps at least four corners.
fn thin_ring(ring: &mut Vec<DVec2>, tolerance: f64) {
    if ring.len() <= 4 {
        return;
    }
    // The ends stay, so they had better be a true corner.
    let farthest = (0..ring.len()).max_by(|&a, &b| ring[a].length_squared().total_cmp(&ring[b].length_squared()));
    ring.rotate_left(farthest.unwrap_or(0));
    ring.push(ring[0]);
    thin(ring, 5, tolerance, |point| point.extend(0.0));
    ring.pop();
}

/// Thins an outline and the courtyards after it by `tolerance`, or by as much more as leaves `MAX_CORNERS`.
pub fn thin_rings(rings: &mut Vec<Vec<DVec2>>, mut tolerance: f64) {
    loop {
        rings.iter_mut().for_each(|ring| thin_ring(ring, tolerance));
        let mut is_outline = true;
        rings.retain(|ring| std::mem::take(&mut is_outline) || area(ring).abs() > 4.0 * tolerance * tolerance);
        if rings.iter().map(Vec::len).sum::<usize>() <= MAX_CORNERS {
            return;
        }
        tolerance = 2.0 * tolerance + 0.01;
    }
}
