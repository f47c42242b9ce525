//! The budget, and how fast detail arrives.

use crate::Result;
use crate::error::check_range;

/// About as many full nodes lie round an eye in a large city.
const FULL_NODES: u32 = 80;
const MOST_IN_A_NODE: u32 = 16_384;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FeatureOptions {
    /// The most things drawn at once all round the eyes, both sides of each hand-over included. A thing is a building,
    /// a block of merged ones, a point, or the part in one node of up to 32 segments of a road.
    pub budget: u32,
    /// Scales the distances at which nodes refine.
    pub detail: f64,
    /// How long a hand-over takes.
    pub fade_s: f64,
    /// The most vertices that arrive in a frame, unless one mesh has more. Above 50 m/s it is halved.
    pub upload_vertices: u32,
}

impl Default for FeatureOptions {
    fn default() -> Self {
        Self { budget: 200_000, detail: 1.0, fade_s: 0.4, upload_vertices: 32_768 }
    }
}

impl FeatureOptions {
    pub fn check(&self) -> Result<()> {
        check_range("budget", self.budget, 1_000..=10_000_000)?;
        check_range("detail", self.detail, 0.1..=8.0)?;
        check_range("fade_s", self.fade_s, 0.0..=10.0)?;
        check_range("upload_vertices", self.upload_vertices, 1..=u32::MAX)
    }

    /// The most that one node carries.
    pub(super) fn allowance(&self) -> u32 {
        (self.budget / FULL_NODES).min(MOST_IN_A_NODE)
    }
}
