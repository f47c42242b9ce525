//! The atmosphere: the sky, and the uniforms of `air.gdshaderinc` in every material that includes it.

use super::Appearance;
use super::sky::{Layer, SkyPass, built_in_shader};
use super::sun::{Sun, SunFinder};
use crate::convert::{exact, rounded, rounded_basis};
use facett::world::Air;
use facett::{Shape, World};
use glam::{DAffine3, DMat3, DVec3};
use godot::classes::{Camera3D, SceneTree, ShaderMaterial, Viewport, World3D};
use godot::prelude::*;

/// Of the ball that a flat region pretends to lie on.
const REGION_RADIUS_M: f64 = 6_371_000.0;
/// A little more than the real one, which is two pixels wide in a small window.
const SUN_DIAMETER_DEG: f32 = 0.8;
/// East, north and up, for a scene with no light.
const IMAGINED_SUN: DVec3 = DVec3::new(-0.48, -0.6, 0.64);
/// Above this many scale heights, the eye is in space.
const SPACE_HEIGHTS: f64 = 11.0;
/// What the sky draws where there is no terrain below the horizon.
const DISTANT_SEA: Vector3 = Vector3::new(0.012, 0.04, 0.085);
const DISTANT_LAND: Vector3 = Vector3::new(0.13, 0.11, 0.07);

/// One of the cameras that see the air.
pub struct Onlooker<'a> {
    pub camera: &'a Gd<Camera3D>,
    pub viewport: &'a Gd<Viewport>,
    /// In the scene, and body-fixed.
    pub position: Vector3,
    pub eye: DVec3,
}

/// What lies behind a view's sky, as `air.gdshaderinc` numbers it.
#[derive(Clone, Copy, PartialEq)]
enum Background {
    Environment,
    Space,
    Transparent,
}

impl Background {
    #[inline]
    fn of(scene: &Gd<World3D>, camera: &Gd<Camera3D>, viewport: &Gd<Viewport>) -> Self {
        let environment =
            scene.get_environment().or_else(|| scene.get_fallback_environment()).or_else(|| camera.get_environment());
        match environment {
            Some(_) => Self::Environment,
            None if viewport.has_transparent_background() => Self::Transparent,
            None => Self::Space,
        }
    }

    fn number(self) -> f32 {
        (self as u8).into()
    }
}

/// Everything but the world and the cameras that the uniforms depend on.
#[derive(Clone, Copy, PartialEq)]
struct Setting {
    appearance: Appearance,
    sun: Sun,
    needs_space: bool,
}

/// The shaders place each camera in the air themselves, so one set of uniforms serves every view.
pub struct Atmosphere {
    space: SkyPass,
    sky: SkyPass,
    /// Those two passes' own come first.
    materials: Vec<Gd<ShaderMaterial>>,
    finder: SunFinder,
    scene: Gd<World3D>,
    world: Option<World>,
    air: Option<Air>,
    setting: Option<Setting>,
    backgrounds: Vec<Vector4>,
    body_to_scene: Option<DAffine3>,
    eyes: Vec<DVec3>,
}

impl Atmosphere {
    pub fn new(scene: Gd<World3D>, tree: Gd<SceneTree>) -> Self {
        let (shader, scenario) = (built_in_shader("sky.gdshader"), scene.get_scenario());
        let space = SkyPass::new(&shader, Layer::Space, scenario);
        let sky = SkyPass::dome(&shader, Layer::FarAir, scenario);
        Self {
            materials: vec![space.material.clone(), sky.material.clone()],
            space,
            sky,
            finder: SunFinder::new(tree, scenario),
            scene,
            world: None,
            air: None,
            setting: None,
            backgrounds: Vec::new(),
            body_to_scene: None,
            eyes: Vec::new(),
        }
    }

    /// The materials to keep up to date, from the next `update` on.
    pub fn set_materials(&mut self, materials: impl IntoIterator<Item = Gd<ShaderMaterial>>) {
        self.materials.truncate(2);
        self.materials.extend(materials);
        self.world = None;
    }

    /// Draws no sky, and lets go of its world, until the next `update`.
    pub fn rest(&mut self) {
        self.world = None;
        [&self.space, &self.sky].iter().for_each(|pass| pass.show(false, 0));
    }

