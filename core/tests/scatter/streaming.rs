//! The per-frame loop.

use crate::rig::{CUBE_CORNER, Host, by_id, context, everywhere, eye, moon, near, scatter, world};
use facett::field::stamps::{Area, Stamp};
use facett::files::{Files, HeightSource, HeightWindow};
use facett::glam::DVec3;
use facett::props::scatter::{Object, Rule, Scatter, ScatterOptions};
use facett::{Context, Opener, World, query};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

fn rocks(world: &World) -> Scatter {
    let rules = Rule::rocks(world).into_iter().map(|rule| Rule { range_m: Some(rule.seen_from_m() / 4.0), ..rule });
    Scatter::new(world, rules).unwrap()
}

fn settled(scatter: &Scatter, eye: DVec3) -> Host {
    let mut host = Host::new(scatter, context(), ScatterOptions::default());
    host.settle(&[eye]);
    host
}

/// What an eye should see, with no scatterer.
fn in_range(scatter: &Scatter, eye: DVec3, range_scale: f64) -> Vec<Object> {
    let place = query::place_of(scatter.world(), eye).unwrap().0;
    let of_rule = scatter.rules().enumerate().flat_map(|(index, rule)| {
        let range_m = range_scale * rule.seen_from_m();
        let all = near(&crate::rig::scatter(scatter.world(), rule.clone()), place, 1.5 * range_m).into_iter();
        all.filter(move |one| one.position.distance(eye) < f64::from(one.size_m) * (range_m / rule.size_m[1]))
            .map(move |object| Object { rule: index as u16, ..object })
    });
    by_id(of_rule)
}

#[test]
fn an_eye_sees_the_same_from_any_approach_and_larger_things_from_farther() {
    let worlds = ["preset = 'moonlike'", "preset = 'asteroid'", "preset = 'marslike'\nshape.size_m = [900, 300]"];
    for (world, threads) in worlds.map(world).iter().zip([1, 3, 2]) {
        let (rocks, end) = (rocks(world), eye(world, CUBE_CORNER, 0.0, 2.0));
        let expected = in_range(&rocks, end, 1.0);
        assert!(expected.len() > 200);
        for (east_m, above_m) in [(400.0, 0.0), (-400.0, 0.0), (0.0, 30_000.0)] {
            let mut host = Host::new(&rocks, &Context::new(Some(threads)).unwrap(), ScatterOptions::default());
            for share in (0..12).map(|step| 0.5_f64.powi(step)) {
                let eyes = [eye(world, CUBE_CORNER, east_m * share, 2.0 + above_m * share)];
                if share == 1.0 { host.settle(&eyes) } else { (0..3).for_each(|_| _ = host.step(&eyes)) }
            }
            host.settle(&[end]);
            assert!(host.seen(end) == expected, "from {east_m} m east and {above_m} m up on {world:?}");
        }
    }
}

#[test]
fn what_is_drawn_holds_all_that_shows_at_every_step_of_a_walk() {
    let (moon, mut appeared) = (moon(), 0);
    let things = scatter(&moon, Rule { size_m: [0.5, 2.0], ..everywhere("things", 3.0) });
    let mut host = settled(&things, eye(&moon, CUBE_CORNER, 0.0, 2.0));
    for eye in (1..150).map(|step| eye(&moon, CUBE_CORNER, f64::from(step), 2.0)) {
        let frame = host.step(&[eye]);
        for (handle, shown) in frame.shown() {
            let objects = &shown.region.objects;
            let hidden = if frame.arrived.contains(&handle) { objects } else { &objects[shown.count..] };
            assert!(hidden.iter().all(|object| frame.opacity(shown, object, eye) == 0.0));
            assert!(objects.iter().all(|object| object.position.distance(eye) >= shown.distance_m));
            assert!(objects.is_sorted_by(|a, b| a.size_m >= b.size_m));
        }
        appeared += frame.arrived.len();
        host.settle(&[eye]);
    }
    assert!(host.arrivals > appeared && host.departures > 0);
}

#[test]
fn a_still_eye_changes_nothing_and_one_in_orbit_holds_nothing() {
    let (moon, context) = (moon(), Context::new(Some(1)).unwrap());
    let (mut host, low) =
        (Host::new(&rocks(&moon), &context, ScatterOptions::default()), eye(&moon, CUBE_CORNER, 0.0, 2.0));
    host.settle(&[low]);
    let pause = context.pause_workers();
    for _ in 0..100 {
        let frame = host.step(&[low]);
        assert!(frame.stats.is_settled && frame.left.len() + frame.arrived.len() + frame.changed.len() == 0);
    }
    // Stalled workers hold no frame up.
    assert!((0..2000).all(|step| !host.step(&[low + 300.0 + f64::from(step)]).stats.is_settled));
    drop(pause);
    for eyes in [&[eye(&moon, CUBE_CORNER, 0.0, 50_000.0)][..], &[DVec3::ZERO], &[DVec3::splat(1e17)], &[]] {
        host.settle(eyes);
        assert!(host.held.is_empty());
    }
    assert!(host.scatterer.update(&[DVec3::NAN], 0.1).is_err() && host.scatterer.update(&[low], -1.0).is_err());
}

#[test]
fn lower_quality_shows_a_prefix_of_each_region() {
    let (moon, rule) = (moon(), Rule { footprint: 1.0, ..everywhere("things", 3.0) });
    let (things, eye) = (scatter(&moon, rule), eye(&moon, CUBE_CORNER, 0.0, 2.0));
    let mut host = settled(&things, eye);
    let whole = host.held.clone();
    host.scatterer.set_options(ScatterOptions { density: 0.3, ..ScatterOptions::default() }).unwrap();
    host.settle(&[eye]);
    for (handle, (region, _)) in &host.held {
        assert!(
            whole[handle].0.objects.starts_with(&region.objects)
                && region.objects.len() < whole[handle].0.objects.len()
        );
    }
    host.scatterer.set_options(ScatterOptions { range_scale: 0.5, ..ScatterOptions::default() }).unwrap();
    host.settle(&[eye]);
    assert_eq!(host.seen(eye), in_range(&things, eye, 0.5));
}

