//! TIFFs with sidecars, in colour, and of half floats.

use crate::geotiff_writer::{GeoTiff, VERTICAL_SYSTEM};
use crate::rig::*;
use crate::writers::*;
use half::f16;
use std::io::Cursor;
use tiff_core::{ColorMap, Compression, ExtraSample, PhotometricInterpretation};
use tiff_writer::{ImageBuilder, TiffWriter, WriteOptions};

const SIZE: [u32; 2] = [40, 20];
pub const AUX_XML: &str = r#"<PAMDataset><SRS>EPSG:32610</SRS><GeoTransform> 100.0, 2, 0, 900, 0, -4.0e+00</GeoTransform>
    <PAMRasterBand band="1"><NoDataValue>7</NoDataValue><UnitType>ft</UnitType><Offset>10</Offset><Scale>2</Scale>
    </PAMRasterBand></PAMDataset>"#;

fn ground() -> GeoTiff<i16> {
    GeoTiff::new(SIZE, |col, row| hills(col, row) as i16)
}

pub fn picture(bands: u16, bytes: &[u8], set_up: impl FnOnce(ImageBuilder) -> ImageBuilder) -> Vec<u8> {
    let mut writer = TiffWriter::new(Cursor::new(Vec::new()), WriteOptions::default()).unwrap();
    let image = ImageBuilder::new(SIZE[0], SIZE[1]).sample_type::<u8>().samples_per_pixel(bands).strips(SIZE[1]);
    let image = writer.add_image(set_up(image)).unwrap();
    writer.write_block(&image, 0, bytes).unwrap();
    writer.finish().unwrap().into_inner()
}

pub fn rgb_picture(pixel: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    picture(3, &pixels(SIZE, pixel), |image| image.photometric(PhotometricInterpretation::Rgb))
}

#[test]
fn a_world_file_and_a_prj_place_a_plain_tiff() {
    let raster = file("dem.tif", tiff(ground())).and("DEM.TFW", WORLD_FILE).and("dem.prj", UTM_PRJ).open();
    assert_heights(&raster, SIZE, 0.0, hills);
    assert_lies_at(&raster, [1.0, 1.0], [500_030.0, 4_999_970.5]);
    assert!(raster.is_on_earth());
}

#[test]
fn a_tiff_s_own_tags_come_before_a_world_file_and_after_an_aux_xml() {
    let placed = GeoTiff::new(SIZE, |col, _| 7 + col as i16).projected(10.0);
    let host = file("dem.tif", tiff(placed)).and("dem.tfw", "stale").and("dem.prj", "stale");
    assert_lies_at(&host.open(), [0.0; 2], [500_005.0, 4_999_995.0]);
    let raster = host.and("dem.tif.AUX.xml", AUX_XML).open();
    assert_lies_at(&raster, [0.0; 2], [101.0, 898.0]);
    assert_eq!((voids(&raster), height(&raster, 13, 0)), (20, 50.0 * 0.3048));
}

#[test]
fn a_broken_sidecar_is_named() {
    let host = || file("dem.tif", tiff(ground()));
    host().and("dem.tif.aux.xml", "<PAMDataset>").assert_refused_at_open(&["dem.tif.aux.xml", "XML"]);
    host().and("dem.tif.aux.xml", "<a>".repeat(100_000)).assert_refused_at_open(&["nests deeper"]);
    host().and("dem.tif.msk", "not a picture").assert_refused_at_open(&["dem.tif.msk", "not a TIFF"]);
}

#[test]
fn broken_overviews_and_a_decimal_comma_beside_a_sound_tiff_do_not_stop_it() {
    let notes =
        r#"<PAMDataset><PAMRasterBand band="1"><NoDataValue>-3,4E+38</NoDataValue></PAMRasterBand></PAMDataset>"#;
    for (name, text) in [("dem.tif.ovr", "not a picture"), ("dem.tif.ovr", ""), ("dem.tif.aux.xml", notes)] {
        assert_heights(&file("dem.tif", tiff(ground().projected(1.0))).and(name, text).open(), SIZE, 0.0, hills);
    }
}

#[test]
fn a_spacing_opens_a_tiff_as_a_heightmap_in_metres_whatever_its_world_file_says() {
    for (world_file, system) in [(WORLD_FILE, UTM_PRJ), ("", "")] {
        let host = file("dem.tif", tiff(ground())).and("dem.tfw", world_file).and("dem.prj", system);
        let raster = host.set(|options| options.spacing_m = Some(7.0)).open();
        assert_heights(&raster, SIZE, 0.0, hills);
        assert_eq!(raster.pixel_m(), [7.0; 2]);
    }
}

#[test]
fn overviews_and_masks_beside_a_tiff_are_used() {
    let host = file("dem.tif", tiff(GeoTiff::new(SIZE, |_, _| 100i16).projected(1.0)));
    let raster = host.clone().and("dem.tif.OVR", tiff(GeoTiff::new([20, 10], |_, _| 200i16))).open();
    assert_eq!([0.0, 2.0].map(|spacing_m| try_height(&raster, spacing_m, [5.0; 2])), [Ok(100.0), Ok(200.0)]);
    let mask = GeoTiff::new(SIZE, |col, _| if col < 3 { 0u8 } else { 255 });
    assert_eq!(voids(&host.and("dem.tif.msk", tiff(mask)).open()), 60);
}

