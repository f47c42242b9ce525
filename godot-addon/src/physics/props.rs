//! Makes the things that stand on a ground solid, round that ground's anchors.

use super::fixture::{Fixture, Placement, Surface};
use crate::convert::rounded;
use facett::collide::{Anchor, ColliderOptions};
use facett::geo::Ball;
use facett::{Context, World};
use glam::{DAffine3, Vec3};
use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// What a physics tick tells the props of a ground.
pub struct PropsTick<'a> {
    /// With its stamps.
    pub world: &'a World,
    pub context: &'a Arc<Context>,
    /// Body-fixed, and checked.
    pub anchors: &'a [Anchor],
    pub dt_s: f64,
    /// A script is waiting for everything to be solid, so the call may block.
    pub waits: bool,
}

pub enum ObstacleShape {
    /// The hull of these points.
    Convex(Vec<Vec3>),
    /// Vertices, and triangles that run anticlockwise seen from outside.
    Triangles(Vec<Vec3>, Vec<u16>),
}

pub struct Obstacle {
    /// From the shape's own axes to body-fixed ones. It may scale, but not mirror.
    pub pose: DAffine3,
    pub shape: ObstacleShape,
}

/// Called on the main thread, during physics ticks and a ground's `prepare`.
pub trait Props {
    /// Adds the keys of all that the anchors could touch before the next tick, and of any that they will soon.
    /// Returns false if that is not known yet, and the bodies are held still until it is.
    fn obstacles(&mut self, tick: &PropsTick, wanted: &mut Vec<u64>) -> bool;

    /// One that `obstacles` has just named, and that physics does not have.
    fn build(&mut self, key: u64) -> Option<Obstacle>;

    /// When this or the world changes, every obstacle is built again, and none lingers.
    fn revision(&self) -> u64;

    fn surface(&self) -> Surface;
}

struct Standing {
    fixture: Fixture,
    ball: Ball,
    unwanted_s: f64,
}

impl Standing {
    fn new(Obstacle { pose, shape }: Obstacle, placement: &Placement, owner: InstanceId) -> Self {
        let (ObstacleShape::Convex(points) | ObstacleShape::Triangles(points, _)) = &shape;
        let offsets = points.iter().map(|point| pose.matrix3 * point.as_dvec3());
        let radius_m = offsets.clone().map(|offset| offset.length()).fold(0.0, f64::max);
        let vertices: Vec<Vector3> = offsets.map(|offset| rounded(placement.stretch * offset)).collect();
        let mut server = PhysicsServer3D::singleton();
        let is_convex = matches!(shape, ObstacleShape::Convex(_));
        let rid = if is_convex { server.convex_polygon_shape_create() } else { server.concave_polygon_shape_create() };
        let fixture = Fixture::new(rid, pose.translation, owner);
        match &shape {
            ObstacleShape::Convex(_) => server.shape_set_data(rid, &PackedVector3Array::from(vertices).to_variant()),
            ObstacleShape::Triangles(_, indices) => fixture.set_faces(&vertices, indices),
        }
        Self { fixture, ball: Ball { centre: pose.translation, radius_m }, unwanted_s: 0.0 }
    }
}

/// One node's obstacles.
pub(super) struct Yard {
    ground: InstanceId,
    owner: InstanceId,
    props: Rc<RefCell<dyn Props>>,
    standing: BTreeMap<u64, Standing>,
    /// What they were built from.
    source: Option<(World, u64)>,
    placement: Placement,
    surface: Surface,
    wanted: Vec<u64>,
}

thread_local! {
    static YARDS: RefCell<Vec<Weak<RefCell<Yard>>>> = const { RefCell::new(Vec::new()) };
}

impl Yard {
    pub fn for_each_on(ground: InstanceId, mut visit: impl FnMut(&mut Self)) {
        let yards: Vec<_> = YARDS.with_borrow(|yards| yards.iter().filter_map(Weak::upgrade).collect());
        let yards = yards.iter().filter_map(|yard| yard.try_borrow_mut().ok());
        yards.filter(|yard| yard.ground == ground).for_each(|mut yard| visit(&mut yard));
    }

    pub fn is_empty(&self) -> bool {
        self.standing.is_empty()
    }

    /// Adds to `gone` where the obstacles were.
    pub fn clear(&mut self, gone: &mut Vec<Ball>) {
        gone.extend(std::mem::take(&mut self.standing).into_values().map(|standing| standing.ball));
        self.source = None;
    }

    pub fn place(&mut self, placement: &Placement) {
        if !std::mem::replace(&mut self.placement, *placement).has_scale_of(placement) {
            self.source = None;
        }
        self.standing.values().for_each(|standing| standing.fixture.place(placement));
    }

    /// Returns whether the anchors have their obstacles.
    pub fn cover(&mut self, tick: &PropsTick, placement: &Placement, space: Rid, gone: &mut Vec<Ball>) -> bool {
        let props = self.props.clone();
        let Ok(mut props) = props.try_borrow_mut() else { return true };
        self.wanted.clear();
        let is_known = props.obstacles(tick, &mut self.wanted);
        if self.placement != *placement {
            self.place(placement);
        }
        if !self.source.as_ref().is_some_and(|(world, revision)| world.is(tick.world) && *revision == props.revision())
        {
            self.clear(gone);
            self.source = Some((tick.world.clone(), props.revision()));
        }
        if std::mem::replace(&mut self.surface, props.surface()) != self.surface {
            self.standing.values().for_each(|standing| standing.fixture.coat(self.surface));
        }
        self.standing.values_mut().for_each(|standing| standing.unwanted_s += tick.dt_s);
        for &key in &self.wanted {
            if let Some(standing) = self.standing.get_mut(&key) {
                standing.unwanted_s = 0.0;
            } else if let Some(obstacle) = props.build(key) {
                let standing = Standing::new(obstacle, placement, self.owner);
                standing.fixture.enter(space, placement, self.surface);
                self.standing.insert(key, standing);
            }
        }
        let linger_s = ColliderOptions::default().linger_s;
        self.standing.retain(|_, standing| standing.unwanted_s <= linger_s);
        is_known
    }
}

/// Keeps a node's props solid for as long as it is kept. Drop it when the node leaves the tree.
pub struct SolidProps(Rc<RefCell<Yard>>);

impl SolidProps {
    /// Hits on the obstacles report `owner`. Nothing is built in the editor, or while the ground is not solid.
    pub fn attach(ground: &Gd<Node3D>, owner: InstanceId, props: Rc<RefCell<dyn Props>>) -> Self {
        let yard = Rc::new(RefCell::new(Yard {
            ground: ground.instance_id(),
            owner,
            props,
            standing: BTreeMap::new(),
            source: None,
            placement: Placement::default(),
            surface: Surface::default(),
            wanted: Vec::new(),
        }));
        YARDS.with_borrow_mut(|yards| {
            yards.retain(|yard| yard.strong_count() > 0);
            yards.push(Rc::downgrade(&yard));
        });
        Self(yard)
    }

    /// The key of the obstacle that a hit's `rid` is the body of.
    pub fn key_of(&self, body: Rid) -> Option<u64> {
        let yard = self.0.try_borrow().ok()?;
        yard.standing.iter().find(|(_, standing)| standing.fixture.body == body).map(|(key, _)| *key)
    }

    /// The obstacles that physics has now.
    pub fn count(&self) -> usize {
        self.0.try_borrow().map_or(0, |yard| yard.standing.len())
    }
}
