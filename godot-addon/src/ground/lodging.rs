//! A ground that a `FacettSystem` moves from body to body.

use super::Ground;
use facett::universe::paint::Stage;
use facett::{Error, Result, World};

/// It takes the place of the node's own `world`, `placement` and `cache_mb`.
pub struct Lodging {
    /// `None` at a star or a gas giant, and while the body's world opens.
    pub world: Option<World>,
    pub stage: Stage,
    pub cache_bytes: u64,
}

impl Lodging {
    pub fn world(&self) -> Result<World> {
        let absent = || Error::invalid("the nearest body", "a star, a gas giant or too far off", "solid and near");
        self.world.clone().ok_or_else(absent)
    }
}

impl Ground {
    /// Drops the last body's tiles, work and edits. The scene's own stamps apply only if `is_home`.
    pub fn lodge(&mut self, world: Option<World>, is_home: bool) {
        let old = self.lodging.take();
        if old.as_ref().is_some_and(|old| old.world.is_some()) {
            self.edits.leave();
        }
        if world.is_some() {
            self.edits.arrive(is_home);
        }
        self.picture.rest();
        self.seating.forget();
        self.publication.withdraw();
        (self.selector, self.unedited, self.world) = (None, None, None);
        let cache_bytes = old.map_or(facett::StreamOptions::default().cache_bytes, |old| old.cache_bytes);
        self.lodging = Some(Lodging { world, stage: Stage::Ellipsoid, cache_bytes });
    }

    /// Having no world is then no fault.
    pub(super) fn is_vacant(&self) -> bool {
        self.lodging.as_ref().is_some_and(|lodging| lodging.world.is_none())
    }

    pub(super) fn is_ellipsoid(&self) -> bool {
        self.lodging.as_ref().is_some_and(|lodging| lodging.stage == Stage::Ellipsoid)
    }

    /// Whether the last frame had patches, and whether it lacked no tile.
    pub fn readiness(&self) -> (bool, bool) {
        let faces = self.world.as_ref().map_or(0, |world| world.shape().faces().len() as u32);
        self.picture.frame().map_or((false, false), |frame| {
            (frame.stats.tiles >= faces && frame.selection.stats.visited > 0, frame.stats.starved == 0)
        })
    }

    pub fn cache_bytes(&self) -> u64 {
        self.picture.frame().map_or(0, |frame| frame.stats.cache_bytes)
    }
}
