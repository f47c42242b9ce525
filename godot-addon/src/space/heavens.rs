//! Places a system's sun and far bodies in the scene.

use super::far_bodies::{FarBodies, Figure, bands_of};
use super::presence::Presence;
use crate::convert::{rounded, rounded_basis};
use crate::draw::{Layer, SkyPass, air_place_uniforms, air_uniforms, built_in_shader};
use facett::universe::paint::{
    HAND_OVER_PX, Stage, baked_reach, daylight, reflected_magnitude, relief_px, star_magnitude,
};
use facett::universe::{Address, Position};
use facett::world::Air;
use facett::{SelectOptions, View};
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};
use godot::classes::DirectionalLight3D;
use godot::classes::light_3d::Param;
use godot::prelude::*;

/// A body is left out if it is fainter than this, and too small to hide a star.
const FAINTEST_MAGNITUDE: f64 = 7.0;
const SMALLEST_PX: f64 = 0.3;

/// The star, as the player has it.
pub struct Sunshine {
    /// In the scene's axes.
    pub towards: DVec3,
    distance_m: f64,
    magnitude: f64,
    colour: Vec3,
    energy: f64,
    unshadowed: f64,
}

impl Sunshine {
    pub fn at(presence: &Presence, eye: Position, sun_energy: f64) -> Self {
        let star = &presence.orrery.system().star;
        let offset_m = star.position.metres_from(eye);
        let magnitude = star_magnitude(star, offset_m.length());
        Self {
            towards: (galaxy_to_scene(presence) * offset_m).normalize_or(DVec3::Y),
            distance_m: offset_m.length(),
            magnitude,
            colour: star.colour().into(),
            energy: sun_energy.max(0.0) * daylight(magnitude),
            unshadowed: presence.orrery.unshadowed(presence.frame, eye),
        }
    }

    pub fn shine(&self, light: &mut Gd<DirectionalLight3D>, galaxy_to_scene: DMat3) {
        // The light's roll is fixed in the galaxy, so that shadows do not swim when the origin shifts.
        let turn = DQuat::from_rotation_arc(DVec3::Z, galaxy_to_scene.transpose() * self.towards);
        let basis = rounded_basis(galaxy_to_scene * DMat3::from_quat(turn));
        light.set_global_transform(Transform3D::new(basis, Vector3::ZERO));
        let brightest = self.colour.max_element();
        let [red, green, blue] = (self.colour / brightest).into();
        light.set_color(Color::from_rgb(red, green, blue).linear_to_srgb());
        light.set_param(Param::ENERGY, brightest * (self.energy * self.unshadowed) as f32);
    }
}

pub fn galaxy_to_scene(presence: &Presence) -> DMat3 {
    presence.scene.space_to_scene().matrix3 * DMat3::from_quat(presence.state().orientation.inverse())
}

/// What a frame knows of the cameras and the light.
pub struct Viewing<'a> {
    /// In space.
    pub views: &'a [View],
    pub sunshine: &'a Sunshine,
    pub options: SelectOptions,
    pub casts_shadows: bool,
    /// The sky's, which a far sun shares so that it looks the same as a star.
    pub star_brightness: f64,
    /// Zero while the system is hidden.
    pub layers: u32,
}

pub struct Heavens {
    pub bodies: FarBodies,
    sun: SkyPass,
    /// The body whose air the sun is seen through, and whether its world was open.
    sun_through: Option<((Address, bool), Option<Air>)>,
}

impl Heavens {
    pub fn new(scenario: Rid, baked_tiles: usize) -> Self {
        let sun = SkyPass::dome(&built_in_shader("sun.gdshader"), Layer::Sun, scenario);
        Self { bodies: FarBodies::new(scenario, baked_tiles), sun, sun_through: None }
    }

    /// With `is_late`, the scene has only shifted since this frame's first call.
    pub fn draw(&mut self, presence: &Presence, viewing: &Viewing, is_late: bool) {
        self.draw_sun(presence, viewing);
        let count = presence.orrery.system().bodies.len();
        let mut figures: Vec<_> = (0..count).filter_map(|index| figure(presence, index, viewing)).collect();
        figures.sort_by(|a, b| a.view.eye.length_squared().total_cmp(&b.view.eye.length_squared()));
        figures.truncate(Layer::MOST_BODIES);
        if !is_late {
            self.bodies.bake(presence.context.pool(), &figures);
        }
        self.bodies.draw(&figures, viewing.sunshine.towards, viewing.casts_shadows, viewing.layers);
    }

