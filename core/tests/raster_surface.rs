//! The surface through a file's samples: its smoothness, its overviews, its bounds and its purity.

#![cfg(feature = "geotiff")]

mod geotiff_writer;

use facett::raster::{Raster, RasterOptions, Sample};
use facett::{Cancel, Error};
use fastrand::Rng;
use geotiff_writer::{GeoTiff, Opened};

const MOON_M: f64 = 1_737_400.0;

fn sample_all(raster: &Raster, spacing_m: f64, points: &[[f64; 2]]) -> Vec<Sample> {
    let (x, y): (Vec<f64>, Vec<f64>) = points.iter().map(|&[x, y]| (x, y)).unzip();
    let mut out = vec![Sample::default(); points.len()];
    raster.sample(spacing_m, &x, &y, &mut out, &Cancel::default()).unwrap();
    out
}

fn sample(raster: &Raster, spacing_m: f64, point: [f64; 2]) -> Sample {
    sample_all(raster, spacing_m, &[point])[0]
}

fn bounds(raster: &Raster, min: [f64; 2], max: [f64; 2]) -> Option<[f32; 2]> {
    raster.height_bounds(min, max, &Cancel::default()).unwrap()
}

fn bits(sample: &Sample) -> [u32; 3] {
    [sample.height_m, sample.slope_east, sample.slope_north].map(f32::to_bits)
}

/// From 0 to 999.
fn noise(col: u32, row: u32) -> i16 {
    let hash = (col << 16 | row).wrapping_mul(0x9E37_79B9);
    ((hash ^ hash >> 15).wrapping_mul(0x85EB_CA6B) >> 8).rem_euclid(1000) as i16
}

fn points_in(random: &mut Rng, min: [f64; 2], max: [f64; 2], count: usize) -> Vec<[f64; 2]> {
    let mut point = || [0, 1].map(|axis| min[axis] + random.f64() * (max[axis] - min[axis]));
    (0..count).map(|_| point()).collect()
}

/// A spacing for each level.
fn spacings(raster: &Raster) -> impl Iterator<Item = f64> {
    let pixel_m = raster.pixel_m()[0];
    (0..12).map(move |level| pixel_m * f64::from(1 << level))
}

/// Area pixels from Greenwich; points on both poles with a repeated column and an overview; points
/// that miss the south pole; and south up.
fn rough_globes() -> [Opened; 4] {
    let on_poles = |col, row| {
        if row % 150 == 0 { 500 } else { noise(col % 300, row) }
    };
    [
        GeoTiff::new([270, 135], noise).geographic([0.0, 90.0], [360.0 / 270.0; 2]),
        GeoTiff::new([301, 151], on_poles)
            .overview([151, 76], noise)
            .geographic([-180.0, 90.0], [1.2; 2])
            .pixel_is_point(),
        GeoTiff::new([300, 150], on_poles).geographic([-180.0, 90.0], [1.2; 2]).pixel_is_point(),
        GeoTiff::new([90, 45], noise).geographic([-180.0, -90.0], [4.0, -4.0]),
    ]
    .map(|file| file.on_sphere(MOON_M).open())
}

#[test]
fn the_surface_passes_through_every_sample() {
    let [from_greenwich, on_poles, one_pole, south_up] = rough_globes();
    let region = GeoTiff::new([300, 270], noise).projected(30.0).open();
    for (raster, period, pole_rows) in [
        (from_greenwich, 270, &[][..]),
        (on_poles, 300, &[0, 150]),
        (one_pole, 300, &[0]),
        (south_up, 90, &[]),
        (region, 300, &[]),
    ] {
        let [cols, rows] = raster.size();
        let pixels = (0..cols * rows).map(|i| (i % cols, i / cols));
        let points: Vec<_> = pixels.clone().map(|(col, row)| raster.map_of_pixel(col.into(), row.into())).collect();
        for ((col, row), sample) in pixels.zip(sample_all(&raster, 0.0, &points)) {
            let expected = if pole_rows.contains(&row) { 500 } else { noise(col % period, row) };
            let error = sample.height_m - f32::from(expected);
            assert!(error.abs() < 1e-3, "{cols}x{rows} is off by {error} at {col},{row}");
        }
    }
}

