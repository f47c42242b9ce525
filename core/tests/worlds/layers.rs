//! Each kind of layer does what its keys say.

use crate::measure::{anywhere, assert_within, heights_m, preset, quantile, rms, share};

const NOISE: &str = "{ kind = 'noise', size_m = 2000, height_m = 50, octaves = 1 }";

fn stacked_m(layers: &str, places: &[[f64; 2]]) -> Vec<f64> {
    heights_m(&preset("moonlike", &format!("layer = [{layers}]")), places)
}

fn added_at_m(layers: &str, places: &[[f64; 2]]) -> Vec<f64> {
    stacked_m(layers, places).iter().zip(stacked_m("", places)).map(|(with_m, without_m)| with_m - without_m).collect()
}

fn added_m(layers: &str) -> Vec<f64> {
    added_at_m(layers, &anywhere(4000))
}

/// How often what the layers add passes its median along 100 km of the equator.
fn crossings(layers: &str) -> f64 {
    let line: Vec<_> = (0..5000).map(|k| [(f64::from(k) * 20.0 / 1_737_400.0).to_degrees(), 0.0]).collect();
    let added_m = added_at_m(layers, &line);
    let middle_m = quantile(&added_m, 0.5);
    added_m.windows(2).filter(|pair| (pair[0] > middle_m) != (pair[1] > middle_m)).count() as f64
}

#[test]
fn noise_and_ridges_have_their_height_size_and_octaves() {
    for kind in ["noise", "ridges"] {
        let layer = |size_m: u32, height_m: i32, octaves: u32| {
            format!("{{ kind = '{kind}', size_m = {size_m}, height_m = {height_m}, octaves = {octaves} }}")
        };
        let (plain_m, flipped_m) = (added_m(&layer(2000, 50, 1)), added_m(&layer(2000, -100, 1)));
        assert_within("the span over height_m", (quantile(&plain_m, 0.99) - quantile(&plain_m, 0.01)) / 50.0, 0.5..2.0);
        assert!(plain_m.iter().zip(flipped_m).all(|(plain_m, flipped_m)| (2.0 * plain_m + flipped_m).abs() < 0.01));
        let plain = crossings(&layer(2000, 50, 1));
        assert_within("the crossings in one size_m", plain / 50.0, 0.5..4.0);
        assert_within("those of a quarter the size", crossings(&layer(500, 50, 1)) / plain, 2.5..6.0);
        assert_within("those of five octaves", crossings(&layer(2000, 50, 5)) / plain, 1.3..);
    }
}

#[test]
fn ridges_crease_at_their_crests_and_noise_nowhere() {
    let line: Vec<_> = (0..4000).map(|k| [f64::from(k) * 1e-3, 0.0]).collect();
    let sharpness = |kind: &str| {
        let added_m = added_at_m(&NOISE.replace("noise", kind), &line);
        let bends_m: Vec<f64> = added_m.windows(3).map(|h| 2.0 * h[1] - h[0] - h[2]).collect();
        quantile(&bends_m, 0.99) / -quantile(&bends_m, 0.01)
    };
    assert_within("the crests of noise over its troughs", sharpness("noise"), 0.6..1.6);
    assert_within("the crests of ridges over their troughs", sharpness("ridges"), 2.0..);
}

#[test]
fn terraces_level_the_ground_at_multiples_of_their_height() {
    let terraces = |strength: f64| format!("{{ kind = 'terraces', height_m = 40, strength = {strength} }}");
    let on_treads = |layers: &str| {
        share(stacked_m(layers, &anywhere(4000)), |height_m| (height_m - (height_m / 40.0).round() * 40.0).abs() < 0.1)
    };
    assert_within("the share on treads", on_treads(&terraces(1.0)), 0.5..0.8);
    assert_within("that share under later noise", on_treads(&format!("{}, {NOISE}", terraces(1.0))), ..0.03);
    assert_within("that share over earlier noise", on_treads(&format!("{NOISE}, {}", terraces(1.0))), 0.5..0.8);
    let [none_m, half_m, full_m] = [0.0, 0.5, 1.0].map(|strength| rms(added_m(&terraces(strength))));
    assert!(none_m == 0.0 && (half_m / full_m - 0.5).abs() < 0.01, "{none_m}, {half_m} and {full_m}");
}

#[test]
fn craters_have_their_size_density_and_octaves() {
    let craters = |size_m: u32, density: f64, octaves: u32| {
        added_m(&format!("{{ kind = 'craters', size_m = {size_m}, density = {density}, octaves = {octaves} }}"))
    };
    let touched = |added_m: Vec<f64>| share(added_m, |added_m| added_m != 0.0);
    let (full_m, full) = (craters(1000, 1.0, 1), touched(craters(1000, 1.0, 1)));
    assert_within("the deepest bowl over size_m", -quantile(&full_m, 0.0) / 1000.0, 0.08..0.3);
    assert_within("the highest rim over size_m", quantile(&full_m, 1.0) / 1000.0, 0.01..0.1);
    assert_within("the relief of a tenth the size", rms(craters(100, 1.0, 1)) / rms(full_m), 0.07..0.14);
    assert_within("the area at half the density", touched(craters(1000, 0.5, 1)) / full, 0.4..0.6);
    assert_within("the area of three octaves", touched(craters(1000, 1.0, 3)) / full, 1.8..3.0);
    assert_eq!(touched(craters(1000, 0.0, 3)), 0.0);
}

#[test]
fn a_mask_keeps_later_layers_to_its_heights() {
    let ground_m = stacked_m("", &anywhere(4000));
    let [low_m, high_m] = [0.3, 0.7].map(|share| quantile(&ground_m, share));
    let mask = format!("{{ kind = 'mask', above_m = {low_m}, below_m = {high_m}, blend_m = 20 }}");
    for layer in [NOISE, "{ kind = 'craters', size_m = 900 }", "{ kind = 'terraces', height_m = 40 }"] {
        let (masked_m, free_m) = (added_m(&format!("{mask}, {layer}")), added_m(layer));
        for ((ground_m, masked_m), free_m) in ground_m.iter().zip(masked_m).zip(free_m) {
            let inside_m = (ground_m - low_m).min(high_m - ground_m);
            assert!(inside_m > -10.1 || masked_m == 0.0, "{layer} adds {masked_m} m at {ground_m} m");
            assert!(inside_m < 10.1 || masked_m == free_m, "{layer} adds {masked_m} m and not {free_m}");
        }
    }
}

#[test]
fn a_mask_covers_its_share_and_reaches_from_itself_to_the_next() {
    for coverage in [0.2, 0.5, 0.8] {
        // Terraces draw no random numbers, so they are the same with the mask and without.
        let mask = format!("{{ kind = 'mask', size_m = 50e3, coverage = {coverage} }}");
        let terraces = "{ kind = 'terraces', height_m = 400, strength = 1 }";
        let pairs_m = added_m(&format!("{mask}, {terraces}")).into_iter().zip(added_m(terraces));
        let open = share(pairs_m, |(masked_m, free_m)| masked_m / free_m > 0.5);
        assert_within("the error in coverage", open - coverage, -0.06..0.06);
    }
    let shut = "{ kind = 'mask', above_m = 1e5 }";
    assert_eq!(rms(added_m(&format!("{shut}, {NOISE}"))), 0.0);
    assert_eq!(added_m(&format!("{NOISE}, {shut}")), added_m(NOISE));
    assert_eq!(added_m(&format!("{shut}, {{ kind = 'mask' }}, {NOISE}")), added_m(NOISE));
}
