//! Raw files, their `.hdr`, and SRTM tiles.

use crate::rig::*;
use crate::writers::*;
use facett::raster::{ByteOrder, Content, SampleType};

#[test]
fn a_square_raw_file_needs_no_settings() {
    let shorts = pixels([33; 2], |col, row| (hills(col, row) as u16).to_le_bytes());
    let floats = pixels([33; 2], |col, row| hills(col, row).to_le_bytes());
    for name in ["a.r16", "a.RAW", "größe 1.bin"] {
        assert_heights(&file(name, &shorts).open(), [33; 2], 1e-4, |col, row| hills(col, row) * 512.0 / 65535.0);
    }
    for name in ["a.r32", "a.raw"] {
        assert_heights(&file(name, &floats).open(), [33; 2], 0.0, hills);
    }
}

#[test]
fn a_raw_file_of_any_shape_type_and_order_is_read() {
    macro_rules! check {
        ($($type:ty = $name:ident, $shift:literal);*) => {$(
            let value = |col, row| (hills(col, row) + $shift) as $type;
            for (order, bytes) in [
                (ByteOrder::Little, pixels([2100, 7], |col, row| value(col, row).to_le_bytes())),
                (ByteOrder::Big, pixels([2100, 7], |col, row| value(col, row).to_be_bytes())),
            ] {
                let host = file("any.name", bytes).unscaled().set(|options| {
                    (options.size_px, options.byte_order) = (Some([2100, 7]), Some(order));
                    options.sample_type = Some(SampleType::$name);
                });
                assert_heights(&host.open(), [2100, 7], 0.0, |col, row| value(col, row) as f32);
            }
        )*};
    }
    check!(u8 = U8, -2000.0; u16 = U16, 40000.0; i16 = I16, -2000.0; u32 = U32, 1e5; i32 = I32, -1e5; f32 = F32, 0.25);
}

#[test]
fn a_raw_file_of_the_wrong_length_gives_both_sizes() {
    file("a.r16", vec![1; 131_071]).assert_refused_at_open(&["a.r16", "131071", "131072", "256x256", "size_px"]);
    file("a.raw", vec![1; 262_143]).assert_refused_at_open(&["262143", "262144"]);
    file("a.raw", vec![1; 2 * 300 * 200]).assert_refused_at_open(&["not a square", "size_px"]);
    let sized = file("a.raw", vec![1; 11_999]).set(|options| options.size_px = Some([100, 60]));
    sized.assert_refused_at_open(&["11999", "12000"]);
    file("N42E001.hgt", vec![1; 2_884_801]).assert_refused_at_open(&["2884801", "2884802"]);
}

#[test]
fn a_wide_map_is_not_taken_for_a_square_of_the_other_type() {
    for bytes in [
        hgt([128, 64]),
        pixels([128, 64], |col, row| (hills(col, row) as u16 + 14_000).to_le_bytes()),
        pixels([128, 64], |col, row| (hills(col, row) as i16 - 2000).to_le_bytes()),
        pixels([128, 64], |col, row| hills(col, row).to_le_bytes()),
        pixels([128, 64], |col, row| (hills(col, row) / 3001.0).to_be_bytes()),
    ] {
        file("a.raw", bytes).assert_refused_at_open(&["size_px"]);
    }
    let floats = pixels([64; 2], |col, row| if col < 40 { f32::MIN } else { hills(col, row) / 3001.0 }.to_le_bytes());
    for bytes in [floats, hgt([64; 2]), vec![0; 4 * 64 * 64]] {
        assert_eq!(file("a.raw", bytes).and("a.hdr", "#?RADIANCE").open().size(), [64; 2]);
    }
}

#[test]
fn an_oblong_with_the_length_of_a_square_is_not_taken_for_one() {
    for size @ [cols, rows] in [[256, 64], [64, 256], [160, 90], [90, 160], [144, 64], [512, 32]] {
        let shape = format!("look like {cols}x{rows}");
        let shorts = file("a.r16", pixels(size, |col, row| (hills(col, row) as u16).to_le_bytes()));
        shorts.assert_refused_at_open(&[&shape, "size_px"]);
        file("a.raw", pixels(size, |col, row| hills(col, row).to_le_bytes())).assert_refused_at_open(&[&shape]);
        assert_heights(&shorts.unscaled().set(|options| options.size_px = Some(size)).open(), size, 0.0, hills);
    }
}

#[test]
fn no_square_is_taken_for_an_oblong() {
    let grounds: [fn(u32, u32) -> u32; 8] = [
        |col, row| hills(col, row) as u32,
        |col, _| 100 * col,
        |_, row| 100 * row,
        |_, row| row / 7,
        |col, row| col + row,
        |col, row| hills(col % 48, row % 48) as u32,
        |col, row| 900u32.saturating_sub(col.abs_diff(70).pow(2) + row.abs_diff(50).pow(2)),
        |col, row| twox_hash::XxHash3_128::oneshot(&(col << 16 | row).to_le_bytes()) as u32,
    ];
    for (ground, side) in grounds.into_iter().flat_map(|ground| [36, 96, 192].map(|side| (ground, side))) {
        let host = file("a.r16", pixels([side; 2], |col, row| (ground(col, row) as u16).to_le_bytes()));
        assert_eq!(host.open().size(), [side; 2]);
    }
}

#[test]
fn a_raw_file_is_read_by_window() {
    let host = file("a.r16", vec![7; 2 * 3000 * 3000]).unscaled();
    assert_eq!(height(&host.open(), 1400, 1400), 1799.0);
    assert!(host.line.bytes_read.load(std::sync::atomic::Ordering::Relaxed) < 200_000);
}

