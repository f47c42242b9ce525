use crate::assert_refused;
use facett::glam::DVec3;
use facett::universe::{Address, Galaxy, LIGHT_YEAR_M, Position, Star, System};
use facett::{OpenOptions, open_world, query};

#[test]
fn an_address_alone_gives_back_the_star_that_a_query_found() {
    for (seed, place_ly) in [(0, [-26_624.0, 0.0, 56.0]), (u64::MAX, [900.0, -300.0, -20.0]), (5, [3e4, 1e4, -500.0])] {
        let stars = Galaxy::new(seed).stars_within(Position::from_ly(place_ly.into()), 20.0).unwrap();
        assert!(stars.len() > 10);
        for star in stars {
            let text = star.address.to_string();
            assert!(text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":.-".contains(&byte)), "{text}");
            assert_eq!(Star::at(text.to_uppercase().parse().unwrap()).unwrap(), star);
        }
    }
}

#[test]
fn no_address_is_longer_than_hosts_allow_for() {
    let longest = format!("g{}:x-2lf2k0w.-2lf2k0w.-2lf2k0w.-1jk.ffk:255:255", u64::MAX);
    assert!(longest.parse::<Address>().is_ok() && longest.len() <= Address::MAX_LENGTH);
}

#[test]
fn a_seed_never_gives_an_address_other_ground() {
    let open = |seed| open_world("g9:home:3:1", OpenOptions { seed, ..OpenOptions::default() });
    let [alone_m, seeded_m] = [None, Some(9)].map(|seed| query::height(&open(seed).unwrap(), [12.0, 34.0]).unwrap());
    assert_eq!(alone_m, seeded_m);
    assert_refused(open(Some(10)), &["seed is 10", "g9:home:3:1"]);
}

#[test]
fn an_address_is_a_world_with_its_bodys_facts() {
    let address = Address::home_moon(9);
    let body = *System::at(address).unwrap().body(address).unwrap();
    let world = open_world("g9:home:3:1", OpenOptions::default()).unwrap();
    assert_eq!((*world.facts(), world.shape().radius_m()), (body.facts, body.radii_m.x));
    let height_m = |world| query::height(&world, [12.0, 34.0]).unwrap();
    assert_eq!(height_m(world.clone()), height_m(body.world().unwrap()));
    assert_ne!(height_m(world), height_m(open_world("g10:home:3:1", OpenOptions::default()).unwrap()));
}

#[test]
fn an_address_that_gives_no_world_is_named_with_the_cause() {
    for (address, cause) in [
        ("g1:home", "not a star"),
        ("g1:home:5", "gas giant"),
        ("g1:home:44", "planets"),
        ("g1:home:44:1", "planets"),
        ("g1:home:3:2", "g1:home:3 has 1 moon"),
        ("g1:home:0", "from 1"),
        ("g1:home:3:", "from 1"),
        ("g1:home:03", "leading zeros"),
        ("g1:home:3:1:1", "gSEED:STAR"),
        ("g-1:home:3", "whole number"),
        ("g18446744073709551616:home:3", "whole number"),
        ("g1:", "home, near"),
        ("g1:é:1", "home, near"),
        ("g1:q0.0.0.0:1", "home, near"),
        ("g1:a0.0.0:1", "home, near"),
        ("g1:a99999.0.0.0:1", "home, near"),
        ("g1:x1.1.1.1.0:1", "home, near"),
        ("g1:xzzzzzzzzzzzz.1.1.1.g0:1", "home, near"),
        ("g1:m0.0.0.4000000000:1", "galaxy 1 has"),
        ("g1:a-32768.32767.-32768.0:1", "galaxy 1 has"),
    ] {
        assert_refused(open_world(address, OpenOptions::default()), &[address, cause]);
    }
}

#[test]
fn positions_keep_millimetres_across_the_galaxy() {
    let across_m = DVec3::new(1.0, -0.7, 0.3) * 100_000.0 * LIGHT_YEAR_M;
    let (start, step_m) = (Galaxy::new(0).home(), DVec3::new(0.001, -0.002, 0.003));
    let far = start.moved(across_m);
    assert!(far.moved(step_m).metres_from(far).distance(step_m) < 2e-6);
    assert!(far.moved(step_m).moved(-across_m).metres_from(start).distance(step_m) < 2e-6);
    let (sector, offset_m) = far.moved(step_m).parts();
    assert_eq!(Position::from_parts(sector, offset_m).unwrap(), far.moved(step_m));
    assert_refused(Position::from_parts([0; 3], DVec3::NAN), &["NaN"]);
    assert_refused(Position::from_parts([i64::MAX; 3], DVec3::ZERO), &["light years"]);
}
