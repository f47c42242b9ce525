//! Nothing tunnels, at any range or speed.

use crate::cases::{Worst, any_foot, between, direction, for_seeds, log_between, measured, on_ground, pick};
use crate::geotiff_writer::GeoTiff;
use crate::mesh::distance;
use crate::worlds::{any_world, cube_corner, earthlike, preset, rising, table};
use facett::geo::LATTICE_HALF;
use facett::glam::{DMat3, DVec3, IVec3};
use facett::query::{self, Hit, OrientedBox};
use facett::{Error, Shape, World};
use fastrand::Rng;

fn cast(world: &World, origin: DVec3, direction: DVec3) -> Option<Hit> {
    query::raycast(world, origin, direction, f64::INFINITY).unwrap()
}

fn is_over_the_surface(shape: &Shape, position: DVec3) -> bool {
    !shape.is_plane() || shape.project(position).0.point == position.with_z(0.0)
}

/// Fails if the ray changes sides before it has gone `clear_m`. Most places are near its end.
fn assert_is_clear(world: &World, origin: DVec3, unit: DVec3, clear_m: f64, is_below: bool, random: &mut Rng) {
    let back_m = |k: usize| if k < 100 { log_between(random, 1e-3, clear_m) } else { random.f64() * clear_m };
    let points = (0..200).map(back_m).map(|back_m| origin + unit * (clear_m - back_m).max(0.0));
    let (feet, heights_m): (Vec<_>, Vec<_>) = points
        .filter(|&point| is_over_the_surface(world.shape(), point))
        .map(|point| world.shape().project(point))
        .unzip();
    for (ground, height_m) in query::grounds(world, &feet).unwrap().into_iter().zip(heights_m) {
        let clearance_m = (height_m - ground.height_m) * if is_below { -1.0 } else { 1.0 };
        assert!(
            clearance_m > -0.01,
            "{clearance_m} m at a height of {height_m}, from {origin} along {unit} on {world:?}"
        );
    }
}

#[test]
fn a_ray_stops_at_the_first_ground_from_any_range_and_side() {
    let mut off = Worst::new("a hit's distance from the ground in metres", 0.01);
    for_seeds(0..60, |random| {
        let (world, _file) = any_world(random);
        for _ in 0..12 {
            let foot = any_foot(world.shape(), random);
            // The very edge of a plane is met or not as rounding has it.
            let foot = if world.shape().is_plane() { world.shape().project(foot.point * 0.999).0 } else { foot };
            let degrees = log_between(random, 0.05, 90.0) * pick(random, &[1.0, 1.0, 1.0, -1.0]);
            let range_m =
                log_between(random, 0.1, if degrees > 0.0 { 1e9 } else { 0.02 * world.shape().radius_m() + 0.2 });
            let unit = -rising(&world, &foot, degrees, random);
            // A ray that is aimed exactly at a crease may only touch it, so aim just past the ground. From
            // beyond the edge of a plane there is no telling which side that is.
            let aimed = on_ground(&world, &foot, 0.0) - unit * range_m;
            let past_m = (1e-6 * range_m).min(1e-3).copysign(query::altitude(&world, aimed).unwrap());
            let origin = if is_over_the_surface(world.shape(), aimed) { aimed - foot.up * past_m } else { aimed };

            let hit =
                cast(&world, origin, unit).unwrap_or_else(|| panic!("a miss from {origin} along {unit} on {world:?}"));
            assert!(hit.distance_m <= range_m + 0.5, "{hit:?} is past {range_m} m, from {origin} on {world:?}");
            assert!(hit.position.distance(origin + unit * hit.distance_m) < 1e-5);
            assert_eq!(hit.is_from_below, hit.normal.dot(unit) > 0.0);
            let steepness = hit.normal.dot(query::up(&world, hit.position).unwrap());
            off.note(query::altitude(&world, hit.position).unwrap().abs() * steepness, (&world, origin, unit));
            assert_is_clear(&world, origin, unit, hit.distance_m, hit.is_from_below, random);
        }
    });
    off.report();
}

#[test]
fn a_ray_that_clips_a_summit_from_orbit_hits_and_one_just_over_it_misses() {
    let mut random = Rng::with_seed(3);
    for world in [earthlike().clone(), preset("moonlike"), preset("marslike")] {
        let foot = world.shape().foot_of_map(query::places(&world).unwrap().summit.place).unwrap();
        for _ in 0..4 {
            let unit = rising(&world, &foot, 0.0, &mut random);
            let from_orbit = |above_m: f64| cast(&world, on_ground(&world, &foot, above_m) - unit * 3e6, unit);
            assert!(from_orbit(-0.02).is_some_and(|hit| hit.distance_m < 3e6 && !hit.is_from_below), "{world:?}");
            assert_eq!(from_orbit(1000.0), None, "{world:?}");
        }
    }
}

