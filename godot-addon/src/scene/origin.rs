//! `FacettOrigin`, the node that controls the floating origin.

use super::day::Day;
use super::{SHIFT_DISTANCE_M, SceneFrame, is_present};
use crate::convert::{exact, rounded};
use crate::stir::stir;
use glam::DVec3;
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, Viewport};
use godot::prelude::*;
use std::f64::consts::TAU;

/// Further out than this, single precision makes bodies jitter.
const STEADY_WITHIN_M: f64 = 8000.0;

/// Keeps the scene's origin near the player, and turns the sun.
///
/// A shift carries every top-level node, with the velocities of physics bodies, and keeps +Y up. A
/// `FacettPlanet` does that without this node. Add it to choose what is followed, to hear of shifts, to switch
/// them off, to have them on a `FacettTerrain`, or to have days.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct FacettOrigin {
    /// Off, the origin never moves.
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

    #[export_group(name = "Day")]
    /// The time in which the heavens turn once about the planet's axis. 0 keeps them still, and a negative
    /// length turns them eastward. The ground never moves.
    #[export(range = (0.0, 86400.0, or_greater, or_less, suffix = "s"))]
    day_length_s: f64,
    /// The node that turns, where it stands, with its children. If empty, every `DirectionalLight3D` does.
    #[export]
    heavens: Option<Gd<Node3D>>,
    /// Also drives the `Environment`'s `sky_rotation`, so that stars keep their places across shifts and turn
    /// with the day. Leave it off for a sky that has a horizon.
    #[export]
    turn_sky: bool,

    day: Day,
    frame: Option<SceneFrame>,
    /// Those that the editor is showing.
    warnings: PackedStringArray,
    base: Base<Node>,
}

#[godot_api]
impl INode for FacettOrigin {
    // Notifications, because a script on this node would replace `_enter_tree`, `_process` and the like.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.enter(),
            NodeNotification::READY => self.base_mut().set_process_internal(true),
            NodeNotification::INTERNAL_PROCESS => self.advance(),
            NodeNotification::EXIT_TREE => self.exit(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let in_charge = self.frame.as_ref().and_then(|frame| frame.state().origin);
        let target = self.target.as_ref().filter(|target| target.is_instance_valid());
        let warnings = [
            (
                in_charge.is_some_and(|origin| origin != self.base().instance_id()),
                "Another FacettOrigin controls this World3D. Remove one, or give each a SubViewport with its own world.",
            ),
            (
                target.is_some_and(|target| self.frame.as_ref().is_some_and(|frame| frame.is_or_holds_ground(target))),
                "A shift never moves a ground or its ancestors. Make `target` the player or the camera.",
            ),
            (
                self.shift_distance_m > STEADY_WITHIN_M,
                "Bodies jitter this far from the origin. Set `shift_distance_m` to 8,000 or less.",
            ),
        ];
        warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| GString::from(text)).collect()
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
    fn enter(&mut self) {
        let world = self.base().get_viewport().and_then(|viewport| viewport.find_world_3d());
        self.frame = world.map(|world| SceneFrame::of(world.get_scenario()));
        if let Some(frame) = &self.frame {
            frame.state().origin = Some(self.base().instance_id());
        }
    }

    fn exit(&mut self) {
        let id = self.base().instance_id();
        self.day = Day::default();
        if let Some(frame) = self.frame.take() {
            frame.state().origin.take_if(|origin| *origin == id);
            stir();
        }
    }

    fn advance(&mut self) {
        let Some((frame, viewport)) = self.frame.clone().zip(self.base().get_viewport()) else { return };
        if Engine::singleton().is_editor_hint() {
            let warnings = self.get_configuration_warnings();
            if std::mem::replace(&mut self.warnings, warnings) != self.warnings {
                self.base_mut().call_deferred("update_configuration_warnings", &[]);
            }
            return;
        }
        // One that has left hands over to one that stays.
        frame.state().origin.get_or_insert(self.base().instance_id());
        {
            let _reentrant = self.base_mut();
            frame.follow(&viewport);
        }
        self.pass_time(&frame, &viewport, self.base().get_process_delta_time());
    }

    fn space_to_scene(&self) -> glam::DAffine3 {
        self.frame.as_ref().map(SceneFrame::space_to_scene).unwrap_or_default()
    }

    fn pass_time(&mut self, frame: &SceneFrame, viewport: &Gd<Viewport>, dt_s: f64) {
        let angle = Some(TAU * dt_s / self.day_length_s).filter(|angle| angle.is_finite()).unwrap_or(0.0);
        if angle == 0.0 && !self.turn_sky {
            return;
        }
        let Some(world) = viewport.find_world_3d() else { return };
        let turn = {
            let _reentrant = self.base_mut();
            frame.heavens_turn(angle)
        };
        if let Some(mut environment) = world.get_environment().filter(|_| self.turn_sky) {
            self.day.turn_sky(frame, &mut environment, turn);
        }
        if angle != 0.0 {
            let heavens = self.heavens.as_ref().filter(|heavens| is_present(heavens)).cloned();
            let turning = heavens.map_or_else(|| self.day.suns(viewport.get_tree(), &world), |heavens| vec![heavens]);
            let _reentrant = self.base_mut();
            frame.turn(turning, turn);
        }
    }

    /// The target, if it has one, and the distance. `None` while it is switched off.
    pub(super) fn following(&self) -> Option<(Option<Gd<Node3D>>, f64)> {
        let target = self.target.as_ref().filter(|target| target.is_instance_valid()).cloned();
        self.enabled.then_some((target, self.shift_distance_m.max(1.0)))
    }
}
