//! Reading, indexing and counting features.

use super::input::{FacettFeatureInput, read_vectors};
use crate::file_system::{FacettFileSystem, read_file_system};
use crate::growable::{self, Foreign, Growable};
use crate::pointer::{borrow, flag, free, hand_over, read_array, read_optional_text, read_text};
use crate::status::{FacettStatus, Outcome, guard};
use crate::strided::Strided;
use crate::world::FacettWorld;
use facett::files::Files;
use facett::props::features::{Index, Indexing, generate_city};
use facett::props::vectors::{ReadOptions, Space, Vectors};
use facett::{Cancel, World};
use std::ffi::c_char;
use std::path::PathBuf;
use std::sync::Arc;

/// Buildings, roads and points, laid on one world. They never change, and serve every edit of that world.
/// A feature's number is its place among the valid ones, from 0.
pub struct FacettFeatures(Indexing);

impl FacettFeatures {
    fn start(
        world: &World,
        options: &FacettFeaturesOptions,
        read: impl FnOnce(&Cancel) -> facett::Result<Vectors> + Send + 'static,
    ) -> Outcome<Self> {
        let is_background = flag("is_background", options.is_background)?;
        let features = Self(Indexing::start(world, |cancel| read(cancel).map(Arc::new))?);
        if !is_background {
            features.index()?;
        }
        Ok(features)
    }

    /// It waits for work in the background.
    pub(crate) fn index(&self) -> Outcome<Arc<Index>> {
        Ok(self.0.wait()?)
    }
}

/// Its pointers are read only during the call.
#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FacettFeaturesOptions {
    pub struct_size: u32,
    /// The call returns at once, and a thread of the library's reads and indexes. Poll facett_features_info:
    /// any other call waits for that thread. They all report its failure.
    pub is_background: u32,
    /// For facett_features_new: places are longitude and latitude even on a flat region.
    pub is_lon_lat: u32,
    /// Leave it 0.
    pub reserved: u32,
    /// For facett_features_open: what the coordinates of GeoJSON mean, in place of what the file says.
    /// "EPSG:n", a PROJ string, WKT, or "local" for the metres of a flat world.
    pub crs: *const c_char,
    /// For facett_features_open: serves the files in place of the disk.
    pub files: *const FacettFileSystem,
}

unsafe impl Growable for FacettFeaturesOptions {}

/// Fills in the defaults. Pass `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_features_options_init(
    options: *mut FacettFeaturesOptions,
    struct_size: usize,
) -> FacettStatus {
    guard(|| unsafe { growable::init("options", options, struct_size) })
}

/// Reads GeoJSON and OpenStreetMap files, of at most 10 million features in all. Invalid geometry is skipped
/// and counted. `options` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_features_open(
    world: *const FacettWorld,
    paths: *const *const c_char,
    path_count: usize,
    options: *const FacettFeaturesOptions,
    features: *mut *mut FacettFeatures,
) -> FacettStatus {
    guard(|| unsafe {
        let (world, options) = (&borrow("world", world)?.core, growable::read_or_default("options", options)?);
        let paths = Strided::new("paths", paths, size_of::<*const c_char>(), path_count)?.read();
        let paths = paths.into_iter().map(|path| Ok(read_text("each of paths", path)?.into()));
        let paths: Vec<PathBuf> = paths.collect::<Outcome<_>>()?;
        let files = Files { system: read_file_system(options.files)?, ..Files::default() };
        let crs = read_optional_text("crs", options.crs)?.map(String::from);
        let read = move |cancel: &Cancel| Vectors::open(&paths, &ReadOptions { files, crs, cancel: cancel.clone() });
        hand_over("features", features, || FacettFeatures::start(world, &options, read))
    })
}

/// Copies at most 10 million features of your own. Invalid geometry is skipped and counted.
/// `options` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_features_new(
    world: *const FacettWorld,
    inputs: *const FacettFeatureInput,
    input_count: usize,
    options: *const FacettFeaturesOptions,
    features: *mut *mut FacettFeatures,
) -> FacettStatus {
    guard(|| unsafe {
        let (world, options) = (&borrow("world", world)?.core, growable::read_or_default("options", options)?);
        let is_lon_lat = flag("is_lon_lat", options.is_lon_lat)? || !world.shape().is_plane();
        hand_over("features", features, || {
            let vectors = read_vectors(inputs, input_count, if is_lon_lat { Space::LonLat } else { Space::Map })?;
            FacettFeatures::start(world, &options, |_| Ok(vectors))
        })
    })
}

/// A square city of 1 to 8 million `buildings` round a place, with streets and a point to each block. A million
/// take 29 km a side. The same seed gives the same city. `options` may be NULL for the defaults.
/// cbindgen:ptrs-as-arrays=[[place;2]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_features_generate(
    world: *const FacettWorld,
    place: *const f64,
    buildings: u32,
    seed: u64,
    options: *const FacettFeaturesOptions,
    features: *mut *mut FacettFeatures,
) -> FacettStatus {
    guard(|| unsafe {
        let (world, options) = (&borrow("world", world)?.core, growable::read_or_default("options", options)?);
        let (ground, place) = (world.clone(), read_array("place", place)?);
        let generate = move |_: &Cancel| generate_city(&ground, place, buildings, seed);
        hand_over("features", features, || FacettFeatures::start(world, &options, generate))
    })
}

/// Cancels and joins any work in the background. Their streamers and colliders carry on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_features_free(features: *mut FacettFeatures) {
    unsafe { free(features) }
}

#[cfg_attr(test, safer_ffi::derive_ReprC)]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FacettFeaturesInfo {
    pub struct_size: u32,
    /// 0 while they are being read or indexed, and so is every field below.
    pub is_ready: u32,
    /// The valid features, which is the sum of the next five.
    pub count: u64,
    pub buildings: u64,
    pub roads: u64,
    pub points: u64,
    /// Tunnels and the like, which are not drawn and do not collide.
    pub hidden: u64,
    /// Those outside a flat region.
    pub off_region: u64,
    /// Left out for invalid geometry.
    pub skipped: u64,
    /// Lines and areas in the files that are something else, such as rivers and parks.
    pub ignored: u64,
    /// The memory that they hold.
    pub bytes: u64,
}

unsafe impl Growable for FacettFeaturesInfo {}

/// It never waits. Set `info->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_features_info(
    features: *const FacettFeatures,
    info: *mut FacettFeaturesInfo,
) -> FacettStatus {
    guard(|| unsafe {
        let (features, info) = (borrow("features", features)?, Foreign::new("info", info)?);
        info.write(&features.0.outcome().transpose()?.map_or_else(FacettFeaturesInfo::default, |index| {
            let (counts, vectors) = (index.counts(), index.vectors());
            FacettFeaturesInfo {
                struct_size: 0,
                is_ready: 1,
                count: vectors.len() as u64,
                buildings: counts.buildings,
                roads: counts.roads,
                points: counts.points,
                hidden: counts.hidden,
                off_region: counts.off_region,
                skipped: vectors.skipped().total(),
                ignored: vectors.ignored(),
                bytes: (index.bytes() + vectors.bytes()) as u64,
            }
        }));
        Ok(())
    })
}
