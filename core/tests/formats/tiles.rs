//! Terrain-RGB and Terrarium in folders, MBTiles and PMTiles.

use crate::rig::*;
use crate::writers::*;
use facett::raster::formats::is_tile_folder;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

pub const SIDE: u32 = 32;

/// A tile of a function of the pixels of its zoom.
pub fn tile(address @ [_, x, y]: [u32; 3], pixel: impl Fn(u32, u32) -> [u8; 3]) -> Tile {
    (address, png([SIDE; 2], |col, row| pixel(x * SIDE + col, y * SIDE + row)))
}

pub fn in_folder(tiles: &[Tile]) -> Host {
    tiles.iter().fold(folder("é set"), |host, ([z, x, y], bytes)| host.and(&format!("é set/{z}/{x}/{y}.png"), bytes))
}

/// The same tiles in every container.
fn containers(tiles: &[Tile]) -> [Host; 5] {
    [
        in_folder(tiles),
        file("a.mbtiles", mbtiles(tiles, &[])),
        file("view.MBTiles", mbtiles_with(tiles, &[], "CREATE VIEW tiles AS SELECT * FROM stored")),
        file("a.pmtiles", pmtiles(tiles, "{}", 2, WHOLE_WORLD, true)),
        file("plain.pmtiles", pmtiles(tiles, "{}", 100, WHOLE_WORLD, false)),
    ]
}

fn block(zoom: u32, [x, y]: [u32; 2], [cols, rows]: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 3]) -> Vec<Tile> {
    (0..cols * rows).map(|index| tile([zoom, x + index % cols, y + index / cols], &pixel)).collect()
}

#[test]
fn every_container_gives_the_same_ground_in_either_encoding() {
    for encode in [terrarium, terrain_rgb] {
        let tiles = block(9, [255, 170], [3, 2], |col, row| encode(hills(col, row) - 1500.5));
        for host in containers(&tiles) {
            let raster = host.open();
            let expected = |col, row| hills(255 * SIDE + col, 170 * SIDE + row) - 1500.5;
            assert_heights(&raster, [3 * SIDE, 2 * SIDE], 0.0, expected);
            let [lon, lat] = raster.lon_lat_of_map(raster.map_of_pixel(f64::from(SIDE) - 0.5, -0.5)).unwrap();
            assert!(lon.abs() < 1e-9 && (lat - 51.618_016_548).abs() < 1e-8, "{lon} {lat}");
        }
    }
}

#[test]
fn one_tile_lies_where_its_path_says() {
    let bytes = png([260; 2], |col, row| terrarium(hills(col, row)));
    let raster = file("tiles/1/1/0@2x.png", &bytes).open();
    assert_heights(&raster, [256; 2], 0.0, |col, row| hills(col + 2, row + 2));
    assert_lies_at(&raster, [-0.5, 255.5], [0.0; 2]);
    assert!(file("1/1/0.png", hills_png([256; 2])).open().crs().is_none());
}

#[test]
fn coarser_zooms_are_overviews() {
    let tiles = [
        block(9, [255, 170], [2, 1], |_, _| terrarium(100.0)),
        block(8, [127, 85], [2, 1], |col, _| terrarium(col as f32)),
    ];
    for host in containers(&tiles.concat()) {
        let raster = host.open();
        assert_eq!((raster.size(), height(&raster, 0, 0)), ([2 * SIDE, SIDE], 100.0));
        let coarse = try_height(&raster, 2.0 * raster.pixel_m()[0], [10.5, 10.5]).unwrap();
        assert!((coarse - (255 * SIDE / 2 + 5) as f32).abs() < 1e-3, "{coarse}");
    }
}

#[test]
fn an_absent_tile_comes_from_a_coarser_zoom_or_is_void() {
    // One plane, in the pixels of zoom 9.
    let plane = |scale: f32| move |col: u32, row: u32| terrarium((col as f32 + row as f32 + 1.0) * scale - 1.0);
    let corners = [tile([9, 8, 8], plane(1.0)), tile([9, 11, 11], plane(1.0))];
    for host in containers(&corners) {
        assert_eq!(voids(&host.open()), u64::from(14 * SIDE * SIDE));
    }
    for host in containers(&[&corners[..], &[tile([7, 2, 2], plane(4.0))]].concat()) {
        let raster = host.open();
        assert_eq!((raster.size(), voids(&raster)), ([4 * SIDE; 2], 0));
        assert_eq!(height(&raster, 70, 33), (16 * SIDE + 103) as f32);
    }
}

#[test]
fn coarse_tiles_beside_the_finest_are_not_cropped() {
    let tiles = [
        tile([9, 8, 8], |_, _| terrarium(5.0)),
        tile([8, 4, 4], |_, _| terrarium(6.0)),
        tile([8, 5, 4], |_, _| terrarium(7.0)),
    ];
    for host in containers(&[&tiles[..], &[tile([0, 0, 0], |_, _| terrarium(8.0))]].concat()) {
        let raster = host.open();
        assert_eq!(raster.size(), [4 * SIDE, SIDE]);
        assert_eq!([5, 40, 120].map(|col| height(&raster, col, 5)), [5.0, 6.0, 7.0]);
    }
}