#[test]
fn a_dive_at_10_km_a_second_finds_the_ground_in_the_tick_that_reaches_it() {
    for_seeds(0..8, |random| {
        let (world, foot) = (earthlike(), any_foot(earthlike().shape(), random));
        let step = -rising(world, &foot, between(random, 10.0, 90.0), random) * 10_000.0 / 60.0;
        // The last step may end exactly on the ground.
        let start = on_ground(world, &foot, 0.0) - step * (300.0 + pick(random, &[0.0, 0.4]));
        let at = |tick: u32| start + step * f64::from(tick);
        let hit = (0..=301).find_map(|tick| query::sweep(world, at(tick), at(tick + 1), 0.0).unwrap()).unwrap();
        assert!(hit.position.distance(cast(world, start, step).unwrap().position) < 1e-4);
    });
}

#[test]
fn a_wall_or_a_trench_one_pixel_wide_is_never_missed() {
    for_seeds(0..24, |random| {
        let (size, rise_m) = ([1400, 700], pick(random, &[0.5, 40.0, 3000.0, -40.0]));
        let ([col, row], is_wall) = (size.map(|side| random.u32(20..side - 20)), random.bool());
        let file = GeoTiff::new(size, |c, r| 100.0 + if c == col && (is_wall || r == row) { rise_m } else { 0.0 });
        let file = if random.bool() {
            file.globe().on_sphere(4000.0)
        } else {
            file.projected(pick(random, &[0.3, 2.0, 30.0]))
        };
        let (world, _file) = measured(&file, None);
        let foot = world.shape().foot_of_map(world.raster().unwrap().map_of_pixel(col.into(), row.into())).unwrap();
        let top_m = query::ground_height(&world, &foot).unwrap();
        // A level ray under a body's datum would leave by the ground that curves down to it.
        let range_m = if rise_m < 0.0 { 300.0 } else { 1e5 };
        let unit = foot.east_north_up(world.shape()).x_axis;
        let hit = cast(&world, foot.raised(0.9 * top_m + 10.0) - unit * range_m, unit);
        let is_met = hit.is_some_and(|hit| (range_m - 60.0..range_m).contains(&hit.distance_m));
        assert!(is_met && hit.unwrap().is_from_below == (rise_m < 0.0), "{hit:?} for {rise_m} m at {col},{row}");
    });
}

#[test]
fn a_file_far_above_any_real_ground_is_still_found() {
    let (world, _file) = measured(&GeoTiff::new([1400, 700], |_, _| 260_000.0).projected(30.0), None);
    let hit = cast(&world, DVec3::new(0.0, 0.0, 270_000.0), DVec3::new(1.0, 0.0, -1.0)).unwrap();
    assert!(hit.position.distance(DVec3::new(10_000.0, 0.0, 260_000.0)) < 1e-6);
}

#[test]
fn a_slanted_ray_meets_a_spike_far_above_the_rest_of_its_file() {
    let file = GeoTiff::new([1400, 700], |col, _| if col == 1000 { 300_000.0 } else { 100.0 }).projected(30.0);
    let (world, _file) = measured(&file, None);
    let [x, y] = world.raster().unwrap().map_of_pixel(1000.0, 300.0);
    let unit = DVec3::new(1.0, 0.0, -0.2).normalize();
    let hit = cast(&world, DVec3::new(x, y, 200_000.0) - unit * 25_000.0, unit).unwrap();
    assert!((24_950.0..25_000.0).contains(&hit.distance_m), "{hit:?}");
}

#[test]
fn a_ray_and_the_smallest_ball_find_the_same_ground() {
    for_seeds(0..40, |random| {
        let (world, foot) = (earthlike(), any_foot(earthlike().shape(), random));
        let foot = pick(random, &[foot, foot, foot, cube_corner(world)]);
        let way = rising(world, &foot, log_between(random, 0.5, 60.0), random);
        let [from, to] = [log_between(random, 10.0, 1e5), -50.0].map(|m| on_ground(world, &foot, -0.1) + way * m);
        // They search in different ways.
        let [ray, ball] = [0.0, 1e-9].map(|radius_m| query::sweep(world, from, to, radius_m).unwrap());
        let is_same = ray.zip(ball).map_or(ray == ball, |(ray, ball)| ray.position.distance(ball.position) < 1e-3);
        assert!(is_same, "{ray:?} and {ball:?} from {from} to {to}");
    });
}

#[test]
fn no_ray_slips_through_a_vertex_an_edge_or_a_cube_corner() {
    for_seeds(0..200, |random| {
        let world = earthlike();
        // Lattice points that are 64 apart are the ground's vertices.
        let inset = IVec3::new(random.i32(0..3), random.i32(0..3), 0) * pick(random, &[32, 64, 512]);
        let foot = world.shape().foot_of_lattice((LATTICE_HALF - inset) * pick(random, &[1, -1]));
        let (target, unit) = (on_ground(world, &foot, 0.0), rising(world, &foot, pick(random, &[90.0, 70.0]), random));
        assert!(cast(world, target + unit * 5.0, -unit).unwrap().position.distance(target) < 1e-6);
    });
}

