//! A host that serves ranges of files from afar: what fails or changes is unavailable, and never a guess.

use crate::geotiff_writer::GeoTiff;
use crate::rig::*;
use crate::writers::*;
use crate::{ascii, raw, tiff as tiffs, tiles};
use facett::raster::{Content, Raster, RasterOptions};
use facett::{Error, OpenOptions, Result, open_world};
use std::sync::atomic::Ordering::Relaxed;

fn ground(raster: &Raster) -> Result<String> {
    let last = raster.size().map(|side| f64::from(side - 1));
    let heights_m = [try_height(raster, 0.0, [1.0; 2])?, try_height(raster, 0.0, last)?];
    Ok(format!("{:?} {heights_m:?}", raster.coordinates()))
}

fn hosts() -> Vec<Host> {
    let plain_tiff = || tiff(GeoTiff::new([40, 20], |col, row| hills(col, row) as i16).tiles(16));
    let set =
        [[3, 2, 2], [3, 3, 3], [2, 1, 1]].map(|address| tiles::tile(address, |_, _| terrarium(address[1] as f32)));
    let files = [
        file("a.tif", plain_tiff()).and("a.tfw", WORLD_FILE).and("a.prj", UTM_PRJ),
        file("b.tif", plain_tiff()).and("b.tif.aux.xml", tiffs::AUX_XML),
        file("c.tif", plain_tiff()).and("c.tif.msk", tiff(GeoTiff::new([40, 20], |col, _| u8::from(col > 5)))),
        file("a.png", hills_png([20, 9])).and("a.pgw", WORLD_FILE).set(|options| options.spacing_m = Some(2.0)),
        file("a.asc", ascii::GRID).and("a.prj", UTM_PRJ),
        file("a.bil", [1; 30]).and("a.hdr", raw::BIL_HEADER),
        file("N42E001.hgt.zip", zip(&[("N42E001.hgt", &hgt([9; 2]))])),
        file("a.pmtiles", pmtiles(&set, "{}", 2, WHOLE_WORLD, true)),
        file("a.mbtiles", mbtiles(&set, &[["encoding", "mapbox"]])),
        file("set/3/2/2.png", &set[0].1).and("set/tilemapresource.xml", "<TileMap/>"),
    ];
    let unlisted = files.clone().map(|host| Host { cannot_list: true, ..host });
    [&files[..], &unlisted, &[tiles::in_folder(&set).and("é set/tilemapresource.xml", "<TileMap/>")]].concat()
}

#[test]
fn whichever_call_fails_the_ground_is_right_or_unavailable() {
    let mut answers = std::collections::BTreeMap::new();
    for host in hosts() {
        host.line.calls.store(0, Relaxed);
        let expected = ground(&host.open()).unwrap();
        assert_eq!(answers.entry(host.first.clone()).or_insert(expected.clone()), &expected, "{:?}", host.first);
        for call in 1..=host.line.calls.load(Relaxed) {
            host.line.calls.store(0, Relaxed);
            host.line.failing_call.store(call, Relaxed);
            let case = format!("{:?}, call {call}", host.first);
            let is_unavailable = |error| assert!(matches!(error, Error::Unreadable { .. }), "{case}: {error}");
            let Ok(raster) = host.try_open(Content::Heights).map_err(is_unavailable) else { continue };
            let again = |error| {
                is_unavailable(error);
                ground(&raster).unwrap()
            };
            assert_eq!(ground(&raster).unwrap_or_else(again), expected, "{case}");
        }
        host.line.failing_call.store(0, Relaxed);
    }
}

#[test]
fn a_tile_that_changes_or_goes_under_an_open_set_is_unavailable() {
    let root = tempfile::tempdir().unwrap();
    let path = |col: u32| root.path().join(format!("9/{col}/5.png"));
    let write = |col, side| std::fs::write(path(col), png([side; 2], |_, _| terrarium(5.0))).unwrap();
    for col in 0..4 {
        std::fs::create_dir_all(path(col).parent().unwrap()).unwrap();
        write(col, 256);
    }
    let raster = Raster::open(root.path(), RasterOptions::default()).unwrap();
    write(1, 258);
    std::fs::remove_file(path(2)).unwrap();
    let read = |col: f64| try_height(&raster, 0.0, [256.0 * col + 99.0, 99.0]);
    assert_eq!([0.0, 3.0].map(read), [Ok(5.0), Ok(5.0)]);
    [1.0, 2.0].into_iter().for_each(|col| assert_says(&read(col).unwrap_err().to_string(), &["5.png", "has changed"]));
}

#[test]
fn an_open_set_is_the_same_after_a_tile_is_added_or_linked_to() {
    let root = tempfile::tempdir().unwrap();
    let write = |name: &str, height_m| {
        std::fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(root.path().join(name), png([256; 2], |_, _| terrarium(height_m))).unwrap();
    };
    ["8/0/2.png", "9/0/4.png", "9/1/5.png"].into_iter().for_each(|name| write(name, 5.0));
    let raster = Raster::open(root.path(), RasterOptions::default()).unwrap();
    write("9/0/5.png", 70.0);
    std::fs::hard_link(root.path().join("9/1/5.png"), root.path().join("backup")).unwrap();
    assert_eq!([99.0, 355.0].map(|col| try_height(&raster, 0.0, [col, 355.0])), [Ok(5.0), Ok(5.0)]);
}

#[test]
fn a_url_is_refused_by_name_and_never_fetched() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let url = |name: &str| format!("http://{}/{name}", server.local_addr().unwrap());
    let opened = ["dem.tif", "world.facett", "tiles"].map(|name| open_world(url(name), OpenOptions::default()));
    let layer = facett::Opener::default().parse(&format!("format = 1\n[elevation]\nfile = '{}'", url("a.tif")), "a/b");
    for world in opened.into_iter().chain([layer]) {
        assert_says(&world.err().unwrap().to_string(), &[&url(""), "it is a URL"]);
    }
    assert_eq!(server.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}
