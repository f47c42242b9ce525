//! A long tour of the galaxy ends with the memory that it began with.

use crate::alone::alone;
use crate::heap;
use facett::universe::{BodyKind, DEFAULT_INTEREST_LY, Galaxy, Interest, Saves};
use facett::world::Preset;
use facett::{Cancel, Context, Descent, StreamOptions, World};
use std::collections::BTreeSet;

/// Streams the ground from 2 m until some is drawn, and leaves with more on its way. Returns the tiles' memory.
fn land(context: &Context, world: &World) -> u64 {
    let mut streamer = context.streamer(world, StreamOptions::default()).unwrap();
    let view = Descent::new(world, [10.0, 20.0]).unwrap().view_from(2.0);
    loop {
        let frame = streamer.update(&[view], 1.0 / 60.0).unwrap();
        assert_eq!(frame.error, None);
        if !frame.selection.patches.is_empty() {
            assert!(frame.stats.pending > 0);
            return frame.stats.cache_bytes;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

#[test]
fn a_tour_of_1000_systems_and_100_landings_ends_at_the_memory_of_the_first_ten() {
    alone(tour);
}

fn tour() {
    let (context, galaxy, saves) = (Context::new(Some(1)).unwrap(), Galaxy::new(5), Saves::in_memory());
    let mut interest = Interest::new(galaxy.clone());
    let route = galaxy.stars_within(galaxy.home(), 50.0).unwrap();
    assert_eq!(BTreeSet::from_iter(route.iter().take(1000).map(|star| star.address)).len(), 1000);
    let (mut after_ten, mut landings, mut tile_bytes) = (0, 0, 0);
    for (stop, star) in route.iter().take(1000).enumerate() {
        interest.hold(0, star.address).unwrap();
        interest.update_interest(star.position, DEFAULT_INTEREST_LY).unwrap();
        if stop < 10 || stop % 11 == 9 {
            galaxy.sky(star.position, 2.0, 1000, &Cancel::default()).unwrap();
            // Rivers take long to work out, so only the first and last landings are on a body that has them.
            let is_wet = |kind| kind == BodyKind::Solid(Preset::Earthlike);
            let bodies = &interest.system(star.address).unwrap().bodies;
            let body =
                bodies.iter().filter(|body| body.is_solid()).min_by_key(|body| is_wet(body.kind) != (stop % 999 == 0));
            let address = body.unwrap().address;
            let world = saves.open_world(address).unwrap();
            tile_bytes = land(&context, &world);
            saves.keep(address, &world).unwrap();
            landings += 1;
        }
        if stop == 9 {
            after_ten = memory_at_home(&context, &mut interest);
        }
    }
    let at_end = memory_at_home(&context, &mut interest);
    println!("{after_ten} bytes after ten systems, {at_end} after {landings} landings of {tile_bytes}");
    assert!(landings == 100 && at_end <= after_ten + 4096, "{after_ten} bytes grew to {at_end}");
}

/// With the same systems loaded, and every cancelled job gone from the worker's queue.
fn memory_at_home(context: &Context, interest: &mut Interest) -> usize {
    interest.release(0);
    for radius_ly in [0.0, DEFAULT_INTEREST_LY] {
        interest.update_interest(interest.galaxy().home(), radius_ly).unwrap();
    }
    context.pool().install(|| ());
    heap::live_bytes()
}
