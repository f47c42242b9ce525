//! Streams a world for every camera that sees it, and draws it.

mod drawing;
mod stillness;
mod views;

use super::cameras::{Cameras, Seen};
use super::depth::Span;
use super::memory::{SteadyCache, fitted};
use super::{Settings, is_headless};
use crate::draw::{Renderer, clear_props};
use crate::source::SourceSettings;
use crate::world::discard;
use facett::{Context, Frame, Result, Streamer, View, World};
use glam::DAffine3;
use godot::classes::{ShaderMaterial, World3D};
use godot::prelude::*;
use views::usable_views;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub world: &'a World,
    pub body_to_scene: DAffine3,
}

/// What a step saw.
struct Stepped {
    seen: Vec<Seen>,
    layers: u32,
    body_to_scene: DAffine3,
}

#[derive(Default)]
pub struct Picture {
    streamer: Option<Streamer>,
    /// What the streamer's producer was made from.
    source: Option<SourceSettings>,
    world: Option<World>,
    renderer: Option<Renderer>,
    cache: SteadyCache,
    cameras: Option<(InstanceId, Cameras)>,
    stepped: Option<Stepped>,
    views: Vec<View>,
    /// Of the cameras whose depth range is stretched.
    spans: Vec<(InstanceId, Span)>,
    /// A script has shown that it waits for the picture.
    is_awaited: bool,
    was_settled: bool,
    had_props: bool,
}

impl Picture {
    pub(super) fn enter(&mut self, node: &Gd<Node3D>, scene: Gd<World3D>) {
        self.cameras = Cameras::new(node, scene).map(|cameras| (node.instance_id(), cameras));
    }

    /// Frees the tiles, and gives the cameras their own ranges back.
    pub(super) fn clear(&mut self) {
        if self.world.take().is_some() {
            self.cameras.iter().for_each(|(node, _)| clear_props(*node));
        }
        self.stop_streaming();
    }

    /// Cancels the work and frees the tiles, off the main thread. The renderer is kept for the next world.
    pub(super) fn rest(&mut self) {
        let Some(world) = self.world.take() else { return };
        self.cameras.iter().for_each(|(node, _)| clear_props(*node));
        self.renderer.iter_mut().for_each(Renderer::rest);
        discard((self.streamer.take(), world));
        (self.stepped, self.was_settled) = (None, false);
        self.views.clear();
        self.stretch(Vec::new());
    }

    /// Makes the renderer before it is needed, so that no later frame has to.
    pub(super) fn warm(&mut self, world: &World, settings: &Settings) -> Result<()> {
        let Some(scene) = self.scene().filter(|_| self.renderer.is_none() && !is_headless()).cloned() else {
            return Ok(());
        };
        let options = fitted(settings.options, world);
        options.check()?;
        let renderer = self.renderer.insert(Renderer::new(scene, options.select.grid, options.slots_for(world)));
        renderer.set_world(world, false);
        renderer.set_finish(&settings.finish)
    }

    fn stop_streaming(&mut self) {
        (self.streamer, self.renderer, self.stepped, self.was_settled) = (None, None, None, false);
        self.views.clear();
        self.stretch(Vec::new());
    }

    /// The `World3D` that it draws in.
    pub fn scene(&self) -> Option<&Gd<World3D>> {
        self.cameras.as_ref().map(|(_, cameras)| &cameras.scene)
    }

    pub fn material(&self) -> Option<Gd<ShaderMaterial>> {
        self.renderer.as_ref().map(Renderer::ground_material)
    }

    pub(super) fn frame(&self) -> Option<&Frame> {
        self.streamer.as_ref().map(Streamer::frame)
    }

    pub(super) fn view_count(&self) -> usize {
        self.views.len()
    }

    pub(super) fn was_settled(&self) -> bool {
        self.frame().map_or(self.was_settled, |frame| frame.stats.is_settled)
    }

    /// Streams and draws one frame. Returns whether the ground has just settled.
    pub(super) fn step(
        &mut self,
        subject: &Subject,
        context: &Context,
        settings: &Settings,
        dt_s: f64,
    ) -> Result<bool> {
        self.follow_world(subject);
        let Some(mut seen) = self.look(settings) else {
            if self.streamer.is_some() {
                self.stop_streaming();
            }
            self.step_props(subject, context, dt_s);
            return Ok(!std::mem::replace(&mut self.was_settled, true));
        };
        let Subject { body_to_scene, .. } = *subject;
        self.stepped = Some(Stepped { seen: seen.clone(), layers: settings.appearance.layers, body_to_scene });
        let (views, refusal) = usable_views(&mut seen, &body_to_scene);
        let is_same_cameras = self.views.len() == views.len();
        self.views = views;
        if seen.is_empty() {
            if refusal.is_ok() {
                self.stretch(Vec::new());
            }
            self.step_props(subject, context, dt_s);
            return refusal.map(|()| false);
        }
        self.prepare(subject, context, settings)?;
        let Some(streamer) = &mut self.streamer else { return Ok(false) };
        let frame = streamer.update(&self.views, dt_s)?;
        frame.warning.iter().for_each(|warning| godot_warn!("facett: {warning}"));
        let (is_settled, failure) = (frame.stats.is_settled, frame.error.clone());
        let finished = self.draw(&seen, body_to_scene, settings);
        self.step_props(subject, context, dt_s);
        self.finish_drawing(&seen, body_to_scene, settings.appearance);
        let was_settled = std::mem::replace(&mut self.was_settled, is_settled) && is_same_cameras;
        failure.map_or(Ok(()), Err).and(finished).and(refusal)?;
        Ok(is_settled && !was_settled)
    }

    /// Another world starts afresh. Another edit of the same one keeps the tiles that it does not touch.
    fn follow_world(&mut self, subject: &Subject) {
        let old = self.world.replace(subject.world.clone());
        if old.as_ref().is_some_and(|old| old.is(subject.world)) {
            return;
        }
        let is_edit = old.is_some_and(|old| old.has_same_ground(subject.world));
        self.streamer.iter_mut().for_each(|streamer| streamer.set_world(subject.world.clone()));
        self.renderer.iter_mut().for_each(|renderer| renderer.set_world(subject.world, is_edit));
        self.was_settled = false;
    }

    /// Makes the streamer and the renderer, or brings them in line with the settings.
    fn prepare(&mut self, subject: &Subject, context: &Context, settings: &Settings) -> Result<()> {
        let options = fitted(self.cache.steadied(settings.options), subject.world);
        let (grid, slots) = (options.select.grid, options.slots_for(subject.world));
        let producer = || context.tile_source(&settings.source.resolve()?);
        let keeps_tiles = self.renderer.as_ref().is_none_or(|renderer| renderer.fits(grid, slots));
        if let Some(streamer) = self.streamer.as_mut().filter(|_| keeps_tiles) {
            if *streamer.options() != options {
                streamer.set_options(options)?;
            }
            if self.source.as_ref() == Some(&settings.source) {
                return Ok(());
            }
            streamer.set_producer(producer()?);
        } else {
            options.check()?;
            self.streamer = Some(Streamer::new(subject.world.clone(), producer()?, options)?);
            let scene = self.scene().filter(|_| !is_headless()).cloned();
            let kept = self.renderer.take().filter(|_| keeps_tiles);
            self.renderer = kept.or_else(|| scene.map(|scene| Renderer::new(scene, grid, slots)));
            self.renderer.iter_mut().for_each(|renderer| renderer.set_world(subject.world, false));
        }
        self.source = Some(settings.source.clone());
        Ok(())
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        self.stretch(Vec::new());
    }
}
