//! What a streamer asks for, keeps and tells its host.

use crate::atlas::Atlas;
use crate::cases::{Worst, any_foot, direction, earth, for_cases, for_seeds, generated, looking, on_ground, pick};
use crate::rig::{FRAME_S, Rig};
use facett::select::{Scene, Walk};
use facett::tile::Tile;
use facett::world::Preset;
use facett::{Descent, Grid, Lens, Shape, StreamOptions, TileId, View, World};
use fastrand::Rng;
use std::collections::HashSet;

/// Cheap tiles, and this many slots for them.
pub fn options(slots: u64) -> StreamOptions {
    let mut options = StreamOptions::default();
    (options.select.grid, options.select.cell_px) = (Grid::new(16).unwrap(), 32.0);
    StreamOptions { cache_bytes: slots * Tile::bytes(options.select.grid) as u64, ..options }
}

pub fn standing(world: &World, place: [f64; 2]) -> [View; 1] {
    [Descent::new(world, place).unwrap().view_from(2.0)]
}

/// The view at each frame of a straight flight that starts 100 m above the ground.
fn straight_flight(world: &World, speed_m_s: f64, random: &mut Rng) -> impl Fn(u32) -> [View; 1] + use<> {
    let foot = any_foot(world.shape(), random);
    let (start, heading) = (on_ground(world, &foot, 100.0), direction(random).cross(foot.up).normalize());
    move |frame| [View::new(start + heading * speed_m_s * FRAME_S * f64::from(frame), heading, foot.up)]
}

fn made_twice(rig: &Rig) -> Vec<TileId> {
    let mut seen = HashSet::new();
    rig.made.iter().copied().filter(|&id| !seen.insert(id)).collect()
}

/// Also holds each frame to its limits.
#[derive(Default)]
pub struct Host {
    atlas: Atlas,
    requested: u64,
}

impl Host {
    pub fn draw(&mut self, rig: &Rig) {
        let (frame, options) = (rig.frame(), rig.streamer.options());
        self.atlas.follow(&rig.streamer);
        let stats = frame.stats;
        let bytes = u64::from(stats.tiles + stats.pending) * Tile::bytes(options.select.grid) as u64;
        assert!(bytes <= options.cache_bytes && stats.cache_bytes <= bytes, "{stats:?}");
        assert!(frame.arrived.len() <= options.uploads_per_frame as usize);
        assert!(stats.requested - self.requested <= options.requests_per_frame.into());
        self.requested = stats.requested;
    }
}

#[test]
fn a_host_has_every_tile_within_its_limits_and_the_stream_settles() {
    for_cases(1700..1740, |case, random| {
        let slots = pick(random, &[16, 17, 95, 150, 400, 1000]);
        case.options.cache_bytes = slots * Tile::bytes(case.options.select.grid) as u64;
        case.options.requests_per_frame = pick(random, &[1, 5, 24, 200]);
        case.options.uploads_per_frame = pick(random, &[1, 5, 24, 200]);
        case.options.fade_s = pick(random, &[0.0, 0.5]);
        let (mut rig, mut host) = (Rig::new(&case.world, case.options), Host::default());
        let (flight, mut flown) = (case.flight(direction(random)), 0.0);
        for _ in 0..120 {
            flown += pick(random, &[0.0, 0.05, 0.05, 0.05, -0.05]);
            match random.u8(..100) {
                0 => rig.streamer.set_world(case.world.clone()),
                1 | 2 => flown = 50.0 - flown,
                3 => {
                    case.options.select.patch_budget = pick(random, &[24, 600, 3000]);
                    rig.streamer.set_options(case.options).unwrap();
                }
                _ => {}
            }
            rig.update(&flight(flown), pick(random, &[0.0, FRAME_S, FRAME_S, 0.2]));
            host.draw(&rig);
            rig.serve_some(0.6, random);
        }
        let views = flight(flown);
        let is_idle = (0..5000).any(|_| {
            rig.serve_all();
            let stats = rig.update(&views, FRAME_S).stats;
            host.draw(&rig);
            stats.is_settled && stats.pending == 0 && !stats.has_selected
        });
        assert!(is_idle, "never settled: {:?}", rig.frame().stats);
    });
}

#[test]
fn a_hover_makes_no_tile_twice_and_does_not_strobe() {
    let world = earth();
    for_seeds(0..8, |random| {
        let (foot, slots) = (any_foot(world.shape(), random), pick(random, &[100, 300, 700, 1000]));
        let view = looking(on_ground(&world, &foot, pick(random, &[2.0, 100.0])), direction(random));
        let mut rig = Rig::settled(&world, options(slots), &[view]);
        let level = rig.frame().selection.stats.level;
        for frame in 0..300 {
            let swayed = View { eye: view.eye + direction(random) * 0.05, ..view };
            let frame_level = rig.update(&[swayed], FRAME_S).selection.stats.level;
            assert!(frame_level == level, "level {frame_level} for {level} in frame {frame} with {slots} slots");
            rig.serve_all();
        }
        assert_eq!(made_twice(&rig), [], "with {slots} slots");
    });
}

