//! Where rules put objects, and how many.

use crate::cases::{for_seeds, generated, log_between, measured, pick};
use crate::geotiff_writer::GeoTiff;
use crate::rig::{CUBE_CORNER, context, earthlike, everywhere, foot_of, moon, near, plane, scatter, world};
use facett::field::stamps::{Area, Brush};
use facett::glam::DVec3;
use facett::props::scatter::{Mask, Object, Rule, Scatter, Subset};
use facett::query::Surface;
use facett::world::Preset;
use facett::{Shape, query};
use std::f64::consts::PI;

#[test]
fn density_is_even_over_the_cube_and_any_shape() {
    let potato = generated(Shape::ellipsoid(DVec3::new(90e3, 50e3, 30e3)).unwrap(), Preset::Asteroid, 3);
    for (world, spacing_m) in [(moon(), 3.0), (moon(), 4.7), (potato, 4.0), (plane(), 4.0)] {
        let things = scatter(&world, everywhere("things", spacing_m));
        for place in [[0.0, 0.0], [45.0, 0.0], CUBE_CORNER, [20.0, 90.0], [-100.0, -30.0]] {
            let share = near(&things, place, 45.0 * spacing_m).len() as f64 / (PI * 45.0 * 45.0);
            assert!((share - 1.0).abs() < 0.04, "{share} at {place:?} on {:?}", world.shape());
        }
    }
}

#[test]
fn clumps_cover_their_share_and_leave_gaps() {
    for coverage in [0.15, 0.5, 0.85] {
        let groves = scatter(&plane(), Rule { coverage, clump_m: 60.0, ..everywhere("trees", 6.0) });
        let (objects, mut squares) = (near(&groves, [0.0; 2], 900.0), [0; 40 * 40]);
        let share = objects.len() as f64 / (PI * 150.0 * 150.0);
        assert!((share - coverage).abs() < 0.04, "{share} for {coverage}");
        for at in objects.iter().map(|object| (object.position + 600.0) / 30.0) {
            if (0.0..40.0).contains(&at.x) && (0.0..40.0).contains(&at.y) {
                squares[at.y as usize * 40 + at.x as usize] += 1;
            }
        }
        assert!(squares.iter().any(|&count| count <= 5) && squares.iter().any(|&count| count >= 22));
    }
}

/// Slots keep to no rows: the peak that they would put in the spectrum is lost in its noise.
#[test]
fn slots_leave_no_grid() {
    let (plane, spacing_m) = (plane(), 8.8);
    let (objects, slot_m) = (near(&scatter(&plane, everywhere("trees", spacing_m)), [0.0; 2], 600.0), 9000.0 / 1024.0);
    for axis in 0..2 {
        let phases = objects
            .iter()
            .map(|object| (2.0 * PI * (object.position[axis] + [4500.0, 2500.0][axis]) / slot_m).sin_cos());
        let (x, y) = phases.fold((0.0, 0.0), |sum, (sin, cos)| (sum.0 + sin, sum.1 + cos));
        assert!(x.hypot(y) < 3.0 * (objects.len() as f64).sqrt(), "{x}, {y}");
    }
}

#[test]
fn footprints_never_overlap_across_regions_and_cube_edges() {
    for_seeds(0..24, |random| {
        let radii_m = pick(random, &[DVec3::ONE, DVec3::new(1.0, 0.7, 0.5)]) * log_between(random, 300.0, 6e6);
        let world = generated(Shape::ellipsoid(radii_m).unwrap(), Preset::Moonlike, random.u64(..));
        let (footprint, corner) = (pick(random, &[0.6, 1.0, 2.0]), DVec3::new(pick(random, &[1.0, -1.0]), 1.0, -1.0));
        let trees = scatter(&world, Rule { footprint, size_m: [2.0, 4.0], ..everywhere("trees", 4.0) });
        let place = world.shape().map_of_foot(&world.shape().project(corner.normalize() * radii_m).0);
        let circles: Vec<_> =
            near(&trees, place, 80.0).iter().map(|tree| (foot_of(&world, tree), f64::from(tree.size_m))).collect();
        assert!(circles.len() > 100);
        for (index, (foot, size_m)) in circles.iter().enumerate() {
            let gap_m = |(other, other_m): &(DVec3, f64)| foot.distance(*other) - 0.5 * footprint * (size_m + other_m);
            assert!(circles[..index].iter().all(|other| gap_m(other) > -1e-4), "at {foot}");
        }
    });
}

