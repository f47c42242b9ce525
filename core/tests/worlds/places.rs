//! The places to visit are what they are called.

use crate::geotiff_writer::GeoTiff;
use crate::measure::{anywhere, assert_within, heights_m, mean, preset, quantile, ring_m, share, world};
use facett::field::Band;
use facett::query::{self, places};
use facett::world::Preset;

#[test]
fn a_summit_is_higher_than_anywhere_else_that_is_tried() {
    for name in Preset::ALL.map(Preset::name) {
        let world = preset(name, "seed = 2");
        let summit = places(&world).unwrap().summit;
        assert_eq!(query::height(&world, summit.place).unwrap(), summit.height_m);
        let highest_m = quantile(&heights_m(&world, &anywhere(20_000)), 1.0);
        assert_within(&format!("{name}'s summit over the best of many tries"), summit.height_m / highest_m, 1.0..);
    }
}

#[test]
fn the_deepest_crater_has_a_raised_rim_all_round() {
    let layered = "facts.age_gyr = 0\nrelief = 0.01\nlayer = [{ kind = 'craters', size_m = 3000 }]";
    for (name, keys) in [("moonlike", ""), ("moonlike", "seed = 5"), ("marslike", ""), ("moonlike", layered)] {
        let world = preset(name, keys);
        let crater = places(&world).unwrap().deepest_crater.unwrap();
        let foot = world.shape().foot_of_map(crater.place).unwrap();
        let [floor_m, rim_m, outside_m] =
            [0.15, 0.5, 0.8].map(|out| ring_m(&world, &foot, out * crater.diameter_m, 64));
        let [floor_m, outside_m] = [floor_m, outside_m].map(mean);
        assert_eq!(share(&rim_m, |&rim_m| rim_m > floor_m), 1.0, "{crater:?} on {name}");
        assert_within("the depth over the stated one", (mean(rim_m.clone()) - floor_m) / crater.depth_m, 0.85..1.15);
        assert_within("the rim's height over the depth", (mean(rim_m) - outside_m) / crater.depth_m, 0.08..);
    }
}

#[test]
fn a_crater_is_told_from_a_deeper_basin_and_a_lone_peak_is_found() {
    let file = GeoTiff::new([400, 400], |col, row| {
        let from = |x: f32, y: f32| (col as f32 - x).hypot(row as f32 - y);
        let out = from(300.0, 100.0) / 25.0;
        let crater_m = if out < 1.0 { 300.0 * out * out - 220.0 } else { 80.0 / out.powi(4) };
        let bump = |distance: f32| (-distance * distance).exp();
        crater_m - 2000.0 * bump(from(110.0, 290.0) / 50.0) + 500.0 * bump(from(60.0, 50.0) / 3.0)
    });
    let file = file.projected(100.0).write();
    let world = world(&format!("preset = 'moonlike'\nelevation.file = '{}'", file.display()));
    let pixels_from = |[x, y]: [f64; 2], col, row| {
        let [true_x, true_y] = world.raster().unwrap().map_of_pixel(col, row);
        (x - true_x).hypot(y - true_y) / 100.0
    };
    let found = places(&world).unwrap();
    let crater = found.deepest_crater.unwrap();
    assert!(
        pixels_from(found.summit.place, 60.0, 50.0) < 0.1 && pixels_from(crater.place, 300.0, 100.0) < 3.0,
        "{found:?}"
    );
    assert!((crater.diameter_m - 5000.0).abs() < 500.0 && (220.0..300.0).contains(&crater.depth_m), "{crater:?}");
}

#[test]
fn a_world_has_only_the_places_that_it_should_and_always_the_same() {
    let earth = world("preset = 'earthlike'");
    let found = places(&earth).unwrap();
    assert_eq!(found, places(&world("preset = 'earthlike'")).unwrap());
    assert_eq!(found.deepest_crater, None);
    for water in [found.largest_river_mouth.unwrap(), found.largest_lake.unwrap()] {
        let surface = query::surfaces(&earth, Band::FINEST, &[water.place]).unwrap()[0];
        assert!(surface.water_depth_m() > 0.0 && (surface.water_level_m - water.level_m).abs() < 1.0, "{water:?}");
    }
    let young_moon = places(&preset("moonlike", "facts.age_gyr = 0")).unwrap();
    assert_eq!(
        (young_moon.largest_river_mouth, young_moon.largest_lake, young_moon.deepest_crater),
        (None, None, None)
    );
}
