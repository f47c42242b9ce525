//! What a change from one body's frame to another's does to the scene. Space is then the new body's frame.

use super::{SceneFrame, bodies, carry};
use crate::convert::{exact, rigid, rounded};
use crate::stir::stir;
use facett::universe::paint::FrameChange;
use glam::{DAffine3, DVec3};
use godot::classes::{CharacterBody3D, RigidBody3D, Viewport};
use godot::prelude::*;

impl SceneFrame {
    /// The node that the origin follows.
    pub fn traveller(&self, viewport: &Gd<Viewport>) -> Option<Gd<Node3D>> {
        self.followed(viewport).map(|(node, _)| node)
    }

    /// Puts another space under the scene. No node moves.
    pub fn set_space(&self, space_to_scene: DAffine3) {
        let mut state = self.state();
        let old = std::mem::replace(&mut state.space_to_scene, rigid(space_to_scene));
        let scene_to_space = state.space_to_scene.inverse();
        state.poses.values_mut().for_each(|pose| pose.in_space = scene_to_space * (old * pose.in_space));
        stir();
    }

    /// Gives every moving body its velocity in the new frame, before space is changed to that.
    pub fn boost(&self, viewport: &Gd<Viewport>, change: &FrameChange) {
        let spin = self.space_to_scene().transform_vector3(change.pose.matrix3.transpose() * change.spin_rad_s);
        let mut stack = carry::top_level_nodes(self, viewport, super::SHIFT_DISTANCE_M);
        while let Some(node) = stack.pop() {
            stack.extend(carry::attached_children(&node));
            if let Some([velocity, own_spin]) = motion_of(&node).filter(|_| node.can_process()) {
                set_motion(&node, [velocity + self.gain(change, exact(node.get_global_position())), own_spin + spin]);
            }
        }
    }

    /// What a change of frame adds to the velocity of whatever is at a position. Both are in the scene.
    pub fn gain(&self, change: &FrameChange, position: DVec3) -> DVec3 {
        let space_to_scene = self.space_to_scene();
        let gain = change.velocity(space_to_scene.inverse().transform_point3(position), DVec3::ZERO);
        space_to_scene.transform_vector3(change.pose.matrix3.transpose() * gain)
    }

    /// Moves a node to a pose in space, and tells physics at once.
    pub fn teleport(&self, node: &mut Gd<Node3D>, in_space: DAffine3) {
        let mut bodies = bodies::under(std::slice::from_ref(node));
        self.set_pose(node, in_space);
        bodies.iter_mut().for_each(bodies::Body::land);
        bodies::finish(&mut bodies);
    }

    /// Shifts the origin to a position in space with +Y up there, however near it is.
    pub fn level_at(&self, viewport: &Gd<Viewport>, in_space: DVec3) {
        if let Some((_, distance_m)) = self.followed(viewport) {
            let position = self.space_to_scene().transform_point3(in_space);
            self.shift(viewport, DAffine3::from_rotation_translation(self.uprighting(position), position), distance_m);
        }
    }
}

/// The velocity and the spin, in the scene, of a node that has them.
pub fn motion_of(node: &Gd<Node3D>) -> Option<[DVec3; 2]> {
    match node.clone().try_cast::<RigidBody3D>() {
        Ok(body) => Some([body.get_linear_velocity(), body.get_angular_velocity()].map(exact)),
        Err(node) => node.try_cast::<CharacterBody3D>().ok().map(|body| [exact(body.get_velocity()), DVec3::ZERO]),
    }
}

pub fn set_motion(node: &Gd<Node3D>, [velocity, spin]: [DVec3; 2]) {
    if let Ok(mut body) = node.clone().try_cast::<RigidBody3D>() {
        body.set_linear_velocity(rounded(velocity));
        body.set_angular_velocity(rounded(spin));
    } else if let Ok(mut body) = node.clone().try_cast::<CharacterBody3D>() {
        body.set_velocity(rounded(velocity));
    }
}
