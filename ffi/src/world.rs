//! Opening and freeing worlds.

use crate::context::FacettContext;
use crate::growable::{self, Growable};
use crate::pointer::{borrow, free, hand_over, read_text};
use crate::select::Selectors;
use crate::status::{FacettStatus, Failure, Outcome, guard};
use crate::world_info::OwnedWorldInfo;
use facett::{OpenOptions, World, open_world};
use std::ffi::c_char;

/// One body or flat region. It never changes, and answers with nothing loaded.
pub struct FacettWorld {
    pub(crate) core: World,
    pub(crate) info: OwnedWorldInfo,
    pub(crate) selectors: Selectors,
}

/// Settings that take the place of a world's own. Each counts only if its has_* is 1.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FacettOpenOptions {
    pub struct_size: u32,
    pub has_seed: u32,
    pub has_height_range: u32,
    pub has_spacing: u32,
    pub seed: u64,
    /// For a heightmap with no coordinates: the heights of its lowest and highest possible values.
    pub height_range_m: [f64; 2],
    /// For a heightmap with no coordinates: the distance between its samples.
    pub spacing_m: f64,
}

unsafe impl Growable for FacettOpenOptions {}

impl FacettOpenOptions {
    fn to_core(self) -> Outcome<OpenOptions> {
        Ok(OpenOptions {
            seed: flag("has_seed", self.has_seed)?.then_some(self.seed),
            height_range_m: flag("has_height_range", self.has_height_range)?.then_some(self.height_range_m),
            spacing_m: flag("has_spacing", self.has_spacing)?.then_some(self.spacing_m),
        })
    }
}

fn flag(name: &str, value: u32) -> Outcome<bool> {
    if value > 1 { Err(Failure::invalid(name, value, "0 or 1")) } else { Ok(value == 1) }
}

/// Fills in the defaults, which override nothing. Pass `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_open_options_init(options: *mut FacettOpenOptions, struct_size: usize) -> FacettStatus {
    guard(|| unsafe { growable::init("options", options, struct_size) })
}

/// `source` is a preset such as "earthlike" or "moonlike", the path of a .facett world file, or the
/// path of an elevation file. `options` may be NULL.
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
        let options = growable::read_or_default("options", options)?.to_core()?;
        hand_over("world", world, || {
            let core = open_world(source, options)?;
            Ok(FacettWorld { info: OwnedWorldInfo::new(&core), selectors: Selectors::new(context, &core), core })
        })
    })
}

/// Streamers that show the world carry on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_world_free(world: *mut FacettWorld) {
    unsafe { free(world) }
}
