//! The shapes of buildings.

use crate::town::{Face, Site, area_m2, plain, sites, square};
use facett::field::Band;
use facett::glam::{DVec3, Vec3};
use facett::props::features::{MAX_MESH_VERTICES, Surface};
use facett::props::vectors::Tags;
use facett::query;

const ROOFS: [Surface; 2] = [Surface::FlatRoof, Surface::PitchedRoof];
const ALL: [Surface; 4] = [Surface::Wall, Surface::FlatRoof, Surface::PitchedRoof, Surface::Concrete];

fn heights_m(faces: &[Face]) -> [f64; 2] {
    let heights_m = || faces.iter().flat_map(|face| face.corners).map(|corner| corner.z);
    [heights_m().fold(f64::INFINITY, f64::min), heights_m().fold(f64::NEG_INFINITY, f64::max)]
}

#[test]
fn a_raised_building_with_a_courtyard_is_a_closed_solid_of_its_height() {
    for site in sites() {
        let rings = [square([3.0, 4.0], 20.0), square([3.0, 4.0], 5.0)];
        let index = site.town().building(&[&rings[0], &rings[1]], &[("height", "60"), ("min_height", "20")]).index();
        let meshes = site.meshes(&index, site.view([0.0; 2], 2.0));
        let (faces, roofs) = (site.faces(&meshes, &ALL), site.faces(&meshes, &ROOFS));
        let floor_m = rings[0].iter().chain(&[[3.0, 4.0]]).map(|&at| site.ground_m(at)).fold(f64::INFINITY, f64::min);
        let [bottom_m, top_m] = heights_m(&faces).map(|height_m| height_m - floor_m);
        assert!((bottom_m - 20.0).abs() < 0.1 && (top_m - 60.0).abs() < 0.1, "{bottom_m} to {top_m}");
        assert!(roofs.iter().all(|roof| roof.height_m([3.0, 4.0]).is_none()));
        let inside = DVec3::Z * floor_m;
        let volume_m3: f64 = faces.iter().map(|face| face.across().dot(face.corners[0] - inside) / 3.0).sum();
        assert!((volume_m3 / (1500.0 * 40.0) - 1.0).abs() < 0.01, "{volume_m3} at {:?}", site.place);
        let axes = site.centre.east_north_up(site.world.shape());
        let normal = |face: &Face| Vec3::from(face.vertices[0].normal).as_dvec3();
        assert!(faces.iter().all(|face| (axes * face.across().normalize()).dot(normal(face)) > 0.999));
    }
}

#[test]
fn houses_have_hipped_roofs_that_cover_them_and_keep_to_a_stated_height() {
    let site = Site::new(plain([2e3; 2]), [0.0; 2]);
    let oblong = [[0.0, 0.0], [14.0, 0.0], [14.0, 8.0], [0.0, 8.0]];
    let ell = [[0.0, 0.0], [16.0, 0.0], [16.0, 8.0], [8.0, 8.0], [8.0, 14.0], [0.0, 14.0]];
    let cases: [(&[_], &Tags, _, _); 5] = [
        (&oblong, &[("building:levels", "3")], 112.0, [9.0, 11.0]),
        (&ell, &[("building:levels", "3")], 176.0, [9.0, 11.0]),
        (&oblong, &[("height", "10"), ("roof:shape", "hipped")], 112.0, [8.0, 10.0]),
        (&oblong, &[("height", "10")], 112.0, [10.0, 10.0]),
        (&oblong, &[("building:levels", "3"), ("roof:shape", "flat")], 112.0, [9.0, 9.0]),
    ];
    for (outline, tags, expected_m2, expected_m) in cases {
        let meshes = site.meshes(&site.town().building(&[outline], tags).index(), site.view([0.0; 2], 2.0));
        let (roofs, walls) = (site.faces(&meshes, &ROOFS), site.faces(&meshes, &[Surface::Wall]));
        let floor_m = walls[0].corners[0].z - f64::from(walls[0].vertices[0].uv[1]);
        let misses_m = [0, 1].map(|end| (heights_m(&roofs)[end] - floor_m - expected_m[end]).abs());
        assert!(misses_m[0].max(misses_m[1]) < 0.01 && (area_m2(&roofs) - expected_m2).abs() < 0.01, "{tags:?}");
        assert!(roofs.iter().all(|roof| roof.across().z > -1e-4));
    }
}

#[test]
fn walls_reach_the_ground_of_every_level_and_roofs_clear_it() {
    let site = Site::new(plain([9e3; 2]), [0.0; 2]);
    let index = site.city(400);
    for altitude_m in [2.0, 3e3] {
        let walls = site.faces(&site.meshes(&index, site.view([0.0; 2], altitude_m)), &[Surface::Wall]);
        assert!(walls.len() >= 8 * 400);
        let ground_m = |band: Band, places: Vec<[f64; 2]>| query::surfaces(&site.world, band, &places).unwrap();
        let seat =
            |wall: &Face| site.world.shape().foot_of_lattice(wall.vertices[0].seat.into()).point.truncate().into();
        let middle = |wall: &Face| wall.corners[0].midpoint(wall.corners[2]).truncate().into();
        for cell_m in [0.0, 5.0, 80.0] {
            let seats = ground_m(Band { cell_m }, walls.iter().map(seat).collect());
            let middles = ground_m(Band { cell_m }, walls.iter().map(middle).collect());
            for ((wall, seat), middle) in walls.iter().zip(seats).zip(middles) {
                let under_m = f64::from(middle.height_m - seat.height_m + wall.vertices[0].ground_m);
                let [bottom_m, top_m] = heights_m(std::slice::from_ref(wall));
                assert!(bottom_m < under_m, "the ground is at {under_m}, under a wall from {bottom_m}");
                let is_near = cell_m == 0.0 && altitude_m == 2.0;
                assert!(!is_near || under_m < top_m, "the ground is at {under_m}, over eaves at {top_m}");
            }
        }
    }
}

#[test]
fn an_outline_of_any_intricacy_fits_a_mesh() {
    let site = Site::new(plain([2e3; 2]), [0.0; 2]);
    let corner = |k: i32| {
        let ((sine, cosine), radius_m) =
            ((f64::from(k) * std::f64::consts::TAU / 2e4).sin_cos(), 300.0 + 0.05 * f64::from(k % 2));
        [cosine * radius_m, sine * radius_m]
    };
    let index = site.town().building(&[&(0..20_000).map(corner).collect::<Vec<_>>()], &[]).index();
    let meshes = site.meshes(&index, site.view([0.0; 2], 2.0));
    assert!(meshes.iter().all(|mesh| mesh.vertices.len() <= MAX_MESH_VERTICES));
    assert!((area_m2(&site.faces(&meshes, &ROOFS)) / (std::f64::consts::PI * 9e4) - 1.0).abs() < 0.002);
}
