use crate::vertices::run;
use crate::world;
use facett::props::seat::{Place, Seats};
use facett::tile::{Channel, FULL_WEIGHT};
use facett::{Context, Descent, StreamOptions, View};

const SOURCE: &str = concat!(
    "#version 450
    layout(local_size_x = 64) in;
    layout(std430, binding = 0) readonly buffer Table { vec4 table[]; };
    layout(std430, binding = 1) readonly buffer Heights { float heights[]; };
    layout(std430, binding = 2) readonly buffer Places { vec4 places[]; };
    layout(std430, binding = 3) buffer Answers { vec4 answers[]; };
    vec4 facett_seat_texel(int index) { return table[index]; }
    float facett_seat_height(ivec2 vertex, int slot) { return heights[(slot * 33 + vertex.y) * 33 + vertex.x]; }
    ",
    include_str!("../../../shaders/facett_vertex.glsl"),
    include_str!("../../../shaders/facett_seat.glsl"),
    "void main() {
        FacettSeat seat = facett_seat(facett_unpack_place(places[gl_GlobalInvocationID.x].xyz));
        answers[gl_GlobalInvocationID.x] = vec4(seat.height_m, seat.is_drawn ? 1.0 : 0.0, 0.0, 0.0);
    }"
);

#[test]
#[ignore = "needs a GPU adapter"]
fn the_shipped_seat_function_gives_the_cpus_heights() {
    let mut dice = fastrand::Rng::with_seed(3);
    for (keys, site) in [
        ("preset = 'moonlike'", [-135.0, -35.264]),
        ("preset = 'moonlike'\nshape.size_m = [5000, 2103]", [2490.0, 1045.0]),
    ] {
        let world = world(keys);
        let view = View { viewport_px: [480.0, 270.0], ..Descent::new(&world, site).unwrap().view_from(2.0) };
        let mut streamer = Context::new(Some(2)).unwrap().streamer(&world, StreamOptions::default()).unwrap();
        while !streamer.update(&[view], 0.1).unwrap().stats.is_settled {
            assert_eq!(streamer.frame().error, None);
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let (all, mut seats) = (streamer.all_patches(), Seats::default());
        // A quarter are left out, and every border of the rest slides.
        let mut drawn: Vec<_> =
            all.iter().filter(|patch| patch.quadrant != 1 && patch.tile.level > 0).copied().collect();
        drawn.iter_mut().for_each(|patch| patch.weights = [(); 4].map(|()| dice.u16(..=FULL_WEIGHT)));
        seats.fill(world.shape(), streamer.options().select.grid, &drawn);

        let blank = [0; 4 * 33 * 33];
        let layers = (0..=streamer.residency().slots().max().unwrap())
            .map(|slot| streamer.tile(slot).map_or(&blank[..], |tile| tile.channel(Channel::Height)));
        let place_in = |index: usize| {
            let point = all[index % all.len()].address().lattice_point(dice.usize(..128), dice.usize(..128), 128);
            Place::of_lattice(world.shape(), point)
        };
        let places: Vec<Place> = (0..1 << 16).map(place_in).collect();
        let packed: Vec<[f32; 4]> =
            places.iter().map(|place| place.packed()).map(|[u, v, low]| [u, v, low, 0.0]).collect();
        let heights = layers.collect::<Vec<_>>().concat();
        let answers =
            run(SOURCE, [bytemuck::cast_slice(seats.texels()), &heights, bytemuck::cast_slice(&packed)], places.len());

        assert!((20_000..60_000).contains(&answers.iter().filter(|answer| answer.y == 1.0).count()));
        for (place, answer) in places.into_iter().zip(answers) {
            let expected = seats.height_m(place, |slot| streamer.tile(slot));
            assert_eq!(expected.is_some(), answer.y == 1.0, "{place:?} of {keys}");
            let expected_m = expected.unwrap_or(0.0);
            assert!(
                (answer.x - expected_m).abs() <= 0.002 + 1e-6 * expected_m.abs(),
                "{answer} is not {expected_m} at {place:?}"
            );
        }
    }
}