#[test]
fn half_floats_are_read_in_either_byte_order() {
    let value = |col, row| f16::from_f32(if (col, row) == (1, 1) { -9999.0 } else { hills(col, row) / -7.0 });
    let halves = || GeoTiff::new(SIZE, |col, row| value(col, row).to_bits()).nodata("-9999");
    for (mut bytes, entry, low_byte) in [
        (tiff(halves()), [0x53, 1, 3, 0, 1, 0, 0, 0], 8),
        (tiff(halves().big_endian().strips(4).compression(Compression::None)), [1, 0x53, 0, 3, 0, 0, 0, 1], 9),
    ] {
        let sample_format = bytes.windows(8).position(|bytes| bytes == entry).unwrap();
        bytes[sample_format + low_byte] = 3;
        let raster = file("a.tif", bytes).open();
        assert_heights(&raster, SIZE, 0.0, |col, row| value(col, row).into());
        assert_eq!(voids(&raster), 1);
    }
}

#[test]
fn tiffs_give_their_colours() {
    use PhotometricInterpretation::{Palette, Rgb};
    let rgba = pixels(SIZE, |col, _| [10, 20, 30, if col == 0 { 0 } else { 255 }]);
    let rgba = picture(4, &rgba, |image| image.photometric(Rgb).extra_samples(vec![ExtraSample::UnassociatedAlpha]));
    let ramp = |factor: u16| Vec::from_iter((0..256).map(|index| index * factor % 256 * 257));
    let map = ColorMap::new(ramp(1), ramp(2), ramp(3)).unwrap();
    let palette =
        picture(1, &pixels(SIZE, |col, _| [10 * col.min(1) as u8]), |image| image.photometric(Palette).color_map(map));
    let rgb = rgb_picture(|col, _| if col == 0 { [0; 3] } else { [0, 20, 30] });
    for (bytes, nodata, expected) in [
        (rgba, None, [10, 20, 30]),
        (palette, Some(0.0), [10, 20, 30]),
        (rgb, Some(0.0), [0, 20, 30]),
        (tiff(GeoTiff::new(SIZE, |col, _| col.min(1) as u16 * 0x4321).nodata("0")), None, [0x43; 3]),
    ] {
        let raster = file("a.tif", bytes).set(|options| options.nodata = nodata).open_colours();
        assert_eq!([0, 39].map(|col| colour(&raster, col, 19)), [None, Some(expected)]);
    }
}

#[test]
fn a_colour_tiff_is_heights_only_if_it_is_grey_or_encoded() {
    assert_heights(&file("a.tif", rgb_picture(|col, _| [col as u8; 3])).unscaled().open(), SIZE, 0.0, |col, _| {
        col as f32
    });
    let host = file("a.tif", rgb_picture(|col, row| terrain_rgb(hills(col, row))));
    host.assert_refused_at_open(&["colour image", "encoding"]);
    assert_heights(&host.set(|options| options.encoding = "terrain-rgb".parse().ok()).open(), SIZE, 0.0, hills);
}

#[test]
fn an_unknown_unit_is_read_once_a_scale_is_given() {
    let host = file("a.tif", tiff(ground().projected(1.0).band_notes(&[("unittype", "cubits")])));
    host.assert_refused_at_open(&["cubits", "height_scale"]);
    assert_heights(&host.unscaled().open(), SIZE, 0.0, hills);
}

#[test]
fn what_a_sparse_file_leaves_out_is_zero_unless_it_has_a_nodata_value() {
    let sparse = || ground().projected(1.0).tiles(16).leave_out([0]);
    let coast = file("a.tif", tiff(sparse().band_notes(&[("offset", "-3")])));
    assert_eq!((height(&coast.open(), 5, 5), voids(&coast.open())), (-3.0, 0));
    assert_eq!(try_height(&coast.open(), 2.0, [4.5; 2]), Ok(-3.0));
    assert_eq!(voids(&coast.set(|options| options.nodata = Some(0.0)).open()), 256);
    assert_eq!(voids(&file("a.tif", tiff(sparse().nodata("-9999"))).open()), 256);
}

#[test]
fn overviews_that_were_never_finished_are_made_again() {
    let host = file("dem.tif", tiff(GeoTiff::new(SIZE, |_, _| 100i16).projected(1.0)));
    let overview = || GeoTiff::new([20, 10], |_, _| 200i16).compression(Compression::None);
    let mut cut_short = tiff(overview());
    let length = cut_short.windows(8).position(|entry| entry == [0x45, 1, 4, 0, 1, 0, 0, 0]).unwrap();
    cut_short[length + 10] = 9;
    for bytes in [tiff(overview().leave_out([0])), cut_short] {
        assert_eq!(try_height(&host.clone().and("dem.tif.ovr", bytes).open(), 2.0, [5.0; 2]), Ok(100.0));
    }
}

