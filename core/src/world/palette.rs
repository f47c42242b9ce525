//! The colours that a host's material blends by altitude, slope and latitude.

/// Linear RGB.
pub type Colour = [f32; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    /// Level ground at each of `heights_m`, blended between them.
    pub ground: [Colour; 4],
    pub heights_m: [f32; 4],
    /// Patches of level ground, most of them in a body's subtropics.
    pub dry: Colour,
    pub cliff: Colour,
    pub snow: Colour,
    /// Where snow starts at the equator. On a body it falls to 0 near the poles.
    pub snow_line_m: Option<f32>,
    pub shore: Colour,
    pub shallow_water: Colour,
    pub deep_water: Colour,
}

impl Palette {
    pub const EARTH: Self = Self {
        ground: [[0.050, 0.095, 0.022], [0.036, 0.075, 0.020], [0.085, 0.095, 0.040], [0.135, 0.115, 0.085]],
        heights_m: [0.0, 700.0, 1900.0, 3200.0],
        dry: [0.33, 0.235, 0.12],
        cliff: [0.115, 0.105, 0.098],
        snow: [0.80, 0.82, 0.86],
        snow_line_m: Some(5300.0),
        shore: [0.42, 0.35, 0.22],
        shallow_water: [0.018, 0.105, 0.140],
        deep_water: [0.003, 0.018, 0.065],
    };

    pub const MOON: Self = Self {
        ground: [[0.085, 0.085, 0.090], [0.105, 0.104, 0.105], [0.200, 0.194, 0.184], [0.250, 0.243, 0.230]],
        heights_m: [-4500.0, -2000.0, -500.0, 3000.0],
        dry: [0.19, 0.183, 0.172],
        cliff: [0.29, 0.285, 0.275],
        snow_line_m: None,
        ..Self::EARTH
    };

    /// The same colours on relief that is `factor` times as tall.
    pub fn scaled(self, factor: f32) -> Self {
        Self {
            heights_m: self.heights_m.map(|height_m| height_m * factor),
            snow_line_m: self.snow_line_m.map(|height_m| height_m * factor),
            ..self
        }
    }
}
