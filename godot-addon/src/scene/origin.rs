//! `FacettOrigin`, the node that controls the floating origin.

use super::{SHIFT_DISTANCE_M, SceneFrame};
use crate::convert::{exact, rounded};
use glam::DVec3;
use godot::prelude::*;

/// Keeps the scene's origin near the player. A planet does that without one; add it to choose what
/// is followed, to hear of shifts, to switch them off, or to have them on a `FacettTerrain`.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct FacettOrigin {
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// What the origin follows. If empty: the camera or, with none, the node last placed.
    #[export]
    target: Option<Gd<Node3D>>,
    /// How far the target may stray before the origin moves to it.
    #[export(range = (1.0, 10000.0, or_greater, suffix = "m"))]
    #[init(val = SHIFT_DISTANCE_M)]
    shift_distance_m: f64,
    frame: Option<SceneFrame>,
    base: Base<Node>,
}

#[godot_api]
impl INode for FacettOrigin {
    fn enter_tree(&mut self) {
        let world = self.base().get_viewport().and_then(|viewport| viewport.find_world_3d());
        self.frame = world.map(|world| SceneFrame::of(world.get_scenario()));
        if let Some(frame) = &self.frame {
            frame.state().origin = Some(self.base().instance_id());
        }
    }

    fn exit_tree(&mut self) {
        let id = self.base().instance_id();
        if let Some(frame) = self.frame.take() {
            frame.state().origin.take_if(|origin| *origin == id);
        }
    }

    fn process(&mut self, _delta: f64) {
        if let (Some(frame), Some(viewport)) = (self.frame.clone(), self.base().get_viewport()) {
            let _reentrant = self.base_mut();
            frame.follow(&viewport);
        }
    }
}

#[godot_api]
impl FacettOrigin {
    /// Every top-level node has been moved by `change`. Apply it to positions that scripts keep.
    #[signal]
    fn shifted(change: Transform3D);

    /// Where a scene position would be had the origin never moved, as three doubles.
    #[func]
    fn to_unshifted(&self, position: Vector3) -> PackedFloat64Array {
        self.space_to_scene().inverse().transform_point3(exact(position)).to_array().into()
    }

    /// The inverse of `to_unshifted`.
    #[func(rename = from_unshifted)]
    fn to_shifted(&self, x: f64, y: f64, z: f64) -> Vector3 {
        rounded(self.space_to_scene().transform_point3(DVec3::new(x, y, z)))
    }
}

impl FacettOrigin {
    fn space_to_scene(&self) -> glam::DAffine3 {
        self.frame.as_ref().map(SceneFrame::space_to_scene).unwrap_or_default()
    }

    /// The target, if it has one, and the distance. `None` while it is switched off.
    pub(super) fn following(&self) -> Option<(Option<Gd<Node3D>>, f64)> {
        let target = self.target.as_ref().filter(|target| target.is_instance_valid()).cloned();
        self.enabled.then_some((target, self.shift_distance_m.max(1.0)))
    }
}
