//! How a node under a ground gets each of that ground's steps.

use super::{PropMaterial, Renderer};
use crate::nodes::{FacettPlanet, FacettTerrain};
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
}

type Call = dyn Fn(Option<&mut Stage>);

struct Entry {
    ground: InstanceId,
    prop: InstanceId,
    class: TypeId,
    call: Rc<Call>,
}

thread_local! {
    /// In the order of entering the tree.
    static ATTACHED: RefCell<Vec<Entry>> = const { RefCell::new(Vec::new()) };
}

/// A prop takes its ground's steps while it holds one of these: from entering the tree until leaving it.
pub struct Attachment {
    ground: InstanceId,
    call: Rc<Call>,
}

impl Attachment {
    /// To the nearest ground above the node, if there is one.
    pub fn new<T: Prop>(node: Gd<T>) -> Option<Self> {
        let (id, node) = (node.instance_id(), node.upcast::<Node>());
        let is_ground = |node: &Gd<Node>| {
            node.clone().try_cast::<FacettPlanet>().is_ok() || node.clone().try_cast::<FacettTerrain>().is_ok()
        };
        let ground = std::iter::successors(node.get_parent(), |node| node.get_parent()).find(is_ground)?.instance_id();
        let call: Rc<Call> = Rc::new(move |stage| match (Gd::<T>::try_from_instance_id(id), stage) {
            (Ok(mut prop), Some(stage)) => prop.bind_mut().step(stage),
            (Ok(mut prop), None) => prop.bind_mut().clear(),
            (Err(_), _) => {}
        });
        let entry = Entry { ground, prop: id, class: TypeId::of::<T>(), call: call.clone() };
        ATTACHED.with_borrow_mut(|attached| attached.push(entry));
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
    }
}

fn props_of(ground: InstanceId) -> Vec<Rc<Call>> {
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

pub fn step_props(ground: InstanceId, stage: &mut Stage) {
    props_of(ground).iter().for_each(|call| call(Some(stage)));
}

/// Deferred, because a prop's own method may be what found that the world does not open.
pub fn clear_props(ground: InstanceId) {
    if !props_of(ground).is_empty() {
        Callable::from_fn("clear_props", move |_| props_of(ground).iter().for_each(|call| call(None)))
            .call_deferred(&[]);
    }
}
