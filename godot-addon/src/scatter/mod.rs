//! `FacettScatter` and `FacettScatterRule`. The core decides what stands where, and this draws it and makes it solid.

mod arrivals;
mod kind;
mod methods;
mod node;
mod picture;
mod planting;
mod rule;
mod solid;
mod stream;

pub use picture::{Appearance, Look, Model, Picture, RockMaps};
