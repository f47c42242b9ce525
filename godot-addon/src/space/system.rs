//! `FacettSystem`, with its properties and its frames. The doc comments are Godot's built-in help.

use super::flight::{Flight, Goal};
use super::heavens::{Heavens, Sunshine, Viewing, galaxy_to_scene};
use super::presence::Presence;
use super::sky::FacettSky;
use super::starfield::Outlook;
use super::travel::outside_the_tree;
use super::{open_galaxy, parse, text};
use crate::draw::atlas_layer_limit;
use crate::files;
use crate::ground::{Cameras, is_headless, is_in_editor, shared_context};
use crate::nodes::FacettPlanet;
use crate::scene::{SceneFrame, is_present};
use facett::universe::paint::Shares;
use facett::universe::{Address, DEFAULT_INTEREST_LY, Saves, UNIVERSE_VERSION};
use facett::{Error, Result, StreamOptions, View};
use glam::{DAffine3, DVec3};
use godot::classes::environment::{AmbientSource, BgMode, ReflectionSource};
use godot::classes::light_3d::Param;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::notify::Node3DNotification;
use godot::classes::{DirectionalLight3D, Environment, RenderingServer, World3D};
use godot::prelude::*;

/// After the scripts that move the player, and just before the ground.
const PROCESS_PRIORITY: i32 = 999_999;
const LEAST_MEMORY_MB: u32 = 8;
const SHADOW_DISTANCE_M: f32 = 400.0;

/// A star with its planets and moons, in a galaxy that goes on round it.
///
/// It needs no set-up: it puts the scene's origin on a sunny spot of the home planet with +Y up, and brings a sun, a
/// sky and a ground. The scene stays in the frame of the body that is nearest the player, so that ground is still and
/// the heavens turn. To set any of the three up yourself, give it a `DirectionalLight3D`, a `FacettSky` or a
/// `FacettPlanet` as a child before it enters the tree. Stamps and scatter go under that planet.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FacettSystem {
    /// Where the scene starts: `g0:home:3` is the third planet of the home star in the galaxy of seed 0, and
    /// `g0:home:3:1` its moon. Setting it starts the scene there afresh.
    #[export]
    #[var(set = set_address)]
    #[init(val = text(Address::home_planet(0)))]
    address: GString,
    /// The time that the bodies are placed for.
    #[export(range = (0.0, 86400.0, or_greater, or_less, suffix = "s"))]
    pub(super) time_s: f64,
    /// The seconds that `time_s` gains in each second of the game. 0 stops the heavens.
    #[export(range = (0.0, 10000.0, 0.01, or_greater, or_less))]
    #[init(val = 1.0)]
    pub(super) time_scale: f64,
    /// What lands and flies, and decides which body is nearest. If empty, it is what the origin follows: the camera,
    /// or a `FacettOrigin`'s target.
    #[export]
    pub(super) player: Option<Gd<Node3D>>,
    /// The light's energy under the Earth's sun. Other skies differ a little, as they would to an adapted eye.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.4)]
    sun_energy: f64,

    #[export_group(name = "Galaxy")]
    /// A CSV file of stars to merge with the generated ones.
    #[export(file = "*.csv")]
    #[var(set = set_catalogue)]
    pub(super) catalogue: GString,
    /// Systems within this distance of the player are kept loaded. At 0, only `update_interest` loads any.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "ly"))]
    #[init(val = DEFAULT_INTEREST_LY)]
    interest_radius_ly: f64,
    /// Where `save_edits` writes, such as `user://galaxy`. Setting it loads that folder's edits in place of the
    /// present ones. If empty, edits last as long as the node.
    #[export]
    #[var(set = set_save_folder)]
    pub(super) save_folder: GString,
    /// Memory for the tiles of all bodies together. It takes the place of the ground's `cache_mb`.
    #[export(range = (8.0, 512.0, or_greater, suffix = "MiB"))]
    #[init(val = (StreamOptions::default().cache_bytes >> 20) as u32)]
    pub(super) memory_mb: u32,
    /// The universe version that the scene was made with. Godot saves it once it is not 0.
    #[export(storage)]
    universe_version: u32,

    // Dropped in this order: the jobs are cancelled before the workers are joined.
    pub(super) flight: Option<Flight>,
    pub(super) heavens: Option<Heavens>,
    pub(super) presence: Option<Presence>,
    pub(super) parts: Option<Parts>,
    cameras: Option<Cameras>,
    /// The scene's space as the heavens were last placed for it.
    drawn_for: Option<DAffine3>,
    /// The `World3D` that has been lent an environment.
    darkened: Option<Gd<World3D>>,
    pub(super) error: Option<Error>,
    base: Base<Node3D>,
}

