//! Roads on the ground, on each other, and over it.

use crate::town::{CUBE_CORNER, Face, Site, area_m2, moon, plain, sites, square};
use facett::field::stamps::{Area, Stamp};
use facett::geo::Ball;
use facett::glam::{DVec2, IVec3, Vec3};
use facett::props::features::{MeshKind, Surface};
use facett::props::seat::{Place, Seats};
use facett::props::vectors::RoadClass;
use facett::{Context, StreamOptions};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::f64::consts::PI;

const PAVED: [Surface; 2] = [Surface::Road, Surface::RoadEnd];

fn covering(faces: &[Face], at: [f64; 2]) -> Vec<&Face> {
    faces.iter().filter(|face| face.height_m(at).is_some()).collect()
}

#[test]
fn a_road_has_no_gap_or_double_across_nodes_levels_and_cube_edges() {
    for site in sites() {
        let points: Vec<[f64; 2]> = (-50..=50).map(|k| [f64::from(k) * 8.0, f64::from(k) * 6.0 + 0.5]).collect();
        let index = site.town().road(&points, &[("highway", "primary"), ("width", "8")]).index();
        let meshes = site.meshes(&index, site.view([-50.0, 0.0], 2.0));
        assert!(meshes.iter().map(|mesh| mesh.node.level).collect::<BTreeSet<_>>().len() >= 3);
        let (strip, ends) = (site.faces(&meshes, &[Surface::Road]), site.faces(&meshes, &[Surface::RoadEnd]));
        assert!((area_m2(&strip) - 8e3).abs() < 1.0, "{} at {:?}", area_m2(&strip), site.place);
        assert!((area_m2(&ends) / (PI * 16.0) - 1.0).abs() < 0.05);
        for (corner, vertex) in strip.iter().flat_map(|face| face.corners.into_iter().zip(face.vertices)) {
            let from_start = corner.truncate() - DVec2::from(points[0]);
            let expected = DVec2::new(from_start.perp_dot([0.8, 0.6].into()), from_start.dot([0.8, 0.6].into()));
            assert!(expected.distance(vertex.uv.map(f64::from).into()) < 0.05);
        }
    }
}

#[test]
fn a_road_stops_at_the_edge_of_a_region() {
    let site = Site::new(plain([900.0, 333.0]), [0.0; 2]);
    let index = site.town().road(&[[10.0, -4e3], [10.0, 4e3]], &[("width", "6")]).index();
    let faces = site.faces(&site.meshes(&index, site.view([0.0, 150.0], 2.0)), &PAVED);
    assert!((area_m2(&faces) - 6.0 * 333.0).abs() < 0.1, "{}", area_m2(&faces));
}

#[test]
fn bends_are_covered_to_their_width_and_overlaps_never_share_a_layer() {
    let (site, mut random) = (Site::new(plain([2e3; 2]), [0.0; 2]), Rng::with_seed(3));
    let bends = [[-30.0, -20.0], [0.0, -22.0], [20.0, -15.0], [20.0, 20.0], [5.0, -5.0], [-25.0, 12.0]];
    let index = (site.town().road(&bends, &[("width", "6")]))
        .road(&[[-10.0, -30.0], [-12.0, 30.0]], &[("width", "6")])
        .road(&[[-30.0, 0.0], [30.0, 3.0]], &[("width", "6"), ("highway", "primary")])
        .index();
    let (faces, mut overlaps) = (site.faces(&site.meshes(&index, site.view([0.0; 2], 2.0)), &PAVED), 0);
    for _ in 0..1500 {
        let at = [(); 2].map(|()| 70.0 * random.f64() - 35.0);
        let over = covering(&faces, at);
        assert!(over.is_empty() || index.at(&site.foot(at), 0.2).is_some(), "{at:?} is off every road");
        let is_well_inside = [[0.2, 0.0], [-0.2, 0.0], [0.0, 0.2], [0.0, -0.2]]
            .iter()
            .all(|by| index.at(&site.foot([at[0] + by[0], at[1] + by[1]]), 0.0).is_some());
        assert!(!over.is_empty() || !is_well_inside, "{at:?} is bare");
        let marked = over.iter().map(|face| face.vertices[0]).filter(|vertex| vertex.surface == Surface::Road as u8);
        assert_eq!(marked.clone().map(|vertex| vertex.layer).collect::<BTreeSet<_>>().len(), marked.clone().count());
        overlaps += usize::from(marked.clone().count() > 1);
        assert!(marked.clone().all(|low| low.feature != 2 || marked.clone().all(|other| other.layer <= low.layer)));
    }
    assert!(overlaps > 20);
}

