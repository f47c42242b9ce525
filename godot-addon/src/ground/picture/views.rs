//! The cameras that a picture is for.

use super::Picture;
use crate::ground::cameras::Seen;
use crate::ground::{Headless, Settings, is_headless};
use facett::select::MAX_VIEWS;
use facett::{Error, Result, View};
use glam::DAffine3;
use godot::classes::Os;
use godot::prelude::*;
use std::sync::OnceLock;

impl Picture {
    /// Notes whether a script waits for `settled`. It asks only while the answer can matter.
    pub fn note_waiting(&mut self, is_waiting: impl FnOnce() -> bool) {
        self.is_awaited = self.is_awaited || !is_headless() || is_waiting();
    }

    /// The cameras to stream for, or `None` on a server, which wants no picture.
    pub(super) fn look(&self, settings: &Settings) -> Option<Vec<Seen>> {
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
}

/// Drops the cameras that cannot be served, and says why, so that one bad camera does not stop the others.
pub(super) fn usable_views(seen: &mut Vec<Seen>, body_to_scene: &DAffine3) -> (Vec<View>, Result<()>) {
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
