//! Culling drops only what cannot be seen.

use crate::cases::{
    Worst, any_foot, any_shape, direction, for_cases, for_seeds, generated, log_between, looking, on_ground, pick,
};
use crate::mesh::{Mesh, normal};
use crate::rig::{Rig, ragged_frames};
use crate::streaming::options;
use facett::glam::DVec3;
use facett::world::Preset;
use facett::{Lens, Patch, Shape, Streamer, View, World};
use std::collections::HashSet;

/// Where the ray to a point starts, if the point is in the picture.
pub fn ray_start(view: &View, point: DVec3) -> Option<DVec3> {
    let (forward, offset) = (view.forward.normalize(), point - view.eye);
    let right = forward.cross(view.up).normalize();
    let depth_m = offset.dot(forward);
    let (scale, start) = match view.lens {
        Lens::Perspective { .. } => (view.focal_px() / depth_m, view.eye),
        Lens::Orthographic { .. } => (view.focal_px(), point - forward * depth_m),
    };
    let is_within = |axis: usize, along: DVec3| {
        (offset.dot(along) * scale * 2.0 / view.viewport_px[axis] - view.lens_shift[axis]).abs() <= 1.0
    };
    (depth_m > 0.0 && is_within(0, right) && is_within(1, right.cross(forward))).then_some(start)
}

/// How far a ray stays from the centre of the body. Those that stay farthest graze the horizon.
fn clearance(shape: &Shape, [start, end]: [DVec3; 2]) -> f64 {
    let Shape::Ellipsoid { radii_m, .. } = *shape else { return 0.0 };
    let (end, step) = (end / radii_m, (start - end) / radii_m);
    (end + step * (-end.dot(step) / step.length_squared()).clamp(0.0, 1.0)).length()
}

/// Aims rays at culled ground that is in the picture and faces the eye. Returns how many.
fn assert_culled_ground_is_hidden(streamer: &Streamer, views: &[View]) -> usize {
    let (shape, patches) = (streamer.frame().world.shape(), streamer.all_patches());
    let shown = streamer.frame().selection.patches.iter().filter(|patch| patch.is_visible);
    let shown: HashSet<_> = shown.map(Patch::id).collect();
    let meshes: Vec<_> = patches.iter().map(|patch| Mesh::of(streamer, patch)).collect();
    let mut rays = Vec::new();
    for (patch, mesh) in patches.iter().zip(&meshes) {
        let stray = mesh.points.iter().find(|point| point.distance(patch.centre) > patch.radius_m);
        assert_eq!(stray, None, "outside the ball of {patch:?}");
        for view in views.iter().filter(|_| !shown.contains(&patch.id())) {
            let aimed = mesh.triangles().filter_map(|triangle @ [a, b, c]| {
                let end = a * 0.9 + (b + c) * 0.05;
                let start = ray_start(view, end).filter(|&start| normal(triangle).dot(start - end) > 0.0)?;
                Some((clearance(shape, [start, end]), start, end, patch))
            });
            rays.extend(aimed.max_by(|a, b| a.0.total_cmp(&b.0)));
        }
    }
    rays.sort_by(|a, b| b.0.total_cmp(&a.0));
    rays.truncate(40);
    for &(_, start, end, patch) in &rays {
        // Backwards, so that a distant eye costs no precision.
        let (back, length_m) = (start - end).normalize_and_length();
        let lifted = end + back * patch.radius_m * 1e-7;
        let is_hidden = meshes.iter().any(|mesh| mesh.cast(lifted, back).is_some_and(|hit_m| hit_m < length_m));
        assert!(is_hidden, "{patch:?} is culled, and can be seen at {end}");
    }
    rays.len()
}

#[test]
fn culling_never_drops_ground_that_can_be_seen() {
    for_cases(800..830, |case, random| {
        let mut frames = 0..;
        ragged_frames(case, random, |streamer, views| {
            if frames.next().unwrap() % 3 == 0 {
                assert_culled_ground_is_hidden(streamer, views);
            }
        });
    });
}

#[test]
fn the_horizon_hides_only_what_is_behind_it() {
    let mut rays = 0;
    for_seeds(0..40, |random| {
        let shape = std::iter::repeat_with(|| any_shape(random)).find(|shape| !shape.is_plane()).unwrap();
        // The smoother the body, the nearer to the true horizon the cull comes.
        let mut description = generated(shape, Preset::Earthlike, random.u64(..)).description().clone();
        description.relief = Some(pick(random, &[0.001, 0.001, 1.0, 2.5]));
        let (world, foot) = (World::new(description).unwrap(), any_foot(&shape, random));
        let eye = on_ground(&world, &foot, shape.radius_m() * log_between(random, 1e-3, 3.0));
        let lens = match random.u8(..4) {
            0 => Lens::Orthographic { height_m: 3.0 * shape.radius_m() },
            _ => Lens::Perspective { vertical_fov_deg: 120.0 },
        };
        let views = [View { lens, ..looking(eye, direction(random) - foot.up * 1.1) }];
        let mut options = options(2000);
        options.select.cell_px = pick(random, &[16.0, 64.0]);
        rays += assert_culled_ground_is_hidden(&Rig::settled(&world, options, &views).streamer, &views);
    });
    println!("{rays} rays at ground that only the horizon culled");
    assert!(rays > 0, "the horizon culls nothing");
}

#[test]
fn nearby_casters_are_kept_and_distant_ones_dropped() {
    let mut reach = Worst::new("a caster's distance over the shadow distance", 1.0);
    for_cases(900..920, |case, random| {
        let shadow_m = pick(random, &[5.0, 200.0, 3000.0]);
        case.options.select.shadow_distance_m = shadow_m;
        let rig = Rig::settled(&case.world, case.options, &case.views);
        let (selection, all) = (&rig.frame().selection, rig.streamer.all_patches());
        let nearest_m = |point: DVec3| case.views.iter().map(|view| view.eye.distance(point)).fold(f64::MAX, f64::min);
        let kept: HashSet<_> = selection.patches.iter().map(Patch::id).collect();
        for patch in all.iter().filter(|patch| !kept.contains(&patch.id())) {
            let is_far = Mesh::of(&rig.streamer, patch).points.iter().all(|&point| nearest_m(point) > shadow_m);
            assert!(is_far, "{patch:?} could cast a shadow");
        }
        for patch in selection.patches.iter().filter(|patch| !patch.is_visible) {
            reach.note((nearest_m(patch.centre) - patch.radius_m) / shadow_m, patch);
        }
        let stats = selection.stats;
        assert_eq!((stats.patches + stats.shadow_patches + stats.culled) as usize, all.len());
    });
    reach.report();
}
