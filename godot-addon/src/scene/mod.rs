//! What all the grounds of one `World3D` share: the floating origin and the camera's depth range.
//!
//! *Space* is the scene's frame as it was before any shift. Grounds keep their place in space, in
//! f64, and a shift only changes how space maps to the scene.

mod bodies;
mod camera;
mod carry;
mod depth;
mod origin;

pub use camera::Sight;
pub use depth::{Span, needs_depth_range};
pub use origin::FacettOrigin;

use crate::convert::{exact, exact_transform, rigid, rounded_transform};
use depth::DepthRange;
use facett::Shape;
use glam::{DAffine3, DQuat, DVec3};
use godot::classes::{Camera3D, Viewport};
use godot::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// Single precision holds a quarter of a millimetre this far out.
pub const SHIFT_DISTANCE_M: f64 = 2000.0;

/// An eye further out than this is a mistake, and following it would cost the scene its precision.
pub const FARTHEST_M: f64 = 1e18;

/// A ground, as the origin sees it.
#[derive(Clone, Copy, PartialEq)]
pub struct Member {
    pub shape: Shape,
    pub body_to_space: DAffine3,
    /// Whether a shift near it turns the scene so that +Y is up.
    pub is_upright: bool,
}

/// A pose that single precision may not hold. It stands until the node moves by other means.
#[derive(Clone, Copy)]
struct ExactPose {
    written: Option<Transform3D>,
    in_space: DAffine3,
}

#[derive(Default)]
struct State {
    space_to_scene: DAffine3,
    /// Every ground in the tree, and those of them that have a world.
    grounds: HashSet<InstanceId>,
    members: HashMap<InstanceId, Member>,
    poses: HashMap<InstanceId, ExactPose>,
    last_placed: Option<InstanceId>,
    origin: Option<InstanceId>,
    depth_range: DepthRange,
}

/// The lock is never held across a call that can run a script.
#[derive(Clone)]
pub struct SceneFrame(Arc<Mutex<State>>);

static FRAMES: Mutex<Vec<(Rid, Weak<Mutex<State>>)>> = Mutex::new(Vec::new());

