//! PNG, JPEG, WebP and EXR.

use crate::rig::*;
use crate::writers::*;
use exr::prelude::{Blocks, Compression, Encoding, LineOrder, Vec2};
use facett::Error;
use facett::raster::{Content, formats};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

const SIZE: [u32; 2] = [301, 77];

#[test]
fn a_png_keeps_every_bit() {
    let value = |col: u32, row: u32| (col * 211 + row) as u16;
    let thrice = |col, row| <[u8; 6]>::try_from(value(col, row).to_be_bytes().repeat(3)).unwrap();
    for bytes in [png(SIZE, |col, row| value(col, row).to_be_bytes()), png(SIZE, thrice)] {
        assert_heights(&file("é 1.PNG", bytes).unscaled().open(), SIZE, 0.0, |col, row| value(col, row).into());
    }
    let bytes = png(SIZE, |col, row| [value(col, row) as u8]);
    assert_heights(&file("a.png", bytes).open(), SIZE, 1e-3, |col, row| {
        f32::from(value(col, row) as u8) * 512.0 / 255.0
    });
}

#[test]
fn transparent_pixels_are_voids() {
    let keyed = png_with([3, 1], &[7, 9, 7], |encoder| encoder.set_trns(vec![0, 9]));
    let alpha = png([3, 1], |col, _| [7, 7, 7, if col == 1 { 0 } else { 1 }]);
    for bytes in [keyed, alpha] {
        let host = file("a.png", bytes).unscaled();
        assert_eq!((voids(&host.open()), height(&host.open(), 1, 0)), (1, 7.0));
        assert_eq!([0, 1].map(|col| colour(&host.open_colours(), col, 0)), [Some([7; 3]), None]);
    }
}

#[test]
fn a_png_with_a_world_file_holds_metres() {
    for (name, world) in [("a.png", "a.pgw"), ("a.png", "a.pngw"), ("A.png", "a.WLD"), ("a.b.PNG", "a.b.Pgw")] {
        let host = file(name, hills_png(SIZE)).and(world, WORLD_FILE).and(&format!("{name}.prj"), UTM_PRJ);
        let raster = host.open();
        assert_heights(&raster, SIZE, 0.0, hills);
        let [lon, _] = raster.lon_lat_of_map(raster.map_of_pixel(0.0, 0.0)).unwrap();
        assert!((lon + 123.0).abs() < 1e-9, "{lon}");
        assert_eq!(formats::sidecars(&host.served(), Path::new(name)).len(), 2);
    }
}

#[test]
fn a_host_that_cannot_list_still_has_its_sidecars_found() {
    let host = Host { cannot_list: true, ..file("a.png", hills_png(SIZE)).and("a.PGW", WORLD_FILE) };
    assert_lies_at(&host.open(), [0.0; 2], [500_000.0, 5_000_000.5]);
}

#[test]
fn pictures_give_their_colours() {
    let pixel = |col: u32, row: u32| [(col / 2) as u8, (3 * row) as u8, 200];
    let deep = |col, row| <[u8; 6]>::try_from(pixel(col, row).map(|channel| [channel; 2]).concat()).unwrap();
    for (bytes, tolerance) in
        [(png(SIZE, pixel), 0), (png(SIZE, deep), 0), (webp(SIZE, pixel), 0), (jpeg(SIZE, pixel), 3)]
    {
        let raster = file("picture", bytes).open_colours();
        for (col, row) in [(0, 0), (300, 76), (257, 40)] {
            let read = colour(&raster, col, row).unwrap();
            assert!((0..3).all(|channel| read[channel].abs_diff(pixel(col, row)[channel]) <= tolerance), "{read:?}");
        }
    }
    let palette = png_with([2, 1], &[0b0100_0000], |encoder| {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_depth(png::BitDepth::One);
        encoder.set_palette(vec![1, 2, 3, 40, 50, 60]);
    });
    assert_eq!(colour(&file("a.png", palette).open_colours(), 1, 0), Some([40, 50, 60]));
}

#[test]
fn any_picture_may_be_said_to_be_encoded() {
    for (name, encode) in [("terrarium", terrarium as fn(f32) -> [u8; 3]), ("terrain-rgb", terrain_rgb)] {
        let value = |col, row| hills(col, row) - 2000.5;
        let host = file("a.webp", webp(SIZE, |col, row| encode(value(col, row))));
        assert_heights(&host.set(|options| options.encoding = name.parse().ok()).open(), SIZE, 0.0, value);
    }
}

