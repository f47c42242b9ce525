//! Gives physics the objects round the anchors.

use super::methods::pose_of;
use super::node::FacettScatter;
use super::planting::Planting;
use crate::physics::{Obstacle, Props, PropsTick, Surface};
use facett::Result;
use facett::props::scatter::{SolidOptions, Solids};
use glam::DVec3;
use godot::prelude::*;
use std::collections::BTreeMap;

pub struct SolidScatter {
    node: InstanceId,
    solids: Option<(Planting, Solids)>,
    surface: Surface,
    /// Where each anchor was in the last tick.
    positions: BTreeMap<u64, DVec3>,
    /// Goes up when an obstacle that physics has may be wrong.
    revision: u64,
    /// Some of the solids may be from before an edit.
    is_catching_up: bool,
}

impl SolidScatter {
    pub fn new(node: InstanceId) -> Self {
        Self {
            node,
            solids: None,
            surface: Surface::default(),
            positions: BTreeMap::new(),
            revision: 0,
            is_catching_up: false,
        }
    }

    /// Whether an anchor is new or has jumped, and so could fall into an object before the workers had made it.
    fn note_arrivals(&mut self, tick: &PropsTick) -> bool {
        let mut has_arrivals = false;
        for anchor in tick.anchors {
            let reach_m = SolidOptions::default().margin_m + 2.0 * anchor.velocity.length() * tick.dt_s;
            let last = self.positions.insert(anchor.id, anchor.position);
            has_arrivals |= last.is_none_or(|last| last.distance(anchor.position) > reach_m);
        }
        if self.positions.len() > tick.anchors.len() {
            self.positions = tick.anchors.iter().map(|anchor| (anchor.id, anchor.position)).collect();
        }
        has_arrivals
    }

    fn update(&mut self, tick: &PropsTick, planting: &Planting) -> Result<&Solids> {
        let mut solids = match self.solids.take() {
            Some((old, solids)) if old.revision == planting.revision => solids,
            old => {
                (self.revision, self.is_catching_up) = (self.revision + 1, true);
                let (scatter, pool) = (planting.scatter.clone(), tick.context.pool().clone());
                match old {
                    Some((_, mut solids)) => {
                        solids.set_scatter(scatter);
                        solids
                    }
                    None => Solids::new(scatter, pool, SolidOptions::default())?,
                }
            }
        };
        let waits = self.note_arrivals(tick) || tick.waits;
        let changes = if waits { solids.update_blocking(tick.anchors)? } else { solids.update(tick.anchors)? };
        // An obstacle that an edit has moved or taken away must not linger.
        self.revision += u64::from(self.is_catching_up && !changes.removed.is_empty());
        self.is_catching_up &= !changes.is_ready;
        let (failure, (_, solids)) = (changes.error.clone(), self.solids.insert((planting.clone(), solids)));
        failure.map_or(Ok(solids), Err)
    }
}

impl Props for SolidScatter {
    fn obstacles(&mut self, tick: &PropsTick, wanted: &mut Vec<u64>) -> bool {
        let Ok(mut node) = Gd::<FacettScatter>::try_from_instance_id(self.node) else { return true };
        let mut node = node.bind_mut();
        self.surface = node.surface();
        if node.collision_enabled && tick.anchors.is_empty() && self.solids.is_none() {
            return true;
        }
        let is_wanted = node.collision_enabled;
        let Some(planting) = node.planting(tick.world, tick.waits).ok().filter(|_| is_wanted).cloned() else {
            self.revision += u64::from(self.solids.take().is_some());
            return true;
        };
        let solids = node.report(self.update(tick, &planting));
        wanted.extend(solids.iter().flat_map(|solids| solids.objects()).map(|object| object.id));
        true
    }

    fn build(&mut self, key: u64) -> Option<Obstacle> {
        let (planting, solids) = self.solids.as_ref()?;
        let object = &solids.objects()[solids.objects().binary_search_by_key(&key, |object| object.id).ok()?];
        Some(Obstacle {
            pose: pose_of(object),
            shape: planting.kinds.get(usize::from(object.rule))?.obstacle(object.variant)?,
        })
    }

    fn revision(&self) -> u64 {
        self.revision
    }

    fn surface(&self) -> Surface {
        self.surface
    }
}
