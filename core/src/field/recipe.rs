//! The few numbers that describe generated ground.

use super::weather::Weather;

/// Sizes are metres on any body, so a small one is not a shrunken large one. A height or a share of
/// zero leaves its landform out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub weather: Weather,
    /// The height scale of the broadest swells.
    pub swell_m: f64,
    /// How fast finer swells die away: 0.7 gives ragged coasts, and 1.4 smooth lumps.
    pub smoothness: f64,
    /// How far basins (oceans, maria) lie below the rest, and the share of the body that lies below zero.
    pub basin_m: f64,
    pub basin_share: f64,
    pub hills_m: f64,
    /// Of the steepest octave of hills.
    pub hill_slope: f64,
    pub mountains_m: f64,
    /// The slope that the finest octaves give to all ground.
    pub roughness: f64,
    /// From 0 to 1: how deeply gullies cut the slopes.
    pub erosion: f64,
    pub volcano_m: f64,
    /// A volcano's radius over its height.
    pub volcano_spread: f64,
    pub dunes_m: f64,
    pub ice_sheet_m: f64,
    /// The tallest ridges on a shell of ice.
    pub cracks_m: f64,
    /// From 0 to 1.
    pub crater_density: f64,
    pub crater_freshness: f64,
    /// Air stops or buries most craters under the first of these diameters.
    pub crater_diameters_m: [f64; 2],
    /// The diameter past which craters grow wide and flat rather than deep.
    pub complex_crater_m: f64,
    /// From 0 to 1: the brightness of fresh ejecta, the darkness of lava in basins and elsewhere, and
    /// how much of the ground minerals stain.
    pub ejecta: f64,
    pub basalt_plains: f64,
    pub basalt_patches: f64,
    pub stains: f64,
}
