//! The counts are GDAL's: its `multipolygons` with a `building`, its `lines` with a `highway`, and its `points`.

use crate::counts;
use facett::props::vectors::{ReadOptions, Vectors};
use std::path::PathBuf;

#[test]
#[ignore = "needs FACETT_TEST_DATA"]
fn real_extracts_hold_what_gdal_finds() {
    let folder = PathBuf::from(std::env::var_os("FACETT_TEST_DATA").unwrap()).join("vector");
    let files = [
        ("andorra.osm.pbf", [292, 1614, 1650]),
        ("monaco.osm.gz", [966, 860, 758]),
        ("monaco_buildings.geojson", [966, 0, 0]),
        ("monaco_roads.geojson", [0, 860, 0]),
    ];
    let opened = files.map(|(name, _)| Vectors::open(&[folder.join(name)], &ReadOptions::default()).unwrap());
    let skipped = opened.each_ref().map(|vectors| vectors.skipped().to_string());
    assert_eq!(opened.each_ref().map(counts), files.map(|(_, expected)| expected), "{skipped:?}");
}
