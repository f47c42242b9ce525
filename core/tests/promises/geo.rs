//! Coordinates, neighbours, and the ground that queries report.

use crate::cases::{Worst, any_foot, any_shape, direction, for_cases, for_seeds, log_between, pick};
use crate::mesh::{Mesh, distance};
use facett::glam::DVec3;
use facett::tile::{FULL_WEIGHT, PatchMesh, Tile};
use facett::{Cancel, Grid, Shape, TileId, query};

#[test]
fn map_lattice_and_position_round_trip() {
    let mut error = Worst::new("a round trip's error in radii", 1e-12);
    for_seeds(0..3000, |random| {
        let shape = any_shape(random);
        let (foot, radius_m) = (any_foot(&shape, random), shape.radius_m());
        let mapped = shape.foot_of_map(shape.map_of_foot(&foot)).unwrap();
        // A plane's last lattice point is its edge rounded to a lattice unit.
        let rounding_m = if shape.is_plane() { shape.plane_unit_m() } else { 0.0 };
        error.note((mapped.point.distance(foot.point) - rounding_m) / radius_m, ("map", shape, foot));
        let on_lattice = shape.foot_of_lattice(shape.lattice_of_foot(&foot).round().as_ivec3());
        error.note(on_lattice.point.distance(foot.point) / radius_m, ("lattice", shape, foot));

        // Deeper than the least radius of curvature, another foot is nearer.
        let height_m = radius_m * if random.bool() { log_between(random, 1e-9, 100.0) } else { -random.f64() / 64.0 };
        let (projected, above_m) = shape.project(mapped.raised(height_m));
        error
            .note(projected.point.distance(mapped.point).max((above_m - height_m).abs()) / radius_m, (shape, height_m));
    });
    error.report();
}

#[test]
fn any_position_projects_to_its_nearest_foot() {
    for_seeds(0..1000, |random| {
        let shape = any_shape(random);
        let on_axes = DVec3::from_array([(); 3].map(|()| pick(random, &[0.0, 1.0, 1.0])));
        let position = direction(random) * on_axes * shape.radius_m() * log_between(random, 1e-6, 10.0);
        let nearest_m = shape.project(position).0.point.distance(position);
        for other in (0..50).map(|_| any_foot(&shape, random)) {
            let margin_m = 1e-9 * shape.radius_m();
            assert!(nearest_m <= other.point.distance(position) + 2.0 * margin_m, "{position} on {shape:?}");
        }
    });
}

#[test]
fn latitude_is_geodetic_on_wgs_84() {
    let known = [
        ([0.0, 0.0], 0.0, [6_378_137.0, 0.0, 0.0]),
        ([0.0, -90.0], 0.0, [0.0, 0.0, -6_356_752.314]),
        ([90.0, 45.0], 0.0, [0.0, 4_517_590.879, 4_487_348.409]),
        // The worked example of EPSG Guidance Note 7-2.
        ([2.129_55, 53.809_394_444_4], 73.0, [3_771_793.968, 140_253.342, 5_124_304.349]),
    ];
    for (place, height_m, position) in known {
        let found = Shape::WGS84.foot_of_map(place).unwrap().raised(height_m);
        assert!(found.distance(position.into()) < 0.002, "{place:?} is at {found}");
        let (foot, above_m) = Shape::WGS84.project(position.into());
        assert!((Shape::WGS84.map_of_foot(&foot)[1] - place[1]).abs() < 1e-7 && (above_m - height_m).abs() < 0.002);
    }
}

#[test]
fn neighbours_are_mutual_and_touch() {
    for_seeds(0..3000, |random| {
        let shape = any_shape(random);
        let point = shape.lattice_of_foot(&any_foot(&shape, random)).round().as_ivec3();
        let tile = shape.tile_at(point, random.u8(..=facett::geo::MAX_LEVEL));
        assert!(shape.has_tile(tile) && TileId::from_key(tile.key()) == Some(tile), "{tile:?} on {shape:?}");
        let steps = || (0..9).filter(|&k| k != 4).map(|k| (k % 3 - 1, k / 3 - 1));
        let corners = |tile: TileId| [0, 1, 2, 3].map(|k| tile.lattice_point(k & 1, k >> 1, 1));
        for (du, dv) in steps() {
            let Some(next) = shape.neighbour(tile, du, dv) else {
                assert!(shape.is_plane() || du * dv != 0, "{tile:?} has no neighbour at {du}, {dv}");
                continue;
            };
            let ways_back = steps().filter(|&(du, dv)| shape.neighbour(next, du, dv) == Some(tile)).count();
            let shared = corners(tile).iter().filter(|corner| corners(next).contains(corner)).count();
            assert_eq!((ways_back, shared), (1, if du * dv == 0 { 2 } else { 1 }), "{tile:?} and {next:?}");
        }
    });
}

#[test]
fn ground_height_lies_on_the_deepest_triangles() {
    let mut error = Worst::new("metres from the deepest triangles", 0.001);
    for_cases(1300..1600, |case, random| {
        let (shape, grid) = (case.world.shape(), Grid::default());
        for _ in 0..3 {
            let foot = any_foot(shape, random);
            let point = shape.lattice_of_foot(&foot).round().as_ivec3();
            let id = shape.tile_at(point, case.world.deepest_level(grid));
            let ground = foot.raised(query::ground_height(&case.world, &foot).unwrap());
            // A leaning normal can carry the ground over the tile's border.
            let nearest_m = |id: TileId| {
                let tile = Tile::generate(&case.world, grid, id, &Cancel::default()).unwrap();
                let parent = id.parent().map(|id| Tile::generate(&case.world, grid, id, &Cancel::default()).unwrap());
                let patch =
                    |quadrant| PatchMesh { shape, tile: &tile, parent: parent.as_ref().unwrap_or(&tile), quadrant };
                let meshes = [0, 1, 2, 3].map(|quadrant| Mesh::new(&patch(quadrant), [FULL_WEIGHT; 4]));
                meshes
                    .iter()
                    .flat_map(Mesh::triangles)
                    .map(|triangle| distance(triangle, ground))
                    .fold(f64::MAX, f64::min)
            };
            let around = (0..9).filter_map(|k| shape.neighbour(id, k % 3 - 1, k / 3 - 1));
            let own_m = nearest_m(id);
            error.note(if own_m < 1e-4 { own_m } else { around.map(nearest_m).fold(own_m, f64::min) }, foot);
        }
    });
    error.report();
}
