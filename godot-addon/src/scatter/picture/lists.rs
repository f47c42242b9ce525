//! Chooses which meshes draw each object. A list may name too many, as the shader has the last word.

use super::family::Family;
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
        let shadow_distance_m = if casts_shadows { self.shadow_distance_m } else { 0.0 };
        let largest_m = held.spots.first().map_or(0.0, |&(_, size_m)| size_m);
        // The least distances of the region from an eye that sees it, and from one that may see its shadows.
        let (mut seen_m, mut shaded_m) = (f32::INFINITY, f32::INFINITY);
        self.near.clear();
        for (view, (eye, frustum)) in self.views.iter().enumerate() {
            let eye = (*eye - held.centre).as_vec3();
            let distance_m = (eye.length() - held.radius_m as f32).max(0.0);
            let margin_m = held.radius_m as f32 + largest_m * family.reach + STRAYING * distance_m;
            let sees_region = frustum.may_show(held.centre, margin_m.into());
            seen_m = if sees_region { seen_m.min(distance_m) } else { seen_m };
            shaded_m = if distance_m < shadow_distance_m { shaded_m.min(distance_m) } else { shaded_m };
            self.near.extend((sees_region || distance_m < shadow_distance_m).then_some(Near {
                view,
                eye,
                sees_region,
            }));
        }
        if self.near.is_empty() {
            return;
        }
        let within = |sizes: f32, distance_m: f32| {
            held.spots.partition_point(|&(_, size_m)| size_m * sizes * ROUNDING > distance_m)
        };
        let Some((coarsest, finer)) = family.levels.split_last_mut() else { return };
        let seen = within(range_per_size, seen_m);
        let shaded = if family.casts_from_afar { within(range_per_size, shaded_m) } else { 0 };
        for (list, count) in coarsest.lists.iter_mut().zip([seen, shaded]) {
            list.extend(held.blocks[..count.div_ceil(BLOCK_OBJECTS)].iter().map(|&first| first as f32));
        }
        self.objects += seen;

        let finer_sizes = coarsest.span[0].min(range_per_size);
        for (index, &(offset, size_m)) in held.spots[..within(finer_sizes, seen_m.min(shaded_m))].iter().enumerate() {
            let (record, limit_m) =
                (held.blocks[index / BLOCK_OBJECTS] as usize + index % BLOCK_OBJECTS, finer_sizes * size_m * ROUNDING);
            for near in self.near.iter().filter(|near| near.eye.distance_squared(offset) < limit_m * limit_m) {
                let distance_m = near.eye.distance(offset);
                let margin_m = size_m * family.reach + STRAYING * distance_m;
                let is_seen = near.sees_region
                    && self.views[near.view].1.may_show(held.centre + offset.as_dvec3(), margin_m.into());
                let (is_wanted, sizes) = ([is_seen, distance_m < shadow_distance_m], distance_m / size_m);
                let draws =
                    |[from, to]: [f32; 2]| from * (1.0 - LOD_BLEND) <= sizes * ROUNDING && sizes < to * ROUNDING;
                for level in finer.iter_mut().filter(|level| draws(level.span)) {
                    for (list, is_wanted) in level.lists.iter_mut().zip(is_wanted) {
                        // Another view may have just listed it.
                        if is_wanted && list.last() != Some(&(record as f32)) {
                            list.push(record as f32);
                        }
                    }
                }
            }
        }
    }
}
