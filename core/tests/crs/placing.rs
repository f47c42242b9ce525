//! Where files lie, by their own keys and by settings.

use crate::against_proj::distance_m;
use crate::geotiff_writer::{GEOGRAPHIC_SYSTEM, GeoTiff, LINEAR_UNIT, PROJECTED_SYSTEM};
use facett::glam::DVec2;
use facett::raster::{Coverage, Raster, RasterOptions, Sample};
use facett::{Cancel, Result};

fn ramp() -> GeoTiff<i16> {
    GeoTiff::new([40, 20], |col, row| (100 * row + col) as i16)
}

fn open(file: &GeoTiff<i16>, crs: Option<&str>, bounds: Option<[f64; 4]>) -> Result<(Raster, tempfile::TempPath)> {
    let path = file.write();
    Ok((Raster::open(&path, RasterOptions { crs: crs.map(String::from), bounds, ..RasterOptions::default() })?, path))
}

fn height_at(raster: &Raster, lon: f64, lat: f64) -> f32 {
    let ([x, y], mut sample) = (raster.map_of_lon_lat(lon, lat).unwrap(), [Sample::default()]);
    raster.sample(0.0, &[x], &[y], &mut sample, &Cancel::default()).unwrap();
    sample[0].height_m
}

#[track_caller]
fn assert_bounds(raster: &Raster, expected: [f64; 4], tolerance: f64) {
    let bounds = raster.lon_lat_bounds().unwrap();
    assert!((0..4).all(|edge| (bounds[edge] - expected[edge]).abs() < tolerance), "{bounds:?}");
}

#[test]
fn both_directions_are_inverse_and_smooth_all_over_a_region() {
    for (crs, bounds) in [
        ("EPSG:26710", [4e5, 5e6, 6e5, 5.1e6]),
        ("EPSG:4267", [-123.0, 46.0, -121.0, 47.0]),
        ("EPSG:3035", [4e6, 2.5e6, 4.4e6, 2.7e6]),
        ("EPSG:2927", [1e6, 2e5, 1.4e6, 4e5]),
        ("EPSG:27572", [5e5, 2e6, 7e5, 2.1e6]),
        ("EPSG:3031", [-2e5, -1e5, 2e5, 1e5]),
        ("EPSG:3857", [1.99e7, -2e6, 2.03e7, -1.8e6]),
        ("EPSG:32660", [6e5, 1e6, 1e6, 1.2e6]),
    ] {
        let (raster, _file) = open(&ramp(), Some(crs), Some(bounds)).unwrap();
        for step in -20..=20 {
            let map = DVec2::new(3000.0, 1200.0) * f64::from(step);
            let place = |along: f64| DVec2::from(raster.lon_lat_of_map((map + along).into()).unwrap());
            let back = DVec2::from(raster.map_of_lon_lat(place(0.0).x, place(0.0).y).unwrap());
            let bend_m = distance_m(place(-1.0), place(0.0)) - distance_m(place(0.0), place(1.0));
            let is_pole = place(0.0).y < -89.9;
            assert!(back.distance(map) < 1e-5 && (is_pole || bend_m.abs() < 1e-4), "{crs} at {map}: {back}, {bend_m}");
        }
    }
}

#[test]
fn only_unshifted_degrees_and_equirectangular_maps_are_linear() {
    for (crs, is_linear) in
        [("earth", true), ("EPSG:4269", true), ("EPSG:4267", false), ("EPSG:4087", true), ("EPSG:3857", false)]
    {
        let (raster, _file) = open(&ramp(), Some(crs), Some([-110.0, 40.0, -106.0, 42.0])).unwrap();
        assert_eq!(raster.lon_lat_is_linear(), is_linear, "{crs}");
    }
}

#[test]
fn bounds_follow_a_region_across_the_antimeridian_and_over_a_pole() {
    let (fiji, _file) = open(&ramp(), None, Some([170.0, -20.0, -170.0, -10.0])).unwrap();
    assert_bounds(&fiji, [170.0, -20.0, 190.0, -10.0], 1e-9);
    assert!((height_at(&fiji, -175.25, -10.75) - 129.0).abs() < 1e-3);
    let (belt, _file) = open(&ramp(), Some("mars"), Some([0.0, -60.0, 360.0, 60.0])).unwrap();
    assert_bounds(&belt, [0.0, -60.0, 360.0, 60.0], 1e-9);
    let (cap, _file) = open(&ramp(), Some("EPSG:3031"), Some([-2e5, -1e5, 2e5, 1e5])).unwrap();
    assert_bounds(&cap, [-180.0, -90.0, 180.0, -87.942], 1e-3);
}

