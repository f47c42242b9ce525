//! A gas giant's clouds.

use crate::field::Dice;
use crate::world::Air;
use glam::Vec3;

/// Pale zones, dark belts and an accent, for the clouds that form below each temperature.
const CLOUDS: [(f64, [[f32; 3]; 3]); 5] = [
    (80.0, [[0.26, 0.46, 0.62], [0.09, 0.22, 0.50], [0.50, 0.64, 0.70]]),
    (170.0, [[0.62, 0.55, 0.43], [0.30, 0.16, 0.08], [0.46, 0.22, 0.09]]),
    (350.0, [[0.68, 0.66, 0.60], [0.36, 0.31, 0.25], [0.48, 0.36, 0.22]]),
    (850.0, [[0.14, 0.25, 0.44], [0.05, 0.11, 0.28], [0.26, 0.36, 0.50]]),
    (f64::INFINITY, [[0.20, 0.11, 0.08], [0.06, 0.035, 0.035], [0.30, 0.12, 0.05]]),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Bands {
    /// Linear albedos, evenly spaced in the sine of the latitude from south to north.
    pub colours: [[f32; 3]; Self::COUNT],
    /// The haze above the clouds.
    pub air: Air,
}

impl Bands {
    pub const COUNT: usize = 64;

    pub fn new(seed: u64, temperature_k: f64, radius_m: f64) -> Self {
        let (_, clouds) = CLOUDS.iter().find(|(below_k, _)| temperature_k < *below_k).unwrap_or(&CLOUDS[4]);
        let [zone, belt, accent] = clouds.map(Vec3::from);
        let mut dice = Dice(seed);
        let mut share = move || (0.5 + 0.5 * dice.signed()) as f32;
        let (mut is_belt, mut left, mut band) = (share() < 0.5, 0.0, zone);
        let colours = std::array::from_fn(|index| {
            if left <= 0.0 {
                (is_belt, left) = (!is_belt, 2.0 + 4.0 * share());
                band = zone.lerp(belt, 0.45 * share() + if is_belt { 0.55 } else { 0.0 }).lerp(accent, 0.4 * share());
            }
            left -= 1.0;
            let polar = ((2.0 * index as f32 / (Self::COUNT - 1) as f32 - 1.0).abs() - 0.65).max(0.0) / 0.35;
            (band.lerp(zone.midpoint(belt) * 0.75, polar) * (0.88 + 0.24 * share())).into()
        });
        let scale_height_m = radius_m / 900.0;
        let air = Air {
            scale_height_m,
            gas_depth: [0.02, 0.04, 0.09],
            ozone_depth: [0.0; 3],
            dust_height_m: 0.5 * scale_height_m,
            dust_depth: [0.03; 3],
            dust_albedo: (zone / zone.max_element()).into(),
            dust_asymmetry: [0.6; 3],
        };
        Self { colours, air }
    }

    pub fn albedo(&self) -> [f32; 3] {
        (self.colours.iter().copied().map(Vec3::from).sum::<Vec3>() / Self::COUNT as f32).into()
    }
}
