//! `facett systems`, and addresses as WORLD.

use crate::run::{Run, facett, file, height};
use serde_json::Value;

fn systems(options: &str) -> Run {
    facett("systems", "--threads=1", options)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[test]
fn every_listed_body_opens_as_a_world_unless_it_is_a_gas_giant() {
    let listing = systems("--seed 42 --radius 5 --json").json();
    assert_eq!(listing["systems"][0]["address"], "g42:home");
    assert!(items(&listing["systems"]).iter().skip(1).any(|system| items(&system["bodies"])[0]["solid"] == true));
    for body in items(&listing["systems"][0]["bodies"]).iter().filter(|body| body["kind"] != "earthlike") {
        let address = body["address"].as_str().unwrap();
        let run = height(address, "", "lon,lat\n10,20");
        match body["solid"].as_bool().unwrap() {
            true => assert!(run.heights_m()[0].abs() < 0.5 * body["radius_m"].as_f64().unwrap(), "{address}"),
            false => run.assert_fails(1, &[address, "gas giant"]),
        }
    }
}

#[test]
fn a_wider_radius_only_adds_systems_and_time_moves_the_bodies() {
    let [near, far] = ["6", "12"].map(|radius| systems(&format!("--seed 7 --radius {radius} --json")).json());
    let (near, far) = (items(&near["systems"]), items(&far["systems"]));
    assert!(far.len() > near.len() && far.starts_with(near));
    let later = systems("--around g7:home:3 --radius 0 --time 86400 --json").json();
    let [before, after] = [&near[0], &later["systems"][0]].map(|system| &system["bodies"][0]);
    assert!(before["orbit"] == after["orbit"] && before["offset_m"] != after["offset_m"]);
    assert!(systems("--seed 7").text().contains("g7:home:3:1  moonlike"));
}

#[test]
fn a_catalogue_stars_planet_opens_without_the_catalogue() {
    let catalogue = file(".csv", "Name;RA (deg);Dec;Distance (ly);Mag\r\nSirius;101,287;-16,716;8,6;-1,44\r\n");
    let listing = systems(&format!("--radius 9 --json --catalogue {}", catalogue.display())).json();
    let sirius = items(&listing["systems"]).iter().find(|system| system["name"] == "Sirius").unwrap();
    assert!((sirius["distance_ly"].as_f64().unwrap() - 8.6).abs() < 1e-4);
    assert_eq!(height(sirius["bodies"][0]["address"].as_str().unwrap(), "", "lon,lat\n1,2").heights_m().len(), 1);
}

#[test]
fn bad_input_is_named() {
    systems("--radius 1e9").assert_fails(1, &["radius", "100"]);
    systems("--radius -1").assert_fails(1, &["radius"]);
    systems("--radius nan").assert_fails(2, &["--radius"]);
    systems("--seed 1 --around g2:home").assert_fails(1, &["g2:home", "--seed"]);
    systems("--around g2:home:77").assert_fails(1, &["g2:home:77", "planets"]);
    systems("--catalogue absent.csv").assert_fails(1, &["absent.csv"]);
    let catalogue = file(".csv", "name,ra_deg,dec_deg,dist_pc,mag\nVega,279.2,38.8,far,0\n");
    systems(&format!("--json --catalogue {}", catalogue.display())).assert_fails(1, &["line 2", "Vega", "\"far\""]);
    for address in ["g42:home", "g42:home:99", "g42:home:x", "gx:home:3", "g42:m1.2.3.9999:1"] {
        facett("info", address, "").assert_fails(1, &[address]);
    }
}
