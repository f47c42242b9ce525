//! `facett scatter`.

use crate::run::{facett, file, ramp};
use facett::glam::{DVec3, Vec4};
use facett::{OpenOptions, open_world, query};
use serde_json::Value;

const NEAR: &str = "--at -12.5,40 --radius 60 --json";

fn objects(listing: &Value) -> &[Value] {
    listing["objects"].as_array().unwrap()
}

fn numbers<const N: usize>(array: &Value) -> [f64; N] {
    std::array::from_fn(|k| array[k].as_f64().unwrap())
}

#[test]
fn objects_stand_on_the_ground_and_do_not_depend_on_threads_or_the_centre() {
    let (one, many) =
        ["1", "5"].map(|threads| facett("scatter", "moonlike", &format!("{NEAR} --threads {threads}"))).into();
    assert_eq!(one.text(), many.text());
    let (listing, moon) = (one.json(), open_world("moonlike", OpenOptions::default()).unwrap());
    assert!(objects(&listing).len() > 500 && listing["count"] == objects(&listing).len());
    for object in objects(&listing).iter().step_by(50) {
        assert!(query::altitude(&moon, DVec3::from(numbers(&object["position"]))).unwrap().abs() < 1e-4, "{object}");
        assert!(Vec4::from(numbers(&object["rotation"]).map(|part| part as f32)).is_normalized());
    }
    let inner = facett("scatter", "moonlike", "--at -12.5005,40.0005 --radius 30 --json").json();
    assert!(!objects(&inner).is_empty() && objects(&inner).iter().all(|object| objects(&listing).contains(object)));
    let table = facett("scatter", "moonlike", &NEAR.replace("--json", ""));
    let rows: Vec<_> = csv::Reader::from_reader(table.text().as_bytes()).into_records().map(Result::unwrap).collect();
    assert!(rows.iter().map(|row| &row[0]).eq(objects(&listing).iter().map(|object| object["id"].as_str().unwrap())));
}

#[test]
fn an_id_finds_its_object_until_a_stamp_file_removes_it() {
    let listing = facett("scatter", "moonlike", NEAR).json();
    let (last, others) = objects(&listing).split_last().unwrap();
    let id = last["id"].as_str().unwrap();
    assert_eq!(
        objects(&facett("scatter", "moonlike", &format!("--id {id} --json")).json()),
        std::slice::from_ref(last)
    );
    let stamps = file(".toml", format!("format = 1\nremoved = [{id}]"));
    let world = file(".facett", format!("format = 1\npreset = 'moonlike'\nstamps = '{}'", stamps.display()));
    assert_eq!(objects(&facett("scatter", &world, NEAR).json()), others);
    facett("scatter", &world, &format!("--id {id}")).assert_fails(1, &["removed"]);
}

#[test]
fn a_huge_radius_is_refused_unless_only_large_objects_are_wanted() {
    facett("scatter", "moonlike", "--at 0,0 --radius 1e7 --json").assert_fails(1, &["--radius", "4000000 objects"]);
    facett("scatter", "moonlike", "--at 0,0 --radius 2000 --min-size 0").assert_fails(1, &["--radius", "1402"]);
    facett("scatter", "moonlike", "--at 0,0 --radius 1e300").assert_fails(1, &["--radius"]);
    facett("scatter", "moonlike", "--at 0,0 --radius -1").assert_fails(2, &["--radius"]);
    facett("scatter", "moonlike", "--at 0,91").assert_fails(1, &["--at", "lat"]);
    let boulders = facett("scatter", "moonlike", "--at 0,0 --radius 2500 --min-size 5 --json").json();
    assert!(objects(&boulders).len() > 100);
    assert!(objects(&boulders).iter().all(|object| object["size_m"].as_f64().unwrap() >= 5.0));
}

#[test]
fn a_wide_radius_leaves_out_the_smallest_kinds_and_says_so() {
    // Rocks keep off this deep sea, so the list is short.
    let world = file(".facett", "format = 1\npreset = 'earthlike'\nrivers = false\nsea_level_m = 50000");
    let run = facett("scatter", &world, "--at 0,0 --radius 2100 --json");
    assert!(run.stderr.contains("under 0.16 m are left out"), "{}", run.stderr);
    assert_eq!(run.json()["min_size_m"], 0.16);
    let run = facett("scatter", "moonlike", NEAR);
    assert!(run.stderr.is_empty() && run.json()["min_size_m"] == 0.0);
}

#[test]
fn the_centre_is_in_degrees_on_a_region_that_has_them() {
    let region = ramp().geographic([7.0, 44.0], [0.01; 2]).write();
    let world = open_world(region.to_str().unwrap(), OpenOptions::default()).unwrap();
    let [x, y] = world.map_of_lon_lat(7.1, 43.7).unwrap();
    let listing = facett("scatter", &region, "--at 7.1,43.7 --radius 80 --json").json();
    let distance_m =
        |object: &Value| DVec3::from(numbers(&object["position"])).with_z(0.0).distance([x, y, 0.0].into());
    assert!(x.hypot(y) > 10_000.0 && !objects(&listing).is_empty());
    assert!(objects(&listing).iter().all(|object| distance_m(object) < 80.001));
    facett("scatter", &region, "--at 0,0").assert_fails(1, &["--at", "outside"]);

    let plane = file(".facett", "format = 1\npreset = 'moonlike'\nshape.size_m = [9000, 5000]");
    assert_eq!(numbers(&facett("scatter", &plane, "--at 4000,-200 --json").json()["at"]), [4000.0, -200.0]);
}
