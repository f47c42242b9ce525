//! When a body is an ellipsoid and when it is terrain, and how the two share memory.

use crate::geo::{Grid, Shape};
use crate::select::{Lens, SelectOptions, View, shown_within_sizes};
use crate::tile::Channel;

/// A body whose relief covers fewer pixels than this is a plain ellipsoid.
pub const HAND_OVER_PX: f64 = 8.0;
/// Tiles are fetched from here on, so that they are in by the hand-over, and are freed a little further out.
const FETCH_PX: f64 = 4.0;
const FREE_PX: f64 = 3.0;
/// From here on, terrain that is still sharpening is better than none.
const OVERDUE_PX: f64 = 32.0;
/// What a baked sample spans on a body that is far from its hand-over.
const FAR_SAMPLE_PX: f64 = 1.0;
const FAR_RELIEF_PX: f64 = 1.5;
/// The most layers that every driver gives a texture array on a desktop.
const MOST_BAKED_TILES: u64 = 2048;
const LEAST_BAKED_TILES: u64 = 24;

/// What a body's terrain is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// It has no tiles and no work.
    #[default]
    Ellipsoid,
    /// It streams unseen, behind the ellipsoid.
    Fetching,
    Terrain,
}

impl Stage {
    /// `has_ground` says that the terrain has patches to draw, and `is_sharp` that it lacks no tile.
    pub fn next(self, relief_px: f64, has_ground: bool, is_sharp: bool) -> Self {
        let is_ready = match self {
            Self::Ellipsoid => false,
            Self::Fetching => has_ground && (is_sharp || relief_px >= OVERDUE_PX),
            Self::Terrain => true,
        };
        if relief_px >= HAND_OVER_PX && is_ready {
            Self::Terrain
        } else if relief_px >= if self == Self::Ellipsoid { FETCH_PX } else { FREE_PX } {
            Self::Fetching
        } else {
            Self::Ellipsoid
        }
    }
}

/// The pixels that `relief_m` would span, side on, at the nearest ground. The view is body-fixed.
pub fn relief_px(shape: &Shape, relief_m: f64, view: &View) -> f64 {
    match view.lens {
        Lens::Perspective { .. } => relief_m * view.focal_px() / shape.project(view.eye).1.max(1.0),
        Lens::Orthographic { .. } => relief_m * view.focal_px(),
    }
}

/// A baked tile shows within this many of its own sizes. That is sharp on a far body, and eases to the terrain's own
/// figure, so that both show the same samples at the hand-over.
pub fn baked_reach(shape: &Shape, relief_px: f64, view: &View, options: &SelectOptions) -> f64 {
    let cells = Grid::default().shading_cells() as f64;
    let terrain = shown_within_sizes(view, shape, options) * options.grid.shading_cells() as f64 / cells;
    let far = (view.focal_px() / (cells * FAR_SAMPLE_PX)).max(terrain);
    let nearness = (libm::log(relief_px / FAR_RELIEF_PX) / libm::log(HAND_OVER_PX / FAR_RELIEF_PX)).clamp(0.0, 1.0);
    far * libm::pow(terrain / far, nearness)
}

/// One budget, split between the terrain of the nearest body and the baked tiles of all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shares {
    pub terrain_bytes: u64,
    pub baked_tiles: usize,
}

impl Shares {
    pub fn of(budget_bytes: u64) -> Self {
        let baked_tiles = (budget_bytes / 8 / Self::baked_tile_bytes()).clamp(LEAST_BAKED_TILES, MOST_BAKED_TILES);
        let terrain_bytes = budget_bytes.saturating_sub(baked_tiles * Self::baked_tile_bytes());
        Self { terrain_bytes, baked_tiles: baked_tiles as usize }
    }

    pub fn baked_tile_bytes() -> u64 {
        super::BAKED_CHANNELS.iter().map(|channel: &Channel| channel.bytes(Grid::default()) as u64).sum()
    }
}
