//! A feature's id and tags, by number, by id and at a place.

use super::FacettFeatures;
use super::input::{FACETT_FEATURE_BUILDING, FACETT_FEATURE_POINT, FACETT_FEATURE_ROAD};
use crate::growable::{Foreign, Growable};
use crate::pointer::{borrow, read_array, required};
use crate::status::{FacettStatus, Failure, Outcome, guard};
use crate::strided::Structs;
use facett::props::features::Index;
use facett::props::vectors::{Feature, Kind};
use std::ffi::c_char;

/// The number of no feature.
pub const FACETT_NO_FEATURE: u32 = 0xFFFF_FFFF;

#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettFeature {
    pub struct_size: u32,
    /// A FACETT_FEATURE_*.
    pub kind: u32,
    /// Its file's, or yours.
    pub id: i64,
    /// What its tags say, with usual values where they are silent.
    pub height_m: f32,
    pub min_height_m: f32,
    pub width_m: f32,
    pub tag_count: u32,
    pub is_hidden: u32,
    pub is_bridge: u32,
}

unsafe impl Growable for FacettFeature {}

/// Its strings do NOT end in a NUL. They are lent until the features are freed.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FacettTag {
    pub key: *const c_char,
    pub key_length: usize,
    pub value: *const c_char,
    pub value_length: usize,
}

unsafe impl Growable for FacettTag {}

fn numbered(index: &Index, number: u32) -> Outcome<Feature<'_>> {
    let count = index.vectors().len();
    let feature = ((number as usize) < count).then(|| index.vectors().feature(number as usize));
    feature.ok_or_else(|| Failure::invalid("number", number, format!("under {count}, the count of features")))
}

/// `number` is from a vertex, an instance, a collider or a search. Set `feature->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_features_get(
    features: *const FacettFeatures,
    number: u32,
    feature: *mut FacettFeature,
) -> FacettStatus {
    guard(|| unsafe {
        let (index, out) = (borrow("features", features)?.index()?, Foreign::new("feature", feature)?);
        let feature = numbered(&index, number)?;
        let form = feature.form();
        out.write(&FacettFeature {
            struct_size: 0,
            kind: match feature.kind() {
                Kind::Building => FACETT_FEATURE_BUILDING,
                Kind::Road => FACETT_FEATURE_ROAD,
                Kind::Point => FACETT_FEATURE_POINT,
            },
            id: feature.id(),
            height_m: form.height_m,
            min_height_m: form.min_height_m,
            width_m: form.width_m,
            tag_count: feature.tags().len() as u32,
            is_hidden: form.is_hidden.into(),
            is_bridge: form.is_bridge.into(),
        });
        Ok(())
    })
}

/// A feature's tags, in the order of its file. `count` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_features_tags(
    features: *const FacettFeatures,
    number: u32,
    tags: *mut FacettTag,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> FacettStatus {
    guard(|| unsafe {
        let (index, tags) = (borrow("features", features)?.index()?, Structs::new("tags", tags, stride, capacity)?);
        let lend = |(key, value): (&str, &str)| FacettTag {
            key: key.as_ptr().cast(),
            key_length: key.len(),
            value: value.as_ptr().cast(),
            value_length: value.len(),
        };
        tags.fill(numbered(&index, number)?.tags().map(lend), count)
    })
}

/// The number of the first feature with an id, or FACETT_NO_FEATURE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_features_find(
    features: *const FacettFeatures,
    id: i64,
    number: *mut u32,
) -> FacettStatus {
    guard(|| unsafe {
        let (index, number) = (borrow("features", features)?.index()?, required("number", number)?);
        number.write_unaligned(index.find(id).unwrap_or(FACETT_NO_FEATURE));
        Ok(())
    })
}

/// The number of the nearest feature within `reach_m` of a place, or FACETT_NO_FEATURE. Where several cover
/// it, that is the tallest building, or else the road that is drawn on top. `reach_m` is from 0 to 10,000.
/// cbindgen:ptrs-as-arrays=[[place;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_features_at(
    features: *const FacettFeatures,
    place: *const f64,
    reach_m: f64,
    number: *mut u32,
) -> FacettStatus {
    guard(|| unsafe {
        let (index, number) = (borrow("features", features)?.index()?, required("number", number)?);
        number.write_unaligned(index.at_place(read_array("place", place)?, reach_m)?.unwrap_or(FACETT_NO_FEATURE));
        Ok(())
    })
}
