//! Exports, read back by the engine and by GDAL.

#[path = "../geotiff_writer/mod.rs"]
mod geotiff_writer;

use facett::export::{Area, Exported, Request, Resolution, export};
use facett::raster::crs::Crs;
use facett::{Cancel, Error, OpenOptions, Opener, Result, World, open_world, query};
use geotiff_writer::GeoTiff;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

fn world(source: impl AsRef<Path>) -> World {
    open_world(source, OpenOptions::default()).unwrap()
}

fn write(world: &World, request: &Request, path: &Path) -> Result<Exported> {
    export(world, request, path, &Cancel::default(), &|_, _| {})
}

fn rough() -> GeoTiff<i16> {
    GeoTiff::new([300, 270], |col, row| ((col * 7919 + row * 104_729) % 2000) as i16)
}

fn by_pixel(world: &World, col: u32, row: u32) -> f64 {
    query::height(world, world.raster().unwrap().map_of_pixel(col.into(), row.into())).unwrap()
}

fn earth() -> World {
    world(concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/worlds/earth.tif"))
}

/// Small exports in systems that take each way of writing the keys.
fn placed_cases() -> Vec<(World, Request)> {
    let case = |world: World, area, crs: Option<&str>| {
        let crs = crs.map(|text| Crs::parse(text).unwrap());
        (world, Request { area, crs, resolution: Resolution::Size([30, 20]), ..Request::default() })
    };
    let alps = Area::Degrees([7.5, 46.4, 8.5, 47.0]);
    let mut cases = vec![
        case(earth(), Area::Whole, None),
        case(earth(), Area::Degrees([170.0, -20.0, -170.0, -10.0]), Some("EPSG:3857")),
        case(earth(), Area::Degrees([-180.0, -90.0, 180.0, -80.0]), Some("EPSG:3031")),
        case(world("moonlike"), Area::Degrees([10.0, 10.0, 11.0, 11.0]), None),
        case(world("moonlike"), Area::Around { place: [0.0, 90.0], size_m: [3e3, 2e3] }, None),
        case(world("marslike"), Area::Around { place: [-133.0, 18.0], size_m: [3e4, 2e4] }, None),
    ];
    let systems = [
        "EPSG:32632",
        "EPSG:2056",
        "+proj=somerc +lat_0=46.9 +lon_0=7.4 +x_0=600000 +y_0=200000 +ellps=bessel +towgs84=674,15,405",
        "+proj=lcc +lat_1=44 +lat_2=49 +lat_0=46 +lon_0=3 +x_0=7000 +y_0=100 +datum=WGS84 +units=us-ft",
        "+proj=lcc +lat_1=46 +lat_0=46 +lon_0=3 +k=0.999 +datum=WGS84",
        "+proj=lcc +lat_1=46 +lat_0=40 +lon_0=3 +datum=WGS84",
        "+proj=stere +lat_0=90 +lat_ts=70 +lon_0=-45 +datum=WGS84",
        "+proj=merc +lat_ts=40 +datum=WGS84",
        "+proj=aea +lat_1=40 +lat_2=50 +lon_0=8 +datum=WGS84 +units=km",
        "+proj=tmerc +lon_0=5 +ellps=intl +pm=paris +towgs84=-87,-98,-121",
    ];
    cases.extend(systems.map(|system| case(earth(), alps, Some(system))));
    cases
}

const PROBES: [[u32; 2]; 4] = [[0, 0], [29, 0], [13, 7], [29, 19]];

#[test]
fn a_part_of_an_asteroid_is_written_in_metres() {
    let (folder, asteroid) = (tempfile::tempdir().unwrap(), world("asteroid"));
    for place in [[-46.0, -5.0], [10.0, 45.0], [179.0, 88.0], [0.0, -90.0]] {
        let area = Area::Around { place, size_m: [5e3; 2] };
        let request = Request { area, resolution: Resolution::Size([9, 9]), ..Request::default() };
        let path = folder.path().join(format!("{}.tif", place[0]));
        assert_eq!(write(&asteroid, &request, &path).unwrap().outside, 0);
        let off_m = by_pixel(&world(&path), 4, 4) - query::height(&asteroid, place).unwrap();
        assert!(off_m.abs() < 0.01, "{off_m} m off at {place:?}");
    }
}

#[test]
fn each_pixel_is_the_worlds_height_where_the_file_says_that_it_lies() {
    let folder = tempfile::tempdir().unwrap();
    for (index, (source, request)) in placed_cases().into_iter().enumerate() {
        let path = folder.path().join(format!("{index}.tif"));
        write(&source, &request, &path).unwrap();
        let copy = world(&path);
        for [col, row] in PROBES {
            let place = copy.lon_lat_of_map(copy.raster().unwrap().map_of_pixel(col.into(), row.into())).unwrap();
            let off_m = by_pixel(&copy, col, row) - query::height(&source, place).unwrap();
            assert!(off_m.abs() < 0.01, "{request:?}: {off_m} m off at {col},{row}");
        }
    }
}

fn gdal(program: &str, arguments: &[&str], input: &str) -> Vec<f64> {
    let piped = || Stdio::piped();
    let mut child =
        Command::new(program).args(arguments).stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
#[ignore = "needs GDAL"]
fn gdal_reads_the_same_places_and_heights() {
    let folder = tempfile::tempdir().unwrap();
    for (index, (source, request)) in placed_cases().into_iter().enumerate() {
        let path = folder.path().join(format!("{index}.tif"));
        let body = write(&source, &request, &path).unwrap().layout.crs.body().unwrap();
        let degrees = Crs::degrees_on(body).text();
        let degrees = if body.is_earth_sized() { "EPSG:4326" } else { &degrees };
        let lines = |half: f64| {
            PROBES.map(|[col, row]| format!("{} {}\n", f64::from(col) + half, f64::from(row) + half)).concat()
        };
        let path = path.to_str().unwrap();
        let places = gdal("gdaltransform", &["-output_xy", "-t_srs", degrees, path], &lines(0.5));
        let heights_m = gdal("gdallocationinfo", &["-valonly", path], &lines(0.0));
        let expected_m = query::heights(&source, places.as_chunks().0).unwrap();
        let are_near = (0..PROBES.len()).all(|probe| (heights_m[probe] - expected_m[probe]).abs() < 0.01);
        assert!(are_near, "{request:?}: {heights_m:?} for {expected_m:?}");
    }
}

#[test]
fn a_file_keeps_its_own_pixels_and_system() {
    let folder = tempfile::tempdir().unwrap();
    let files =
        [rough().projected(30.0), rough().geographic([179.0, 65.0], [0.01, 0.005]).pixel_is_point(), rough().globe()];
    for (index, file) in files.iter().enumerate() {
        let (input, path) = (file.write(), folder.path().join(format!("{index}.tif")));
        let source = world(&input);
        write(&source, &Request::default(), &path).unwrap();
        let copy = world(&path);
        let [before, after] = [&source, &copy].map(|world| world.raster().unwrap());
        let [old, new] = [before, after].map(|raster| raster.own_bounds().unwrap());
        assert!(before.size() == after.size() && before.crs() == after.crs());
        assert!((0..4).all(|edge| (old[edge] - new[edge]).abs() < 1e-8), "{old:?} became {new:?}");
        for [col, row] in [[0, 0], [255, 255], [256, 256], [299, 269]] {
            assert!((by_pixel(&source, col, row) - by_pixel(&copy, col, row)).abs() < 1e-3);
        }
    }
}

#[test]
fn a_crop_of_a_file_resamples_nothing() {
    let (input, folder) = (rough().projected(30.0).write(), tempfile::tempdir().unwrap());
    let (source, path) = (world(&input), folder.path().join("crop.tif"));
    let request = Request { area: Area::Metres([-100.0, 3000.0, 200.0, 9000.0]), ..Request::default() };
    let layout = write(&source, &request, &path).unwrap().layout;
    assert_eq!((layout.size, layout.bounds()), ([10, 35], [504_410.0, 4_998_950.0, 504_710.0, 5e6]));
    assert_eq!(by_pixel(&world(&path), 2, 30), by_pixel(&source, 149, 30));
}

#[test]
fn what_lies_off_a_region_is_void() {
    let (input, folder) = (rough().projected(30.0).write(), tempfile::tempdir().unwrap());
    let request = Request { crs: Crs::parse("EPSG:32611").ok(), ..Request::default() };
    let path = folder.path().join("turned.tif");
    let outside = write(&world(&input), &request, &path).unwrap().outside;
    assert!(outside > 5000 && world(&path).raster().unwrap().statistics(&|_, _| {}).unwrap().voids == outside);
}

#[test]
fn a_heightmap_of_a_whole_body_reads_back_as_that_body() {
    let (moon, folder) = (world("moonlike"), tempfile::tempdir().unwrap());
    let (path, request) =
        (folder.path().join("moon.png"), Request { resolution: Resolution::Width(72), ..Request::default() });
    let raster = write(&moon, &request, &path).unwrap().options_to_read().unwrap();
    let copy = Opener { raster, ..Opener::default() }.open(&path, |_| {}).unwrap();
    let [original_m, copied_m] = [&moon, &copy].map(|world| query::height(world, [-177.5, 42.5]).unwrap());
    assert!(copy.shape() == moon.shape() && (original_m - copied_m).abs() < 0.2, "{original_m} became {copied_m}");
}

#[test]
fn heights_beyond_a_stated_range_are_held_and_counted() {
    let input = GeoTiff::new([4, 1], |col, _| [-5.0f32, 0.0, 50.0, 101.0][col as usize]).write();
    let folder = tempfile::tempdir().unwrap();
    let (path, request) =
        (folder.path().join("held.r16"), Request { height_range_m: Some([0.0, 100.0]), ..Request::default() });
    assert_eq!(write(&world(&input), &request, &path).unwrap().clipped, 2);
    assert_eq!(std::fs::read(path).unwrap(), [0u16, 0, 32768, 65535].map(u16::to_le_bytes).concat());
}

#[test]
fn the_bytes_are_the_same_at_any_thread_count() {
    let (source, folder) = (earth(), tempfile::tempdir().unwrap());
    let request = Request { resolution: Resolution::Width(700), is_smoothed: true, ..Request::default() };
    for name in ["earth.tif", "earth.png"] {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| write(&source, &request, &folder.path().join(name))).unwrap();
            std::fs::read(folder.path().join(name)).unwrap()
        });
        assert!(one == five, "{name}");
    }
}