#[test]
fn each_range_keeps_what_is_inside_it_and_nothing_else() {
    let (earth, site) = (earthlike(), query::site(earthlike()).unwrap());
    let coast = query::places(earth).unwrap().largest_river_mouth.unwrap().place;
    type Measure = fn(&Surface) -> f64;
    type Limit = fn(&mut Rule, [f64; 2]);
    let cases: [([f64; 2], Measure, Limit, f64); 4] = [
        (site, |at| at.height_m.into(), |rule, to| rule.altitude_m = to, 0.1),
        (site, |at| at.cover.vegetation.into(), |rule, to| rule.vegetation = to, 0.03),
        (coast, |at| at.water_depth_m().into(), |rule, to| rule.depth_m = to, 0.1),
        (coast, |at| at.cover.wetness.into(), |rule, to| rule.wetness = to, 0.01),
    ];
    for (place, measure, limit, tolerance) in cases {
        let mut rule = Rule { feather: 0.0, ..everywhere("things", 500.0) };
        let all = near(&scatter(earth, rule.clone()), place, 12_000.0);
        let value = |object: &Object| {
            let foot = earth.shape().foot_of_lattice(object.lattice);
            measure(&query::surface(earth, earth.shape().map_of_foot(&foot)).unwrap())
        };
        let values: Vec<f64> = all.iter().map(value).collect();
        let (least, most) = values.iter().fold((f64::MAX, f64::MIN), |(least, most), &v| (least.min(v), most.max(v)));
        let ends = [0.2, 0.7].map(|share| least + (most - least) * share);
        limit(&mut rule, ends);
        let kept = near(&scatter(earth, rule.clone()), place, 12_000.0);
        assert!(!kept.is_empty() && kept.len() < all.len(), "{rule:?}");
        for (object, value) in all.iter().zip(values) {
            let inside = (value - ends[0]).min(ends[1] - value);
            assert!(inside.abs() < tolerance || kept.contains(object) == (inside > 0.0), "{value} of {ends:?}");
        }
        let feathered = near(&scatter(earth, Rule { feather: 0.5, ..rule }), place, 12_000.0);
        assert!(feathered.len() < kept.len() && feathered.iter().all(|object| kept.contains(object)));
    }
    let dry = near(&scatter(earth, Rule { depth_m: [0.0; 2], ..everywhere("things", 500.0) }), coast, 12_000.0);
    let depth_m =
        |object| query::ground(earth, &earth.shape().project(foot_of(earth, object)).0).unwrap().water_depth_m();
    assert!(dry.len() > 100 && dry.iter().all(|object| depth_m(object) < 0.01));
}

#[test]
fn a_range_of_slopes_makes_a_ring_in_a_bowl() {
    // The gradient is the distance from the middle over 100 m.
    let height_m = |col: u32, row: u32| ((col as f32 - 100.0).powi(2) + (row as f32 - 100.0).powi(2)) / 200.0;
    let (bowl, _file) = measured(&GeoTiff::new([201, 201], height_m).projected(1.0), None);
    let ring = scatter(&bowl, Rule { slope_deg: [15.0, 30.0], feather: 0.0, ..everywhere("things", 1.0) });
    let slope_deg = |object: &Object| (object.position.truncate().length() / 100.0).atan().to_degrees();
    let slopes_deg: Vec<f64> = near(&ring, [0.0; 2], 90.0).iter().map(slope_deg).collect();
    assert!(slopes_deg.iter().all(|slope_deg| (14.9..30.1).contains(slope_deg)));
    assert!((slopes_deg.len() as f64 / (PI * (57.7 * 57.7 - 26.8 * 26.8)) - 1.0).abs() < 0.03);
}

#[test]
fn a_mask_thins_by_its_picture_and_its_inverse_fills_the_rest() {
    let picture = Brush::new([8, 2], [[0.0, 0.0, 0.0, 0.0, 0.5, 0.5, 0.5, 0.5]; 2].concat()).unwrap();
    let mask =
        Mask { area: Area::rectangle([100.0, 0.0], [700.0, 200.0], 0.0), picture: Some(picture), is_inverted: false };
    let shares = |is_inverted: bool| {
        let rule = Rule { mask: Some(Mask { is_inverted, ..mask.clone() }), ..everywhere("things", 2.0) };
        let things = scatter(&plane(), rule);
        [[-150.0, 0.0], [350.0, 0.0], [350.0, 200.0]]
            .map(|at| (near(&things, at, 80.0).len() as f64 / (PI * 160.0)).round())
    };
    assert_eq!([shares(false), shares(true)], [[0.0, 5.0, 0.0], [10.0, 5.0, 10.0]]);
}

