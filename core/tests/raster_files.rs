//! What elevation files mean, and which ones are refused.

#![cfg(feature = "geotiff")]

mod geotiff_writer;

use facett::raster::{Coverage, Raster, RasterOptions, Sample};
use facett::{Cancel, Error, Result};
use geotiff_writer::*;
use std::path::Path;
use std::time::SystemTime;
use tiff_core::{Compression, TagValue};

fn try_pixel(raster: &Raster, col: u32, row: u32) -> Result<Sample> {
    let [x, y] = raster.map_of_pixel(col.into(), row.into());
    let mut out = [Sample::default()];
    raster.sample(0.0, &[x], &[y], &mut out, &Cancel::default())?;
    Ok(out[0])
}

fn height(raster: &Raster, col: u32, row: u32) -> f32 {
    try_pixel(raster, col, row).unwrap().height_m
}

fn voids(raster: &Raster) -> u64 {
    raster.statistics(&|_, _| {}).unwrap().voids
}

fn region_size(raster: &Raster) -> [f64; 2] {
    match raster.coverage() {
        Coverage::Region { size_m } => size_m,
        globe => panic!("{globe:?}"),
    }
}

#[track_caller]
fn assert_near(value: impl Into<f64>, expected: f64, tolerance: f64) {
    let value = value.into();
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

#[track_caller]
fn assert_refused(path: &Path, cause: &str) {
    let message = Raster::open(path, RasterOptions::default()).map(drop).expect_err(cause).to_string();
    assert!(message.contains(path.to_str().unwrap()) && message.contains(cause), "{message}");
}

fn level_ground() -> GeoTiff<i16> {
    GeoTiff::new([20, 10], |_, _| 1000)
}

/// Overwrites a one-value tag of a little-endian classic TIFF, as a 32-bit number.
fn forge_tag(path: &Path, code: u16, value: u32) {
    let mut bytes = std::fs::read(path).unwrap();
    let first = u32::from_le_bytes(bytes[4..8].try_into().unwrap()) as usize + 2;
    let entry = bytes[first..].chunks_mut(12).find(|entry| entry[..2] == code.to_le_bytes()).unwrap();
    if entry[2] != 3 || value > u16::MAX.into() {
        entry[2] = 4;
    }
    entry[8..].copy_from_slice(&value.to_le_bytes());
    std::fs::write(path, bytes).unwrap();
}

#[test]
fn every_sample_type_is_read() {
    macro_rules! check {
        ($($value:expr),*) => {$(
            let raster = GeoTiff::new([3, 3], |_, _| $value).projected(1.0).open();
            assert_eq!(height(&raster, 1, 1), $value as f32, stringify!($value));
        )*};
    }
    check!(200u8, -100i8, 60_000u16, -9000i16, 70_000u32, -70_000i32, 70_000u64, -70_000i64, 1.5f32, -2.25f64);
}

#[test]
fn every_layout_gives_the_same_heights() {
    let value = |col: u32, row: u32| (col * 7 + row * row % 311) as i16;
    let file = || GeoTiff::new([530, 300], value).projected(1.0);
    let layouts = [
        file().tiles(48),
        file().tiles(512).compression(Compression::Lzw),
        file().tiles(256).compression(Compression::None),
        file().strips(1).big_endian(),
        file().strips(300),
        file().strips(7).compression(Compression::None),
        file().strips(300).compression(Compression::None).big_endian(),
    ];
    for (layout, file) in layouts.iter().enumerate() {
        let raster = file.open();
        for (col, row) in [(0, 0), (255, 256), (256, 255), (400, 13), (529, 299)] {
            assert_eq!(height(&raster, col, row), f32::from(value(col, row)), "layout {layout}");
        }
    }
}

#[test]
fn scale_offset_and_units_give_metres() {
    let file = || level_ground().projected(1.0);
    for (file, expected) in [
        (file().band_notes(&[("scale", "0.5"), ("offset", "-20")]), 480.0),
        (file().band_notes(&[("unittype", "ft")]), 304.8),
        (file().key(VERTICAL_UNIT, 9002).band_notes(&[("offset", "1000")]), 609.6),
        (file().key(VERTICAL_SYSTEM, 6360), 304.800_61),
        (file().key(VERTICAL_SYSTEM, 5703), 1000.0),
        (file().key(VERTICAL_SYSTEM, 5715), -1000.0),
    ] {
        assert_near(height(&file.open(), 3, 3), expected, 1e-4);
    }
}

#[test]
fn regions_have_their_true_size() {
    let file = || level_ground().projected(100.0);
    for (file, expected) in [
        (file(), [2000.0, 1000.0]),
        (file().pixel_is_point(), [1900.0, 900.0]),
        (file().key(LINEAR_UNIT, 9002), [609.6, 304.8]),
        (file().key(PROJECTED_SYSTEM, 2927), [609.601, 304.801]),
        // Both lie at 60 degrees north.
        (file().key(PROJECTED_SYSTEM, 3857).tie([0.0, 8_400_237.89], [100.0; 2]), [1000.0, 500.0]),
        (file().geographic([10.0, 60.005], [0.001; 2]), [1116.0, 1114.123]),
        (level_ground(), [19.0, 9.0]),
        (GeoTiff::new([1, 1], |_, _| 0), [1.0, 1.0]),
    ] {
        let size = region_size(&file.open());
        (0..2).for_each(|axis| assert_near(size[axis], expected[axis], 1e-3));
    }
}

#[test]
fn south_up_and_turned_files_face_north() {
    let rising_rows = || GeoTiff::new([8, 4], |_, row| row as f32).projected(1.0);
    for (file, size, slope) in [
        (rising_rows().tie([0.0; 2], [2.0, 2.0]), [16.0, 8.0], [0.0, -0.5]),
        (rising_rows().tie([0.0; 2], [2.0, -2.0]), [16.0, 8.0], [0.0, 0.5]),
        (rising_rows().transformation([2.0, 0.0, 9.0], [0.0, 2.0, 9.0]), [16.0, 8.0], [0.0, 0.5]),
        (rising_rows().transformation([0.0, 2.0, 9.0], [2.0, 0.0, 9.0]), [8.0, 16.0], [0.5, 0.0]),
    ] {
        let raster = file.open();
        let sample = try_pixel(&raster, 2, 3).unwrap();
        assert_eq!((region_size(&raster), sample.height_m), (size, 3.0));
        assert_eq!([sample.slope_east, sample.slope_north], slope);
    }
}

#[test]
fn a_region_may_cross_the_antimeridian() {
    let raster = level_ground().geographic([170.0, 5.0], [1.0; 2]).open();
    let [x, y] = raster.map_of_lon_lat(-175.5, 0.5).unwrap();
    let expected = raster.map_of_pixel(14.0, 4.0);
    assert_near(x, expected[0], 1e-6);
    assert_near(y, expected[1], 1e-6);
}

#[test]
fn a_globe_takes_the_radii_of_its_body() {
    let moon = level_ground().globe().on_sphere(1_737_400.0).open();
    assert_eq!(moon.coverage(), Coverage::Globe { radii_m: [1_737_400.0; 3] });
    assert!(!moon.is_on_earth() && level_ground().globe().open().is_on_earth());
}

#[test]
fn the_demo_earth_is_a_globe_with_tibet_in_place() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/worlds/earth.tif");
    let earth = Raster::open(&path, RasterOptions::default()).unwrap();
    assert!(matches!(earth.coverage(), Coverage::Globe { .. }));
    assert_near(earth.map_of_pixel(3240.0, 684.0)[0], 90.0, 1e-9);
    assert_near(height(&earth, 3240, 684), 5000.0, 500.0);
}

