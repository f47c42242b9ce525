use crate::pbf_writer::{self, bytes, lone, number, packed};
use crate::{assert_refused, causes, counts, gzipped, open};
use facett::glam::dvec2;

pub type Tags = &'static [(&'static str, &'static str)];
/// Ways and their roles.
type Members = &'static [(i64, &'static str)];

/// Each is at its number's tens and units, in ten-thousandths of a degree east and north of 7, 43.
pub const NODES: std::ops::Range<i64> = 10..100;
pub const TREE: (i64, Tags) = (99, &[("natural", "tree")]);
pub const WAYS: [(i64, &[i64], Tags); 11] = [
    (1, &[10, 20, 21, 11, 10], &[("building", "yes"), ("name", "A & B")]),
    (2, &[10, 90, 500, 91, 92], &[("highway", "residential")]),
    (3, &[10, 20, 500, 10], &[("building", "yes")]),
    (4, &[30, 80, 85], &[]),
    (5, &[30, 35, 85], &[]),
    (6, &[41, 61, 63, 43, 41], &[]),
    (7, &[16, 46, 49, 19, 16], &[("building", "hotel")]),
    (8, &[27, 37, 38, 27], &[]),
    (9, &[10, 99], &[("waterway", "river")]),
    (10, &[500, 10], &[("highway", "path")]),
    (11, &[10, 20, 21, 10], &[("highway", "pedestrian"), ("area", "yes")]),
];
pub const RELATIONS: [(i64, Members, Tags); 4] = [
    (1, &[(6, "inner"), (4, "outer"), (5, "outer")], &[("type", "multipolygon"), ("building", "school")]),
    (2, &[(7, "outer"), (8, "inner")], &[("type", "multipolygon")]),
    (3, &[(4, "outer")], &[("type", "multipolygon"), ("building", "yes")]),
    (4, &[(77, "outer")], &[("type", "multipolygon"), ("building", "yes")]),
];

/// In ten-millionths of a degree.
pub fn place(node: i64) -> [i64; 2] {
    [70_000_000 + node / 10 * 1000, 430_000_000 + node % 10 * 1000]
}

/// Nodes last, as Overpass writes them.
fn xml() -> String {
    let tags = |tags: Tags| {
        String::from_iter(
            tags.iter().map(|(key, value)| format!("<tag k='{key}' v='{}'/>", value.replace('&', "&amp;"))),
        )
    };
    let mut text = String::from("<?xml version='1.0' encoding='UTF-8'?>\n<osm version='0.6'>\n");
    for (id, nodes, own) in WAYS {
        let nodes = String::from_iter(nodes.iter().map(|node| format!("<nd ref='{node}'/>")));
        text += &format!("<way id='{id}'>{nodes}{}</way>\n", tags(own));
    }
    text += "<way id='12' action='delete'><nd ref='10'/><nd ref='11'/><tag k='highway' v='path'/></way>";
    for (id, members, own) in RELATIONS {
        let members = members.iter().map(|(way, role)| format!("<member type='way' ref='{way}' role='{role}'/>"));
        text += &format!("<relation id='{id}'>{}{}</relation>\n", String::from_iter(members), tags(own));
    }
    for id in NODES.rev() {
        let ([lon, lat], own) = (place(id).map(|units| units as f64 / 1e7), if id == TREE.0 { TREE.1 } else { &[] });
        text += &format!("<node id='{id}' lat='{lat}' lon='{lon}'>{}</node>\n", tags(own));
    }
    text + "</osm>"
}

