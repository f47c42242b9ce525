//! `FacettPlanet` and `FacettTerrain`. Extension classes cannot inherit from one another, so one
//! macro gives both their properties and methods, and `Ground` does the work.

use crate::answers;
use crate::draw::{Appearance, FacettTextureSet, Finish};
use crate::ground::{Ground, Seat};
use crate::source::{ArchiveUse, DEFAULT_ARCHIVE_PATH, Producer, SourceSettings};
use crate::world::{FacettWorld, stamp};
use facett::produce::ArchiveLimits;
use facett::world::{Description, Preset, ShapeDescription};
use facett::{Error, Grid, Result, SelectOptions, StreamOptions, World};
use glam::DVec3;
use godot::classes::node::ProcessMode;
use godot::classes::{Camera3D, RenderingServer, ShaderMaterial, Viewport};
use godot::prelude::*;

/// After the scripts that move the camera.
const PROCESS_PRIORITY: i32 = 1_000_000;
/// Holds the roots at any `tile_cells`.
const LEAST_CACHE_MB: u32 = 4;

macro_rules! ground_node {
    ($(#[$doc:meta])* $Node:ident { $($own_fields:tt)* }) => {
        $(#[$doc])*
        #[derive(GodotClass)]
        #[class(init, base = Node3D)]
        pub struct $Node {
            #[export]
            world: Option<Gd<FacettWorld>>,
            $($own_fields)*
            // Plain integers, because setting a Rust enum to an unknown value panics.
            #[export(enum = (Off = 0, Wireframe = 1, Level = 2, Morph = 3))]
            debug_view: i32,

            #[export_group(name = "Quality")]
            #[export(range = (4.0, 64.0, or_greater, suffix = "px"))]
            #[init(val = SelectOptions::default().cell_px)]
            cell_px: f64,
            #[export(enum = (Small = 16, Default = 32, Large = 64))]
            #[init(val = Grid::default().tile_cells() as u32)]
            tile_cells: u32,
            #[export(range = (24.0, 30000.0, or_greater))]
            #[init(val = SelectOptions::default().patch_budget)]
            patch_budget: u32,

            #[export_group(name = "Rendering")]
            #[export]
            #[init(val = true)]
            atmosphere_enabled: bool,
            /// Each takes the place of one deposit's own colour.
            #[export]
            texture_sets: Array<Option<Gd<FacettTextureSet>>>,
            /// A shader of your own for the ground, built on `facett.gdshaderinc`.
            #[export]
            material: Option<Gd<ShaderMaterial>>,
            #[export]
            #[init(val = true)]
            cast_shadows: bool,
            #[export(range = (0.0, 5000.0, or_greater, suffix = "m"))]
            #[init(val = SelectOptions::default().shadow_distance_m)]
            shadow_distance_m: f64,
            #[export(flags_3d_render)]
            #[init(val = 1)]
            layers: u32,

            #[export_group(name = "Streaming")]
            #[export(range = (4.0, 512.0, or_greater, suffix = "MiB"))]
            #[init(val = (StreamOptions::default().cache_bytes >> 20) as u32)]
            cache_mb: u32,
            #[export(range = (0.0, 10.0, suffix = "s"))]
            #[init(val = StreamOptions::default().look_ahead_s)]
            look_ahead_s: f64,
            #[export(range = (1.0, 256.0))]
            #[init(val = StreamOptions::default().requests_per_frame)]
            requests_per_frame: u32,
            #[export(range = (1.0, 256.0))]
            #[init(val = StreamOptions::default().uploads_per_frame)]
            uploads_per_frame: u32,
            /// What makes the tiles. Auto takes a real GPU if there is one.
            #[export]
            producer: Producer,

            #[export_group(name = "Archive")]
            /// Keeps tiles on disk between runs. Auto does so for worlds with an elevation file.
            #[export]
            archive: ArchiveUse,
            #[export]
            #[init(val = DEFAULT_ARCHIVE_PATH.into())]
            archive_path: GString,
            #[export(range = (1.0, 16384.0, or_greater, suffix = "MiB"))]
            #[init(val = (ArchiveLimits::default().bytes >> 20) as u32)]
            archive_mb: u32,
            #[export(range = (1.0, 262144.0, or_greater))]
            #[init(val = ArchiveLimits::default().tiles as u32)]
            archive_tiles: u32,

            /// The terrain version of the ground that is shown with no world. Godot saves it once it is not 0.
            #[export(storage)]
            terrain_version: u32,

            default_world: Option<World>,
            ground: Ground,
            /// Kept while in the tree, because asking for it is much of a still frame's cost.
            viewport: Option<Gd<Viewport>>,
            base: Base<Node3D>,
        }

        #[godot_api]
        impl INode3D for $Node {
            fn enter_tree(&mut self) {
                self.viewport = self.base().get_viewport();
                if let Some(world) = self.base().get_world_3d() {
                    self.ground.enter(self.base().instance_id(), world.get_scenario());
                }
                RenderingServer::singleton().connect("frame_pre_draw", &self.base().callable("_before_draw"));
            }

            fn ready(&mut self) {
                let mut base = self.base_mut();
                if base.get_process_priority() == 0 {
                    base.set_process_priority(PROCESS_PRIORITY);
                }
                // A paused game still draws, and its camera may still move.
                if base.get_process_mode() == ProcessMode::INHERIT {
                    base.set_process_mode(ProcessMode::ALWAYS);
                }
            }

            fn exit_tree(&mut self) {
                self.viewport = None;
                RenderingServer::singleton().disconnect("frame_pre_draw", &self.base().callable("_before_draw"));
                self.ground.exit(self.base().instance_id());
            }

            fn process(&mut self, delta: f64) {
                let (world, seat) = (self.open_world(), self.seat().ok());
                if world.is_ok_and(|world| self.ground.is_preparing(&world, seat)) || self.synced(|_| Ok(())).is_none() {
                    return;
                }
                if let (Some(frame), Some(viewport)) = (self.ground.frame(), self.viewport.clone()) {
                    let _reentrant = self.base_mut();
                    frame.follow(&viewport);
                }
                self.step(delta);
            }
        }

        #[godot_api]
        impl $Node {
            /// Every tile that the camera wants has arrived and faded in.
            #[signal]
            fn settled();

            /// The field's height at a longitude and latitude, or at x and z on a region. NAN if it is unavailable.
            #[func]
            fn height_at(&mut self, lon: f64, lat: f64) -> f64 {
                self.synced(|ground| ground.height_at(lon, lat)).unwrap_or(f64::NAN)
            }

            /// The `height_m`, `normal`, `water_level_m` (NAN on dry ground), `water_depth_m` and cover of a place.
            #[func]
            fn surface_at(&mut self, lon: f64, lat: f64) -> VarDictionary {
                self.synced(|ground| answers::surface(ground, lon, lat)).unwrap_or_default()
            }

            /// Those of `summit`, `largest_river_mouth`, `largest_lake` and `deepest_crater` that the world has.
            #[func]
            fn get_places(&mut self) -> VarDictionary {
                self.synced(|ground| answers::places(ground)).unwrap_or_default()
            }

            /// The copy of `material` that is being drawn with, to set your own uniforms on. Null before the first frame.
            #[func]
            fn get_ground_material(&self) -> Option<Gd<ShaderMaterial>> {
                self.ground.material()
            }

            /// Stands a node above the ground, upright and facing north. Returns false if it could not.
            #[func]
            fn place(&mut self, node: Option<Gd<Node3D>>, lon: f64, lat: f64, above_ground_m: f64) -> bool {
                let viewport = self.viewport.clone();
                let found = self.synced(|ground| {
                    let parts = node.filter(|node| node.is_inside_tree()).zip(viewport).zip(ground.frame());
                    let parts = parts.ok_or_else(|| Error::invalid("the node or the ground", "null or outside the tree", "in the scene tree before `place`"))?;
                    Ok((parts, ground.pose_at(lon, lat, above_ground_m)?, ground.is_upright()))
                });
                let Some((((mut node, viewport), frame), pose, is_upright)) = found else { return false };
                let _reentrant = self.base_mut();
                frame.place(&viewport, &mut node, pose, is_upright);
                true
            }

            /// A scene position's `lon` and `lat` (or `x` and `z`), `height_m`, `above_ground_m` and `up`.
            #[func]
            fn locate(&mut self, position: Vector3) -> VarDictionary {
                self.synced(|ground| ground.locate(position)).unwrap_or_default()
            }

            /// A good place to start, as `place` takes it.
            #[func]
            fn get_site(&mut self) -> Vector2 {
                self.synced(|ground| ground.site()).unwrap_or_default()
            }

            /// A body's largest radius, or half a region's diagonal.
            #[func]
            fn get_radius_m(&mut self) -> f64 {
                self.synced(|ground| ground.radius_m()).unwrap_or(f64::NAN)
            }

            /// The patches that a camera would draw once everything had arrived. It waits for new ground.
            #[func]
            fn facett_select(&mut self, camera: Option<Gd<Camera3D>>) -> Array<VarDictionary> {
                let options = self.options();
                self.synced(|ground| ground.select(camera, &options?)).unwrap_or_default()
            }

            #[func]
            fn is_settled(&mut self) -> bool {
                let (camera, options) = (self.camera(), self.options());
                self.synced(|ground| Ok(ground.is_settled(camera, options?))).unwrap_or(false)
            }

            #[func]
            fn get_stats(&self) -> VarDictionary {
                self.ground.stats()
            }

            /// Tweens and deferred calls move cameras after `process`, and culling must not lag them.
            #[func]
            fn _before_draw(&mut self) {
                if self.base().can_process() && self.camera().is_some_and(|camera| self.ground.is_stale(&camera)) {
                    self.step(0.0);
                }
            }
        }

        impl $Node {
            fn camera(&self) -> Option<Gd<Camera3D>> {
                self.viewport.as_ref()?.get_camera_3d()
            }

            fn open_world(&mut self) -> Result<World> {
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

            /// Runs `work` on the ground as the properties now describe it, and prints any error.
            fn synced<T>(&mut self, work: impl FnOnce(&mut Ground) -> Result<T>) -> Option<T> {
                let (node, world, seat) = (self.base().clone(), self.open_world(), self.seat());
                let result = seat.and_then(|seat| self.ground.sync(&node, world, seat)).and_then(|()| work(&mut self.ground));
                self.ground.report(result)
            }

            fn options(&self) -> Result<StreamOptions> {
                if !(0..=3).contains(&self.debug_view) {
                    return Err(Error::invalid("debug_view", self.debug_view, "from 0 to 3"));
                }
                if self.cache_mb < LEAST_CACHE_MB {
                    return Err(Error::invalid("cache_mb", self.cache_mb, format!("at least {LEAST_CACHE_MB}")));
                }
                Ok(StreamOptions {
                    select: SelectOptions {
                        grid: Grid::new(self.tile_cells)?,
                        cell_px: self.cell_px,
                        patch_budget: self.patch_budget,
                        shadow_distance_m: if self.cast_shadows { self.shadow_distance_m } else { 0.0 },
                        ..SelectOptions::default()
                    },
                    cache_bytes: u64::from(self.cache_mb) << 20,
                    look_ahead_s: self.look_ahead_s,
                    requests_per_frame: self.requests_per_frame,
                    uploads_per_frame: self.uploads_per_frame,
                    ..StreamOptions::default()
                })
            }

            fn source(&self) -> SourceSettings {
                SourceSettings {
                    producer: self.producer,
                    archive: self.archive,
                    archive_path: self.archive_path.clone(),
                    archive_mb: self.archive_mb,
                    archive_tiles: self.archive_tiles,
                }
            }

            fn step(&mut self, dt_s: f64) {
                let Some((camera, world)) = self.camera().zip(self.base().get_world_3d()) else { return };
                let appearance = Appearance {
                    scenario: world.get_scenario(),
                    is_visible: self.base().is_visible_in_tree(),
                    casts_shadows: self.cast_shadows,
                    has_atmosphere: self.atmosphere_enabled,
                    layers: self.layers,
                    debug_view: self.debug_view,
                };
                let (id, source) = (self.base().instance_id(), self.source());
                let result = self.options().and_then(|options| self.ground.step(id, &camera, options, source, appearance, dt_s));
                let finish = Finish::new(self.material.clone(), &self.texture_sets);
                let result = self.ground.set_finish(finish).and(result);
                if self.ground.report(result) == Some(true) {
                    // Deferred, because a script that awaits this may free the node.
                    self.base_mut().call_deferred("emit_signal", &["settled".to_variant()]);
                }
            }
        }
    };
}

ground_node! {
    /// A whole body, streamed for the viewport's camera. With no world it shows `earthlike`.
    FacettPlanet {
        /// Surface puts dry ground at the node with +Y up. Centre puts the body's centre there, with +Y north.
        #[export(enum = (Surface = 0, Centre = 1))]
        placement: i32,
        /// With Centre, moves the centre from the node, in double precision.
        #[export]
        centre_x_m: f64,
        #[export]
        centre_y_m: f64,
        #[export]
        centre_z_m: f64,
    }
}

impl FacettPlanet {
    fn default_description() -> Description {
        Description::of_preset(Preset::Earthlike)
    }

    fn seat(&self) -> Result<Seat> {
        match self.placement {
            0 => Ok(Seat::Surface),
            1 => Ok(Seat::Centre(DVec3::new(self.centre_x_m, self.centre_y_m, self.centre_z_m))),
            other => Err(Error::invalid("placement", other, "0 (Surface) or 1 (Centre)")),
        }
    }
}

ground_node! {
    /// A flat region, centred on the node with +Y up and -Z north. With no world it shows generated land.
    FacettTerrain {}
}

impl FacettTerrain {
    fn default_description() -> Description {
        let mut description = Description::of_preset(Preset::Earthlike);
        description.shape = Some(ShapeDescription { size_m: Some([8192.0; 2]), ..ShapeDescription::default() });
        description
    }

    fn seat(&self) -> Result<Seat> {
        Ok(Seat::Surface)
    }
}