    fn draw_sun(&mut self, presence: &Presence, Viewing { sunshine, layers, star_brightness, .. }: &Viewing) {
        let (system, address, shape) =
            (presence.orrery.system(), presence.address(), presence.orrery.shape(presence.frame));
        let (survey, pass) = (presence.worlds.get(address), &mut self.sun);
        let key = (address, survey.is_some());
        if self.sun_through.is_none_or(|(old, _)| old != key) {
            let haze = || Some(bands_of(&system.bodies[presence.frame?])?.air);
            let air = survey.and_then(|(_, survey)| survey.world.air()).or_else(haze);
            air.iter().flat_map(|air| air_uniforms(&shape, air)).for_each(|(name, value)| pass.set(name, value));
            pass.set("facett_air_is_on", air.is_some());
            self.sun_through = Some((key, air));
        }
        if let Some((_, Some(air))) = &self.sun_through {
            let place = air_place_uniforms(&shape, air, presence.scene.space_to_scene());
            place.into_iter().for_each(|(name, value)| pass.set(name, value));
        }
        pass.set("facett_air_sun", rounded(sunshine.towards));
        pass.set("sun_radius", (system.star.radius_m() / sunshine.distance_m).min(1.0).asin());
        pass.set("sun_magnitude", sunshine.magnitude - 2.5 * star_brightness.max(1e-9).log10());
        pass.set("unshadowed", sunshine.unshadowed);
        pass.set("sun_colour", rounded(sunshine.colour.as_dvec3()));
        pass.show(true, *layers);
    }
}

/// For the view in which the body is largest. `None` if no view would show it.
fn figure<'a>(presence: &'a Presence, index: usize, viewing: &Viewing) -> Option<Figure<'a>> {
    let (system, state, sunshine) = (presence.orrery.system(), presence.orrery.state(Some(index)), viewing.sunshine);
    let (body, body_to_scene) = (&system.bodies[index], presence.to_scene(&state));
    let is_own = presence.frame == Some(index) && presence.beyond_m == DVec3::ZERO;
    let space_to_body =
        if is_own { DAffine3::IDENTITY } else { body_to_scene.inverse() * presence.scene.space_to_scene() };
    let radius_px = |view: &View| body.radii_m.x * view.focal_px() / view.eye.length();
    let moved = |view: &View| View {
        eye: space_to_body.transform_point3(view.eye),
        forward: space_to_body.transform_vector3(view.forward),
        up: space_to_body.transform_vector3(view.up),
        ..*view
    };
    let mut view = viewing.views.iter().map(moved).max_by(|a, b| radius_px(a).total_cmp(&radius_px(b)))?;
    let survey = presence.worlds.get(body.address).map(|(key, survey)| (key, &**survey));
    let to_star_m = state.orientation.inverse() * -state.offset_m;
    let albedo = Figure::albedo(body, survey.map(|(_, survey)| survey))[1].into();
    let magnitude = reflected_magnitude(&system.star, to_star_m, view.eye, body.radii_m.x, albedo);
    if magnitude > FAINTEST_MAGNITUDE && radius_px(&view) < SMALLEST_PX {
        return None;
    }
    let shape = presence.orrery.shape(Some(index));
    let relief_px = relief_px(&shape, body.relief_m(), &view);
    if is_own && relief_px > HAND_OVER_PX {
        // Terrain has taken over, so the tiles to keep are those that a climb will need when it ends.
        let (foot, height_m) = shape.project(view.eye);
        view.eye = foot.raised(height_m.max(1.0) * relief_px / HAND_OVER_PX);
    }
    Some(Figure {
        body,
        shape,
        survey,
        body_to_scene,
        view,
        reach: baked_reach(&shape, relief_px, &view, &viewing.options),
        magnitude,
        to_sun: body_to_scene.transform_vector3(to_star_m).normalize(),
        sunlight: sunshine.colour * (sunshine.energy * if is_own { sunshine.unshadowed } else { 1.0 }) as f32,
        is_hidden: is_own && presence.stage == Stage::Terrain,
    })
}
