//! Two players go through every phase in laps, under faults and with little memory.
//!
//! `FACETT_SOAK_FRAMES` and `FACETT_SOAK_SEED` choose the run. A longer run starts as the shorter one does.

use crate::alone::alone;
use crate::faults::Faults;
use crate::heap;
use crate::phases::{MOST_SLOTS, PHASES, Phase, any_memory, hover, options};
use crate::player::{Player, Run, Totals};
use facett::world::{Description, Preset, ShapeDescription};
use facett::{Descent, View, World};
use fastrand::Rng;
use std::panic::{AssertUnwindSafe, catch_unwind};

const USUAL_FRAMES: u64 = 50_000;
const HOME_SLOTS: u64 = 400;
/// Lists and tables keep the most room that they ever needed. The first laps reach all but the slack.
const FIRST_LAPS: u32 = 4;
const HEAP_SLACK_BYTES: usize = 512 << 10;

struct Soak {
    seed: u64,
    run: Run,
    home: (World, View),
    /// The first stays on one world for the whole run.
    players: [Player; 2],
}

impl Soak {
    fn new(seed: u64) -> Self {
        let mut description = Description::of_preset(Preset::Earthlike);
        description.shape = Some(ShapeDescription { radius_m: Some(100_000.0), ..ShapeDescription::default() });
        let (world, mut random) = (World::new(description).unwrap(), Rng::with_seed(seed));
        let view = View { viewport_px: [640.0, 360.0], ..Descent::new(&world, [45.0, 35.0]).unwrap().view_from(2.0) };
        let player = |may_restart| Player::new(&world, options(HOME_SLOTS, 16), view, may_restart, random.fork());
        let players = [false, true].map(player);
        Self { seed, run: Run { random, totals: Totals::default(), peak_heap_bytes: 0 }, home: (world, view), players }
    }

    fn play(&mut self, player: usize, name: &str, phase: impl FnOnce(&mut Player, &mut Run)) {
        let player = &mut self.players[player];
        if catch_unwind(AssertUnwindSafe(|| phase(player, &mut self.run))).is_err() {
            eprintln!("{:?}\n{:?}\n{:?}", player.streamer.world().shape(), player.streamer.options(), player.views);
            self.fail(name);
        }
    }

    fn fail(&self, phase: &str) -> ! {
        let (seed, frame) = (self.seed, self.run.totals.frames);
        panic!(
            "seed {seed}, frame {frame}, {phase}: repeat this with `cargo xtask soak --seed {seed} --frames {frame}`"
        );
    }

    /// Each player does each phase, in any order. Half of the phases end in a hover, and the rest run into the next.
    fn lap(&mut self) {
        let mut turns: Vec<(usize, Phase)> = (0..2).flat_map(|player| PHASES.map(|phase| (player, phase))).collect();
        self.run.random.shuffle(&mut turns);
        self.players[1].streamer.set_options(any_memory(&mut self.run.random)).unwrap();
        // Most of a lap is then spent away from home.
        let first = turns.iter().find(|(player, (name, _))| *player == 1 && *name == "world changes").copied();
        for (player, (name, phase)) in first.into_iter().chain(turns) {
            self.players[player].set_faults(Faults::any(&mut self.run.random));
            self.play(player, name, phase);
            if self.run.random.bool() {
                self.play(player, &format!("hover after {name}"), hover);
            }
            self.players[player].views.truncate(3);
        }
    }

    /// The heap less the tiles, once both players are at rest where they began.
    fn heap_at_home(&mut self) -> usize {
        for index in 0..2 {
            let (world, view) = self.home.clone();
            self.play(index, "coming home", |player, run| {
                player.streamer.set_world(world);
                player.streamer.set_options(options(HOME_SLOTS, 16)).unwrap();
                player.views = vec![view];
                // Jobs of worlds that are gone may still be waiting.
                player.replace_producer(run.random.fork());
                player.come_to_rest(run);
                (player.file, player.spell) = (None, None);
                player.forget_seams();
            });
        }
        let tile_bytes: u64 = self.players.iter().map(|player| player.streamer.frame().stats.cache_bytes).sum();
        heap::live_bytes() - tile_bytes as usize
    }
}

#[test]
fn the_ground_stays_whole_steady_and_within_its_memory() {
    alone(|| {
        let number = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
        let frames = number("FACETT_SOAK_FRAMES").unwrap_or(USUAL_FRAMES);
        let mut soak = Soak::new(number("FACETT_SOAK_SEED").unwrap_or(1));
        let mut first_bytes = 0;
        for _ in 0..FIRST_LAPS {
            soak.lap();
            first_bytes = soak.heap_at_home();
        }
        // A cache, an edit's tiles beside it, and what the checks hold.
        let most_peak_bytes = first_bytes + 3 * options(HOME_SLOTS + MOST_SLOTS, 16).cache_bytes as usize;
        let (mut most_bytes, mut laps) = (first_bytes, FIRST_LAPS);
        while laps < 2 * FIRST_LAPS || soak.run.totals.frames < frames {
            soak.lap();
            let bytes = soak.heap_at_home();
            (most_bytes, laps) = (most_bytes.max(bytes), laps + 1);
            let peak_bytes = soak.run.peak_heap_bytes;
            if most_bytes > first_bytes + HEAP_SLACK_BYTES || peak_bytes > most_peak_bytes {
                eprintln!("the heap has grown from {first_bytes} bytes to {most_bytes}, and peaked at {peak_bytes}");
                soak.fail("coming home");
            }
            if laps % 10 == 0 {
                eprintln!("frame {} of {frames}: the heap less tiles is {bytes} bytes", soak.run.totals.frames);
            }
        }
        let Run { totals, peak_heap_bytes, .. } = &soak.run;
        println!("seed {}, {laps} laps: {totals:#?}", soak.seed);
        println!("heap less tiles: {first_bytes} bytes after {FIRST_LAPS} laps, at most {most_bytes} after any");
        println!("heap at its peak: {peak_heap_bytes} bytes");
        let Totals { answers, .. } = totals;
        let counts = [answers.late, answers.failed, answers.panicked, answers.lost, totals.coarsened_frames];
        assert!(
            !counts.contains(&0) && totals.evicted > 0 && totals.edits > 0 && totals.max_level_step == 1,
            "the run was too gentle"
        );
    });
}

#[test]
fn a_seed_repeats_its_run() {
    let [first, second] = [(); 2].map(|()| {
        let mut soak = Soak::new(7);
        for (name, phase) in PHASES.into_iter().rev().take(4) {
            soak.players[1].set_faults(Faults::any(&mut soak.run.random));
            soak.play(1, name, phase);
        }
        soak.run.totals
    });
    assert!(first == second && first.answers.made > 0, "{first:?}\n{second:?}");
}
