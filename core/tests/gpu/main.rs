//! The GPU producer and the shipped vertex function, held to the CPU. Any adapter will do, Mesa's
//! software Vulkan included, and having none is a failure. `cargo xtask test` runs these.

mod faults;
mod parity;
mod seats;
mod vertices;

use facett::produce::gpu::wgpu;
use facett::produce::{Job, Producer};
use facett::tile::{Maker, Tile};
use facett::world::Description;
use facett::{Cancel, Grid, TileId, World};
use std::path::Path;
use std::time::{Duration, Instant};

fn world(keys: &str) -> World {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/worlds/test.facett");
    World::new(Description::parse(&format!("format = 1\n{keys}"), &path).unwrap()).unwrap()
}

fn device(required_limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let options =
        wgpu::RequestAdapterOptions { power_preference: wgpu::PowerPreference::HighPerformance, ..Default::default() };
    let adapter =
        pollster::block_on(instance.request_adapter(&options)).expect("no adapter (Debian: mesa-vulkan-drivers)");
    pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }))
        .unwrap()
}

/// What makes the world's tiles once the GPU has started and compiled, or given up.
fn settled_maker(producer: &dyn Producer, world: &World) -> Maker {
    let start = Instant::now();
    while producer.maker(world) == Maker::Cpu && producer.is_starting() {
        assert!(start.elapsed() < Duration::from_secs(300), "the GPU never finished starting");
        std::thread::sleep(Duration::from_millis(2));
    }
    producer.maker(world)
}

fn make(producer: &dyn Producer, world: &World, grid: Grid, ids: &[TileId]) -> Vec<Tile> {
    let replies: Vec<_> = ids
        .iter()
        .map(|&id| {
            let (sender, reply) = std::sync::mpsc::channel();
            producer.submit(Job::new(world.clone(), grid, id, Cancel::default(), move |tile| drop(sender.send(tile))));
            reply
        })
        .collect();
    replies.into_iter().map(|reply| reply.recv_timeout(Duration::from_secs(120)).unwrap().unwrap()).collect()
}

fn on_cpu(world: &World, tile: &Tile) -> Tile {
    Tile::generate(world, tile.grid, tile.id, &Cancel::default()).unwrap()
}
