//! Data larger than memory: mosaics, overviews that are built once, and the bounds on both.
#![cfg(feature = "readers")]

#[path = "../alone/mod.rs"]
mod alone;
mod background;
mod flight;
#[path = "../geotiff_writer/mod.rs"]
mod geotiff_writer;
mod giant;
mod host;
mod limits;
mod mosaic_files;
mod mosaic_grids;
mod overviews;
