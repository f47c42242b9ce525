//! Takes physics bodies through a shift of the origin without their feeling it.

use super::carry::attached_children;
use crate::convert::{exact, exact_transform, rounded, rounded_transform};
use glam::DAffine3;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{CharacterBody3D, CollisionObject3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

pub struct Body {
    node: Gd<CollisionObject3D>,
    /// Between ticks, the server has a moving rigid body one step ahead of its node.
    ahead: Option<Transform3D>,
}

/// The bodies in and under these nodes, before they are moved.
pub fn under(nodes: &[Gd<Node3D>]) -> Vec<Body> {
    let (mut bodies, mut stack) = (Vec::new(), nodes.to_vec());
    while let Some(node) = stack.pop() {
        stack.extend(attached_children(&node));
        bodies.extend(node.try_cast().ok().map(Body::new));
    }
    bodies
}

impl Body {
    fn new(mut node: Gd<CollisionObject3D>) -> Self {
        node.force_update_transform();
        let ahead = free_body(&node).map(|body| state(body, BodyState::TRANSFORM));
        Self { ahead: ahead.filter(|ahead: &Transform3D| ahead.origin != node.get_global_position()), node }
    }

    /// Tells physics at once that the node has moved by `change`, and turns its velocities.
    pub fn settle(mut self, change: DAffine3) {
        let turned = |velocity: Vector3| rounded(change.transform_vector3(exact(velocity)));
        self.node.force_update_transform();
        if let Some(rid) = free_body(&self.node) {
            let mut body = self.node.cast::<RigidBody3D>();
            body.set_linear_velocity(turned(state(rid, BodyState::LINEAR_VELOCITY)));
            body.set_angular_velocity(turned(state(rid, BodyState::ANGULAR_VELOCITY)));
            if let Some(ahead) = self.ahead {
                let ahead = rounded_transform(change * exact_transform(ahead));
                PhysicsServer3D::singleton().body_set_state(rid, BodyState::TRANSFORM, &ahead.to_variant());
            }
        } else if let Ok(mut body) = self.node.try_cast::<CharacterBody3D>() {
            let velocity = body.get_velocity();
            body.set_velocity(turned(velocity));
        }
    }
}

/// The body, if physics moves it.
fn free_body(node: &Gd<CollisionObject3D>) -> Option<Rid> {
    node.clone().try_cast::<RigidBody3D>().ok().filter(|body| !body.is_freeze_enabled()).map(|body| body.get_rid())
}

fn state<T: FromGodot + Default>(body: Rid, state: BodyState) -> T {
    PhysicsServer3D::singleton().body_get_state(body, state).try_to().unwrap_or_default()
}