/// The height that an overview gives at its start, for a file of 100 m whose own overview says 200 m.
fn start_of_overview(absent_in_file: &[usize], absent_in_overview: &[usize]) -> f32 {
    let sparse = |size, height: i16, absent: &[usize]| {
        GeoTiff::new(size, |_, _| height).tiles(16).leave_out(absent.iter().copied())
    };
    // The sides are odd, so the blocks of the two do not line up.
    let host = file("dem.tif", tiff(sparse([63, 63], 100, absent_in_file).projected(1.0)));
    let host = host.and("dem.tif.ovr", tiff(sparse([32, 32], 200, absent_in_overview)));
    try_height(&host.open(), 2.0, [5.0; 2]).unwrap()
}

#[test]
fn an_overview_that_was_stopped_part_way_is_made_again() {
    for unwritten in [&[3][..], &[2, 3], &[1, 2, 3]] {
        assert_eq!(start_of_overview(&[], unwritten), 100.0, "{unwritten:?}");
    }
    assert_eq!(start_of_overview(&[10, 11, 14, 15], &[2, 3]), 100.0);
}

#[test]
fn an_overview_whose_last_rows_are_blank_is_made_again_unless_those_of_its_file_are() {
    for (blank, nodata) in [(0, None), (-9999, Some("-9999"))] {
        let image = |side, height: i16, blank_from| {
            let image = GeoTiff::new([side; 2], |_, row| if row < blank_from { height } else { blank });
            nodata.into_iter().fold(image, |image, nodata| image.nodata(nodata))
        };
        let start = |blank_in_file, blank_in_overview| {
            let host = file("dem.tif", tiff(image(64, 100, blank_in_file).projected(1.0)));
            try_height(&host.and("dem.tif.ovr", tiff(image(32, 200, blank_in_overview))).open(), 2.0, [5.0; 2])
        };
        assert_eq!([start(64, 31), start(62, 31), start(64, 32)], [Ok(100.0), Ok(200.0), Ok(200.0)], "{blank}");
    }
}

#[test]
fn an_overview_that_leaves_out_what_its_file_does_is_used() {
    assert_eq!(start_of_overview(&[], &[]), 200.0);
    assert_eq!(start_of_overview(&[10, 11, 14, 15], &[3]), 200.0);
    assert_eq!(start_of_overview(&[8, 9, 10, 11, 12, 13, 14, 15], &[2, 3]), 200.0);
}

#[test]
fn a_void_that_has_been_through_a_single_is_still_one_in_doubles() {
    let values = [f64::from(-9999.9f32), -9999.9, -9999.8];
    assert_eq!(
        voids(&file("a.tif", tiff(GeoTiff::new([3, 1], |col, _| values[col as usize]).nodata("-9999.9"))).open()),
        2
    );
}

#[test]
fn a_unit_of_height_counts_wherever_it_is_stated() {
    const IN_METRES: u16 = 5703;
    const DEPTH_IN_METRES: u16 = 5715;
    let level = |notes: &[(&str, &str)]| GeoTiff::new(SIZE, |_, _| 1000i16).projected(1.0).band_notes(notes);
    let (feet, halves) = ([("unittype", "ft")], [("scale", "0.5")]);
    let aux_xml = |inside: &str| format!("<PAMDataset>{inside}</PAMDataset>");
    let band_in_feet = aux_xml(r#"<PAMRasterBand band="1"><UnitType>ft</UnitType></PAMRasterBand>"#);
    let cases = [
        (file("a.tif", tiff(level(&feet).key(VERTICAL_SYSTEM, IN_METRES))), 304.8, 1),
        (file("a.tif", tiff(level(&feet).key(VERTICAL_SYSTEM, DEPTH_IN_METRES))), -304.8, 1),
        (file("a.tif", tiff(level(&[]).key(VERTICAL_SYSTEM, IN_METRES))).and("a.tif.aux.xml", band_in_feet), 304.8, 1),
        (file("a.tif", tiff(level(&halves))).and("a.tif.aux.xml", aux_xml("<SRS>EPSG:32610+8228</SRS>")), 152.4, 0),
        (file("a.tif", tiff(level(&halves))).set(|options| options.crs = Some("EPSG:32610+8228".into())), 152.4, 0),
    ];
    for (index, (host, height_m, notices)) in cases.into_iter().enumerate() {
        assert_eq!((height(&host.open(), 1, 1), host.open().notices().len()), (height_m, notices), "case {index}");
    }
}

#[test]
fn a_negative_pixel_scale_gets_a_notice_and_one_of_zero_gives_way_to_a_matrix() {
    let south_up = file("a.tif", tiff(ground().projected(1.0).tie([5e5, 5e6], [1.0, -1.0]))).open();
    assert_says(&south_up.notices().concat(), &["a.tif", "GDAL", "bounds"]);
    let placed = ground().projected(1.0).transformation([2.0, 0.0, 100.0], [0.0, -2.0, 900.0]).tie([0.0; 2], [0.0; 2]);
    assert_lies_at(&file("a.tif", tiff(placed)).open(), [0.0; 2], [101.0, 899.0]);
}
