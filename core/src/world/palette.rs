//! The colours that a host's material blends by cover and slope.

use super::Facts;
use crate::field::{Cover, Dice};
use glam::Vec3;

/// An albedo, in linear RGB.
pub type Colour = [f32; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    /// Bare ground that is level, and that is steep.
    pub soil: Colour,
    pub rock: Colour,
    /// At a vegetation of 0.3, 0.6 and 0.9.
    pub steppe: Colour,
    pub grass: Colour,
    pub forest: Colour,
    pub ice: Colour,
    pub ejecta: Colour,
    pub basalt: Colour,
    pub minerals: Colour,
    pub shore: Colour,
    pub shallow_water: Colour,
    pub deep_water: Colour,
    /// How much minerals and ejecta show on ice: 0 for snow, 1 for an old shell.
    pub ice_staining: f32,
}

const TEMPERATE: Palette = Palette {
    soil: [0.205, 0.155, 0.088],
    rock: [0.150, 0.135, 0.120],
    steppe: [0.190, 0.160, 0.068],
    grass: [0.075, 0.112, 0.028],
    forest: [0.029, 0.062, 0.017],
    ice: [0.78, 0.81, 0.85],
    ejecta: [0.30, 0.27, 0.22],
    basalt: [0.050, 0.045, 0.042],
    minerals: [0.44, 0.30, 0.13],
    shore: [0.40, 0.34, 0.23],
    shallow_water: [0.012, 0.085, 0.095],
    deep_water: [0.002, 0.012, 0.040],
    ice_staining: 0.0,
};

/// Steppe, grass and forest: green, teal, golden and russet.
const FLORAS: [[Colour; 3]; 4] = [
    [[0.200, 0.180, 0.060], [0.070, 0.125, 0.022], [0.020, 0.066, 0.014]],
    [[0.165, 0.165, 0.085], [0.045, 0.115, 0.060], [0.014, 0.058, 0.042]],
    [[0.260, 0.190, 0.065], [0.165, 0.140, 0.028], [0.066, 0.072, 0.014]],
    [[0.235, 0.160, 0.070], [0.165, 0.082, 0.026], [0.090, 0.030, 0.017]],
];
/// What a dry world's rust is multiplied by: red, ochre, sand, grey and maroon.
const DESERT_TINTS: [Colour; 5] =
    [[1.05, 0.92, 0.85], [1.28, 1.4, 1.15], [1.35, 1.95, 2.3], [0.8, 1.35, 2.05], [0.8, 0.72, 0.95]];
/// Of bare rock: grey, tan, slate and brown.
const ROCK_TINTS: [Colour; 4] = [[1.0, 1.0, 1.0], [1.15, 1.0, 0.8], [0.84, 0.92, 1.04], [0.92, 0.76, 0.64]];
/// An icy shell, and what stains it.
const SHELLS: [[Colour; 2]; 4] = [
    [[0.58, 0.56, 0.52], [0.22, 0.095, 0.040]],
    [[0.56, 0.63, 0.69], [0.075, 0.190, 0.250]],
    [[0.60, 0.53, 0.49], [0.19, 0.065, 0.045]],
    [[0.44, 0.45, 0.46], [0.11, 0.095, 0.080]],
];

impl Palette {
    pub(super) fn new(facts: &Facts) -> Self {
        let bare = |[soil, rock, ejecta, basalt, minerals]: [Colour; 5]| Self {
            soil,
            rock,
            ejecta,
            basalt,
            minerals,
            ..TEMPERATE
        };
        if facts.has_seas() {
            TEMPERATE
        } else if facts.is_icy() {
            let frost = bare([
                [0.34, 0.40, 0.46],
                [0.30, 0.36, 0.43],
                [0.86, 0.89, 0.93],
                [0.36, 0.42, 0.50],
                [0.20, 0.095, 0.048],
            ]);
            Self { ice: [0.52, 0.56, 0.60], ice_staining: 1.0, ..frost }
        } else if facts.has_air() {
            // Dry air rusts the rock.
            bare([
                [0.235, 0.118, 0.066],
                [0.150, 0.078, 0.044],
                [0.36, 0.22, 0.13],
                [0.075, 0.052, 0.040],
                [0.36, 0.195, 0.105],
            ])
        } else {
            // Bare regolith darkens and reddens with age, and more so on bodies too small to have melted.
            let weathering = (facts.age_gyr / 4.5).min(1.0) as f32;
            let tint = if facts.gravity_m_s2 < 0.1 { Vec3::new(0.72, 0.62, 0.52) } else { Vec3::new(1.0, 0.975, 0.94) };
            let aged = |albedo: f32| (Vec3::ONE.lerp(tint, weathering) * albedo * (1.3 - 0.3 * weathering)).into();
            bare([aged(0.185), aged(0.24), [0.44, 0.44, 0.44], [0.068, 0.070, 0.076], aged(0.165)])
        }
    }

    pub(super) fn varied(self, facts: &Facts, hue: Option<u64>) -> Self {
        let Some(mut dice) = hue.map(Dice) else { return self };
        let (pick, brightness) = (dice.bits() as usize, 1.0 + 0.15 * dice.signed() as f32);
        let tinted = |tint: Colour| {
            let [soil, rock, ejecta, basalt, minerals] =
                [self.soil, self.rock, self.ejecta, self.basalt, self.minerals]
                    .map(|colour| (Vec3::from(colour) * Vec3::from(tint) * brightness).into());
            Self { soil, rock, ejecta, basalt, minerals, ..self }
        };
        if facts.has_seas() {
            let [steppe, grass, forest] = FLORAS[pick % FLORAS.len()];
            Self { steppe, grass, forest, ..tinted([1.0; 3]) }
        } else if facts.is_icy() {
            let [ice, minerals] = SHELLS[pick % SHELLS.len()];
            Self { ice, minerals, ..self }
        } else if facts.has_air() {
            tinted(DESERT_TINTS[pick % DESERT_TINTS.len()])
        } else {
            tinted(ROCK_TINTS[pick % ROCK_TINTS.len()])
        }
    }

    /// The colour of dry ground with no fine grain. `slope` is the sine of its angle.
    #[inline]
    pub fn ground(&self, cover: &Cover, slope: f32) -> Colour {
        let ramp = |from: f32, to: f32, value: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
        let deposits = [
            (self.minerals, cover.minerals),
            (self.rock, ramp(0.5, 0.7, slope)),
            (self.basalt, cover.basalt),
            (self.ejecta, cover.ejecta),
            (self.steppe, ramp(0.12, 0.3, cover.vegetation)),
            (self.grass, ramp(0.3, 0.6, cover.vegetation)),
            (self.forest, ramp(0.6, 0.9, cover.vegetation)),
            (self.ice, ramp(0.35, 0.65, cover.ice)),
            (self.minerals, self.ice_staining * cover.minerals),
            (self.ejecta, self.ice_staining * cover.ejecta),
        ];
        deposits.into_iter().fold(Vec3::from(self.soil), |colour, (next, share)| colour.lerp(next.into(), share)).into()
    }
}
