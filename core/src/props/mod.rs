//! Things on the ground, which stream, thin and settle with it.

pub mod features;
pub mod rocks;
pub mod scatter;
pub mod seat;
pub mod vectors;