#[test]
fn ways_and_relations_become_buildings_with_courtyards_and_roads() {
    let vectors = open(xml());
    assert_eq!((counts(&vectors), vectors.ignored()), ([3, 1, 1], 2));
    assert_eq!(causes(&vectors), [("missing_parts", 3), ("unclosed", 1)]);
    let described: Vec<_> = vectors
        .iter()
        .map(|feature| {
            let rings: Vec<_> = feature.rings().map(|ring| (ring.points.len(), ring.is_hole)).collect();
            (feature.tag("osm_type").unwrap(), feature.id(), feature.tag("building"), rings)
        })
        .collect();
    let expected = [
        ("node", 99, None, vec![(1, false)]),
        ("relation", 1, Some("school"), vec![(4, false), (4, true)]),
        ("relation", 2, Some("hotel"), vec![(4, false), (3, true)]),
        ("way", 1, Some("yes"), vec![(4, false)]),
        ("way", 2, None, vec![(2, false), (2, false)]),
    ];
    assert_eq!(described, expected);
    assert_eq!((vectors.feature(3).tag("name"), vectors.feature(3).points()[0]), (Some("A & B"), dvec2(7.0001, 43.0)));
}

#[test]
fn xml_gzip_and_pbf_read_alike() {
    let plain = open(xml());
    assert_eq!(open(gzipped(xml())), plain);
    assert_eq!(open(pbf_writer::blocks("DenseNodes").concat()), plain);
}

#[test]
fn a_file_cut_anywhere_says_that_it_is_truncated() {
    let (text, blocks) = (xml(), pbf_writer::blocks("DenseNodes"));
    (1..text.len()).step_by(53).for_each(|length| assert_refused(&text[..length], "truncated"));
    // Nothing in the format marks its last block.
    for length in 1..blocks[1].len() {
        assert_refused([&blocks[0], &blocks[1][..length]].concat(), "truncated");
    }
}

#[test]
fn other_files_are_refused_by_name() {
    assert_refused("<kml></kml>", "not OpenStreetMap");
    assert_refused("<osm><way id='x'/></osm>", "id of a <way>");
    assert_refused("<osm><way id='1'></osm>\n", "not valid XML");
    assert_refused("BZh91AY", "bzip2");
    assert_refused(pbf_writer::blocks("HistoricalInformation").concat(), "HistoricalInformation");
}

#[test]
fn a_damaged_block_is_refused_with_its_cause() {
    let relation = |kind| [number(1, 1), packed(8, [0]), packed(9, [2]), packed(10, [kind])];
    assert_refused(lone(4, &relation(7)), "member of type 7");
    assert_refused(lone(3, &[number(1, 1), packed(8, [u64::MAX - 1; 2])]), "overflows");
    assert_refused(lone(3, &[number(1, 1), packed(2, [9]), packed(3, [2])]), "no string 9");
    assert_refused(lone(2, &[packed(1, [2, 2]), packed(8, [0]), packed(9, [0])]), "differ in length");
    assert_refused(lone(3, &[bytes(8, &[1, 2])[..3].into()]), "past its end");
}

#[test]
fn a_tag_that_is_not_utf8_costs_no_other_tag() {
    let nodes = [packed(8, [2, 2]), packed(9, [0, 2000]), packed(10, [0, 1])];
    let vectors = open(lone(3, &[number(1, 5), packed(2, [2, 1]), packed(3, [3, 2]), nodes.concat()]));
    let road = vectors.feature(0);
    assert_eq!((counts(&vectors), road.tag("path")), ([0, 1, 0], Some("caf\u{fffd}")));
    assert_eq!(road.points(), [dvec2(0.0, 0.0), dvec2(-1e-7, 1e-4)]);
}

#[test]
fn a_plain_node_has_a_signed_id_and_place() {
    let vectors = open(lone(1, &[number(1, 5), packed(2, [1]), packed(3, [2]), number(8, 20), number(9, 19)]));
    assert_eq!((vectors.feature(0).id(), vectors.feature(0).points()), (-3, &[dvec2(-1e-6, 1e-6)][..]));
}

#[test]
fn what_a_file_repeats_is_read_once() {
    let plain = open(xml());
    assert_eq!(counts(&open(pbf_writer::blocks("DenseNodes").concat().repeat(2))), counts(&plain));
    let bare_copy = "<way id='1'><nd ref='10'/><nd ref='20'/><nd ref='21'/><nd ref='11'/><nd ref='10'/></way>";
    assert_eq!(open(xml().replacen("<way ", &format!("{bare_copy}<way "), 1)), plain);
}

