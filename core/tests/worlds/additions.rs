//! Roughness that is only drawn, and detail under measured ground.

use crate::geotiff_writer::GeoTiff;
use crate::measure::{anywhere, assert_within, feet, heights_m, preset, rms, world};
use facett::field::Band;
use facett::tile::Tile;
use facett::world::{MAX_DIVERGENCE_M, Preset};
use facett::{Cancel, Grid, World, query};

/// The drawn ground less the felt ground, at the vertices of some of the deepest tiles.
fn divergences_m(world: &World) -> Vec<f64> {
    let (shape, grid, mut divergences_m) = (world.shape(), Grid::default(), Vec::new());
    for foot in feet(world, &anywhere(12)) {
        let id = shape.tile_at(shape.lattice_of_foot(&foot).round().as_ivec3(), world.deepest_level(grid));
        let tile = Tile::generate(world, grid, id, &Cancel::default()).unwrap();
        let vertices: Vec<[usize; 2]> = (0..33 * 33).map(|k| [k % 33, k / 33]).collect();
        let feet: Vec<_> = vertices.iter().map(|&[i, j]| shape.foot_of_lattice(id.lattice_point(i, j, 32))).collect();
        let mut felt_m: Vec<f32> = Vec::new();
        let mut take = |samples: facett::field::Samples| felt_m.extend(samples.height_m);
        world.field().sample(Band::FINEST, &feet, &Cancel::default(), &mut take).unwrap();
        divergences_m.extend(vertices.iter().zip(felt_m).map(|(&at, felt_m)| f64::from(tile.height_m(at) - felt_m)));
    }
    divergences_m
}

#[test]
fn what_is_drawn_is_what_is_felt_unless_roughness_is_asked_for() {
    for name in Preset::ALL.map(Preset::name) {
        let world = preset(name, "");
        assert_eq!((world.drawn_divergence_m(), rms(divergences_m(&world))), (0.0, 0.0), "{name}");
    }
}

#[test]
fn cosmetic_roughness_is_drawn_within_its_bound_and_never_felt() {
    const { assert!(MAX_DIVERGENCE_M <= 1.25) };
    for (name, bound_m, layers) in
        [("moonlike", 0.3, ""), ("earthlike", MAX_DIVERGENCE_M, ""), ("icy", 1.0, "{ kind = 'mask', above_m = 1e5 }")]
    {
        let smooth = preset(name, &format!("layer = [{layers}]"));
        let rough = preset(name, &format!("layer = [{layers}]\ncosmetic_roughness_m = {bound_m}"));
        assert_eq!(rough.drawn_divergence_m(), bound_m);
        let divergences_m = divergences_m(&rough);
        let greatest_m = divergences_m.iter().fold(0.0, |most, divergence_m| divergence_m.abs().max(most));
        assert_within("the greatest divergence over its bound", greatest_m / bound_m, 0.4..=1.0);
        assert_within("the typical divergence over its bound", rms(divergences_m) / bound_m, 0.1..);

        let places = anywhere(50);
        assert_eq!(heights_m(&rough, &places), heights_m(&smooth, &places));
        for foot in feet(&rough, &places) {
            assert_eq!(query::ground_height(&rough, &foot), query::ground_height(&smooth, &foot));
        }
    }
}

#[test]
fn detail_leaves_flat_plains_and_seas_exactly_flat() {
    // From west to east: a sea, a slope and a plain.
    let file = GeoTiff::new([96, 64], |col, _| 15.0 * (col.clamp(32, 64) - 32) as f32).projected(30.0).write();
    for keys in ["", "preset = 'earthlike'", "preset = 'earthlike'\nsea = false"] {
        let [plain, detailed] = [false, true]
            .map(|detail| world(&format!("{keys}\nelevation = {{ file = '{}', detail = {detail} }}", file.display())));
        let added_m = |x: f64| {
            let line: Vec<_> = (0..500).map(|k| [x, f64::from(k) * 3.1 - 800.0]).collect();
            rms(heights_m(&detailed, &line)
                .iter()
                .zip(heights_m(&plain, &line))
                .map(|(with_m, bare_m)| with_m - bare_m))
        };
        assert_eq!([added_m(-1000.0), added_m(1000.0)], [0.0; 2], "{keys}");
        assert_within("the detail on the slope in metres", added_m(0.0), 0.1..15.0);
    }
}