#[test]
fn an_exr_is_read_by_channel_name() {
    let tiled = Encoding {
        compression: Compression::PIZ,
        blocks: Blocks::Tiles(Vec2(64, 32)),
        line_order: LineOrder::Decreasing,
    };
    for (channels, is_half, encoding) in [
        (&[("Y", 1.0)][..], false, Encoding::UNCOMPRESSED),
        (&[("A", 5.0), ("B", 4.0), ("G", 3.0), ("R", 1.0)], true, Encoding::SMALL_LOSSLESS),
        (&[("R", 2.0), ("terrain.Height", 1.0)], false, tiled),
        (&[("normal.X", 2.0), ("normal.Y", 3.0), ("out.R", 1.0)], false, Encoding::FAST_LOSSLESS),
        (&[("anything", 1.0)], true, tiled),
    ] {
        let raster = file("a.EXR", exr(SIZE, channels, is_half, encoding)).open();
        assert_heights(&raster, SIZE, if is_half { 1e-3 } else { 0.0 }, |col, row| hills(col, row) / 1000.0);
    }
    let unnamed = exr(SIZE, &[("flow", 1.0), ("wear", 1.0)], true, tiled);
    file("a.exr", unnamed).assert_refused_at_open(&["flow, wear"]);
}

#[test]
fn opening_reads_no_pixels() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter((0..2 * 601 * 601).map(|_| random.u8(..)));
    let grid = format!(
        "ncols 600\nnrows 600\nxllcorner 0\nyllcorner 0\ncellsize 1\n{}",
        ("123 ".repeat(600) + "\n").repeat(600)
    );
    for host in [
        file("a.png", png_with([1202, 601], &noise, |_| {})),
        file("a.exr", exr([600; 2], &[("Y", 1.0)], false, Encoding::UNCOMPRESSED)),
        file("N42E001.hgt.zip", zip(&[("N42E001.hgt", &noise)])),
        file("a.asc", grid),
    ] {
        host.open();
        let (read, size) = (host.line.bytes_read.load(Relaxed), host.files[&host.first].len());
        assert!(read < size / 8, "{:?}: {read} of {size} bytes", host.first);
    }
}

#[test]
fn a_picture_too_large_to_keep_in_memory_is_read_alike() {
    let value = |col: u32, row: u32| (col * 7 + row * 13) as u16;
    let bytes = png([2500, 1800], |col, row| value(col, row).to_be_bytes());
    assert_heights(&file("a.png", bytes).unscaled().open(), [2500, 1800], 0.0, |col, row| value(col, row).into());
}

#[test]
fn a_failed_read_is_unavailable_and_is_tried_again() {
    let tiles = [([9, 5, 5], png([256; 2], |col, row| terrarium(hills(col, row))))];
    for host in [
        file("a.png", hills_png(SIZE)).unscaled(),
        file("N42E001.hgt.gz", gzip(&hgt([61; 2]))),
        file("a.pmtiles", pmtiles(&tiles, "{}", 9, WHOLE_WORLD, true)),
    ] {
        let raster = host.open();
        host.line.is_down.store(true, Relaxed);
        assert!(matches!(try_height(&raster, 0.0, [0.0; 2]), Err(Error::Unreadable { .. })));
        host.line.is_down.store(false, Relaxed);
        assert_eq!(height(&raster, 0, 0), hills(0, 0));
    }
}

#[test]
fn a_truncated_picture_is_an_error() {
    let pixel = |col, row| terrarium(hills(col, row));
    let floats = exr(SIZE, &[("Y", 1.0)], false, Encoding::SMALL_LOSSLESS);
    for bytes in [hills_png(SIZE), jpeg(SIZE, pixel), webp(SIZE, pixel), floats] {
        file("half", &bytes[..bytes.len() * 2 / 3]).assert_refused(&["half", "truncated"]);
    }
}

#[test]
fn sidecars_and_strays_are_not_rasters() {
    let is_heights = |name| formats::is_raster_name(Path::new(name), Content::Heights);
    assert!(["a.TIF", "N42E001.hgt.zip", "NASADEM_HGT_n42e001.zip", "é.Asc"].into_iter().all(is_heights));
    assert!(
        !["a.tfw", "a.tif.ovr", "a.tif.aux.xml", "._a.tif", "lidar.zip", "a.jpg", "README"].into_iter().any(is_heights)
    );
}
