//! Stars, systems and bodies by address.
//!
//! | Concern | Where it lives |
//! |---|---|
//! | What exists | [`Galaxy`], [`Star::at`] and [`System::at`]: pure functions of an [`Address`] or a place |
//! | What is generated and kept | [`Interest`] |
//! | What is simulated | [`System::state`], a pure function of time, and the host's own entities |
//! | What is drawn | [`Galaxy::sky`], and a streamer for each body that is near |
//! | What is saved | [`Saves`] |
//!
//! ```
//! use facett::universe::{Address, System};
//!
//! let address: Address = "g42:home:3".parse()?;
//! let system = System::at(address)?;
//! let noon = system.state(system.index_of(address)?, 43_200.0);
//! let height_m = facett::query::height(&system.body(address)?.world()?, [23.5, 0.7])?;
//! println!("{} m from its star, with ground {height_m} m high", noon.offset_m.length());
//! # Ok::<(), facett::Error>(())
//! ```

mod address;
mod body;
mod catalogue;
mod cells;
mod formation;
mod galaxy;
mod interest;
mod makeup;
mod orbit;
pub mod paint;
mod position;
mod random;
mod saves;
mod sky;
mod star;
mod structure;
mod system;

pub use address::Address;
pub use body::{Body, BodyKind};
pub use galaxy::Galaxy;
pub use interest::{DEFAULT_INTEREST_LY, Interest, InterestChanges, Vicinity};
pub use orbit::{Orbit, Spin};
pub use position::{LIGHT_YEAR_M, Position, SECTOR_M};
pub use saves::Saves;
pub use sky::{Sky, SkyStar};
pub use star::Star;
pub use structure::{Medium, REDDENING, Structure};
pub use system::{State, System};

/// Goes up whenever the same address gives another star or body.
pub const UNIVERSE_VERSION: u32 = 1;
