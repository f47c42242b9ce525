//! Whether a picture is up to date.

use super::views::usable_views;
use super::{Picture, Subject};
use crate::draw::are_props_idle;
use crate::ground::memory::fitted;
use crate::ground::{Settings, depth};
use facett::{Streamer, World};
use glam::DAffine3;

impl Picture {
    pub fn is_settled(&mut self, subject: &Subject, settings: &Settings) -> bool {
        self.is_awaited = true;
        let is_settled = self.look(settings).is_none_or(|mut seen| {
            let (views, _) = usable_views(&mut seen, &subject.body_to_scene);
            self.streamer.as_ref().is_some_and(|streamer| {
                *streamer.options() == fitted(settings.options, subject.world)
                    && streamer.world().is(subject.world)
                    && !views.is_empty()
                    && streamer.is_settled_for(&views)
            })
        });
        // A caller that is told no will wait for the signal, even if nothing turns out to be missing.
        self.was_settled &= is_settled;
        is_settled
    }

    /// Whether the last step left nothing to do.
    pub fn is_idle(&self) -> bool {
        !self.views.is_empty() && self.streamer.as_ref().is_some_and(Streamer::is_idle)
    }

    pub fn has_moved_to(&self, body_to_scene: DAffine3) -> bool {
        self.stepped.as_ref().is_some_and(|stepped| stepped.body_to_scene != body_to_scene)
    }

    /// Since the last step, if there was one.
    #[inline]
    pub fn has_camera_changed(&self) -> bool {
        let stepped = self.stepped.as_ref().zip(self.cameras.as_ref());
        stepped.is_some_and(|(stepped, (_, cameras))| !cameras.still_see(&stepped.seen, stepped.layers))
    }

    /// For an idle picture with the same settings: whether another step would find all as the last one did.
    #[inline]
    pub fn is_undisturbed(&mut self, world: &World) -> bool {
        let (Some(stepped), Some((node, _))) = (&self.stepped, &self.cameras) else { return false };
        if !self.was_settled || !self.world.as_ref().is_some_and(|old| old.is(world)) || self.has_camera_changed() {
            return false;
        }
        if !self.spans.is_empty() {
            // A script may have set a camera's range.
            depth::fit(*node, &self.spans);
        }
        let onlookers = stepped.seen.iter().map(|seen| (&seen.camera, &seen.viewport));
        self.renderer.as_mut().is_none_or(|renderer| renderer.has_same_air(onlookers))
            && (!self.had_props || are_props_idle(*node))
    }
}
