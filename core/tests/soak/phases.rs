//! The things that a player does, each for a few seconds.

use crate::cases::{any_foot, any_view, any_world, between, direction, log_between, looking, on_ground, pick};
use crate::faults::Faults;
use crate::player::{FRAME_S, Player, Run};
use crate::scenes::{Site, any_stamp};
use crate::strobing::StillSpell;
use facett::select::MAX_VIEWS;
use facett::tile::Tile;
use facett::{Grid, Lens, SelectOptions, Shape, StreamOptions, View, World};
use fastrand::Rng;

const SPEED_M_S: f64 = 10_000.0;

pub type Phase = (&'static str, fn(&mut Player, &mut Run));

pub const PHASES: [Phase; 7] = [
    ("flight", flight),
    ("teleports", teleports),
    ("lens sweep", lens_sweep),
    ("view changes", view_changes),
    ("world changes", world_changes),
    ("stamps", stamps),
    ("option changes", option_changes),
];

/// Small tiles and a small view, with room for only `slots` tiles.
pub fn options(slots: u64, tile_cells: u32) -> StreamOptions {
    let select = SelectOptions { grid: Grid::new(tile_cells).unwrap(), cell_px: 32.0, ..SelectOptions::default() };
    StreamOptions { select, cache_bytes: slots * Tile::bytes(select.grid) as u64, ..StreamOptions::default() }
}

fn near_the_ground(world: &World, random: &mut Rng) -> View {
    let foot = any_foot(world.shape(), random);
    let view = looking(on_ground(world, &foot, log_between(random, 2.0, 3000.0)), direction(random));
    View { viewport_px: [640.0, 360.0], ..view }
}

fn anywhere(world: &World, random: &mut Rng) -> View {
    if random.bool() { near_the_ground(world, random) } else { any_view(world, random) }
}

/// Now and then a frame takes no time, or far too long.
fn any_frame_s(random: &mut Rng) -> f64 {
    if random.u8(..32) == 0 { pick(random, &[0.0, 1.0 / 240.0, 0.1, 0.5]) } else { FRAME_S }
}

/// Runs frames for a while, and `change` before each.
fn changing(player: &mut Player, run: &mut Run, mut change: impl FnMut(&mut Player, &mut Run)) {
    for _ in 0..run.random.u32(60..300) {
        change(player, run);
        player.frame(any_frame_s(&mut run.random), run);
    }
}

/// Still under the faults, and then without them until the view is at rest; and then swaying by 2 cm.
pub fn hover(player: &mut Player, run: &mut Run) {
    (0..run.random.u64(20..240)).for_each(|frames| player.hold_still(frames, run));
    player.come_to_rest(run);
    for _ in 0..run.random.u32(30..200) {
        player.frame(any_frame_s(&mut run.random), run);
        assert!(player.is_at_rest(), "strobing: a view at rest is at work again: {:?}", player.streamer.frame().stats);
    }
    // At a body's centre, the least move brings the other half of it nearer.
    if run.random.u8(..4) == 0 && player.views[0].eye.length() > 1.0 {
        let (centre, reach) = (player.views[0].eye, direction(&mut run.random) * 0.02);
        player.spell = Some(StillSpell::swaying());
        for frame in 0..120 {
            player.views[0].eye = centre + reach * (0.2 * f64::from(frame)).sin();
            player.frame(FRAME_S, run);
        }
    }
    player.spell = None;
}

/// Level over the datum, through any hill, and back from the edge of a plane.
fn fly(shape: &Shape, view: &mut View, distance_m: f64) {
    let (foot, height_m) = shape.project(view.eye);
    let heading = view.forward.reject_from(foot.up).try_normalize().unwrap_or(foot.up.any_orthonormal_vector());
    let ahead = foot.point + heading * distance_m;
    let next = shape.project(ahead).0;
    let is_past_edge = shape.is_plane() && next.point.distance(ahead) > 1e-3;
    *view = View {
        eye: next.raised(height_m),
        forward: if is_past_edge { -heading } else { heading },
        up: foot.up,
        ..*view
    };
}

fn flight(player: &mut Player, run: &mut Run) {
    let shape = *player.streamer.world().shape();
    player.views = vec![near_the_ground(player.streamer.world(), &mut run.random)];
    for _ in 0..run.random.u32(200..900) {
        let dt_s = any_frame_s(&mut run.random);
        fly(&shape, &mut player.views[0], SPEED_M_S * dt_s);
        player.frame(dt_s, run);
    }
}

fn teleports(player: &mut Player, run: &mut Run) {
    let (frames_apart, mut last) = (pick(&mut run.random, &[2, 30, 100]), player.views[0]);
    changing(player, run, |player, Run { random, .. }| {
        if random.u32(..frames_apart) == 0 {
            let next = if random.u8(..4) == 0 { last } else { anywhere(player.streamer.world(), random) };
            last = std::mem::replace(&mut player.views[0], next);
        }
    });
}

/// Between 1 and 120 degrees, while the view turns.
fn lens_sweep(player: &mut Player, run: &mut Run) {
    let (mut angle, step) = (0.0_f64, log_between(&mut run.random, 0.01, 0.3));
    changing(player, run, |player, _| {
        angle += step;
        let view = &mut player.views[0];
        let turned = view.forward.normalize().rotate_axis(view.up.normalize(), 0.01);
        (view.forward, view.lens) =
            (turned, Lens::Perspective { vertical_fov_deg: 120f64.powf(0.5 + 0.5 * angle.cos()) });
    });
}

fn view_changes(player: &mut Player, run: &mut Run) {
    changing(player, run, |player, Run { random, .. }| {
        let (views, world) = (&mut player.views, player.streamer.world());
        let index = random.usize(..views.len());
        match random.u8(..) {
            0 => views.resize_with(MAX_VIEWS, || anywhere(world, random)),
            1..8 if views.len() < MAX_VIEWS => views.insert(index, anywhere(world, random)),
            8..16 if views.len() > 1 => drop(views.remove(index)),
            16..20 => views.truncate(2),
            20..26 => views[index].viewport_px = [(); 2].map(|()| log_between(random, 1.0, 4000.0)),
            26..30 => views[index].lens = Lens::Orthographic { height_m: log_between(random, 3.0, 1e7) },
            30..34 => random.shuffle(views),
            _ => {}
        }
    });
}

fn world_changes(player: &mut Player, run: &mut Run) {
    if !player.may_restart {
        return;
    }
    let mut changes = 0;
    changing(player, run, |player, run| {
        if changes == 0 || run.random.u8(..60) == 0 {
            let (world, file) = any_world(&mut run.random);
            player.views = vec![anywhere(&world, &mut run.random)];
            player.streamer.set_world(world);
            player.file = file;
            changes += 1;
        }
    });
    run.totals.worlds += changes;
}

/// Under the first eye as it creeps along, and large enough for the drawn ground to show them.
fn stamps(player: &mut Player, run: &mut Run) {
    let (shape, frames_apart) = (*player.streamer.world().shape(), pick(&mut run.random, &[1, 20, 60]));
    let creep_m = pick(&mut run.random, &[0.0, 0.0, 0.5]);
    changing(player, run, |player, Run { random, totals, .. }| {
        let (world, cell_m) = (player.streamer.world(), player.streamer.frame().selection.stats.finest_cell_m);
        if creep_m > 0.0 {
            fly(&shape, &mut player.views[0], creep_m * cell_m);
        }
        if random.u32(..frames_apart) == 0 {
            let site = Site::new(&shape, shape.map_of_foot(&shape.project(player.views[0].eye).0));
            let reach_m = (between(random, 1.0, 12.0) * cell_m).min(shape.radius_m() / 200.0).max(0.1);
            let stamp = (random.u8(..4) > 0).then(|| any_stamp(world, &site, reach_m, random));
            match world.edited([(random.u64(..6), stamp)]) {
                Ok(edited) => {
                    player.streamer.set_world(edited);
                    totals.edits += 1;
                }
                // A random stamp may be too large for the tip of a needle, or a road too short.
                Err(error) => {
                    let causes = ["the stamp's radius", "all at one place"];
                    assert!(causes.iter().any(|cause| error.to_string().contains(cause)), "{error}");
                }
            }
        }
    });
}

fn option_changes(player: &mut Player, run: &mut Run) {
    changing(player, run, |player, Run { random, .. }| {
        let mut changed = *player.streamer.options();
        match random.u8(..) {
            0..2 => changed.select.patch_budget = pick(random, &[24, 400, 600, 15_000, 15_000]),
            2..4 => changed.select.cell_px = pick(random, &[4.0, 16.0, 32.0, 64.0]),
            4 => changed.select.morph_start_ratio = pick(random, &[0.5, 0.66, 0.9]),
            5 => changed.fade_s = pick(random, &[0.0, 0.1, 0.5]),
            6 => changed.look_ahead_s = pick(random, &[0.0, 2.0, 5.0]),
            7 => changed.requests_per_frame = pick(random, &[4, 24, 200]),
            8 => changed.uploads_per_frame = pick(random, &[4, 24, 200]),
            9 => return player.replace_producer(random.fork()),
            10 => return player.set_faults(Faults::any(random)),
            11..13 if player.may_restart => changed = any_memory(random),
            _ => return,
        }
        player.streamer.set_options(changed).unwrap();
    });
}

pub const MOST_SLOTS: u64 = 1000;

/// Full depth on an Earth-size body takes the most.
pub fn any_memory(random: &mut Rng) -> StreamOptions {
    match random.u8(..12) {
        0..3 => options(MOST_SLOTS, 16),
        3 => options(250, 32),
        _ => options(pick(random, &[16, 50, 100, 200, 300, 400, 500, 700]), 16),
    }
}