    /// Sets only the uniforms whose sources have changed.
    pub fn update(&mut self, world: &World, onlookers: &[Onlooker], body_to_scene: DAffine3, appearance: Appearance) {
        if !self.world.as_ref().is_some_and(|old| old.is(world)) {
            self.set_world(world);
        }
        let setting = Setting { appearance, sun: self.sun(appearance), needs_space: self.set_backgrounds(onlookers) };
        if self.setting.replace(setting) != Some(setting) {
            self.set_setting(&setting);
            self.body_to_scene = None;
        }
        let Some(air) = self.air.filter(|_| appearance.has_atmosphere) else { return };
        if self.body_to_scene.replace(body_to_scene) != Some(body_to_scene) {
            let place = air_place_uniforms(world.shape(), &air, body_to_scene);
            place.into_iter().for_each(|(name, value)| self.set(name, value));
            self.eyes.clear();
        }
        let eyes = onlookers.iter().map(|onlooker| onlooker.eye);
        if !eyes.clone().eq(self.eyes.iter().copied()) {
            self.eyes = eyes.collect();
            self.set_eyes(world.shape(), &air, body_to_scene, setting.sun);
        }
    }

    #[inline]
    pub fn has_same_setting<'a>(
        &mut self,
        onlookers: impl Iterator<Item = (&'a Gd<Camera3D>, &'a Gd<Viewport>)>,
    ) -> bool {
        self.setting.is_some_and(|setting| setting.sun == self.sun(setting.appearance))
            && onlookers
                .zip(self.backgrounds.iter().cycle())
                .all(|((camera, viewport), entry)| Background::of(&self.scene, camera, viewport).number() == entry.w)
    }

    #[inline]
    fn sun(&mut self, appearance: Appearance) -> Sun {
        if appearance.has_atmosphere { self.finder.sun() } else { Sun::Hidden }
    }

    fn set(&mut self, name: &str, value: impl ToGodot) {
        let (name, value) = (StringName::from(name), value.to_variant());
        self.materials.iter_mut().for_each(|material| material.set_shader_parameter(&name, &value));
    }

    fn set_world(&mut self, world: &World) {
        (self.world, self.air, self.setting) = (Some(world.clone()), world.air(), None);
        self.backgrounds.clear();
        let Some(air) = self.air else { return };
        air_uniforms(world.shape(), &air).into_iter().for_each(|(name, value)| self.set(name, value));
        let distant = if world.sea_level_m().is_some() { DISTANT_SEA } else { DISTANT_LAND };
        self.sky.material.set_shader_parameter("distant_ground", &distant.to_variant());
    }

    fn set_setting(&mut self, setting: &Setting) {
        let Appearance { has_atmosphere, is_visible, is_in_system, layers, .. } = setting.appearance;
        let has_air = has_atmosphere && self.air.is_some();
        let (colour, diameter_deg) = match setting.sun {
            Sun::Shining(light) => {
                self.set("facett_air_sun", light.towards.normalized_or_zero());
                let Color { r, g, b, .. } = light.colour.srgb_to_linear();
                (Vector3::new(r, g, b) * light.energy.max(0.0), light.diameter_deg.max(SUN_DIAMETER_DEG))
            }
            Sun::Hidden => (Vector3::ZERO, 0.0),
            Sun::Absent => (Vector3::ONE, 0.0),
        };
        self.set("facett_air_is_on", has_air);
        self.set("facett_air_sun_colour", colour);
        self.set("facett_air_is_sun_imagined", setting.sun == Sun::Absent);
        self.set("facett_air_has_sun_shadows", matches!(setting.sun, Sun::Shining(light) if light.casts_shadows));
        self.sky.set("sun_radius", if is_in_system { 0.0 } else { 0.5 * diameter_deg.to_radians() });
        self.sky.set("hides_stars", !is_in_system);
        // Without air, the sky is only the sun's disc.
        self.sky.show(is_visible && has_atmosphere && (has_air || !is_in_system), layers);
        self.space.show(is_visible && has_atmosphere && setting.needs_space, layers);
    }

    /// Returns whether any view needs black space drawn. Where views differ, each knows itself by its position.
    fn set_backgrounds(&mut self, onlookers: &[Onlooker]) -> bool {
        let entry = |onlooker: &Onlooker| {
            let Vector3 { x, y, z } = onlooker.position;
            Vector4::new(x, y, z, Background::of(&self.scene, onlooker.camera, onlooker.viewport).number())
        };
        let mut entries: Vec<Vector4> = onlookers.iter().map(entry).collect();
        if let Some(&Vector4 { w, .. }) = entries.first().filter(|first| entries.iter().all(|entry| entry.w == first.w))
        {
            entries = vec![Vector4::new(0.0, 0.0, 0.0, w)];
        }
        if entries != self.backgrounds {
            self.set("facett_air_backgrounds", PackedVector4Array::from(entries.as_slice()));
            self.set("facett_air_background_count", entries.len() as i32);
            self.backgrounds = entries;
        }
        self.backgrounds.iter().any(|entry| entry.w == Background::Space.number())
    }

    fn set_eyes(&mut self, shape: &Shape, air: &Air, body_to_scene: DAffine3, sun: Sun) {
        // The shader needs a direction even from a sun that gives no light.
        if !matches!(sun, Sun::Shining(light) if exact(light.towards).length() > 0.0) {
            let towards = shape.project(self.eyes[0]).0.east_north_up(shape) * IMAGINED_SUN;
            self.set("facett_air_sun", rounded((body_to_scene.matrix3 * towards).normalize_or_zero()));
        }
        let ball = Ball::new(shape, air);
        let is_inside = self.eyes.iter().any(|&eye| ball.eye(eye).length() < ball.radius + SPACE_HEIGHTS);
        self.sky.set_layer(if is_inside { Layer::NearAir } else { Layer::FarAir });
    }
}

