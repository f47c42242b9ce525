//! The water's sheet is as closed as the ground, and shows only where a patch says that it may.

use crate::cases::{Case, Worst, any_foot, direction, for_seeds, looking, pick};
use crate::rig::ragged_frames;
use crate::watertight::{assert_buffers_are_closed, vertices};
use facett::glam::Vec3;
use facett::tile::{Sheet, Vertex};
use facett::world::{Description, Preset};
use facett::{Grid, StreamOptions, Streamer, World, query};

/// Ragged frames over the deep sea, a river's mouth, a lake, and the summit far above any water.
fn for_wet_frames(mut check: impl FnMut(&Streamer)) {
    let earth = World::new(Description::of_preset(Preset::Earthlike)).unwrap();
    let (shape, places) = (earth.shape(), query::places(&earth).unwrap());
    let places = [places.largest_river_mouth.unwrap().place, places.largest_lake.unwrap().place, places.summit.place];
    let mut options = StreamOptions { requests_per_frame: 512, uploads_per_frame: 512, ..StreamOptions::default() };
    (options.select.grid, options.select.patch_budget) = (Grid::new(16).unwrap(), 1500);
    for_seeds(0..2, |random| {
        let is_deep = |foot: &_| query::ground_height(&earth, foot).unwrap() < -3500.0;
        let ocean = std::iter::repeat_with(|| any_foot(shape, random)).find(is_deep).unwrap();
        for foot in places.map(|place| shape.foot_of_map(place).unwrap()).into_iter().chain([ocean]) {
            let eye = foot.raised(query::top_height(&earth, &foot).unwrap() + pick(random, &[2.0, 2.0, 300.0]));
            let case = Case::of(&earth, looking(eye, direction(random) - foot.up), options);
            ragged_frames(&case, random, |streamer, _| check(streamer));
        }
    });
}

#[test]
fn the_water_and_its_bed_are_closed_in_f32() {
    for_wet_frames(|streamer| {
        assert_buffers_are_closed(streamer, Sheet::Ground);
        assert_buffers_are_closed(streamer, Sheet::Water);
    });
}

#[test]
fn water_shows_only_on_patches_that_have_it_and_within_their_bounds() {
    let mut reach = Worst::new("the water's distance over its patch's radius", 1.0);
    let mut stray = Worst::new("the depth of water on a patch that has none, in cells", 0.01);
    for_wet_frames(|streamer| {
        for patch in streamer.all_patches() {
            let mesh = streamer.patch_mesh(patch.id()).unwrap().0;
            let (grid, level) = (mesh.tile.grid, patch.tile.level);
            let drawn = |vertex: &Vertex| patch.anchor + vertex.morphed(Vec3::ZERO, patch.weights, grid).as_dvec3();
            let [bed, water] = [Sheet::Ground, Sheet::Water].map(|sheet| vertices(&patch, &mesh, sheet));
            for (bed, water) in bed.iter().zip(&water) {
                let depth_m = (drawn(water) - drawn(bed)).dot(Vec3::from(water.normal).into());
                if !patch.has_water {
                    stray.note(depth_m / mesh.shape.cell_m(level, grid.tile_cells()), patch);
                } else if depth_m > 0.0 {
                    reach.note(drawn(water).distance(patch.centre) / patch.radius_m, patch);
                }
            }
        }
    });
    reach.report();
    stray.report();
}
