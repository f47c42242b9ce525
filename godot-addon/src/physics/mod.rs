//! Keeps the core's colliders in Godot's physics server, under every body that could touch them.
//!
//! One `Driver` serves the whole scene tree. It has a `Floor` for each ground node, and a `Roster`
//! of the bodies and anchors. Positions that outlast a call are in *space*, which shifts leave alone.

mod anchor;
mod body;
mod buoyancy;
mod clock;
mod driver;
mod fixture;
mod floor;
mod gravity;
mod hull;
mod joints;
mod methods;
mod pass;
mod props;
mod rescue;
mod roster;
mod slab;
mod wheels;

pub use fixture::Surface;
pub use props::{Obstacle, ObstacleShape, Props, PropsTick, SolidProps};

use crate::scene::SceneFrame;
use driver::Driver;
use facett::{Context, World};
use floor::Floor;
use glam::DAffine3;
use godot::classes::{Engine, PhysicsMaterial};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

/// A ground node's physics properties.
#[derive(Clone)]
pub struct Settings {
    pub is_enabled: bool,
    pub layer: u32,
    pub mask: u32,
    pub material: Option<Gd<PhysicsMaterial>>,
    pub has_auto_anchors: bool,
    pub gravity_mode: i32,
}

/// A ground as it is now, stamps included.
#[derive(Clone)]
pub struct Footing {
    pub world: World,
    pub body_to_scene: DAffine3,
    pub is_upright: bool,
    pub context: Arc<Context>,
}

pub trait GroundNode {
    fn physics_settings(&self) -> Settings;

    fn await_world(&mut self);

    /// `None` if no world opens. It waits only if there is no earlier ground to keep.
    fn footing(&mut self) -> Option<Footing>;
}

/// Makes a ground node solid for as long as it is kept.
pub struct Solid {
    _floor: Rc<RefCell<Floor>>,
    _driver: Rc<Driver>,
}

impl Solid {
    /// `None` in the editor.
    pub fn enter(node: Gd<Node3D>) -> Option<Self> {
        let world = node.get_world_3d().filter(|_| !Engine::singleton().is_editor_hint())?;
        let driver = Driver::of(node.get_tree());
        let floor = Rc::new(RefCell::new(Floor::new(node, world)));
        driver.add(&floor);
        Some(Self { _floor: floor, _driver: driver })
    }
}

/// Notes the joints that are new, before the origin shifts.
pub fn expect_shift() {
    Driver::current().inspect(|driver| driver.admit());
}

/// Moves the colliders, and the joints that are fixed to the world, after the origin has shifted.
pub fn follow_shift(frame: &SceneFrame) {
    Driver::current().inspect(|driver| driver.follow_shift(frame));
}

/// Puts ground under bodies that have just been moved, or holds them.
pub fn receive(frame: &SceneFrame, bodies: &[InstanceId], has_shifted: bool) {
    Driver::current().inspect(|driver| driver.receive(frame, bodies, has_shifted));
}
