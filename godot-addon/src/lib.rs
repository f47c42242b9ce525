//! The Godot addon. It converts and forwards; every decision about terrain is the core's.

mod answers;
mod convert;
mod draw;
mod editor;
mod features;
mod files;
mod geology;
mod ground;
mod nodes;
mod physics;
mod scatter;
mod scene;
mod source;
mod space;
mod stamp;
mod stir;
mod world;

use godot::prelude::*;

struct Facett;

// SAFETY: the entry point is declared once, and registers only this crate's classes.
#[gdextension]
unsafe impl ExtensionLibrary for Facett {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Editor {
            editor::arrive();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            files::shut_down();
            world::join_all();
            features::shut_down();
        }
    }
}
