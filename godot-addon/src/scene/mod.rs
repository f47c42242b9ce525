//! What all the grounds of one `World3D` share: the floating origin.
//!
//! *Space* is the scene's frame as it was before any shift. Grounds keep their place in space, in
//! f64, and a shift only changes how space maps to the scene.

mod arrivals;
mod bodies;
mod carry;
mod day;
mod origin;
mod travel;

pub use arrivals::{Arrivals, is_present};
pub use bodies::{body_state, set_body_state};
pub use origin::FacettOrigin;
pub use travel::{motion_of, set_motion};

use crate::convert::{exact, exact_transform, rigid, rounded_transform};
use crate::ground::lead_camera;
use crate::physics;
use crate::stir::stir;
use facett::Shape;
use facett::query::MAX_DISTANCE_M;
use glam::{DAffine3, DQuat, DVec3};
use godot::classes::{Engine, RigidBody3D, Viewport};
use godot::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// Single precision holds a quarter of a millimetre this far out.
pub const SHIFT_DISTANCE_M: f64 = 2000.0;

/// `place` moves a body further than this as a teleport, and less far as motion that others feel.
const TELEPORT_M: f64 = 10.0;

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

    fn is_or_holds_ground(&self, node: &Gd<Node3D>) -> bool {
        carry::holders(self).contains(&node.instance_id())
    }

    pub fn join(&self, ground: InstanceId, member: Member) {
        self.state().members.insert(ground, member);
    }

    pub fn leave(&self, ground: InstanceId) {
        self.state().members.remove(&ground);
    }

    /// Shifts the origin if what it follows has strayed.
    pub fn follow(&self, viewport: &Gd<Viewport>) {
        self.follow_past(viewport, 1.0);
    }

    /// The same in the middle of a physics tick, if it has jumped too far to be simulated where it is.
    pub fn follow_teleport(&self) {
        self.viewport().inspect(|viewport| self.follow_past(viewport, 2.0));
    }

    fn follow_past(&self, viewport: &Gd<Viewport>, distances: f64) {
        let Some((followed, distance_m)) = self.followed(viewport) else { return };
        let position = exact(followed.get_global_position());
        // Anything further out is a mistake, and following it would cost the scene its precision.
        if position.length() > distances * distance_m && position.length() < MAX_DISTANCE_M {
            let position = (self.space_to_scene() * self.pose_in_space(&followed)).translation;
            self.shift(viewport, DAffine3::from_rotation_translation(self.uprighting(position), position), distance_m);
        }
    }

    /// That of the oldest ground.
    fn viewport(&self) -> Option<Gd<Viewport>> {
        let ground = self.state().members.keys().min().copied();
        node_of::<Node>(ground?)?.get_viewport()
    }

    /// Whether the origin follows anything.
    pub fn is_floating(&self) -> bool {
        self.viewport().is_some_and(|viewport| self.followed(&viewport).is_some())
    }

    /// Of what the origin follows, or else the origin itself.
    pub fn player_position(&self) -> DVec3 {
        let followed = self.viewport().and_then(|viewport| self.followed(&viewport));
        followed
            .map(|(node, _)| exact(node.get_global_position()))
            .filter(|position| position.is_finite())
            .unwrap_or_default()
    }

    /// Puts a node at a pose, exactly, and takes the origin along if it follows that node.
    pub fn place(&self, viewport: &Gd<Viewport>, node: &mut Gd<Node3D>, in_scene: DAffine3, is_upright: bool) {
        let scale = Some(exact(node.get_global_basis().get_scale())).filter(|scale| scale.is_finite());
        let scale = DAffine3::from_scale(scale.unwrap_or(DVec3::ONE));
        physics::expect_shift();
        self.recall_groups(node);
        let is_teleport = exact(node.get_global_position()).distance(in_scene.translation) > TELEPORT_M;
        let mut bodies = if is_teleport { bodies::under(std::slice::from_ref(node)) } else { Vec::new() };
        self.set_pose(node, self.space_to_scene().inverse() * in_scene * scale);
        bodies.iter_mut().for_each(bodies::Body::land);
        bodies::finish(&mut bodies);
        self.state().last_placed = Some(node.instance_id());
        let shift_distance_m = self.followed(viewport).and_then(|(followed, distance_m)| {
            (followed == *node || node.is_ancestor_of(&followed)).then_some(distance_m)
        });
        match shift_distance_m.filter(|distance_m| in_scene.translation.length() > *distance_m) {
            Some(distance_m) if is_upright => self.shift(viewport, in_scene, distance_m),
            Some(distance_m) => self.shift(viewport, DAffine3::from_translation(in_scene.translation), distance_m),
            None => {
                let moved: Vec<InstanceId> = bodies.iter().map(bodies::Body::id).chain([node.instance_id()]).collect();
                physics::receive(self, &moved, false);
            }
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
        let followed = target.or_else(|| lead_camera(viewport).map(Gd::upcast)).or_else(|| node_of(last_placed?))?;
        (followed.is_inside_tree() && !Engine::singleton().is_editor_hint()).then_some((followed, distance_m))
    }

    /// The ground whose surface is nearest a position in the scene, and its up there.
    fn nearest_member(&self, position: DVec3, is_wanted: fn(&Member) -> bool) -> Option<(Member, DVec3)> {
        let state = self.state();
        let measure = |member: &Member| {
            let body_to_scene = state.space_to_scene * member.body_to_space;
            let (foot, height_m) = member.shape.project(body_to_scene.inverse().transform_point3(position));
            (height_m.abs(), (*member, body_to_scene.transform_vector3(foot.up)))
        };
        let members = state.members.values().filter(|member| is_wanted(member));
        members.map(measure).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, nearest)| nearest)
    }

    /// The least turn that takes +Y to the nearest upright body's up.
    fn uprighting(&self, position: DVec3) -> DQuat {
        let up = self.nearest_member(position, |member| member.is_upright).and_then(|(_, up)| up.try_normalize());
        up.map_or(DQuat::IDENTITY, |up| DQuat::from_rotation_arc(DVec3::Y, up).normalize())
    }

    /// Makes `new_origin`, a pose in the present scene, the scene's origin.
    fn shift(&self, viewport: &Gd<Viewport>, new_origin: DAffine3, distance_m: f64) {
        physics::expect_shift();
        let change = rigid(new_origin).inverse();
        let carried = carry::top_level_nodes(self, viewport, distance_m);
        let poses: Vec<DAffine3> = carried.iter().map(|node| self.pose_in_space(node)).collect();
        let mut bodies = bodies::under(&carried);
        let origin = {
            let mut state = self.state();
            // A node that stays while the origin moves keeps its transform, and not its pose in space.
            state.poses.values_mut().for_each(|pose| pose.written = None);
            state.space_to_scene = rigid(change * state.space_to_scene);
            state.poses.retain(|id, _| id.lookup_validity());
            state.origin
        };
        stir();
        for (mut node, pose) in carried.into_iter().zip(poses) {
            self.set_pose(&mut node, pose);
        }
        physics::follow_shift(self);
        bodies.iter_mut().for_each(|body| body.level(distance_m));
        bodies.iter_mut().for_each(|body| body.settle(change));
        bodies::finish(&mut bodies);
        physics::receive(self, &[], true);
        if let Some(mut origin) = origin.and_then(node_of::<Node>) {
            origin.emit_signal("shifted", &[rounded_transform(change).to_variant()]);
        }
    }

    /// A node's own exact pose if it still stands, or else one built on its parent's.
    pub fn pose_in_space(&self, node: &Gd<Node3D>) -> DAffine3 {
        let now = node.get_global_transform();
        let known = self.state().poses.get(&node.instance_id()).copied();
        let known = known.filter(|pose| pose.written.is_some_and(|written| is_unmoved(node, written, now)));
        match (known, node.get_parent_node_3d()) {
            (Some(pose), _) => pose.in_space,
            (None, Some(parent)) => self.pose_in_space(&parent) * exact_transform(node.get_transform()),
            (None, None) => self.space_to_scene().inverse() * exact_transform(now),
        }
    }

    pub fn set_pose(&self, node: &mut Gd<Node3D>, in_space: DAffine3) {
        node.set_global_transform(rounded_transform(self.space_to_scene() * in_space));
        node.reset_physics_interpolation();
        let (written, mut state) = (Some(node.get_global_transform()), self.state());
        state.poses.insert(node.instance_id(), ExactPose { written, in_space });
    }
}

/// A rigid body's transform comes back from the physics server rounded another way.
fn is_unmoved(node: &Gd<Node3D>, written: Transform3D, now: Transform3D) -> bool {
    written == now
        || node.clone().try_cast::<RigidBody3D>().is_ok()
            && written.origin.distance_to(now.origin) <= 2.0 * f32::EPSILON * now.origin.length()
            && exact_transform(written).matrix3.abs_diff_eq(exact_transform(now).matrix3, 1e-6)
}

fn node_of<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}
