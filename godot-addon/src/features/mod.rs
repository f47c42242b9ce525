//! `FacettFeatures`. The core reads the files and decides what is drawn, and this draws it and makes it solid.

mod lookup;
mod materials;
mod methods;
mod node;
mod packed;
mod picture;
mod points;
mod server_mesh;
mod solid;
mod source;
mod stream;
mod warnings;

pub use node::FacettFeatures;
pub use server_mesh::shut_down;
