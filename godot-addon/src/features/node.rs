//! The class, with its properties and signals. The doc comments are Godot's built-in help.

use super::materials::{Coat, Materials};
use super::picture::{Appearance, Retired};
use super::points::{PointRules, read_rules};
use super::solid::Solids;
use super::source::{Origin, Source};
use super::stream::{Stream, Wishes};
use super::warnings::Warnings;
use crate::draw::{Attachment, Prop, Stage};
use crate::files::path_of;
use crate::physics::{SolidProps, Surface};
use crate::stir::stir;
use facett::props::features::{FeatureOptions, Index};
use facett::props::scatter::KeepOff;
use facett::{Error, Result};
use godot::classes::notify::Node3DNotification;
use godot::classes::{BaseMaterial3D, Mesh, PhysicsMaterial, ShaderMaterial};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Weak};

/// Buildings, roads and points from GeoJSON and OpenStreetMap files.
///
/// Add it under a `FacettPlanet` or a `FacettTerrain`, and give it `files`. They load in the background, stand on the
/// ground as it is drawn, and gain detail as a camera comes near. Buildings and bridges collide. The node's own
/// transform is not used.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FacettFeatures {
    /// GeoJSON, or OpenStreetMap PBF or XML. An exported game gets those that are in the project.
    #[export(file = "*.geojson,*.json,*.geojsonl,*.geojsons,*.ndjson,*.pbf,*.osm,*.gz")]
    #[var(set = set_files)]
    files: PackedStringArray,
    /// What the coordinates of GeoJSON files mean, in place of what they say: `EPSG:n`, a PROJ string or WKT, or
    /// `local` for metres east and north of a region's centre.
    #[export]
    #[var(set = set_crs)]
    crs: GString,
    /// The mesh to draw at each point that has a tag. A key is `natural=tree`, `amenity` for any value, or `*` for
    /// any point, and the most particular one wins.
    #[export]
    point_meshes: Dictionary<GString, Option<Gd<Mesh>>>,

    #[export_group(name = "Quality")]
    /// The most features drawn at once, all round the cameras. Past it, distant ones are merged or left out.
    #[export(range = (1000.0, 1000000.0, or_greater))]
    #[init(val = FeatureOptions::default().budget)]
    pub(super) budget: u32,
    /// Scales the distances at which detail arrives.
    #[export(range = (0.1, 8.0))]
    #[init(val = FeatureOptions::default().detail)]
    detail: f64,
    /// How long a change of detail takes.
    #[export(range = (0.0, 10.0, suffix = "s"))]
    #[init(val = FeatureOptions::default().fade_s)]
    fade_s: f64,

    #[export_group(name = "Rendering")]
    /// Gives walls its albedo colour and texture, and its roughness. With a UV1 scale of 1, a texture covers a metre.
    #[export]
    wall_material: Option<Gd<BaseMaterial3D>>,
    /// The same for roofs.
    #[export]
    roof_material: Option<Gd<BaseMaterial3D>>,
    /// The same for roads and paths.
    #[export]
    road_material: Option<Gd<BaseMaterial3D>>,
    /// A shader of your own for buildings and roads, built on `features.gdshaderinc`.
    #[export]
    material: Option<Gd<ShaderMaterial>>,
    /// Whether buildings and points cast shadows.
    #[export]
    #[init(val = true)]
    cast_shadows: bool,
    /// The render layers of the features.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    layers: u32,

    #[export_group(name = "Physics")]
    /// Makes buildings and bridges solid round the ground's anchors. Bodies are held still while the files load.
    #[export]
    #[var(set = set_collision_enabled)]
    #[init(val = true)]
    collision_enabled: bool,
    /// The physics layers that the buildings are in.
    #[export(flags_3d_physics)]
    #[var(set = set_collision_layer)]
    #[init(val = 1)]
    collision_layer: u32,
    /// The physics layers that the buildings scan.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// The buildings' friction and bounce.
    #[export]
    physics_material_override: Option<Gd<PhysicsMaterial>>,

    pub(super) stream: Option<Stream>,
    retired: Retired,
    /// They outlast streams, because making their shaders takes a frame or more.
    pub(super) materials: Option<Materials>,
    pub(super) source: Rc<RefCell<Source>>,
    pub(super) solids: Rc<RefCell<Solids>>,
    pub(super) solid: Option<SolidProps>,
    pub(super) attachment: Option<Attachment>,
    /// With the hash of the dictionary that they were read from.
    point_rules: Option<(u32, Result<PointRules>)>,
    /// The index that `loaded` was last emitted for.
    announced: Weak<Index>,
    /// The options with which the last step found everything drawn.
    settled_with: Option<FeatureOptions>,
    /// `layers` and `cast_shadows` in the last step, if that left no mesh to free.
    drawn_with: Option<(u32, bool)>,
    pub(super) error: Option<Error>,
    warnings: Warnings,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FacettFeatures {
    // Notifications, because a script on this node would replace `_enter_tree` and the like.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.enter(),
            Node3DNotification::EXIT_TREE => {
                self.clear();
                (self.materials, self.solid, self.attachment) = (None, None, None)
            }
            Node3DNotification::VISIBILITY_CHANGED => stir(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings.texts(self.attachment.is_some())
    }
}

