//! The colour of one place on a map: the world's palette, lit from the north-west.

use crate::survey::Survey;
use facett::field::Band;
use facett::glam::{Vec2, Vec3};
use facett::query::Surface;
use facett::world::Palette;
use facett::{Result, Shape, World};

/// Samples along the longer side of the map when its typical slope is measured.
const SURVEY_SIDE: u32 = 96;
/// Slopes are exaggerated until their root mean square is this. A planet's true ones would not show.
const TYPICAL_SLOPE: f32 = 0.36;
const MAX_EXAGGERATION: f32 = 60.0;
/// East, north and up. With light from anywhere but the top of the page, hills look like hollows.
const SUN: Vec3 = Vec3::new(-0.54, 0.54, 0.645);
const AMBIENT: f32 = 0.16;
/// Deepens shadows and brightens lit slopes, which the sRGB curve would flatten.
const CONTRAST: f32 = 1.5;
/// A palette holds albedos, which are too dark to show as they are.
const EXPOSURE: f32 = 2.0;
/// The share of the sea floor's shading that shows through the water.
const SEA_FLOOR_SHADING: f32 = 0.35;

pub struct Painter {
    shape: Shape,
    palette: Palette,
    sea_level_m: Option<f32>,
    exaggeration: f32,
}

impl Painter {
    /// `band` is the one that the map samples, because slopes steepen with detail.
    pub fn new(world: &World, sea_level_m: Option<f32>, band: Band) -> Result<Self> {
        let shape = *world.shape();
        let mut squares = Vec::new();
        for (place, surface) in Survey::of_longer_side(world, SURVEY_SIDE).cells(band)? {
            if sea_level_m.is_none_or(|level_m| surface.height_m >= level_m) {
                squares.push(downhill(&shape, place, surface)?.length_squared());
            }
        }
        let slope = (squares.iter().sum::<f32>() / squares.len().max(1) as f32).sqrt();
        let exaggeration = (TYPICAL_SLOPE / slope).clamp(1.0, MAX_EXAGGERATION);
        Ok(Self { shape, palette: *world.palette(), sea_level_m, exaggeration })
    }

    /// In sRGB.
    pub fn paint(&self, place: [f64; 2], surface: Surface) -> Result<[u8; 3]> {
        let downhill = downhill(&self.shape, place, surface)?;
        let sunlight = (downhill * self.exaggeration).extend(1.0).normalize().dot(SUN).max(0.0) / SUN.z;
        let light = AMBIENT + (1.0 - AMBIENT) * sunlight.powf(CONTRAST);
        let colour = match self.sea_level_m.filter(|&level_m| surface.height_m < level_m) {
            Some(level_m) => self.water(level_m - surface.height_m) * (1.0 + SEA_FLOOR_SHADING * (light - 1.0)),
            None => {
                let latitude_deg = (!self.shape.is_plane()).then_some(place[1].abs() as f32);
                self.land(surface.height_m, downhill.length(), latitude_deg) * light
            }
        };
        Ok(colour.to_array().map(encode))
    }

    /// The span of the palette's heights, which the widths of its blends are shares of.
    fn relief_m(&self) -> f32 {
        self.palette.heights_m[3] - self.palette.heights_m[0]
    }

    fn water(&self, depth_m: f32) -> Vec3 {
        let murk = 1.0 - (-(depth_m / (0.6 * self.relief_m())).sqrt()).exp();
        Vec3::from(self.palette.shallow_water).lerp(self.palette.deep_water.into(), murk)
    }

    fn land(&self, height_m: f32, slope: f32, latitude_deg: Option<f32>) -> Vec3 {
        let Palette { ground, heights_m, dry, cliff, snow, snow_line_m, shore, .. } = self.palette;
        let mut colour = Vec3::from(ground[0]);
        for (span_m, next) in heights_m.windows(2).zip(&ground[1..]) {
            colour = colour.lerp((*next).into(), ramp(span_m[0], span_m[1], height_m));
        }
        // A world with no snow has no climate, and so no desert belts.
        if let (Some(latitude_deg), Some(_)) = (latitude_deg, snow_line_m) {
            let subtropical = ramp(6.0, 22.0, latitude_deg) * ramp(44.0, 26.0, latitude_deg);
            colour = colour
                .lerp(dry.into(), 0.55 * subtropical * ramp(0.0, 0.12 * self.relief_m(), height_m - heights_m[0]));
        }
        if let Some(level_m) = self.sea_level_m {
            colour = colour.lerp(shore.into(), 0.5 * ramp(0.003 * self.relief_m(), 0.0, height_m - level_m));
        }
        let steepness = ramp(0.3, 1.3, slope);
        colour = colour.lerp(cliff.into(), steepness);
        if let Some(line_m) = snow_line_m {
            // A plane has no latitude, and is taken to be temperate.
            let line_m = line_m * (1.0 - (latitude_deg.unwrap_or(45.0) / 74.0).powi(2));
            let blend_m = 0.1 * self.relief_m();
            colour =
                colour.lerp(snow.into(), ramp(line_m - blend_m, line_m + blend_m, height_m) * (1.0 - 0.7 * steepness));
        }
        colour
    }
}

/// The fall in metres a metre, eastward and northward.
fn downhill(shape: &Shape, place: [f64; 2], surface: Surface) -> Result<Vec2> {
    let normal = shape.foot_of_map(place)?.east_north_up(shape).transpose().as_mat3() * surface.normal;
    Ok(normal.truncate() / normal.z.max(1e-3))
}

/// Eases from 0 at `from` to 1 at `to`.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Rolls off the highlights, so that sunlit snow keeps its relief, and applies the sRGB curve.
fn encode(linear: f32) -> u8 {
    let exposed = 1.0 - (-EXPOSURE * linear).exp();
    let curved = if exposed <= 0.003_130_8 { 12.92 * exposed } else { 1.055 * exposed.powf(1.0 / 2.4) - 0.055 };
    (255.0 * curved).round() as u8
}
