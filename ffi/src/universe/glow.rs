//! The cube map of the galaxy's band and dust.

use super::galaxy::FacettGalaxy;
use super::position::{FacettGalacticPosition, read_galactic};
use crate::context::FacettContext;
use crate::growable::{Foreign, Growable};
use crate::pointer::{borrow, borrow_mut, free, hand_over};
use crate::status::{FacettStatus, guard};
use facett::Context;
use facett::universe::Galaxy;
use facett::universe::paint::GlowMap;

/// Paints the light of all the stars that are too faint to list, through the dust, on the context's workers:
/// first roughly, and then finely. The same place always gives the same texels.
pub struct FacettGlow {
    // Fields drop in order: the work is cancelled before a pool waits for it.
    map: GlowMap,
    galaxy: Galaxy,
    context: Context,
}

/// A face of the cube. With n = face / 2, texel (i, j) looks along d in galactic axes:
///
///     d[n] = 1 on an even face, and -1 on an odd one
///     d[(n + 1) % 3] = tan((i / (side - 1.0) - 0.5) * pi / 2), and d[(n + 2) % 3] likewise from j
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettGlowFace {
    pub struct_size: u32,
    /// From 0 to 5.
    pub face: u32,
    pub side: u32,
    /// Of the whole map, from 0 to 1. It is 1 once every face has been handed over at its finest.
    pub progress: f32,
    /// NULL if no face is new. Otherwise `side` rows of `side` RGB9E5 texels, in suns per square light year, lent
    /// until the next update.
    pub texels: *const u32,
}

unsafe impl Growable for FacettGlowFace {}

/// It starts on no work until it is updated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_glow_new(
    context: *const FacettContext,
    galaxy: *const FacettGalaxy,
    glow: *mut *mut FacettGlow,
) -> FacettStatus {
    guard(|| unsafe {
        let (context, galaxy) = (borrow("context", context)?.0.clone(), borrow("galaxy", galaxy)?.core.clone());
        hand_over("glow", glow, || Ok(FacettGlow { map: GlowMap::default(), galaxy, context }))
    })
}

/// Call it once a frame, and upload the face that it gives. It never waits. When the eye has moved far, the
/// work in hand is cancelled and the map is painted again. Set `face->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_glow_update(
    glow: *mut FacettGlow,
    eye: *const FacettGalacticPosition,
    face: *mut FacettGlowFace,
) -> FacettStatus {
    guard(|| unsafe {
        let (FacettGlow { map, galaxy, context }, out) = (borrow_mut("glow", glow)?, Foreign::new("face", face)?);
        let new = map.update(context.pool(), galaxy, read_galactic("eye", eye)?);
        let (face, texels) = new.map_or((0, std::ptr::null()), |(face, texels)| (face.into(), texels.as_ptr()));
        let (struct_size, side) = (size_of::<FacettGlowFace>() as u32, GlowMap::SIDE as u32);
        out.write(&FacettGlowFace { struct_size, face, side, progress: map.progress() as f32, texels });
        Ok(())
    })
}

/// Cancels its work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_glow_free(glow: *mut FacettGlow) {
    unsafe { free(glow) }
}
