//! The entities that a game has asked a system to be held for. A `Node3D` among them stays with its body.

use crate::scene::{SceneFrame, is_present, motion_of, set_motion};
use facett::universe::Address;
use glam::{DAffine3, DVec3};
use godot::classes::node::ProcessMode;
use godot::prelude::*;
use std::collections::BTreeMap;

/// How a node was when the player left its body's frame, in that frame.
struct Parked {
    pose: DAffine3,
    motion: Option<[DVec3; 2]>,
    process_mode: ProcessMode,
    is_visible: bool,
}

#[derive(Default)]
pub struct Held(BTreeMap<InstanceId, (Address, Option<Parked>)>);

fn spatial(id: InstanceId) -> Option<Gd<Node3D>> {
    Gd::try_from_instance_id(id).ok().filter(is_present)
}

/// Deferred, because either change may run a script.
fn switch(node: &mut Gd<Node3D>, process_mode: ProcessMode, is_visible: bool) {
    node.set_deferred("process_mode", &process_mode.to_variant());
    node.set_deferred("visible", &is_visible.to_variant());
}

impl Held {
    pub fn insert(&mut self, entity: InstanceId, body: Address) {
        if self.0.get(&entity).is_none_or(|(old, _)| *old != body) {
            self.remove(entity);
            self.0.insert(entity, (body, None));
        }
    }

    /// A node that was waiting for the player is switched on again where it is.
    pub fn remove(&mut self, entity: InstanceId) {
        if let Some(((_, Some(parked)), mut node)) = self.0.remove(&entity).zip(spatial(entity)) {
            switch(&mut node, parked.process_mode, parked.is_visible);
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (InstanceId, Address)> {
        self.0.iter().map(|(entity, (body, _))| (*entity, *body))
    }

    /// Forgets the entities that have been freed, and returns them.
    pub fn take_freed(&mut self) -> Vec<InstanceId> {
        self.0.extract_if(.., |entity, _| !entity.lookup_validity()).map(|(entity, _)| entity).collect()
    }

    /// For just before space stops being this body's frame. What holds the player, or rides with it, goes along.
    pub fn leave(&mut self, frame: &SceneFrame, body: Address, player: Option<&Gd<Node3D>>) {
        let scene_to_space = frame.space_to_scene().inverse();
        for (&entity, (_, parked)) in self.0.iter_mut().filter(|(_, (own, parked))| *own == body && parked.is_none()) {
            let stays = |node: &Gd<Node3D>| {
                player
                    .is_none_or(|player| node != player && !node.is_ancestor_of(player) && !player.is_ancestor_of(node))
            };
            let Some(mut node) = spatial(entity).filter(stays) else { continue };
            *parked = Some(Parked {
                pose: frame.pose_in_space(&node),
                motion: motion_of(&node).map(|motion| motion.map(|rate| scene_to_space.transform_vector3(rate))),
                process_mode: node.get_process_mode(),
                is_visible: node.is_visible(),
            });
            switch(&mut node, ProcessMode::DISABLED, false);
        }
    }

    /// For once space is this body's frame, and the origin is in its place.
    pub fn arrive(&mut self, frame: &SceneFrame, body: Address) {
        let space_to_scene = frame.space_to_scene();
        for (&entity, (_, parked)) in self.0.iter_mut().filter(|(_, (own, _))| *own == body) {
            let Some((parked, mut node)) = parked.take().zip(spatial(entity)) else { continue };
            frame.teleport(&mut node, parked.pose);
            let motion = parked.motion.map(|motion| motion.map(|rate| space_to_scene.transform_vector3(rate)));
            motion.into_iter().for_each(|motion| set_motion(&node, motion));
            switch(&mut node, parked.process_mode, parked.is_visible);
        }
    }
}
