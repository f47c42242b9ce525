//! The baked surfaces of the bodies that are drawn as ellipsoids.

use super::address::read_address;
use crate::context::FacettContext;
use crate::growable::{self, Foreign, Growable};
use crate::pointer::{borrow, borrow_mut, free, hand_over, required};
use crate::select::{FacettSelectOptions, read_select_options};
use crate::status::{FacettStatus, Failure, Outcome, guard};
use crate::view::{FacettView, read_views};
use crate::world::FacettWorld;
use facett::select::SelectOptions;
use facett::tile::{Channel, Tile};
use facett::universe::System;
use facett::universe::paint::{Portraits, Sitter, baked_reach, relief_px};
use facett::{Context, Grid, View};
use std::ffi::{c_char, c_void};
use std::sync::Arc;

const SLOTS: std::ops::RangeInclusive<u32> = 6..=65_536;

/// Bakes the "normal" and "cover" channels of far bodies into one atlas, as a sparse quadtree for each. To
/// shade a point of an ellipsoid, start at its body's root for that face, and follow `links` for as long as
/// there is a child and the point is within `reach` times that child's side of the eye. At the hand-over
/// these are the samples that the terrain shows.
pub struct FacettPortraits {
    // Fields drop in order: the work is cancelled before a pool waits for it.
    core: Portraits,
    options: SelectOptions,
    lent: Lent,
    context: Context,
}

#[derive(Default)]
struct Lent {
    _tiles: Vec<Arc<Tile>>,
    arrived: Vec<FacettBakedTile>,
    links: Vec<[i32; 4]>,
    portraits: Vec<FacettPortrait>,
}

/// A solid body to bake. Pointers are read only during the call.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettSitter {
    pub struct_size: u32,
    pub reserved: u32,
    /// Any number of yours, which differs for every world and every edit of one.
    pub key: u64,
    pub address: *const c_char,
    /// The one that was opened from that address.
    pub world: *const FacettWorld,
    /// In the body's frame.
    pub view: *const FacettView,
}

unsafe impl Growable for FacettSitter {}

impl Default for FacettSitter {
    fn default() -> Self {
        use std::ptr::null;
        Self {
            struct_size: size_of::<Self>() as u32,
            reserved: 0,
            key: 0,
            address: null(),
            world: null(),
            view: null(),
        }
    }
}

/// A tile to upload. Its channels are laid out as facett_tile_channel's are, with the default `tile_cells`.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettBakedTile {
    pub slot: u32,
    /// Texels along each side.
    pub side: u32,
    pub normal: *const c_void,
    pub cover: *const c_void,
}

/// Where to start in the atlas for one sitter.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettPortrait {
    /// A slot for each face, or all -1 until the six are in.
    pub roots: [i32; 6],
    pub reach: f64,
}

/// All is lent until the next update.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettPortraitsFrame {
    pub struct_size: u32,
    /// Nothing is lacking that there is room for.
    pub is_settled: u32,
    pub arrived: *const FacettBakedTile,
    pub arrived_count: usize,
    pub arrived_stride: usize,
    /// One for each sitter, in order.
    pub portraits: *const FacettPortrait,
    pub portrait_stride: usize,
    /// Four for each slot: the slots of its quadrants, or -1.
    pub links: *const i32,
}

unsafe impl Growable for FacettPortraitsFrame {}

/// Fills in the defaults. Pass `sizeof *sitter`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_sitter_init(sitter: *mut FacettSitter, struct_size: usize) -> FacettStatus {
    guard(|| unsafe { growable::init("sitter", sitter, struct_size) })
}

/// `slots` is the size of your atlas, as facett_share_budget gives it. `select` may be NULL for the defaults,
/// and is otherwise what the terrain that takes over is selected with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_portraits_new(
    context: *const FacettContext,
    slots: u32,
    select: *const FacettSelectOptions,
    portraits: *mut *mut FacettPortraits,
) -> FacettStatus {
    guard(|| unsafe {
        let (context, options) = (borrow("context", context)?.0.clone(), read_select_options("select", select)?);
        options.check()?;
        if !SLOTS.contains(&slots) {
            return Err(Failure::invalid("slots", slots, format!("from {} to {}", SLOTS.start(), SLOTS.end())));
        }
        let core = Portraits::new(slots as usize);
        hand_over("portraits", portraits, || Ok(FacettPortraits { core, options, lent: Lent::default(), context }))
    })
}

unsafe fn read_sitter<'a>(sitter: FacettSitter, name: &str, options: &SelectOptions) -> Outcome<Sitter<'a>> {
    unsafe {
        let address = read_address(&format!("{name}: address"), sitter.address)?;
        let world = &borrow(&format!("{name}: world"), sitter.world)?.core;
        let views = read_views(required(&format!("{name}: view"), sitter.view)?.as_ptr(), 1)?;
        View::check_all(&views)?;
        let (view, body) = (views[0], *System::at(address)?.body(address)?);
        body.check_is_source_of(world)?;
        let reach = baked_reach(world.shape(), relief_px(world.shape(), body.relief_m(), &view), &view, options);
        Ok(Sitter { key: sitter.key, world, view, reach })
    }
}

/// Call it once a frame. It never waits. A body that is not among the sitters loses its tiles and its work.
/// When slots are short, coarse tiles go first, and among those the earlier sitters'. Set
/// `frame->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_portraits_update(
    portraits: *mut FacettPortraits,
    sitters: *const FacettSitter,
    sitter_count: usize,
    frame: *mut FacettPortraitsFrame,
) -> FacettStatus {
    guard(|| unsafe {
        let FacettPortraits { core, options, lent, context } = borrow_mut("portraits", portraits)?;
        let out = Foreign::new("frame", frame)?;
        let sitters =
            growable::read_each("sitter", sitters, sitter_count, |one, name| read_sitter(one, name, options))?;
        let tiles = core.update(context.pool(), &sitters);
        let baked = |(slot, tile): &(u32, Arc<Tile>)| {
            let [normal, cover] =
                [Channel::Normal, Channel::Cover].map(|channel| tile.channel(channel).as_ptr().cast());
            FacettBakedTile { slot: *slot, side: Channel::Cover.side(Grid::default()) as u32, normal, cover }
        };
        let portrait = |sitter: &Sitter| FacettPortrait {
            roots: core.roots(sitter.key).map_or([-1; 6], |roots| roots.map(|slot| slot as i32)),
            reach: sitter.reach,
        };
        *lent = Lent {
            arrived: tiles.iter().map(baked).collect(),
            _tiles: tiles.into_iter().map(|(_, tile)| tile).collect(),
            links: core.links().into_iter().map(|slots| slots.map(|slot| slot as i32)).collect(),
            portraits: sitters.iter().map(portrait).collect(),
        };
        out.write(&FacettPortraitsFrame {
            struct_size: size_of::<FacettPortraitsFrame>() as u32,
            is_settled: core.is_settled().into(),
            arrived: lent.arrived.as_ptr(),
            arrived_count: lent.arrived.len(),
            arrived_stride: size_of::<FacettBakedTile>(),
            portraits: lent.portraits.as_ptr(),
            portrait_stride: size_of::<FacettPortrait>(),
            links: lent.links.as_ptr().cast(),
        });
        Ok(())
    })
}

/// Cancels its work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_portraits_free(portraits: *mut FacettPortraits) {
    unsafe { free(portraits) }
}
