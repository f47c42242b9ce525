//! Buildings, roads and points, hung on the terrain's own quadtree.
//!
//! An [`Index`] lays [`Vectors`](super::vectors::Vectors) on a world. A [`Node`]'s depth decides what it carries: a far
//! one holds its important features, simplified, and merges the rest into blocks. [`choose`] is the pure choice of
//! nodes under one budget, and a [`FeatureStreamer`] follows it from frame to frame with meshes from the workers.
//! [`FeatureColliders`] need no camera.

mod boxes;
mod bridge;
mod building;
mod choice;
mod city;
mod colliders;
mod content;
mod drape;
mod frame;
mod ground;
mod index;
mod indexing;
mod junction;
mod mesh;
mod mesher;
mod network;
mod node;
mod options;
mod outline;
mod pavement;
mod ribbon;
mod roof;
mod sites;
mod square;
mod streamer;
mod tree;
mod viaduct;

pub use choice::{Choice, choose};
pub use city::generate_city;
pub use colliders::FeatureColliders;
pub use frame::{Draw, FeatureFrame, FeatureStats};
pub use index::{Counts, Index};
pub use indexing::Indexing;
pub use mesh::{Instance, MAX_MESH_VERTICES, Mesh, MeshKind, Surface, Vertex};
pub use node::Node;
pub use options::FeatureOptions;
pub use streamer::FeatureStreamer;