#[test]
fn a_setting_that_cannot_apply_is_named() {
    let sized = file("a.png", hills_png([4, 4])).set(|options| options.size_px = Some([4, 4]));
    sized.assert_refused_at_open(&["size_px", "a.png"]);
    let encoded = file("a.r16", [0; 8]).set(|options| options.encoding = "terrarium".parse().ok());
    encoded.assert_refused_at_open(&["encoding", "a.r16"]);
    assert_says(&file("a.r16", [0; 8]).try_open(Content::Colour).unwrap_err().to_string(), &["not a picture"]);
}

#[test]
fn a_file_of_another_kind_is_not_taken_for_raw() {
    file("a.img", b"EHFA_HEADER_TAG\0\0\0").assert_refused_at_open(&["ERDAS"]);
    file("a.r16", "version https://git-lfs.github.com/spec/v1\noid sha2").assert_refused_at_open(&["Git LFS"]);
    file("a.doc", [1; 8]).assert_refused_at_open(&["a.doc", "sample_type"]);
    assert_heights(&file("a.raw", hills_png([5, 3])).unscaled().open(), [5, 3], 0.0, hills);
}

pub const BIL_HEADER: &str = "BYTEORDER M\nLAYOUT BIL\nNROWS 3\nNCOLS 5\nNBANDS 1\nNBITS 16\nNODATA -9999\n\
    ULXMAP 100.5\nULYMAP 200.5\nXDIM 10\nYDIM 20\n";
pub const ENVI_HEADER: &str = "ENVI\ndescription = {a = b\n}\nsamples = 5\nlines = 3\nbands = 2\nheader offset = 0\n\
    data type = 2\ninterleave = bip\nbyte order = 1\nmap info = {UTM, 1, 1, 95.5, 210.5, 10, 20, 10, North, WGS-84}\n";

#[test]
fn a_hdr_describes_its_raw_file() {
    let value = |col, row| hills(col, row) - 2700.0;
    let big = |col, row| (value(col, row) as i16).to_be_bytes();
    let flt = "ncols 5\nnrows 3\nxllcorner 95.5\nyllcorner 150.5\ndx 10\ndy 20\nbyteorder LSBFIRST\n";
    let two_rows = pixels([10, 3], |col, row| if col < 5 { big(col, row) } else { [9, 9] });
    for host in [
        file("W100N40.DEM", pixels([5, 3], big)).and("W100N40.HDR", BIL_HEADER),
        file("a.bil", [&[0; 6][..], &two_rows].concat())
            .and("a.hdr", BIL_HEADER.replace("NBANDS 1", "NBANDS 2\nSKIPBYTES 6")),
        file("a.flt", pixels([5, 3], |col, row| value(col, row).to_le_bytes())).and("a.hdr", flt),
        file("a.dat", pixels([5, 3], |col, row| [big(col, row)[0], big(col, row)[1], 9, 9])).and("a.hdr", ENVI_HEADER),
    ] {
        let raster = host.open();
        assert_heights(&raster, [5, 3], 0.0, value);
        assert_lies_at(&raster, [1.0, 1.0], [110.5, 180.5]);
    }
    file("a.bil", [0; 29]).and("a.hdr", BIL_HEADER).assert_refused_at_open(&["a.bil", "29", "30"]);
    file("a.bil", [0; 32]).assert_refused_at_open(&[".hdr"]);
}

#[test]
fn srtm_tiles_lie_where_their_names_say() {
    let tile = hgt([61; 2]);
    let nasadem = zip(&[("s03w079.num", b"1"), ("__MACOSX/._s03w079.hgt", b"1"), ("a/s03w079.hgt", &tile)]);
    for (host, north_west) in [
        (file("N42E001.hgt", &tile), [1.0, 43.0]),
        (file("s01w180.HGT", &tile), [-180.0, 0.0]),
        (file("Copy of N00W001 (1).hgt", &tile), [-1.0, 1.0]),
        (file("N42E001.SRTMGL3.hgt.zip", zip(&[("N42E001.hgt", &tile)])), [1.0, 43.0]),
        (file("NASADEM_HGT_s03w079.ZIP", nasadem), [-79.0, -2.0]),
        (file("N42E001.hgt.gz", gzip(&tile)), [1.0, 43.0]),
    ] {
        let raster = host.open();
        assert_heights(&raster, [61; 2], 0.0, hills);
        assert_lies_at(&raster, [0.0; 2], north_west);
        assert_lies_at(&raster, [60.0; 2], [north_west[0] + 1.0, north_west[1] - 1.0]);
    }
    file("alps.hgt", &tile).assert_refused_at_open(&["N42E001.hgt", "bounds"]);
    let two = zip(&[("N42E001.hgt", &tile), ("N42E002.hgt", &tile)]);
    file("K31.zip", two).assert_refused_at_open(&["2 .hgt tiles", "unpack"]);
}

#[test]
fn a_nodata_setting_adds_to_the_file_s_own() {
    let tile = [-32768i16, 0, 5, 5].map(i16::to_be_bytes).concat();
    assert_eq!(voids(&file("N42E001.hgt", &tile).open()), 1);
    assert_eq!(voids(&file("N42E001.hgt", &tile).set(|options| options.nodata = Some(0.0)).open()), 2);
}

#[test]
fn a_damaged_archive_is_an_error() {
    let mut archive = zip(&[("N42E001.hgt", &hgt([61; 2]))]);
    file("N42E001.hgt.zip", &archive[..archive.len() / 2]).assert_refused_at_open(&["zip"]);
    archive[900] ^= 1;
    file("N42E001.hgt.zip", archive).assert_refused(&["N42E001.hgt.zip"]);
}
