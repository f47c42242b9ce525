//! Looks at the library from C: the programs in `tests/c`, the samples, and the ABI.
#![cfg(unix)]

mod declarations;
mod misuse;
mod program;
mod samples;
mod snapshot;
#[path = "../support/mod.rs"]
mod support;

use program::{Link, passes, program};
use support::{in_repository, run};

#[test]
fn bad_input_gives_a_status_and_keeps_the_last_frame() {
    let mut test = program("tests/c/bad_input.c", Link::Shared);
    let folder = test.get_current_dir().unwrap();
    std::fs::copy(in_repository("samples/worlds/earth.tif"), folder.join("earth.tif")).unwrap();
    run(&mut test);
}

#[test]
fn select_is_pure_and_equals_a_settled_streamer() {
    passes("select");
}

#[test]
fn both_ways_of_drawing_are_closed_in_f32() {
    passes("drawing");
}

#[test]
fn worlds_change_and_objects_are_freed_in_mid_stream() {
    passes("lifetime");
}

#[test]
fn an_archive_keeps_tiles_and_its_faults_are_warnings() {
    passes("archive");
}

#[test]
fn rays_boxes_and_places_find_one_ground() {
    passes("queries");
}

#[test]
fn colliders_follow_anchors_and_edits() {
    passes("colliders");
}

#[test]
fn stamps_change_the_picture_and_survive_their_file() {
    passes("stamps");
}

#[test]
fn files_open_with_settings_or_from_the_host_and_are_exported() {
    passes("files");
}

#[test]
fn structs_of_the_first_version_are_read_and_written_no_further_than_they_go() {
    passes("first_version");
}

#[test]
fn a_world_answers_through_the_static_library() {
    run(&mut program("tests/c/world.c", Link::Static));
}

#[test]
fn scatter_gives_the_same_objects_to_every_caller() {
    passes("scatter");
}

#[test]
fn buildings_and_roads_stream_and_collide() {
    passes("features");
}

#[test]
fn the_universe_answers_by_address() {
    passes("universe");
}

#[test]
fn a_hosts_heights_stack_fail_and_are_archived_by_version() {
    passes("height_source");
}

#[test]
fn morphed_vertices_carry_what_shades_them() {
    passes("morphed");
}

#[test]
fn text_air_and_limits_reach_the_core() {
    passes("settings");
}

#[cfg(target_os = "linux")]
#[test]
fn a_panic_in_a_worker_is_a_status_and_goes_to_the_log_in_place_of_stderr() {
    let output = program("tests/c/panic.c", Link::Shared).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");
    // The program ends with one panic that has no log.
    let (logged, unlogged) = stderr.split_once("the log is off").unwrap();
    assert!(logged.is_empty() && unlogged.contains("panicked"), "{stderr}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hundred_loads_leave_no_thread_and_no_memory_behind() {
    println!("{}", run(&mut program("tests/c/unload.c", Link::AtRunTime)));
}

#[test]
fn the_sanitizers_see_inside_the_library() {
    if program::is_sanitized() {
        for (mistake, report) in [("leak", "LeakSanitizer"), ("stale", "heap-use-after-free")] {
            let output = program("tests/c/mistakes.c", Link::Shared).arg(mistake).output().unwrap();
            assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(report), "{output:?}");
        }
    }
}
