//! Opening and freeing worlds.

mod air;
pub(crate) mod height_source;

use crate::brush::FacettBrush;
use crate::context::FacettContext;
use crate::open_options::{FacettOpenOptions, read_opener};
use crate::pointer::{borrow, free, hand_over, read_optional_text, read_text};
use crate::select::Selectors;
use crate::status::{FacettStatus, guard};
use crate::world_info::OwnedWorldInfo;
use facett::{Context, World};
use std::collections::HashMap;
use std::ffi::c_char;
use std::sync::OnceLock;

/// One body or flat region. It never changes, and answers with nothing loaded.
#[cfg_attr(test, safer_ffi::derive_ReprC, repr(opaque))]
pub struct FacettWorld {
    pub(crate) core: World,
    pub(crate) info: OwnedWorldInfo,
    pub(crate) selectors: Selectors,
    /// What `facett_world_stamps` lends, by the stamp's id.
    pub(crate) brushes: OnceLock<HashMap<u64, FacettBrush>>,
    context: Context,
}

impl FacettWorld {
    pub(crate) fn new(context: &Context, core: World) -> Self {
        let (info, selectors) = (OwnedWorldInfo::new(&core), Selectors::new(context, &core));
        Self { core, info, selectors, brushes: OnceLock::new(), context: context.clone() }
    }

    /// Another snapshot, with the same workers.
    pub(crate) fn edited(&self, core: World) -> Self {
        Self::new(&self.context, core)
    }
}

/// `source` is a preset such as "earthlike" or "moonlike", a body's address such as "g42:home:3", the path of
/// a .facett world file, of an elevation file or of a folder of them, or "host://NAME" for a
/// FacettHeightSource. It reads files' headers on this thread. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_open(
    context: *const FacettContext,
    source: *const c_char,
    options: *const FacettOpenOptions,
    world: *mut *mut FacettWorld,
) -> FacettStatus {
    guard(|| unsafe {
        let context = &borrow("context", context)?.0;
        let source = read_text("source", source)?;
        let opener = read_opener(options)?;
        hand_over("world", world, || Ok(FacettWorld::new(context, opener.open(source, |_| {})?)))
    })
}

/// Opens the text of a world file, which is TOML. It can set the shape, facts, layers, sea, and a stack of
/// elevation files, height sources and pictures:
///
///     format = 1
///     preset = "earthlike"
///     [facts]
///     water = 0.4
///
/// `path` names the text in errors, and the files that it names lie beside `path`. `path` and `options` may
/// be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_parse(
    context: *const FacettContext,
    text: *const c_char,
    path: *const c_char,
    options: *const FacettOpenOptions,
    world: *mut *mut FacettWorld,
) -> FacettStatus {
    guard(|| unsafe {
        let context = &borrow("context", context)?.0;
        let (text, path) = (read_text("text", text)?, read_optional_text("path", path)?.unwrap_or("the world's text"));
        let opener = read_opener(options)?;
        hand_over("world", world, || Ok(FacettWorld::new(context, opener.parse(text, path)?)))
    })
}

/// Streamers, colliders and edits of the world carry on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_free(world: *mut FacettWorld) {
    unsafe { free(world) }
}
