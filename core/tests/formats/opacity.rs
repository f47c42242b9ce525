//! Pictures that are partly transparent.

use crate::rig::*;
use crate::tiff::picture;
use crate::tiles::{SIDE, in_folder};
use crate::writers::*;
use image::ExtendedColorType::{Rgb8, Rgba8};
use image::ImageEncoder;
use std::io::Cursor;
use tiff_core::{Compression, ExtraSample, PhotometricInterpretation::Rgb};
use tiff_writer::{ImageBuilder, TiffWriter, WriteOptions};

const ORANGE: [u8; 3] = [200, 100, 40];

#[test]
fn every_format_keeps_a_pixel_s_opacity() {
    let as_tiff = |pixel: [u8; 4], alpha| {
        picture(4, &pixels([40, 20], |_, _| pixel), |image| image.photometric(Rgb).extra_samples(vec![alpha]))
    };
    for host in [
        file("a.png", png([41, 21], |_, _| [200, 100, 40, 128])),
        file("deep.png", png([40, 20], |_, _| [200, 0, 100, 0, 40, 0, 128, 0])),
        file("a.tif", as_tiff([200, 100, 40, 128], ExtraSample::UnassociatedAlpha)),
        file("shaded.tif", as_tiff([100, 50, 20, 127], ExtraSample::AssociatedAlpha)),
        in_folder(&[([3, 2, 2], png([SIDE; 2], |_, _| [200, 100, 40, 128]))]),
    ] {
        for scale in [0.0, 2.0, 8.0] {
            let (rgb, opacity) = shade(&host.open_colours(), scale, [9.0; 2]);
            let is_orange = (0..3).all(|channel| rgb[channel].abs_diff(ORANGE[channel]) <= 1);
            assert!(is_orange && opacity == 0.5, "{:?} at {scale}: {rgb:?}, {opacity}", host.first);
        }
    }
}

#[test]
fn a_faint_pixel_counts_for_little_in_an_overview() {
    let stripes = png([16; 2], |col, _| if col % 2 == 0 { [0, 0, 0, 255] } else { [250, 250, 250, 64] });
    assert_eq!(shade(&file("a.png", stripes).open_colours(), 2.0, [8.5; 2]), ([50; 3], 0.625));
}

#[test]
fn opacity_changes_no_encoded_height() {
    let [red, green, blue] = terrarium(1234.5);
    let host = file("a.png", png([4; 2], |_, _| [red, green, blue, 99]));
    assert_eq!(height(&host.set(|options| options.encoding = "terrarium".parse().ok()).open(), 1, 1), 1234.5);
}

/// As GDAL writes it.
#[test]
fn a_webp_tiff_may_leave_the_alpha_out_of_an_opaque_tile() {
    let mut writer = TiffWriter::new(Cursor::new(Vec::new()), WriteOptions::default()).unwrap();
    let image = ImageBuilder::new(30, 16).sample_type::<u8>().samples_per_pixel(4).tiles(16, 16).photometric(Rgb);
    let image = image.extra_samples(vec![ExtraSample::UnassociatedAlpha]).compression(Compression::Deflate);
    let image = writer.add_image(image).unwrap();
    let opaque = pixels([16; 2], |_, _| ORANGE);
    let ragged = pixels([16; 2], |col, _| [1, 2, 3, if col < 4 { 255 } else { 0 }]);
    for (index, (bytes, kind)) in [(opaque, Rgb8), (ragged, Rgba8)].into_iter().enumerate() {
        let mut tile = Vec::new();
        image::codecs::webp::WebPEncoder::new_lossless(&mut tile).write_image(&bytes, 16, 16, kind).unwrap();
        writer.write_block_raw(&image, index, &tile).unwrap();
    }
    // The writer has no WebP, so the code of the compression is changed.
    let mut bytes = writer.finish().unwrap().into_inner();
    let entry = bytes.windows(9).position(|entry| entry == [3, 1, 3, 0, 1, 0, 0, 0, 8]).unwrap();
    bytes[entry + 8..][..2].copy_from_slice(&50001u16.to_le_bytes());
    let raster = file("a.tif", bytes).open_colours();
    assert_eq!([15, 19, 20].map(|col| colour(&raster, col, 9)), [Some(ORANGE), Some([1, 2, 3]), None]);
}
