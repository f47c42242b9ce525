//! Each of a body's facts changes its ground the way that it should.

use crate::measure::{anywhere, assert_within, feet, heights_m, mean, preset, quantile, ring_m, rms, share, surfaces};

/// How much craters of about this radius bend the ground. With so little other relief, they are all that age adds.
fn crater_bend_m(age_gyr: f64, air_bar: f64, radius_m: f64) -> f64 {
    let [bare_m, aged_m] = [0.0, age_gyr].map(|age_gyr| {
        let keys = format!("relief = 0.001\nfacts = {{ air_bar = {air_bar}, age_gyr = {age_gyr} }}");
        let (world, places) = (preset("moonlike", &keys), anywhere(3000));
        let bend_m = |(foot, height_m)| mean(ring_m(&world, foot, radius_m, 4)) - height_m;
        rms(feet(&world, &places).iter().zip(heights_m(&world, &places)).map(bend_m))
    });
    (aged_m * aged_m - bare_m * bare_m).max(0.0).sqrt()
}

#[test]
fn an_older_surface_is_more_cratered() {
    for radius_m in [30.0, 10e3] {
        let [young, middle, old] = [0.3, 1.5, 4.4].map(|age_gyr| crater_bend_m(age_gyr, 0.0, radius_m));
        assert!(1.3 * young < middle && 1.3 * middle < old, "{young}, {middle} and {old} at {radius_m} m");
    }
}

#[test]
fn air_removes_small_craters_and_leaves_large_ones() {
    let [small, large] =
        [15.0, 20e3].map(|radius_m| crater_bend_m(4.4, 1.0, radius_m) / crater_bend_m(4.4, 0.0, radius_m));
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
