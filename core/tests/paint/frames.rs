use crate::home;
use facett::glam::DVec3;
use facett::universe::paint::{FrameChange, HAND_OVER_PX, Shares, Stage, relief_px, star_magnitude};
use facett::{Shape, View};

#[test]
fn hovering_between_two_bodies_changes_the_frame_once() {
    let (orrery, [planet, moon]) = home(1000.0);
    let towards = orrery.point(moon, orrery.state(planet).position);
    let at = |share: f64| orrery.position(moon, towards * share);
    let share = (1..1000).map(|step| f64::from(step) / 1000.0).find(|&share| orrery.nearest(moon, at(share)) != moon);
    let share = share.unwrap();
    assert!((0.45..0.55).contains(&share), "the planet takes over {share} of the way");
    assert_eq!(orrery.nearest(moon, at(share)), planet);
    assert_eq!(orrery.nearest(planet, at(share - 0.02)), planet);
    assert_eq!(orrery.nearest(planet, at(0.1)), moon);
    assert_eq!(orrery.nearest(planet, orrery.position(planet, DVec3::Z * 1e10)), None);
}

#[test]
fn a_velocity_in_the_new_frame_is_the_rate_of_the_position_there() {
    let (start, velocity) = (DVec3::new(3e7, -2e7, 1e7), DVec3::new(120.0, 40.0, -300.0));
    let change = |time_s: f64| {
        let (orrery, [planet, moon]) = home(5000.0 + time_s);
        FrameChange::between(&orrery.state(moon), &orrery.state(planet))
    };
    let position = |time_s: f64| change(time_s).pose.transform_point3(start + velocity * time_s);
    let (rate, converted) = (position(0.5) - position(-0.5), change(0.0).velocity(start, velocity));
    assert!(rate.length() > 1000.0 && rate.distance(converted) < 0.01, "{converted} is not {rate}");
}

#[test]
fn terrain_is_fetched_unseen_and_shows_from_eight_pixels() {
    let view = View::new(DVec3::X * 2e6, -DVec3::X, DVec3::Z);
    assert!((relief_px(&Shape::sphere(1e6).unwrap(), 1e4, &view) - 7.794).abs() < 1e-3);
    assert_eq!(Stage::Ellipsoid.next(3.5, false, false), Stage::Ellipsoid);
    assert_eq!(Stage::Ellipsoid.next(1000.0, true, true), Stage::Fetching);
    assert_eq!(Stage::Fetching.next(HAND_OVER_PX - 0.01, true, true), Stage::Fetching);
    assert_eq!(Stage::Fetching.next(HAND_OVER_PX, true, false), Stage::Fetching);
    assert_eq!(Stage::Fetching.next(1000.0, false, false), Stage::Fetching);
    assert_eq!(Stage::Fetching.next(HAND_OVER_PX, true, true), Stage::Terrain);
    assert_eq!(Stage::Terrain.next(HAND_OVER_PX - 0.01, true, true), Stage::Fetching);
    assert_eq!(Stage::Fetching.next(3.5, true, true), Stage::Fetching);
    assert_eq!(Stage::Terrain.next(1.0, true, true), Stage::Ellipsoid);
}

#[test]
fn the_shares_add_up_to_the_budget() {
    for budget in [8 << 20, 256 << 20, 1 << 36] {
        let Shares { terrain_bytes, baked_tiles } = Shares::of(budget);
        assert_eq!(terrain_bytes + baked_tiles as u64 * Shares::baked_tile_bytes(), budget);
        assert!(terrain_bytes > budget / 4 * 3);
    }
}

#[test]
fn the_sun_is_as_bright_as_the_real_one_and_a_planet_can_eclipse_it() {
    let (orrery, [planet, _]) = home(0.0);
    assert!((star_magnitude(&orrery.system().star, 1.496e11) + 26.74).abs() < 0.01);
    let state = orrery.state(planet);
    let behind = |distance_m: f64| state.position.moved(state.offset_m.normalize() * distance_m);
    assert_eq!([1e8, -1e8].map(|distance_m| orrery.unshadowed(None, behind(distance_m))), [0.0, 1.0]);
}
