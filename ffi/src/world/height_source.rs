//! A host's own heights, behind a callback.

use crate::growable::{self, Growable};
use crate::pointer::read_text;
use crate::status::{FacettStatus, Failure, Outcome, guard};
use facett::files::{Files, HeightSource, HeightWindow};
use std::ffi::{c_char, c_void};
use std::io;
use std::sync::Arc;

const MAX_SOURCES: usize = 256;

/// A rectangle of pixels that lies inside one level. Pairs are column and row, from the north-west corner.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettHeightWindow {
    pub struct_size: u32,
    /// 0 is the finest. Each covers the same area as the last, with half as many pixels a side, rounded up.
    pub level: u32,
    /// Of the whole level.
    pub level_size_px: [u32; 2],
    pub first_px: [u32; 2],
    pub size_px: [u32; 2],
}

/// A grid of heights that you compute or fetch. It takes the place of an elevation file with no coordinates:
/// place it with `spacing_m`, or with `crs` and `bounds`, and in a world file stack it and add `detail`. The
/// struct is copied. Its callbacks get `user`, and may run on workers and inside queries, at the same time.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettHeightSource {
    /// Also the stride of an array of sources.
    pub struct_size: u32,
    /// How many levels `read` serves. The default is 1, and UINT32_MAX is all. Coarser ones are averaged from
    /// the last by reading all of it, so serve all for a grid of more than a few thousand pixels a side.
    pub levels: u32,
    /// Columns and rows of level 0, each from 1 to 4,194,304.
    pub size_px: [u32; 2],
    /// The NAME of "host://NAME": letters, digits, '_' and '-'. Read only during the call.
    pub name: *const c_char,
    pub user: *mut c_void,
    /// Fills the window's packed rows with each pixel's mean height in metres, or NAN for a void, and returns
    /// 0. Any other result makes the ground there unavailable: queries and tiles are FACETT_UNREADABLE, anchors
    /// are held, and the window is asked for again. So fail rather than wait long. A window may be read many
    /// times, and must always give the same heights. Both pointers are lent for the call.
    pub read:
        Option<unsafe extern "C" fn(user: *mut c_void, window: *const FacettHeightWindow, heights_m: *mut f32) -> i32>,
    /// A number that no other heights of this name have had, or 0 if you cannot tell. Tiles and overviews are
    /// kept between runs only for a source that has one. All programs share the default `cache_folder`, so use a
    /// hash, not a counter. Change it before the heights, and then open the world again: the old one keeps what
    /// it has read, and reads no more. It may be NULL, as may all below.
    pub version: Option<unsafe extern "C" fn(user: *mut c_void) -> u64>,
    /// As in FacettFileSystem.
    pub retain: Option<unsafe extern "C" fn(user: *mut c_void)>,
    pub release: Option<unsafe extern "C" fn(user: *mut c_void)>,
}

unsafe impl Growable for FacettHeightSource {}

impl Default for FacettHeightSource {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>() as u32,
            levels: 1,
            size_px: [0; 2],
            name: std::ptr::null(),
            user: std::ptr::null_mut(),
            read: None,
            version: None,
            retain: None,
            release: None,
        }
    }
}

/// Between `retain` and `release`.
struct Callbacks(FacettHeightSource);

// SAFETY: the header tells the host that any thread may call back.
unsafe impl Send for Callbacks {}
unsafe impl Sync for Callbacks {}

impl Drop for Callbacks {
    fn drop(&mut self) {
        self.0.release.into_iter().for_each(|release| unsafe { release(self.0.user) });
    }
}

impl HeightSource for Callbacks {
    fn size_px(&self) -> [u32; 2] {
        self.0.size_px
    }

    fn levels(&self) -> u32 {
        self.0.levels
    }

    fn read(&self, window: HeightWindow, heights_m: &mut [f32]) -> io::Result<()> {
        let HeightWindow { level, level_size_px, first_px, size_px, .. } = window;
        let struct_size = size_of::<FacettHeightWindow>() as u32;
        let window = FacettHeightWindow { struct_size, level, level_size_px, first_px, size_px };
        let read = self.0.read.ok_or(io::ErrorKind::Unsupported)?;
        match unsafe { read(self.0.user, &window, heights_m.as_mut_ptr()) } {
            0 => Ok(()),
            code => Err(io::Error::other(format!("the host's `read` failed with {code}"))),
        }
    }

    fn version(&self) -> Option<u128> {
        Some(unsafe { self.0.version?(self.0.user) }.into()).filter(|&version| version != 0)
    }
}

pub(crate) unsafe fn add_height_sources(
    mut files: Files,
    first: *const FacettHeightSource,
    count: usize,
) -> Outcome<Files> {
    if count > MAX_SOURCES {
        return Err(Failure::invalid("height_source_count", count, format!("at most {MAX_SOURCES}")));
    }
    let named = |source: FacettHeightSource, which: &str| {
        let field = format!("{which}: name");
        let name = unsafe { read_text(&field, source.name) }?;
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
            return Err(Failure::invalid(field, format!("{name:?}"), "letters, digits, '_' and '-'"));
        }
        source.read.ok_or_else(|| Failure::invalid(format!("{which}: read"), "NULL", "a function"))?;
        Ok((name, source))
    };
    let sources = unsafe { growable::read_each("height_source", first, count, named) }?;
    for (index, &(name, source)) in sources.iter().enumerate() {
        if sources[..index].iter().any(|&(earlier, _)| earlier == name) {
            return Err(Failure::invalid(format!("height_source {index}: name"), name, "one that no other source has"));
        }
        source.retain.into_iter().for_each(|retain| unsafe { retain(source.user) });
        files = files.with_heights(name, Arc::new(Callbacks(source)));
    }
    Ok(files)
}

/// One level, with no name, size or callback. Pass `sizeof *source`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_height_source_init(
    source: *mut FacettHeightSource,
    struct_size: usize,
) -> FacettStatus {
    guard(|| unsafe { growable::init("source", source, struct_size) })
}
