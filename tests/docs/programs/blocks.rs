//! The docs' Rust.

use facett::collide::{Anchor, ColliderOptions};
use facett::field::stamps::{Area, Stamp};
use facett::glam::DVec3;
use facett::universe::{Address, Saves, System};
use facett::{Context, OpenOptions, StreamOptions, World, open_world, query};

type Outcome = Result<(), Box<dyn std::error::Error>>;

const SITE: [f64; 2] = [23.5, 0.7];

fn main() -> Outcome {
    let (context, moon) = (Context::new(None)?, open_world("moonlike", OpenOptions::default())?);
    ray(moon.clone())?;
    colliders(&context, moon.clone(), 1.0 / 60.0)?;
    edit(&context, moon)?;
    scatter(&context, open_world("earthlike", OpenOptions::default())?, 1.0 / 60.0)?;
    orbit(86_400.0)?;
    save("g42:home:3:1".parse()?, Stamp::Flatten { area: Area::disc(SITE, 20.0, 10.0), height_m: 120.0 })
}

fn standing(world: &World, place: [f64; 2]) -> facett::Result<DVec3> {
    query::position_of(world, place, query::height(world, place)? + 1.0)
}

fn ray(world: World) -> Outcome {
    // block: docs/queries.md#queries
    Ok(())
}

#[expect(unused_variables, reason = "the loops' bodies are the reader's")]
fn colliders(context: &Context, world: World, dt_s: f64) -> Outcome {
    let (position, velocity) = (standing(&world, SITE)?, DVec3::ZERO);
    // block: docs/queries.md#colliders
    assert!(!changes.added.is_empty() && changes.held.is_empty());
    Ok(())
}

fn edit(context: &Context, world: World) -> Outcome {
    let mut streamer = context.streamer(&world, StreamOptions::default())?;
    let mut colliders = context.colliders(&world, ColliderOptions::default())?;
    // block: docs/edits.md#in-rust
    let on_the_pad = query::height(colliders.world(), [23.5003, 0.7])?;
    assert!((on_the_pad - query::height(&world, site)?).abs() < 0.001);
    Ok(())
}

fn scatter(context: &Context, world: World, dt_s: f64) -> Outcome {
    let eye = standing(&world, query::site(&world)?)?;
    // block: docs/scatter.md#scatter
    assert!(frame.error.is_none());
    while scatterer.update(&[eye], dt_s)?.stats.objects == 0 {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    Ok(())
}

fn orbit(time_s: f64) -> Outcome {
    // block: docs/universe.md#positions-and-time
    assert!((0.8..1.3).contains(&(state.offset_m.length() / 1.496e11)) && height_m.abs() < 20_000.0);
    Ok(())
}

fn save(address: Address, pad: Stamp) -> Outcome {
    // block: docs/universe.md#saves
    let again = Saves::in_folder("saves/first".as_ref())?.open_world(address)?;
    assert!((query::height(&again, SITE)? - 120.0).abs() < 0.001);
    Ok(())
}
