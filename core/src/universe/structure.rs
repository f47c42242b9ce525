//! The galaxy at large: an exponential disc with four arms, a barred bulge, and a layer of dust.
//!
//! Sizes are the Milky Way's, and the seed winds the arms and places the clouds. Lengths are light years.

use super::random::{Random, mix};
use glam::{DVec2, DVec3, Vec3Swizzles};
use libm::{atan2, cos, exp, log};
use std::f64::consts::{PI, TAU};

/// How many times dust dims red, green and blue more than it does visual magnitudes.
pub const REDDENING: [f64; 3] = [0.82, 1.0, 1.28];

/// Where the Sun is in the Milky Way. Every tier's cells have a corner under it.
pub(super) const HOME_LY: DVec3 = DVec3::new(-26_624.0, 0.0, 56.0);
const HOME_RADIUS_LY: f64 = -HOME_LY.x;

const DISC_SCALE_LY: f64 = 9000.0;
const EDGE_LY: f64 = 8000.0;
const BULGE_RADII_LY: DVec3 = DVec3::new(5200.0, 3000.0, 2100.0);
/// At the centre, in densities at home.
const BULGE_DENSITY: f64 = 45.0;
const ARMS: f64 = 4.0;
/// Home lies this far round from the middle of an arm, where a whole turn reaches the next.
const HOME_PHASE: f64 = 0.55 * PI;

/// In suns per cubic light year at home.
const OLD_LIGHT: f64 = 0.0011;
const YOUNG_LIGHT: f64 = 0.0005;
const OLD_LAYER: Layer = Layer(1100.0);
const YOUNG_LAYER: Layer = Layer(280.0);
const DUST_LAYER: Layer = Layer(330.0);
/// The mean at home's distance from the centre: a magnitude a kiloparsec.
const DUST_MAG_PER_LY: f64 = 1.0 / 3260.0;
const CLOUD_LY: f64 = 700.0;

/// What fills space at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Medium {
    /// Yellow starlight of the disc and the bulge, in suns per cubic light year.
    pub old_light: f64,
    /// Blue starlight, most of it in the arms.
    pub young_light: f64,
    /// Visual magnitudes of dimming per light year.
    pub dust: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Structure {
    /// Radians that an arm turns through while its radius grows by a factor of e.
    winding: f64,
    bar: DVec2,
    cloud_key: u64,
}

/// Densities in the middle plane, as multiples of home's.
#[derive(Clone, Copy, Default)]
pub(super) struct Disc {
    pub old: f64,
    pub young: f64,
    dust: f64,
}

/// A layer of this half-thickness. Its profile has a cheap integral and inverse, and tails that pass for a halo.
#[derive(Clone, Copy)]
pub(super) struct Layer(pub f64);

impl Layer {
    fn density(self, z: f64) -> f64 {
        let fall = 1.0 + z * z / (self.0 * self.0);
        1.0 / (fall * fall.sqrt())
    }

    /// The integral of the density from the middle plane.
    pub fn column(self, z: f64) -> f64 {
        self.0 * z / (self.0 * self.0 + z * z).sqrt()
    }

    pub fn height_of_column(self, column: f64) -> f64 {
        self.0 * column / (self.0 * self.0 - column * column).sqrt()
    }

    fn mean_density(self, from_z: f64, to_z: f64) -> f64 {
        let rise = to_z - from_z;
        if rise.abs() < 0.01 { self.density(from_z) } else { (self.column(to_z) - self.column(from_z)) / rise }
    }
}

impl Structure {
    /// No generated star and no dust lies farther from the axis.
    pub const RADIUS_LY: f64 = 56_000.0;
    /// Nor farther from the middle plane.
    pub const HALF_HEIGHT_LY: f64 = 12_288.0;

    pub(super) fn new(seed: u64) -> Self {
        let mut random = Random::new(seed).branch(-4);
        let bar = DVec2::new(1.0, random.between(-1.0, 1.0)).normalize();
        Self { winding: random.between(3.6, 4.8), bar, cloud_key: random.bits() }
    }

    pub fn sample(&self, at_ly: DVec3) -> Medium {
        let disc = self.disc(at_ly.xy());
        Medium {
            old_light: OLD_LIGHT * (disc.old * OLD_LAYER.density(at_ly.z) + self.bulge(at_ly)),
            young_light: YOUNG_LIGHT * disc.young * YOUNG_LAYER.density(at_ly.z),
            dust: self.flattened_dust(disc, at_ly) * DUST_LAYER.density(at_ly.z),
        }
    }

