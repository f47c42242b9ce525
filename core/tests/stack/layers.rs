use crate::geotiff_writer::GeoTiff;
use crate::{height_at, normal_error, stack, try_world};
use facett::field::Band;
use facett::tile::Tile;
use facett::{Cancel, Grid, TileId, World, query};
use tempfile::TempPath;

/// Of the middle layer, in degrees.
const PIXEL: f64 = 0.001;

fn globe() -> TempPath {
    GeoTiff::new([360, 180], |_, _| 100i16).globe().write()
}

/// 0.4 degrees a side from 10 east, 1 north. It has a void of 120 pixels round pixel 200,200, and one of 3 at 100,100.
fn middle() -> TempPath {
    let is_void = |col: u32, row: u32, at: u32, half: u32| col.abs_diff(at) <= half && row.abs_diff(at) <= half;
    let height = |col, row| if is_void(col, row, 200, 60) || is_void(col, row, 100, 1) { -9999i16 } else { 500 };
    GeoTiff::new([400, 400], height).geographic([10.0, 1.0], [PIXEL; 2]).nodata("-9999").write()
}

/// 20 cm pixels, 100 m a side, round the middle layer's pixel 60,330.
fn lidar() -> TempPath {
    let [lon, lat] = pixel(60.0, 330.0);
    GeoTiff::new([500, 500], |col, _| 520.0 + 0.01 * col as f32)
        .geographic([lon - 4.5e-4, lat + 4.5e-4], [1.8e-6; 2])
        .write()
}

fn pixel(col: f64, row: f64) -> [f64; 2] {
    [10.0 + (col + 0.5) * PIXEL, 1.0 - (row + 0.5) * PIXEL]
}

fn tile_at(world: &World, place: [f64; 2], level: u8) -> TileId {
    let shape = world.shape();
    shape.tile_at(shape.lattice_of_foot(&shape.foot_of_map(place).unwrap()).round().as_ivec3(), level)
}

#[test]
fn finer_files_lie_on_top_in_any_order_unless_a_priority_says_otherwise() {
    let (globe, middle, lidar) = (globe(), middle(), lidar());
    for order in [[&globe, &middle, &lidar], [&lidar, &middle, &globe], [&middle, &globe, &lidar]] {
        let world = stack("", &order.map(|path| (&**path, "")));
        assert_eq!(height_at(&world, [50.0, 0.0]), 100.0);
        assert_eq!(height_at(&world, pixel(330.0, 60.0)), 500.0);
        assert!((height_at(&world, pixel(60.0, 330.0)) - 522.495).abs() < 1e-3);
    }
    let world = stack("", &[(&globe, ""), (&middle, "priority = 1"), (&lidar, "")]);
    assert_eq!(height_at(&world, pixel(60.0, 330.0)), 500.0);
}

#[test]
fn an_edge_rises_smoothly_over_its_feather_with_true_normals() {
    let (globe, middle) = (globe(), middle());
    for (keys, width_px) in [("", 32.0), ("feather_m = 1113.2", 10.0)] {
        let world = stack("", &[(&globe, ""), (&middle, keys)]);
        let inside = |pixels: f64| pixel(pixels - 0.5, 330.0);
        assert_eq!([-0.01, 1.01 * width_px].map(|pixels| height_at(&world, inside(pixels))), [100.0, 500.0]);
        assert!((height_at(&world, inside(width_px / 2.0)) - 300.0).abs() < 3.0);
        for share in [0.1, 0.3, 0.5, 0.9] {
            assert!(normal_error(&world, inside(share * width_px), 5.0) < 1e-3, "{keys} at {share}");
        }
    }
    let cliff = stack("", &[(&globe, ""), (&middle, "feather_m = 0")]);
    assert_eq!([-0.51, -0.49].map(|col| height_at(&cliff, pixel(col, 330.0))), [100.0, 500.0]);
}

#[test]
fn a_large_void_takes_the_layer_below_at_every_level_and_no_data_beside_it_changes() {
    let (globe, middle) = (globe(), middle());
    let world = stack("", &[(&globe, ""), (&middle, "")]);
    for cell_m in [0.0, 100.0, 500.0, 2000.0] {
        let heights_m = |places: &[[f64; 2]]| query::surfaces(&world, Band { cell_m }, places).unwrap();
        assert_eq!(heights_m(&[pixel(200.0, 200.0)])[0].height_m, 100.0, "at {cell_m} m");
        let across: Vec<_> = (90..310).map(|col| pixel(col.into(), 200.0)).collect();
        for pair in heights_m(&across).windows(2) {
            assert!((100.0..=500.0).contains(&pair[0].height_m));
            assert!((pair[0].height_m - pair[1].height_m).abs() < 80.0, "a step at {cell_m} m");
        }
    }
    for [col, row] in [[139, 200], [261, 200], [200, 139], [139, 139], [261, 261], [100, 100]] {
        assert_eq!(height_at(&world, pixel(col.into(), row.into())), 500.0, "at {col},{row}");
    }
    assert!(normal_error(&world, pixel(160.0, 200.0), 5.0) < 1e-3);
}

