use crate::from_home;
use facett::Cancel;
use facett::glam::DVec3;
use facett::universe::{Address, Body, BodyKind, Galaxy, Position, System, UNIVERSE_VERSION};
use facett::world::Preset;
use std::f64::consts::PI;

/// Of the commonest stars, and of the brightest.
fn many_systems() -> Vec<System> {
    let galaxy = Galaxy::new(3);
    let near = galaxy.stars_within(galaxy.home(), 45.0).unwrap().into_iter().map(System::of);
    let sky = galaxy.sky(galaxy.home(), 4.0, 1000, &Cancel::default()).unwrap();
    near.chain(sky.stars.iter().map(|star| System::at(star.address).unwrap())).collect()
}

#[test]
fn the_generated_universe_changes_only_with_its_version() {
    let galaxy = Galaxy::new(42);
    let systems: Vec<System> = galaxy.stars_within(galaxy.home(), 15.0).unwrap().into_iter().map(System::of).collect();
    let states: Vec<_> = (0..systems[0].bodies.len()).map(|index| systems[0].state(index, 1e9)).collect();
    let sky = galaxy.sky(from_home(&galaxy, [9000.0, 500.0, -90.0]), 3.0, 1000, &Cancel::default()).unwrap();
    // `Debug` prints floats exactly. The names in it are no part of the universe.
    let text = format!("{systems:?}{states:?}{sky:?}");
    let digits = text.bytes().filter(|byte| byte.is_ascii_digit() || *byte == b'-');
    let hash = digits.fold(0_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    assert_eq!((UNIVERSE_VERSION, hash), (1, 676_142_599_168_847_589));
}

#[test]
fn every_seed_has_an_earthlike_home_with_a_moon_and_a_neighbour_with_seas() {
    for seed in (0..500).chain([u64::MAX]) {
        let body = |address| *System::at(address).unwrap().body(address).unwrap();
        let [planet, moon, other] =
            [Address::home_planet, Address::home_moon, Address::neighbour_planet].map(|of| body(of(seed)));
        assert!(planet.facts.has_life() && other.facts.has_life(), "seed {seed}");
        assert_eq!(moon.kind, BodyKind::Solid(Preset::Moonlike));
        assert!(2.0 * planet.radii_m.x / moon.orbit.semi_major_axis_m > 4_f64.to_radians());
        let galaxy = Galaxy::new(seed);
        let stars = galaxy.stars_within(galaxy.home(), 5.0).unwrap();
        assert_eq!(stars[0].address, Address::home(seed));
        assert!(stars.iter().any(|star| star.address == other.address.star()), "seed {seed}");
    }
}

#[test]
fn no_two_bodies_can_ever_touch() {
    for System { star, bodies } in many_systems() {
        let children = |parent| bodies.iter().enumerate().filter(move |(_, body)| body.parent == parent);
        let apsis_m = |body: &Body, side: f64| body.orbit.semi_major_axis_m * (1.0 + side * body.orbit.eccentricity);
        let reach_m = |index: usize| {
            let moons_m = children(Some(index)).map(|(_, moon)| apsis_m(moon, 1.0) + moon.radii_m.max_element());
            moons_m.fold(bodies[index].radii_m.max_element(), f64::max)
        };
        for parent in [None].into_iter().chain((0..bodies.len()).map(Some)) {
            let mut swept_m = parent.map_or(star.radius_m(), |planet| bodies[planet].radii_m.max_element());
            for (index, body) in children(parent) {
                assert!(apsis_m(body, -1.0) - reach_m(index) > swept_m, "{}", body.address);
                swept_m = apsis_m(body, 1.0) + reach_m(index);
            }
        }
    }
}

#[test]
fn every_solid_body_is_a_world_of_its_kind() {
    let bodies: Vec<Body> = many_systems().into_iter().flat_map(|system| system.bodies).collect();
    for preset in Preset::ALL {
        let of_kind: Vec<&Body> = bodies.iter().filter(|body| body.kind == BodyKind::Solid(preset)).collect();
        assert!(of_kind.len() > 100, "{preset:?}");
        for (number, Body { address, facts, radii_m, .. }) in of_kind.iter().enumerate() {
            let traits = |facts: facett::world::Facts| (facts.has_air(), facts.has_life(), facts.is_icy());
            assert_eq!(traits(*facts), traits(preset.facts()), "{address}");
            assert!(facts.check().is_ok() && facett::Shape::ellipsoid(*radii_m).is_ok(), "{address}");
            assert!(number > 20 || of_kind[number].world().is_ok(), "{address}");
        }
    }
}

#[test]
fn bodies_obey_keplers_laws_and_turn_as_they_say() {
    let system = System::at(Address::home(11)).unwrap();
    for (index, body) in system.bodies.iter().enumerate() {
        let parent_kg = body.parent.map_or(system.star.mass_kg(), |planet| system.bodies[planet].mass_kg);
        let pull = 6.6743e-11 * (parent_kg + body.mass_kg);
        for time_s in [0.0, -3e5, 7.7e8] {
            let (offset_m, velocity_m_s) = body.orbit.at(time_s);
            let vis_viva = pull * (2.0 / offset_m.length() - 1.0 / body.orbit.semi_major_axis_m);
            assert!((velocity_m_s.length_squared() / vis_viva - 1.0).abs() < 1e-12);

            let [before, now, after] = [-1.0, 0.0, 1.0].map(|step_s| system.state(index, time_s + step_s));
            assert!((after.position.metres_from(before.position) / 2.0).distance(now.velocity_m_s) < 0.01);
            assert!(now.position.metres_from(system.star.position).distance(now.offset_m) < 0.01);
            let turned = (after.orientation * DVec3::X - before.orientation * DVec3::X) / 2.0;
            assert!(turned.distance(now.spin_rad_s.cross(now.orientation * DVec3::X)) < 1e-10);
            let tilt = (now.orientation * DVec3::Z).dot(offset_m.cross(velocity_m_s).normalize());
            assert!((tilt - body.spin.tilt_deg.to_radians().cos()).abs() < 1e-9);
            assert!(!body.spin.is_locked || (now.orientation * DVec3::X).angle_between(-offset_m) < 0.21);
        }
    }
}

#[test]
fn stars_are_as_dense_as_the_suns_neighbours_and_thin_out_from_the_centre() {
    let galaxy = Galaxy::new(1);
    let density = |centre, radius_ly: f64| {
        galaxy.stars_within(centre, radius_ly).unwrap().len() as f64 / (4.0 / 3.0 * PI * radius_ly.powi(3))
    };
    let home = density(galaxy.home(), 60.0);
    assert!((0.0025..0.0035).contains(&home), "{home} a cubic light year");
    assert!(density(Position::default(), 15.0) > 30.0 * home);
    assert!(density(from_home(&galaxy, [0.0, 0.0, 3000.0]), 60.0) < 0.1 * home);
    assert_eq!(density(from_home(&galaxy, [-40_000.0, 0.0, 0.0]), 60.0), 0.0);
    let stars = galaxy.stars_within(galaxy.home(), 60.0).unwrap();
    let red_dwarfs = stars.iter().filter(|star| star.temperature_k < 3900.0).count() as f64 / stars.len() as f64;
    assert!((0.65..0.8).contains(&red_dwarfs), "{red_dwarfs}");
}