#[test]
fn fast_flight_with_a_small_cache_makes_no_tile_twice() {
    let world = earth();
    for_seeds(0..10, |random| {
        let (flight, slots) = (straight_flight(&world, 2000.0, random), pick(random, &[400, 700, 1000, 1500]));
        let mut rig = Rig::settled(&world, options(slots), &flight(0));
        // A cold start under a budget fetches tiles that deeper ones then displace.
        rig.made.retain(|&id| rig.streamer.residency().slot(id).is_some());
        for frame in 1..400 {
            rig.update(&flight(frame), FRAME_S);
            rig.serve_some(0.5, random);
        }
        let twice = made_twice(&rig);
        assert!(twice.is_empty(), "{} of {} made twice with {slots} slots: {twice:?}", twice.len(), rig.made.len());
    });
}

#[test]
fn a_still_view_takes_the_slots_of_tiles_whose_promise_has_ended() {
    let world = earth();
    let [narrow, usual] = [1.0, 60.0].map(|vertical_fov_deg| Lens::Perspective { vertical_fov_deg });
    let jump_and_settle = |random: &mut Rng| {
        let fade_s = pick(random, &[0.0, 0.5]);
        let mut rig = Rig::new(&world, StreamOptions { fade_s, ..options(pick(random, &[100, 200, 400, 700])) });
        let [mut view] = standing(&world, [0.0, 0.0]);
        for _ in 0..random.u32(1..4) {
            let lens = pick(random, &[narrow, usual, Lens::Orthographic { height_m: 60.0 }]);
            let foot = any_foot(world.shape(), random);
            if !random.bool() {
                view = looking(on_ground(&world, &foot, pick(random, &[2.0, 1000.0])), direction(random));
            }
            view.lens = lens;
            for _ in 0..random.u32(1..40) {
                rig.update(&[view], FRAME_S);
                rig.serve_all();
            }
        }
        rig.settle(&[view]);
    };
    // With these, the cache fills while every tile that could go is promised or has children. That is rare.
    for seed in [1104, 2766, 3406, 3466] {
        for_seeds(seed..seed + 1, jump_and_settle);
    }
}

#[test]
fn looking_ahead_fetches_tiles_before_they_are_wanted() {
    // Level ground keeps the flight's height, and so its appetite, the same all the way.
    let mut plain = earth().description().clone();
    plain.relief = Some(0.001);
    let world = World::new(plain).unwrap();
    let mut share = Worst::new("starvation with look-ahead, as a share of that without", 0.25);
    for_seeds(0..2, |random| {
        // Slow enough that the limit on requests leaves some over for looking ahead.
        let flight = straight_flight(&world, 400.0, random);
        let [blind, sighted] = [0.0, 2.0].map(|look_ahead_s| {
            let mut rig = Rig::settled(&world, StreamOptions { look_ahead_s, ..options(5000) }, &flight(0));
            let starved = (1..360).map(|frame| {
                rig.serve_some(0.3, random);
                rig.update(&flight(frame), FRAME_S).stats.starved * u32::from(frame > 180)
            });
            f64::from(starved.sum::<u32>())
        });
        share.note(sighted / blind, (sighted, blind));
    });
    share.report();
}

#[test]
fn looking_ahead_takes_a_third_of_a_frame() {
    let world = earth();
    let [view] = standing(&world, [10.0, 20.0]);
    let options = StreamOptions { look_ahead_s: 60.0, ..options(5000) };
    let (mut rig, mut most) = (Rig::settled(&world, options, &[view]), 0);
    for frame in 1..40 {
        let eye = view.eye + (view.forward + view.up).normalize() * 0.1 * f64::from(frame);
        let (starved, before) = (rig.frame().stats.starved, rig.frame().stats.requested);
        let frame = rig.update(&[View { eye, ..view }], FRAME_S);
        if starved + frame.stats.starved == 0 {
            most = most.max(frame.arrived.len()).max((frame.stats.requested - before) as usize);
        }
        rig.serve_all();
    }
    assert_eq!(most, 8);
}

#[test]
fn requests_go_in_view_first_and_coarsest_first() {
    let world = earth();
    let (views, options) = (standing(&world, [10.0, 20.0]), options(5000));
    let (mut rig, mut walk, mut passed_over) = (Rig::new(&world, options), Walk::default(), 0);
    while !rig.update(&views, FRAME_S).stats.is_settled {
        let (jobs, residency) = (rig.take_jobs(), rig.streamer.residency());
        let scene =
            Scene::new(residency, &views, &options.select, world.deepest_level(options.select.grid), usize::MAX);
        walk.for_loading(residency, &scene);
        let urgency = |id: TileId| {
            let request = walk.requests().iter().find(|request| request.id == id).unwrap();
            (!request.in_view, request.rank)
        };
        let unsent = walk.requests().iter().filter(|request| jobs.iter().all(|job| job.id != request.id));
        let most_urgent_unsent = unsent.map(|request| urgency(request.id)).reduce(|a, b| if b < a { b } else { a });
        assert!(jobs.iter().map(|job| urgency(job.id)).chain(most_urgent_unsent).is_sorted());
        passed_over += usize::from(most_urgent_unsent.is_some());
        for job in jobs {
            assert!(job.id.parent().is_none_or(|parent| rig.streamer.residency().slot(parent).is_some()));
            job.run();
        }
    }
    assert!(passed_over > 10);
}

