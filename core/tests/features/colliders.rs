//! Buildings and bridges round physics anchors.

use crate::town::{CUBE_CORNER, Site, moon, plain, square};
use facett::Context;
use facett::collide::{Anchor, Changes, Collider, ColliderOptions};
use facett::field::stamps::{Area, Stamp};
use facett::glam::DVec3;
use facett::props::features::{FeatureColliders, Index, Surface};
use std::collections::BTreeMap;
use std::sync::Arc;

const TICK_S: f64 = 1.0 / 60.0;

struct Space {
    colliders: FeatureColliders,
    live: BTreeMap<u64, Arc<Collider>>,
}

impl Space {
    fn new(site: &Site, index: &Arc<Index>, context: &Context, options: ColliderOptions) -> Self {
        let colliders = FeatureColliders::new(site.world.clone(), index.clone(), context.pool().clone(), options);
        Self { colliders: colliders.unwrap(), live: BTreeMap::new() }
    }

    fn tick(&mut self, position: DVec3, velocity: DVec3, radius_m: f64) -> Changes {
        let changes = self.colliders.update(&[Anchor { id: 1, position, velocity, radius_m }], TICK_S).unwrap().clone();
        changes.removed.iter().for_each(|id| assert!(self.live.remove(id).is_some()));
        changes.added.iter().for_each(|one| assert!(self.live.insert(one.id, one.clone()).is_none()));
        assert_eq!(changes.stats.colliders as usize, self.live.len());
        changes
    }

    fn has(&self, feature: u32) -> bool {
        self.live.keys().any(|&id| FeatureColliders::feature_of(id) == feature)
    }

    fn heights_m(&self, site: &Site) -> Vec<f64> {
        let positions = self.live.values().flat_map(|one| one.vertices.iter().map(|at| one.origin + at.as_dvec3()));
        positions.map(|position| site.local(position).z).collect()
    }
}

#[test]
fn a_building_is_solid_before_a_body_reaches_it_even_with_stalled_workers() {
    let (site, context) = (Site::new(moon(), CUBE_CORNER), Context::new(Some(1)).unwrap());
    let (index, _pause) = (site.city(2_000), context.pause_workers());
    let (mut space, mut touches) = (Space::new(&site, &index, &context, ColliderOptions::default()), 0);
    let at = |tick: i32| [f64::from(tick) * 4.0 - 600.0, f64::from(tick) * 0.7 - 100.0];
    for tick in 0..300 {
        let [now, next] = [tick, tick + 1].map(|tick| site.above(at(tick), 1.0));
        assert!(space.tick(now, (next - now) / TICK_S, 1.0).held.is_empty());
        if let Some(building) = index.at(&site.foot(at(tick + 1)), 1.0).filter(|feature| *feature < 2_000) {
            assert!(space.has(building));
            touches += 1;
        }
    }
    assert!(touches > 50 && space.live.len() < 80, "{touches} {}", space.live.len());
}

#[test]
fn the_workers_make_colliders_ahead_and_none_is_kept_far_under_a_body() {
    let (site, context) = (Site::new(plain([4e3; 2]), [0.0; 2]), Context::new(Some(1)).unwrap());
    let index = site.town().building(&[&square([20.0, 0.0], 5.0)], &[]).index();
    let mut space = Space::new(&site, &index, &context, ColliderOptions::default());
    while !space.tick(site.above([0.0; 2], 1.0), DVec3::ZERO, 1.0).is_ready {
        std::thread::yield_now();
    }
    let walls = site.faces(&site.meshes(&index, site.view([0.0; 2], 2.0)), &[Surface::PitchedRoof]);
    let drawn_m = walls.iter().flat_map(|face| face.corners).map(|corner| corner.z).fold(f64::MIN, f64::max);
    assert!((space.heights_m(&site).into_iter().fold(f64::MIN, f64::max) - drawn_m).abs() < 1e-3);
    (0..130).for_each(|_| drop(space.tick(site.above([20.0, 0.0], 500.0), DVec3::ZERO, 1.0)));
    assert!(space.live.is_empty());
}

#[test]
fn a_stamp_swaps_the_colliders_that_it_moves_and_bridges_are_solid() {
    let level = |height_m| Stamp::Flatten { area: Area::disc([0.0; 2], 200.0, 1.0), height_m };
    let site = Site::new(plain([4e3; 2]).with_stamps([level(10.0)]).unwrap(), [0.0; 2]);
    let index = site.town().road(&[[-90.0, 0.0], [90.0, 0.0]], &[("bridge", "yes")]).index();
    let mut space = Space::new(&site, &index, &Context::new(Some(1)).unwrap(), ColliderOptions::default());
    for (height_m, removed) in [(10.0, 0), (25.0, 1)] {
        space.colliders.set_world(&site.world.with_stamps([level(height_m)]).unwrap()).unwrap();
        assert_eq!(space.tick(DVec3::Z * (height_m + 6.0), DVec3::ZERO, 1.0).removed.len(), removed);
        assert!(space.has(0) && space.heights_m(&site).iter().any(|deck_m| (deck_m - height_m - 5.5).abs() < 1e-3));
    }
}

#[test]
fn a_body_that_needs_more_colliders_than_allowed_is_held() {
    let (site, context) = (Site::new(plain([4e3; 2]), [0.0; 2]), Context::new(Some(1)).unwrap());
    let options = ColliderOptions { max_colliders: 16, ..ColliderOptions::default() };
    let mut space = Space::new(&site, &site.city(2_000), &context, options);
    let changes = space.tick(site.above([0.0; 2], 1.0), DVec3::ZERO, 300.0);
    assert!(changes.held == [1] && changes.error.unwrap().to_string().contains("max_colliders"));
    for tick in 0..100 {
        assert!(space.tick(site.above([f64::from(tick) * 5.0, 0.0], 1.0), DVec3::X * 300.0, 1.0).held.is_empty());
        assert!(space.live.len() <= 16);
    }
}
