use crate::geotiff_writer::GeoTiff;
use crate::run::{facett, file, height, sample};
use serde_json::json;

#[test]
fn info_describes_a_file_and_counts_its_voids() {
    let tiff = GeoTiff::new([60, 40], |col, row| if col == 3 { -999 } else { 10 + row as i16 });
    let info = facett("info", tiff.nodata("-999").projected(30.0).write(), "--json").json();
    assert_eq!((&info["shape"], &info["size_m"]), (&json!("plane"), &json!([1800.0, 1200.0])));
    let file = &info["file"];
    assert_eq!((&file["size_px"], &file["pixel_m"]), (&json!([60, 40]), &json!([30.0, 30.0])));
    assert_eq!((&file["height_range_m"], &file["voids"]), (&json!([10.0, 49.0]), &json!(40)));
}

#[test]
fn info_measures_a_generated_world_with_its_seed() {
    let [first, second] = ["--json", "--json --seed 5"].map(|options| facett("info", "earthlike", options).json());
    assert_eq!((&first["seed"], &second["seed"]), (&json!(0), &json!(5)));
    assert!(first["height_range_m"][0].as_f64() < first["height_range_m"][1].as_f64());
    assert_ne!(first["height_range_m"], second["height_range_m"]);
}

#[test]
fn every_sample_world_opens_without_a_notice() {
    for (name, shape) in
        [("earth", "ellipsoid"), ("moon", "sphere"), ("asteroid", "ellipsoid"), ("island", "plane"), ("mesas", "plane")]
    {
        let run = facett("info", sample(name), "");
        assert!(run.text().lines().next().unwrap().ends_with(shape) && run.stderr.is_empty(), "{name}: {}", run.stderr);
    }
}

#[test]
fn a_notice_goes_to_stderr_and_leaves_the_json_whole() {
    let run = facett("info", file(".facett", "format = 1\nterrain_version = 0\npreset = 'moonlike'"), "--json");
    assert!(run.json().is_object() && run.stderr.contains("terrain version 0"), "{}", run.stderr);
}

#[test]
fn info_gives_the_facts_and_places_that_can_be_visited() {
    let [earth, moon] = ["earthlike", "moonlike"].map(|world| facett("info", world, "--json").json());
    assert_eq!((&moon["facts"]["air_bar"], &moon["drawn_divergence_m"]), (&json!(0.0), &json!(0.0)));
    let names = ["summit", "largest_river_mouth", "largest_lake", "deepest_crater"];
    assert_eq!(names.map(|name| earth["places"][name].is_object()), [true, true, true, false]);
    assert_eq!(names.map(|name| moon["places"][name].is_object()), [true, false, false, true]);
    for (name, column) in [("summit", "height_m"), ("largest_lake", "water_level_m")] {
        let place = &earth["places"][name];
        let found =
            height("earthlike", "--water --json", format!("lon,lat\n{},{}", place["at"][0], place["at"][1])).json();
        let [found_m, stated_m] =
            [&found["points"][0][column], &place["height_m"]].map(|value| value.as_f64().unwrap());
        assert!((found_m - stated_m).abs() < 0.01, "{found} at {place}");
    }
}

const TOWN: &str = r#"{"type":"FeatureCollection","features":[
{"type":"Feature","properties":{},"geometry":{"type":"Polygon","coordinates":[[[1,2],[3,2],[3,4],[1,2]]]}},
{"type":"Feature","properties":{},"geometry":{"type":"LineString","coordinates":[[1,2],[5,95]]}},
{"type":"Feature","properties":{},"geometry":{"type":"LineString","coordinates":[[1,2],[5,6]]}}]}"#;

#[test]
fn info_counts_the_buildings_and_roads_of_a_file() {
    let info = facett("info", file(".geojson", TOWN), "--json").json();
    assert_eq!(["buildings", "roads", "points", "skipped"].map(|key| info[key].as_u64()), [1, 1, 0, 1].map(Some));
    assert_eq!(info["skipped_by_cause"], json!({ "out_of_range": 1 }));
    assert_eq!(info["bounds"], json!([1.0, 2.0, 5.0, 6.0]));
    assert_eq!(facett("info", file(".json", TOWN), "--json --crs local").json()["roads"], 2);
    facett("info", file(".geojson", &TOWN[..99]), "--json").assert_fails(1, &[".geojson", "truncated"]);
}
