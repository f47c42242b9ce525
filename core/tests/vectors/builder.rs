use crate::causes;
use facett::glam::{DVec2, dvec2};
use facett::props::vectors::{Builder, Flaw, Form, RoadClass, Space, Vectors};
use std::f64::consts::TAU;

fn square(min: f64, max: f64) -> Vec<DVec2> {
    vec![dvec2(min, min), dvec2(max, min), dvec2(max, max), dvec2(min, max)]
}

fn building(space: Space, rings: &[&[DVec2]], tags: &[(&str, &str)]) -> Vectors {
    let mut builder = Builder::new(space);
    builder.building(1, rings, tags).unwrap();
    builder.finish()
}

fn road(tags: &[(&str, &str)]) -> Form {
    let mut builder = Builder::new(Space::Map);
    builder.road(1, &square(0.0, 9.0), tags).unwrap();
    *builder.finish().feature(0).form()
}

fn circle(count: usize, radius: impl Fn(usize) -> f64) -> Vec<DVec2> {
    (0..count).map(|k| DVec2::from_angle(TAU * k as f64 / count as f64) * radius(k)).collect()
}

#[test]
fn heights_are_read_in_any_usual_unit() {
    let height_m = |tags: &[_]| building(Space::Map, &[&square(0.0, 9.0)], tags).feature(0).form().height_m;
    let written =
        [("12", 12.0), ("12 m", 12.0), ("12,5m", 12.5), ("40'", 12.192), ("7'4\"", 2.2352), ("40 ft", 12.192)];
    let mistaken = [("tall", 6.0), ("-4", 6.0), ("NaN", 6.0), ("1e9", 6.0), ("15;20", 15.0)];
    for (text, expected_m) in written.into_iter().chain(mistaken) {
        let found_m = height_m(&[("building:levels", "2"), ("height", text)]);
        assert!((found_m - expected_m).abs() < 1e-4, "{text} is {found_m} m");
    }
    assert_eq!([height_m(&[("HEIGHT", "7")]), height_m(&[("building", "garage")]), height_m(&[])], [7.0, 3.0, 6.0]);
    let guessed_m = |space, side| building(space, &[&square(0.0, side)], &[]).feature(0).form().height_m;
    assert_eq!([guessed_m(Space::Map, 4.0), guessed_m(Space::LonLat, 0.000_3)], [3.0, 15.0]);
}

#[test]
fn widths_come_from_width_then_lanes_then_class() {
    let tags = [("highway", "primary"), ("lanes", "4"), ("width", "11 m")];
    assert_eq!([3, 2, 1].map(|count| road(&tags[..count]).width_m), [11.0, 13.0, 8.0]);
    assert_eq!((road(&tags).lanes, road(&[("highway", "steps")]).class), (4, RoadClass::Path));
    assert_eq!(["yes", "no"].map(|tunnel| road(&[("tunnel", tunnel)]).is_hidden), [true, false]);
}

#[test]
fn rings_of_either_winding_closed_or_not_come_out_alike() {
    let (outline, hole) = (square(0.0, 9.0), square(3.0, 6.0));
    let turned = |ring: &[DVec2]| [ring[0], ring[3], ring[3], ring[2], ring[1], ring[0]];
    let plain = building(Space::Map, &[&outline, &hole], &[]);
    assert_eq!(plain, building(Space::Map, &[&turned(&outline), &turned(&hole)], &[]));
    assert_eq!(plain.feature(0).points(), [outline, vec![hole[0], hole[3], hole[2], hole[1]]].concat());
}

#[test]
fn a_building_may_stand_on_the_antimeridian() {
    let outline = [dvec2(179.9999, 0.0), dvec2(-179.9999, 0.0), dvec2(-179.9999, 0.0001), dvec2(179.9999, 0.0001)];
    assert_eq!(building(Space::LonLat, &[&outline], &[]).feature(0).points(), outline);
}

#[test]
fn each_flaw_is_counted_under_its_name() {
    let (outline, [a, b, c, d]) = (square(0.0, 9.0), <[DVec2; 4]>::try_from(square(0.0, 9.0)).unwrap());
    let cases: [(&[&[DVec2]], &str); 8] = [
        (&[], "no_geometry"),
        (&[&[a, b, a]], "degenerate"),
        (&[&[a, b, 2.0 * b]], "degenerate"),
        (&[&[a, c, b, d]], "self_crossing"),
        (&[&outline, &square(5.0, 12.0)], "self_crossing"),
        (&[&outline, &square(20.0, 22.0)], "stray_hole"),
        (&[&[a, b, dvec2(1.0, 91.0)]], "out_of_range"),
        (&[&[a, b, DVec2::NAN]], "out_of_range"),
    ];
    for (rings, cause) in cases {
        let vectors = building(Space::LonLat, rings, &[]);
        assert_eq!((vectors.len(), causes(&vectors)), (0, vec![(cause, 1)]), "{rings:?}");
    }
}

#[test]
fn crossings_are_found_just_where_a_search_of_all_pairs_finds_them() {
    let (mut random, mut crossed) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..400 {
        let count = random.usize(4..90);
        let mut ring = circle(count, |_| 50.0);
        ring[random.usize(..count)] += dvec2(random.f64() - 0.5, random.f64() - 0.5) * 200.0;
        let edge = |k: usize| [ring[k], ring[(k + 1) % count]];
        let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
        let crosses = (0..count).any(|i| (0..i).any(|j| parts(edge(i), edge(j)) && parts(edge(j), edge(i))));
        assert_eq!(building(Space::Map, &[&ring], &[]).skipped().count(Flaw::SelfCrossing), u64::from(crosses));
        crossed += usize::from(crosses);
    }
    assert!((50..350).contains(&crossed), "{crossed} of the rings cross");
}

#[test]
fn a_huge_outline_is_kept_and_a_tangle_is_given_up() {
    let holes: Vec<_> = (-200..200).map(|k| square(f64::from(k), f64::from(k) + 0.5)).collect();
    let outline = circle(200_000, |_| 500.0);
    let rings: Vec<&[DVec2]> = [&outline].into_iter().chain(&holes).map(Vec::as_slice).collect();
    assert_eq!(building(Space::Map, &rings, &[]).len(), 1);
    let star = circle(20_000, |k| if k % 2 == 0 { 1.0 } else { 500.0 });
    assert_eq!(causes(&building(Space::Map, &[&star], &[])), [("too_intricate", 1)]);
}