#[test]
fn heightmaps_follow_the_defaults_or_the_options() {
    let integers = GeoTiff::new([2, 2], |col, _| col as u16 * u16::MAX).open();
    assert_eq!([height(&integers, 0, 0), height(&integers, 1, 0)], [0.0, 512.0]);
    let floats = GeoTiff::new([2, 2], |_, _| 0.25f32).open();
    assert_eq!(height(&floats, 0, 0), 0.25);

    let options = RasterOptions { height_range_m: Some([-100.0, 300.0]), spacing_m: Some(5.0), ..Default::default() };
    let [integers, floats] = [&integers, &floats].map(|file| Raster::open(&file.path, options.clone()).unwrap());
    assert_eq!([height(&integers, 1, 0), height(&floats, 0, 0)], [300.0, 0.0]);
    assert_eq!(region_size(&integers), [5.0, 5.0]);
}

#[test]
fn options_that_are_wrong_or_do_not_apply_are_named() {
    let (heightmap, placed) = (level_ground().write(), level_ground().projected(1.0).write());
    for (path, height_range_m, spacing_m, field) in [
        (&heightmap, None, Some(0.0), "spacing_m"),
        (&heightmap, None, Some(f64::NAN), "spacing_m"),
        (&heightmap, Some([5.0, 5.0]), None, "height_range_m"),
        (&heightmap, Some([0.0, f64::INFINITY]), None, "height_range_m"),
        (&placed, None, Some(2.0), "spacing_m"),
        (&placed, Some([0.0, 1.0]), None, "height_range_m"),
    ] {
        let error = Raster::open(path, RasterOptions { height_range_m, spacing_m, ..Default::default() }).unwrap_err();
        assert!(matches!(&error, Error::Invalid { field: named, .. } if named == field), "{error}");
    }
}

