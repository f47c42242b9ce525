//! Streams a world for every camera that sees it, and draws it.

use super::cameras::{Cameras, Seen};
use super::depth::{self, Span, needs_depth_range};
use super::memory::{SteadyCache, fitted};
use crate::draw::{Appearance, Finish, Onlooker, Renderer, Stage, clear_props, step_props};
use crate::source::SourceSettings;
use crate::world::discard;
use facett::select::MAX_VIEWS;
use facett::{Context, Error, Frame, Result, StreamOptions, Streamer, View, World};
use glam::DAffine3;
use godot::classes::{DisplayServer, Engine, Os, ShaderMaterial, World3D};
use godot::prelude::*;
use std::sync::OnceLock;

/// Whether to stream when there is no display to draw on.
#[derive(Clone, Copy, PartialEq)]
pub enum Headless {
    /// Once a script waits for a camera's tiles, unless this is a dedicated server's export.
    Auto,
    Always,
    Never,
}

/// What the node's properties ask of the picture.
pub struct Settings {
    pub options: StreamOptions,
    pub source: SourceSettings,
    pub appearance: Appearance,
    pub finish: Finish,
    pub headless: Headless,
}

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
}

pub fn is_headless() -> bool {
    static IS_HEADLESS: OnceLock<bool> = OnceLock::new();
    *IS_HEADLESS.get_or_init(|| DisplayServer::singleton().get_name() == "headless")
}

pub fn is_in_editor() -> bool {
    static IS_IN_EDITOR: OnceLock<bool> = OnceLock::new();
    *IS_IN_EDITOR.get_or_init(|| Engine::singleton().is_editor_hint())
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

    /// Notes whether a script waits for `settled`. It asks only while the answer can matter.
    pub fn note_waiting(&mut self, is_waiting: impl FnOnce() -> bool) {
        self.is_awaited = self.is_awaited || !is_headless() || is_waiting();
    }

    /// The cameras to stream for, or `None` on a server, which wants no picture.
    fn look(&self, settings: &Settings) -> Option<Vec<Seen>> {
        static IS_DEDICATED: OnceLock<bool> = OnceLock::new();
        let look = || Some(self.cameras.as_ref()?.1.look(settings.appearance.layers));
        if !is_headless() {
            return look();
        }
        let is_wanted = match settings.headless {
            Headless::Auto => {
                self.is_awaited && !IS_DEDICATED.get_or_init(|| Os::singleton().has_feature("dedicated_server"))
            }
            headless => headless == Headless::Always,
        };
        is_wanted.then(look)?.filter(|seen| !seen.is_empty())
    }

    pub(super) fn is_stale(&self, body_to_scene: DAffine3) -> bool {
        self.stepped.as_ref().zip(self.cameras.as_ref()).is_some_and(|(stepped, (_, cameras))| {
            let seen = cameras.look(stepped.layers);
            // A camera of the last step may have been freed, and then only its id can be compared.
            let key = |seen: &Seen| (seen.camera.instance_id_unchecked(), seen.sight);
            stepped.body_to_scene != body_to_scene || !seen.iter().map(key).eq(stepped.seen.iter().map(key))
        })
    }

    pub(super) fn is_settled(&mut self, subject: &Subject, settings: &Settings) -> bool {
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

    fn step_props(&mut self, subject: &Subject, context: &Context, dt_s: f64) {
        let Some((node, _)) = &self.cameras else { return };
        let (Subject { world, body_to_scene }, views) = (*subject, &self.views);
        let renderer = self.renderer.as_mut().filter(|_| !views.is_empty());
        step_props(*node, &mut Stage { world, context, body_to_scene, dt_s, views, renderer });
    }

    fn draw(&mut self, seen: &[Seen], body_to_scene: DAffine3, settings: &Settings) -> Result<()> {
        let (Some(renderer), Some(streamer)) = (&mut self.renderer, &self.streamer) else { return Ok(()) };
        let (frame, appearance) = (streamer.frame(), settings.appearance);
        renderer.set_appearance(appearance);
        let finished = renderer.set_finish(&settings.finish);
        renderer.upload(streamer);
        // Single precision is best at the scene's origin, so the vertices are measured from the eye nearest to it.
        let nearness = |index: &usize| seen[*index].sight.position().length_squared();
        let nearest = &self.views[(0..seen.len()).min_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or(0)];
        renderer.place(&frame.world, nearest.eye, || ground_height_m(streamer, nearest), body_to_scene);
        finished
    }

    /// What must come after the props, which may bring materials of their own.
    fn finish_drawing(&mut self, seen: &[Seen], body_to_scene: DAffine3, appearance: Appearance) {
        let (Some(renderer), Some(streamer)) = (&mut self.renderer, &self.streamer) else { return };
        let frame = streamer.frame();
        renderer.seat_props(streamer);
        let onlookers = seen.iter().zip(&self.views).map(|(Seen { camera, viewport, sight, .. }, view)| Onlooker {
            camera,
            viewport,
            position: sight.position(),
            eye: view.eye,
        });
        renderer.update_air(&frame.world, &onlookers.collect::<Vec<_>>(), body_to_scene);

        let span = |(seen, view): (&Seen, &View)| {
            let camera = seen.camera.instance_id();
            let kept = self.spans.iter().find(|(old, _)| *old == camera && !frame.stats.has_selected).copied();
            let scale = body_to_scene.x_axis.length();
            kept.unwrap_or_else(|| (camera, Span::of(streamer, view, ground_height_m(streamer, view), scale)))
        };
        let needy = seen
            .iter()
            .zip(&self.views)
            .filter(|(seen, view)| appearance.is_visible && !seen.is_read_only && needs_depth_range(view));
        self.stretch(needy.map(span).collect());
    }

    fn stretch(&mut self, spans: Vec<(InstanceId, Span)>) {
        if let Some((node, _)) = self.cameras.as_ref().filter(|_| !(spans.is_empty() && self.spans.is_empty())) {
            depth::fit(*node, &spans);
        }
        self.spans = spans;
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

/// Drops the cameras that cannot be served, and says why, so that one bad camera does not stop the others.
fn usable_views(seen: &mut Vec<Seen>, body_to_scene: &DAffine3) -> (Vec<View>, Result<()>) {
    let (mut views, mut refusal, count) = (Vec::with_capacity(seen.len()), Ok(()), seen.len());
    seen.retain(|seen| {
        let view = seen.sight.view(body_to_scene);
        let verdict = match View::check_all(&[view]) {
            Err(Error::Invalid { field, value, expected }) => {
                Err(Error::invalid(field.replace("view 0", &seen.camera.get_path().to_string()), value, expected))
            }
            Ok(()) if views.len() == MAX_VIEWS => Err(Error::invalid(
                "the number of viewports that show this ground",
                count,
                format!("at most {MAX_VIEWS}"),
            )),
            verdict => verdict,
        };
        verdict.map(|()| views.push(view)).map_err(|error| refusal = Err(error)).is_ok()
    });
    (views, refusal)
}

/// Under an eye, as well as the resident tiles know it.
fn ground_height_m(streamer: &Streamer, view: &View) -> f32 {
    let (foot, height_m) = streamer.frame().world.shape().project(view.eye);
    let [low_m, high_m] = streamer.residency().heights_under(&foot).unwrap_or_default();
    (height_m as f32).max(low_m).min(high_m)
}
