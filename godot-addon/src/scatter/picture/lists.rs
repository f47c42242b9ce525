//! Chooses which meshes draw each object. A list may name too many, as the shader has the last word.

use super::family::{Family, Level};
use super::store::{BLOCK_OBJECTS, Held};
use facett::View;
use facett::select::Frustum;
use glam::{DVec3, Vec3};

/// Two levels of detail both draw over this last share of the finer one's span. `scatter.gdshaderinc` has it too.
const LOD_BLEND: f32 = 0.15;
/// Allows for the shader's rounding of a distance.
const ROUNDING: f32 = 1.005;
/// The most that the drawn ground is taken to stray from the true one, as a share of the distance.
const STRAYING: f32 = 0.02;

/// A view, from one region's centre.
struct Near {
    view: usize,
    eye: Vec3,
    sees_region: bool,
}

pub struct Lister {
    views: Vec<(DVec3, Frustum)>,
    shadow_distance_m: f32,
    near: Vec<Near>,
    /// Those in range, of the regions in view.
    pub objects: usize,
}

impl Lister {
    pub fn new(views: &[View], shadow_distance_m: f64) -> Self {
        let views = views.iter().map(|view| (view.eye, Frustum::new(view))).collect();
        Self { views, shadow_distance_m: shadow_distance_m as f32, near: Vec::new(), objects: 0 }
    }

    pub fn add(&mut self, held: &Held, range_per_size: f32, casts_shadows: bool, family: &mut Family) {
        let Held { spread, blocks } = held;
        let (shadow_distance_m, radius_m) =
            (if casts_shadows { self.shadow_distance_m } else { 0.0 }, spread.radius_m as f32);
        // The least distances of the region from an eye that sees it, and from one that may see its shadows.
        let (mut seen_m, mut shaded_m) = (f32::INFINITY, f32::INFINITY);
        self.near.clear();
        for (view, (eye, frustum)) in self.views.iter().enumerate() {
            let eye = (*eye - spread.centre).as_vec3();
            let distance_m = (eye.length() - radius_m).max(0.0);
            if distance_m >= spread.sizes_m[1] * range_per_size * ROUNDING {
                continue;
            }
            let margin_m = radius_m + spread.sizes_m[1] * family.reach + STRAYING * distance_m;
            let (sees_region, sees_shadows) =
                (frustum.may_show(spread.centre, margin_m.into()), distance_m < shadow_distance_m);
            seen_m = if sees_region { seen_m.min(distance_m) } else { seen_m };
            shaded_m = if sees_shadows { shaded_m.min(distance_m) } else { shaded_m };
            if sees_region || sees_shadows {
                self.near.push(Near { view, eye, sees_region });
            }
        }
        let Some((coarsest, finer)) = family.levels.split_last_mut().filter(|_| !self.near.is_empty()) else { return };
        let within = |sizes: f32, distance_m: f32| spread.count_above(distance_m / (sizes * ROUNDING));
        let seen = within(range_per_size, seen_m);
        let shaded = if family.casts_from_afar { within(range_per_size, shaded_m) } else { 0 };
        for (list, count) in coarsest.lists.iter_mut().zip([seen, shaded]) {
            list.extend_from_slice(&blocks[..count.div_ceil(BLOCK_OBJECTS)]);
        }
        self.objects += seen;

        let finer_sizes = coarsest.span[0].min(range_per_size);
        let count = if finer.is_empty() { 0 } else { within(finer_sizes, seen_m.min(shaded_m)) };
        if count == 0 {
            return;
        }
        let starts = finer.iter().flat_map(|level| level.lists.iter().map(Vec::len));
        let starts: Vec<usize> = if self.near.len() > 1 { starts.collect() } else { Vec::new() };
        for near in &self.near {
            let (frustum, farthest_m) =
                (&self.views[near.view].1, if near.sees_region { f32::MAX } else { shadow_distance_m });
            let sees_all = frustum.may_show(spread.centre, -spread.radius_m);
            for (index, &(offset, size_m)) in spread.spots[..count].iter().enumerate() {
                let (squared, limit_m) =
                    (near.eye.distance_squared(offset), (finer_sizes * ROUNDING * size_m).min(farthest_m));
                if squared >= limit_m * limit_m {
                    continue;
                }
                let distance_m = squared.sqrt();
                let margin_m = size_m * family.reach + STRAYING * distance_m;
                let is_seen = sees_all
                    || near.sees_region && frustum.may_show(spread.centre + offset.as_dvec3(), margin_m.into());
                let record = blocks[index / BLOCK_OBJECTS] + (index % BLOCK_OBJECTS) as f32;
                enlist(finer, record, distance_m / size_m, [is_seen, distance_m < shadow_distance_m]);
            }
        }
        // Two views may have listed the same object.
        for (list, start) in finer.iter_mut().flat_map(|level| &mut level.lists).zip(starts) {
            let mut added = list.split_off(start);
            added.sort_unstable_by(f32::total_cmp);
            added.dedup();
            list.append(&mut added);
        }
    }
}

/// Adds an object to the visible and the shadow lists that want it, of each level that draws it from this far.
#[inline]
fn enlist(levels: &mut [Level], record: f32, sizes: f32, is_wanted: [bool; 2]) {
    for level in levels.iter_mut().rev() {
        let [from, to] = level.span;
        if sizes >= to * ROUNDING {
            return;
        }
        if sizes * ROUNDING >= from * (1.0 - LOD_BLEND) {
            let [visible, casters] = &mut level.lists;
            if is_wanted[0] {
                visible.push(record);
            }
            if is_wanted[1] {
                casters.push(record);
            }
        }
    }
}