impl SceneFrame {
    /// The frame of a `World3D`. It lasts while any node holds it.
    pub fn of(scenario: Rid) -> Self {
        let mut frames = FRAMES.lock().unwrap_or_else(PoisonError::into_inner);
        frames.retain(|(_, frame)| frame.strong_count() > 0);
        let known = frames.iter().find(|(key, _)| *key == scenario).and_then(|(_, frame)| frame.upgrade());
        Self(known.unwrap_or_else(|| {
            let frame = Arc::default();
            frames.push((scenario, Arc::downgrade(&frame)));
            frame
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn space_to_scene(&self) -> DAffine3 {
        self.state().space_to_scene
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// From now on, shifts leave this node where it is.
    pub fn enter(&self, ground: InstanceId) {
        let mut state = self.state();
        state.grounds.retain(|id| id.lookup_validity());
        state.grounds.insert(ground);
    }

    pub fn join(&self, ground: InstanceId, member: Member) {
        self.state().members.insert(ground, member);
    }

    pub fn leave(&self, ground: InstanceId) {
        self.state().members.remove(&ground);
        self.fit_depth_range(ground, None);
    }

    /// Makes a camera cover the span of this ground, or gives it back its own range.
    pub fn fit_depth_range(&self, ground: InstanceId, need: Option<(&Gd<Camera3D>, Span)>) {
        self.state().depth_range.fit(ground, need);
    }

    /// Shifts the origin if what it follows has strayed.
    pub fn follow(&self, viewport: &Gd<Viewport>) {
        let Some((followed, distance_m)) = self.followed(viewport) else { return };
        let position = exact(followed.get_global_position());
        if position.length() > distance_m && position.length() < FARTHEST_M {
            let position = (self.space_to_scene() * self.pose_in_space(&followed)).translation;
            self.shift(viewport, DAffine3::from_rotation_translation(self.uprighting(position), position), distance_m);
        }
    }

    /// Puts a node at a pose, exactly, and takes the origin along if it follows that node.
    pub fn place(&self, viewport: &Gd<Viewport>, node: &mut Gd<Node3D>, in_scene: DAffine3, is_upright: bool) {
        let scale = Some(exact(node.get_global_basis().get_scale())).filter(|scale| scale.is_finite());
        let scale = DAffine3::from_scale(scale.unwrap_or(DVec3::ONE));
        self.recall_groups(node);
        self.set_pose(node, self.space_to_scene().inverse() * in_scene * scale);
        self.state().last_placed = Some(node.instance_id());
        let Some((followed, distance_m)) = self.followed(viewport) else { return };
        if (followed == *node || node.is_ancestor_of(&followed)) && in_scene.translation.length() > distance_m {
            self.shift(
                viewport,
                if is_upright { in_scene } else { DAffine3::from_translation(in_scene.translation) },
                distance_m,
            );
        }
    }

    /// Brings far groups round a node back to the origin, so that its local position can be exact.
    /// What is in them stays where it is.
    fn recall_groups(&self, node: &Gd<Node3D>) {
        for mut group in carry::stranded_groups(self, node) {
            let children = carry::attached_children(&group);
            let poses: Vec<DAffine3> = children.iter().map(|child| self.pose_in_space(child)).collect();
            let home = DAffine3::from_scale(exact(group.get_global_basis().get_scale()));
            self.set_pose(&mut group, self.space_to_scene().inverse() * home);
            children.into_iter().zip(poses).for_each(|(mut child, pose)| self.set_pose(&mut child, pose));
        }
    }

    /// The node that the origin stays near, and how near. A region alone keeps its own coordinates.
    fn followed(&self, viewport: &Gd<Viewport>) -> Option<(Gd<Node3D>, f64)> {
        let (origin, last_placed, has_body) = {
            let state = self.state();
            (state.origin, state.last_placed, state.members.values().any(|member| !member.shape.is_plane()))
        };
        let (target, distance_m) = match origin.and_then(node_of::<FacettOrigin>) {
            Some(origin) => origin.bind().following()?,
            None => has_body.then_some((None, SHIFT_DISTANCE_M))?,
        };
        let followed = target.or_else(|| viewport.get_camera_3d().map(Gd::upcast)).or_else(|| node_of(last_placed?))?;
        followed.is_inside_tree().then_some((followed, distance_m))
    }

    /// The least turn that takes +Y to the nearest upright body's up.
    fn uprighting(&self, position: DVec3) -> DQuat {
        let state = self.state();
        let up_of = |member: &Member| {
            let body_to_scene = state.space_to_scene * member.body_to_space;
            let (foot, height_m) = member.shape.project(body_to_scene.inverse().transform_point3(position));
            (height_m.abs(), body_to_scene.transform_vector3(foot.up))
        };
        let bodies = state.members.values().filter(|member| member.is_upright);
        let nearest = bodies.map(up_of).min_by(|a, b| a.0.total_cmp(&b.0)).and_then(|(_, up)| up.try_normalize());
        nearest.map_or(DQuat::IDENTITY, |up| DQuat::from_rotation_arc(DVec3::Y, up).normalize())
    }

    /// Makes `new_origin`, a pose in the present scene, the scene's origin.
    fn shift(&self, viewport: &Gd<Viewport>, new_origin: DAffine3, distance_m: f64) {
        let change = rigid(new_origin).inverse();
        let carried = carry::top_level_nodes(self, viewport, distance_m);
        let poses: Vec<DAffine3> = carried.iter().map(|node| self.pose_in_space(node)).collect();
        let bodies = bodies::under(&carried);
        let origin = {
            let mut state = self.state();
            // A node that stays while the origin moves keeps its transform, and not its pose in space.
            state.poses.values_mut().for_each(|pose| pose.written = None);
            state.space_to_scene = rigid(change * state.space_to_scene);
            state.poses.retain(|id, _| id.lookup_validity());
            state.origin
        };
        for (mut node, pose) in carried.into_iter().zip(poses) {
            self.set_pose(&mut node, pose);
        }
        bodies.into_iter().for_each(|body| body.settle(change));
        if let Some(mut origin) = origin.and_then(node_of::<Node>) {
            origin.emit_signal("shifted", &[rounded_transform(change).to_variant()]);
        }
    }

    /// A node's own exact pose if it still stands, or else one built on its parent's.
    fn pose_in_space(&self, node: &Gd<Node3D>) -> DAffine3 {
        let now = node.get_global_transform();
        let known = self.state().poses.get(&node.instance_id()).filter(|pose| pose.written == Some(now)).copied();
        match (known, node.get_parent_node_3d()) {
            (Some(pose), _) => pose.in_space,
            (None, Some(parent)) => self.pose_in_space(&parent) * exact_transform(node.get_transform()),
            (None, None) => self.space_to_scene().inverse() * exact_transform(now),
        }
    }

    fn set_pose(&self, node: &mut Gd<Node3D>, in_space: DAffine3) {
        node.set_global_transform(rounded_transform(self.space_to_scene() * in_space));
        node.reset_physics_interpolation();
        let (written, mut state) = (Some(node.get_global_transform()), self.state());
        state.poses.insert(node.instance_id(), ExactPose { written, in_space });
    }
}

fn node_of<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}
