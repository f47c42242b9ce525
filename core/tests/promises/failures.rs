//! Bad input, broken producers and sudden ends.

use crate::cases::{earth, for_cases};
use crate::rig::{FRAME_S, Queue, Rig, some_tiles};
use crate::streaming::{options, standing};
use crate::watertight::{assert_covered_once, seams};
use facett::glam::DVec3;
use facett::produce::{Job, Producer};
use facett::tile::Tile;
use facett::{Context, Error, Lens, Streamer, View};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

fn assert_watertight(streamer: &Streamer) {
    let patches = streamer.all_patches();
    assert_covered_once(streamer, &patches);
    assert!(seams(streamer, &patches).max_gap_m < 1e-8);
}

#[test]
fn failing_tiles_give_an_error_and_coarser_ground_until_they_mend() {
    for_cases(1800..1815, |case, _| {
        let (mut rig, is_missing) = (Rig::new(&case.world, case.options), some_tiles(0.2));
        for _ in 0..40 {
            rig.update(&case.views, FRAME_S);
            rig.serve(|_| true, is_missing);
        }
        let stats = rig.update(&case.views, FRAME_S).stats;
        assert_eq!(rig.frame().error.is_some(), stats.starved > 0);
        assert_eq!(stats.is_settled, stats.starved == 0);
        assert_eq!(rig.update(&case.views, FRAME_S).stats.requested, stats.requested, "retried with no rest");
        assert_watertight(&rig.streamer);

        rig.settle(&case.views);
        assert_eq!(rig.frame().error, None);
        assert_eq!(
            rig.frame().selection.stats.patches,
            Rig::settled(&case.world, case.options, &case.views).frame().selection.stats.patches
        );
    });
}

#[test]
fn late_tiles_that_the_budget_leaves_out_do_not_unsettle_the_view() {
    let (world, mut options) = (earth(), options(1500));
    let views = [View { lens: Lens::Perspective { vertical_fov_deg: 10.0 }, ..standing(&world, [10.0, 20.0])[0] }];
    options.select.patch_budget = 900;
    let mut rig = Rig::settled(&world, options, &views);
    for patch_budget in [2400, 900] {
        options.select.patch_budget = patch_budget;
        rig.streamer.set_options(options).unwrap();
        rig.update(&views, FRAME_S);
    }
    let settled = rig.frame().clone();
    for job in rig.take_jobs() {
        let tile = Tile::generate(&world, job.grid, job.id, &Default::default());
        job.finish(tile);
    }
    let frame = rig.update(&views, FRAME_S);
    assert!(settled.stats.is_settled && !frame.arrived.is_empty());
    assert!(frame.stats.is_settled && frame.selection.patches == settled.selection.patches);
}

/// While broken, panics on every tile below level 3: in `submit`, or as a worker would.
struct Panicking {
    is_broken: AtomicBool,
    in_submit: bool,
}

impl Producer for Panicking {
    fn submit(&self, job: Job) {
        let work = move || {
            if job.id.level > 3 && self.is_broken.load(Ordering::Relaxed) {
                // Unwinds without printing.
                std::panic::resume_unwind(Box::new("broken"));
            }
            job.run();
        };
        if self.in_submit { work() } else { drop(catch_unwind(AssertUnwindSafe(work))) }
    }
}

#[test]
fn a_panicking_producer_gives_an_error_and_coarser_ground_until_it_mends() {
    let world = earth();
    let views = standing(&world, [10.0, 20.0]);
    for in_submit in [false, true] {
        let producer = Arc::new(Panicking { is_broken: true.into(), in_submit });
        let mut streamer = Streamer::new(world.clone(), producer.clone(), options(1500)).unwrap();
        for _ in 0..30 {
            streamer.update(&views, FRAME_S).unwrap();
        }
        assert!(matches!(streamer.frame().error, Some(Error::Internal(_))), "{:?}", streamer.frame().error);
        assert_eq!(streamer.frame().selection.stats.level, 3);
        assert_watertight(&streamer);

        producer.is_broken.store(false, Ordering::Relaxed);
        assert!((0..2000).any(|_| streamer.update(&views, FRAME_S).unwrap().stats.is_settled));
        assert!(streamer.frame().error.is_none() && streamer.frame().selection.stats.finest_cell_m <= 0.6);
    }
}

