//! Each of a body's facts changes its ground the way that it should.

use crate::measure::{anywhere, assert_within, feet, heights_m, preset, quantile, ring_m, rms, share, surfaces};
use facett::World;

/// The share of places that lie in a closed hollow of about this radius, as steep as a crater.
fn pitted_share(world: &World, radius_m: f64) -> f64 {
    let places = anywhere(4000);
    share(feet(world, &places).iter().zip(heights_m(world, &places)), |(foot, height_m)| {
        ring_m(world, foot, radius_m, 8).iter().all(|rim_m| rim_m - height_m > 0.03 * radius_m)
    })
}

#[test]
fn an_older_surface_is_more_cratered() {
    let [young, middle, old] =
        [0.0, 1.5, 4.4].map(|age| pitted_share(&preset("moonlike", &format!("facts.age_gyr = {age}")), 300.0));
    assert!(2.0 * young < middle && 1.3 * middle < old, "{young}, {middle} and {old}");
}

#[test]
fn air_removes_small_craters_and_leaves_large_ones() {
    // With so little relief of its own, what age adds to the ground is craters alone.
    let crater_bend_m = |air_bar: f64, radius_m: f64| {
        let keys = |age: f64| format!("relief = 0.001\nfacts = {{ air_bar = {air_bar}, age_gyr = {age} }}");
        let [young, old] = [0.0, 4.4].map(|age| {
            let (world, places) = (preset("moonlike", &keys(age)), anywhere(3000));
            let bend_m = |(foot, height_m)| ring_m(&world, foot, radius_m, 4).iter().sum::<f64>() / 4.0 - height_m;
            rms(feet(&world, &places).iter().zip(heights_m(&world, &places)).map(bend_m))
        });
        (old * old - young * young).max(0.0).sqrt()
    };
    let [small, large] = [15.0, 20e3].map(|radius_m| crater_bend_m(1.0, radius_m) / crater_bend_m(0.0, radius_m));
    assert_within("what is left of small craters under air", small, ..0.25);
    assert_within("what is left of large ones", large, 0.4..1.2);
}

#[test]
fn less_gravity_bears_taller_ground() {
    let [light, heavy] = [3.0, 20.0].map(|gravity| {
        quantile(&heights_m(&preset("earthlike", &format!("facts.gravity_m_s2 = {gravity}")), &anywhere(3000)), 0.99)
    });
    assert_within("the light world's heights over the heavy one's", light / heavy, 1.5..);
}

#[test]
fn cold_makes_ice() {
    let [hot, mild, cold] = [320, 288, 258].map(|kelvin| {
        let world = preset("earthlike", &format!("facts.temperature_k = {kelvin}"));
        share(surfaces(&world, 3000), |surface| surface.cover.ice > 0.5)
    });
    assert!(hot < 0.01 && (0.01..0.3).contains(&mild) && cold > 1.5 * mild, "{hot}, {mild} and {cold}");
}

#[test]
fn a_sea_and_its_life_need_water_air_and_warmth() {
    let is_wet_or_green = |fact: &str| {
        let world = preset("earthlike", fact);
        let surfaces = surfaces(&world, 1000);
        [
            world.sea_level_m().is_some(),
            surfaces.iter().any(|surface| surface.water_depth_m() > 0.0),
            surfaces.iter().any(|surface| surface.cover.vegetation > 0.0),
        ]
    };
    assert_eq!(is_wet_or_green(""), [true; 3]);
    for fact in ["water = 0", "air_bar = 0", "temperature_k = 150", "temperature_k = 600"] {
        assert_eq!(is_wet_or_green(&format!("facts.{fact}")), [false; 3], "{fact}");
    }
}
