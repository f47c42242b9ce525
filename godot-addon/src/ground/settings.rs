//! What a node's properties, and the way that Godot is running, ask of a picture.

use crate::draw::{Appearance, Finish};
use crate::source::SourceSettings;
use facett::StreamOptions;
use godot::classes::{DisplayServer, Engine};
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

pub struct Settings {
    pub options: StreamOptions,
    pub source: SourceSettings,
    pub appearance: Appearance,
    pub finish: Finish,
    pub headless: Headless,
}

pub fn is_headless() -> bool {
    static IS_HEADLESS: OnceLock<bool> = OnceLock::new();
    *IS_HEADLESS.get_or_init(|| DisplayServer::singleton().get_name() == "headless")
}

pub fn is_in_editor() -> bool {
    static IS_IN_EDITOR: OnceLock<bool> = OnceLock::new();
    *IS_IN_EDITOR.get_or_init(|| Engine::singleton().is_editor_hint())
}
