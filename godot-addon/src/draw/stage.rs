//! How a node under a ground gets each of that ground's steps.

use super::{PropMaterial, Renderer};
use crate::nodes::{FacettPlanet, FacettTerrain};
use crate::stir::stir;
use facett::{Context, View, World};
use glam::DAffine3;
use godot::classes::World3D;
use godot::obj::bounds::DeclUser;
use godot::obj::{Bounds, Inherits};
use godot::prelude::*;
use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;

/// One step of a ground.
pub struct Stage<'a> {
    /// The newest snapshot, whose tiles may not all be drawn yet.
    pub world: &'a World,
    pub context: &'a Context,
    pub body_to_scene: DAffine3,
    /// Zero for a second step in one frame, after a camera has moved late.
    pub dt_s: f64,
    /// Body-fixed. Empty on a server, and with no camera.
    pub views: &'a [View],
    pub(crate) renderer: Option<&'a mut Renderer>,
}

impl Stage<'_> {
    /// Where to draw, if this step is drawn.
    pub fn scene(&self) -> Option<&Gd<World3D>> {
        self.renderer.as_ref().map(|renderer| &renderer.scene)
    }

    /// Gives a material the ground's uniforms for as long as it lives. Call it in every step, as the ground may
    /// have started afresh. It costs next to nothing after the first time.
    pub fn dress(&mut self, material: &PropMaterial) {
        self.renderer.iter_mut().for_each(|renderer| renderer.material.dress(material));
    }
}

/// A node that puts things on a ground.
pub trait Prop: GodotClass<Base: Inherits<Node>> + Bounds<Declarer = DeclUser> + Inherits<Node> {
    /// The ground's node is bound meanwhile, so do not call it, and defer signals.
    fn step(&mut self, stage: &mut Stage);

    /// The ground has lost its world, and takes no steps until it has another.
    fn clear(&mut self);

    /// Whether a step like the last would change nothing. What this does not look at must `stir` when it changes.
    fn is_idle(&mut self) -> bool;
}

/// A prop of any class.
trait Call {
    fn step(&self, stage: &mut Stage);
    fn clear(&self);
    fn is_idle(&self) -> bool;
}

impl<T: Prop> Call for Gd<T> {
    fn step(&self, stage: &mut Stage) {
        self.clone().bind_mut().step(stage);
    }

    fn clear(&self) {
        self.clone().bind_mut().clear();
    }

    fn is_idle(&self) -> bool {
        self.clone().bind_mut().is_idle()
    }
}

struct Entry {
    ground: InstanceId,
    prop: InstanceId,
    class: TypeId,
    call: Rc<dyn Call>,
}

thread_local! {
    /// In the order of entering the tree.
    static ATTACHED: RefCell<Vec<Entry>> = const { RefCell::new(Vec::new()) };
}

/// A prop takes its ground's steps while it holds one of these: from entering the tree until leaving it.
pub struct Attachment {
    ground: InstanceId,
    call: Rc<dyn Call>,
}

impl Attachment {
    /// To the nearest ground above the node, if there is one.
    pub fn new<T: Prop>(node: Gd<T>) -> Option<Self> {
        let (id, call, node): (_, Rc<dyn Call>, _) = (node.instance_id(), Rc::new(node.clone()), node.upcast::<Node>());
        let is_ground = |node: &Gd<Node>| {
            node.clone().try_cast::<FacettPlanet>().is_ok() || node.clone().try_cast::<FacettTerrain>().is_ok()
        };
        let ground = std::iter::successors(node.get_parent(), |node| node.get_parent()).find(is_ground)?.instance_id();
        let entry = Entry { ground, prop: id, class: TypeId::of::<T>(), call: call.clone() };
        ATTACHED.with_borrow_mut(|attached| attached.push(entry));
        stir();
        Some(Self { ground, call })
    }

    /// The `FacettPlanet` or `FacettTerrain`.
    pub fn ground(&self) -> InstanceId {
        self.ground
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        // The list is gone already if the thread is ending.
        let _ =
            ATTACHED.try_with(|attached| attached.borrow_mut().retain(|entry| !Rc::ptr_eq(&entry.call, &self.call)));
        stir();
    }
}

fn props_of(ground: InstanceId) -> Vec<Rc<dyn Call>> {
    ATTACHED.with_borrow(|attached| {
        attached.iter().filter(|entry| entry.ground == ground).map(|entry| entry.call.clone()).collect()
    })
}

/// The props of one class that a ground has.
pub fn props_under<T: Prop>(ground: InstanceId) -> Vec<Gd<T>> {
    // A cast that fails is slow, as it words an error.
    let is_wanted = |entry: &&Entry| entry.ground == ground && entry.class == TypeId::of::<T>();
    let node = |entry: &Entry| Gd::try_from_instance_id(entry.prop).ok();
    ATTACHED.with_borrow(|attached| attached.iter().filter(is_wanted).filter_map(node).collect())
}

/// Returns whether the ground has any.
pub fn step_props(ground: InstanceId, stage: &mut Stage) -> bool {
    let props = props_of(ground);
    props.iter().for_each(|prop| prop.step(stage));
    !props.is_empty()
}

pub fn are_props_idle(ground: InstanceId) -> bool {
    ATTACHED.with_borrow(|attached| attached.iter().all(|entry| entry.ground != ground || entry.call.is_idle()))
}

/// Deferred, because a prop's own method may be what found that the world does not open.
pub fn clear_props(ground: InstanceId) {
    if !props_of(ground).is_empty() {
        Callable::from_fn("clear_props", move |_| props_of(ground).iter().for_each(|prop| prop.clear()))
            .call_deferred(&[]);
    }
}
