//! Passes a step on to the renderer, the props and the cameras' depth ranges.

use super::{Picture, Subject};
use crate::draw::{Appearance, Onlooker, Stage, step_props};
use crate::ground::Settings;
use crate::ground::cameras::Seen;
use crate::ground::depth::{self, Span, needs_depth_range};
use facett::{Context, Result, View};
use glam::DAffine3;
use godot::prelude::*;

impl Picture {
    pub(super) fn step_props(&mut self, subject: &Subject, context: &Context, dt_s: f64) {
        let Some((node, _)) = &self.cameras else { return };
        let (Subject { world, body_to_scene }, views) = (*subject, &self.views);
        let renderer = self.renderer.as_mut().filter(|_| !views.is_empty());
        self.had_props = step_props(*node, &mut Stage { world, context, body_to_scene, dt_s, views, renderer });
    }

    pub(super) fn draw(&mut self, seen: &[Seen], body_to_scene: DAffine3, settings: &Settings) -> Result<()> {
        let (Some(renderer), Some(streamer)) = (&mut self.renderer, &self.streamer) else { return Ok(()) };
        let (frame, appearance) = (streamer.frame(), settings.appearance);
        renderer.set_appearance(appearance);
        let finished = renderer.set_finish(&settings.finish);
        renderer.upload(streamer);
        // Single precision is best at the scene's origin, so the vertices are measured from the eye nearest to it.
        let nearness = |index: &usize| seen[*index].sight.position().length_squared();
        let nearest = &self.views[(0..seen.len()).min_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or(0)];
        renderer.place(&frame.world, nearest.eye, || streamer.ground_height_m(nearest.eye), body_to_scene);
        finished
    }

    /// What must come after the props, which may bring materials of their own.
    pub(super) fn finish_drawing(&mut self, seen: &[Seen], body_to_scene: DAffine3, appearance: Appearance) {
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
            kept.unwrap_or_else(|| (camera, Span::of(streamer, view, scale)))
        };
        let needy = seen
            .iter()
            .zip(&self.views)
            .filter(|(seen, view)| appearance.is_visible && !seen.is_read_only && needs_depth_range(view));
        self.stretch(needy.map(span).collect());
    }

    pub(super) fn stretch(&mut self, spans: Vec<(InstanceId, Span)>) {
        if let Some((node, _)) = self.cameras.as_ref().filter(|_| !(spans.is_empty() && self.spans.is_empty())) {
            depth::fit(*node, &spans);
        }
        self.spans = spans;
    }
}