#[test]
fn slopes_are_the_derivatives_of_the_heights() {
    let mut random = Rng::with_seed(1);
    let [globe, ..] = rough_globes();
    let turned =
        GeoTiff::new([300, 300], noise).projected(1.0).transformation([8e3, 6e3, 0.0], [3e3, -4e3, 0.0]).open();
    let mut on_globe = points_in(&mut random, [-180.0, -89.0], [180.0, 89.0], 300);
    on_globe.extend(points_in(&mut random, [-180.0, 89.3], [180.0, 89.9], 50));
    let on_region = points_in(&mut random, [-3e5; 2], [3e5; 2], 300);
    let degree_m = MOON_M.to_radians();
    for (raster, points, step) in [(&globe, on_globe, 2e-3), (&turned, on_region, 10.0)] {
        for spacing_m in spacings(raster).take(4) {
            for &[x, y] in &points {
                let unit_m = if step < 1.0 { [degree_m * y.to_radians().cos(), degree_m] } else { [1.0; 2] };
                let around = [[x, y], [x + step, y], [x - step, y], [x, y + step], [x, y - step]];
                let s = sample_all(raster, spacing_m, &around);
                for (axis, slope) in [s[0].slope_east, s[0].slope_north].into_iter().enumerate() {
                    let rise = f64::from(s[1 + 2 * axis].height_m - s[2 + 2 * axis].height_m);
                    let error = rise - f64::from(slope) * 2.0 * step * unit_m[axis];
                    assert!(error.abs() < 0.01, "axis {axis} is off by {error} in {rise} at {x},{y}");
                }
            }
        }
    }
}

#[test]
fn a_plane_stays_a_plane_to_its_edges_and_is_level_outside() {
    let raster = GeoTiff::new([512, 256], |col, row| (col + 2 * row) as f32).projected(1.0).open();
    let mut points = points_in(&mut Rng::with_seed(2), [-256.0, -128.0], [256.0, 128.0], 500);
    points.extend([[-256.0, -128.0], [256.0, 128.0]]);
    for spacing_m in spacings(&raster).take(8) {
        for (&[x, y], s) in points.iter().zip(sample_all(&raster, spacing_m, &points)) {
            let errors = [s.height_m - (510.5 + x - 2.0 * y) as f32, s.slope_east - 1.0, s.slope_north + 2.0];
            assert!(errors.iter().all(|error| error.abs() < 1e-3), "{s:?} at {x},{y}, {spacing_m} m");
        }
    }
    let (edge, outside) = (sample(&raster, 0.0, [256.0, 9.0]), sample(&raster, 0.0, [1e300, 9.0]));
    assert_eq!(outside, Sample { slope_east: 0.0, ..edge });
}

#[test]
fn a_globe_has_no_seam() {
    for globe in rough_globes() {
        for spacing_m in spacings(&globe) {
            for lat in [-89.9, -31.0, 0.0, 64.2] {
                let at = |lon| sample(&globe, spacing_m, [lon, lat]);
                assert_eq!(bits(&at(-180.0)), bits(&at(180.0)));
                assert_eq!(bits(&at(12.5)), bits(&at(12.5 - 360e6)));
                for lon in [0.0, 180.0] {
                    let step = at(lon + 1e-6).height_m - at(lon - 1e-6).height_m;
                    assert!(step.abs() < 0.01, "a step of {step} m at {lon},{lat}, {spacing_m} m");
                }
            }
        }
    }
}

#[test]
fn each_pole_has_one_height_and_sane_slopes() {
    for globe in rough_globes() {
        for (spacing_m, side) in spacings(&globe).flat_map(|spacing_m| [(spacing_m, 1.0), (spacing_m, -1.0)]) {
            let pole = sample(&globe, spacing_m, [0.0, side * 90.0]);
            for (colatitude, tolerance_m) in [(0.0, 0.0), (1e-9, 1e-3), (1e-4, 0.1), (0.3, 1500.0)] {
                let ring: Vec<_> = (0..97).map(|i| [f64::from(i) * 3.7, side * (90.0 - colatitude)]).collect();
                for s in sample_all(&globe, spacing_m, &ring) {
                    assert!((s.height_m - pole.height_m).abs() <= tolerance_m, "{s:?} against {pole:?}");
                    assert!(s.slope_east.abs() < 10.0 && s.slope_north.abs() < 1.0, "{s:?}");
                }
            }
        }
    }
}

