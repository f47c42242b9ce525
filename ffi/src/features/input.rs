//! Features from the host's own arrays.

use crate::growable::{self, Growable};
use crate::pointer::read_text;
use crate::status::{FacettStatus, Failure, Outcome, guard};
use crate::strided::Strided;
use facett::glam::DVec2;
use facett::props::vectors::{Builder, Kind, MAX_FEATURES, Ring, Space, Vectors};
use std::cell::RefCell;
use std::ffi::c_char;

pub const FACETT_FEATURE_BUILDING: u32 = 0;
pub const FACETT_FEATURE_ROAD: u32 = 1;
pub const FACETT_FEATURE_POINT: u32 = 2;

/// One building, road or point. Its pointers are read only during the call.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FacettFeatureInput {
    /// Also the stride of an array of them.
    pub struct_size: u32,
    /// A FACETT_FEATURE_*.
    pub kind: u32,
    /// Any number of yours. It need not be unique.
    pub id: i64,
    /// Two doubles a place, packed. A building's rings may run either way, and be closed or not.
    pub places: *const f64,
    pub place_count: usize,
    /// Where in `places` each ring after the first starts, in rising order: a building's courtyards, or
    /// further lines of a road.
    pub ring_starts: *const usize,
    pub ring_start_count: usize,
    /// A key and then a value for each tag. Sizes come from OpenStreetMap's tags, such as "height",
    /// "building:levels", "min_height", "highway", "width", "lanes", "bridge" and "tunnel".
    pub tags: *const *const c_char,
    /// Half the number of strings in `tags`.
    pub tag_count: usize,
}

unsafe impl Growable for FacettFeatureInput {}

/// A building with no places or tags. Pass `sizeof *input`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_feature_input_init(input: *mut FacettFeatureInput, struct_size: usize) -> FacettStatus {
    guard(|| unsafe { growable::init("input", input, struct_size) })
}

unsafe fn read_packed<T: Copy>(name: &'static str, first: *const T, count: usize) -> Outcome<Vec<T>> {
    Ok(unsafe { Strided::new(name, first, size_of::<T>(), count)?.read() })
}

pub(super) unsafe fn read_vectors(inputs: *const FacettFeatureInput, count: usize, space: Space) -> Outcome<Vectors> {
    if count > MAX_FEATURES {
        return Err(Failure::invalid("input_count", count, format!("at most {MAX_FEATURES}")));
    }
    let builder = RefCell::new(Builder::new(space));
    let add = |input, name: &str| {
        let named = |failure: Failure| Failure { message: format!("{name}: {}", failure.message), ..failure };
        unsafe { add(&mut builder.borrow_mut(), input) }.map_err(named)
    };
    unsafe { growable::read_each("input", inputs, count, add) }?;
    Ok(builder.into_inner().finish())
}

unsafe fn add(builder: &mut Builder, input: FacettFeatureInput) -> Outcome {
    let kind = match input.kind {
        FACETT_FEATURE_BUILDING => Kind::Building,
        FACETT_FEATURE_ROAD => Kind::Road,
        FACETT_FEATURE_POINT => Kind::Point,
        other => return Err(Failure::invalid("kind", other, "a FACETT_FEATURE_*")),
    };
    let places = unsafe { read_packed("places", input.places.cast::<DVec2>(), input.place_count) }?;
    let starts = unsafe { read_packed("ring_starts", input.ring_starts, input.ring_start_count) }?;
    let limits = [&[0], &starts[..], &[places.len()]].concat();
    if !limits.is_sorted() {
        return Err(Failure::invalid("ring_starts", "out of order", "rising, and at most place_count"));
    }
    let tags = unsafe { read_packed("tags", input.tags.cast::<[*const c_char; 2]>(), input.tag_count) }?;
    let read_tag = |[key, value]: [_; 2]| unsafe { Ok((read_text("a key", key)?, read_text("a value", value)?)) };
    let tags = tags.into_iter().map(read_tag).collect::<Outcome<Vec<_>>>()?;
    let ring = |(number, ends): (usize, &[usize])| Ring { points: &places[ends[0]..ends[1]], is_hole: number > 0 };
    builder.add(kind, input.id, limits.windows(2).enumerate().map(ring), &tags)?;
    Ok(())
}
