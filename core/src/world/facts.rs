//! A body's facts, and the geology that follows from them.

use crate::Result;
use crate::error::check_range;
use crate::field::{FINEST_CELL_M, POLAR_CHILL, Recipe, Weather};
use crate::geo::Shape;
use libm::pow;

const EARTH_GRAVITY: f64 = 9.81;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facts {
    pub gravity_m_s2: f64,
    /// Of the surface, in thousands of millions of years.
    pub age_gyr: f64,
    pub air_bar: f64,
    /// The share of the surface under water, or under ice where it is too cold for seas.
    pub water: f64,
    /// The mean over the surface.
    pub temperature_k: f64,
}

impl Facts {
    pub fn check(&self) -> Result<()> {
        check_range("gravity_m_s2", self.gravity_m_s2, 1e-6..=100.0)?;
        check_range("age_gyr", self.age_gyr, 0.0..=14.0)?;
        check_range("air_bar", self.air_bar, 0.0..=100.0)?;
        check_range("water", self.water, 0.0..=1.0)?;
        check_range("temperature_k", self.temperature_k, 1.0..=2000.0)
    }

    pub fn has_air(&self) -> bool {
        self.air_bar >= 0.001
    }

    pub fn has_seas(&self) -> bool {
        self.water > 0.0 && self.air_bar >= 0.01 && (250.0..373.0).contains(&self.temperature_k)
    }

    pub fn has_life(&self) -> bool {
        self.has_seas() && self.air_bar >= 0.2 && self.temperature_k < 325.0
    }

    pub fn is_icy(&self) -> bool {
        self.water > 0.9 && self.temperature_k < 250.0
    }

    /// From 0 to 1.
    pub fn rain(&self) -> f64 {
        if self.has_seas() { (self.water / 0.6).min(1.0).sqrt() } else { 0.0 }
    }

    /// `relief` multiplies the heights. `is_measured` says that a file has set the scale already.
    pub(crate) fn recipe(&self, shape: &Shape, relief: f64, sea_level_m: Option<f32>, is_measured: bool) -> Recipe {
        let (is_wet, is_icy, lightness) = (self.has_seas(), self.is_icy(), EARTH_GRAVITY / self.gravity_m_s2);
        // Rock bears taller relief where it weighs less, ice far less, and no body more than it has room for.
        let bearable_m = 2000.0 * lightness.sqrt() * if is_icy { 0.16 } else { 1.0 };
        let room_m = match shape {
            _ if is_measured => f64::INFINITY,
            Shape::Ellipsoid { radii_m } => 0.025 * radii_m.min_element(),
            Shape::Plane { size_m } => 0.03 * size_m.max_element(),
        };
        let tall_m = (bearable_m.min(room_m) * relief).min(2.5 * room_m);
        // Anything much larger would have pulled itself round.
        let is_rubble = self.gravity_m_s2 < 0.1 && !shape.is_plane() && shape.radius_m() < 300_000.0;
        let is_planet = self.gravity_m_s2 > 2.5 && !is_icy;
        let activity = if is_planet { (1.15 - self.age_gyr / 2.0).clamp(0.22, 1.0) } else { 0.0 };
        let of = |share: f64, applies: bool| if applies { share } else { 0.0 };
        Recipe {
            weather: self.weather(shape, tall_m, sea_level_m),
            swell_m: tall_m
                * if is_rubble {
                    15.0
                } else if is_wet {
                    0.75
                } else {
                    0.9
                },
            // Relief that fills a small body would be steep at every scale.
            smoothness: if is_rubble { 1.45 } else { 0.72 + 0.35 * pow((tall_m / room_m).min(1.0), 2.0) },
            hill_slope: if is_wet { 0.26 } else { 0.11 },
            basin_m: tall_m * if is_wet { 1.85 } else { of(0.35, !is_rubble && !is_icy) + of(0.4, self.has_air()) },
            // Ranges and hills lift some of the basins' rims out of the sea again.
            basin_share: if is_wet { self.water * (1.25 - 0.25 * self.water) } else { 0.27 + of(0.1, self.has_air()) },
            hills_m: tall_m * if is_rubble { 0.5 } else { 0.17 },
            mountains_m: tall_m * activity,
            roughness: if is_wet { 0.09 } else { 0.07 },
            erosion: if is_wet { 1.0 } else { of(0.55, self.has_air()) },
            volcano_m: of(1.6 * tall_m * lightness.clamp(1.0, 2.5), is_planet),
            // Where plates stand still, lava spreads into shields.
            volcano_spread: if activity > 0.5 { 3.6 } else { 18.0 },
            dunes_m: of((0.025 * tall_m * lightness.recip().sqrt().max(0.3)).max(1.0), self.has_air()),
            ice_sheet_m: of(0.8 * tall_m, self.water > 0.0 && !is_icy),
            cracks_m: of(0.3 * tall_m, is_icy),
            crater_density: (self.age_gyr / 4.4).min(1.0)
                * if is_wet { of(0.2, self.age_gyr > 1.0) } else { 1.0 + of(0.25, self.has_air()) },
            crater_freshness: 1.0 - of(0.15, self.has_air()),
            crater_diameters_m: [FINEST_CELL_M + 300.0 * pow(self.air_bar, 0.8), f64::INFINITY],
            complex_crater_m: (3600.0 * lightness).min(1e6) * if is_icy { 0.3 } else { 1.0 },
            ejecta: if self.has_air() { 0.15 } else { 1.0 },
            basalt_plains: of(1.0, !self.has_air() && !is_rubble && !is_icy),
            basalt_patches: if self.has_air() && !is_wet { 0.85 } else { of(0.12, !is_icy) },
            stains: if is_icy { 0.4 } else { 0.75 },
        }
    }

    fn weather(&self, shape: &Shape, tall_m: f64, sea_level_m: Option<f32>) -> Weather {
        let thaw_k = match self.water {
            _ if self.has_seas() => self.temperature_k - 252.0,
            _ if self.is_icy() => -100.0,
            // Frozen water makes caps, of about its share of the surface.
            water if water > 0.0 && self.temperature_k < 273.0 => f64::from(POLAR_CHILL) * pow(1.0 - water, 3.0),
            _ => 1000.0,
        };
        Weather {
            sea_level_m,
            thaw_k: thaw_k as f32,
            // In step with the relief, so that a small world's summits have snow too.
            chill_k_per_m: if self.has_seas() { (12.4 / tall_m) as f32 } else { 0.0 },
            life: self.has_life().into(),
            plane_latitude: shape.is_plane().then_some(0.72),
        }
    }
}
