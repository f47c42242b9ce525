//! Selection with no streamer, and the options that a streamer shares with it.

use crate::growable::{self, Foreign, Growable};
use crate::patch::{FacettPatch, FacettSelection};
use crate::pointer::{borrow, required};
use crate::status::{FacettStatus, Outcome, guard};
use crate::strided::Structs;
use crate::view::{FacettView, read_views};
use crate::world::FacettWorld;
use facett::{Context, Grid, SelectOptions, Selector, World};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Quality and budget.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettSelectOptions {
    pub struct_size: u32,
    /// Mesh cells along a tile's side: 16, 32 (the default) or 64.
    pub tile_cells: u32,
    /// The most display pixels that a mesh cell spans, from 1 to 1024.
    pub cell_px: f64,
    /// The share of a level's range at which it starts to morph away. At least 0.5, and below 1.
    pub morph_start_ratio: f64,
    /// Patches out of view are kept as shadow casters within this distance of an eye. INFINITY culls
    /// nothing, which gives one closed surface.
    pub shadow_distance_m: f64,
    /// The most patches all round the eyes, before culling, from 24 to 1,000,000.
    pub patch_budget: u32,
    /// Leave it 0.
    pub reserved: u32,
}

unsafe impl Growable for FacettSelectOptions {}

impl Default for FacettSelectOptions {
    fn default() -> Self {
        let SelectOptions { grid, cell_px, morph_start_ratio, patch_budget, shadow_distance_m } = Default::default();
        Self {
            struct_size: size_of::<Self>() as u32,
            tile_cells: grid.tile_cells() as u32,
            cell_px,
            morph_start_ratio,
            shadow_distance_m,
            patch_budget,
            reserved: 0,
        }
    }
}

pub(crate) unsafe fn read_select_options(name: &str, options: *const FacettSelectOptions) -> Outcome<SelectOptions> {
    let FacettSelectOptions { tile_cells, cell_px, morph_start_ratio, shadow_distance_m, patch_budget, .. } =
        unsafe { growable::read_or_default(name, options) }?;
    Ok(SelectOptions { grid: Grid::new(tile_cells)?, cell_px, morph_start_ratio, patch_budget, shadow_distance_m })
}

/// A world's idle selectors. Each call takes one for itself, so no thread waits for another's selection.
pub(crate) struct Selectors {
    context: Context,
    world: World,
    idle: Mutex<Vec<Selector>>,
}

impl Selectors {
    pub fn new(context: &Context, world: &World) -> Self {
        Self { context: context.clone(), world: world.clone(), idle: Mutex::default() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Selector>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_one(&self, work: impl FnOnce(&mut Selector) -> Outcome) -> Outcome {
        let mut selector = self.idle().pop().unwrap_or_else(|| self.context.selector(&self.world));
        let outcome = work(&mut selector);
        self.idle().push(selector);
        outcome
    }
}

/// Fills in the defaults. Pass `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_select_options_init(
    options: *mut FacettSelectOptions,
    struct_size: usize,
) -> FacettStatus {
    guard(|| unsafe { growable::init("options", options, struct_size) })
}

/// The patches that the views would draw once everything had arrived, finest first, with slots of 0.
/// The same arguments always give the same answer. It waits while the workers measure ground that no
/// earlier call on this world has seen, so a repeat is quick.
///
/// `stride` is sizeof(FacettPatch), and `capacity` is in patches: `patch_budget` is always enough, and
/// 0 asks for the `count`. `options` and `selection` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_select(
    world: *const FacettWorld,
    views: *const FacettView,
    view_count: usize,
    options: *const FacettSelectOptions,
    patches: *mut FacettPatch,
    stride: usize,
    capacity: usize,
    count: *mut usize,
    selection: *mut FacettSelection,
) -> FacettStatus {
    guard(|| unsafe {
        let world = borrow("world", world)?;
        let (views, options) = (read_views(views, view_count)?, read_select_options("options", options)?);
        let patches = Structs::new("patches", patches, stride, capacity)?;
        required("count", count)?;
        let summary = (!selection.is_null()).then(|| Foreign::new("selection", selection)).transpose()?;
        world.selectors.with_one(|selector| {
            let selected = selector.select(&views, &options)?;
            patches.fill(selected.patches.iter().map(FacettPatch::from), count)?;
            if let Some(summary) = summary {
                summary.write(&selected.into());
            }
            Ok(())
        })
    })
}