#[test]
fn a_ray_from_the_centre_or_from_light_years_away_meets_the_ground() {
    let moon = preset("moonlike");
    let from_within = cast(&moon, DVec3::ZERO, DVec3::X).unwrap();
    let from_afar = cast(&moon, DVec3::X * 1e17, DVec3::NEG_X).unwrap();
    assert!(from_within.is_from_below && !from_afar.is_from_below);
    assert!(from_within.position.distance(from_afar.position) < 1e-6);
    assert_eq!(cast(&moon, DVec3::X * 1e17, DVec3::X), None);
    assert_eq!(query::raycast(&moon, DVec3::X * 1e17, DVec3::NEG_X, 1e16), Ok(None));
}

#[test]
fn a_ray_ends_at_its_length_and_at_the_edge_of_a_plane() {
    let (world, _file) = table();
    let down = |x: f64, length_m: f64| {
        query::raycast(&world, DVec3::new(x, 3.0, 110.0), DVec3::NEG_Z * 7.0, length_m).unwrap()
    };
    assert_eq!([9.99, 10.0].map(|length_m| down(0.0, length_m).map(|hit| hit.normal)), [None, Some(DVec3::Z)]);
    assert_eq!([994.0, 1001.0].map(|x| down(x, 20.0).is_some()), [true, false]);
}

#[test]
fn a_swept_ball_stops_where_it_first_touches_a_triangle() {
    let mut error = Worst::new("a ball's gap or overlap in metres", 1e-5);
    for_seeds(0..60, |random| {
        let (world, _file) = any_world(random);
        let (foot, radius_m) = (any_foot(world.shape(), random), log_between(random, 0.01, 4.0));
        let to = on_ground(&world, &foot, 0.0);
        let from = to + rising(&world, &foot, between(random, 2.0, 90.0), random) * log_between(random, 5.0, 2000.0);
        let hit = query::sweep(&world, from, to, radius_m).unwrap().unwrap();
        let centre_at = |distance_m: f64| from + (to - from).normalize() * distance_m;
        let clearance_m = |centre: DVec3| {
            let volume = OrientedBox { centre, axes: DMat3::IDENTITY, half_size_m: DVec3::splat(radius_m + 0.01) };
            let mesh = query::triangles_in(&world, &volume, 1 << 20).unwrap();
            let triangles = mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|k| mesh.vertices[k as usize]));
            triangles.map(|triangle| distance(triangle, centre)).fold(f64::INFINITY, f64::min) - radius_m
        };
        if hit.distance_m == 0.0 {
            return assert!(clearance_m(from) <= 0.0);
        }
        let (centre, side) = (centre_at(hit.distance_m), if hit.is_from_below { -1.0 } else { 1.0 });
        error.note(clearance_m(centre).abs(), (&world, hit));
        error.note(centre.distance(hit.position + hit.normal * side * radius_m), (&world, hit));
        for _ in 0..8 {
            error.note(
                -clearance_m(centre_at((hit.distance_m - log_between(random, 0.01, 50.0)).max(0.0))),
                (&world, hit),
            );
        }
    });
    error.report();
}

#[test]
fn a_ball_that_starts_in_the_ground_hits_at_once_and_a_large_one_lands() {
    let (world, _file) = table();
    let start = DVec3::new(5.1, 7.3, 100.4);
    let hit = query::sweep(&world, start, start, 2.0).unwrap().unwrap();
    assert!(hit.distance_m == 0.0 && hit.position.distance(start.with_z(100.0)) < 1e-6 && hit.normal.z > 0.999_999);

    let (foot, random) = (cube_corner(earthlike()), &mut Rng::with_seed(4));
    let to = on_ground(earthlike(), &foot, 0.0);
    let from = to + (foot.up + 0.3 * direction(random)) * 5e4;
    let hit = query::sweep(earthlike(), from, to, 500.0).unwrap().unwrap();
    assert!((hit.position.distance(from.move_towards(to, hit.distance_m)) - 500.0).abs() < 1e-5);
}

#[test]
fn bad_rays_are_refused_by_name() {
    let (moon, x) = (preset("moonlike"), DVec3::X);
    for (outcome, name) in [
        (query::raycast(&moon, DVec3::NAN, x, 1.0), "origin"),
        (query::raycast(&moon, x * 1e19, x, 1.0), "origin"),
        (query::raycast(&moon, x, DVec3::ZERO, 1.0), "direction"),
        (query::raycast(&moon, x, DVec3::INFINITY, 1.0), "direction"),
        (query::raycast(&moon, x, x.with_y(f64::NAN), 1.0), "direction"),
        (query::raycast(&moon, x, x, -1.0), "max_distance_m"),
        (query::raycast(&moon, x, x, f64::NAN), "max_distance_m"),
        (query::sweep(&moon, x, DVec3::INFINITY, 1.0), "to"),
        (query::sweep(&moon, x, x, 1e5), "radius_m"),
    ] {
        assert!(matches!(&outcome, Err(Error::Invalid { field, .. }) if field == name), "{outcome:?} for {name}");
    }
}