#[test]
fn rows_may_count_from_the_south() {
    let tiles = [tile([2, 1, 0], |_, _| terrarium(5.0))];
    for (name, text) in [("tilemapresource.xml", "<TileMap/>"), ("tiles.json", r#"{"scheme": "tms"}"#)] {
        let raster = in_folder(&tiles).and(&format!("é set/{name}"), text).open();
        assert!(raster.lon_lat_of_map([0.0; 2]).unwrap()[1] < -60.0);
    }
}

#[test]
fn an_encoding_that_nothing_shows_is_asked_for() {
    let photograph = |col: u32, row: u32| [100 + (col * 7 % 5 + row % 3) as u8, 90, 40];
    for host in containers(&[tile([17, 5, 5], photograph)]) {
        host.assert_refused_at_open(&["set encoding"]);
    }
    // Olympus Mons is too high to be evidence.
    let tiles = [tile([9, 5, 5], |_, _| terrarium(21_000.0))];
    in_folder(&tiles).assert_refused_at_open(&["set encoding"]);
    let json = r#"{"encoding": "terrarium"}"#;
    for host in [
        in_folder(&tiles).set(|options| options.encoding = "terrarium".parse().ok()),
        in_folder(&tiles).and("é set/metadata.json", json),
        file("a.mbtiles", mbtiles(&tiles, &[["encoding", "Terrarium"]])),
        file("a.pmtiles", pmtiles(&tiles, json, 9, WHOLE_WORLD, true)),
    ] {
        assert_eq!(height(&host.open(), 0, 0), 21_000.0);
    }
    file("a.mbtiles", mbtiles(&tiles, &[["encoding", "custom"]])).assert_refused_at_open(&["custom", "set encoding"]);
}

#[test]
fn tile_sets_give_their_colours() {
    let tiles =
        [tile([3, 2, 2], |_, _| [1, 2, 3]), tile([3, 3, 3], |_, _| [1, 2, 3]), tile([2, 1, 1], |_, _| [200, 100, 50])];
    for host in containers(&tiles) {
        let raster = host.open_colours();
        assert_eq!([5, 40].map(|col| colour(&raster, col, 5)), [Some([1, 2, 3]), Some([200, 100, 50])]);
    }
}

#[test]
fn a_large_set_opens_without_reading_its_tiles() {
    let tiles = block(9, [256, 256], [12, 12], |col, row| terrarium(hills(col, row)));
    // With this many leaves, the declared bounds are believed.
    let bounds = [0.0, -8.407_168_2, 8.4375, 0.0];
    for host in [file("a.mbtiles", mbtiles(&tiles, &[])), file("a.pmtiles", pmtiles(&tiles, "{}", 3, bounds, true))] {
        let raster = host.open();
        let (read, size) = (host.line.bytes_read.load(Relaxed), host.files[&host.first].len());
        assert!(read < size / 8, "{:?}: {read} of {size} bytes", host.first);
        assert_heights(&raster, [12 * SIDE; 2], 0.0, |col, row| hills(256 * SIDE + col, 256 * SIDE + row));
    }
}

#[test]
fn a_bad_tile_is_named() {
    let good = tile([9, 5, 5], |_, _| terrarium(5.0));
    for (bad, cause) in [(b"<html>".to_vec(), "not a PNG"), (png([64; 2], |_, _| terrarium(5.0)), "pixels wide")] {
        for host in containers(&[good.clone(), ([9, 6, 5], bad.clone())]) {
            host.assert_refused(&["tile 9/", cause]);
        }
    }
}

#[test]
fn a_view_that_never_ends_is_stopped() {
    let tiles = block(9, [0, 0], [8, 8], |_, _| terrarium(5.0));
    let endless = "CREATE VIEW tiles AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT stored.* FROM n, stored";
    let vast = "CREATE VIEW tiles AS SELECT a.* FROM stored a, stored b, stored c, stored d, stored e, stored f";
    for schema in [endless, vast] {
        file("a.mbtiles", mbtiles_with(&tiles, &[], schema)).assert_refused_at_open(&["a.mbtiles"]);
    }
}

#[test]
fn only_z_x_y_is_a_tile_folder() {
    let is_tiles = |name: &str| is_tile_folder(&file(name, "1").served(), Path::new("set"));
    assert!(is_tiles("set/3/2/1.webp"));
    assert!(!["set/3/2/1.tif", "set/3/1.png", "set/a/2/1.png", "set/2020/01/dem.png"].into_iter().any(is_tiles));
}

#[test]
fn an_mbtiles_file_is_not_read_without_the_tiles_in_its_log() {
    let folder = tempfile::tempdir().unwrap();
    let (path, [first, second]) =
        (folder.path().join("a.mbtiles"), [5, 6].map(|x| tile([9, x, 5], |_, _| terrarium(5.0))));
    std::fs::write(&path, mbtiles(&[first], &[])).unwrap();
    let writer = rusqlite::Connection::open(&path).unwrap();
    writer.execute_batch("PRAGMA journal_mode = WAL").unwrap();
    writer.execute("INSERT INTO tiles VALUES (9, 6, 506, ?)", [&second.1]).unwrap();
    let open = || facett::raster::Raster::open(&path, Default::default());
    assert_says(&open().unwrap_err().to_string(), &["a.mbtiles-wal", "wal_checkpoint"]);
    writer.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    assert_eq!(open().unwrap().size(), [2 * SIDE, SIDE]);

    let host = file("a.mbtiles", mbtiles(&[second], &[]));
    host.clone().and("a.mbtiles-journal", [0xd9; 512]).assert_refused_at_open(&["a.mbtiles-journal"]);
    assert_eq!(height(&host.and("a.mbtiles-journal", [0; 512]).open(), 0, 0), 5.0);
}
