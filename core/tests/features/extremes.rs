//! Valid features of absurd sizes, on bodies of absurd shapes.

use crate::town::{Site, plain, shaped};
use facett::collide::{Anchor, ColliderOptions};
use facett::glam::{DVec2, DVec3, dvec2};
use facett::props::features::{FeatureColliders, Index, MAX_MESH_VERTICES};
use facett::props::vectors::{Builder, Space};
use facett::world::ShapeDescription;
use facett::{Cancel, Context};
use fastrand::Rng;
use std::sync::Arc;

#[test]
fn any_features_on_any_shape_give_sound_meshes_and_colliders() {
    let (mut random, context, none) = (Rng::with_seed(11), Context::new(Some(1)).unwrap(), ShapeDescription::default());
    let shapes = [
        ShapeDescription { radius_m: Some(10.0), ..none },
        ShapeDescription { radii_m: Some([300.0, 60.0, 110.0]), ..none },
        ShapeDescription { radius_m: Some(2e7), ..none },
        ShapeDescription { size_m: Some([0.5, 3.0]), ..none },
        ShapeDescription { size_m: Some([8e7, 90.0]), ..none },
    ];
    for shape in shapes {
        let site = Site::new(shaped(shape), [0.0; 2]);
        let is_plane = site.world.shape().is_plane();
        let (space, most) =
            if is_plane { (Space::Map, DVec2::splat(9e7)) } else { (Space::LonLat, dvec2(180.0, 90.0)) };
        let mut builder = Builder::new(space);
        for id in 0..9 {
            let reach = most * 0.1_f64.powi(id);
            let points: Vec<DVec2> = (0..3).map(|_| reach * (2.0 * dvec2(random.f64(), random.f64()) - 1.0)).collect();
            let there_and_back = [-points[0], points[0], -points[0], points[1], points[2], points[0]];
            let tags = [("width", ["0.01", "5", "200"][id as usize % 3]), ("bridge", ["yes", "no"][id as usize % 2])];
            builder.road(id.into(), &there_and_back, &tags).unwrap();
            builder.building(id.into(), &[&points], &[("height", "0.01"), ("roof:shape", "hipped")]).unwrap();
            builder.point(id.into(), points[0], &[]).unwrap();
        }
        let index = Arc::new(Index::new(&site.world, builder.finish().into(), &Cancel::default()).unwrap());
        let view = facett::View { viewport_px: [160.0, 90.0], ..site.view([0.0; 2], 2.0) };
        let meshes = site.meshes(&index, view);
        assert!(!meshes.is_empty());
        for mesh in meshes {
            assert!(mesh.vertices.len() <= MAX_MESH_VERTICES);
            assert!(mesh.indices.iter().all(|&index| usize::from(index) < mesh.vertices.len()));
            let mut numbers = mesh.vertices.iter().flat_map(|at| [at.position, at.normal]).flatten();
            assert!(numbers.all(f32::is_finite), "{shape:?}");
        }
        let pool = context.pool().clone();
        let mut colliders = FeatureColliders::new(site.world.clone(), index, pool, ColliderOptions::default()).unwrap();
        for (position, velocity) in [(view.eye, DVec3::ZERO), (DVec3::ZERO, DVec3::X * 3e8)] {
            let changes = colliders.update(&[Anchor { id: 0, position, velocity, radius_m: 5.0 }], 0.1).unwrap();
            assert!(
                changes.added.iter().all(|one| !one.indices.is_empty() && one.vertices.iter().all(|at| at.is_finite()))
            );
        }
    }
}

#[test]
fn an_intricate_outline_is_kept_only_as_finely_as_it_is_drawn() {
    let site = Site::new(plain([4e3; 2]), [0.0; 2]);
    let corner = |k: u32| (DVec2::from_angle(f64::from(k) * std::f64::consts::TAU / 1e5) * 900.0).into();
    let index = site.town().building(&[&(0..100_000).map(corner).collect::<Vec<_>>()], &[]).index();
    // Each street and scattered object near it is tested against every corner that is kept.
    assert!(index.bytes() < 20_000, "{}", index.bytes());
    assert_eq!([899.9, 900.1].map(|x_m| index.at(&site.foot([x_m, 0.3]), 0.0)), [Some(0), None]);
}
