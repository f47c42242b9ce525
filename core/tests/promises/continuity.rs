//! The surface never jumps: not when the patch set changes, nor when tiles come and go.

use crate::cases::{Case, Worst, between, direction, for_cases, pick};
use crate::mesh::{Mesh, distance};
use crate::rig::Rig;
use facett::glam::DVec3;
use facett::select::{Residency, Scene, Walk};
use facett::tile::{PatchMesh, Tile};
use facett::{Cancel, Lens, Patch, SelectOptions, Selection, TileId, View};
use rustc_hash::{FxHashMap, FxHashSet};

const JUMP_PX: f64 = 0.01;

type Tiles = FxHashMap<TileId, Tile>;

/// How far the surface moves on screen from one set of patches to another.
fn movement_px(case: &Case, tiles: &Tiles, views: &[View], sets: [&[Patch]; 2]) -> f64 {
    let mesh = |patch: &Patch| {
        let (tile, parent) = (&tiles[&patch.tile], &tiles[&patch.tile.parent().unwrap_or(patch.tile)]);
        Mesh::new(
            &PatchMesh { shape: case.world.shape(), tile, parent, quadrant: patch.quadrant.into() },
            patch.weights,
        )
    };
    // Capped at 16 px a cell, since a budget or an eye in the ground can make a cell any size.
    let pixels = |patch: &Patch, point: DVec3, moved_m: f64| {
        let of_view = |view: &View| match view.lens {
            Lens::Perspective { .. } => view.focal_px() / view.eye.distance(point),
            Lens::Orthographic { .. } => view.focal_px(),
        };
        let cell_m = case.world.shape().cell_m(patch.tile.level, case.options.select.grid.tile_cells());
        moved_m * views.iter().map(of_view).fold(0.0, f64::max).min(16.0 / cell_m)
    };
    let mut worst_px = 0.0_f64;
    for [these, those] in [sets, [sets[1], sets[0]]] {
        let those: FxHashMap<_, _> = those.iter().map(|patch| (patch.address(), patch)).collect();
        for patch in these {
            let mut lineage = std::iter::successors(Some(patch.address()), |address| address.parent());
            let Some(&other) = lineage.find_map(|address| those.get(&address)) else { continue };
            let depth = patch.tile.level - other.tile.level;
            if depth == 0 && patch.weights == other.weights {
                continue;
            }
            let (fine, coarse, address) = (mesh(patch), mesh(other), patch.address());
            let cells = fine.cells;
            for (k, &point) in fine.points.iter().enumerate() {
                let near = |index: u32, within: usize| {
                    let cell = ((index as usize & ((1 << depth) - 1)) * cells + within) >> depth;
                    cell.saturating_sub(1)..(cell + 2).min(cells)
                };
                let (columns, rows) = (near(address.x, k % (cells + 1)), near(address.y, k / (cells + 1)));
                let under =
                    rows.flat_map(|j| columns.clone().map(move |i| (i, j))).flat_map(|(i, j)| coarse.cell(i, j));
                let moved_m = match depth {
                    0 => point.distance(coarse.points[k]),
                    _ => under.map(|triangle| distance(triangle, point)).fold(f64::INFINITY, f64::min),
                };
                worst_px = worst_px.max(pixels(patch, point, moved_m));
            }
        }
    }
    worst_px
}

/// Selection with a clock that can run backwards, which a streamer's cannot.
struct Timeline<'a, F> {
    case: &'a Case,
    flight: F,
    residency: Residency,
    drawing: Walk,
    now_s: f64,
}

impl<F: Fn(f64) -> Vec<View>> Timeline<'_, F> {
    fn scene(&self) -> Scene {
        let options = SelectOptions { shadow_distance_m: f64::INFINITY, ..self.case.options.select };
        let deepest_level = self.case.world.deepest_level(options.grid);
        Scene::new(&self.residency, &(self.flight)(self.now_s), &options, deepest_level, usize::MAX)
    }

    fn patches_at(&mut self, time_s: f64) -> Vec<Patch> {
        self.residency.age_by((time_s - self.now_s) * 8.0);
        self.now_s = time_s;
        let (scene, mut selection) = (self.scene(), Selection::default());
        self.drawing.for_drawing(&self.residency, &scene);
        selection.fill(&self.residency, &scene, &self.drawing);
        selection.patches
    }

    /// The patches just before and just after one change between now and `end_s`.
    fn bisect(&mut self, mut end_s: f64) -> Option<[Vec<Patch>; 2]> {
        let is_same = |a: &[Patch], b: &[Patch]| a.iter().map(Patch::id).eq(b.iter().map(Patch::id));
        let mut start_s = self.now_s;
        let (mut before, mut after) = (self.patches_at(start_s), self.patches_at(end_s));
        if is_same(&before, &after) {
            return None;
        }
        while end_s - start_s > 16e-9 {
            let middle_s = (start_s + end_s) / 2.0;
            match self.patches_at(middle_s) {
                middle if is_same(&before, &middle) => (start_s, before) = (middle_s, middle),
                middle => (end_s, after) = (middle_s, middle),
            }
        }
        Some([before, after])
    }
}

