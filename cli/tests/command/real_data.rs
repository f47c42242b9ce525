//! Real elevation files, against GDAL's reading of them in `expected.csv`.

use crate::descend::assert_watertight;
use crate::run::{assert_near, height};
use std::path::PathBuf;

const PLANETS: [&str; 4] = [
    "planet/earth_etopo5.tif",
    "planet/earth_etopo1_bedrock_6min.tif",
    "planet/moon_lola_4ppd.tif",
    "planet/mars_mola_4ppd.tif",
];
const ST_HELENS: &str = "mount_st_helens.tif";

fn data(name: &str) -> PathBuf {
    let folder = std::env::var_os("FACETT_TEST_DATA");
    PathBuf::from(folder.expect("set FACETT_TEST_DATA to the folder that holds expected.csv")).join(name)
}

fn assert_matches_gdal(name: &str, columns: &str) {
    let table = std::fs::read_to_string(data("expected.csv")).unwrap();
    let header = table.lines().next().unwrap();
    let rows: Vec<&str> = table.lines().filter(|row| row.starts_with(&format!("{name},"))).collect();
    assert!(!rows.is_empty(), "expected.csv does not list {name}");
    let column = header.split(',').position(|name| name == "height_m").unwrap();
    let expected_m: Vec<f64> = rows.iter().map(|row| row.split(',').nth(column).unwrap().parse().unwrap()).collect();
    let run = height(data(name), &format!("--columns {columns}"), format!("{header}\n{}", rows.join("\n")));
    assert_near(&run.heights_m(), &expected_m);
}

#[test]
#[ignore = "needs FACETT_TEST_DATA"]
fn planets_match_gdal_within_a_centimetre_by_lon_lat() {
    PLANETS.into_iter().for_each(|name| assert_matches_gdal(name, "lon,lat"));
}

#[test]
#[ignore = "needs FACETT_TEST_DATA"]
fn mount_st_helens_matches_gdal_within_a_centimetre_by_pixel() {
    assert_matches_gdal(ST_HELENS, "col,row");
}

#[test]
#[ignore = "needs FACETT_TEST_DATA"]
fn real_ground_does_not_crack_at_a_pole_or_on_the_antimeridian() {
    for name in PLANETS {
        for at in ["0,90", "0,-90", "180,-16.5"] {
            assert_watertight(data(name), &format!("--size 800x450 --at {at}"));
        }
    }
    assert_watertight(data(ST_HELENS), "");
}
