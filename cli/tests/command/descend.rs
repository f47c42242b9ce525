use crate::geotiff_writer::GeoTiff;
use crate::run::{facett, file, sample};
use serde_json::Value;
use std::path::Path;

/// Flies with `--check`, and returns the counters.
#[track_caller]
pub fn assert_watertight(world: impl AsRef<Path>, options: &str) -> Value {
    let report = facett("descend", world, &format!("--check --json {options}")).json();
    let number = |key: &str| report[key].as_f64().unwrap();
    assert!(report["settled"] == true && number("edges") > 0.0, "{report}");
    assert!(number("max_gap_m") < 1e-6 && number("max_level_step") <= 1.0, "{report}");
    report
}

#[test]
fn a_descent_settles_and_reports_every_counter() {
    let report = facett("descend", "moonlike", "--at -122.2,-46.2 --producer cpu --json").json();
    for key in ["patches", "triangles", "tiles", "level", "cache_bytes", "visited", "culled", "selections"] {
        assert!(report[key].as_u64().unwrap() > 0, "{key} in {report}");
    }
    assert!(report["settled"] == true && report["starved"] == 0 && report["producer"] == "cpu", "{report}");
    assert!(report["finest_cell_m"].as_f64().unwrap() < 5.0 && report.get("max_gap_m").is_none(), "{report}");
}

#[test]
fn no_shape_cracks_on_the_way_down() {
    assert_watertight(sample("moon"), "--size 320x180 --at 45,35.264");
    assert_watertight(sample("asteroid"), "--size 320x180 --at 0,-90");
    assert_watertight(sample("mesas"), "--size 320x180");
    assert_watertight(sample("island"), "--size 320x180 --at -30000,18000");
}

#[test]
fn no_preset_cracks_on_the_way_down() {
    for preset in facett::world::Preset::ALL {
        assert_watertight(preset.name(), "--size 320x180");
    }
}

#[test]
fn a_short_budget_coarsens_the_ground_without_cracking_it() {
    let few_patches = assert_watertight("moonlike", "--patch-budget 300");
    assert!(few_patches["coarsened"] == true && few_patches["patches"].as_u64().unwrap() <= 300, "{few_patches}");
    let small_cache = assert_watertight("moonlike", "--cache-mb 4");
    assert!(
        small_cache["coarsened"] == true && small_cache["cache_bytes"].as_u64().unwrap() <= 4 << 20,
        "{small_cache}"
    );
}

#[test]
fn counters_depend_on_the_lens_and_not_on_the_threads() {
    let fly = |options: &str| {
        let mut report = facett("descend", sample("asteroid"), &format!("--json --size 640x360 {options}")).json();
        report["elapsed_s"].take();
        report
    };
    let single = fly("--threads 1");
    assert_eq!(single, fly("--threads 3"));
    assert!(single["tiles"].as_u64() < fly("--fov 5")["tiles"].as_u64());
}

#[test]
fn a_landing_off_the_world_is_refused() {
    facett("descend", "moonlike", "--at 46,-122").assert_fails(1, &["--at", "lat is -122"]);
}

#[test]
fn a_block_that_cannot_be_read_ends_the_flight() {
    let tiff = GeoTiff::new([2048, 256], |col, row| (col * row % 997) as i16).projected(30.0).write();
    let mut bytes = std::fs::read(tiff).unwrap();
    let middle = bytes.len() / 4;
    bytes[middle..middle + 4096].fill(0xff);
    let damaged = file(".tif", bytes);
    facett("descend", &damaged, "--at -30000,0").assert_fails(1, &[damaged.to_str().unwrap()]);
}
