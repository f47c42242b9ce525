//! Enough detail and no more, whatever came before. A stalled tree passes every crack test.

use crate::cases::{
    EARTH_M, Worst, any_foot, direction, for_cases, for_seeds, generated, log_between, looking, on_ground, pick,
};
use crate::culling::ray_start;
use crate::mesh::{Mesh, patch_over};
use crate::rig::Rig;
use facett::tile::FULL_WEIGHT;
use facett::world::Preset;
use facett::{Context, Lens, Patch, Selection, Shape, StreamOptions, Streamer, View};

fn is_final(streamer: &Streamer, patch: &Patch) -> bool {
    let mut lineage = std::iter::successors(Some(patch.tile), |tile| tile.parent());
    lineage.any(|id| streamer.tile(streamer.residency().slot(id).unwrap()).unwrap().summary.is_final)
}

#[test]
fn the_finest_level_is_reached_underfoot() {
    for_cases(1000..1050, |case, random| {
        let (shape, foot) = (*case.world.shape(), any_foot(case.world.shape(), random));
        let deepest_level = case.world.deepest_level(case.options.select.grid);
        let lens = Lens::Perspective { vertical_fov_deg: log_between(random, 1.0, 120.0) };
        case.views = vec![View { eye: on_ground(&case.world, &foot, 2.0), lens, ..case.views[0] }];
        // The least budget that keeps every level, or a roomier one.
        let per_level = (pick(random, &[35.0, 35.0, 70.0]) * lumpiness(&case.world)) as u32;
        case.options.select.patch_budget = 6 + 3 * per_level * (u32::from(deepest_level) + 1);

        let mut rig = if random.bool() {
            Rig::new(&case.world, case.options)
        } else {
            Rig::fading(&case.world, case.options, &case.views)
        };
        rig.settle(&case.views);
        let patch = patch_over(&rig.streamer, &rig.streamer.all_patches(), &foot);
        let is_finest = patch.tile.level == deepest_level && patch.weights == [FULL_WEIGHT; 4];
        let parent_is_final = rig.streamer.tile(patch.parent_slot).unwrap().summary.is_final;
        let is_floor = parent_is_final || is_final(&rig.streamer, &patch) && patch.weights == [FULL_WEIGHT; 4];
        assert!(is_finest || is_floor, "{patch:?} is short of level {deepest_level} on {shape:?}");
    });
}

/// Ranges are measured in the size of a tile on the highest ground, so a level of a lumpy body takes
/// this many times the tiles. It is about 1 on a planet.
fn lumpiness(world: &facett::World) -> f64 {
    let root =
        |face| facett::tile::Tile::generate(world, Default::default(), facett::TileId::root(face), &Default::default());
    let high_m = world.shape().faces().map(|face| root(face).unwrap().summary.heights_m()[1]).fold(0.0, f32::max);
    (world.shape().root_size_m(1.5 * f64::from(high_m)) / world.shape().root_size_m(0.0)).powi(2)
}

/// The most pixels that a side of a cell in the picture spans, where there are finer cells to be had.
fn widest_cell_px(streamer: &Streamer, view: &View) -> f64 {
    let (shape, grid) = (streamer.frame().world.shape(), streamer.options().select.grid);
    let mut widest_px = 0.0_f64;
    for patch in
        streamer.frame().selection.patches.iter().filter(|patch| patch.is_visible && !is_final(streamer, patch))
    {
        let (mesh, cells) = (Mesh::of(streamer, patch), grid.patch_cells());
        let foot = |i, j| shape.foot_of_lattice(patch.address().lattice_point(i, j, cells));
        for (i, j) in [(0, 0), (cells - 1, 0), (0, cells - 1), (cells - 1, cells - 1), (cells / 2, cells / 2)] {
            let point = mesh.point(i, j);
            if ray_start(view, point).is_some_and(|start| foot(i, j).up.dot(start - point) > 0.0) {
                let side_m = [foot(i + 1, j), foot(i, j + 1)].map(|next| next.point.distance(foot(i, j).point));
                let distance_m = if let Lens::Perspective { .. } = view.lens { view.eye.distance(point) } else { 1.0 };
                widest_px = widest_px.max(side_m[0].max(side_m[1]) * view.focal_px() / distance_m);
            }
        }
    }
    widest_px
}

#[test]
fn a_cell_spans_at_most_16_pixels() {
    let mut cell = Worst::new("a cell's pixels", 16.5);
    for_cases(1100..1130, |case, _| {
        case.options.select.patch_budget = 7500;
        let rig = Rig::settled(&case.world, case.options, &case.views);
        for view in case.views.iter().filter(|_| !rig.frame().selection.stats.is_coarsened) {
            cell.note(widest_cell_px(&rig.streamer, view), view);
        }
    });
    cell.report();
}

#[test]
fn a_whole_disc_is_sharp_and_takes_few_tiles() {
    let mut sample = Worst::new("a shading sample's pixels on a whole disc", 3.1);
    let mut tiles = Worst::new("tiles for a disc", 400.0);
    let mut far_tiles = Worst::new("tiles for a disc under 80 pixels", 6.0);
    for_seeds(0..24, |random| {
        let radius_m = log_between(random, 2e5, EARTH_M);
        let world = generated(Shape::sphere(radius_m).unwrap(), Preset::Moonlike, random.u64(..));
        let (fov_deg, disc_px) =
            (pick(random, &[2.0, 30.0, 60.0, 60.0, 90.0]), pick(random, &[5.0, 79.0, 400.0, 900.0]));
        let away = direction(random);
        let mut view = View { lens: Lens::Perspective { vertical_fov_deg: fov_deg }, ..looking(away, -away) };
        view.eye *= radius_m * (2.0 * view.focal_px() / disc_px).hypot(1.0);
        let rig = Rig::settled(&world, StreamOptions::default(), &[view]);
        sample.note(widest_cell_px(&rig.streamer, &view) / 2.0, view);
        if disc_px < 80.0 { &mut far_tiles } else { &mut tiles }.note(rig.made.len() as f64, (disc_px, view));
    });
    [sample, tiles, far_tiles].into_iter().for_each(Worst::report);
}

/// Less its slots, and the count of visits, which takes in tiles that a budget then cuts.
fn answer(selection: &Selection) -> Selection {
    let mut answer = selection.clone();
    answer.patches.iter_mut().for_each(|patch| (patch.slot, patch.parent_slot) = (0, 0));
    answer.stats.visited = 0;
    answer
}

#[test]
fn a_selector_and_a_settled_streamer_agree_whatever_came_before() {
    let context = Context::new(Some(1)).unwrap();
    for_cases(1200..1220, |case, random| {
        let (earlier, options) = (case.flight(direction(random))(0.9), case.options.select);
        let fresh = answer(context.selector(&case.world).select(&case.views, &options).unwrap());

        let mut used = context.selector(&case.world);
        used.select(&earlier, &facett::SelectOptions { patch_budget: 3000, ..options }).unwrap();
        assert!(answer(used.select(&case.views, &options).unwrap()) == fresh, "a used selector differs");

        // A selector has no cache to run short of.
        let mut rig = Rig::fading(&case.world, StreamOptions { cache_bytes: 1 << 32, ..case.options }, &earlier);
        for _ in 0..20 {
            rig.serve_some(0.7, random);
            rig.update(&earlier, 0.05);
        }
        rig.settle(&case.views);
        let streamed = answer(&rig.frame().selection);
        assert!(streamed == fresh, "the streamer has {:?}, and the selector {:?}", streamed.stats, fresh.stats);
    });
}
