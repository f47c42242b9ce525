//! Every format but plain GeoTIFF: what its files mean, and which are refused.

#![cfg(feature = "readers")]

mod ascii;
#[path = "../geotiff_writer/mod.rs"]
mod geotiff_writer;
mod mutations;
mod network;
mod notices;
mod opacity;
mod pictures;
mod raw;
mod rig;
mod tiff;
mod tiles;
mod writers;
