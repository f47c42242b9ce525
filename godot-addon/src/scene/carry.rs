//! Which nodes a shift of the origin moves, and what else they need.

use super::{SceneFrame, node_of};
use crate::convert::{exact, rounded};
use glam::DMat3;
use godot::classes::{CharacterBody3D, CollisionObject3D, RigidBody3D, Viewport};
use godot::prelude::*;
use std::collections::HashSet;

/// The nodes of the viewport's world whose transform depends on no other that moves.
pub fn top_level_nodes(frame: &SceneFrame, viewport: &Gd<Viewport>, distance_m: f64) -> Vec<Gd<Node3D>> {
    let (fixed, world) = (fixed_nodes(frame, viewport, distance_m), viewport.find_world_3d());
    let mut carried = Vec::new();
    let mut stack = vec![(ancestors(viewport.clone().upcast()).last().unwrap_or(viewport.clone().upcast()), false)];
    while let Some((node, has_moving_parent)) = stack.pop() {
        let spatial = node.clone().try_cast::<Node3D>().ok();
        let follows_parent = spatial.as_ref().is_some_and(|node| has_moving_parent && !node.is_set_as_top_level());
        let moved = spatial
            .filter(|node| !follows_parent && !fixed.contains(&node.instance_id()) && node.get_world_3d() == world);
        let is_moving = follows_parent || moved.is_some();
        carried.extend(moved);
        stack.extend(node.get_children().iter_shared().map(|child| (child, is_moving)));
    }
    carried
}

/// Nodes that stay while their children are carried one by one: the grounds and what holds them, and
/// plain groups that lie far from a placed or followed node inside them. Carrying such a group would
/// leave that node with a local position too large for single precision.
fn fixed_nodes(frame: &SceneFrame, viewport: &Gd<Viewport>, distance_m: f64) -> HashSet<InstanceId> {
    let (grounds, placed): (Vec<InstanceId>, Vec<InstanceId>) = {
        let state = frame.state();
        (
            state.members.keys().copied().collect(),
            state.poses.iter().filter(|(_, pose)| pose.is_placed).map(|(&id, _)| id).collect(),
        )
    };
    let holders = grounds.iter().filter_map(|&id| node_of(id)).flat_map(ancestors);
    let mut fixed: HashSet<InstanceId> =
        holders.map(|node| node.instance_id()).chain(grounds.iter().copied()).collect();
    let followed = frame.followed(viewport).map(|(node, _)| node);
    for node in placed.into_iter().filter_map(node_of::<Node3D>).chain(followed).filter(|node| node.is_inside_tree()) {
        let groups =
            ancestors(node.clone().upcast()).filter(|group| group.get_class() == "Node3D").map(Gd::cast::<Node3D>);
        let is_far = |group: &Gd<Node3D>| {
            f64::from(group.get_global_position().distance_to(node.get_global_position())) > distance_m / 2.0
        };
        fixed.extend(groups.filter(is_far).map(|group| group.instance_id()));
    }
    fixed
}

fn ancestors(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

/// Tells physics at once of the bodies in and under a carried node, and turns their velocities.
pub fn settle(node: &Gd<Node>, turn: DMat3) {
    let turned = |velocity: Vector3| rounded(turn * exact(velocity));
    if let Ok(mut body) = node.clone().try_cast::<CollisionObject3D>() {
        body.force_update_transform();
    }
    if let Ok(mut body) = node.clone().try_cast::<RigidBody3D>() {
        let (linear, angular) = (body.get_linear_velocity(), body.get_angular_velocity());
        body.set_linear_velocity(turned(linear));
        body.set_angular_velocity(turned(angular));
    } else if let Ok(mut body) = node.clone().try_cast::<CharacterBody3D>() {
        let velocity = body.get_velocity();
        body.set_velocity(turned(velocity));
    }
    for child in node.get_children().iter_shared() {
        // Any other child is carried, and settled, in its own right.
        if child.clone().try_cast::<Node3D>().is_ok_and(|child| !child.is_set_as_top_level()) {
            settle(&child, turn);
        }
    }
}