#[test]
fn generated_ground_is_untouched_outside_a_file_and_leaves_no_river_inside() {
    let middle = middle();
    let (plain, world) =
        (stack("preset = 'earthlike'", &[]), stack("preset = 'earthlike'\nover_preset = true", &[(&middle, "")]));
    for place in [pixel(-1.0, 50.0), [-100.0, 40.0], [-170.0, -1.0], pixel(200.0, 200.0)] {
        assert_eq!(height_at(&world, place), height_at(&plain, place));
    }
    let places: Vec<_> = (400..3600).map(|col| pixel(f64::from(col) / 10.0, 300.0)).collect();
    for surface in query::surfaces(&world, Band::FINEST, &places).unwrap() {
        assert_eq!((surface.height_m, surface.water_depth_m()), (500.0, 0.0));
    }
    assert!(world.is_generated() && !world.shape().is_plane());
}

#[test]
fn tiles_and_queries_agree_to_the_bit_across_every_blend() {
    let (globe, middle, lidar) = (globe(), middle(), lidar());
    let files = [(&*globe, "detail = true"), (&*middle, "detail = true"), (&*lidar, "")];
    for world in [stack("preset = 'moonlike'", &files), stack("preset = 'moonlike'\nover_preset = true", &files[1..])] {
        let (shape, grid, cancel) = (world.shape(), Grid::default(), Cancel::default());
        for place in [pixel(10.0, 10.0), pixel(150.0, 200.0), pixel(59.57, 330.0)] {
            for id in (0..=world.deepest_level(grid)).step_by(2).map(|level| tile_at(&world, place, level)) {
                let tile = Tile::generate(&world, grid, id, &cancel).unwrap();
                let vertices = [[0, 0], [32, 7], [13, 32], [16, 16], [32, 32]];
                let feet = vertices.map(|[i, j]| shape.foot_of_lattice(id.lattice_point(i, j, 32)));
                for (foot, vertex) in feet.iter().zip(vertices) {
                    let check = &mut |alone: facett::field::Samples| {
                        assert_eq!(alone.height_m[0], tile.height_m(vertex), "{id:?}")
                    };
                    world.field().sample(Tile::band(&world, grid, id.level), &[*foot], &cancel, check).unwrap();
                }
            }
        }
    }
}

#[test]
fn the_floor_follows_the_local_data_and_never_stops_above_a_small_layer() {
    let (globe, lidar) = (globe(), lidar());
    let (world, grid) = (stack("", &[(&globe, ""), (&lidar, "")]), Grid::default());
    let [on, off] = [pixel(60.0, 330.0), pixel(300.0, 30.0)];
    let cell_m = |place| world.shape().cell_m(world.deepest_level_at(grid, tile_at(&world, place, 18)), 32);
    assert!(cell_m(on) <= 0.2 && (0.3..=0.6).contains(&cell_m(off)));
    let floor_at = |place| {
        let is_final = |&level: &u8| {
            Tile::generate(&world, grid, tile_at(&world, place, level), &Cancel::default()).unwrap().summary.is_final
        };
        world.shape().cell_m((0..).find(is_final).unwrap(), 32)
    };
    assert!(floor_at(on) < 0.45 && floor_at(off) > 50.0, "{} and {}", floor_at(on), floor_at(off));
}

#[test]
fn regions_make_one_plane_that_crops_none_of_them() {
    let west = GeoTiff::new([100, 100], |_, _| 10i16).geographic([5.0, 46.0], [0.01; 2]).write();
    let east = GeoTiff::new([400, 100], |_, _| 30i16).geographic([5.8, 45.6], [0.002; 2]).write();
    let world = stack("", &[(&west, ""), (&east, "")]);
    assert!(world.shape().is_plane());
    assert_eq!([[5.01, 45.99], [6.5, 45.5]].map(|place| height_at(&world, place)), [10.0, 30.0]);
    let [lon, lat] = world.lon_lat_of_map([0.0; 2]).unwrap();
    assert!((lon - 5.8).abs() < 1e-9 && (lat - 45.5).abs() < 1e-9);
}