/// What `air.gdshaderinc` needs to know of a body's air.
pub fn air_uniforms(shape: &Shape, air: &Air) -> [(&'static str, Variant); 7] {
    let colour = |levels: [f32; 3]| Vector3::from_array(levels).to_variant();
    [
        ("facett_air_radius", Ball::new(shape, air).radius.to_variant()),
        ("facett_air_dust_height", (air.dust_height_m / air.scale_height_m).to_variant()),
        ("facett_air_gas", colour(air.gas_depth)),
        ("facett_air_ozone", colour(air.ozone_depth)),
        ("facett_air_dust", colour(air.dust_depth)),
        ("facett_air_dust_albedo", colour(air.dust_albedo)),
        ("facett_air_dust_asymmetry", colour(air.dust_asymmetry)),
    ]
}

/// And of where that air is in the scene.
pub fn air_place_uniforms(shape: &Shape, air: &Air, body_to_scene: DAffine3) -> [(&'static str, Variant); 3] {
    let (ball, scene_to_body) = (Ball::new(shape, air), body_to_scene.inverse());
    [
        ("facett_air_origin", rounded(ball.eye(scene_to_body.translation)).to_variant()),
        ("facett_air_travel", rounded(ball.travel).to_variant()),
        ("facett_air_from_scene", rounded_basis(DMat3::from_diagonal(ball.scale) * scene_to_body.matrix3).to_variant()),
    ]
}

/// A body stretched into the ball that the air lies on, in scale heights.
struct Ball {
    radius: f64,
    scale: DVec3,
    /// A region's ball stays under the eye, so only the eye's height counts.
    travel: DVec3,
    datum: DVec3,
}

impl Ball {
    fn new(shape: &Shape, air: &Air) -> Self {
        let radius = if shape.is_plane() { REGION_RADIUS_M } else { shape.radius_m() } / air.scale_height_m;
        match *shape {
            Shape::Ellipsoid { radii_m, .. } => {
                Self { radius, scale: radius / radii_m, travel: DVec3::ONE, datum: DVec3::ZERO }
            }
            _ => Self { radius, scale: DVec3::ONE / air.scale_height_m, travel: DVec3::Z, datum: DVec3::Z * radius },
        }
    }

    fn eye(&self, body_fixed: DVec3) -> DVec3 {
        self.datum + body_fixed * self.scale * self.travel
    }
}
