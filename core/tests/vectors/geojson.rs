use crate::{assert_refused, causes, counts, gzipped, open, open_with};
use facett::glam::dvec2;
use facett::props::vectors::{ReadOptions, Space, Vectors};
use facett::{Cancel, Error};

const SQUARE: &str = "[[7,43],[7.001,43],[7.001,43.001],[7,43.001],[7,43]]";
const LINE: &str = "[[7,43,12.5],[7.01,43,13]]";

fn geometry(name: &str, coordinates: &str) -> String {
    format!(r#"{{"coordinates":{coordinates},"type":"{name}"}}"#)
}

fn feature(properties: &str, geometry: &str) -> String {
    format!(r#"{{"type":"Feature","properties":{properties},"geometry":{geometry}}}"#)
}

fn house(properties: &str) -> String {
    feature(properties, &geometry("Polygon", &format!("[{SQUARE}]")))
}

fn collection(features: &[String]) -> String {
    format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(","))
}

fn town() -> [String; 3] {
    let road = feature(r#"{"highway":"primary","lanes":"3"}"#, &geometry("LineString", LINE));
    [house(r#"{"height":21.5,"name":"Hôtel"}"#), road, feature("null", &geometry("Point", r#"["7.5","43.5"]"#))]
}

#[test]
fn every_way_of_saving_a_town_reads_alike() {
    let (text, lines) = (collection(&town()), town().join("\r\n"));
    let plain = open(&text);
    assert_eq!(counts(&plain), [1, 1, 1]);
    assert_eq!((plain.feature(0).form().height_m, plain.feature(0).tag("name")), (21.5, Some("Hôtel")));
    assert_eq!((plain.feature(1).form().lanes, plain.feature(2).points()), (3, &[dvec2(7.5, 43.5)][..]));
    let forms: [Vec<u8>; 6] = [
        format!("\u{feff}\n{text}\n\u{1a}").into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        gzipped(&text),
        lines.into(),
        town().map(|feature| format!("\u{1e}{feature}\n")).concat().into(),
        format!("[{}]", town().join(",")).into(),
    ];
    forms.iter().enumerate().for_each(|(index, bytes)| assert_eq!(open(bytes), plain, "form {index}"));
}

#[test]
fn a_feature_of_many_parts_counts_once_for_each_kind() {
    let parts = [
        geometry("MultiPolygon", &format!("[[{SQUARE}],[{}]]", SQUARE.replace("[7", "[8"))),
        geometry("MultiLineString", &format!("[{LINE},{LINE}]")),
        geometry("MultiPoint", LINE),
    ];
    let vectors = open(format!(r#"{{"type":"GeometryCollection","geometries":[{}]}}"#, parts.join(",")));
    assert_eq!(counts(&vectors), [1, 1, 1]);
    assert_eq!(vectors.iter().map(|feature| feature.points().len()).collect::<Vec<_>>(), [8, 4, 2]);
}

#[test]
fn a_bad_feature_costs_only_itself() {
    let bad = [
        "null".into(),
        geometry("Polygon", "[]"),
        geometry("Polygon", SQUARE),
        geometry("Circle", "[7,43]"),
        geometry("Point", "[7]"),
        geometry("Point", "[1e999,43]"),
        geometry("LineString", "[[7,43],[7,43]]"),
        geometry("Polygon", "[[[0,0],[2,1],[2,0],[0,2],[0,0]]]"),
        format!("{}{}", r#"{"type":"GeometryCollection","geometries":["#.repeat(5000), "]}".repeat(5000)),
    ];
    let features: Vec<_> =
        bad.iter().map(|geometry| feature("{}", geometry)).chain(["7".into()]).chain(town()).collect();
    let vectors = open(collection(&features));
    assert_eq!(counts(&vectors), [1, 1, 1]);
    let names = ["no_geometry", "malformed", "out_of_range", "degenerate", "self_crossing", "too_intricate"];
    assert_eq!(causes(&vectors), names.into_iter().zip([2, 4, 1, 1, 1, 1]).collect::<Vec<_>>());
}

#[test]
fn parks_and_rivers_are_not_buildings_and_roads() {
    let river = feature(r#"{"waterway":"river","highway":null}"#, &geometry("LineString", LINE));
    let areas =
        [r#"{"leisure":"park"}"#, r#"{"building":"no"}"#, r#"{"amenity":"school","building":"yes"}"#].map(house);
    let vectors = open(collection(&[&areas[..], &[river]].concat()));
    assert_eq!((counts(&vectors), vectors.ignored(), vectors.skipped().total()), ([1, 0, 0], 3, 0));
}

#[test]
fn ids_and_nested_tags_are_found() {
    let vectors = open(collection(&[
        house(r#"{"osm_id":null,"osm_way_id":"41","other_tags":"\"height\"=>\"40'\",\"name\"=>\"\\\"A\\\", B\""}"#),
        house(r#"{"tags":{"building:levels":5}}"#).replacen('{', r#"{"id":"way/42","#, 1),
        house("{}"),
    ]));
    assert_eq!(vectors.iter().map(|feature| feature.id()).collect::<Vec<_>>(), [41, 42, 2]);
    assert_eq!(vectors.feature(0).tag("name"), Some("\"A\", B"));
    assert_eq!((vectors.feature(1).tag("id"), vectors.feature(1).form().height_m), (Some("way/42"), 15.0));
}

#[test]
fn a_crs_member_is_honoured_wherever_it_stands() {
    let point = feature("{}", &geometry("Point", "[500000,0]"));
    let named = |name: &str| format!(r#""crs":{{"type":"name","properties":{{"name":"{name}"}}}}"#);
    let first = |name| format!(r#"{{{},"features":[{point}]}}"#, named(name));
    let last = format!(r#"{{"features":[{point}],{}}}"#, named("EPSG:32632"));
    for text in [first("urn:ogc:def:crs:EPSG::32632"), first("http://www.opengis.net/def/crs/EPSG/0/32632"), last] {
        let vectors = open(&text);
        assert_eq!((vectors.len(), vectors.skipped().total()), (1, 0), "{text}");
        assert!(vectors.feature(0).points()[0].distance(dvec2(9.0, 0.0)) < 1e-8);
    }
    assert_eq!(causes(&open(first("urn:ogc:def:crs:OGC:1.3:CRS84"))), [("out_of_range", 1)]);
    assert_refused(first("EPSG:1"), "EPSG:1");
    let local = open_with(first("EPSG:1"), &ReadOptions { crs: Some("local".into()), ..Default::default() }).unwrap();
    assert_eq!((local.space(), local.feature(0).points()), (Space::Map, &[dvec2(500_000.0, 0.0)][..]));
}

#[test]
fn an_unreadable_file_names_its_cause() {
    let text = collection(&town());
    (1..text.len()).step_by(7).for_each(|length| assert_refused(&text.as_bytes()[..length], "truncated"));
    assert_refused(&gzipped(&text)[..100], "truncated");
    assert_refused("", "empty");
    assert_refused(" \n", "empty");
    assert_refused("lon,lat\n7,43\n", "not GeoJSON");
    assert_refused(r#"{"name":"package"}"#, "not GeoJSON");
    assert_refused(r#"{"type":"Topology"}"#, "TopoJSON");
    assert_refused("{\n\"features\": [,]}", "line 2");
    assert!(matches!(Vectors::open(&["absent.geojson"], &ReadOptions::default()), Err(Error::Unreadable { .. })));
}

#[test]
fn reading_stops_when_cancelled() {
    let cancel = Cancel::default();
    cancel.cancel();
    assert_eq!(open_with(house("{}"), &ReadOptions { cancel, ..Default::default() }), Err(Error::Cancelled));
}

#[test]
fn the_words_that_python_writes_for_odd_numbers_are_read() {
    let vectors = open(collection(&[
        house(r#"{"name":"NaN \"Infinity\\","height":NaN,"building":NaN,"levels":4}"#),
        feature("{}", &geometry("Point", "[NaN,43]")),
        feature("{}", &geometry("Point", "[7,-Infinity]")),
    ]));
    assert_eq!((vectors.feature(0).tag("name"), vectors.feature(0).form().height_m), (Some("NaN \"Infinity\\"), 12.0));
    assert_eq!(causes(&vectors), [("malformed", 1), ("out_of_range", 1)]);
    assert_refused(house(r#"{"height":Nil}"#), "not valid JSON");
}

#[test]
fn tags_mean_what_they_do_in_openstreetmap() {
    let areas = [r#"{"osm_way_id":"5","tourism":"camp_site"}"#, r#"{"@id":"way/5","military":"range"}"#];
    assert_eq!(open(collection(&areas.map(house))).ignored(), 2);
    assert_eq!(counts(&open(house(r#"{"historic":"yes"}"#))), [1, 0, 0]);
    let canopy = *open(house(r#"{"building":"roof","height":5}"#)).feature(0).form();
    assert_eq!([canopy.min_height_m, canopy.height_m], [4.5, 5.0]);
    let road = |kind| open(feature(&format!(r#"{{"highway":"{kind}"}}"#), &geometry("LineString", LINE)));
    assert_eq!(
        ["services", "razed", "service"].map(|kind| road(kind).feature(0).form().is_hidden),
        [true, true, false]
    );
}
