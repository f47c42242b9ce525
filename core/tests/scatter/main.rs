//! Scattered objects: their addresses, their rules, their streaming and their removal.
//!
//! `FACETT_ROUNDS` and `FACETT_CASE` work as they do for the promises, whose cases this shares.

#![cfg(feature = "readers")]

#[allow(dead_code)]
#[path = "../promises/cases.rs"]
mod cases;
#[path = "../geotiff_writer/mod.rs"]
mod geotiff_writer;
mod rig;

mod addresses;
mod edits;
mod rules;
mod solids;
mod streaming;