#[test]
fn bad_views_keep_the_last_good_frame() {
    let world = earth();
    let [good] = standing(&world, [10.0, 20.0]);
    let bad = [
        (vec![], "number of views"),
        (vec![good; 17], "number of views"),
        (vec![good, View { eye: DVec3::NAN, ..good }], "view 1: eye"),
        (vec![View { eye: DVec3::INFINITY, ..good }], "eye"),
        (vec![View { forward: DVec3::ZERO, ..good }], "forward"),
        (vec![View { forward: DVec3::NAN, ..good }], "forward"),
        (vec![View { up: good.forward, ..good }], "up"),
        (vec![View { up: DVec3::INFINITY, ..good }], "up"),
        (vec![View { lens: Lens::Perspective { vertical_fov_deg: 0.0 }, ..good }], "vertical_fov_deg"),
        (vec![View { lens: Lens::Orthographic { height_m: f64::NAN }, ..good }], "height_m"),
        (vec![View { viewport_px: [1600.0, 0.0], ..good }], "viewport_px"),
        (vec![View { lens_shift: [f64::NAN, 0.0], ..good }], "lens_shift"),
    ];
    let bad_steps = [f64::NAN, -1.0, f64::INFINITY].map(|dt_s| (vec![good], dt_s, "dt_s"));
    let (mut rig, mut undisturbed) = (Rig::new(&world, options(1500)), Rig::new(&world, options(1500)));
    for (views, dt_s, field) in bad.map(|(views, field)| (views, FRAME_S, field)).into_iter().chain(bad_steps) {
        let last = rig.update(&[good], FRAME_S).clone();
        assert!(last.selection == undisturbed.update(&[good], FRAME_S).selection, "before a bad {field}");
        rig.serve_all();
        undisturbed.serve_all();
        let message = rig.streamer.update(&views, dt_s).unwrap_err().to_string();
        assert!(message.contains(field), "{message}");
        assert!(rig.frame().selection == last.selection && rig.frame().stats == last.stats, "after a bad {field}");
    }
}

/// Counts the jobs that a pool would still have to finish before its threads could be joined.
struct Joining(Queue, Arc<AtomicUsize>);

impl Producer for Joining {
    fn submit(&self, job: Job) {
        self.0.submit(job);
    }
}

impl Drop for Joining {
    fn drop(&mut self) {
        self.1
            .store(self.0.0.lock().unwrap().iter().filter(|job| !job.cancel.is_cancelled()).count(), Ordering::Relaxed);
    }
}

#[test]
fn a_dropped_streamer_cancels_its_jobs_before_it_waits_for_workers() {
    let (world, live) = (earth(), Arc::new(AtomicUsize::new(usize::MAX)));
    let producer = Arc::new(Joining(Queue::default(), live.clone()));
    let mut streamer = Streamer::new(world.clone(), producer, options(100)).unwrap();
    assert_eq!(streamer.update(&standing(&world, [0.0, 0.0]), FRAME_S).unwrap().stats.pending, 6);
    drop(streamer);
    assert_eq!(live.load(Ordering::Relaxed), 0);
}

#[test]
fn dropping_everything_in_mid_stream_joins_the_threads() {
    thread_local!(static TOKEN: std::cell::OnceCell<Arc<()>> = const { std::cell::OnceCell::new() });
    let world = earth();
    let views = standing(&world, [10.0, 20.0]);
    for tiles in [0, 6, 60] {
        let (context, token) = (Context::new(Some(3)).unwrap(), Arc::new(()));
        // Each worker holds the token until its thread ends.
        context.pool().install(|| rayon::broadcast(|_| TOKEN.with(|held| held.set(token.clone()).unwrap())));
        let mut streamer = context.streamer(&world, Default::default()).unwrap();
        drop(context);
        while streamer.update(&views, FRAME_S).unwrap().stats.tiles < tiles {
            std::thread::yield_now();
        }
        assert!(Arc::strong_count(&token) == 4 && !streamer.frame().stats.is_settled);
        drop(streamer);
        assert_eq!(Arc::strong_count(&token), 1, "with {tiles} tiles in");
    }
}