#[test]
fn sizes_and_variants_fill_their_ranges() {
    let rule = Rule { size_m: [1.0, 5.0], size_skew: 3.0, variants: 3, sink: 0.25, ..everywhere("things", 3.0) };
    let objects = near(&scatter(&moon(), rule), CUBE_CORNER, 150.0);
    let share =
        |test: &dyn Fn(&Object) -> bool| objects.iter().filter(|one| test(one)).count() as f64 / objects.len() as f64;
    assert_eq!(share(&|one| (1.0..=5.0).contains(&one.size_m) && one.sink_m == 0.25 * one.size_m), 1.0);
    assert!((share(&|one| one.size_m > 3.0) - 0.25).abs() < 0.02);
    assert!((0..3).all(|variant| (share(&|one| one.variant == variant) - 1.0 / 3.0).abs() < 0.02));
}

#[test]
fn bad_rules_and_radii_are_refused_by_name() {
    let (moon, good) = (moon(), || Rule::named("trees"));
    let nowhere = Mask { area: Area::disc([0.0, 95.0], 1.0, 0.0), ..Mask::default() };
    for (rules, cause) in [
        (vec![Rule { spacing_m: f64::NAN, ..good() }], "rule \"trees\": spacing_m"),
        (vec![Rule { size_m: [2.0, 1.0], ..good() }], "size_m is [2, 1]"),
        (vec![Rule { range_m: Some(1e6), ..good() }], "range_m"),
        (vec![Rule { footprint: 11.0, ..good() }], "at most 10"),
        (vec![Rule { ice: [0.0, 2.0], ..good() }], "ice"),
        (vec![Rule { mask: Some(nowhere), ..good() }], "mask: lat"),
        (vec![Rule::named("")], "name"),
        (vec![good(), good()], "every other rule's"),
        ((0..65).map(|k| Rule::named(k.to_string())).collect(), "number of rules"),
    ] {
        let message = Scatter::new(&moon, rules).err().expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    for radius_m in [-1.0, 1e5, f64::NAN, f64::INFINITY] {
        let error = scatter(&moon, good()).objects_near([0.0; 2], radius_m, Subset::ALL, context().pool()).unwrap_err();
        assert!(error.to_string().contains("radius_m"), "{error}");
    }
}

#[test]
fn rules_whose_ids_would_clash_are_refused_until_one_is_reseeded() {
    let (moon, dust) = (moon(), |name: String, seed| Rule { seed, ..everywhere(&name, 0.05) });
    let pair = |k: usize, seed| Scatter::new(&moon, [dust("dust".into(), 0), dust(k.to_string(), seed)]);
    let clashing = (0..4096).find(|&k| pair(k, 0).is_err()).unwrap();
    assert!(pair(clashing, 0).err().unwrap().to_string().contains("seed") && pair(clashing, 1).is_ok());
}

#[test]
fn preset_rocks_never_clash_on_the_largest_world() {
    for preset in Preset::ALL {
        let giant = generated(Shape::ellipsoid(DVec3::splat(2e7)).unwrap(), preset, 0);
        assert_eq!(Scatter::new(&giant, Rule::rocks(&giant)).unwrap().rules().len(), 5);
    }
}

#[test]
fn preset_rocks_keep_out_of_a_measured_or_clamped_sea() {
    // As in SRTM, the sea is a flat at 0 m. It fills the west.
    let coast = GeoTiff::new([200, 200], |col, _| if col < 100 { 0.0_f32 } else { 3.0 }).projected(2.0).write();
    let file = format!("sea_level_m = 0.5\n[[elevation]]\nfile = '{}'", coast.display());
    let shallows = "preset = 'earthlike'\nshape.size_m = [400, 400]\nclamp_to_sea = true";
    let site_m = query::surface(&world(shallows), [0.0; 2]).unwrap().height_m;
    for world in [world(&file), world(&format!("{shallows}\nsea_level_m = {site_m}"))] {
        let (rocks, sea_m) = (Scatter::new(&world, Rule::rocks(&world)).unwrap(), world.sea_level_m().unwrap());
        let objects = near(&rocks, [0.0; 2], 150.0);
        let wet = objects.iter().filter(|object| object.height_m <= sea_m).count();
        assert!(objects.len() > 100 && wet == 0, "{wet} of {}", objects.len());
    }
}
