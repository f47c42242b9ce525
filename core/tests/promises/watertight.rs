//! No crack, hole or overlap, whatever is late, missing or fading.

use crate::atlas::assert_area_is_whole;
use crate::cases::{Worst, any_foot, earth, for_cases, for_seeds, looking, on_ground, pick};
use crate::mesh::{Mesh, normal};
use crate::rig::{Rig, ragged_frames};
use facett::geo::LATTICE_HALF;
use facett::glam::{DVec3, Vec3};
use facett::stream::Seams;
use facett::tile::{FULL_WEIGHT, LatticeAnchor, PatchMesh, Sheet, Vertex, patch_indices};
use facett::{Grid, Patch, StreamOptions, Streamer, TileId};
use std::collections::HashSet;

pub fn seams(streamer: &Streamer, patches: &[Patch]) -> Seams {
    let mut seams = Seams::default();
    seams.measure(streamer, patches).unwrap();
    seams
}

fn lineage(address: TileId) -> impl Iterator<Item = TileId> {
    std::iter::successors(Some(address), |address| address.parent())
}

#[test]
fn adjacent_nodes_differ_by_at_most_one_level() {
    let mut step = Worst::new("the level step", 1.0);
    for_cases(0..60, |case, random| {
        ragged_frames(case, random, |streamer, _| {
            let drawn: HashSet<_> = streamer.all_patches().iter().map(Patch::address).collect();
            for &address in &drawn {
                // Patches that only share a corner count too.
                let around = (0..9).filter_map(|k| case.world.shape().neighbour(address, k % 3 - 1, k / 3 - 1));
                for other in around.filter_map(|next| lineage(next).find(|other| drawn.contains(other))) {
                    step.note((address.level - other.level).into(), (address, other));
                }
            }
        });
    });
    step.report();
}

#[test]
fn shared_edges_have_no_gap() {
    let mut gap = Worst::new("the gap in metres", 1e-8);
    for_cases(100..150, |case, random| {
        ragged_frames(case, random, |streamer, _| {
            let seams = seams(streamer, &streamer.all_patches());
            assert!(seams.max_level_step <= 1);
            gap.note(seams.max_gap_m, seams);
        });
    });
    gap.report();
}

#[test]
fn seams_sees_wrong_weights_and_a_skipped_level() {
    let world = earth();
    let foot = world.shape().foot_of_map([45.0, 35.0]).unwrap();
    let rig = Rig::settled(&world, StreamOptions::default(), &[looking(on_ground(&world, &foot, 1e5), -foot.up)]);
    let patches = rig.streamer.all_patches();
    let sound = seams(&rig.streamer, &patches);
    assert!(sound.max_gap_m < 1e-8 && sound.max_level_step == 1 && sound.edges > 2 * patches.len() as u64, "{sound:?}");

    let unmorphed: Vec<_> = patches.iter().map(|&patch| Patch { weights: [FULL_WEIGHT; 4], ..patch }).collect();
    assert!(seams(&rig.streamer, &unmorphed).max_gap_m > 1.0);

    let mut one_wrong = patches.clone();
    one_wrong.iter_mut().find(|patch| patch.weights == [FULL_WEIGHT; 4]).unwrap().weights[0] /= 2;
    assert!(seams(&rig.streamer, &one_wrong).max_gap_m > 0.01);

    let merged = lineage(patches[0].address()).nth(3).unwrap();
    let mut skipping: Vec<_> =
        patches.iter().copied().filter(|patch| lineage(patch.address()).all(|other| other != merged)).collect();
    skipping.push(Patch { tile: merged.parent().unwrap(), quadrant: merged.quadrant() as u8, ..patches[0] });
    assert!(seams(&rig.streamer, &skipping).max_level_step > 1);
}

