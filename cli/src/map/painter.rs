//! The colours of a map: the world's palette or pictures, lit from the north-west.

use crate::survey::Survey;
use facett::field::Band;
use facett::geo::Foot;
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
/// A palette holds albedos, which are too dark to show as they are.
const EXPOSURE: f32 = 2.0;
/// The share of the sea floor's shading that shows through the water.
const SEA_FLOOR_SHADING: f32 = 0.35;
/// The share that shows on a picture, which has shadows of its own.
const PICTURE_SHADING: f32 = 0.7;
const GAMMA: f32 = 2.2;

pub struct Painter {
    shape: Shape,
    palette: Palette,
    /// Takes the place of the world's own water.
    sea_level_m: Option<f32>,
    /// The depth by which water has lost most of its shallow colour.
    murky_depth_m: f32,
    exaggeration: f32,
    curve: Curve,
}

impl Painter {
    /// `band` is the one that the map samples, because slopes steepen with detail.
    pub fn new(world: &World, sea_level_m: Option<f32>, band: Band) -> Result<Self> {
        let (shape, palette, murky_depth_m) = (*world.shape(), *world.palette(), world.recipe().swell_m as f32);
        let painter = Self { shape, palette, sea_level_m, murky_depth_m, exaggeration: 1.0, curve: Curve::new() };
        let mut squares = Vec::new();
        for (foot, surface) in Survey::of_longer_side(world, SURVEY_SIDE).cells(band)? {
            if painter.depth_m(&surface) <= 0.0 {
                squares.push(downhill(&shape, &foot, &surface).length_squared());
            }
        }
        let slope = (squares.iter().sum::<f32>() / squares.len().max(1) as f32).sqrt();
        Ok(Self { exaggeration: (TYPICAL_SLOPE / slope).clamp(1.0, MAX_EXAGGERATION), ..painter })
    }

    /// Red, green and blue of each place, in sRGB as `draped` is.
    pub fn paint(&self, feet: &[Foot], surfaces: &[Surface], draped: &[[u8; 4]]) -> Vec<u8> {
        // In short loops, the processor works on the square roots of several pixels at once.
        let downhills = Vec::from_iter(feet.iter().zip(surfaces).map(|(foot, own)| downhill(&self.shape, foot, own)));
        let lights = Vec::from_iter(downhills.iter().map(|&downhill| self.light(downhill)));
        let colours = Vec::from_iter((0..feet.len()).map(|k| self.colour(&surfaces[k], downhills[k], lights[k])));
        let pixel = |k: usize| {
            self.under_picture(colours[k].map(|linear| self.curve.level(linear)), &surfaces[k], lights[k], draped[k])
        };
        Vec::from_iter((0..feet.len()).map(|k| pixel(k).to_array().map(|level| (level + 0.5) as u8))).into_flattened()
    }

    fn light(&self, downhill: Vec2) -> f32 {
        let sunlight = (downhill * self.exaggeration).extend(1.0).normalize().dot(SUN).max(0.0) / SUN.z;
        // The power deepens shadows and brightens lit slopes, which the sRGB curve would flatten.
        AMBIENT + (1.0 - AMBIENT) * sunlight * sunlight.sqrt()
    }

    fn colour(&self, surface: &Surface, downhill: Vec2, light: f32) -> Vec3 {
        let depth_m = self.depth_m(surface);
        if depth_m > 0.0 {
            return self.water(depth_m, surface) * (1.0 + SEA_FLOOR_SHADING * (light - 1.0));
        }
        let slope = (downhill.length_squared() / (downhill.length_squared() + 1.0)).sqrt();
        Vec3::from(self.palette.ground(&surface.cover, slope)) * light
    }

    fn under_picture(&self, levels: Vec3, surface: &Surface, light: f32, draped: [u8; 4]) -> Vec3 {
        // A picture shows its own seas, so only water that was asked for hides it.
        let is_wet = self.depth_m(surface) > 0.0;
        if draped[3] == 0 || is_wet && self.sea_level_m.is_some() {
            return levels;
        }
        let shading = if is_wet { SEA_FLOOR_SHADING * PICTURE_SHADING } else { PICTURE_SHADING };
        let brightness = (1.0 + shading * (light - 1.0)).powf(1.0 / GAMMA);
        let pictured = Vec3::new(draped[0].into(), draped[1].into(), draped[2].into()) * brightness;
        levels.lerp(pictured, f32::from(draped[3]) / 255.0)
    }

    fn depth_m(&self, surface: &Surface) -> f32 {
        self.sea_level_m.unwrap_or(surface.water_level_m) - surface.height_m
    }

    fn water(&self, depth_m: f32, surface: &Surface) -> Vec3 {
        let murk = 1.0 - (-(depth_m / self.murky_depth_m).sqrt()).exp();
        let open = Vec3::from(self.palette.shallow_water).lerp(self.palette.deep_water.into(), murk);
        open.lerp(self.palette.ice.into(), ramp(0.35, 0.65, surface.cover.ice))
    }
}

/// The fall in metres a metre, eastward and northward.
fn downhill(shape: &Shape, foot: &Foot, surface: &Surface) -> Vec2 {
    let normal = foot.east_north_up(shape).transpose().as_mat3() * surface.normal;
    normal.truncate() / normal.z.max(1e-3)
}

/// Eases from 0 at `from` to 1 at `to`.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// `encode`, from a table.
struct Curve(Vec<f32>);

impl Curve {
    /// Brighter colours all look white.
    const BRIGHTEST: f32 = 4.0;
    /// The darkest step is under a level of sRGB.
    const STEPS: usize = 1 << 15;

    fn new() -> Self {
        Self((0..=Self::STEPS).map(|step| encode(step as f32 * (Self::BRIGHTEST / Self::STEPS as f32))).collect())
    }

    fn level(&self, linear: f32) -> f32 {
        self.0[((linear * (Self::STEPS as f32 / Self::BRIGHTEST) + 0.5) as usize).min(Self::STEPS)]
    }
}

/// Rolls off the highlights, so that sunlit snow keeps its relief, and applies the sRGB curve.
fn encode(linear: f32) -> f32 {
    let exposed = 1.0 - (-EXPOSURE * linear).exp();
    let curved = if exposed <= 0.003_130_8 { 12.92 * exposed } else { 1.055 * exposed.powf(1.0 / 2.4) - 0.055 };
    255.0 * curved
}