#[godot_api]
impl FacettFeatures {
    /// The files have been read, so the counts and look-ups are ready. It is not emitted if they cannot be.
    #[signal]
    fn loaded();

    /// Every feature that the cameras want has arrived and faded in.
    #[signal]
    fn settled();

    /// Sets `files`, and starts reading them.
    #[func]
    fn set_files(&mut self, files: PackedStringArray) {
        self.files = files;
        self.reload();
    }

    /// Sets `crs`, and reads the files again.
    #[func]
    fn set_crs(&mut self, crs: GString) {
        self.crs = crs;
        self.reload();
    }

    /// Sets `collision_enabled`.
    #[func]
    fn set_collision_enabled(&mut self, is_enabled: bool) {
        self.collision_enabled = is_enabled;
        self.tell_physics();
    }

    /// Sets `collision_layer`.
    #[func]
    fn set_collision_layer(&mut self, layer: u32) {
        self.collision_layer = layer;
        self.tell_physics();
    }

    /// Reads the files again. The editor does so by itself when one changes.
    #[func]
    fn reload(&mut self) {
        let paths: Vec<_> = self.files.as_slice().iter().filter(|file| !file.is_empty()).map(path_of).collect();
        let crs = Some(self.crs.to_string()).filter(|crs| !crs.trim().is_empty());
        self.set_origin((!paths.is_empty()).then_some(Origin::Files { paths, crs }));
    }
}

impl FacettFeatures {
    pub(crate) fn keep_off(&self) -> Option<Arc<dyn KeepOff>> {
        self.source.borrow().index().map(|index| index.clone() as Arc<dyn KeepOff>)
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.source.borrow().is_loading()
    }

    pub(super) fn set_origin(&mut self, origin: Option<Origin>) {
        self.source.borrow_mut().set_origin(origin);
        (self.settled_with, self.error) = (None, None);
    }

    /// As of the last step, unless a property has changed since.
    pub(super) fn has_settled(&self) -> bool {
        self.settled_with == Some(self.options())
            && self.point_rules.as_ref().is_some_and(|(hash, _)| *hash == self.point_meshes.hash_u32())
    }

    fn enter(&mut self) {
        (self.attachment, self.settled_with) = (Attachment::new(self.to_gd()), None);
        self.solids.borrow_mut().source = self.source.clone();
        self.tell_physics();
        let ground = self.attachment.as_ref().and_then(|attachment| Gd::try_from_instance_id(attachment.ground()).ok());
        self.solid = ground.map(|ground| SolidProps::attach(&ground, self.base().instance_id(), self.solids.clone()));
    }

    fn tell_physics(&self) {
        let surface =
            || Surface::new(self.collision_layer, self.collision_mask, self.physics_material_override.as_ref());
        self.solids.borrow_mut().surface = self.collision_enabled.then(surface);
    }

    fn options(&self) -> FeatureOptions {
        FeatureOptions { budget: self.budget, detail: self.detail, fade_s: self.fade_s, ..FeatureOptions::default() }
    }

    fn coats(&self) -> [Coat; 3] {
        [&self.wall_material, &self.roof_material, &self.road_material].map(Coat::of)
    }

