//! Rocks, plants and anything else that lies about by rule.

// The header follows this order, which the blank lines keep from rustfmt.
mod rule;
mod rules;

mod objects;

mod frame;
mod scatterer;
mod solids;

mod rocks;
mod seat;
