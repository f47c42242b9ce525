//! Buildings, roads and points on the terrain's quadtree.

#[path = "../geotiff_writer/mod.rs"]
mod geotiff_writer;

mod buildings;
mod choice;
mod colliders;
mod extremes;
mod index;
mod roads;
mod streaming;
mod town;