#[derive(Clone)]
pub(super) struct Parts {
    pub ground: Gd<FacettPlanet>,
    pub sky: Gd<FacettSky>,
    pub sun: Gd<DirectionalLight3D>,
}

#[godot_api]
impl INode3D for FacettSystem {
    // Notifications, because a script on this node would replace `_enter_tree`, `_process` and the like.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.enter(),
            Node3DNotification::READY => {
                let mut base = self.base_mut();
                base.set_process_internal(true);
                // The editor would save this with the scene.
                if !is_in_editor() && base.get_process_priority() == 0 {
                    base.set_process_priority(PROCESS_PRIORITY);
                }
            }
            Node3DNotification::INTERNAL_PROCESS => {
                let outcome = self.advance(self.base().get_process_delta_time());
                self.report(outcome);
            }
            Node3DNotification::EXIT_TREE => self.exit(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.error.iter().map(text).collect()
    }
}

#[godot_api]
impl FacettSystem {
    /// The scene is in the frame of another body, or of a star. No node has moved. Rigid and character bodies have
    /// had their velocities changed, and a script that keeps the player's own adds `velocity_change` to it.
    #[signal]
    fn body_changed(address: GString, velocity_change: Vector3);

    /// A flight has ended at its goal.
    #[signal]
    fn arrived(address: GString);

    /// Systems have been loaded or unloaded. Both lists have the addresses of stars.
    #[signal]
    fn interest_changed(loaded: PackedStringArray, unloaded: PackedStringArray);

    /// Sets `address`.
    #[func]
    fn set_address(&mut self, address: GString) {
        self.address = address;
        if self.cameras.is_some() {
            let outcome = self.begin();
            self.report(outcome);
        }
    }

    /// Sets `catalogue`.
    #[func]
    fn set_catalogue(&mut self, catalogue: GString) {
        self.catalogue = catalogue;
        let outcome = match &mut self.presence {
            Some(here) => open_galaxy(here.address().seed(), &self.catalogue).map(|galaxy| here.set_galaxy(galaxy)),
            None if self.cameras.is_some() => self.begin(),
            None => Ok(()),
        };
        if let Some(parts) = self.parts.as_mut().filter(|parts| parts.sky.is_instance_valid()) {
            parts.sky.bind_mut().forget_stars();
        }
        self.report(outcome);
    }

    /// Sets `save_folder`.
    #[func]
    fn set_save_folder(&mut self, folder: GString) {
        let outcome = match &mut self.presence {
            Some(presence) => open_saves(&folder).and_then(|saves| presence.load(saves)),
            None => Ok(()),
        };
        if outcome.is_ok() {
            (self.save_folder, self.flight) = (folder, None);
        }
        self.report(outcome);
    }

    /// Internal. The origin may have shifted since this node's frame.
    #[func]
    fn _before_draw(&mut self) {
        let now = self.presence.as_ref().map(|presence| presence.scene.space_to_scene());
        if now != self.drawn_for {
            let outcome = self.show(true);
            self.report(outcome);
        }
    }
}

fn open_saves(folder: &GString) -> Result<Saves> {
    let saves = if folder.is_empty() { Saves::in_memory() } else { Saves::in_folder(&files::writable(folder))? };
    saves.notice().iter().for_each(|notice| godot_warn!("facett: {notice}"));
    Ok(saves)
}

