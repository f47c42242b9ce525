//! Quality and budget.

use crate::error::check_range;
use crate::geo::Grid;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SelectOptions {
    pub grid: Grid,
    /// The most display pixels that a mesh cell spans. A shading sample spans half of that, and 3/16
    /// of it when the whole disc is in view.
    pub cell_px: f64,
    /// The share of a level's range at which it starts to morph into the next coarser one.
    pub morph_start_ratio: f64,
    /// The most patches all round the eyes, before culling, so that turning never changes the detail.
    /// Full quality at 1600 by 900 takes about 3,000 on the ground of an Earth-size planet.
    pub patch_budget: u32,
    /// Patches out of view are kept as shadow casters within this distance of an eye.
    pub shadow_distance_m: f64,
}

impl Default for SelectOptions {
    fn default() -> Self {
        Self {
            grid: Grid::default(),
            cell_px: 16.0,
            morph_start_ratio: 0.66,
            patch_budget: 15_000,
            shadow_distance_m: 200.0,
        }
    }
}

impl SelectOptions {
    pub fn check(&self) -> Result<()> {
        check_range("cell_px", self.cell_px, 1.0..=1024.0)?;
        if !(0.5..1.0).contains(&self.morph_start_ratio) {
            return Err(Error::invalid(
                "morph_start_ratio",
                self.morph_start_ratio,
                "at least 0.5 and below 1 (default 0.66)",
            ));
        }
        check_range("patch_budget", self.patch_budget, 24..=1_000_000)?;
        check_range("shadow_distance_m", self.shadow_distance_m, 0.0..=f64::INFINITY)
    }

    /// Six roots are 24 patches, and each further tile turns one patch into four.
    pub fn tile_budget(&self) -> usize {
        (self.patch_budget as usize).saturating_sub(6) / 3
    }
}
