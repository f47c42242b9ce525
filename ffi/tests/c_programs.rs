//! Compiles and runs the programs in `tests/c` and `samples/c`.
//!
//! `FACETT_C_RUNNER` wraps each run in a command, such as `valgrind --error-exitcode=1`.
#![cfg(unix)]

mod support;

use std::env::consts::DLL_EXTENSION;
use std::path::Path;
use std::process::Command;
use support::{WARNINGS, compiler, in_repository, library, run};

/// A command that runs the program in a folder of its own, linked to the library with this extension.
fn program(source: &str, extension: &str) -> Command {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{source}.{extension}"));
    std::fs::create_dir_all(&folder).unwrap();
    let (executable, library) = (folder.join("program"), library(extension));
    let mut cc = compiler("CC", "cc");
    // The tests compare floats bit for bit, which a fused multiply-add would change.
    cc.args(["-std=c11", "-O1", "-g", "-ffp-contract=off"]).args(WARNINGS).arg("-I").arg(in_repository("include"));
    cc.arg(in_repository(source)).arg(library).args(["-pthread", "-lm", "-ldl", "-o"]).arg(&executable);
    run(cc.arg(format!("-Wl,-rpath,{}", library.parent().unwrap().display())));

    let runner = std::env::var("FACETT_C_RUNNER").unwrap_or_default();
    let mut command = Command::new("env");
    // Cargo's search path would outrank the program's own.
    command.args(runner.split_whitespace()).arg(executable).current_dir(folder).env_remove("LD_LIBRARY_PATH");
    command
}

fn passes(test: &str) {
    run(&mut program(&format!("tests/c/{test}.c"), DLL_EXTENSION));
}

#[test]
fn bad_input_gives_a_status_and_keeps_the_last_frame() {
    let mut test = program("tests/c/bad_input.c", DLL_EXTENSION);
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
fn the_server_sample_lands_every_body() {
    let printed = run(&mut program("samples/c/server.c", DLL_EXTENSION));
    assert_eq!(printed.matches("landed").count(), 3, "{printed}");
}

#[test]
fn a_world_answers_through_the_static_library() {
    run(&mut program("tests/c/world.c", "a"));
}

#[test]
fn the_sample_settles_on_the_patches_that_it_selected() {
    let printed = run(&mut program("samples/c/descend.c", DLL_EXTENSION));
    let count_after = |words: &str| printed.split(words).nth(1).and_then(|rest| rest.split(' ').next());
    assert!(count_after("selected ").is_some_and(|count| count != "0"), "{printed}");
    assert_eq!(count_after("selected "), count_after("settled on "), "{printed}");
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