#[test]
fn every_kind_of_void_is_filled() {
    let with = |void: f32| GeoTiff::new([32, 32], |col, row| if (col, row) == (5, 5) { void } else { 70.0 }).tiles(16);
    for (file, count) in [
        (with(-9999.9).nodata("-9999.9"), 1),
        (with(0.0).nodata("0"), 1),
        (with(f32::NAN).nodata("nan"), 1),
        (with(f32::NEG_INFINITY), 1),
        (with(f32::MIN).nodata("-3.40282e+38"), 1),
        (with(0.0).nodata("-9999").leave_out([0]), 256),
        (with(f32::NAN).nodata("-1.#QNAN"), 1),
    ] {
        let raster = file.open();
        assert_eq!((height(&raster, 5, 5), voids(&raster)), (70.0, count));
    }
}

#[test]
fn masked_pixels_are_voids() {
    let hole = |value: u8| move |col, row| if (col, row) == (5, 5) { 0 } else { value };
    let path = GeoTiff::new([9, 9], hole(70)).projected(1.0).overview([9, 9], hole(255)).write();
    // The writer has no masks, so the second image's subfile type is changed to one.
    let mut bytes = std::fs::read(&path).unwrap();
    let entry = bytes.windows(9).position(|entry| entry == [254, 0, 4, 0, 1, 0, 0, 0, 1]).unwrap();
    bytes[entry + 8] = 4;
    std::fs::write(&path, bytes).unwrap();
    let raster = Raster::open(&path, RasterOptions::default()).unwrap();
    assert_eq!((height(&raster, 5, 5), voids(&raster)), (70.0, 1));
}

#[test]
fn a_file_of_voids_is_an_error() {
    let raster = level_ground().nodata("1000").open();
    for error in [try_pixel(&raster, 0, 0).unwrap_err(), raster.statistics(&|_, _| {}).unwrap_err()] {
        assert!(error.to_string().contains("every pixel is nodata"), "{error}");
    }
}

#[test]
fn what_cannot_be_interpreted_is_refused() {
    let file = || level_ground().projected(1.0);
    for (file, cause) in [
        (file().key(PROJECTED_SYSTEM, 32767).key(LINEAR_UNIT, 9999), "EPSG:9999"),
        (file().key(VERTICAL_UNIT, 9102), "EPSG:9102"),
        (file().key(PROJECTED_SYSTEM, 32767), "unit of its coordinates"),
        (file().band_notes(&[("unittype", "kelvin")]), "kelvin"),
        (file().band_notes(&[("scale", "0")]), "scale"),
        (file().nodata("none"), "nodata"),
        (file().tie([0.0; 2], [0.0; 2]), "pixel size"),
        (file().tag(274, TagValue::Short(vec![4])), "orientation"),
        (level_ground().geographic([5e5, 5e6], [30.0; 2]), "past the pole"),
    ] {
        assert_refused(&file.write(), cause);
    }
}

#[test]
fn a_file_in_unknown_units_opens_once_a_spacing_is_given() {
    let path = level_ground().tie([0.0; 2], [5.0; 2]).write();
    assert_refused(&path, "a spacing");
    let options = RasterOptions { spacing_m: Some(5.0), ..Default::default() };
    assert_eq!(height(&Raster::open(&path, options).unwrap(), 0, 0), 1000.0);
}

