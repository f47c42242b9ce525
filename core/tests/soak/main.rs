//! Long runs and hard limits. Each test is alone in its process, to count or to cap all of its memory.

#![cfg(all(feature = "readers", feature = "vectors"))]

#[path = "../alone/mod.rs"]
mod alone;
#[path = "../promises/atlas.rs"]
mod atlas;
#[allow(dead_code)]
#[path = "../promises/cases.rs"]
mod cases;
#[path = "../geotiff_writer/mod.rs"]
mod geotiff_writer;
#[allow(dead_code)]
#[path = "../formats/rig.rs"]
mod rig;
#[allow(dead_code)]
#[path = "../edits/scenes.rs"]
mod scenes;
#[allow(dead_code)]
#[path = "../formats/writers.rs"]
mod writers;

mod faults;
mod heap;
mod phases;
mod player;
mod strobing;

#[cfg(target_os = "linux")]
mod claims;
mod frames;
#[cfg(target_os = "linux")]
mod limits;
mod tour;
