//! GeoJSON, and OpenStreetMap PBF and XML. Any error will do; a feature that is kept must be whole.

#![no_main]

use facett::props::vectors::{ReadOptions, Vectors};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions { files: facett_fuzz::serve(&[("town", bytes)]), ..ReadOptions::default() };
    for feature in Vectors::open(&["town"], &options).unwrap_or_default().iter() {
        assert!(feature.rings().len() > 0 && feature.points().iter().all(|point| point.is_finite()));
        assert!(feature.form().height_m.is_finite() && feature.form().width_m.is_finite());
        feature.tags().for_each(drop);
    }
});