#[test]
fn the_picture_is_sharp_before_the_ground_behind_has_loaded() {
    let world = earth();
    let views = standing(&world, [10.0, 20.0]);
    let mut rig = Rig::new(&world, StreamOptions::default());
    let mut history = Vec::new();
    while !rig.update(&views, FRAME_S).stats.is_settled {
        let visible = rig.frame().selection.patches.iter().filter(|patch| patch.is_visible);
        history.push(visible.map(|patch| patch.id()).collect::<HashSet<_>>());
        rig.serve_all();
    }
    assert!(!history[1].is_empty(), "the roots are not drawn");
    let sharp = history.iter().position(|visible| Some(visible) == history.last()).unwrap();
    assert!(sharp + 5 < history.len() && sharp < 60, "sharp after {sharp} of {} frames", history.len());
}

#[test]
fn a_still_eye_holds_its_selection() {
    let world = earth();
    let [view] = standing(&world, [10.0, 20.0]);
    let mut rig = Rig::settled(&world, options(5000), &[view]);
    let (selection, requested) = (rig.frame().selection.clone(), rig.frame().stats.requested);
    let crept = |distance_m: f64| [View { eye: view.eye + view.forward * distance_m, ..view }];
    for millimetres in 0..5 {
        let frame = rig.update(&crept(0.001 * f64::from(millimetres)), FRAME_S);
        assert!(!frame.stats.has_selected && frame.selection == selection && frame.stats.requested == requested);
    }
    assert!(!rig.streamer.is_idle(), "the eye has not stopped");
    for _ in 0..15 {
        rig.update(&crept(0.004), FRAME_S);
    }
    assert!(rig.streamer.is_idle());
    assert!(rig.update(&crept(0.006), FRAME_S).stats.has_selected, "small steps add up");
    let zoomed = View { lens: Lens::Perspective { vertical_fov_deg: 59.0 }, ..crept(0.006)[0] };
    assert!(rig.update(&[zoomed], FRAME_S).stats.has_selected);
    assert!(rig.update(&[View { forward: -view.forward, ..zoomed }], FRAME_S).stats.has_selected);
}

#[test]
fn a_teleport_cancels_old_jobs_and_skips_the_fades() {
    let world = earth();
    let (here, there) = (standing(&world, [10.0, 20.0]), standing(&world, [-170.0, -20.0]));
    let mut rig = Rig::fading(&world, options(1500), &here);
    for _ in 0..20 {
        rig.serve_all();
        rig.update(&here, FRAME_S);
    }
    let old: Vec<_> = rig.take_jobs().into_iter().filter(|job| job.id.level > 3).collect();
    assert!(!old.is_empty() && old.iter().all(|job| !job.cancel.is_cancelled()));
    rig.update(&there, FRAME_S);
    assert!(old.iter().all(|job| job.cancel.is_cancelled()));
    drop(old);

    while rig.update(&there, FRAME_S).stats.starved > 0 {
        rig.serve_all();
    }
    assert!(rig.frame().stats.is_settled, "tiles are fading in");
    assert_eq!(rig.frame().selection.stats.level, world.deepest_level(options(16).select.grid));
}

#[test]
fn a_world_change_cancels_jobs_and_drops_late_results() {
    let (old, new) = (earth(), generated(Shape::WGS84, Preset::Moonlike, 2));
    let (views, options) = ([Descent::new(&old, [10.0, 20.0]).unwrap().view_from(3e5)], options(1500));
    let (mut rig, mut host) = (Rig::new(&old, options), Host::default());
    let generate = |world: &World, id| Tile::generate(world, options.select.grid, id, &Default::default()).unwrap();
    // First with the roots in flight, which the new world wants too, and then with tiles resident.
    for frames in [1, 4] {
        rig.streamer.set_world(old.clone());
        for _ in 0..frames {
            rig.serve_all();
            rig.update(&views, FRAME_S);
            host.draw(&rig);
        }
        let late = rig.take_jobs();
        rig.streamer.set_world(new.clone());
        assert!(!late.is_empty() && late.iter().all(|job| job.cancel.is_cancelled()));
        assert!(rig.update(&views, FRAME_S).selection.patches.is_empty() && rig.frame().world.is(&new));
        host.draw(&rig);
        for job in late {
            let tile = generate(&old, job.id);
            job.finish(Ok(tile));
        }
        while !rig.update(&views, FRAME_S).stats.is_settled {
            host.draw(&rig);
            rig.serve_all();
        }
        host.draw(&rig);
        for tile in rig.streamer.residency().slots().filter_map(|slot| rig.streamer.tile(slot)) {
            assert!(*tile == generate(&new, tile.id), "{:?} is of the old world", tile.id);
        }
    }
}