pub fn assert_covered_once(streamer: &Streamer, patches: &[Patch]) {
    let drawn: HashSet<_> = patches.iter().map(Patch::address).collect();
    assert_eq!(drawn.len(), patches.len(), "a patch is listed twice");
    for &address in &drawn {
        assert_eq!(lineage(address).skip(1).find(|other| drawn.contains(other)), None, "overlaps {address:?}");
    }
    assert_area_is_whole(streamer.frame().world.shape(), patches);
}

#[test]
fn patches_cover_the_surface_once_within_the_budget() {
    let mut share = Worst::new("the share of the budget", 1.0);
    for_cases(200..250, |case, random| {
        ragged_frames(case, random, |streamer, _| {
            let patches = streamer.all_patches();
            assert_covered_once(streamer, &patches);
            share.note(patches.len() as f64 / f64::from(case.options.select.patch_budget), patches.len());
        });
    });
    share.report();
}

/// `border` gives a host's position for each of some indices into a patch's vertex buffer.
fn assert_closed(streamer: &Streamer, border: impl Fn(&Patch, &PatchMesh, &[usize]) -> Vec<Vec3>) {
    let (shape, grid) = (streamer.frame().world.shape(), streamer.options().select.grid);
    let (cells, side) = (grid.patch_cells(), grid.patch_cells() + 1);
    let along = |k: usize| [k, k * side + cells, side * side - 1 - k, (cells - k) * side];
    let indices: Vec<_> = (0..4).flat_map(|edge| (0..side).map(move |k| along(k)[edge])).collect();
    let mut open = rustc_hash::FxHashMap::default();
    for patch in streamer.all_patches() {
        let (mesh, address) = (streamer.patch_mesh(patch.id()).unwrap().0, patch.address());
        let (low, high, limit) =
            (address.lattice_point(0, 0, 1), address.lattice_point(1, 1, 1), shape.lattice_limit());
        let is_rim = [low.y == -LATTICE_HALF, high.x >= limit.x, high.y >= limit.y, low.x == -LATTICE_HALF];
        for (points, is_rim) in border(&patch, &mesh, &indices).chunks(side).zip(is_rim) {
            for ends in points.windows(2).filter(|ends| ends[0] != ends[1] && !(is_rim && shape.is_plane())) {
                // Adding zero makes the two zeros one.
                let [from, to] = [ends[0], ends[1]].map(|end| (end + 0.0).to_array().map(f32::to_bits));
                open.entry((from.min(to), from.max(to))).or_insert((0, address)).0 += if from < to { 1 } else { -1 };
            }
        }
    }
    open.retain(|_, (count, _)| *count != 0);
    assert!(open.is_empty(), "{} open edges, one on {:?}", open.len(), open.values().map(|(_, address)| address).min());
}

pub fn vertices(patch: &Patch, mesh: &PatchMesh, sheet: Sheet) -> Vec<Vertex> {
    let mut vertices = vec![Vertex::default(); PatchMesh::vertex_count(mesh.tile.grid)];
    mesh.write_vertices(sheet, patch.anchor, &mut vertices);
    vertices
}

pub fn assert_buffers_are_closed(streamer: &Streamer, sheet: Sheet) {
    assert_closed(streamer, |patch, mesh, indices| {
        let (vertices, offset) = (vertices(patch, mesh, sheet), patch.anchor - streamer.frame().selection.origin);
        assert_eq!(offset.as_vec3().as_dvec3(), offset, "the offset of {:?} is not exact", patch.tile);
        indices.iter().map(|&k| vertices[k].morphed(offset.as_vec3(), patch.weights, mesh.tile.grid)).collect()
    });
}

#[test]
fn vertex_buffers_make_a_closed_mesh_in_f32() {
    for_cases(300..360, |case, random| {
        ragged_frames(case, random, |streamer, _| assert_buffers_are_closed(streamer, Sheet::Ground));
    });
}

