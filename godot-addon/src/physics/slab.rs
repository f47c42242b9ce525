//! One of the ground's colliders in the physics server.

use super::fixture::{Fixture, Placement, Surface};
use crate::convert::rounded;
use facett::collide::Collider;
use facett::geo::Ball;
use glam::DVec3;
use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use std::sync::Arc;

/// Engines round each collider in their own way, and a ray down a seam would pass between two that only met.
/// This widens one of 10 m by 0.3 mm or so at each edge.
const OVERLAP: DVec3 = DVec3::new(1.000_06, 1.000_07, 1.000_06);
/// A ray exactly down an edge can miss both its triangles in Jolt, so edges are kept off round numbers.
const OFFSET_M: DVec3 = DVec3::new(0.000_02, 0.000_03, 0.0);

pub struct Slab {
    pub collider: Arc<Collider>,
    pub fixture: Fixture,
}

impl Slab {
    /// Hits on it report `owner`.
    pub fn new(
        collider: Arc<Collider>,
        placement: &Placement,
        surface: Surface,
        owner: InstanceId,
        space: Rid,
    ) -> Self {
        let shape = PhysicsServer3D::singleton().concave_polygon_shape_create();
        let slab = Self { fixture: Fixture::new(shape, collider.origin, owner), collider };
        slab.reshape(placement);
        slab.fixture.enter(space, placement, surface);
        slab
    }

    pub fn reshape(&self, placement: &Placement) {
        let Collider { vertices, indices, .. } = &*self.collider;
        let vertices: Vec<Vector3> =
            vertices.iter().map(|vertex| rounded(placement.stretch * vertex.as_dvec3() * OVERLAP + OFFSET_M)).collect();
        self.fixture.set_faces(&vertices, indices);
    }

    /// Body-fixed. It holds the collider.
    pub fn ball(&self) -> Ball {
        let radius_m = self.collider.vertices.iter().map(|vertex| vertex.length()).fold(0.0, f32::max).into();
        Ball { centre: self.collider.origin, radius_m }
    }
}
