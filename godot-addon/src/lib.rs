//! The Godot addon. It converts and forwards; every decision about terrain is the core's.

mod answers;
mod convert;
mod draw;
mod geology;
mod ground;
mod nodes;
mod scene;
mod source;
mod world;

use godot::prelude::*;

struct Facett;

// SAFETY: the entry point is declared once, and registers only this crate's classes.
#[gdextension]
unsafe impl ExtensionLibrary for Facett {}