#[test]
fn broken_and_absurd_files_are_refused_at_open() {
    let path = level_ground().write();
    let whole = std::fs::read(&path).unwrap();
    for (bytes, cause) in
        [(&[][..], "empty"), (b"these are words, not heights", "not a TIFF"), (&whole[..whole.len() - 9], "truncated")]
    {
        std::fs::write(&path, bytes).unwrap();
        assert_refused(&path, cause);
    }
    assert_refused(&path.with_extension("missing"), "");

    let [width, length, compression, photometric, strip_offsets, rows_per_strip] = [256, 257, 259, 262, 273, 278];
    for (tags, cause) in [
        (&[(width, 5_000_000)][..], "4194304 a side"),
        (&[(width, 4_000_000), (length, 4_000_000), (rows_per_strip, 4_000_000)], "256 MiB"),
        (&[(length, 4_000_000)], "lists 1 blocks"),
        (&[(strip_offsets, 1 << 30)], "truncated"),
        (&[(photometric, 2)], "3 samples"),
        (&[(compression, 6)], "unsupported compression"),
    ] {
        let path = level_ground().strips(10).write();
        tags.iter().for_each(|&(code, value)| forge_tag(&path, code, value));
        assert_refused(&path, cause);
    }
}

#[test]
fn a_failed_read_is_an_error_and_is_not_remembered() {
    let raster = level_ground().projected(1.0).open();
    let whole = std::fs::read(&raster.path).unwrap();
    let modified = raster.path.metadata().unwrap().modified().unwrap();
    std::fs::write(&raster.path, b"").unwrap();
    assert!(try_pixel(&raster, 0, 0).is_err());
    std::fs::write(&raster.path, whole).unwrap();
    set_modified(&raster.path, modified);
    assert_eq!(height(&raster, 0, 0), 1000.0);
}

fn set_modified(path: &Path, time: SystemTime) {
    std::fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

#[test]
fn a_file_rewritten_while_open_is_unavailable_and_never_mixed() {
    let file = |height_m: i16| GeoTiff::new([600, 16], |_, _| height_m).compression(Compression::None).tiles(256);
    let raster = file(100).projected(1.0).open();
    assert_eq!(height(&raster, 0, 0), 100.0);
    std::fs::write(&raster.path, std::fs::read(file(900).projected(1.0).write()).unwrap()).unwrap();
    // Both writes may fall in one tick of the file system's clock.
    set_modified(&raster.path, SystemTime::UNIX_EPOCH);
    assert!(matches!(try_pixel(&raster, 599, 0), Err(Error::Unreadable { .. })));
    assert!(matches!(raster.statistics(&|_, _| {}), Err(Error::Unreadable { .. })));
}

#[test]
#[cfg(unix)]
fn a_file_replaced_by_a_rename_keeps_its_old_ground() {
    let raster = level_ground().projected(1.0).open();
    std::fs::rename(GeoTiff::new([20, 10], |_, _| 5i16).write(), &raster.path).unwrap();
    assert_eq!(height(&raster, 0, 0), 1000.0);
}

#[test]
fn damaged_files_never_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let file = || GeoTiff::new([40, 20], |col, row| (col * row) as i16).nodata("0").overview([20, 10], |_, _| 1);
    for file in [file().globe().tiles(16), file().projected(1.0).strips(8).compression(Compression::None)] {
        let path = file.write();
        let whole = std::fs::read(&path).unwrap();
        for _ in 0..1500 {
            let mut bytes = whole.clone();
            for _ in 0..3 {
                bytes[random.usize(..whole.len())] = random.u8(..);
            }
            std::fs::write(&path, bytes).unwrap();
            let Ok(raster) = Raster::open(&path, RasterOptions::default()) else {
                continue;
            };
            let (cancel, mut out) = (Cancel::default(), [Sample::default(); 2]);
            for spacing_m in [0.0, 1e9] {
                if raster.sample(spacing_m, &[0.0, 500.0], &[3.0, -90.0], &mut out, &cancel).is_ok() {
                    assert!(out.iter().all(|sample| sample.height_m.is_finite()));
                }
            }
            let _ = raster.height_bounds([-200.0, -90.0], [5.0, 5.0], &cancel);
        }
    }
}
