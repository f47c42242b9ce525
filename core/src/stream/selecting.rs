//! The walks of a frame: for what to draw, for what to load, and for where the eyes are heading.

use super::{Streamer, report_eviction};
use crate::select::View;

/// The walk for where the eyes will be seconds from now is good for this long.
const FORESIGHT_S: f64 = 0.045;

impl Streamer {
    pub(super) fn select(&mut self, views: &[View]) {
        let scene = self.scene(views, &self.options.select);
        let (state, selection) = (&mut self.state, self.frame.stats.selections + 1);
        state.views.clear();
        state.views.extend_from_slice(views);
        state.cache.residency.age_by(std::mem::take(&mut state.unapplied_age));

        let residency = &state.cache.residency;
        state.drawing.for_drawing(residency, &scene);
        state.loading.for_loading(residency, &scene);
        state.backlog = state.loading.deepest_level(residency).saturating_sub(state.drawing.deepest_level(residency));
        self.frame.selection.fill(residency, &scene, &state.drawing);
        self.frame.focal_px = views[0].focal_px();
        if state.loading.requests().is_empty() {
            state.rush_until_s = 0.0;
        }
        self.frame.ground_height_m = self.ground_height_m(views[0].eye);
        self.foresee(views);
        self.let_go(selection);
    }

    fn foresee(&mut self, views: &[View]) {
        let (state, shape) = (&self.state, self.frame.world.shape());
        let future_views = state.motion.future_views(views, self.options.look_ahead_s, shape, self.residency());
        if future_views.is_empty() {
            self.state.foreseen_s = None;
        } else if state.foreseen_s.is_none_or(|then_s| state.clock_s >= then_s + FORESIGHT_S) {
            let (future, state) = (self.scene(&future_views, &self.options.select), &mut self.state);
            state.foreseeing.for_loading(&state.cache.residency, &future);
            state.cache.promise(state.foreseeing.kept(), self.options.promise_end_s(state.clock_s));
            state.foreseen_s = Some(state.clock_s);
        }
    }

    /// Cancels and evicts what no walk wants.
    fn let_go(&mut self, selection: u64) {
        let state = &mut self.state;
        state.cache.mark_used(state.drawing.kept(), selection);
        state.cache.mark_used(state.loading.kept(), selection);
        state.cache.list_victims(selection, state.clock_s);
        state.fetcher.keep_only(state.loading.requests(), state.clock_s);
        while let Some(gone) = state.cache.evict_surplus() {
            report_eviction(&mut self.frame, gone);
        }
    }
}