#[test]
fn the_surface_does_not_jump_when_the_patch_set_changes() {
    let mut jump = Worst::new("the jump in pixels at a change", JUMP_PX);
    for_cases(600..630, |case, random| {
        let (case, grid) = (&*case, case.options.select.grid);
        let (flight, residency) = (case.flight(direction(random) * 0.4), Residency::new(*case.world.shape(), grid));
        let mut timeline = Timeline { case, flight, residency, drawing: Walk::default(), now_s: 0.0 };
        let (mut tiles, mut loading) = (Tiles::default(), Walk::default());
        for step in 1..=50 {
            // The first half fills the tree at once, so that the second fades and evicts at every level.
            let (end_s, is_filling) = (f64::from(step) * 0.1, step <= 20);
            let before = timeline.patches_at(timeline.now_s);
            loading.for_loading(&timeline.residency, &timeline.scene());
            let kept: FxHashSet<_> = loading.kept().iter().chain(timeline.drawing.kept()).collect();
            for slot in timeline.residency.slots().filter(|slot| !kept.contains(slot)).collect::<Vec<_>>() {
                timeline.residency.remove(slot);
            }
            for id in loading.requests().iter().map(|request| request.id) {
                if id.level == 0 || random.f64() < if is_filling { 0.95 } else { 0.4 } {
                    let generate = || Tile::generate(&case.world, grid, id, &Cancel::default()).unwrap();
                    let summary = tiles.entry(id).or_insert_with(generate).summary;
                    timeline.residency.insert(id, summary, if is_filling { 60.0 } else { 0.0 }).unwrap();
                }
            }
            if !is_filling {
                let (after, views) = (timeline.patches_at(timeline.now_s), (timeline.flight)(timeline.now_s));
                jump.note(movement_px(case, &tiles, &views, [&before, &after]), ("arrivals", step));
                if let Some([before, after]) = timeline.bisect(end_s) {
                    jump.note(movement_px(case, &tiles, &views, [&before, &after]), ("flight", step));
                }
            }
            timeline.patches_at(end_s);
        }
    });
    jump.report();
}

#[test]
fn arrivals_evictions_and_the_end_of_a_hold_move_nothing() {
    let mut jump = Worst::new("the jump in pixels in no time", JUMP_PX);
    for_cases(700..730, |case, random| {
        case.options.cache_bytes = pick(random, &[200, 600, 5000]) * Tile::bytes(case.options.select.grid) as u64;
        let (flight, mut tiles) = (case.flight(direction(random)), Tiles::default());
        let mut rig = Rig::fading(&case.world, case.options, &case.views);
        let mut look = |rig: &mut Rig, views: &[View], dt_s: f64| {
            for (slot, id) in rig.update(views, dt_s).arrived.clone() {
                tiles.insert(id, rig.streamer.tile(slot).unwrap().clone());
            }
            rig.streamer.all_patches()
        };
        let mut pairs = Vec::new();
        for frame in 0..70 {
            let views = flight(0.02 * f64::from(frame.min(35)));
            look(&mut rig, &views, 0.0);
            let before = look(&mut rig, &views, between(random, 0.0, 0.3));
            rig.serve_some(0.8, random);
            // A longer `forward` is the same picture, and ends a hold.
            let same: Vec<_> = views.iter().map(|view| View { forward: view.forward * 2.0, ..*view }).collect();
            pairs.push((before, look(&mut rig, &same, 0.0), views));
        }
        for (frame, (before, after, views)) in pairs.iter().enumerate() {
            jump.note(movement_px(case, &tiles, views, [before, after]), frame);
        }
    });
    jump.report();
}
