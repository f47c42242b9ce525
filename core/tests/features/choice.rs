//! The pure choice of nodes, and what far ones carry.

use crate::town::{CUBE_CORNER, Site, area_m2, moon, plain, square};
use facett::props::features::{Choice, FeatureOptions, Mesh, MeshKind, Surface, choose};
use facett::{Lens, TileId, View};
use std::collections::BTreeSet;

fn tiles(choice: &Choice) -> BTreeSet<TileId> {
    choice.nodes.iter().map(|node| node.tile()).collect()
}

#[test]
fn each_building_is_under_one_node_within_any_budget() {
    let site = Site::new(moon(), CUBE_CORNER);
    let index = site.city(20_000);
    let mut was_coarsened = false;
    for budget in [1_000, 8_000, 200_000] {
        for step in 0..12 {
            let view = site.view([f64::from(step) * 170.0 - 1e3, 30.0], 8e3 / f64::from(1 << step));
            let options = FeatureOptions { budget, detail: 2.0, ..FeatureOptions::default() };
            let choice = choose(&site.world, &index, &[view], &options).unwrap();
            let (nodes, tiles) = (choice.nodes.iter(), tiles(&choice));
            assert!(nodes.clone().map(|node| node.things()).sum::<u32>() <= budget);
            assert_eq!(nodes.flat_map(|node| node.buildings()).sum::<u32>(), 20_000, "step {step} of {budget}");
            let mut ancestors = tiles.iter().flat_map(|tile| std::iter::successors(tile.parent(), |up| up.parent()));
            assert!(tiles.len() == choice.nodes.len() && ancestors.all(|tile| !tiles.contains(&tile)));
            was_coarsened |= choice.is_coarsened;
        }
    }
    assert!(was_coarsened);
}

#[test]
fn a_far_town_keeps_its_area_and_landmarks_in_fewer_things() {
    let site = Site::new(plain([4e4; 2]), [0.0; 2]);
    let mut town = site.town().building(&[&square([-30.0, -30.0], 10.0)], &[("height", "200")]);
    town = town.road(&[[-2e3, -9.0], [2e3, -9.0]], &[("highway", "motorway")]);
    town = town.road(&[[-2e3, -60.0], [2e3, -60.0]], &[("highway", "footway")]);
    for house in 0..10_000 {
        town = town.building(&[&square([house % 100, house / 100].map(|k| f64::from(k) * 20.0 + 9.0), 5.0)], &[]);
    }
    let (index, view) = (town.index(), site.view([0.0; 2], 20e3));
    assert!(site.choose(&index, view).nodes.iter().map(|node| node.things()).sum::<u32>() < 2500);
    let meshes = site.meshes(&index, view);
    let roofs = site.faces(&meshes, &[Surface::FlatRoof, Surface::PitchedRoof]);
    assert!((area_m2(&roofs) / 1_000_400.0 - 1.0).abs() < 0.001, "{}", area_m2(&roofs));
    assert!(roofs.iter().flat_map(|face| face.corners).all(|at| at.min_element() > -3e3 && at.x.max(at.y) < 2050.0));
    let unmerged = meshes.iter().flat_map(|mesh| &mesh.vertices).filter(|vertex| vertex.is_merged == 0);
    let unmerged: BTreeSet<u32> = unmerged.map(|vertex| vertex.feature).collect();
    assert!(unmerged.contains(&0) && unmerged.contains(&1) && !unmerged.contains(&2));
}

#[test]
fn turning_changes_nothing_and_a_long_or_parallel_lens_refines_what_it_frames() {
    let site = Site::new(moon(), [10.0, 10.0]);
    let (index, wide) = (site.city(5_000), site.view([0.0, -3e3], 3e3));
    let depth = |view| tiles(&site.choose(&index, view)).last().unwrap().level;
    let turned = |view: View| View { forward: -view.forward, ..view };
    assert_eq!(tiles(&site.choose(&index, wide)), tiles(&site.choose(&index, turned(wide))));
    let wide = View { forward: site.above([0.0; 2], 0.0) - wide.eye, ..wide };
    for lens in [Lens::Perspective { vertical_fov_deg: 3.0 }, Lens::Orthographic { height_m: 200.0 }] {
        assert!(depth(View { lens, ..wide }) >= depth(wide) + 3);
        assert!(depth(turned(View { lens, ..wide })) <= depth(wide) + 1);
    }
}

#[test]
fn points_arrive_as_instances_on_the_ground() {
    let site = Site::new(moon(), CUBE_CORNER);
    let index = site.town().point([30.0, 40.0], &[]).index();
    let meshes = site.meshes(&index, site.view([0.0; 2], 2.0));
    let [Mesh { kind: MeshKind::Points, anchor, instances, .. }] = &meshes[..] else { panic!("{meshes:?}") };
    assert!((anchor + instances[0].position.as_dvec3()).distance(site.above([30.0, 40.0], 0.0)) < 0.1);
    assert!(site.meshes(&index, site.view([0.0; 2], 20e3)).is_empty());
}

#[test]
fn meshes_have_the_same_bits_on_every_machine() {
    let site = Site::new(moon(), CUBE_CORNER);
    let meshes = site.meshes(&site.city(300), site.view([40.0, 10.0], 2.0));
    let words = meshes.iter().flat_map(|mesh| {
        let vertices = bytemuck::cast_slice::<_, u32>(&mesh.vertices).iter().copied();
        vertices.chain(mesh.indices.iter().map(|&index| index.into()))
    });
    let hash =
        words.fold(0_u64, |hash, word| (hash.rotate_left(5) ^ u64::from(word)).wrapping_mul(0x517c_c1b7_2722_0a95));
    assert_eq!(hash, 15_238_820_824_114_715_041);
}

#[test]
fn a_crowd_comes_apart_near_by_even_if_the_ground_refines_no_further() {
    let site = Site::new(plain([4e3; 2]), [0.0; 2]);
    let stall = |k: u32| square([k % 24, k / 24].map(|k| f64::from(k) * 5.0 + 2.5), 2.0);
    let index = (0..576).fold(site.town(), |town, k| town.building(&[&stall(k)], &[])).index();
    let options = FeatureOptions { budget: 4_800, ..FeatureOptions::default() };
    let nodes = choose(&site.world, &index, &[site.view([40.0; 2], 2.0)], &options).unwrap().nodes;
    let shape = site.world.shape();
    let underfoot = shape.lattice_of_foot(&site.foot([40.0; 2])).as_ivec3();
    let node = nodes.iter().find(|node| node.tile() == shape.tile_at(underfoot, node.tile().level)).unwrap();
    assert!(node.tile().level + 2 > site.world.deepest_level(Default::default()), "{:?}", node.tile());
    assert!(node.buildings()[0] > 0 && node.buildings()[1] == 0);
    assert!(!node.meshes(&site.world, &index, &facett::Cancel::default()).unwrap().is_empty());
}
