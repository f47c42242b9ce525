//! What a system brings to the tree: its ground, sky and sun, and a dark environment.

use super::sky::FacettSky;
use super::system::FacettSystem;
use crate::ground::{Cameras, is_in_editor};
use crate::nodes::FacettPlanet;
use crate::scene::SceneFrame;
use facett::universe::UNIVERSE_VERSION;
use godot::classes::environment::{AmbientSource, BgMode, ReflectionSource};
use godot::classes::light_3d::Param;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{DirectionalLight3D, Environment, RenderingServer};
use godot::prelude::*;

const SHADOW_DISTANCE_M: f32 = 400.0;

#[derive(Clone)]
pub(super) struct Parts {
    pub ground: Gd<FacettPlanet>,
    pub sky: Gd<FacettSky>,
    pub sun: Gd<DirectionalLight3D>,
}

impl FacettSystem {
    /// The first child of a class, or a new one that the editor neither shows nor saves.
    fn part<T: Inherits<Node>>(&mut self, name: &str, new: impl FnOnce() -> Gd<T>) -> Gd<T> {
        let children = self.base().get_children_ex().include_internal(true).done();
        children.iter_shared().find_map(|child| child.try_cast().ok()).unwrap_or_else(|| {
            let part = new();
            let mut node = part.clone().upcast::<Node>();
            node.set_name(name);
            self.base_mut().add_child_ex(&node).internal(InternalMode::BACK).done();
            part
        })
    }

    pub(super) fn enter(&mut self) {
        let Some(mut scene) = self.base().get_world_3d() else { return };
        RenderingServer::singleton().connect("frame_pre_draw", &self.base().callable("_before_draw"));
        let ground = self.part("Ground", || {
            let mut planet = FacettPlanet::new_alloc();
            planet.bind_mut().gravity_mode = 1;
            planet
        });
        if self.presence.is_none() {
            ground.clone().bind_mut().lodge(None, false);
        }
        let mut sun = self.part("Sun", || {
            let mut light = DirectionalLight3D::new_alloc();
            light.set_shadow(true);
            light.set_param(Param::SHADOW_MAX_DISTANCE, SHADOW_DISTANCE_M);
            light
        });
        if !is_in_editor() {
            sun.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        }
        self.parts = Some(Parts { ground: ground.clone(), sun, sky: self.part("Sky", FacettSky::new_alloc) });
        if scene.get_fallback_environment().is_none() && !is_in_editor() {
            scene.set_fallback_environment(&night());
            self.darkened = Some(scene.clone());
        }
        self.cameras = Cameras::new(&self.base().clone(), scene);
        if self.universe_version == 0 {
            self.universe_version = UNIVERSE_VERSION;
        } else if self.universe_version != UNIVERSE_VERSION {
            let saved = self.universe_version;
            godot_warn!("facett: this scene was made with universe version {saved}, and opens with {UNIVERSE_VERSION}");
        }
        let outcome = match self.presence.as_mut().zip(self.cameras.as_ref()) {
            Some((presence, cameras)) => presence.resume(SceneFrame::of(cameras.scene.get_scenario()), ground),
            None => self.begin(),
        };
        self.report(outcome);
    }

    /// The place and the edits are kept for a node that comes back.
    pub(super) fn exit(&mut self) {
        RenderingServer::singleton().disconnect("frame_pre_draw", &self.base().callable("_before_draw"));
        (self.flight, self.heavens, self.cameras, self.drawn_for) = (None, None, None, None);
        self.darkened.take().iter_mut().for_each(|scene| scene.set_fallback_environment(Gd::null_arg()));
        self.presence.iter().for_each(|presence| presence.scene.leave(presence.node));
    }
}

/// For a scene with no environment, which Godot would light with its grey clear colour.
fn night() -> Gd<Environment> {
    let mut environment = Environment::new_gd();
    environment.set_background(BgMode::COLOR);
    environment.set_ambient_source(AmbientSource::COLOR);
    environment.set_ambient_light_color(Color::from_rgb(0.62, 0.74, 1.0));
    environment.set_ambient_light_energy(0.02);
    environment.set_reflection_source(ReflectionSource::DISABLED);
    environment
}
