//! Compiles and runs `facett.hpp`, the OpenGL viewer, the HLSL and the Unreal plugin's engine-free layer.
#![cfg(target_os = "linux")]

mod hlsl;
mod owners;
#[path = "../support/mod.rs"]
mod support;
mod viewer;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use support::{WARNINGS, compiler, in_repository, library, run};

const OPENGL: &[&str] = &["-lglfw", "-lGL"];

fn scratch() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cpp");
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// Builds a program as a game engine would: with no exceptions or RTTI, and with shadowing an error.
fn compile(source: &str, flags: &[&str]) -> PathBuf {
    let (executable, library) = (scratch().join(Path::new(source).file_stem().unwrap()), library("so"));
    let mut cxx = compiler("CXX", "c++");
    cxx.args(["-std=c++17", "-fno-exceptions", "-fno-rtti", "-Wshadow", "-Wundef"]).args(WARNINGS);
    cxx.arg("-I").arg(in_repository("include"));
    cxx.arg(format!("-DFACETT_SHADER_DIR=\"{}\"", in_repository("shaders").display()));
    cxx.arg(in_repository(source)).arg(library).args(flags).args(["-pthread", "-o"]).arg(&executable);
    // Unlike a run path, this outranks cargo's search path.
    run(cxx.arg(format!("-Wl,--disable-new-dtags,-rpath,{}", library.parent().unwrap().display())));
    executable
}

/// Runs a program under an X server of its own.
fn on_a_display(program: &Path) -> Command {
    // Servers that start together would otherwise race for the first free number.
    static NEXT: AtomicU32 = AtomicU32::new(300);
    let mut command = Command::new("xvfb-run");
    command.args(["-n", &NEXT.fetch_add(10, Ordering::Relaxed).to_string(), "-a"]).arg(program);
    command.env("LIBGL_ALWAYS_SOFTWARE", "1");
    command
}

#[test]
fn the_unreal_plugins_logic_holds_against_the_library() {
    // Unreal 5 compiles as C++20.
    run(&mut Command::new(compile("tests/cpp/unreal_bridge.cpp", &["-std=c++20", "-O1", "-D_GLIBCXX_ASSERTIONS"])));
}
