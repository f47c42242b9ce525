use facett::glam::Vec3;
use facett::props::rocks::{CENTRE, LODS, MAP_SIDE, Mesh, Rock, VARIANTS, hull_of};
use std::collections::BTreeSet;

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.indices.as_chunks().0.iter().map(|corners: &[u16; 3]| corners.map(|k| mesh.positions[usize::from(k)]))
}

fn volume(mesh: &Mesh) -> f32 {
    triangles(mesh).map(|[a, b, c]| a.cross(b).dot(c) / 6.0).sum()
}

#[test]
fn every_level_of_a_rock_is_closed_faces_outwards_and_keeps_its_bulk() {
    for rock in (0..VARIANTS).map(Rock::new) {
        let full = volume(&rock.mesh(0));
        for mesh in (0..LODS).map(|lod| rock.mesh(lod)) {
            let sides = |&[a, b, c]: &[u16; 3]| [(a, b), (b, c), (c, a)];
            let edges: BTreeSet<_> = mesh.indices.as_chunks().0.iter().flat_map(sides).collect();
            assert_eq!(edges.len(), mesh.indices.len());
            assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
            assert!(triangles(&mesh).all(|[a, b, c]| (b - a).cross(c - a).dot(a - CENTRE) > 0.0));
            assert!(mesh.normals.iter().zip(&mesh.positions).all(|(normal, at)| normal.dot(*at - CENTRE) > 0.0));
            assert!((volume(&mesh) / full - 1.0).abs() < 0.3, "{} of {full}", volume(&mesh));
        }
    }
}

#[test]
fn a_rock_is_a_metre_wide_partly_buried_and_filled_out_by_its_hull() {
    for rock in (0..VARIANTS).map(Rock::new) {
        let (mesh, hull) = (rock.mesh(0), rock.hull());
        let reach = |points: &[Vec3], way: Vec3| points.iter().map(|point| point.dot(way)).fold(f32::MIN, f32::max);
        let widest = mesh.positions.iter().map(|point| point.truncate().length()).fold(0.0, f32::max);
        assert!((0.49..0.55).contains(&widest), "{widest}");
        assert!(reach(&mesh.positions, Vec3::NEG_Z) > 0.05 && reach(&mesh.positions, Vec3::Z) > 0.25);
        assert!((12..=42).contains(&hull.len()));
        for &way in &mesh.normals {
            assert!((-0.001..0.06).contains(&(reach(&mesh.positions, way) - reach(&hull, way))));
        }
    }
    assert_eq!(hull_of(&[]), []);
}

#[test]
fn rocks_are_the_same_on_every_machine() {
    let map = Rock::new(3).map();
    assert_eq!(map.len(), MAP_SIDE * MAP_SIDE);
    let points = (0..VARIANTS).flat_map(|variant| Rock::new(variant).mesh(2).positions).flat_map(<[f32; 3]>::from);
    let bits = points.chain(map.into_flattened()).map(|value| u64::from(value.to_bits()));
    assert_eq!(bits.fold(0, |hash: u64, bits| (hash ^ bits).wrapping_mul(0x100_0000_01b3)), 3_121_681_827_962_953_060);
}
