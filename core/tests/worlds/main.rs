//! What generated ground is like. These tests measure it, and pin no height or place.

#![cfg(feature = "geotiff")]

#[path = "../geotiff_writer/mod.rs"]
mod geotiff_writer;

mod measure;

mod additions;
mod facts;
mod geology;
mod layers;
mod places;
