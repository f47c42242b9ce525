//! The frames in which nothing has changed.
//!
//! A frame starts with cold caches, so it costs what it touches. These touch only what can change with no `stir`.

use super::{FacettPlanet, FacettTerrain};
use crate::draw::Finish;
use crate::ground::{Seat, is_in_editor};
use crate::stir::stirs;
use godot::prelude::*;

/// An archive or a GPU may have news for the log and the counters at any time, which can wait this many frames.
const LONGEST: u8 = 120;

/// What a frame that left nothing to do saw of its node.
pub struct Lull {
    stirs: u32,
    frames_left: u8,
    dials: Dials,
    node_to_scene: Transform3D,
    finish: Option<Box<Finish>>,
}

/// The plain properties that `settings` and `seat` read.
#[derive(PartialEq)]
struct Dials([f64; 3], [u32; 14], Option<Seat>);

macro_rules! lull {
    ($Node:ident) => {
        impl $Node {
            /// Ends a full frame, which began at this count of stirs.
            pub(super) fn try_lull(&mut self, stirs: u32) {
                if self.ground.is_idle() && !self.is_awaiting_world && !is_in_editor() {
                    let (dials, node_to_scene) = (self.dials(), self.base().get_global_transform());
                    self.lull = Some(Lull { stirs, frames_left: LONGEST, dials, node_to_scene, finish: self.own_finish() });
                }
            }

            /// Whether this frame has nothing to do.
            #[inline]
            pub(super) fn lull_lasts(&mut self) -> bool {
                let Some(lull) = self.lull.as_ref().filter(|_| self.is_unstirred()) else { return false };
                let lasts = lull.frames_left > 0
                    && lull.dials == self.dials()
                    && self.ground.is_undisturbed()
                    && lull.node_to_scene == self.base().get_global_transform()
                    && lull.finish == self.own_finish()
                    && self.world.as_mut().is_none_or(|resource| {
                        matches!(resource.bind_mut().poll(), Some(Ok(world)) if self.ground.is_of(&world))
                    });
                self.lull.iter_mut().for_each(|lull| lull.frames_left = lull.frames_left.saturating_sub(1));
                lasts
            }

            /// Whether there is a lull, and the ground has not moved in it.
            #[inline]
            pub(super) fn is_unstirred(&self) -> bool {
                self.lull.as_ref().is_some_and(|lull| lull.stirs == stirs())
            }

            #[inline]
            fn dials(&self) -> Dials {
                let whole = [
                    self.debug_view as u32,
                    self.tile_cells,
                    self.patch_budget,
                    self.atmosphere_enabled.into(),
                    self.cast_shadows.into(),
                    self.layers,
                    self.cache_mb,
                    self.requests_per_frame,
                    self.uploads_per_frame,
                    self.producer as u32,
                    self.headless_streaming as u32,
                    self.archive as u32,
                    self.archive_mb,
                    self.archive_tiles,
                ];
                Dials([self.cell_px, self.shadow_distance_m, self.look_ahead_s], whole, self.seat().ok())
            }

            #[inline]
            fn own_finish(&self) -> Option<Box<Finish>> {
                let is_plain = self.material.is_none() && self.texture_sets.is_empty();
                (!is_plain).then(|| Box::new(Finish::new(self.material.clone(), &self.texture_sets)))
            }
        }
    };
}

lull!(FacettPlanet);
lull!(FacettTerrain);
