//! Seeded property tests of what selection and streaming promise.
//!
//! `FACETT_ROUNDS=20` runs twenty times as many cases, and `FACETT_CASE=123` only the one that a
//! failure named. With `--nocapture`, tests print the worst figure that they measured.

#![cfg(feature = "geotiff")]

#[path = "../geotiff_writer/mod.rs"]
mod geotiff_writer;

mod atlas;
mod cases;
mod mesh;
mod rig;

mod continuity;
mod culling;
mod detail_floor;
mod failures;
mod geo;
mod modules;
mod quality;
mod streaming;
mod water_sheet;
mod watertight;
