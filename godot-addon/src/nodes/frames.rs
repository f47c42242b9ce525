//! A ground node's life in the tree: entering, each frame, and leaving.

use super::{FacettPlanet, FacettTerrain};
use crate::answers::Answers;
use crate::draw::{Appearance, Finish};
use crate::ground::{Ground, Headless, Settings, is_in_editor};
use crate::physics::Solid;
use crate::source::SourceSettings;
use crate::stir::{stir, stirs};
use crate::world::stamp;
use facett::universe::paint::Stage;
use facett::{Error, Grid, Result, SelectOptions, StreamOptions, World};
use godot::classes::RenderingServer;
use godot::classes::node::ProcessMode;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

/// After the scripts that move the camera.
const PROCESS_PRIORITY: i32 = 1_000_000;
/// Holds the roots at any `tile_cells`.
const LEAST_CACHE_MB: u32 = 4;

macro_rules! frames {
    ($Node:ident) => {
        #[godot_api]
        impl INode3D for $Node {
            // Notifications, because a script on this node would replace `_enter_tree`, `_process` and the like.
            fn on_notification(&mut self, what: Node3DNotification) {
                match what {
                    Node3DNotification::ENTER_TREE => self.enter(),
                    Node3DNotification::READY => self.start(),
                    Node3DNotification::INTERNAL_PROCESS => self.advance(),
                    Node3DNotification::EXIT_TREE => self.exit(),
                    Node3DNotification::ENTER_WORLD | Node3DNotification::VISIBILITY_CHANGED => stir(),
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.warnings.texts()
            }
        }

        impl $Node {
            fn enter(&mut self) {
                self.enter_scene();
                RenderingServer::singleton().connect("frame_pre_draw", &self.base().callable("_before_draw"));
                self.base().get_tree().connect("process_frame", &self.base().callable("_before_process"));
            }

            fn start(&mut self) {
                let mut base = self.base_mut();
                base.set_process_internal(true);
                // The editor would save this with the scene.
                if !is_in_editor() && base.get_process_priority() == 0 {
                    base.set_process_priority(PROCESS_PRIORITY);
                }
            }

            fn exit(&mut self) {
                RenderingServer::singleton().disconnect("frame_pre_draw", &self.base().callable("_before_draw"));
                self.base().get_tree().disconnect("process_frame", &self.base().callable("_before_process"));
                self.exit_scene();
            }

            /// A paused game still draws, and its camera may still move. `PROCESS_MODE_ALWAYS` would do, but the
            /// node's children would inherit it.
            pub(super) fn runs_while_paused(&self) -> bool {
                !self.base().can_process() && self.base().get_process_mode() == ProcessMode::INHERIT
            }

            #[inline]
            pub(super) fn advance(&mut self) {
                if !self.lull_lasts() {
                    self.advance_in_full();
                }
            }

            #[inline(never)]
            fn advance_in_full(&mut self) {
                let stirs = stirs();
                self.lull = None;
                if self.sync_without_waiting() {
                    self.follow_cameras();
                    self.step(self.base().get_process_delta_time());
                    self.try_lull(stirs);
                }
                if is_in_editor() {
                    let node = self.base().clone();
                    self.warnings.refresh(&node, self.world.as_ref(), self.ground.error());
                }
            }

            fn follow_cameras(&mut self) {
                let followed = self.ground.frame().zip(self.viewport.clone());
                if let Some((frame, viewport)) = followed.filter(|_| !is_in_editor() && !self.is_awaiting_world) {
                    let _reentrant = self.base_mut();
                    frame.follow(&viewport);
                }
            }

            fn enter_scene(&mut self) {
                self.viewport = self.base().get_viewport();
                self.ground.enter(&self.base().clone());
                self.solid = Solid::enter(self.base().clone());
            }

            fn exit_scene(&mut self) {
                (self.solid, self.viewport, self.lull) = (None, None, None);
                self.ground.exit(self.base().instance_id());
            }

            pub(crate) fn open_world(&mut self) -> Result<World> {
                if let Some(lodging) = &self.ground.lodging {
                    return lodging.world();
                }
                match (&mut self.world, &self.default_world) {
                    (Some(resource), _) => resource.bind_mut().world(),
                    (None, Some(world)) => Ok(world.clone()),
                    (None, None) => {
                        let world = World::new(Self::default_description())?;
                        if let Some(notice) = world.notice_for(stamp(&mut self.terrain_version)) {
                            godot_warn!("facett: {}: {notice}", self.base().get_name());
                        }
                        Ok(self.default_world.insert(world).clone())
                    }
                }
            }

            /// Runs `work` on the ground as the properties now describe it, and prints any error. It waits for a
            /// world that is not ready.
            pub(crate) fn synced<T>(&mut self, work: impl FnOnce(&mut Ground) -> Result<T>) -> Option<T> {
                let world = self.open_world();
                let result = self.sync(world).and_then(|()| work(&mut self.ground));
                self.ground.report(result)
            }

            /// Leaves the last world in place while the workers prepare a new one. Returns whether there is ground.
            pub(crate) fn sync_without_waiting(&mut self) -> bool {
                let resource = self.world.as_mut().filter(|_| self.ground.lodging.is_none());
                let polled = resource.map(|resource| resource.bind_mut().poll());
                let (opened, seat) = (polled.unwrap_or_else(|| Some(self.open_world())), self.seat().ok());
                let is_ready = |world: &Result<World>| {
                    !world.as_ref().ok().zip(seat).is_some_and(|(world, seat)| self.ground.is_preparing(world, seat))
                };
                let Some(world) = opened.filter(is_ready) else {
                    self.is_awaiting_world = true;
                    self.ground.publication.withdraw();
                    return self.ground.is_seated();
                };
                let result = self.sync(world);
                self.ground.report(result).is_some()
            }

            pub(crate) fn answers_before_first_frame(&mut self) -> Result<Answers> {
                let (world, seat) = (self.open_world()?, self.seat()?);
                self.ground.sync_from_thread(self.base().instance_id(), &world, seat)
            }

            fn sync(&mut self, world: Result<World>) -> Result<()> {
                let node = self.base().clone();
                // A viewport may be given another `World3D`, and its nodes stay in the tree.
                if self.viewport.as_ref().is_some_and(|own| own.find_world_3d().as_ref() != self.ground.picture.scene())
                {
                    self.exit_scene();
                    self.enter_scene();
                }
                self.is_awaiting_world = false;
                let seat = self.seat()?;
                self.ground.sync(&node, world, seat)
            }

            pub(crate) fn select_options(&self) -> Result<SelectOptions> {
                Ok(SelectOptions {
                    grid: Grid::new(self.tile_cells)?,
                    cell_px: self.cell_px,
                    patch_budget: self.patch_budget,
                    shadow_distance_m: if self.cast_shadows { self.shadow_distance_m } else { 0.0 },
                    ..SelectOptions::default()
                })
            }

            pub(crate) fn settings(&self) -> Result<Settings> {
                if !(0..=3).contains(&self.debug_view) {
                    return Err(Error::invalid("debug_view", self.debug_view, "from 0 to 3"));
                }
                if self.cache_mb < LEAST_CACHE_MB {
                    return Err(Error::invalid("cache_mb", self.cache_mb, format!("at least {LEAST_CACHE_MB}")));
                }
                let lodging = self.ground.lodging.as_ref();
                let options = StreamOptions {
                    select: self.select_options()?,
                    cache_bytes: lodging.map_or(u64::from(self.cache_mb) << 20, |lodging| lodging.cache_bytes),
                    look_ahead_s: self.look_ahead_s,
                    requests_per_frame: self.requests_per_frame,
                    uploads_per_frame: self.uploads_per_frame,
                    ..StreamOptions::default()
                };
                Ok(Settings {
                    options,
                    source: SourceSettings {
                        producer: self.producer,
                        archive: self.archive,
                        archive_path: self.archive_path.clone(),
                        archive_mb: self.archive_mb,
                        archive_tiles: self.archive_tiles,
                    },
                    appearance: Appearance {
                        is_visible: self.base().is_visible_in_tree()
                            && lodging.is_none_or(|lodging| lodging.stage == Stage::Terrain),
                        is_in_system: lodging.is_some(),
                        casts_shadows: self.cast_shadows,
                        has_atmosphere: self.atmosphere_enabled,
                        layers: self.layers,
                        debug_view: self.debug_view,
                    },
                    finish: Finish::new(self.material.clone(), &self.texture_sets),
                    headless: match self.headless_streaming {
                        0 => Headless::Auto,
                        1 => Headless::Always,
                        2 => Headless::Never,
                        other => return Err(Error::invalid("headless_streaming", other, "from 0 to 2")),
                    },
                })
            }

            pub(super) fn step(&mut self, dt_s: f64) {
                self.lull = None;
                let node = self.base().clone();
                self.ground.picture.note_waiting(|| node.has_connections("settled"));
                let result = self.settings().and_then(|settings| self.ground.step(&settings, dt_s));
                if self.ground.report(result) == Some(true) && !self.is_awaiting_world {
                    // Deferred, because a script that awaits this may free the node.
                    self.base_mut().call_deferred("emit_signal", &["settled".to_variant()]);
                }
            }
        }
    };
}

frames!(FacettPlanet);
frames!(FacettTerrain);
