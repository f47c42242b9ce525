//! The presets are like the bodies that they are named after, and hide the lattice that makes them.

use crate::measure::{anywhere, assert_within, feet, heights_m, heights_under_m, mean, preset, quantile};
use crate::measure::{ring_m, rms, rms_slope, share, surfaces, world};
use facett::field::{Band, Cover};
use facett::geo::Foot;
use facett::glam::DVec3;
use facett::query;
use facett::world::Preset;

#[test]
fn lunar_ground_slopes_by_5_to_20_degrees_over_a_metre() {
    for seed in 0..3 {
        let moon = preset("moonlike", &format!("seed = {seed}"));
        let slope = rms_slope(&moon, &feet(&moon, &anywhere(2000)), 1.0);
        assert_within("the RMS slope in degrees", slope.atan().to_degrees(), 5.0..20.0);
    }
}

#[test]
fn an_earth_has_continents_and_ocean_floors_with_little_between() {
    for (seed, water) in [(0, 0.68), (1, 0.68), (2, 0.68), (3, 0.4), (4, 0.85)] {
        let earth = preset("earthlike", &format!("seed = {seed}\nfacts.water = {water}"));
        let heights_m = heights_m(&earth, &anywhere(8000));
        assert_within("the error in the share of water", share(&heights_m, |&h| h < 0.0) - water, -0.07..0.07);
        let in_kilometre = |from_m: i32| share(&heights_m, |&h| (0.0..1000.0).contains(&(h - f64::from(from_m))));
        let shares = |starts_m: std::ops::Range<i32>| starts_m.step_by(250).map(in_kilometre);
        let [floors, continents] = [-7000..-3000, -750..1000].map(|starts_m| shares(starts_m).fold(0.0, f64::max));
        let slopes = shares(-3500..-1000).fold(1.0, f64::min);
        assert_within("the lesser mode over the dip between them", floors.min(continents) / slopes, 1.5..);
    }
}

#[test]
fn mountains_stand_in_belts() {
    for seed in 0..3 {
        let (earth, places) = (preset("earthlike", &format!("seed = {seed}")), anywhere(8000));
        // Ice sheets are high too.
        let places: Vec<_> = places.into_iter().filter(|place| place[1].abs() < 55.0).collect();
        let heights_m = heights_m(&earth, &places);
        let high_m = quantile(&heights_m, 0.99);
        let peaks = feet(&earth, &places).into_iter().zip(&heights_m).filter(|(_, height_m)| **height_m > high_m);
        // From a belt's peak the ground stays high both ways along it. From a lone one it falls every way.
        let along_and_across_m = |(foot, _): (Foot, _)| {
            let ring_m = ring_m(&earth, &foot, 500e3, 36);
            let ways_m: Vec<f64> = (0..18).map(|k| ring_m[k].midpoint(ring_m[k + 18])).collect();
            let along = (0..18).max_by(|&a, &b| ways_m[a].total_cmp(&ways_m[b])).unwrap();
            [ways_m[along], ways_m[(along + 9) % 18]]
        };
        let pairs_m: Vec<[f64; 2]> = peaks.map(along_and_across_m).collect();
        let [along, across] = [0, 1].map(|way| mean(pairs_m.iter().map(|pair_m| pair_m[way])) / high_m);
        assert_within("the height 500 km along a range, as a share", along, 0.55..);
        assert_within("the height 500 km across it", across, ..0.5 * along);
    }
}

#[test]
fn slopes_favour_no_axis_of_the_lattice() {
    for name in Preset::ALL.map(Preset::name) {
        let world = preset(name, "shape.radius_m = 1e6");
        // The lattice's axes run east and north across the middles of the four faces round the equator.
        let to_a_middle = |(k, [lon, lat]): (usize, [f64; 2])| [lon / 9.0 + 90.0 * (k % 4) as f64, lat / 4.5];
        let places: Vec<_> = anywhere(12_000).into_iter().enumerate().map(to_a_middle).collect();
        for cell_m in [0.0, 30.0, 2000.0] {
            let surfaces = query::surfaces(&world, Band { cell_m }, &places).unwrap();
            let azimuth = |(foot, surface): (Foot, query::Surface)| {
                let normal = foot.east_north_up(world.shape()).transpose() * surface.normal.as_dvec3();
                normal.y.atan2(normal.x)
            };
            let azimuths: Vec<f64> = feet(&world, &places).into_iter().zip(surfaces).map(azimuth).collect();
            // Wind and cracks give a grain one way. A lattice gives it two ways at right angles.
            let [sin, cos] = [f64::sin, f64::cos].map(|wave| mean(azimuths.iter().map(|azimuth| wave(4.0 * azimuth))));
            assert_within(&format!("the fourfold bias of {name} at {cell_m} m"), sin.hypot(cos), ..0.05);
        }
    }
}

#[test]
fn the_ground_is_no_rougher_or_smoother_across_a_cube_edge() {
    for name in Preset::ALL.map(Preset::name) {
        let world = preset(name, "shape.radius_m = 1e6");
        for step_m in [1.0, 300.0] {
            // The bend of the ground across lines that run beside all twelve edges, `steps` away.
            let bend_m = |steps: f64| {
                let triple = |k: usize| {
                    let [a, b] = [1, 2].map(|bit| if (k / 3) & bit == 0 { 1.0 } else { -1.0 });
                    let turned = |parts: [f64; 3]| DVec3::from_array([0, 1, 2].map(|axis| parts[(axis + k) % 3]));
                    let (edge, across) = (turned([a, b, k as f64 / 3000.0 - 1.0]), turned([a, -b, 0.0]));
                    [-1.0, 0.0, 1.0].map(|side| edge.normalize() * 1e6 + across.normalize() * (steps + side) * step_m)
                };
                let heights_m = heights_under_m(&world, (0..6000).flat_map(triple));
                rms(heights_m.chunks(3).map(|h| h[0] - 2.0 * h[1] + h[2]))
            };
            let [left, on, right] = [-4.0, 0.0, 4.0].map(bend_m);
            assert_within(&format!("{name}'s bend on an edge at {step_m} m"), on / left.midpoint(right), 0.8..1.25);
            assert_within(&format!("{name}'s bend on one side over the other"), left / right, 0.8..1.25);
        }
    }
}

#[test]
fn every_kind_of_cover_is_a_share_and_lies_thick_somewhere() {
    let mut thickest = [0.0_f32; 6];
    for name in Preset::ALL.map(Preset::name) {
        for surface in surfaces(&world(&format!("preset = '{name}'")), 6000) {
            let Cover { vegetation, ice, ejecta, basalt, wetness, minerals } = surface.cover;
            for (most, share) in thickest.iter_mut().zip([vegetation, ice, ejecta, basalt, wetness, minerals]) {
                assert!((0.0..=1.0).contains(&share), "{surface:?} on {name}");
                *most = most.max(share);
            }
            assert!(vegetation == 0.0 || name == "earthlike", "{surface:?} on {name}");
        }
    }
    assert!(thickest.iter().all(|&share| share > 0.5), "{thickest:?}");
}
