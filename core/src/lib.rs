//! A terrain engine for planets and regions, from orbit to the ground.
//!
//! ```
//! use facett::{Context, Descent, OpenOptions, StreamOptions, open_world, query};
//!
//! let moon = open_world("moonlike", OpenOptions::default())?;
//! println!("{} m", query::height(&moon, [23.5, 0.7])?);
//!
//! let mut streamer = Context::new(None)?.streamer(&moon, StreamOptions::default())?;
//! let view = Descent::new(&moon, [23.5, 0.7])?.view_from(2.0);
//! while !streamer.update(&[view], 1.0 / 60.0)?.stats.is_settled {
//!     // Upload the frame's `arrived` tiles, and draw its patches.
//! }
//! assert!(streamer.frame().selection.stats.finest_cell_m <= 0.6);
//! # Ok::<(), facett::Error>(())
//! ```
//!
//! Each module uses only those before it: [`geo`], [`files`], [`raster`], [`field`], [`world`], [`tile`],
//! [`select`], [`produce`], [`query`], [`collide`], [`export`], [`props`], [`stream`], [`universe`], [`context`].

mod cancel;
mod error;

pub mod collide;
pub mod context;
pub mod export;
pub mod field;
pub mod files;
pub mod geo;
pub mod produce;
pub mod props;
pub mod query;
pub mod raster;
pub mod select;
pub mod stream;
pub mod tile;
pub mod universe;
pub mod world;

pub use cancel::Cancel;
pub use context::{Context, OpenOptions, Opener, Selector, open_world};
pub use error::{Error, Result};
pub use geo::{Grid, Shape, TileId};
pub use glam;
pub use select::{Lens, Patch, SelectOptions, Selection, View};
pub use stream::{Descent, Frame, StreamOptions, Streamer};
pub use world::World;
