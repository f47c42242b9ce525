//! `FacettStamp`, and how a ground gathers the stamps under it.

mod edits;
mod form;
mod methods;
mod node;
mod order;
mod pose;
mod roll;

pub use edits::Edits;
pub use form::brush_of_image;
