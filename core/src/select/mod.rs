//! Chooses the patches to draw, and the tiles to ask for.
//!
//! A pure function of the views, the options and what is resident, ages included: no clock, I/O or
//! GPU. A tile shows only once the four coarser tiles around it show fully, so neighbours are at most
//! one level apart and one lerp closes every seam, whatever is missing.
//!
//! After Strugar, "Continuous Distance-Dependent Level of Detail for Rendering Heightmaps".

mod bounds;
mod frustum;
mod optics;
mod options;
mod patches;
mod residency;
mod view;
mod walk;

pub use frustum::Frustum;
pub(crate) use optics::shown_within_sizes;
pub use options::SelectOptions;
pub use patches::{Patch, Selection, SelectionStats};
pub use residency::{Residency, Slot};
pub use view::{Lens, MAX_DISTANCE_M, MAX_VIEWS, View};
pub use walk::{Request, Scene, Walk};