    /// The visual magnitudes by which dust dims a star for an eye.
    pub fn extinction(&self, eye_ly: DVec3, star_ly: DVec3) -> f64 {
        self.extinction_up_to(eye_ly, star_ly, f64::INFINITY)
    }

    /// Stops once the sum passes `enough`.
    pub(super) fn extinction_up_to(&self, eye_ly: DVec3, star_ly: DVec3, enough: f64) -> f64 {
        let Some(direction) = (star_ly - eye_ly).try_normalize() else { return 0.0 };
        // The steps lengthen away from the eye, or from where its ray enters the galaxy.
        let nearest = -eye_ly.dot(direction);
        let inside = (Self::RADIUS_LY * Self::RADIUS_LY - (eye_ly + direction * nearest).length_squared()).max(0.0);
        let (mut along, end) = ((nearest - inside.sqrt()).max(0.0), eye_ly.distance(star_ly));
        let (mut step, mut sum) = (CLOUD_LY / 2.0, 0.0);
        while along < end && sum <= enough {
            let length = step.min(end - along);
            let [from, to] = [along, along + length].map(|along| eye_ly + direction * along);
            let middle = from.midpoint(to);
            sum += self.flattened_dust(self.disc(middle.xy()), middle) * DUST_LAYER.mean_density(from.z, to.z) * length;
            (along, step) = (along + step, step * 1.35);
        }
        sum
    }

    pub(super) fn disc(&self, at_ly: DVec2) -> Disc {
        let radius = at_ly.length();
        if radius >= Self::RADIUS_LY {
            return Disc::default();
        }
        let fall = exp((HOME_RADIUS_LY - radius) / DISC_SCALE_LY) * ramp(Self::RADIUS_LY - radius, 0.0, EDGE_LY);
        let turn = atan2(-at_ly.y, -at_ly.x) - self.winding * log(radius.max(1.0) / HOME_RADIUS_LY);
        let crest = 0.5 + 0.5 * cos((ARMS * turn + HOME_PHASE) % TAU);
        // The bar has swept the middle clear of gas.
        let gas = ramp(radius, 3000.0, 12_000.0);
        let arm = gas * crest * crest * crest;
        Disc {
            old: fall * (0.96 + 0.5 * arm),
            young: fall * (0.1 + 0.9 * gas) * (0.75 + 3.4 * arm),
            dust: fall.sqrt() * (0.2 + 0.8 * gas) * (0.55 + 1.5 * arm),
        }
    }

    /// As a multiple of the density at home.
    pub(super) fn bulge(&self, at_ly: DVec3) -> f64 {
        let along_bar = DVec3::new(self.bar.dot(at_ly.xy()), self.bar.perp_dot(at_ly.xy()), at_ly.z);
        let reach = (along_bar / BULGE_RADII_LY).length();
        if reach < 5.0 { BULGE_DENSITY * exp(-reach * (1.0 + 0.4 * reach)) } else { 0.0 }
    }

    /// The dust before its layer thins it.
    fn flattened_dust(&self, disc: Disc, at_ly: DVec3) -> f64 {
        let cloud = self.noise(at_ly / DVec3::new(CLOUD_LY, CLOUD_LY, CLOUD_LY / 2.0));
        // Like the Sun, home sits in a bubble that supernovae have blown clear.
        let bubble = 0.25 + 0.75 * ramp(at_ly.distance_squared(HOME_LY), 0.0, 700.0 * 700.0);
        DUST_MAG_PER_LY * disc.dust * bubble * (0.2 + 4.4 * cloud * cloud * cloud)
    }

    /// Value noise from 0 to 1.
    fn noise(&self, at: DVec3) -> f64 {
        let corner = at.floor();
        let [u, v, w] = (at - corner).to_array().map(|share| ramp(share, 0.0, 1.0));
        let [x, y, z] = corner.to_array().map(|count| count as i64 as u64);
        let value = |dx: u64, dy: u64, dz: u64| {
            let key = x.wrapping_add(dx).wrapping_add(y.wrapping_add(dy) << 21).wrapping_add(z.wrapping_add(dz) << 42);
            f64::from(mix(key ^ self.cloud_key) as u32)
        };
        let blend = |from: f64, to: f64, share: f64| from + (to - from) * share;
        let row = |dy, dz| blend(value(0, dy, dz), value(1, dy, dz), u);
        blend(blend(row(0, 0), row(1, 0), v), blend(row(0, 1), row(1, 1), v), w) / f64::from(u32::MAX)
    }
}

/// Eases from 0 to 1.
fn ramp(value: f64, from: f64, to: f64) -> f64 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
