//! The `FacettScatter` node: its properties, and its life in the tree.

use super::picture::Appearance;
use super::planting::{Planter, Planting, Wishes};
use super::rule::FacettScatterRule;
use super::solid::SolidScatter;
use super::stream::Stream;
use crate::draw::{Attachment, Prop, Stage, props_under};
use crate::features::FacettFeatures;
use crate::ground::is_in_editor;
use crate::physics::{SolidProps, Surface};
use crate::stir::stir;
use facett::props::scatter::{KeepOff, ScatterOptions};
use facett::{Error, Result, SelectOptions, World};
use godot::classes::PhysicsMaterial;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

/// Their records fill three quarters of the largest texture array that every desktop driver allows.
const MAX_OBJECTS: u32 = 1_500_000;

/// Strews rocks, plants or any meshes over the `FacettPlanet` or `FacettTerrain` that it lies under in the tree.
///
/// It needs no set-up: it shows the world's own rocks, from pebbles to boulders. Each object has an id and a place that
/// are the same on every machine. Objects stream round the cameras, sit on the ground as it is drawn, and collide near
/// physics anchors. Stamps, and the roads and buildings of a `FacettFeatures` under the same ground, keep them off.
/// The node's own transform has no effect.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FacettScatter {
    /// Shows the rocks that the world comes with, as well as `rules`.
    #[export]
    #[init(val = true)]
    preset_rocks: bool,
    /// Your own kinds of object.
    #[export]
    rules: Array<Option<Gd<FacettScatterRule>>>,

    #[export_group(name = "Quality")]
    /// The share of each rule's objects that is drawn, from the largest down. It changes no id, place or collider.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    density: f64,
    /// Multiplies the distance that every object is seen from.
    #[export(range = (0.01, 8.0, 0.01))]
    #[init(val = 1.0)]
    range_scale: f64,
    /// The most objects that are kept round the cameras. Past it, ranges shrink.
    #[export(range = (1024.0, 1_500_000.0, 1.0))]
    #[init(val = ScatterOptions::default().max_objects)]
    max_objects: u32,
    /// How long objects that arrive late take to fade in.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = ScatterOptions::default().fade_s)]
    fade_s: f64,

    #[export_group(name = "Rendering")]
    /// Objects cast shadows within this distance of a camera. At zero, none does.
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = SelectOptions::default().shadow_distance_m)]
    shadow_distance_m: f64,
    /// The render layers of the objects.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    layers: u32,

    #[export_group(name = "Physics")]
    /// Makes the larger objects solid round the ground's physics anchors.
    #[export]
    #[init(val = true)]
    pub(super) collision_enabled: bool,
    /// The physics layers that the objects are in.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: u32,
    /// The physics layers that the objects scan.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// The objects' friction and bounce.
    #[export]
    physics_material_override: Option<Gd<PhysicsMaterial>>,

    /// The ids that `remove` has taken away, which are saved with the scene.
    #[export(storage)]
    #[var(get = get_removed_ids, set = set_removed_ids)]
    removed_ids: PackedInt64Array,
    /// The ground that was last given them, and has kept the list since.
    keeper: Option<InstanceId>,

    pub(super) attachment: Option<Attachment>,
    pub(super) solid: Option<SolidProps>,
    pub(super) planter: Planter,
    pub(super) stream: Stream,
    pub(super) error: Option<Error>,
    /// Whether the last step had any, which it does not on a server. A window is taken to, until its first step.
    #[init(val = !crate::ground::is_headless())]
    pub(super) has_cameras: bool,
    pub(super) was_settled: bool,
    /// What the last step was given, with the revision of its planting.
    stepped: Option<(ScatterOptions, Appearance, u64)>,
    base: Base<Node3D>,
}

#[godot_api]
impl FacettScatter {
    /// Every object that the cameras want has arrived and faded in.
    #[signal]
    fn settled();

    /// Gets `removed_ids`.
    #[func]
    fn get_removed_ids(&self) -> PackedInt64Array {
        let ids = self.with_ground(|ground| ground.edits.removed().map(|id| id as i64).collect());
        ids.unwrap_or_else(|| self.removed_ids.clone())
    }

    /// Sets `removed_ids`.
    #[func]
    fn set_removed_ids(&mut self, ids: PackedInt64Array) {
        self.with_ground(|ground| ground.edits.restore_all());
        (self.removed_ids, self.keeper) = (ids, None);
        self.hand_over_removed();
    }
}

#[godot_api]
impl INode3D for FacettScatter {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.enter(),
            Node3DNotification::EXIT_TREE => {
                self.removed_ids = self.get_removed_ids();
                (self.attachment, self.solid) = (None, None);
                (self.stream, self.planter, self.was_settled) = Default::default();
            }
            Node3DNotification::VISIBILITY_CHANGED => stir(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let text = match (&self.attachment, &self.error) {
            (None, _) => {
                "There is no ground to scatter on.\nPut this node under a FacettPlanet or a FacettTerrain.".into()
            }
            (_, Some(error)) => format!("Nothing can be scattered: {error}.\nCorrect that property in the inspector."),
            (_, None) => return PackedStringArray::new(),
        };
        [GString::from(&text)].into()
    }
}

