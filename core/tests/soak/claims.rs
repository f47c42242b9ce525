//! Small files of every format whose headers claim a huge size. None is believed.

use crate::limits::capped;
use crate::rig::{Host, assert_says, file};
use crate::writers::*;
use exr::prelude::Encoding;
use facett::props::vectors::{ReadOptions, Vectors};

const SIDE_LIMIT: &str = "4194304";
const WHOLE_LIMIT: &str = "1073741824";
const PAST_A_SIDE: [u32; 2] = [(1 << 22) + 1, 1];
const PAST_THE_WHOLE: [u32; 2] = [(1 << 15) + 1, 1 << 15];
/// Within every limit, and a gigabyte or so.
const LARGE: [u32; 2] = [16_000; 2];

fn refused(cases: impl FnOnce() -> Vec<(Host, &'static str)>) {
    capped(48, 2, || {
        for (host, cause) in cases() {
            host.assert_refused(&[host.first.to_str().unwrap(), cause]);
        }
    });
}

fn forged(mut bytes: Vec<u8>, at: usize, new: &[u8]) -> Vec<u8> {
    bytes[at..][..new.len()].copy_from_slice(new);
    bytes
}

/// Where the first `mark` ends.
fn after(bytes: &[u8], mark: &[u8]) -> usize {
    bytes.windows(mark.len()).position(|window| window == mark).unwrap() + mark.len()
}

fn png_claiming(size: [u32; 2]) -> Vec<u8> {
    let bytes = forged(hills_png([4, 4]), 16, size.map(u32::to_be_bytes).as_flattened());
    let mut checksum = flate2::Crc::new();
    checksum.update(&bytes[12..29]);
    forged(bytes, 29, &checksum.sum().to_be_bytes())
}

fn jpeg_claiming([cols, rows]: [u32; 2]) -> Vec<u8> {
    let bytes = jpeg([8, 8], |_, _| [9; 3]);
    let at = after(&bytes, b"\xff\xc0\x00\x11\x08");
    forged(bytes, at, [rows, cols].map(|side| (side as u16).to_be_bytes()).as_flattened())
}

fn webp_claiming([cols, rows]: [u32; 2]) -> Vec<u8> {
    let bytes = webp([8, 8], |_, _| [9; 3]);
    let at = after(&bytes, b"VP8L") + 5;
    forged(bytes, at, &((cols - 1) | (rows - 1) << 14).to_le_bytes())
}

fn exr_claiming(size: [u32; 2]) -> Vec<u8> {
    let bytes = exr([8, 8], &[("Y", 1.0)], false, Encoding::SMALL_LOSSLESS);
    let at = after(&bytes, b"dataWindow\0box2i\0") + 12;
    // A count of blocks that no longer fits the size would give the forgery away.
    let renamed = after(&bytes, b"chunkCoun");
    forged(forged(bytes, renamed, b"x"), at, size.map(|side| (side - 1).to_le_bytes()).as_flattened())
}

fn ascii_claiming([cols, rows]: [u32; 2]) -> Vec<u8> {
    format!("ncols {cols}\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n").into()
}

/// Floats in one strip of eight bytes, whose table claims `strips` of them.
fn tiff_claiming([cols, rows]: [u32; 2], compression: u32, strips: u32) -> Vec<u8> {
    let tags =
        [(256, cols), (257, rows), (258, 32), (259, compression), (262, 1), (273, 8), (278, rows), (279, 8), (339, 3)];
    let mut bytes = [&b"II*\0\x10\0\0\0"[..], &[0; 8], &[tags.len() as u8, 0]].concat();
    for (code, value) in tags {
        const LONG: u32 = 4 << 16;
        let count = if matches!(code, 273 | 279) { strips } else { 1 };
        bytes.extend([code | LONG, count, value].map(u32::to_le_bytes).as_flattened());
    }
    bytes.extend([0; 4]);
    bytes
}

#[test]
fn files_that_are_decoded_whole() {
    refused(|| {
        vec![
            (file("a.png", png_claiming(PAST_A_SIDE)), SIDE_LIMIT),
            (file("a.png", png_claiming(PAST_THE_WHOLE)), WHOLE_LIMIT),
            (file("a.png", png_claiming(LARGE)), "cannot hold"),
            (file("a.jpg", jpeg_claiming(PAST_THE_WHOLE)), WHOLE_LIMIT),
            (file("a.jpg", jpeg_claiming(LARGE)), "cannot hold"),
            (file("a.webp", webp_claiming(LARGE)), "cannot hold"),
            (file("a.exr", exr_claiming(PAST_A_SIDE)), SIDE_LIMIT),
            (file("a.exr", exr_claiming(PAST_THE_WHOLE)), WHOLE_LIMIT),
            (file("a.exr", exr_claiming(LARGE)), "cannot hold"),
            (file("a.asc", ascii_claiming(PAST_A_SIDE)), SIDE_LIMIT),
            (file("a.asc", ascii_claiming(PAST_THE_WHOLE)), WHOLE_LIMIT),
            (file("a.asc", ascii_claiming(LARGE)), "cannot hold"),
        ]
    });
}

#[test]
fn packed_srtm_tiles() {
    let gzip_claiming = |side: u32| {
        let bytes = gzip(&hgt([9; 2]));
        let at = bytes.len() - 4;
        file("N42E001.hgt.gz", forged(bytes, at, &(2 * side * side).to_le_bytes()))
    };
    let zip_claiming = |side: u32| {
        let bytes = zip(&[("N42E001.hgt", &hgt([9; 2]))]);
        let at = after(&bytes, b"PK\x01\x02") + 20;
        file("N42E001.hgt.zip", forged(bytes, at, &(2 * side * side).to_le_bytes()))
    };
    let cases = [(40_000, WHOLE_LIMIT), (16_000, "cannot hold")].into_iter();
    refused(|| cases.flat_map(|(side, cause)| [(gzip_claiming(side), cause), (zip_claiming(side), cause)]).collect());
}

#[test]
fn files_that_are_read_by_window() {
    let bil = |[cols, rows]: [u32; 2]| {
        file("a.bil", [1; 30]).and("a.hdr", format!("BYTEORDER I\nNROWS {rows}\nNCOLS {cols}\nNBITS 16\n"))
    };
    let envi = |[cols, rows]: [u32; 2]| {
        let header = format!("ENVI\nsamples = {cols}\nlines = {rows}\nbands = 1\ndata type = 2\nbyte order = 0\n");
        file("a.img", [1; 30]).and("a.hdr", header)
    };
    // An error may name the header in place of the file.
    let cases = || {
        [
            (bil(PAST_A_SIDE), SIDE_LIMIT),
            (bil([1 << 22; 2]), "30 bytes"),
            (envi(PAST_A_SIDE), SIDE_LIMIT),
            (envi([1 << 22; 2]), "30 bytes"),
            (file("a.r16", [1; 30]).set(|options| options.size_px = Some(PAST_A_SIDE)), SIDE_LIMIT),
            (file("a.r16", [1; 30]).set(|options| options.size_px = Some([1 << 22; 2])), "30 bytes"),
        ]
    };
    capped(48, 2, || cases().into_iter().for_each(|(host, cause)| host.assert_refused_at_open(&[cause])));
}

#[test]
fn tiffs() {
    const PLAIN: u32 = 1;
    const DEFLATE: u32 = 8;
    let tiff = |size, compression, strips| file("a.tif", tiff_claiming(size, compression, strips));
    refused(|| {
        let mut cases = vec![
            (tiff(PAST_A_SIDE, PLAIN, 1), SIDE_LIMIT),
            (tiff([1 << 22; 2], PLAIN, 1), "only 8 bytes"),
            (tiff([1 << 22; 2], DEFLATE, 1), "256 MiB"),
            (tiff([8; 2], DEFLATE, 1 << 24), ""),
            (tiff([8; 2], DEFLATE, u32::MAX), ""),
        ];
        // Just within the limit of a block: LZW, Deflate, PackBits, LERC and ZSTD.
        cases.extend([5, DEFLATE, 32773, 34887, 50000].map(|compression| (tiff([8000; 2], compression, 1), "")));
        cases
    });
}

#[test]
fn tile_sets() {
    refused(|| {
        let tiles = [([0, 0, 0], png_claiming(LARGE))];
        let pmtiles = || pmtiles(&tiles, "{}", 2, WHOLE_WORLD, false);
        let [root_length, root] = [16, 127];
        vec![
            (file("a.mbtiles", mbtiles(&tiles, &[])), "cannot hold"),
            (file("a.pmtiles", pmtiles()), "cannot hold"),
            (file("a.pmtiles", forged(pmtiles(), root_length, &(1u64 << 40).to_le_bytes())), "limit of 4 MiB"),
            (file("a.pmtiles", forged(pmtiles(), root, b"\xff\xff\xff\xff\x07")), "directories is damaged"),
        ]
    });
}

#[test]
fn openstreetmap_blocks() {
    capped(48, 2, || {
        let header = b"\x0a\x09OSMHeader\x18\xff\xff\xff\xff\x07";
        for (length, limit) in [(u32::MAX, "65536"), (header.len() as u32, "33554432")] {
            let files = file("a.pbf", [&length.to_be_bytes()[..], header].concat()).served();
            let error = Vectors::open(&["a.pbf"], &ReadOptions { files, ..ReadOptions::default() }).unwrap_err();
            assert_says(&error.to_string(), &["a.pbf", "the limit", limit]);
        }
    });
}