#[test]
fn an_equirectangular_planet_in_metres_is_a_globe() {
    let half_m = 3_396_190f64 * std::f64::consts::PI;
    let system = "+proj=eqc +lon_0=180 +R=3396190";
    let (mars, _file) = open(&ramp(), Some(system), Some([-half_m, -half_m / 2.0, half_m, half_m / 2.0])).unwrap();
    assert_eq!(mars.coverage(), Coverage::Globe { radii_m: [3_396_190.0; 3] });
    assert!((height_at(&mars, -4.5, 4.5) - 939.0).abs() < 1e-3);
}

#[test]
fn a_moved_prime_meridian_moves_a_globe() {
    let jakarta = ramp().globe().key(GEOGRAPHIC_SYSTEM, 4813).open();
    assert!((height_at(&jakarta, 106.807_719_44 + 4.5, 4.5) - 920.0).abs() < 1e-3);
}

#[test]
fn an_unknown_projection_opens_flat_until_a_system_is_given() {
    let unknown = ramp().projected(10.0).key(PROJECTED_SYSTEM, 31999 + 500).key(LINEAR_UNIT, 9002);
    let flat = unknown.open();
    assert!(matches!(flat.coverage(), Coverage::Region { size_m } if (size_m[0] - 121.92).abs() < 1e-9));
    let error = flat.map_of_lon_lat(-123.0, 45.0).unwrap_err().to_string();
    assert!(error.contains("EPSG:32499") && error.contains("`crs`"), "{error}");
    let (named, _file) = open(&unknown, Some("EPSG:32610"), None).unwrap();
    assert!((named.lon_lat_bounds().unwrap()[0] + 123.0).abs() < 1e-9);

    let error = open(&ramp().projected(10.0).key(PROJECTED_SYSTEM, 32499), None, None).unwrap_err().to_string();
    assert!(error.contains("unit") && error.contains("`crs`"), "{error}");
}

#[test]
fn the_far_side_of_a_zone_never_lands_on_its_map() {
    let zone = ramp().projected(1000.0).open();
    for (lon, lat) in (-180..180).flat_map(|lon| (-18..=18).map(move |lat| (f64::from(lon), 5.0 * f64::from(lat)))) {
        let is_on_map = zone.map_of_lon_lat(lon, lat).is_ok_and(|map| DVec2::from(map).length() < 1e5);
        assert!(!is_on_map || (lat == 45.0 && (lon + 123.0).abs() <= 1.0), "{lon},{lat}");
    }
}

#[test]
fn settings_that_do_not_fit_together_are_named() {
    for (crs, bounds, field) in [
        (Some("moon"), None, "bounds is missing"),
        (Some("pluto"), Some([0.0, 0.0, 1.0, 1.0]), "crs is \"pluto\""),
        (Some("EPSG:32610"), Some([9.0, 0.0, 1.0, 1.0]), "bounds is"),
        (Some("earth"), Some([5e5, 5e6, 6e5, 6e6]), "past the pole"),
    ] {
        let error = open(&ramp(), crs, bounds).unwrap_err().to_string();
        assert!(error.contains(field), "{error}");
    }
}

#[test]
fn a_datum_with_no_known_shift_gets_a_notice() {
    let notices = |crs| open(&ramp(), Some(crs), Some([5.0, 5.0, 6.0, 6.0])).unwrap().0.placement_notices().count();
    assert_eq!(["+proj=longlat +ellps=bessel", "EPSG:4314", "moon"].map(notices), [1, 0, 0]);
}

#[test]
fn pixels_finer_than_an_old_datum_s_shift_get_a_notice() {
    let notices = |(crs, pixel_m): (&str, f64)| {
        let bounds = [4e5, 4e5, 4e5 + 40.0 * pixel_m, 4e5 + 20.0 * pixel_m];
        open(&ramp(), Some(crs), Some(bounds)).unwrap().0.placement_notices().count()
    };
    assert_eq!([("EPSG:27700", 1.0), ("EPSG:27700", 30.0), ("EPSG:32630", 1.0)].map(notices), [1, 0, 0]);
}
