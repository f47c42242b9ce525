//! Memory, handles and reads stay bounded however large the data is.

use crate::alone::alone;
use crate::geotiff_writer::GeoTiff;
use crate::giant::{Giant, HEADER_ROUNDING, height};
use crate::host::{Host, heights, lattice, noise, tiff};
use facett::Cancel;
use std::sync::Arc;

#[test]
#[cfg(target_os = "linux")]
fn a_file_larger_than_the_memory_allowed_flies_within_it() {
    alone(|| {
        // As floats these are 0.8 and 8.6 GB.
        for giant in [Giant::globe([20_480, 10_240], false), Giant::globe([65_536, 32_768], true)] {
            let host = Host::new();
            host.put("giant.tif", giant.bytes());
            crate::flight::fly(&host.world("giant.tif"), &[[10.0, 20.0]]).unwrap();
            let peak = crate::flight::peak_megabytes().unwrap();
            assert!(peak < 512.0, "{peak} MB");
        }
    });
}

#[test]
fn tiles_that_are_costly_to_keep_open_are_not_decoded_over_and_over() {
    alone(|| {
        let host = Host::new();
        let tile = Arc::new(tiff(GeoTiff::new([3600, 3600], |col, row| noise(col % 64, row % 64)).strips(1)));
        lattice([3, 3], 1).for_each(|[x, y]| host.put(&format!("dem/x{x}_y{y}.tif"), tile.clone()));
        let (raster, workers) = (host.open("dem"), rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap());
        let (_, read) = host.counting(|| workers.install(|| raster.build_overviews(&Cancel::default()).unwrap()));
        let passes = read as f64 / (9 * tile.len()) as f64;
        assert!(passes < 3.0, "the tiles were read {passes} times");
    });
}

#[test]
fn ten_thousand_geotiffs_open_without_a_pixel_read_and_hold_few_handles() {
    let host = Host::new();
    let tile = |col: u32, row: u32| {
        let [west, north] = [f64::from(col) / 2.0, 25.0 - f64::from(row) / 2.0];
        Giant { size: [256, 256], bounds: [west, north - 0.5, west + 0.5, north], has_overviews: false }
    };
    // Only those that are sampled get real pixels, which saves 400 MB.
    let (pixels, filler) = (tile(0, 0).pixels(), [vec![vec![vec![0; 64]]]]);
    for (col, row) in (0..10_000).map(|index| (index % 100, index / 100)) {
        let bytes = tile(col, row).bytes_with(if row % 50 == 7 { &pixels } else { &filler });
        host.put(&format!("tiles/{}/{col}_{row}.tif", row / 10), bytes);
    }
    let raster = host.open("tiles");
    assert_eq!((raster.size(), raster.tile_count(), host.state().handles), ([25_600; 2], 10_000, 0));
    let furthest = host.state().furthest_read;
    assert!((1..=HEADER_ROUNDING as u64).contains(&furthest), "a read ended at byte {furthest}");

    let centres = [7, 57].into_iter().flat_map(|row| (0..100).map(move |col| [col * 256 + 99, row * 256 + 77]));
    assert!(heights(&raster, 0.0, centres).iter().all(|found| (found - f32::from(height(0, 99, 77))).abs() < 0.01));
    assert!(host.state().most_handles <= 64 + 16);
    drop(raster);
    assert_eq!(host.state().handles, 0);
}

#[test]
fn ten_thousand_srtm_tiles_open_on_their_names() {
    let (host, tile) = (Host::new(), Arc::new(7i16.to_be_bytes().repeat(1201 * 1201)));
    for index in 0..10_000 {
        host.put(&format!("srtm/N{:02}E{:03}.hgt", index % 60, index / 60), tile.clone());
    }
    let (raster, bytes) = host.counting(|| host.open("srtm"));
    assert_eq!(raster.size(), [167 * 1200 + 1, 60 * 1200 + 1]);
    assert!(bytes <= 10_000 * 512, "{bytes} bytes, when only a signature is looked for");
    let (found, bytes) = host.counting(|| heights(&raster, 0.0, [[120_000, 36_000]]));
    assert!(found == [7.0] && bytes < 8 << 20, "{bytes} bytes");
}