#[test]
fn a_failed_overpass_query_is_not_taken_for_a_whole_town() {
    let with_remark = |remark: &str| xml().replace("</osm>", &format!("<remark> {remark} </remark></osm>"));
    assert_refused(with_remark("runtime error: Query timed out in &quot;print&quot; at line 3"), "incomplete");
    assert_eq!(open(with_remark("runtime remark: Timeout is 25")), open(xml()));
}

#[test]
fn damage_is_counted_or_blamed_on_the_file() {
    let mut random = fastrand::Rng::with_seed(3);
    for sound in [xml().into_bytes(), pbf_writer::blocks("DenseNodes").concat()] {
        for _ in 0..300 {
            let mut damaged = sound.clone();
            (0..3).for_each(|_| damaged[random.usize(..sound.len())] = sound[random.usize(..sound.len())]);
            let outcome = crate::open_with(&damaged, &Default::default());
            assert!(!format!("{outcome:?}").contains("stops its decoder"), "{outcome:?}");
            assert!(matches!(outcome, Ok(_) | Err(facett::Error::Malformed { .. })), "{outcome:?}");
        }
    }
}

/// As `out geom` writes it: the members have places, and there are no nodes or ways.
fn traced_building(members: &[(&[i64], &str)]) -> String {
    let corner = |node: &i64| {
        let [lon, lat] = place(*node).map(|units| units as f64 / 1e7);
        format!("<nd lat='{lat}' lon='{lon}'/>")
    };
    let members = members.iter().enumerate().map(|(way, (nodes, role))| {
        format!("<member type='way' ref='{way}' role='{role}'>{}</member>", String::from_iter(nodes.iter().map(corner)))
    });
    let tags = "<tag k='type' v='multipolygon'/><tag k='building' v='school'/>";
    format!("<osm><relation id='1'>{}{tags}</relation></osm>", String::from_iter(members))
}

#[test]
fn members_that_carry_their_places_make_a_building_whatever_their_roles() {
    let expected = Vec::from(open(xml()).feature(1).points());
    for [outer, inner] in [["outer", "inner"], ["", ""], ["outer", "outer"]] {
        let vectors = open(traced_building(&[(WAYS[5].1, inner), (WAYS[3].1, outer), (WAYS[4].1, outer)]));
        let holes = Vec::from_iter(vectors.feature(0).rings().map(|ring| ring.is_hole));
        assert_eq!((holes, vectors.feature(0).points()), (vec![false, true], &expected[..]), "{outer:?}, {inner:?}");
    }
    let clipped = traced_building(&[(WAYS[5].1, "outer")]).replacen("<nd ", "<nd/><nd ", 1);
    assert_eq!(causes(&open(clipped)), [("missing_parts", 1)]);
}

#[test]
fn a_road_keeps_the_stretch_whose_places_are_known() {
    let missing = 2 * i32::MAX as u64;
    let nodes = [packed(8, [2, 2, 2]), packed(9, [0, 2000, missing]), packed(10, [0, 0, missing])];
    let vectors = open(lone(3, &[number(1, 5), packed(2, [1]), packed(3, [2]), nodes.concat()]));
    assert_eq!(vectors.feature(0).points(), [dvec2(0.0, 0.0), dvec2(0.0, 1e-4)]);
    let placeless = String::from_iter(NODES.map(|id| format!("<node id='{id}'/>")));
    assert_eq!(open(xml().replace("</osm>", &format!("{placeless}</osm>"))), open(xml()));
}

#[test]
fn a_history_or_a_failed_download_is_not_taken_for_a_town() {
    assert_refused("<osm><way id='1' version='1'/><way id='1' version='2' visible='false'/></osm>", "history");
    assert_refused(xml().replace("</osm>", "<error>Out of memory</error></osm>"), "incomplete");
    assert!(open("<osm><node id='1' version='1'/><way id='1' version='2'/><way id='1' version='2'/></osm>").is_empty());
}
