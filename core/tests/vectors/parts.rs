//! Buildings that are mapped in parts.

use crate::open;
use facett::glam::dvec2;
use facett::props::vectors::{Builder, Space, Tags};

const OUTLINE: (f64, f64, &Tags) = (0.0, 40.0, &[("building", "church"), ("height", "80")]);

/// The height of each strip from one easting to another, if it is drawn.
fn drawn(strips: &[(f64, f64, &Tags)]) -> Vec<Option<f32>> {
    let mut town = Builder::new(Space::Map);
    for &(west, east, tags) in strips {
        let ring = [dvec2(west, 0.0), dvec2(west, 10.0), dvec2(east, 10.0), dvec2(east, 0.0)];
        assert!(town.building(0, &[&ring], tags).unwrap());
    }
    town.finish().iter().map(|building| (!building.form().is_hidden).then_some(building.form().height_m)).collect()
}

#[test]
fn parts_that_fill_an_outline_stand_for_it() {
    let nave: &Tags = &[("building:part", "yes"), ("building:levels", "5")];
    let neighbour: &Tags = &[("building", "yes"), ("height", "6")];
    let strips = [(0.0, 30.0, nave), OUTLINE, (30.0, 40.0, &[("building:part", "tower")]), (40.0, 50.0, neighbour)];
    assert_eq!(drawn(&strips), [Some(15.0), None, Some(80.0), Some(6.0)]);
}

#[test]
fn an_outline_that_is_half_mapped_stays_with_the_parts_that_rise_above_it() {
    let part = |height| [("building:part", "yes"), ("height", height)];
    let (low, middle, spire) = (part("10"), part("40"), part("99"));
    let strips = [OUTLINE, (0.0, 20.0, &low), (0.0, 20.0, &middle), (5.0, 10.0, &spire), (60.0, 70.0, &low)];
    assert_eq!(drawn(&strips), [Some(80.0), None, None, Some(99.0), Some(10.0)]);
}

#[test]
fn files_hold_parts_as_ways_relations_and_areas() {
    let ring = "<nd lon='7' lat='43'/><nd lon='7.001' lat='43'/><nd lon='7' lat='43.001'/><nd lon='7' lat='43'/>";
    let tags = "<tag k='building:part' v='yes'/><tag k='height' v='9'/>";
    let osm = |part: String| format!("<osm><way id='1'>{ring}<tag k='building' v='yes'/></way>{part}</osm>");
    let area = |key: &str| {
        let geometry = r#"{"type":"Polygon","coordinates":[[[7,43],[7.001,43],[7,43.001]]]}"#;
        format!(r#"{{"type":"Feature","properties":{{"{key}":"yes","height":9}},"geometry":{geometry}}}"#)
    };
    for text in [
        osm(format!("<way id='2'>{ring}{tags}</way>")),
        osm(format!("<relation id='2'><member type='way' ref='1'/><tag k='type' v='multipolygon'/>{tags}</relation>")),
        area("building") + &area("building:part"),
    ] {
        let vectors = open(&text);
        let drawn = vectors.iter().filter(|building| !building.form().is_hidden);
        let drawn = Vec::from_iter(drawn.map(|part| (part.tag("building:part"), part.form().height_m)));
        assert_eq!((vectors.len(), drawn), (2, vec![(Some("yes"), 9.0)]), "{text}");
    }
}

#[test]
fn a_basement_leaves_its_building_standing() {
    let basement: &Tags = &[("building:part", "yes"), ("location", "underground")];
    assert_eq!(drawn(&[OUTLINE, (0.0, 40.0, basement)]), [Some(80.0), None]);
}

#[test]
fn a_part_keeps_the_part_under_it_whose_way_it_shares() {
    let ring = "<nd lon='7' lat='43'/><nd lon='7.001' lat='43'/><nd lon='7' lat='43.001'/><nd lon='7' lat='43'/>";
    let part = |low, high| {
        format!("<tag k='building:part' v='yes'/><tag k='min_height' v='{low}'/><tag k='height' v='{high}'/>")
    };
    let (lower, upper, member) = (part(0, 10), part(10, 20), "<member type='way' ref='1'/>");
    let relation = format!("<relation id='2'>{member}<tag k='type' v='multipolygon'/>{upper}</relation>");
    let vectors = open(format!("<osm><way id='1'>{ring}{lower}</way>{relation}</osm>"));
    let mut heights_m = Vec::from_iter(vectors.iter().map(|part| part.form().height_m));
    heights_m.sort_by(f32::total_cmp);
    assert_eq!(heights_m, [10.0, 20.0]);
}
