//! The shared library beside this executable, as a C program sees it. The layouts are those of `ffi/abi.txt`.

use crate::trial::built;
use anyhow::{Result, ensure};
use facett::View;
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{null, null_mut};

type Object = *mut c_void;

#[repr(C)]
#[derive(Default)]
pub struct CView {
    head: [u32; 2],
    eye_forward_up: [[f64; 3]; 3],
    lens: [f64; 6],
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Patch {
    pub id: u64,
    rest: [u64; 14],
}

#[repr(C)]
#[derive(Default)]
pub struct Frame {
    struct_size: u32,
    pub has_selected: u32,
    pub is_settled: u32,
    pub tile_status: i32,
    rest: [u64; 25],
}

#[repr(C)]
#[derive(Default)]
struct Hit {
    head: [u32; 2],
    distance_m: f64,
    rest: [u64; 7],
}

pub type Vertex = [u32; 17];

macro_rules! calls {
    ($($name:ident($($parameter:ty),*) -> $result:ty;)*) => {
        struct Calls {
            $($name: unsafe extern "C" fn($($parameter),*) -> $result,)*
            _library: libloading::Library,
        }

        impl Calls {
            unsafe fn of(library: libloading::Library) -> Result<Self> {
                Ok(Self { $($name: *unsafe { library.get(concat!("facett_", stringify!($name)).as_bytes()) }?,)* _library: library })
            }
        }
    };
}

calls! {
    last_error() -> *const c_char;
    context_new(*const c_void, *mut Object) -> i32;
    world_parse(Object, *const c_char, *const c_char, *const c_void, *mut Object) -> i32;
    streamer_new(Object, Object, *const c_void, *mut Object) -> i32;
    view_init(*mut CView, usize) -> i32;
    select(Object, *const CView, usize, *const c_void, *mut Patch, usize, usize, *mut usize, *mut c_void) -> i32;
    streamer_update(Object, *const CView, usize, f64, *mut Frame) -> i32;
    heights(Object, *const [f64; 2], usize, usize, *mut f64, usize) -> i32;
    raycast(Object, *const [f64; 3], *const [f64; 3], f64, *mut Hit) -> i32;
    patch_vertices(Object, u64, *mut Vertex, usize, usize, *mut usize) -> i32;
    streamer_free(Object) -> ();
    world_free(Object) -> ();
    context_free(Object) -> ();
}

/// `earthlike` and a streamer on it, with the default options.
pub struct Earth {
    calls: Calls,
    context: Object,
    world: Object,
    streamer: Object,
}

// SAFETY, throughout: the signatures are the header's, and each pointer outlives its call.
impl Earth {
    pub fn open(seed: u64) -> Result<Self> {
        let text = CString::new(format!("format = 1\npreset = 'earthlike'\nseed = {seed}"))?;
        let library = unsafe { libloading::Library::new(built(libloading::library_filename("facett"))?) }?;
        let (mut context, mut world, mut streamer) = (null_mut(), null_mut(), null_mut());
        let mut earth = Self { calls: unsafe { Calls::of(library) }?, context, world, streamer };
        earth.check(unsafe { (earth.calls.context_new)(null(), &mut context) })?;
        earth.context = context;
        earth.check(unsafe { (earth.calls.world_parse)(context, text.as_ptr(), null(), null(), &mut world) })?;
        earth.world = world;
        earth.check(unsafe { (earth.calls.streamer_new)(context, world, null(), &mut streamer) })?;
        earth.streamer = streamer;
        Ok(earth)
    }

    fn check(&self, status: i32) -> Result<()> {
        ensure!(status == 0, "{:?}", unsafe { CStr::from_ptr((self.calls.last_error)()) });
        Ok(())
    }

    /// With the default lens.
    pub fn view(&self, view: &View) -> Result<CView> {
        let mut made = CView::default();
        self.check(unsafe { (self.calls.view_init)(&mut made, size_of::<CView>()) })?;
        Ok(CView { eye_forward_up: [view.eye, view.forward, view.up].map(Into::into), ..made })
    }

    pub fn select(&self, view: &CView, out: &mut [Patch]) -> Result<usize> {
        let (mut count, stride, first) = (0, size_of::<Patch>(), out.as_mut_ptr());
        self.check(unsafe {
            (self.calls.select)(self.world, view, 1, null(), first, stride, out.len(), &mut count, null_mut())
        })?;
        Ok(count)
    }

    pub fn update(&self, view: &CView, dt_s: f64) -> Result<Frame> {
        let mut frame = Frame { struct_size: size_of::<Frame>() as u32, ..Frame::default() };
        self.check(unsafe { (self.calls.streamer_update)(self.streamer, view, 1, dt_s, &mut frame) })?;
        Ok(frame)
    }

    pub fn heights(&self, places: &[[f64; 2]], out: &mut [f64]) -> Result<()> {
        let count = places.len().min(out.len());
        self.check(unsafe { (self.calls.heights)(self.world, places.as_ptr(), 16, count, out.as_mut_ptr(), 8) })
    }

    /// 0 for a miss.
    pub fn ray_m(&self, origin: [f64; 3], direction: [f64; 3]) -> Result<f64> {
        let mut hit = Hit { head: [size_of::<Hit>() as u32, 0], ..Hit::default() };
        self.check(unsafe { (self.calls.raycast)(self.world, &origin, &direction, f64::INFINITY, &mut hit) })?;
        Ok(hit.distance_m)
    }

    pub fn vertices(&self, patch_id: u64, out: &mut [Vertex]) -> Result<()> {
        let (first, stride) = (out.as_mut_ptr(), size_of::<Vertex>());
        self.check(unsafe {
            (self.calls.patch_vertices)(self.streamer, patch_id, first, stride, out.len(), null_mut())
        })
    }
}

impl Drop for Earth {
    fn drop(&mut self) {
        unsafe {
            (self.calls.streamer_free)(self.streamer);
            (self.calls.world_free)(self.world);
            (self.calls.context_free)(self.context);
        }
    }
}
