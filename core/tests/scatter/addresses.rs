//! An object is the same however it is reached, and stands on the ground.

use crate::cases::{Worst, any_foot, any_shape, for_seeds, generated, log_between, measured, pick};
use crate::geotiff_writer::GeoTiff;
use crate::rig::{CUBE_CORNER, context, earthlike, everywhere, moon, near, scatter, world};
use facett::field::SimdLevel;
use facett::field::stamps::{Area, Stamp};
use facett::glam::{DVec3, Vec3};
use facett::props::scatter::{Object, Rule, Scatter, Subset};
use facett::world::Preset;
use facett::{Context, Shape, World, query};
use fastrand::Rng;

fn digest(objects: &[Object]) -> u64 {
    let words = objects.iter().flat_map(|object| {
        let singles = object.rotation.to_array().into_iter().chain([object.size_m, object.sink_m, object.height_m]);
        let floats = singles.map(f64::from).chain(object.position.to_array()).map(f64::to_bits);
        floats.chain([object.id, object.variant.into(), object.random.into()])
    });
    words.fold(0, |digest, word| (digest.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// Saved removals name these ids, so a change here loses them.
#[test]
fn preset_rocks_are_pinned_on_any_thread_count_and_instruction_set() {
    let digests = Preset::ALL.map(|preset| {
        let keys = format!("preset = '{}'\nrivers = false", preset.name());
        let digests = SimdLevel::available().into_iter().enumerate().map(|(index, simd)| {
            let world = World::with_simd(world(&keys).description().clone(), simd).unwrap();
            let (rocks, context) = (Scatter::new(&world, Rule::rocks(&world)).unwrap(), Context::new(Some(index + 1)));
            let objects = rocks.objects_near([-31.5, 12.25], 80.0, Subset::ALL, context.unwrap().pool()).unwrap();
            assert!(objects.len() > 100, "{preset:?}");
            digest(&objects)
        });
        digests.reduce(|first, next| if first == next { first } else { panic!("{preset:?} differs") }).unwrap()
    });
    assert_eq!(
        digests,
        [11343576139926225142, 12419001079140401846, 8809195025935698464, 17130988744945376901, 9957697625367191464]
    );
}

#[test]
fn every_preset_has_pebbles_and_boulders_on_any_shape() {
    for_seeds(0..40, |random| {
        let world = generated(any_shape(random), pick(random, &Preset::ALL), random.u64(..));
        let rocks = Scatter::new(&world, Rule::rocks(&world)).unwrap();
        let is_roomy = !matches!(world.shape(), Shape::Plane { size_m, .. } if size_m.min_element() < 1.6);
        assert_eq!(rocks.rules().any(|rule| rule.name == "pebbles"), is_roomy);
    });
    for world in Preset::ALL.map(|preset| world(&format!("preset = '{}'\nrivers = false", preset.name()))) {
        let objects = near(&Scatter::new(&world, Rule::rocks(&world)).unwrap(), query::site(&world).unwrap(), 200.0);
        assert!(objects.iter().any(|object| object.size_m < 0.1) && objects.iter().any(|object| object.size_m > 3.0));
    }
}

#[test]
fn other_rules_and_their_order_change_no_object() {
    let (moon, [pines, oaks]) = (moon(), ["pines", "oaks"].map(Rule::named));
    let alone = near(&scatter(&moon, pines.clone()), CUBE_CORNER, 300.0);
    let both = near(&Scatter::new(&moon, [oaks, pines.clone()]).unwrap(), CUBE_CORNER, 300.0);
    let (oaks, again) = both.split_at(both.len() - alone.len());
    assert!(again.iter().map(|object| Object { rule: 0, ..*object }).eq(alone.iter().copied()) && alone.len() > 500);
    let reseeded = near(&scatter(&moon, Rule { seed: 1, ..pines }), CUBE_CORNER, 300.0);
    for other in oaks.iter().chain(&reseeded) {
        assert!(alone.iter().all(|pine| pine.id != other.id));
    }
}

#[test]
fn a_subset_is_a_part_of_the_whole() {
    let trees = scatter(&moon(), Rule { footprint: 4.0, ..Rule::named("trees") });
    let all = near(&trees, CUBE_CORNER, 300.0);
    let of = |subset: Subset| trees.objects_near(CUBE_CORNER, 300.0, subset, context().pool()).unwrap();
    let large = of(Subset { least_size_m: 1.7, ..Subset::ALL });
    assert!(large.iter().eq(all.iter().filter(|object| object.size_m >= 1.7)) && large.len() > 100);
    let thin = of(Subset { density: 0.4, ..Subset::ALL });
    assert!(thin.iter().all(|object| all.contains(object)) && thin.len() > all.len() / 3 && thin.len() < all.len());
}

#[track_caller]
fn check_on_ground(scatter: &Scatter, place: [f64; 2], radius_m: f64, random: &mut Rng, worst: &mut Worst) {
    let (world, objects) = (scatter.world(), near(scatter, place, radius_m));
    assert!(objects.is_sorted_by(|a, b| a.id < b.id));
    assert!(!objects.is_empty(), "{:?}", world.shape());
    for object in objects.iter().step_by(objects.len().div_ceil(150)) {
        // On a tiny body, a query just beside an edge may extend the next triangle.
        worst.note(query::altitude(world, object.position).unwrap().abs() - world.shape().sag_m(0.6), object);
        assert!(object.id < 1 << 63 && object.rotation.is_normalized());
    }
    let one = random.choice(&objects).unwrap();
    assert_eq!(scatter.object(one.id).unwrap().as_ref(), Some(one));
    assert_eq!(scatter.object(one.id ^ 1 << 62).unwrap(), None);
}

#[test]
fn objects_stand_on_the_finest_triangles_and_their_ids_find_them() {
    let mut worst = Worst::new("an object's altitude", 1e-6);
    for_seeds(0..60, |random| {
        let world = generated(any_shape(random), pick(random, &Preset::ALL[1..]), random.u64(..));
        let spacing_m = log_between(random, 0.5, 200.0).min(world.shape().radius_m() / 50.0);
        // A strip that is narrower than the spacing may have nothing in reach.
        let width_m = if let Shape::Plane { size_m, .. } = world.shape() { size_m.min_element() } else { f64::MAX };
        let spacing_m = spacing_m.min(width_m).max(world.shape().cell_m(21, 32)).max(0.05);
        let place = world.shape().map_of_foot(&any_foot(world.shape(), random));
        check_on_ground(
            &scatter(&world, everywhere("things", spacing_m)),
            place,
            12.0 * spacing_m * (spacing_m / width_m).max(1.0),
            random,
            &mut worst,
        );
    });
    worst.report();
}

#[test]
fn they_stand_on_rivers_files_layers_and_stamps_too() {
    let (mut worst, random) = (Worst::new("an object's altitude", 1e-6), &mut Rng::with_seed(1));
    let mut check = |world: &World, place: [f64; 2]| {
        for spacing_m in [0.7, 9.0] {
            let rule = Rule { avoids_stamps: false, ..everywhere("things", spacing_m) };
            check_on_ground(&scatter(world, rule), place, 25.0 * spacing_m, random, &mut worst);
        }
    };
    let mouth = query::places(earthlike()).unwrap().largest_river_mouth.unwrap().place;
    check(earthlike(), mouth);
    let mound = Stamp::Raise { area: Area::disc(CUBE_CORNER, 5.0, 60.0), height_m: 9.0 };
    check(&moon().with_stamps([mound]).unwrap(), CUBE_CORNER);
    let rough = || GeoTiff::new([301, 170], |col, row| 3.0 * Rng::with_seed((row * 600 + col).into()).f32());
    for (pixel_m, sea_level_m) in [(0.25, None), (7.0, Some(1.5))] {
        let (region, _file) = measured(&rough().projected(pixel_m), sea_level_m);
        check(&region, [149.0 * pixel_m, 84.0 * pixel_m]);
    }
    let (region, file) = measured(&rough().projected(0.25), None);
    let layered = world(&format!(
        "preset = 'earthlike'\nrivers = false\nover_preset = true\n[[elevation]]\nfile = '{}'",
        file.display()
    ));
    check(&layered, region.lon_lat_of_map([30.0, 0.0]).unwrap());
    worst.report();
}

#[test]
fn objects_face_every_way_and_tilt_as_their_rule_says() {
    let moon = moon();
    for place in [[10.0, 90.0], [10.0, -90.0], [100.0, -1e-4]] {
        let leaning = near(&scatter(&moon, Rule { lean_deg: 10.0, ..everywhere("things", 4.0) }), place, 150.0);
        let foot = moon.shape().foot_of_map(place).unwrap();
        let compass = foot.east_north_up(moon.shape()).transpose().as_mat3();
        let (mut headings, mut most_deg) = ([0; 8], 0.0_f32);
        for object in &leaning {
            let ahead = compass * (object.rotation * Vec3::X);
            headings[(ahead.y.atan2(ahead.x).to_degrees() + 360.0) as usize / 45 % 8] += 1;
            most_deg = most_deg.max((object.rotation * Vec3::Z).angle_between(foot.up.as_vec3()).to_degrees());
        }
        assert!(headings.iter().all(|&count| count > leaning.len() / 10), "{headings:?}");
        assert!((9.8..10.1).contains(&most_deg), "{most_deg}");
    }
    let (ramp, _file) = measured(&GeoTiff::new([200, 200], |col, _| 0.5 * col as f32).projected(1.0), None);
    for object in near(&scatter(&ramp, Rule { tilt: 1.0, ..everywhere("things", 4.0) }), [0.0; 2], 30.0) {
        let up = (object.rotation * Vec3::Z).as_dvec3();
        assert!(up.abs_diff_eq(DVec3::new(-0.5, 0.0, 1.0).normalize(), 1e-3), "{up}");
    }
}
