//! The atmosphere: the sky, and the uniforms of `air.gdshaderinc` in every material that includes it.

use super::Appearance;
use super::sky::{Layer, SkyPass, sky_shader};
use super::sun::{Sun, SunFinder};
use crate::convert::{exact, rounded, rounded_basis};
use facett::world::Air;
use facett::{Lens, Shape, View, World};
use glam::{DAffine3, DMat3, DVec3};
use godot::classes::{Camera3D, ShaderMaterial, Viewport, World3D};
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

/// Everything but the world and the eye that the uniforms depend on.
#[derive(Clone, Copy, PartialEq)]
struct Setting {
    appearance: Appearance,
    sun: Sun,
    has_environment: bool,
    is_see_through: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Eye {
    position: DVec3,
    /// Zero in perspective.
    gaze: DVec3,
    body_to_scene: DAffine3,
}

pub struct Atmosphere {
    space: SkyPass,
    sky: SkyPass,
    /// The sky's own is among them.
    materials: Vec<Gd<ShaderMaterial>>,
    finder: SunFinder,
    viewport: Gd<Viewport>,
    scene: Gd<World3D>,
    world: Option<World>,
    air: Option<Air>,
    setting: Option<Setting>,
    eye: Option<Eye>,
}

impl Atmosphere {
    /// For the scene that a camera is in.
    pub fn new(camera: &Gd<Camera3D>) -> Option<Self> {
        let (viewport, scene) = (camera.get_viewport()?, camera.get_world_3d()?);
        let (shader, scenario) = (sky_shader(), scene.get_scenario());
        let sky = SkyPass::new(&shader, Layer::FarAir, scenario);
        Some(Self {
            space: SkyPass::new(&shader, Layer::Space, scenario),
            materials: vec![sky.material.clone()],
            sky,
            finder: SunFinder::new(camera.get_tree(), scenario),
            viewport,
            scene,
            world: None,
            air: None,
            setting: None,
            eye: None,
        })
    }

    /// The materials to keep up to date, from the next `update` on.
    pub fn set_materials(&mut self, materials: impl IntoIterator<Item = Gd<ShaderMaterial>>) {
        self.materials.truncate(1);
        self.materials.extend(materials);
        self.world = None;
    }

    /// Sets only the uniforms whose sources have changed.
    pub fn update(
        &mut self,
        world: &World,
        camera: &Gd<Camera3D>,
        view: &View,
        body_to_scene: DAffine3,
        appearance: Appearance,
    ) {
        if !self.world.as_ref().is_some_and(|old| old.is(world)) {
            self.set_world(world);
        }
        let has_environment = self.scene.get_environment().is_some()
            || camera.get_environment().is_some()
            || self.scene.get_fallback_environment().is_some();
        let setting = Setting {
            appearance,
            sun: if appearance.has_atmosphere { self.finder.sun() } else { Sun::Hidden },
            has_environment,
            is_see_through: !has_environment && self.viewport.has_transparent_background(),
        };
        if self.setting.replace(setting) != Some(setting) {
            self.set_setting(&setting);
            self.eye = None;
        }
        let gaze = if matches!(view.lens, Lens::Orthographic { .. }) { view.forward } else { DVec3::ZERO };
        let eye = Eye { position: view.eye, gaze, body_to_scene };
        if appearance.has_atmosphere && self.eye.replace(eye) != Some(eye) {
            self.set_eye(world.shape(), &eye, setting.sun);
        }
    }

    fn set(&mut self, name: &str, value: impl ToGodot) {
        let (name, value) = (StringName::from(name), value.to_variant());
        self.materials.iter_mut().for_each(|material| material.set_shader_parameter(&name, &value));
    }

    fn set_world(&mut self, world: &World) {
        (self.world, self.air, self.setting) = (Some(world.clone()), world.air(), None);
        let Some(air) = self.air else { return };
        self.set("facett_air_radius", ball_radius_m(world.shape()) / air.scale_height_m);
        self.set("facett_air_dust_height", air.dust_height_m / air.scale_height_m);
        for (name, value) in [
            ("facett_air_gas", air.gas_depth),
            ("facett_air_ozone", air.ozone_depth),
            ("facett_air_dust", air.dust_depth),
            ("facett_air_dust_albedo", air.dust_albedo),
            ("facett_air_dust_asymmetry", air.dust_asymmetry),
        ] {
            self.set(name, Vector3::from_array(value));
        }
        let distant = if world.sea_level_m().is_some() { DISTANT_SEA } else { DISTANT_LAND };
        self.sky.material.set_shader_parameter("distant_ground", &distant.to_variant());
    }

    fn set_setting(&mut self, setting: &Setting) {
        let Appearance { has_atmosphere, is_visible, layers, .. } = setting.appearance;
        let has_air = has_atmosphere && self.air.is_some();
        let is_bare = has_atmosphere && !setting.has_environment;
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
        self.set("facett_air_scene_ambient", if is_bare && has_air { 0.0 } else { 1.0 });
        self.sky.material.set_shader_parameter("sun_radius", &(0.5 * diameter_deg.to_radians()).to_variant());
        // Without air, the sky is only the sun's disc.
        self.sky.show(is_visible && has_atmosphere, layers);
        self.space.show(is_visible && is_bare && !setting.is_see_through, layers);
    }

    fn set_eye(&mut self, shape: &Shape, eye: &Eye, sun: Sun) {
        let Some(air) = self.air else { return };
        let radius_m = ball_radius_m(shape);
        let (stretch, from_centre) = match *shape {
            Shape::Ellipsoid { radii_m, .. } => (radius_m / radii_m, eye.position),
            _ => (DVec3::ONE, DVec3::Z * (radius_m + eye.position.z)),
        };
        let body_to_air = DMat3::from_diagonal(stretch / air.scale_height_m);
        let position = body_to_air * from_centre;
        let to_scene = |direction: DVec3| rounded((eye.body_to_scene.matrix3 * direction).normalize_or_zero());
        self.set("facett_air_eye", rounded(position));
        self.set("facett_air_from_scene", rounded_basis(body_to_air * eye.body_to_scene.matrix3.inverse()));
        self.set("facett_air_gaze", to_scene(eye.gaze));
        // The shader needs a direction even from a sun that gives no light.
        if !matches!(sun, Sun::Shining(light) if exact(light.towards).length() > 0.0) {
            self.set("facett_air_sun", to_scene(shape.project(eye.position).0.east_north_up(shape) * IMAGINED_SUN));
        }
        let is_inside = position.length() < radius_m / air.scale_height_m + SPACE_HEIGHTS;
        self.sky.set_layer(if is_inside { Layer::NearAir } else { Layer::FarAir });
    }
}

fn ball_radius_m(shape: &Shape) -> f64 {
    if shape.is_plane() { REGION_RADIUS_M } else { shape.radius_m() }
}
