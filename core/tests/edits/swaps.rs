//! An edit reaches the picture whole, soon, and at the cost of only its own tiles.

use crate::cases::{any_foot, between, earth, for_seeds, generated, looking, on_ground};
use crate::mesh::drawn_height_m;
use crate::rig::{FRAME_S, Rig};
use crate::scenes::*;
use facett::field::stamps::{Area, Stamp};
use facett::geo::Ball;
use facett::glam::DVec3;
use facett::select::Slot;
use facett::stream::Seams;
use facett::tile::Tile;
use facett::world::Preset;
use facett::{Grid, Shape, StreamOptions, TileId, View, World, query};
use std::collections::HashMap;

fn options() -> StreamOptions {
    let mut options = StreamOptions { requests_per_frame: 128, uploads_per_frame: 128, ..StreamOptions::default() };
    options.select.grid = Grid::new(16).unwrap();
    options
}

fn standing(world: &World, site: &Site, east_m: f64) -> [View; 1] {
    let foot = site.foot_at([east_m, 0.0]);
    [View { viewport_px: [320.0, 180.0], ..looking(on_ground(world, &foot, 4.0), -foot.up) }]
}

fn mound(at: [f64; 2], height_m: f64) -> Stamp {
    Stamp::Raise { area: Area::disc(at, 2.0, 2.0), height_m }
}

fn drawn_m(rig: &Rig, site: &Site) -> f64 {
    drawn_height_m(&rig.streamer, &rig.streamer.all_patches(), &site.foot, height(&rig.frame().world, site.place))
        .unwrap()
}

/// A host that knows only what frames tell it.
#[derive(Default)]
struct Host(HashMap<Slot, Tile>);

impl Host {
    fn upload(&mut self, rig: &Rig) {
        for (slot, id) in &rig.frame().left {
            assert_eq!(self.0.remove(slot).map(|tile| tile.id), Some(*id));
        }
        for &(slot, id) in &rig.frame().arrived {
            let old = self.0.insert(slot, rig.streamer.tile(slot).unwrap().clone());
            assert!(old.is_none_or(|old| old.id == id), "slot {slot} was in use");
        }
        assert_eq!(self.0.len(), rig.frame().stats.tiles as usize);
        assert_eq!(self.0.values().map(Tile::resident_bytes).sum::<usize>() as u64, rig.frame().stats.cache_bytes);
    }
}

#[test]
fn an_edit_shows_as_soon_as_its_tiles_are_made_and_makes_no_others() {
    let world = earth();
    let site = Site::new(world.shape(), [45.0, 35.264]);
    let views = standing(&world, &site, 3.0);
    let mut rig = Rig::settled(&world, options(), &views);
    let (before_m, tiles) = (drawn_m(&rig, &site), std::mem::take(&mut rig.made).len());
    let edited = world.with_stamps([mound(site.place, 1.5)]).unwrap();
    rig.streamer.set_world(edited.clone());
    assert!(!rig.streamer.is_settled_for(&views) && rig.streamer.world().is(&edited));

    assert!(rig.update(&views, FRAME_S).world.is(&world) && !rig.frame().stats.is_settled);
    rig.serve(|id| id.level != 9, |_| false);
    assert!(rig.update(&views, FRAME_S).arrived.is_empty(), "part of an edit has been shown");
    rig.serve_all();
    assert!(rig.update(&views, FRAME_S).world.is(&edited) && rig.frame().stats.is_settled);
    assert_near(drawn_m(&rig, &site), before_m + 1.5, 0.01);
    let changes = edited.changes_since(&world).unwrap();
    assert!(rig.made.iter().all(|&id| changes.touches(id)) && rig.made.len() < tiles / 4, "{:?}", rig.made.len());
    assert_eq!(rig.frame().arrived.len(), rig.made.len());
}

