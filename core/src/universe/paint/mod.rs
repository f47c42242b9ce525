//! What a host decides and bakes in order to draw a system: whose frame the player is in, which body is terrain, the
//! far bodies' surfaces, the galaxy's glow, and an autopilot's path.

mod bands;
mod errand;
mod frames;
mod glow;
mod glow_map;
mod handover;
mod light;
mod portraits;
mod survey;
mod voyage;

pub use bands::Bands;
pub use errand::Errand;
pub use frames::{FrameChange, Orrery};
pub use glow_map::GlowMap;
pub use handover::{HAND_OVER_PX, Shares, Stage, baked_reach, relief_px};
pub use light::{daylight, reflected_magnitude, star_magnitude};
pub use portraits::{BAKED_CHANNELS, Portraits, Sitter};
pub use survey::{Landing, Survey};
pub use voyage::{Berth, Lie, Voyage, Waypoint};
