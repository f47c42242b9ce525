//! `FacettSystem`, with its properties and signals. The doc comments are Godot's built-in help.

use super::flight::{Flight, Goal};
use super::heavens::Heavens;
use super::parts::Parts;
use super::presence::Presence;
use super::travel::outside_the_tree;
use super::{open_galaxy, parse, text};
use crate::files;
use crate::ground::{Cameras, is_in_editor, shared_context};
use crate::scene::SceneFrame;
use facett::universe::{Address, DEFAULT_INTEREST_LY, Saves};
use facett::{Error, Result, StreamOptions};
use glam::DAffine3;
use godot::classes::World3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

/// After the scripts that move the player, and just before the ground.
const PROCESS_PRIORITY: i32 = 999_999;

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
    pub(super) sun_energy: f64,

    #[export_group(name = "Galaxy")]
    /// A CSV file of stars to merge with the generated ones.
    #[export(file = "*.csv")]
    #[var(set = set_catalogue)]
    pub(super) catalogue: GString,
    /// Systems within this distance of the player are kept loaded. At 0, only `update_interest` loads any.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "ly"))]
    #[init(val = DEFAULT_INTEREST_LY)]
    pub(super) interest_radius_ly: f64,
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
    pub(super) universe_version: u32,

    // Dropped in this order: the jobs are cancelled before the workers are joined.
    pub(super) flight: Option<Flight>,
    pub(super) heavens: Option<Heavens>,
    pub(super) presence: Option<Presence>,
    pub(super) parts: Option<Parts>,
    pub(super) cameras: Option<Cameras>,
    /// The scene's space as the heavens were last placed for it.
    pub(super) drawn_for: Option<DAffine3>,
    /// The `World3D` that has been lent an environment.
    pub(super) darkened: Option<Gd<World3D>>,
    pub(super) error: Option<Error>,
    base: Base<Node3D>,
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
    pub(super) fn report(&mut self, outcome: Result<()>) {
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

    /// Puts the scene's origin at `address`.
    pub(super) fn begin(&mut self) -> Result<()> {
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
}