#[test]
fn a_small_stamp_on_flat_ground_shows_at_once_and_its_tiles_go_with_it() {
    let (world, _file) = flat();
    let site = Site::new(world.shape(), [313.3, -77.7]);
    let views = standing(&world, &site, 3.0);
    let mut rig = Rig::settled(&world, options(), &views);
    assert_eq!(rig.frame().selection.stats.level, 0);
    for (stamps, height_m, level) in [(vec![mound(site.place, 1.5)], FLAT_M + 1.5, 9), (vec![], FLAT_M, 0)] {
        rig.streamer.set_world(world.with_stamps(stamps).unwrap());
        rig.update(&views, FRAME_S);
        rig.serve_all();
        assert_eq!(rig.update(&views, FRAME_S).selection.stats.level, level);
        assert_near(drawn_m(&rig, &site), height_m, 0.001);
    }
}

#[test]
fn a_stamp_that_is_dragged_every_frame_keeps_showing_while_the_ground_loads() {
    let world = earth();
    let site = Site::new(world.shape(), [10.0, 20.0]);
    let (views, mut rig, random) =
        (standing(&world, &site, 0.0), Rig::new(&world, options()), &mut fastrand::Rng::with_seed(1));
    let mut oldest = 0.0_f64;
    for frame in 0..260 {
        rig.streamer.set_world(world.with_stamps([mound(site.place, f64::from(frame) / 256.0)]).unwrap());
        let shown = match rig.update(&views, FRAME_S).world.stamps().get(0) {
            Some(Stamp::Raise { height_m, .. }) => height_m * 256.0,
            _ => 0.0,
        };
        oldest = oldest.max(f64::from(frame) - shown);
        rig.serve_some(0.8, random);
    }
    assert!(oldest <= 14.0, "the picture was {oldest} frames behind");
    assert_near(drawn_m(&rig, &site), query::ground_height(&rig.frame().world, &site.foot).unwrap(), 0.01);
}

#[test]
fn every_frame_is_of_one_snapshot_and_watertight_whatever_is_late_or_fails() {
    for_seeds(0..6, |random| {
        let (bare, site) = any_site(random);
        let slots = if random.bool() { 300 } else { 4000 };
        let options = StreamOptions { cache_bytes: slots * Tile::bytes(options().select.grid) as u64, ..options() };
        let (mut rig, mut host, mut seams) = (Rig::new(&bare, options), Host::default(), Seams::default());
        let mut world = bare.clone();
        for frame in 1..=90 {
            if random.u8(..3) == 0 {
                let stamp = (random.u8(..4) > 0).then(|| any_stamp(&bare, &site, 40.0, random));
                world = world.edited([(random.u64(..4), stamp)]).unwrap();
                rig.streamer.set_world(world.clone());
            }
            rig.update(&standing(&bare, &site, f64::from(frame)), between(random, 0.0, 0.5));
            host.upload(&rig);
            assert!(host.0.len() as u64 <= slots);
            if frame % 10 == 0 {
                seams.measure(&rig.streamer, &rig.streamer.all_patches()).unwrap();
                let drawn = &rig.frame().world;
                let near = host.0.values().filter(|old| {
                    Ball::of_tile(bare.shape(), old.id).meets(Ball { centre: site.foot.point, radius_m: 70.0 })
                });
                near.for_each(|old| assert!(*old == tile(drawn, old.grid, old.id), "{:?} is stale", old.id));
            }
            let (chance, broken) = (between(random, 0.7, 1.3), random.u8(..200));
            rig.serve(|_| random.f64() < chance, |id| id.level == broken);
        }
        assert!(seams.edges > 0 && seams.max_gap_m < 1e-6 && seams.max_level_step <= 1, "{seams:?}");
        let views = standing(&bare, &site, 90.0);
        rig.settle(&views);
        assert!(rig.frame().world.is(&world) && rig.frame().error.is_none());
        let addresses = |rig: &Rig| {
            let mut patches: Vec<_> = rig
                .frame()
                .selection
                .patches
                .iter()
                .map(|patch| (patch.id(), patch.heights_m.map(f32::to_bits)))
                .collect();
            patches.sort_unstable();
            patches
        };
        assert!(addresses(&rig) == addresses(&Rig::settled(&world, options, &views)), "a fresh start draws otherwise");
    });
}

