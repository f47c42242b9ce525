//! The entities that a game has asked a system to be held for. A `Node3D` among them stays with its body.

use crate::scene::{SceneFrame, is_present, motion_of, set_motion};
use facett::universe::Address;
use glam::{DAffine3, DVec3};
use godot::classes::node::ProcessMode;
use godot::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq)]
struct Switches {
    process_mode: ProcessMode,
    is_visible: bool,
}

impl Switches {
    const OFF: Self = Self { process_mode: ProcessMode::DISABLED, is_visible: false };

    fn of(node: &Gd<Node3D>) -> Self {
        Self { process_mode: node.get_process_mode(), is_visible: node.is_visible() }
    }

    /// Deferred, because either change may run a script.
    fn apply(self, node: &mut Gd<Node3D>) {
        node.set_deferred("process_mode", &self.process_mode.to_variant());
        node.set_deferred("visible", &self.is_visible.to_variant());
    }
}

/// How a node was when the player left its body's frame, in that frame.
struct Parked {
    pose: DAffine3,
    motion: Option<[DVec3; 2]>,
    switches: Switches,
}

#[derive(Default)]
pub struct Held {
    entries: BTreeMap<InstanceId, (Address, Option<Parked>)>,
    /// Nodes that are still off, as Godot has yet to apply these.
    waking: BTreeMap<InstanceId, Switches>,
}

fn spatial(id: InstanceId) -> Option<Gd<Node3D>> {
    Gd::try_from_instance_id(id).ok()
}

fn is_off(id: InstanceId) -> bool {
    spatial(id).is_some_and(|node| Switches::of(&node) == Switches::OFF)
}

impl Held {
    pub fn insert(&mut self, entity: InstanceId, body: Address) {
        if self.entries.get(&entity).is_none_or(|(old, _)| *old != body) {
            self.remove(entity);
            self.entries.insert(entity, (body, None));
        }
    }

    /// A node that was waiting for the player is switched on again where it is.
    pub fn remove(&mut self, entity: InstanceId) {
        if let Some(((_, Some(parked)), node)) = self.entries.remove(&entity).zip(spatial(entity)) {
            self.wake(node, parked.switches);
        }
    }

    fn wake(&mut self, mut node: Gd<Node3D>, switches: Switches) {
        switches.apply(&mut node);
        self.waking.insert(node.instance_id(), switches);
    }

    pub fn entries(&self) -> impl Iterator<Item = (InstanceId, Address)> {
        self.entries.iter().map(|(entity, (body, _))| (*entity, *body))
    }

    /// For each frame. Forgets the entities that have been freed, and returns them.
    pub fn take_freed(&mut self) -> Vec<InstanceId> {
        self.waking.retain(|&entity, _| is_off(entity));
        self.entries.extract_if(.., |entity, _| !entity.lookup_validity()).map(|(entity, _)| entity).collect()
    }

    /// For just before space stops being this body's frame. What holds the player, or rides with it, goes along.
    pub fn leave(&mut self, frame: &SceneFrame, body: Address, player: Option<&Gd<Node3D>>) {
        let scene_to_space = frame.space_to_scene().inverse();
        let own = self.entries.iter_mut().filter(|(_, (own, parked))| *own == body && parked.is_none());
        for (&entity, (_, parked)) in own {
            let stays = |node: &Gd<Node3D>| {
                player
                    .is_none_or(|player| node != player && !node.is_ancestor_of(player) && !player.is_ancestor_of(node))
            };
            let Some(mut node) = spatial(entity).filter(is_present).filter(stays) else { continue };
            *parked = Some(Parked {
                pose: frame.pose_in_space(&node),
                motion: motion_of(&node).map(|motion| motion.map(|rate| scene_to_space.transform_vector3(rate))),
                switches: self.waking.remove(&entity).filter(|_| is_off(entity)).unwrap_or(Switches::of(&node)),
            });
            Switches::OFF.apply(&mut node);
        }
    }

    /// For once space is this body's frame, and the origin is in its place.
    pub fn arrive(&mut self, frame: &SceneFrame, body: Address) {
        let space_to_scene = frame.space_to_scene();
        let own = self.entries.iter_mut().filter(|(_, (own, _))| *own == body);
        let back: Vec<_> = own.filter_map(|(&entity, (_, parked))| spatial(entity).zip(parked.take())).collect();
        let ids: BTreeSet<_> = back.iter().map(|(node, _)| node.instance_id()).collect();
        for (mut node, parked) in back {
            if node.is_inside_tree() {
                // A held parent brings it, and placing it this far from the origin would round its offset away.
                let mut parents = std::iter::successors(node.get_parent_node_3d(), |up| up.get_parent_node_3d());
                if !parents.any(|parent| ids.contains(&parent.instance_id())) {
                    frame.teleport(&mut node, parked.pose);
                }
                let motion = parked.motion.map(|motion| motion.map(|rate| space_to_scene.transform_vector3(rate)));
                motion.into_iter().for_each(|motion| set_motion(&node, motion));
            }
            self.wake(node, parked.switches);
        }
    }
}
