//! The ground nodes' methods about collision.

use super::anchor::check_radius;
use super::driver::Driver;
use super::floor::Floor;
use super::pass::{Purpose, anchor};
use super::{Footing, GroundNode, Settings};
use crate::convert::exact;
use crate::nodes::{FacettPlanet, FacettTerrain};
use facett::{Error, Result, query};
use glam::DVec3;
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

/// Lets a method work while the node itself is free to be asked for its footing.
struct Handle {
    floor: Rc<RefCell<Floor>>,
    driver: Rc<Driver>,
}

impl Handle {
    fn of(node: InstanceId) -> Option<Self> {
        let driver = Driver::current()?;
        Some(Self { floor: driver.floors(|floor| floor.node.instance_id() == node).pop()?, driver })
    }

    fn prepare(&self, position: Vector3, radius_m: f64, keep_s: f64) -> Result<bool> {
        query::check_position("position", exact(position))?;
        check_radius(radius_m)?;
        if !(0.0..).contains(&keep_s) {
            return Err(Error::invalid("keep_s", keep_s, "at least 0"));
        }
        let (pin, world) = {
            let mut floor = self.floor.borrow_mut();
            floor.await_world();
            floor.refresh();
            let Some(footing) = floor.footing.as_ref().filter(|_| floor.is_solid()) else { return Ok(false) };
            let anchor = anchor(0, exact(position), DVec3::ZERO, radius_m, &footing.body_to_scene.inverse());
            anchor.check()?;
            (floor.pin(anchor, keep_s), floor.world.clone())
        };
        let held = self.driver.pass_now(&world, Purpose::Wait);
        let mut floor = self.floor.borrow_mut();
        if held.is_none_or(|held| held.contains(&pin)) {
            floor.unpin(pin);
            return Ok(false);
        }
        Ok(floor.is_ready)
    }

    fn is_ready(&self) -> bool {
        self.floor.borrow().await_world();
        let world = self.floor.borrow().world.clone();
        self.driver.pass_now(&world, Purpose::Now);
        self.floor.borrow().is_ready
    }

    fn colliders(&self) -> Array<VarDictionary> {
        let server = PhysicsServer3D::singleton();
        let floor = self.floor.borrow();
        let described = floor.slabs.iter().map(|(id, slab)| {
            let data: VarDictionary = server.shape_get_data(slab.fixture.shape).to();
            vdict! {
                "id" => *id as i64,
                "rid" => slab.fixture.body,
                "origin" => &PackedFloat64Array::from(slab.collider.origin.to_array()),
                "transform" => &server.body_get_state(slab.fixture.body, BodyState::TRANSFORM),
                "faces" => &data.get_or_nil("faces"),
            }
        });
        described.collect()
    }

    fn stats(&self) -> VarDictionary {
        let floor = self.floor.borrow();
        vdict! {
            "anchors" => floor.anchors as i64,
            "colliders" => floor.slabs.len() as i64,
            "made_at_once" => floor.made_at_once as i64,
            "held" => self.driver.held_count(&floor.world) as i64,
            "error" => floor.error.as_ref().map(Error::to_string).unwrap_or_default(),
        }
    }
}

fn or_report<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| godot_error!("facett: {error}")).ok()
}

fn outside_the_tree() -> Error {
    Error::invalid("the ground", "outside the tree or off the main thread", "in a running scene, on the main thread")
}

macro_rules! methods {
    ($Node:ident) => {
        #[godot_api(secondary)]
        impl $Node {
            /// Blocks until the ground is solid within `radius_m` of a scene position, and ahead of every anchor.
            /// That ground stays for `keep_s` seconds of physics time, and for as long as an anchor is near.
            /// Returns false if some of it could not be read.
            #[func(gd_self)]
            fn prepare(
                this: Gd<Self>,
                #[opt(default = Vector3::ZERO)] position: Vector3,
                #[opt(default = 16.0)] radius_m: f64,
                #[opt(default = 5.0)] keep_s: f64,
            ) -> bool {
                let handle = Handle::of(this.instance_id()).ok_or_else(outside_the_tree);
                or_report(handle.and_then(|handle| handle.prepare(position, radius_m, keep_s))).unwrap_or(false)
            }

            /// Whether every collider that the anchors want is in place. If not, `colliders_ready` will follow.
            #[func(gd_self)]
            fn is_collision_ready(this: Gd<Self>) -> bool {
                let handle = Handle::of(this.instance_id());
                handle.is_some_and(|handle| handle.is_ready())
            }

            /// The colliders that physics has now. Each has an `id`, its body's `rid`, its `transform` in the scene,
            /// its `faces`, and its `origin` in the world's own axes as three doubles. The `id`, `faces` and `origin`
            /// are the same on every machine.
            #[func]
            fn get_colliders(&self) -> Array<VarDictionary> {
                Handle::of(self.base().instance_id()).map(|handle| handle.colliders()).unwrap_or_default()
            }

            /// The counts of `anchors`, `colliders`, bodies `held` still and colliders ever `made_at_once` on the
            /// main thread, and the `error` that holds bodies, or "".
            #[func]
            fn get_collision_stats(&self) -> VarDictionary {
                Handle::of(self.base().instance_id()).map(|handle| handle.stats()).unwrap_or_default()
            }

            /// Stalls the workers that all grounds share, to test a game on a machine that cannot keep up.
            /// They go on when this is called with false, or this node leaves the tree.
            #[func]
            fn set_workers_paused(&mut self, is_paused: bool) {
                let handle = Handle::of(self.base().instance_id()).ok_or_else(outside_the_tree);
                if let Some((handle, context)) =
                    or_report(handle.and_then(|handle| Ok((handle, self.ground.context()?))))
                {
                    let pause = &mut handle.floor.borrow_mut().worker_pause;
                    *pause = is_paused.then(|| pause.take().unwrap_or_else(|| context.pause_workers()));
                }
            }
        }

        impl GroundNode for $Node {
            fn physics_settings(&self) -> Settings {
                Settings {
                    is_enabled: self.collision_enabled,
                    layer: self.collision_layer,
                    mask: self.collision_mask,
                    material: self.physics_material_override.clone(),
                    has_auto_anchors: self.auto_anchors,
                    gravity_mode: self.gravity_mode,
                }
            }

            fn await_world(&mut self) {
                self.synced(|_| Ok(()));
            }

            fn footing(&mut self) -> Option<Footing> {
                // After a bad property, the ground is still what it was.
                if self.ground.is_seated() {
                    self.sync_without_waiting();
                } else {
                    self.await_world();
                }
                Some(Footing {
                    world: self.ground.world().ok().filter(|_| self.ground.is_seated())?.clone(),
                    body_to_scene: self.ground.body_to_scene(),
                    is_upright: self.ground.is_upright(),
                    context: self.ground.context().ok()?,
                })
            }
        }
    };
}

methods!(FacettPlanet);
methods!(FacettTerrain);