#[test]
fn the_spacing_picks_the_overview_and_the_file_s_own_come_first() {
    let chequers = |col: u32, row: u32| ((col + row) % 2 * 100) as i16;
    let file = || GeoTiff::new([64, 64], chequers).projected(10.0);
    let (plain, with_overview) = (file().open(), file().overview([16, 16], |_, _| 7).open());
    for (spacing_m, averaged, stored) in [(13.0, 100.0, 100.0), (14.0, 50.0, 50.0), (40.0, 50.0, 7.0), (1e9, 50.0, 7.0)]
    {
        let height = |raster: &Raster| sample(raster, spacing_m, raster.map_of_pixel(20.0, 21.0)).height_m;
        assert_eq!([height(&plain), height(&with_overview)], [averaged, stored], "at {spacing_m} m");
    }
}

#[test]
fn overviews_of_odd_sizes_keep_features_in_place() {
    let raster = GeoTiff::new([4099, 3], |col, _| col as f32).open();
    let points = points_in(&mut Rng::with_seed(3), [-2049.0, 0.0], [2049.0, 0.0], 500);
    for spacing_m in spacings(&raster).take(10) {
        for (&[x, _], s) in points.iter().zip(sample_all(&raster, spacing_m, &points)) {
            let shift = f64::from(s.height_m) - 2049.0 - x;
            assert!(shift.abs() < 0.3 * spacing_m, "moved {shift} m at {x}, {spacing_m} m");
        }
    }
}

#[test]
fn a_void_is_filled_smoothly_and_is_no_pit() {
    let is_void = |col, row| (200..330).contains(&col) && (220..300).contains(&row);
    let ramp = |col, row| {
        if is_void(col, row) { -9999.0 } else { 1000.0 + col as f32 }
    };
    let raster = GeoTiff::new([520, 520], ramp).nodata("-9999").open();
    for row in [220.0, 255.0, 256.0, 299.0] {
        let points: Vec<_> = (190..340).map(|col| raster.map_of_pixel(col.into(), row)).collect();
        for (col, s) in (190..).zip(sample_all(&raster, 0.0, &points)) {
            assert!((s.height_m - 1000.0 - col as f32).abs() < 15.0, "{s:?} at {col},{row}");
            assert!(s.slope_east.abs() < 3.0 && s.slope_north.abs() < 3.0, "{s:?} at {col},{row}");
        }
    }
}

#[test]
fn results_do_not_depend_on_batch_cache_thread_or_layout() {
    let holed = |col, row| {
        if (col / 40 + row / 30) % 5 == 0 { -1 } else { noise(col, row) }
    };
    let file = || GeoTiff::new([1401, 700], holed).nodata("-1").globe();
    let (tiled, striped) = (file().open(), file().strips(3).open());
    let points = points_in(&mut Rng::with_seed(4), [-200.0, -90.0], [200.0, 90.0], 3000);
    let mut hash = 0u64;
    for spacing_m in [1e6, 0.0, 6e4] {
        let batch: Vec<_> = sample_all(&tiled, spacing_m, &points).iter().map(bits).collect();
        std::thread::scope(|scope| {
            for (points, batch) in points.chunks(1000).zip(batch.chunks(1000)) {
                let striped = &striped;
                scope.spawn(move || {
                    for (&point, expected) in points.iter().zip(batch).rev() {
                        assert_eq!(&bits(&sample(striped, spacing_m, point)), expected, "at {point:?}");
                    }
                });
            }
        });
        hash = batch.iter().flatten().fold(hash, |hash, &word| hash.wrapping_mul(31).wrapping_add(word.into()));
    }
    assert_eq!(hash, 13330724548888606860, "the surface differs on this processor, or has changed");
}