#[test]
fn a_cancelled_export_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["old.tif", "old.png"] {
        let (path, cancel) = (folder.path().join(name), Cancel::default());
        std::fs::write(&path, "old").unwrap();
        let result = export(&earth(), &Request::default(), &path, &cancel, &|_, _| cancel.cancel());
        assert!(matches!(result, Err(Error::Cancelled)) && std::fs::read(&path).unwrap() == b"old");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
#[cfg(unix)]
fn no_input_is_written_over_by_any_name() {
    let (tiles, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (tile, link) = (tiles.path().join("tile.tif"), elsewhere.path().join("link.tif"));
    std::fs::copy(rough().projected(30.0).write(), &tile).unwrap();
    std::os::unix::fs::symlink(&tile, &link).unwrap();
    for (source, output) in
        [(&*tile, &link), (&link, &tile), (tiles.path(), &tile), (tiles.path(), &tiles.path().join("new.tif"))]
    {
        let error = write(&world(source), &Request::default(), output).unwrap_err().to_string();
        assert!(error.contains("own inputs"), "{error}");
    }
}

#[test]
fn a_request_that_cannot_be_met_is_refused_at_once() {
    let (moon, folder) = (world("moonlike"), tempfile::tempdir().unwrap());
    let whole = Request::default;
    for (request, cause) in [
        (Request { resolution: Resolution::PixelM(0.5), ..whole() }, "2^22"),
        (Request { resolution: Resolution::Width(0), ..whole() }, "side"),
        (Request { area: Area::Degrees([0.0, 10.0, 5.0, 0.0]), ..whole() }, "west, south"),
        (Request { area: Area::Degrees([f64::NAN; 4]), ..whole() }, "west, south"),
        (Request { area: Area::Metres([0.0, 0.0, 5.0, 5.0]), ..whole() }, "degrees"),
        (Request { crs: Some(Crs::wgs84()), ..whole() }, "own body"),
        (Request { height_range_m: Some([0.0, 1.0]), ..whole() }, "holds metres"),
    ] {
        let error = write(&moon, &request, &folder.path().join("out.tif")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_overviews_and_notes_of_a_replaced_file_go_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let (source, path) = (rough().projected(30.0).write(), folder.path().join("out.tif"));
    let stale = ["out.tif", "out.tif.OVR", "out.tif.aux.xml"].map(|name| folder.path().join(name));
    stale.iter().for_each(|path| std::fs::write(path, "old").unwrap());
    write(&world(&source), &Request::default(), &path).unwrap();
    assert_eq!(stale.map(|path| path.exists()), [true, false, false]);
}

#[test]
fn a_region_round_a_pole_has_every_longitude_in_degrees() {
    let polar = rough().projected(1e3).key(geotiff_writer::PROJECTED_SYSTEM, 3031).tie([-1e5, 1.2e5], [1e3; 2]).write();
    let folder = tempfile::tempdir().unwrap();
    let request = Request { crs: Some(Crs::wgs84()), resolution: Resolution::Size([90, 10]), ..Request::default() };
    write(&world(&polar), &request, &folder.path().join("out.tif")).unwrap();
    let [west, south, east, _] = world(folder.path().join("out.tif")).raster().unwrap().lon_lat_bounds().unwrap();
    assert!((east - west - 360.0).abs() < 1e-6 && (south + 90.0).abs() < 1e-6, "{west} to {east}, from {south}");
}

#[test]
#[cfg(unix)]
fn a_replaced_file_keeps_its_permissions_and_a_read_only_one_is_kept() {
    use std::os::unix::fs::PermissionsExt;
    let (source, output) = (rough().write(), tempfile::NamedTempFile::with_suffix(".r16").unwrap().into_temp_path());
    let replace = |mode| {
        std::fs::set_permissions(&output, std::fs::Permissions::from_mode(mode)).unwrap();
        let outcome = write(&world(&source), &Request::default(), &output);
        let after = output.metadata().unwrap();
        (
            outcome.err().map(|error| error.to_string().contains("read-only")),
            after.len(),
            after.permissions().mode() & 0o777,
        )
    };
    assert_eq!([0o444, 0o600].map(replace), [(Some(true), 0, 0o444), (None, 2 * 300 * 270, 0o600)]);
}
