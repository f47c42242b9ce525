//! Hands the core's colliders of buildings and bridges to physics.

use super::source::Source;
use crate::physics::{Obstacle, ObstacleShape, Props, PropsTick, Surface};
use facett::collide::{Collider, ColliderOptions};
use facett::props::features::{FeatureColliders, Index};
use facett::{Error, Result};
use glam::DAffine3;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Default)]
pub struct Solids {
    pub source: Rc<RefCell<Source>>,
    /// `None` while collision is off.
    pub surface: Option<Surface>,
    pub error: Option<Error>,
    colliders: Option<(Arc<Index>, FeatureColliders)>,
    present: BTreeMap<u64, Arc<Collider>>,
    revision: u64,
}

impl Solids {
    /// The index that the present obstacles' keys refer to.
    pub fn index(&self) -> Option<&Arc<Index>> {
        self.colliders.as_ref().map(|(index, _)| index)
    }

    /// Returns whether every anchor has its colliders.
    fn update(&mut self, tick: &PropsTick) -> Result<bool> {
        let mut source = self.source.borrow_mut();
        source.follow(tick.world, tick.waits && self.surface.is_some());
        let index = source.index().filter(|_| self.surface.is_some());
        if self.colliders.take_if(|(old, _)| !index.is_some_and(|index| Arc::ptr_eq(index, old))).is_some() {
            (self.present, self.revision) = (BTreeMap::new(), self.revision + 1);
        }
        let Some(index) = index else { return Ok(self.surface.is_none() || !source.is_loading()) };
        let (_, colliders) = match &mut self.colliders {
            Some(colliders) => colliders,
            none => {
                let (pool, options) = (tick.context.pool().clone(), ColliderOptions::default());
                none.insert((index.clone(), FeatureColliders::new(tick.world.clone(), index.clone(), pool, options)?))
            }
        };
        colliders.set_world(tick.world)?;
        let changes = colliders.update(tick.anchors, tick.dt_s)?;
        changes.removed.iter().for_each(|id| drop(self.present.remove(id)));
        self.revision += u64::from(changes.added.iter().any(|collider| changes.removed.contains(&collider.id)));
        self.present.extend(changes.added.iter().map(|collider| (collider.id, collider.clone())));
        changes.error.clone().map_or(Ok(changes.held.is_empty()), Err)
    }
}

impl Props for Solids {
    fn obstacles(&mut self, tick: &PropsTick, wanted: &mut Vec<u64>) -> bool {
        let outcome = self.update(tick);
        wanted.extend(self.present.keys());
        self.error = outcome.as_ref().err().cloned();
        // The ground holds the bodies over a place that cannot be read, and the others must go on.
        outcome.unwrap_or(true)
    }

    fn build(&mut self, key: u64) -> Option<Obstacle> {
        let collider = self.present.get(&key).filter(|collider| !collider.indices.is_empty())?;
        let shape = ObstacleShape::Triangles(collider.vertices.to_vec(), collider.indices.to_vec());
        Some(Obstacle { pose: DAffine3::from_translation(collider.origin), shape })
    }

    fn revision(&self) -> u64 {
        self.revision
    }

    fn surface(&self) -> Surface {
        self.surface.unwrap_or_default()
    }
}