#[test]
fn bounds_hold_the_whole_surface() {
    let mut random = Rng::with_seed(5);
    let spikes = |col, row| {
        if noise(col, row) < 4 { noise(row, col) - 500 } else { 0 }
    };
    let sparse_globe = GeoTiff::new([514, 257], spikes).globe().open();
    let region =
        GeoTiff::new([273, 257], spikes).projected(1.0).transformation([0.9, 0.1, 0.0], [0.1, -0.5, 0.0]).open();
    for raster in rough_globes().into_iter().chain([sparse_globe, region]) {
        for min in points_in(&mut random, [-200.0, -95.0], [180.0, 90.0], 400) {
            let max = min.map(|low| low + 30.0 * random.f64().powi(3));
            let [low, high] = bounds(&raster, min, max).unwrap();
            let mut points = points_in(&mut random, min, max, 200);
            points.extend([min, max]);
            for s in sample_all(&raster, 0.0, &points) {
                assert!((low..=high).contains(&s.height_m), "{s:?} is outside {low}..{high} in {min:?}..{max:?}");
            }
        }
    }
}

#[test]
fn bounds_find_a_one_pixel_island_and_are_exact_on_the_flat() {
    let raster = GeoTiff::new([700, 350], |col, row| if (col, row) == (1, 150) { 80i16 } else { -10 }).globe().open();
    for (west, east) in [(150.0, 185.0), (-210.0, -175.0), (-180.0, 180.0)] {
        assert!(bounds(&raster, [west, -40.0], [east, 40.0]).unwrap()[1] >= 80.0);
    }
    assert_eq!(bounds(&raster, [-170.0, -90.0], [170.0, 90.0]), Some([-10.0; 2]));
    assert_eq!(sample(&raster, 0.0, [33.3, 89.97]).height_m, -10.0);
}

#[test]
fn bounds_decline_a_box_that_would_read_too_much() {
    let raster = GeoTiff::new([100_000, 16], |_, _| 0u8).tiles(256).open();
    assert_eq!(bounds(&raster, [-5e4, -8.0], [5e4, 8.0]), None);
    assert_eq!(bounds(&raster, [0.0, -8.0], [1000.0, 8.0]), Some([0.0; 2]));
    let square = GeoTiff::new([600, 600], |_, _| 0u8).open();
    assert_eq!(bounds(&square, [-300.0; 2], [300.0; 2]), None);
    assert_eq!(bounds(&square, [-256.0; 2], [256.0; 2]), Some([0.0; 2]));
}

#[test]
fn a_cancelled_call_stops_and_spoils_nothing() {
    let path = GeoTiff::new([600, 600], |_, _| 3.0f32).write();
    let raster = Raster::open(&path, RasterOptions::default()).unwrap();
    let cancel = Cancel::default();
    cancel.cancel();
    let result = raster.sample(100.0, &[0.0], &[0.0], &mut [Sample::default()], &cancel);
    assert_eq!(result, Err(Error::Cancelled));
    assert_eq!(raster.height_bounds([0.0; 2], [9.0; 2], &cancel), Err(Error::Cancelled));
    assert_eq!(sample(&raster, 100.0, [0.0; 2]).height_m, 3.0);
}

#[test]
fn bad_arguments_are_errors() {
    let raster = GeoTiff::new([8, 4], noise).globe().open();
    let (cancel, out) = (Cancel::default(), &mut [Sample::default()]);
    for result in [
        raster.sample(0.0, &[f64::NAN], &[0.0], out, &cancel),
        raster.sample(0.0, &[0.0], &[f64::INFINITY], out, &cancel),
        raster.sample(f64::NAN, &[0.0], &[0.0], out, &cancel),
        raster.sample(0.0, &[], &[0.0], out, &cancel),
        raster.height_bounds([1.0; 2], [0.0; 2], &cancel).map(drop),
        raster.map_of_lon_lat(0.0, 91.0).map(drop),
    ] {
        assert!(matches!(result, Err(Error::Invalid { .. })), "{result:?}");
    }
}
