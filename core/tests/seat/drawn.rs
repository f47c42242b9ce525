use facett::glam::DVec3;
use facett::props::seat::{Place, Seats};
use facett::tile::{FULL_WEIGHT, morph_weight, patch_indices};
use facett::world::Description;
use facett::{Context, Descent, Patch, StreamOptions, Streamer, World};
use std::path::Path;

fn settled(keys: &str, place: [f64; 2]) -> Streamer {
    let world =
        World::new(Description::parse(&format!("format = 1\n{keys}"), Path::new("test.facett")).unwrap()).unwrap();
    let view = facett::View { viewport_px: [480.0, 270.0], ..Descent::new(&world, place).unwrap().view_from(2.0) };
    let mut streamer = Context::new(Some(2)).unwrap().streamer(&world, StreamOptions::default()).unwrap();
    while !streamer.update(&[view], 0.1).unwrap().stats.is_settled {
        assert_eq!(streamer.frame().error, None);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    streamer
}

fn seats_for(streamer: &Streamer, patches: &[Patch]) -> Seats {
    let mut seats = Seats::default();
    seats.fill(streamer.frame().world.shape(), streamer.options().select.grid, patches);
    seats
}

/// The triangles that a host draws for a patch, in f64.
fn triangles(streamer: &Streamer, patch: &Patch) -> Vec<[DVec3; 3]> {
    let (mesh, _) = streamer.patch_mesh(patch.id()).unwrap();
    let (exact, grid) = (mesh.exact(), mesh.tile.grid);
    let morphed = |cell| {
        let [own, target] = exact(cell);
        target.lerp(own, morph_weight(patch.weights, cell, grid).into())
    };
    let vertices: Vec<DVec3> = mesh.cells().map(morphed).collect();
    patch_indices(grid)
        .as_chunks()
        .0
        .iter()
        .map(|corners: &[u16; 3]| corners.map(|k| vertices[usize::from(k)]))
        .collect()
}

#[test]
fn a_seat_lies_on_the_drawn_triangle_however_far_it_has_morphed() {
    let mut dice = fastrand::Rng::with_seed(7);
    for (keys, site) in [
        ("preset = 'moonlike'", [-135.0, -35.264]),
        ("preset = 'moonlike'\nshape.radii_m = [17000, 9000, 5500]", [60.0, 10.0]),
        ("preset = 'moonlike'\nshape.size_m = [5000, 2103]", [2490.0, 1045.0]),
    ] {
        let streamer = settled(keys, site);
        let shape = *streamer.frame().world.shape();
        let mut patches = streamer.all_patches();
        patches.retain(|patch| patch.tile.level > 0);
        // Every border then slides, and by a different amount all along it.
        patches.iter_mut().for_each(|patch| patch.weights = [(); 4].map(|()| dice.u16(..=FULL_WEIGHT)));
        let seats = seats_for(&streamer, &patches);
        let (mut checked, mut told_apart) = (0, 0);
        for patch in patches.iter().step_by(5) {
            let cell_m = shape.cell_m(patch.tile.level, 32);
            for [a, b, c] in triangles(&streamer, patch) {
                let [u, v, w] = [(); 3].map(|()| 0.05 + dice.f64());
                let (foot, height_m) = shape.project((a * u + b * v + c * w) / (u + v + w));
                let normal = (b - a).cross(c - a);
                if normal.dot(foot.up) < 1e-3 * cell_m * cell_m {
                    continue;
                }
                let place = Place::of_foot(&shape, &foot);
                let seat_m = f64::from(seats.height_m(place, |slot| streamer.tile(slot)).unwrap());
                let slope = normal.cross(foot.up).length() / normal.dot(foot.up);
                let unit_m = shape.cell_m(30, 1);
                // The morph's target is a chord of the parent's cell, and a stretched body curves more at its ends.
                let allowed_m = 0.002 + slope * unit_m + 12.0 * shape.sag_m(2.0 * cell_m) * (1.0 + slope);
                assert!((seat_m - height_m).abs() <= allowed_m, "{seat_m} is not {height_m} on {patch:?} of {keys}");
                let tile = streamer.tile(patch.slot).unwrap();
                let span_m = tile.summary.heights_m();
                told_apart += usize::from(f64::from(span_m[1] - span_m[0]) > 100.0 * allowed_m);
                checked += 1;
            }
        }
        assert!(checked > 5000 && told_apart > 2000, "{checked} and {told_apart} for {keys}");
    }
}

#[test]
fn there_is_a_seat_on_every_drawn_patch_and_on_no_other() {
    let streamer = settled("preset = 'moonlike'", [45.0, 35.264]);
    let (shape, drawn) = (streamer.frame().world.shape(), &streamer.frame().selection.patches);
    let seats = seats_for(&streamer, drawn);
    let all = streamer.all_patches();
    assert!(drawn.len() > 50 && all.len() > drawn.len() + 50);
    for patch in all {
        let place = Place::of_lattice(shape, patch.address().lattice_point(1, 3, 4));
        let is_drawn = drawn.iter().any(|other| other.id() == patch.id());
        assert_eq!(seats.height_m(place, |slot| streamer.tile(slot)).is_some(), is_drawn, "{patch:?}");
        assert_eq!(Seats::default().height_m(place, |slot| streamer.tile(slot)), None);
        assert_eq!(place.lattice_point(), patch.address().lattice_point(1, 3, 4));
    }
}
