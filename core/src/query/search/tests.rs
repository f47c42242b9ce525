//! The bounds that searches rest on, against the field itself.

use super::strip::{STEPS, land_m, longest_step_m};
use super::survey::{DEPTH, Survey};
use crate::Cancel;
use crate::field::Band;
use crate::geo::{Foot, Grid, TileId};
use crate::query::places;
use crate::world::{Description, Preset, ShapeDescription, World};
use fastrand::Rng;
use glam::DVec3;

/// The presets, and two small wet worlds.
fn descriptions() -> impl Iterator<Item = Description> {
    let small = ShapeDescription { radius_m: Some(20_000.0), ..Default::default() };
    let flat = ShapeDescription { size_m: Some([8000.0; 2]), ..Default::default() };
    let wet = [small, flat].map(|shape| (Preset::Earthlike, Some(shape)));
    let all = Preset::ALL.map(|preset| (preset, None)).into_iter().chain(wet);
    all.map(|(preset, shape)| {
        let mut description = Description::of_preset(preset);
        description.shape = shape;
        description
    })
}

fn without_rivers(description: &Description) -> World {
    let mut description = description.clone();
    description.rivers = Some(false);
    World::new(description).unwrap()
}

fn any_way(random: &mut Rng) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| 2.0 * random.f64() - 1.0))
}

fn any_feet(world: &World, count: usize, random: &mut Rng) -> Vec<Foot> {
    (0..count).map(|_| world.shape().project(any_way(random) * 0.7 * world.shape().radius_m()).0).collect()
}

/// Mostly near the rim, where bounds are nearest to failing.
fn any_foot_near(world: &World, foot: &Foot, radius_m: f64, random: &mut Rng) -> Foot {
    let way = any_way(random).cross(foot.up).normalize();
    world.shape().project(foot.point + way * 0.999 * radius_m * random.f64().powf(0.3)).0
}

fn heights_m(world: &World, feet: &[Foot]) -> Vec<f32> {
    let mut heights_m = Vec::new();
    world.field().sample(Band::FINEST, feet, &Cancel::default(), &mut |some| heights_m.extend(some.height_m)).unwrap();
    heights_m
}

/// The most of its bounds that the field takes up at some feet, from 0 in their middle to 1 at an end.
fn share_taken(world: &World, feet: &[Foot], bounds_m: &[[f32; 2]]) -> f32 {
    let share =
        |(height_m, [low_m, high_m]): (f32, &[f32; 2])| (2.0 * height_m - low_m - high_m).abs() / (high_m - low_m);
    heights_m(world, feet).into_iter().zip(bounds_m).map(share).fold(0.0, f32::max)
}

fn share_of_survey(world: &World, tile: TileId, random: &mut Rng) -> f32 {
    let (shape, survey) = (world.shape(), Survey::new(world, tile, &Cancel::default()).unwrap().unwrap());
    let points = [(); 32].map(|()| tile.lattice_point(random.usize(1..256), random.usize(1..256), 256));
    let bounds_m = points.map(|point| survey.heights_m(shape.tile_at(point, tile.level + DEPTH)));
    share_taken(world, &points.map(|point| shape.foot_of_lattice(point)), &bounds_m)
}

fn share_of_track(world: &World, start: &Foot, radius_m: f64, random: &mut Rng) -> f32 {
    // Under a plumb line, every sample is at one place.
    let step = any_way(random).cross(start.up).normalize() * radius_m * f64::from(random.u8(..3));
    let feet: [Foot; STEPS] = std::array::from_fn(|k| world.shape().project(start.point + step * k as f64).0);
    let bounds_m = land_m(world.field(), &feet, radius_m, &Cancel::default()).unwrap();
    share_taken(world, &feet.map(|foot| any_foot_near(world, &foot, radius_m, random)), &bounds_m)
}

/// A band's bend is estimated, so what a sample of places shows must leave room.
#[test]
fn the_land_keeps_well_inside_its_bounds() {
    let random = &mut Rng::with_seed(1);
    for world in descriptions().map(|description| without_rivers(&description)) {
        let (shape, mut feet) = (world.shape(), any_feet(&world, 100, random));
        feet.push(shape.foot_of_map(places(&world).unwrap().summit.place).unwrap());
        for level in 0..=world.deepest_level(Grid::default()) + 1 {
            let tiles = feet.iter().map(|foot| shape.tile_at(shape.lattice_of_foot(foot).as_ivec3(), level));
            let worst = tiles.map(|tile| share_of_survey(&world, tile, random)).fold(0.0, f32::max);
            assert!(worst < 0.6, "{worst} of a survey's bounds at level {level} of {world:?}");

            let radius_m = 0.5 * longest_step_m(shape) / f64::from(1 << level) + 1.0;
            let worst = feet.iter().map(|foot| share_of_track(&world, foot, radius_m, random)).fold(0.0, f32::max);
            assert!(worst < 0.7, "{worst} of a track's bounds within {radius_m} m on {world:?}");
        }
    }
}

#[test]
fn the_waters_never_leave_their_bounds() {
    let (random, cancel) = (&mut Rng::with_seed(2), Cancel::default());
    for description in descriptions().filter(|description| description.preset == Some(Preset::Earthlike)) {
        let (dry, world) = (without_rivers(&description), World::new(description).unwrap());
        let (drainage, found) = (world.field().drainage(&cancel).unwrap().unwrap(), places(&world).unwrap());
        let mut feet = any_feet(&world, 6000, random);
        // Channels and shores are too narrow to meet by chance.
        for water in [found.largest_river_mouth, found.largest_lake].into_iter().flatten() {
            let foot = world.shape().foot_of_map(water.place).unwrap();
            let radii_m = (0..2000).map(|k| world.shape().radius_m() * 0.5_f64.powi(4 + k % 12));
            feet.extend(radii_m.map(|radius_m| any_foot_near(&world, &foot, radius_m, random)));
        }
        let (mut carved, mut pinned_down) = (0, 0);
        for ((foot, land_m), ground_m) in feet.iter().zip(heights_m(&dry, &feet)).zip(heights_m(&world, &feet)) {
            let (radius_m, mut bounds_m) = (2.0_f64.powi(random.i32(-4..12)), [[land_m; 2]]);
            drainage.carve_bounds(&[any_foot_near(&world, foot, radius_m, random).point], radius_m, &mut bounds_m);
            let [low_m, high_m] = bounds_m[0];
            let is_inside = (low_m - 1e-3..=high_m + 1e-3).contains(&ground_m);
            assert!(is_inside, "{ground_m} m is outside {bounds_m:?} within {radius_m} m of {foot:?} on {world:?}");
            if radius_m < 1.0 && (ground_m - land_m).abs() > 1.0 {
                (carved, pinned_down) = (carved + 1, pinned_down + usize::from(high_m - low_m < 2.0));
            }
        }
        assert!(carved > 20 && pinned_down > carved * 3 / 4, "{pinned_down} of {carved} are close on {world:?}");
        for level in 0..=world.deepest_level(Grid::default()) + 1 {
            for foot in feet.iter().step_by(499) {
                let tile = world.shape().tile_at(world.shape().lattice_of_foot(foot).as_ivec3(), level);
                assert!(share_of_survey(&world, tile, random) <= 1.0, "{tile:?} of {world:?}");
            }
        }
    }
}