#[test]
fn the_instanced_grid_makes_a_closed_mesh_in_f32() {
    for_cases(400..440, |case, random| {
        ragged_frames(case, random, |streamer, views| {
            let (frame, eye) = (streamer.frame(), views[0].eye);
            let anchor = LatticeAnchor::new(frame.world.shape(), eye, frame.ground_height_m, frame.selection.origin);
            assert_closed(streamer, |patch, mesh, indices| {
                let cells: Vec<_> = mesh.cells().collect();
                indices.iter().map(|&k| anchor.morphed(mesh, cells[k], patch.weights)).collect()
            });
        });
    });
}

#[test]
fn triangles_face_outwards() {
    let mut faces = HashSet::new();
    for_cases(500..530, |case, random| {
        let (shape, grid) = (case.world.shape(), case.options.select.grid);
        ragged_frames(case, random, |streamer, _| {
            for patch in streamer.all_patches().iter().step_by(7) {
                let mesh = streamer.patch_mesh(patch.id()).unwrap().0;
                let vertices = vertices(patch, &mesh, Sheet::Ground);
                let mut facing = 0.0;
                for corners in patch_indices(grid).chunks(3) {
                    let corners = [0, 1, 2].map(|k| vertices[usize::from(corners[k])]);
                    let normal = normal(corners.map(|corner| corner.morphed(Vec3::ZERO, patch.weights, grid).into()));
                    let [i, j] = corners[0].cell.map(usize::from);
                    let upward =
                        normal.dot(shape.foot_of_lattice(patch.address().lattice_point(i, j, grid.patch_cells())).up);
                    // Snapping may turn over a triangle that the slide has shrunk to a sliver.
                    let sliver = 1e-3 * shape.cell_m(patch.tile.level, grid.tile_cells()).powi(2);
                    assert!(upward >= -sliver, "cell {i}, {j} of {patch:?} faces inwards by {upward} of {normal}");
                    facing += upward;
                }
                assert!(facing > 0.0, "{patch:?} faces inwards");
                faces.insert(patch.tile.face);
            }
        });
    });
    assert!(faces.len() == 6 || std::env::var_os("FACETT_CASE").is_some());
}

#[test]
fn both_paths_are_within_a_millimetre_near_the_eye() {
    let mut instanced = Worst::new("the instanced error in metres within 2 km", 0.001);
    let mut buffered = Worst::new("the vertex buffers' error in metres within 50 m", 0.001);
    let world = earth();
    for_seeds(0..6, |random| {
        let foot = any_foot(world.shape(), random);
        let eye = on_ground(&world, &foot, pick(random, &[2.0, 2.0, 300.0]));
        let mut options = StreamOptions::default();
        (options.select.grid, options.select.patch_budget) = (Grid::new(pick(random, &[16, 32])).unwrap(), 3000);
        let rig = Rig::settled(&world, options, &[looking(eye, foot.up.any_orthonormal_vector())]);
        let anchor = LatticeAnchor::new(world.shape(), eye, rig.frame().ground_height_m, eye);
        let origin = rig.frame().selection.origin;
        for patch in rig.streamer.all_patches().iter().filter(|patch| patch.centre.distance(eye) < 3000.0) {
            let (mesh, exact) = (rig.streamer.patch_mesh(patch.id()).unwrap().0, Mesh::of(&rig.streamer, patch));
            for ([i, j], vertex) in mesh.cells().zip(vertices(patch, &mesh, Sheet::Ground)) {
                let (point, offset) = (exact.point(i, j), (patch.anchor - origin).as_vec3());
                if point.distance(eye) < 2000.0 {
                    instanced
                        .note(point.distance(eye + anchor.morphed(&mesh, [i, j], patch.weights).as_dvec3()), patch);
                }
                if point.distance(eye) < 50.0 {
                    let drawn = DVec3::from(vertex.morphed(offset, patch.weights, options.select.grid));
                    buffered.note(point.distance(origin + drawn), patch);
                }
            }
        }
    });
    instanced.report();
    buffered.report();
}
