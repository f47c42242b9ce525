//! Files of buildings, roads and points, and the builder that checks them.

mod builder;
mod geojson;
mod osm;
mod parts;
mod pbf_writer;
mod real_data;

use facett::Result;
use facett::props::vectors::{Kind, ReadOptions, Vectors};
use std::io::Write;

fn open_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Vectors> {
    let mut file = tempfile::NamedTempFile::with_suffix("-town.data").unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    Vectors::open(&[file.path()], options)
}

#[track_caller]
fn open(bytes: impl AsRef<[u8]>) -> Vectors {
    open_with(bytes, &ReadOptions::default()).unwrap()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let error = open_with(bytes, &ReadOptions::default()).unwrap_err().to_string();
    assert!(error.contains(cause) && error.contains("-town.data"), "no {cause:?} in: {error}");
}

/// Buildings, roads and points.
fn counts(vectors: &Vectors) -> [usize; 3] {
    [Kind::Building, Kind::Road, Kind::Point].map(|kind| vectors.count(kind))
}

fn causes(vectors: &Vectors) -> Vec<(&'static str, u64)> {
    vectors.skipped().causes().collect()
}

fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}
