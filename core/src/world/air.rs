//! A body's atmosphere, for a host that draws one.

use super::Facts;
use crate::geo::Shape;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Air {
    pub scale_height_m: f32,
    /// Scattering a metre at the datum, for red, green and blue.
    pub rayleigh_per_m: [f32; 3],
}

impl Air {
    pub(super) fn new(facts: &Facts, _shape: &Shape) -> Option<Self> {
        let density = (facts.air_bar * 288.0 / facts.temperature_k) as f32;
        facts.has_air().then(|| Self {
            scale_height_m: (287.0 * facts.temperature_k / facts.gravity_m_s2) as f32,
            rayleigh_per_m: [5.8e-6, 13.5e-6, 33.1e-6].map(|per_m| per_m * density),
        })
    }
}
