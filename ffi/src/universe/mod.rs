//! The galaxy: stars, systems and bodies by address.

// The header follows this order, which the blank lines keep from rustfmt.
mod address;

mod position;

mod galaxy;

mod body;
mod interest;
mod saves;
mod sky;

mod frames;
mod glow;
mod handover;
mod portraits;