    /// The materials are made in the node's first drawn step, so the frame in which the files arrive is a plain one.
    fn dress(&mut self, stage: &mut Stage) {
        self.materials.take_if(|materials| !materials.is_made_from(&self.material));
        if stage.scene().is_some() {
            let coats = self.coats();
            self.materials.get_or_insert_with(|| Materials::new(self.material.clone())).dress(stage, coats);
        }
    }

    /// Returns whether all that the cameras want is drawn.
    fn draw(&mut self, stage: &mut Stage, index: Option<&Arc<Index>>) -> Result<bool> {
        let (hash, options) = (self.point_meshes.hash_u32(), self.options());
        let is_visible = self.base().is_visible_in_tree();
        self.dress(stage);
        // The inspector changes a mesh in place.
        self.point_rules.take_if(|(old, _)| *old != hash || godot::init::is_editor_hint());
        let (_, point_rules) = self.point_rules.get_or_insert_with(|| (hash, read_rules(&self.point_meshes)));
        let Some(index) = index.filter(|_| !stage.views.is_empty()) else {
            self.stream.take().into_iter().for_each(Stream::end);
            return Ok(true);
        };
        let wishes = Wishes {
            index,
            options,
            appearance: Appearance {
                layers: if is_visible { self.layers } else { 0 },
                casts_shadows: self.cast_shadows,
            },
            materials: self.materials.as_ref(),
            point_rules: point_rules.as_deref().unwrap_or_default(),
        };
        self.stream.take_if(|stream| !stream.fits(stage, &wishes)).into_iter().for_each(Stream::end);
        let stream = match &mut self.stream {
            Some(stream) => stream,
            absent => absent.insert(Stream::new(stage, &wishes, &self.retired)?),
        };
        stream.step(stage, wishes)?;
        point_rules.as_ref().map(|_| stream.stats().is_settled).map_err(Error::clone)
    }

    fn emit_later(&mut self, signal: &str) {
        self.base_mut().call_deferred("emit_signal", &[signal.to_variant()]);
    }

    /// Prints an error once, however many frames it lasts.
    pub(super) fn report(&mut self, error: Option<Error>) {
        if let Some(error) = error.as_ref().filter(|error| self.error.as_ref() != Some(error)) {
            godot_error!("facett: {}: {error}", self.base().get_name());
        }
        self.error = error;
    }
}

impl Prop for FacettFeatures {
    fn step(&mut self, stage: &mut Stage) {
        self.tell_physics();
        let source = self.source.clone();
        source.borrow_mut().follow(stage.world, false);
        let index = source.borrow().index().cloned();
        if let Some(index) = index.as_ref().filter(|index| !std::ptr::eq(self.announced.as_ptr(), Arc::as_ptr(index))) {
            self.announced = Arc::downgrade(index);
            self.emit_later("loaded");
        }
        let drawn = self.draw(stage, index.as_ref());
        self.drawn_with = (!self.retired.free_some()).then_some((self.layers, self.cast_shadows));
        let failure = source.borrow().error().cloned().or(drawn.clone().err()).or(self.solids.borrow().error.clone());
        // Nothing more will come after an error, and a script that waits must go on to find it.
        let is_settled =
            drawn.unwrap_or_else(|_| self.stream.as_ref().is_none_or(|stream| stream.stats().pending == 0));
        let settled_with = (is_settled && !self.is_loading()).then(|| self.options());
        if std::mem::replace(&mut self.settled_with, settled_with).is_none() && settled_with.is_some() {
            self.emit_later("settled");
        }
        self.report(failure);
        if godot::init::is_editor_hint() {
            let node = self.to_gd().upcast();
            if self.warnings.refresh(node, &source.borrow(), self.error.as_ref()) {
                self.reload();
            }
        }
    }

    fn clear(&mut self) {
        (self.stream, self.settled_with) = (None, None);
        self.retired = Retired::default();
    }

    fn is_idle(&mut self) -> bool {
        self.tell_physics();
        let is_dressed =
            |materials: &Materials| materials.is_made_from(&self.material) && materials.wears(&self.coats());
        self.drawn_with == Some((self.layers, self.cast_shadows))
            && self.has_settled()
            && self.error.is_none()
            && self.solids.borrow().error.is_none()
            && self.materials.as_ref().is_none_or(is_dressed)
    }
}