impl Prop for FacettScatter {
    fn step(&mut self, stage: &mut Stage) {
        let result = self.advance(stage);
        self.stepped = Some((self.unchecked_options(), self.appearance(), self.planter.revision()));
        let is_settled = result.is_ok() && self.stream.is_settled() && !self.awaits_features();
        if result.is_ok() && self.error.take().is_some() {
            self.update_warnings();
        }
        self.report(result);
        if !std::mem::replace(&mut self.was_settled, is_settled) && is_settled {
            self.base_mut().call_deferred("emit_signal", &["settled".to_variant()]);
        }
    }

    fn clear(&mut self) {
        self.was_settled = false;
        self.stream.rest();
        self.planter.forget();
    }

    fn is_idle(&mut self) -> bool {
        let revision = self.planter.lasting_revision(self.preset_rocks, &self.rules);
        let now = revision.map(|revision| (self.unchecked_options(), self.appearance(), revision));
        self.was_settled && self.error.is_none() && now == self.stepped
    }
}

impl FacettScatter {
    fn enter(&mut self) {
        self.attachment = Attachment::new(self.to_gd());
        let (id, ground) = (self.base().instance_id(), self.ground());
        self.solid =
            ground.ok().map(|ground| SolidProps::attach(&ground, id, Rc::new(RefCell::new(SolidScatter::new(id)))));
        self.hand_over_removed();
    }

    fn hand_over_removed(&mut self) {
        let ground = self.attachment.as_ref().map(Attachment::ground);
        if ground.is_none() || std::mem::replace(&mut self.keeper, ground) == ground {
            return;
        }
        let ids = self.removed_ids.as_slice().iter().filter_map(|&id| u64::try_from(id).ok());
        self.with_ground(|ground| ground.edits.remove_for_scene(ids));
    }

    fn advance(&mut self, stage: &mut Stage) -> Result<()> {
        let appearance = self.appearance();
        self.has_cameras = !stage.views.is_empty();
        let (options, is_visible) = (self.options(), self.is_seen());
        let ready = options.and_then(|options| Ok((self.planting(stage.world, is_in_editor())?.clone(), options)));
        match ready {
            Ok((planting, options)) if is_visible => self.stream.step(stage, &planting, options, appearance),
            ready => {
                self.stream.rest();
                ready.map(drop)
            }
        }
    }

    pub(super) fn is_seen(&self) -> bool {
        self.has_cameras && self.base().is_visible_in_tree()
    }

    pub(super) fn options(&self) -> Result<ScatterOptions> {
        if self.max_objects > MAX_OBJECTS {
            return Err(Error::invalid("max_objects", self.max_objects, format!("at most {MAX_OBJECTS}")));
        }
        if self.shadow_distance_m.is_nan() || self.shadow_distance_m < 0.0 {
            return Err(Error::invalid("shadow_distance_m", self.shadow_distance_m, "0 or more"));
        }
        let options = self.unchecked_options();
        options.check().map(|()| options)
    }

    fn unchecked_options(&self) -> ScatterOptions {
        let Self { density, range_scale, max_objects, fade_s, .. } = *self;
        ScatterOptions { density, range_scale, max_objects, fade_s, ..ScatterOptions::default() }
    }

    fn appearance(&self) -> Appearance {
        Appearance { layers: self.layers, shadow_distance_m: self.shadow_distance_m }
    }

    /// Unless `is_thorough`, a change to a rule may be noticed a few calls late.
    pub(super) fn planting(&mut self, world: &World, is_thorough: bool) -> Result<&Planting> {
        let wishes = Wishes { world, has_rocks: self.preset_rocks, rules: &self.rules, keep_offs: self.keep_offs() };
        if is_thorough { self.planter.look(wishes) } else { self.planter.glance(wishes) }
    }

    fn features(&self) -> impl Iterator<Item = Gd<FacettFeatures>> {
        self.attachment.iter().flat_map(|attachment| props_under(attachment.ground()))
    }

    fn keep_offs(&self) -> Vec<Arc<dyn KeepOff>> {
        self.features().filter_map(|features| features.bind().keep_off()).collect()
    }

    pub(super) fn awaits_features(&self) -> bool {
        self.features().any(|features| features.bind().is_loading())
    }

    pub(super) fn surface(&self) -> Surface {
        Surface::new(self.collision_layer, self.collision_mask, self.physics_material_override.as_ref())
    }

    /// Prints an error once, however many frames it lasts.
    pub(super) fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        let failure = result.as_ref().err().filter(|error| self.error.as_ref() != Some(error));
        if let Some(error) = failure {
            godot_error!("facett: {}: {error}", self.base().get_name());
            self.error = Some(error.clone());
            self.update_warnings();
        }
        result.ok()
    }

    /// The dock asks the node for them, and the node is busy now.
    fn update_warnings(&mut self) {
        if is_in_editor() {
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
    }
}
