//! Each limit is refused by name, with little memory and little work.

use crate::alone::alone;
use crate::cases::{generated, looking};
use crate::rig::assert_says;
use facett::field::stamps::{Area, MAX_STAMPS, Stamp};
use facett::files::Files;
use facett::glam::{DVec2, DVec3};
use facett::props::vectors::{Builder, MAX_FEATURES, Space};
use facett::world::Preset;
use facett::{Context, OpenOptions, SelectOptions, Shape, StreamOptions, World, open_world};
use std::io::Write;
use tempfile::NamedTempFile;

/// Runs a test in a process that the kernel denies more memory, and kills after so much processor time.
pub fn capped(memory_mib: u64, processor_s: u64, test: impl FnOnce()) {
    alone(|| {
        for (resource, most) in
            [(libc::RLIMIT_DATA, memory_mib << 20), (libc::RLIMIT_CPU, processor_s), (libc::RLIMIT_CORE, 0)]
        {
            // SAFETY: the limit outlives the call.
            assert_eq!(unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }) }, 0);
        }
        let mut block = Vec::<u8>::new();
        assert!(block.try_reserve((memory_mib << 20) as usize).is_err(), "this system does not enforce the cap");
        std::hint::black_box(block);
        test();
    });
}

#[track_caller]
fn assert_refused<T>(outcome: facett::Result<T>, words: &[&str]) {
    assert_says(&outcome.map(drop).expect_err("it was accepted").to_string(), words);
}

fn open(file: &NamedTempFile) -> facett::Result<World> {
    open_world(file.path().to_str().unwrap(), OpenOptions::default())
}

fn world_file(text: &str) -> NamedTempFile {
    let mut file = NamedTempFile::with_suffix(".facett").unwrap();
    writeln!(file, "format = 1\npreset = 'moonlike'\n{text}").unwrap();
    file
}

fn moon() -> World {
    generated(Shape::sphere(1e6).unwrap(), Preset::Moonlike, 1)
}

#[test]
fn a_radius_is_from_10_m_to_20_000_km() {
    capped(32, 2, || {
        for radius_m in ["9.99", "20_000_001", "1e300", "inf"] {
            for shape in [format!("radius_m = {radius_m}"), format!("radii_m = [{radius_m}, {radius_m}, {radius_m}]")] {
                assert_refused(open(&world_file(&format!("shape.{shape}"))), &["from 10 to 20000000"]);
            }
        }
        for radius_m in [10.0, 20e6] {
            assert_eq!(
                open(&world_file(&format!("shape.radius_m = {radius_m}"))).unwrap().shape().radius_m(),
                radius_m
            );
        }
    });
}

#[test]
fn there_are_at_most_16_views() {
    capped(32, 2, || {
        let (context, world) = (Context::new(Some(1)).unwrap(), moon());
        let (mut streamer, mut selector) =
            (context.streamer(&world, StreamOptions::default()).unwrap(), context.selector(&world));
        let views = vec![looking(DVec3::X * 1e10, DVec3::NEG_X); 100_000];
        for count in [17, views.len()] {
            assert_refused(streamer.update(&views[..count], 0.0), &["views", "to 16"]);
            assert_refused(selector.select(&views[..count], &SelectOptions::default()), &["views", "to 16"]);
        }
        assert_eq!(streamer.update(&views[..16], 0.0).unwrap().stats.pending, 6);
    });
}

#[test]
fn a_world_file_is_at_most_16_mib() {
    capped(12, 2, || {
        for bytes in [(16 << 20) + 1, 1 << 36] {
            let file = world_file("");
            file.as_file().set_len(bytes).unwrap();
            assert_refused(open(&file), &["16 MiB"]);
        }
    });
}

#[test]
fn there_are_at_most_100_000_stamps() {
    capped(96, 2, || {
        let (world, words) = (moon(), ["stamps", "at most 100000"]);
        let hole = Stamp::Hole { area: Area::disc([0.0; 2], 1.0, 0.0) };
        assert_refused(world.with_stamps(std::iter::repeat(hole)), &words);

        let record = "[[stamp]]\nkind = 'hole'\narea = { at = [0, 0], size_m = [1, 1] }\n";
        // The second is nearly as large as a stamp file may be.
        for count in [MAX_STAMPS + 1, 1_000_000] {
            let mut file = NamedTempFile::with_suffix(".stamps").unwrap();
            write!(file, "format = 1\n{}", record.repeat(count)).unwrap();
            assert_refused(world.with_stamp_file(&Files::default(), file.path()), &words);
        }
    });
}

#[test]
fn there_are_at_most_10_million_features_and_they_are_compact() {
    // The lists double as they grow.
    capped(1100, 20, || {
        let mut builder = Builder::new(Space::Map);
        (0..MAX_FEATURES).for_each(|id| assert_eq!(builder.point(id as i64, DVec2::ONE, &[]), Ok(true)));
        assert_refused(builder.point(0, DVec2::ONE, &[]), &["features", "at most 10000000"]);
        let vectors = builder.finish();
        assert_eq!(vectors.len(), MAX_FEATURES);
        assert!(vectors.bytes() <= 64 * MAX_FEATURES, "{} bytes", vectors.bytes());
    });
}
