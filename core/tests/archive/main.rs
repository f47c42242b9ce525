//! The tile archive saves time, and nothing that happens to its file changes the ground.
#![cfg(all(feature = "archive", feature = "geotiff"))]

mod damage;
#[path = "../geotiff_writer/mod.rs"]
mod geotiff_writer;
mod keys;
mod limits;
#[cfg(unix)]
mod processes;
mod rig;
mod waiting;