#[test]
fn tiles_with_holes_stay_within_the_cache() {
    let world = earth().with_stamps([Stamp::Hole { area: Area::disc([0.0; 2], 3e6, 0.0) }]).unwrap();
    let options = StreamOptions { cache_bytes: 300 * Tile::bytes(options().select.grid) as u64, ..options() };
    let (mut rig, mut host) = (Rig::new(&world, options), Host::default());
    for frame in 0..200 {
        let views = standing(&world, &Site::new(world.shape(), [0.1 * f64::from(frame) - 10.0, 0.0]), 0.0);
        let stats = rig.update(&views, 0.5).stats;
        assert!(stats.cache_bytes <= options.cache_bytes, "{stats:?}");
        host.upload(&rig);
        rig.serve_all();
    }
    assert!(rig.frame().stats.evicted > 0);
}

#[test]
fn a_first_hole_waits_for_room_in_a_full_cache() {
    let (world, random) = (earth(), &mut fastrand::Rng::with_seed(1));
    let holed = world.with_stamps([Stamp::Hole { area: Area::disc([1.0, 0.0], 5.0, 0.0) }]).unwrap();
    let options = StreamOptions { cache_bytes: 300 * Tile::bytes(options().select.grid) as u64, ..options() };
    let views_at = |lon: f64| standing(&world, &Site::new(world.shape(), [lon, 0.0]), 0.0);
    let mut rig = Rig::settled(&world, options, &views_at(0.0));
    [-20.0, 20.0, 10.0, 1.0].into_iter().for_each(|lon| rig.settle(&views_at(lon)));
    assert!(rig.frame().stats.tiles > 290, "{:?}", rig.frame().stats);
    rig.streamer.set_world(holed.clone());
    for _ in 0..400 {
        let stats = rig.update(&views_at(1.0), FRAME_S).stats;
        assert!(stats.cache_bytes <= options.cache_bytes, "{stats:?}");
        assert!(!rig.frame().world.is(&holed) || stats.tiles + stats.pending < 290, "{stats:?}");
        rig.serve_some(0.6, random);
    }
    assert!(rig.frame().stats.is_settled && rig.frame().world.is(&holed));
}

#[test]
fn another_grid_in_mid_swap_starts_afresh_with_the_latest_stamps() {
    let world = earth();
    let site = Site::new(world.shape(), [0.0, 90.0]);
    let views = standing(&world, &site, 0.0);
    let (mut rig, edited) =
        (Rig::settled(&world, options(), &views), world.with_stamps([mound(site.place, 1.0)]).unwrap());
    rig.streamer.set_world(edited.clone());
    rig.update(&views, FRAME_S);
    let jobs = rig.take_jobs();
    rig.streamer.set_options(StreamOptions::default()).unwrap();
    assert!(!jobs.is_empty() && jobs.iter().all(|job| job.cancel.is_cancelled()));
    assert!(rig.update(&views, FRAME_S).world.is(&edited) && rig.frame().stats.tiles == 0);
}

#[test]
fn a_tile_that_a_stamp_comes_near_is_made_again_even_if_its_parent_is_not() {
    let world = generated(Shape::sphere(4000.0).unwrap(), Preset::Moonlike, 1);
    let (shape, random) = (world.shape(), &mut fastrand::Rng::with_seed(1));
    let views = [View { viewport_px: [320.0, 180.0], ..looking(DVec3::Z * 12e3, DVec3::NEG_Z) }];
    let mut rig = Rig::settled(&world, options(), &views);
    let drawn = Vec::from_iter(rig.frame().selection.patches.iter().map(|patch| patch.slot));
    let mut ids = Vec::from_iter(drawn.iter().map(|&slot| rig.streamer.tile(slot).unwrap().id));
    ids.retain(|id| id.level > 0);
    let (edited, id) = (0..100_000)
        .find_map(|_| {
            let edited = world.with_stamps([mound(shape.map_of_foot(&any_foot(shape, random)), 1.0)]).unwrap();
            let lone = |id: &&TileId| edited.stamps().touches(**id) && !edited.stamps().touches(id.parent().unwrap());
            Some((edited.clone(), *ids.iter().find(lone)?))
        })
        .unwrap();
    rig.made.clear();
    rig.streamer.set_world(edited);
    rig.update(&views, FRAME_S);
    rig.serve_all();
    assert!(rig.made.contains(&id));
}
