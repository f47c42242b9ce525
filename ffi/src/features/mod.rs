//! Buildings, roads and points.

// The header follows this order, which the blank lines keep from rustfmt.
mod input;
mod open;

mod lookup;
mod mesh;

mod frame;
mod streamer;

mod colliders;

pub(crate) use open::FacettFeatures;
