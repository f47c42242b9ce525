//! The `facett` command, run as a user runs it.

mod bad_input;
mod cache;
mod descend;
mod export;
#[path = "../../../core/tests/geotiff_writer/mod.rs"]
mod geotiff_writer;
mod height;
mod info;
mod map;
mod placing;
mod points_files;
mod real_data;
mod run;
mod scatter;
mod systems;