#[test]
fn a_layer_that_cannot_be_laid_is_an_error_that_names_it() {
    let (globe, middle) = (globe(), middle());
    let unplaced = GeoTiff::new([8, 8], |_, _| 1i16).write();
    let lunar = GeoTiff::new([8, 8], |_, _| 1i16).geographic([0.0; 2], [0.1; 2]).on_sphere(1_737_400.0).write();
    let far = GeoTiff::new([8, 8], |_, _| 1i16).geographic([60.0, 1.0], [0.1; 2]).write();
    let missing = globe.with_file_name("not there.tif");
    for (keys, lower, upper, named, cause) in [
        ("", &*globe, &*missing, &*missing, "not there"),
        ("", &globe, &unplaced, &unplaced, "crs"),
        ("", &globe, &lunar, &lunar, "radius"),
        ("", &far, &middle, &far, "over_preset"),
        ("over_preset = true", &far, &middle, &far, "preset is missing"),
    ] {
        let message = try_world(keys, &[("elevation", lower, ""), ("elevation", upper, "")]).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains(named.to_str().unwrap()), "{message}");
    }
}

#[test]
fn files_that_meet_keep_their_samples_and_show_nothing_between_them() {
    let tile = |lon: f64, height_m: i16| GeoTiff::new([100, 100], |_, _| height_m).geographic([lon, 1.0], [0.01; 2]);
    let globe = globe();
    for (centre, is_point) in [(0.005, false), (0.0, true)] {
        let write = |tile: GeoTiff<i16>| if is_point { tile.pixel_is_point().write() } else { tile.write() };
        let (west, east) = (write(tile(5.0, 2000)), write(tile(6.0, 2100)));
        let files = [(&*west, ""), (&*east, ""), (&*globe, "")];
        for world in [stack("", &files[..2]), stack("", &files)] {
            assert_eq!([5.99, 6.0].map(|lon| height_at(&world, [lon + centre, 0.5])), [2000.0, 2100.0]);
            for step in 0..400 {
                let height_m = height_at(&world, [5.98 + f64::from(step) * 1e-4, 0.5]);
                assert!((2000.0..=2100.0).contains(&height_m), "{height_m} at step {step}");
            }
        }
        assert_eq!(height_at(&stack("", &files[..2]), [6.98, 0.98]), 2100.0, "there is nothing to fade into");
    }
}

#[test]
fn a_slope_goes_on_across_files_that_meet() {
    // 100 m a pixel, with the last sample of the first file at longitude 5.99.
    let tile = |lon: f64, first: u32| {
        GeoTiff::new([100, 100], |col, _| 100 * (first + col) as i16).geographic([lon, 1.0], [0.01; 2])
    };
    let areas = [tile(4.995, 0), tile(5.995, 100)];
    let points = [tile(5.0, 0), tile(6.0, 100)].map(GeoTiff::pixel_is_point);
    let sharing = [tile(5.0, 0), tile(5.99, 99)].map(GeoTiff::pixel_is_point);
    for [west, east] in [areas, points, sharing].map(|pair| pair.map(|tile| tile.write())) {
        for world in [stack("", &[(&west, ""), (&east, "")]), stack("", &[(&east, ""), (&west, "")])] {
            for lon in (0..80).map(|step| 5.975 + f64::from(step) * 5e-4) {
                let miss_m = height_at(&world, [lon, 0.5]) - (lon - 5.0) * 1e4;
                assert!(miss_m.abs() < 14.0, "{miss_m} m at {lon}");
            }
        }
    }
}

#[test]
fn a_pole_is_no_edge_and_a_preset_keeps_its_shape_under_a_globe() {
    let (globe, cap) = (globe(), GeoTiff::new([720, 40], |_, _| 3000i16).geographic([0.0, 90.0], [0.5; 2]).write());
    let world = stack("", &[(&globe, ""), (&cap, "")]);
    assert_eq!([88.0, 89.5, 90.0].map(|lat| height_at(&world, [33.0, lat])), [3000.0; 3]);
    assert!(!world.field().is_amended(tile_at(&world, [10.0, 20.0], 5)), "far ground pays nothing for it");
    let moon = stack("preset = 'moonlike'\nover_preset = true", &[(&globe, "")]);
    assert_eq!((moon.shape().radius_m(), height_at(&moon, [1.0, 2.0])), (1_737_400.0, 100.0));
}