impl FacettSystem {
    /// Prints an error once, however many frames it lasts.
    fn report(&mut self, outcome: Result<()>) {
        let Err(error) = outcome else { return };
        if self.error.as_ref() != Some(&error) {
            godot_error!("facett: {}: {error}", self.base().get_name());
            self.error = Some(error);
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
    }

    /// Deferred, because a script that awaits it may free the node.
    pub(super) fn emit_later(&mut self, signal: &str, arguments: &[Variant]) {
        self.base_mut().call_deferred("emit_signal", &[&[signal.to_variant()], arguments].concat());
    }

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

    fn enter(&mut self) {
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
    fn exit(&mut self) {
        RenderingServer::singleton().disconnect("frame_pre_draw", &self.base().callable("_before_draw"));
        (self.flight, self.heavens, self.cameras, self.drawn_for) = (None, None, None, None);
        self.darkened.take().iter_mut().for_each(|scene| scene.set_fallback_environment(Gd::null_arg()));
        self.presence.iter().for_each(|presence| presence.scene.leave(presence.node));
    }

    /// Puts the scene's origin at `address`.
    fn begin(&mut self) -> Result<()> {
        let address = parse(&self.address)?;
        let goal = Goal::new(address, [f64::NAN; 2], Some(0.0))?;
        if self.presence.is_none() {
            let (parts, cameras) = self.parts.as_ref().zip(self.cameras.as_ref()).ok_or_else(outside_the_tree)?;
            if !parts.ground.is_instance_valid() {
                return Err(outside_the_tree());
            }
            let (node, frame) = (self.base().instance_id(), SceneFrame::of(cameras.scene.get_scenario()));
            let sources = (open_galaxy(address.seed(), &self.catalogue)?, open_saves(&self.save_folder)?);
            let place = (node, frame, parts.ground.clone());
            self.presence = Some(Presence::new(place, shared_context()?, sources, address, self.time_s)?);
        }
        self.here()?.home = address;
        if self.error.take().is_some() {
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
        self.teleport(&goal, None)
    }

    fn advance(&mut self, dt_s: f64) -> Result<()> {
        if self.presence.is_none() {
            return Ok(());
        }
        if is_in_editor() {
            return self.show(false);
        }
        if !self.time_scale.is_finite() {
            return Err(Error::invalid("time_scale", self.time_scale, "finite"));
        }
        self.time_s += dt_s * self.time_scale;
        let moved = if self.flight.is_some() { self.fly(dt_s) } else { self.keep_nearest_star() };
        let moved = moved.and(self.keep_nearest(self.flight.is_none()));
        if let Some((scene, viewport)) =
            self.presence.as_ref().map(|here| here.scene.clone()).zip(self.base().get_viewport())
        {
            let _reentrant = self.base_mut();
            scene.follow(&viewport);
        }
        let (position, radius_ly) = (self.player_position(), self.interest_radius_ly);
        let presence = self.here()?;
        let changes = presence.tend_interest(presence.position(position), radius_ly);
        changes.iter().flatten().for_each(|changes| self.announce_interest(changes));
        self.show(false).and(moved).and(changes.map(drop))
    }

    /// Chooses what is drawn, and places it. With `is_late` it only places.
    pub(super) fn show(&mut self, is_late: bool) -> Result<()> {
        if self.memory_mb < LEAST_MEMORY_MB {
            return Err(Error::invalid("memory_mb", self.memory_mb, format!("at least {LEAST_MEMORY_MB}")));
        }
        let (position, is_visible) = (self.player_position(), self.base().is_visible_in_tree());
        self.here()?;
        let (Some(presence), Some(parts), Some(cameras)) = (&mut self.presence, &mut self.parts, &self.cameras) else {
            return Ok(());
        };
        let (space_to_scene, shares) = (presence.scene.space_to_scene(), Shares::of(u64::from(self.memory_mb) << 20));
        self.drawn_for = Some(space_to_scene);
        let (layers, options) = match parts.ground.is_instance_valid() {
            true => (parts.ground.bind().layers, parts.ground.bind().select_options().unwrap_or_default()),
            false => (1, Default::default()),
        };
        let mut views: Vec<View> = cameras.look(layers).iter().map(|seen| seen.sight.view(&space_to_scene)).collect();
        views.retain(|view| View::check_all(&[*view]).is_ok());
        if views.is_empty() {
            views.push(View::new(space_to_scene.inverse().transform_point3(position), DVec3::X, DVec3::Z));
        }
        let mut outcome = Ok(());
        if !is_late {
            outcome = presence.tend_worlds(&views, self.flight.as_ref().map(|flight| flight.goal.address()));
            presence.hand_over(&views, shares.terrain_bytes);
        }
        let (eye, galaxy_to_scene) = (presence.position(position), galaxy_to_scene(presence));
        let (sunshine, has_sun) = (Sunshine::at(presence, eye, self.sun_energy), is_present(&parts.sun));
        if has_sun {
            sunshine.shine(&mut parts.sun, galaxy_to_scene);
        }
        let mut star_brightness = 1.0;
        if parts.sky.is_instance_valid() {
            star_brightness = parts.sky.bind().star_brightness;
            let (galaxy, sun) = (presence.interest.galaxy().clone(), presence.orrery.system().star.position);
            parts.sky.bind_mut().lead(Outlook { galaxy, eye, sun, galaxy_to_scene }, is_late || is_headless());
        }
        if !is_headless() {
            let slots = shares.baked_tiles.min(atlas_layer_limit());
            self.heavens.take_if(|heavens| heavens.bodies.portraits.slots() != slots);
            let heavens = self.heavens.get_or_insert_with(|| Heavens::new(cameras.scene.get_scenario(), slots));
            let (casts_shadows, layers) = (has_sun && parts.sun.has_shadow(), if is_visible { layers } else { 0 });
            heavens.draw(
                presence,
                &Viewing { views: &views, sunshine: &sunshine, options, casts_shadows, star_brightness, layers },
                is_late,
            );
        }
        outcome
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
