//! Buildings that are mapped as an outline and parts, after OpenStreetMap's Simple 3D Buildings.
//!
//! The outline has the height of the tallest part, so it gives way to parts that fill it. Many are only half
//! mapped, and those stay.

use super::{Feature, Kind, Vectors, polygon, tags};
use glam::DVec2;

/// An outline is probed at this many places each way.
const PROBES: u32 = 12;
const FILLED_SHARE: f64 = 0.9;
/// Edges that may be tested for each point of the file, and for any file. Past them, outlines and parts are all drawn.
const STEPS: [usize; 2] = [512, 1 << 24];

pub(super) struct Part {
    pub index: usize,
    pub has_height: bool,
}

pub(super) fn resolve(vectors: &mut Vectors, parts: &[Part]) {
    if parts.is_empty() {
        return;
    }
    // A basement does not stand for the house over it.
    let seen = parts.iter().filter(|part| !vectors.feature(part.index).form().is_hidden);
    let mut by_east: Vec<_> = seen.map(|part| (place_inside(vectors.feature(part.index)), part)).collect();
    by_east.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let mut steps_left = STEPS[0].saturating_mul(vectors.points.len()).saturating_add(STEPS[1]);
    for index in 0..vectors.len() {
        let outline = vectors.feature(index);
        let is_part = || parts.binary_search_by_key(&index, |part| part.index).is_ok();
        if outline.kind() != Kind::Building || outline.form().is_hidden || is_part() {
            continue;
        }
        let [min, max] = polygon::bounds(outline.points());
        let [first, end] = [min.x, max.x].map(|edge| by_east.partition_point(|(place, _)| place.x < edge));
        steps_left = steps_left.saturating_sub(end - first);
        let near = by_east[first..end].iter().filter(|(place, _)| (min.y..max.y).contains(&place.y));
        let own: Vec<&Part> =
            near.filter(|(place, _)| covers(outline, *place, &mut steps_left)).map(|one| one.1).collect();
        let gives_way = !own.is_empty() && gives_way(outline, &own, &mut steps_left);
        if steps_left == 0 {
            return;
        }
        let whole = *outline.form();
        vectors.records[index].form.is_hidden = gives_way;
        for part in own {
            let form = &mut vectors.records[part.index].form;
            if !part.has_height && form.min_height_m < whole.height_m {
                (form.height_m, form.is_height_stated) = (whole.height_m, whole.is_height_stated);
            }
            // Inside an outline that stays, its walls would only flicker against the outline's.
            form.is_hidden |= !gives_way && form.height_m <= whole.height_m && form.min_height_m >= whole.min_height_m;
        }
    }
}

fn gives_way(outline: Feature, parts: &[&Part], steps_left: &mut usize) -> bool {
    if tags::is_set(&Vec::from_iter(outline.tags()), "building:part") {
        return false;
    }
    let [min, max] = polygon::bounds(outline.points());
    let (mut inside, mut filled) = (0, 0);
    for probe in 0..PROBES * PROBES {
        let place = min
            + (max - min) * (DVec2::new((probe % PROBES).into(), (probe / PROBES).into()) + 0.5) / f64::from(PROBES);
        if covers(outline, place, steps_left) {
            inside += 1;
            filled +=
                u32::from(parts.iter().any(|part| covers(outline.vectors.feature(part.index), place, steps_left)));
        }
    }
    inside > 0 && f64::from(filled) >= FILLED_SHARE * f64::from(inside)
}

fn covers(building: Feature, place: DVec2, steps_left: &mut usize) -> bool {
    *steps_left = steps_left.saturating_sub(building.points().len());
    *steps_left > 0 && building.rings().filter(|ring| polygon::contains(ring.points, place)).count() % 2 == 1
}

/// A little way in from the longest wall, since the walls themselves may be the outline's.
fn place_inside(building: Feature) -> DVec2 {
    let walls = building.rings().take(1).flat_map(|ring| polygon::edges(ring.points));
    let longest = walls.max_by(|a, b| a[0].distance_squared(a[1]).total_cmp(&b[0].distance_squared(b[1])));
    longest.map_or(DVec2::NAN, |[from, to]| from.midpoint(to) + 0.01 * (to - from).perp())
}