#[test]
fn a_budget_shrinks_the_ranges_and_several_eyes_share_it() {
    let (moon, rule) = (moon(), Rule { range_m: Some(3000.0), ..everywhere("things", 3.0) });
    let (things, eyes) = (scatter(&moon, rule), [0.0, 5000.0].map(|east_m| eye(&moon, CUBE_CORNER, east_m, 2.0)));
    let mut host = Host::new(&things, context(), ScatterOptions { max_objects: 60_000, ..ScatterOptions::default() });
    host.settle(&eyes);
    let stats = host.scatterer.frame().stats;
    assert!(stats.is_limited && stats.objects > 30_000 && stats.pending == 0, "{stats:?}");
    assert!(eyes.iter().all(|&eye| host.seen(eye) == in_range(&things, eye, stats.range_scale)));
}

#[test]
fn an_edit_replaces_only_the_regions_that_it_touches_with_no_gap_or_fade() {
    let (moon, rule) = (moon(), Rule { range_m: Some(300.0), ..everywhere("things", 3.0) });
    let (things, eye) = (scatter(&moon, rule), eye(&moon, [3.0, 4.0], 0.0, 2.0));
    let mut host = settled(&things, eye);
    let felled = moon.with_removed([(host.seen(eye)[7].id, true)]).unwrap();
    let levelled =
        felled.with_stamps([Stamp::Flatten { area: Area::disc([3.0, 4.0], 10.0, 2.0), height_m: 0.0 }]).unwrap();
    for (world, most) in [(felled, 1), (levelled, 6), (moon.clone(), 7)] {
        let (things, start_s) = (things.with_world(&world).unwrap(), host.scatterer.frame().clock_s);
        (host.arrivals, host.departures) = (0, 0);
        host.scatterer.set_scatter(things.clone());
        host.settle(&[eye]);
        assert!((1..=most).contains(&host.arrivals) && host.departures == 0, "{} arrived", host.arrivals);
        assert!(host.scatterer.frame().shown().all(|(_, shown)| shown.arrived_s < start_s));
        assert_eq!(host.seen(eye), in_range(&things, eye, 1.0));
    }
}

#[test]
fn other_rules_or_another_world_leave_nothing_stale() {
    let (moon, other) = (moon(), world("preset = 'moonlike'\nseed = 5"));
    let [fine, coarse] = [everywhere("fine", 3.0), everywhere("coarse", 20.0)];
    let mut host =
        settled(&Scatter::new(&moon, [fine.clone(), coarse.clone()]).unwrap(), eye(&moon, CUBE_CORNER, 0.0, 2.0));
    for (world, rules) in [
        (&moon, vec![Rule { size_m: [1.0, 3.0], ..fine.clone() }, Rule { spacing_m: 50.0, ..coarse.clone() }]),
        (&moon, vec![coarse.clone(), fine.clone()]),
        (&other, vec![coarse.clone(), fine.clone()]),
        (&other, vec![coarse]),
    ] {
        let (scatter, eye) = (Scatter::new(world, rules).unwrap(), eye(world, CUBE_CORNER, 0.0, 2.0));
        // Work on the first of these is in flight when the second comes.
        host.scatterer.set_scatter(crate::rig::scatter(&moon, fine.clone()));
        (0..3).for_each(|_| _ = host.step(&[eye]));
        host.scatterer.set_scatter(scatter.clone());
        host.settle(&[eye]);
        assert_eq!(host.seen(eye), in_range(&scatter, eye, 1.0));
    }
}

/// Level ground, of which the east half cannot be read until it mends.
struct Damaged(AtomicBool);

impl HeightSource for Damaged {
    fn size_px(&self) -> [u32; 2] {
        [2048; 2]
    }

    fn levels(&self) -> u32 {
        8
    }

    fn read(&self, window: HeightWindow, heights_m: &mut [f32]) -> std::io::Result<()> {
        heights_m.fill(10.0);
        let is_east = 2 * (window.first_px[0] + window.size_px[0]) > window.level_size_px[0];
        if is_east && self.0.load(Ordering::Relaxed) { Err(std::io::Error::other("scratched")) } else { Ok(()) }
    }
}

#[test]
fn unreadable_ground_is_reported_and_fills_in_once_it_mends() {
    let source = Arc::new(Damaged(true.into()));
    let files = Files::default().with_heights("damaged", source.clone());
    let world = Opener { files, ..Opener::default() }.open("host://damaged", |_| {}).unwrap();
    let (things, eye) = (scatter(&world, everywhere("things", 10.0)), DVec3::new(-20.0, 0.0, 12.0));
    assert!(things.objects_near([0.0; 2], 100.0, Default::default(), context().pool()).is_err());
    let (mut host, mut error) = (Host::new(&things, context(), ScatterOptions::default()), None);
    while error.is_none() || host.held.is_empty() {
        let frame = host.step(&[eye]);
        assert!(!frame.stats.is_settled);
        error = error.or(frame.error.clone());
        std::thread::yield_now();
    }
    assert!(error.unwrap().to_string().contains("scratched"));
    assert!(host.held.values().all(|(region, _)| region.centre.x < 0.0));
    source.0.store(false, Ordering::Relaxed);
    host.settle(&[eye]);
    assert_eq!(host.seen(eye), in_range(&things, eye, 1.0));
}