/// A shader lifts roads by this much, and nothing more is needed to clear the ground.
fn lift_m(distance_m: f64) -> f64 {
    0.02 + 0.0004 * distance_m
}

#[test]
fn seated_roads_lie_on_the_ground_as_it_is_drawn_and_morphs() {
    let site = Site::new(moon(), CUBE_CORNER);
    let (shape, view, options) = (site.world.shape(), site.view([7.0, -20.0], 6.0), StreamOptions::default());
    let roads = site
        .town()
        .road(&[[-30.0, -60.0], [10.0, 30.0], [-60.0, 300.0], [100.0, 900.0], [700.0, 2500.0]], &[("width", "7")]);
    let meshes = site.meshes(&roads.index(), view);
    let mut ground = Context::new(Some(2)).unwrap().streamer(&site.world, options).unwrap();
    while !ground.update(&[view], 0.1).unwrap().stats.is_settled {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    let (mut seats, patches, mut checked) = (Seats::default(), ground.all_patches(), 0);
    assert!(patches.iter().any(|patch| patch.weights[0] != patch.weights[3]));
    seats.fill(shape, options.select.grid, &patches);
    let drawn_m = |place| f64::from(seats.height_m(place, |slot| ground.tile(slot)).unwrap());
    for mesh in &meshes {
        for corners in mesh.indices.as_chunks::<3>().0 {
            let seated = corners.map(|corner| {
                let vertex = mesh.vertices[usize::from(corner)];
                let rise_m = drawn_m(Place::of_lattice(shape, IVec3::from(vertex.seat))) - f64::from(vertex.ground_m);
                mesh.anchor + Vec3::from(vertex.position).as_dvec3() + mesh.up.as_dvec3() * rise_m
            });
            let middle = (seated[0] + seated[1] + seated[2]) / 3.0;
            let (foot, height_m) = shape.project(middle);
            let (gap_m, distance_m) = (height_m - drawn_m(Place::of_foot(shape, &foot)), middle.distance(view.eye));
            assert!(
                (-1.0..2.0).contains(&(gap_m / lift_m(distance_m))),
                "{gap_m} m off, {distance_m} m away in {:?}",
                mesh.node
            );
            checked += 1;
        }
    }
    assert!(checked > 3000);
}

#[test]
fn a_bridge_of_two_ways_spans_a_valley_on_piers_and_a_tunnel_is_not_drawn() {
    let flat = Stamp::Flatten { area: Area::disc([0.0; 2], 300.0, 1.0), height_m: 50.0 };
    let valley = Stamp::Raise { area: Area::rectangle([0.0; 2], [60.0, 400.0], 20.0), height_m: -30.0 };
    let site = Site::new(plain([2e3; 2]).with_stamps([flat, valley]).unwrap(), [0.0; 2]);
    let index = (site.town().road(&[[-10.0, 1.0], [70.0, 1.0]], &[("bridge", "yes")]))
        .road(&[[100.0, 60.0], [280.0, 60.0]], &[("bridge", "yes")])
        .road(&[[-70.0, 30.0], [70.0, 30.0]], &[("tunnel", "yes")])
        .road(&[[-10.0, 1.0], [-70.0, 1.0]], &[("bridge", "yes")])
        .index();
    let meshes = site.meshes(&index, site.view([60.0, 0.0], 30.0));
    let (decks, concrete) = (site.faces(&meshes, &PAVED), site.faces(&meshes, &[Surface::Concrete]));
    for (at, expected_m) in
        [([0.1, 1.1], 50.0), ([-20.1, 1.1], 50.0), ([69.1, 1.1], 50.0), ([190.1, 60.1], 55.5), ([100.1, 60.1], 50.0)]
    {
        assert!((covering(&decks, at)[0].height_m(at).unwrap() - expected_m).abs() < 0.1, "{at:?}");
    }
    assert!(concrete.iter().flat_map(|face| face.corners).any(|corner| corner.z < 20.0));
    assert!(meshes.iter().all(|mesh| mesh.kind != MeshKind::Points && mesh.vertices.iter().all(|at| at.feature != 2)));
}

#[test]
fn only_a_street_among_buildings_has_pavements_and_they_lie_under_it() {
    let site = Site::new(plain([2e3; 2]), [0.0; 2]);
    let index = (site.town().building(&[&square([0.0, 15.0], 9.0)], &[]))
        .road(&[[-20.0, 0.0], [20.0, 0.0]], &[("width", "6")])
        .road(&[[-20.0, 30.0], [20.0, 30.0]], &[("width", "6"), ("sidewalk", "no")])
        .road(&[[-20.0, -40.0], [20.0, -40.0]], &[("width", "6")])
        .index();
    let faces = site.faces(&site.meshes(&index, site.view([0.0; 2], 2.0)), &[Surface::Road]);
    let layers = |y_m| {
        covering(&faces, [0.1, y_m]).iter().map(|face| (face.vertices[0].layer, face.vertices[0].class)).collect()
    };
    let [middle, side, beyond, tagged, rural]: [BTreeSet<_>; 5] = [0.3, 5.9, 6.1, 34.0, -44.0].map(layers);
    assert!(middle.iter().map(|(_, class)| *class).eq([RoadClass::Path as u8, RoadClass::Street as u8]));
    assert!(side.len() == 1 && beyond.is_empty() && tagged.is_empty() && rural.is_empty());
    let covers = |y_m| index.covers(Ball::of_point(site.foot([15.0, y_m]).point));
    assert_eq!([-5.9, -6.1, -44.0].map(covers), [true, false, false]);
}

#[test]
fn a_bridge_that_ends_on_another_meets_its_deck() {
    let flat = Stamp::Flatten { area: Area::disc([0.0; 2], 300.0, 1.0), height_m: 50.0 };
    let valley = Stamp::Raise { area: Area::disc([0.0; 2], 60.0, 20.0), height_m: -30.0 };
    let site = Site::new(plain([2e3; 2]).with_stamps([flat, valley]).unwrap(), [0.0; 2]);
    let [main, side] = ["primary", "residential"].map(|class| [("bridge", "yes"), ("highway", class)]);
    // Branches from a joint, from the middle of a way, and from another branch.
    let index = (site.town().road(&[[0.0, 0.0], [0.0, 30.0], [0.0, 120.0]], &side))
        .road(&[[-120.0, 0.0], [0.0, 0.0]], &main)
        .road(&[[0.0, 0.0], [25.0, 0.0], [120.0, 0.0]], &main)
        .road(&[[25.0, -120.0], [25.0, 0.0]], &side)
        .road(&[[0.0, 30.0], [-120.0, 30.0]], &side)
        .index();
    let decks = site.faces(&site.meshes(&index, site.view([0.0; 2], 40.0)), &PAVED);
    for at in [[0.3, 10.1], [25.3, -10.1], [-10.1, 30.3]] {
        let height_m = covering(&decks, at)[0].height_m(at).unwrap();
        assert!(site.ground_m(at) < 25.0 && (height_m - 50.0).abs() < 0.1, "{height_m} at {at:?}");
    }
}

#[test]
fn markings_stop_at_junctions_but_not_at_joints_or_drives() {
    for site in [Site::new(plain([2e3; 2]), [0.0; 2]), Site::new(moon(), CUBE_CORNER)] {
        let main = [("highway", "primary"), ("width", "8")];
        let index = (site.town().road(&[[-60.0, 0.0], [-30.0, 0.0], [0.0, 0.0], [30.0, 0.0]], &main))
            .road(&[[30.0, 0.0], [60.0, 0.0]], &main)
            .road(&[[0.0, 40.0], [0.0, 0.0]], &[("width", "6")])
            .road(&[[-30.0, 0.0], [-30.0, -20.0]], &[("highway", "service")])
            .index();
        let faces = site.faces(&site.meshes(&index, site.view([0.0; 2], 2.0)), &[Surface::Road]);
        let lanes = |at| covering(&faces, at).iter().map(|face| face.vertices[0].lanes).max().unwrap();
        assert_eq!([[-4.9, 0.3], [0.2, 0.3], [4.9, 0.3], [0.2, 4.9]].map(lanes), [0; 4]);
        assert_eq!([[-5.1, 0.3], [5.1, 0.3], [0.2, 5.1], [30.2, 0.3], [-30.2, 0.3]].map(lanes), [2; 5]);
    }
}
