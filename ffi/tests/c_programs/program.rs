//! Builds a C program in a folder of its own, under AddressSanitizer and LeakSanitizer on Linux.

use crate::support::{WARNINGS, compiler, in_repository, library, run};
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, Debug)]
pub enum Link {
    Shared,
    Static,
    /// The program is given the library's path, and loads it.
    AtRunTime,
}

/// A command such as `valgrind --error-exitcode=1` that wraps each run, in place of the sanitizers.
fn runner() -> Option<String> {
    std::env::var("FACETT_C_RUNNER").ok()
}

pub fn is_sanitized() -> bool {
    cfg!(target_os = "linux") && runner().is_none()
}

pub fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("c_programs").join(name);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// A command that runs the program. `source` is absolute, or lies in the repository.
pub fn program(source: impl AsRef<Path>, link: Link) -> Command {
    let source = in_repository("").join(source);
    let folder = folder(&format!("{}.{link:?}", source.file_stem().unwrap().display()));
    let (executable, shared) = (folder.join("program"), library(DLL_EXTENSION));
    let mut cc = compiler("CC", "cc");
    // The tests compare floats bit for bit, which a fused multiply-add would change.
    cc.args(["-std=c11", "-Og", "-g", "-ffp-contract=off", "-Wfatal-errors"]).args(WARNINGS).arg(source);
    cc.arg("-I").arg(in_repository("include")).arg("-I").arg(in_repository("tests/c"));
    if is_sanitized() {
        // With more address randomness than older sanitizers expect, a program can land on their shadow memory.
        cc.args(["-fsanitize=address", "-no-pie"]);
    }
    match link {
        Link::Shared => cc.arg(shared).arg(format!("-Wl,-rpath,{}", shared.parent().unwrap().display())),
        Link::Static => cc.arg(library("a")),
        Link::AtRunTime => &mut cc,
    };
    run(cc.args(["-pthread", "-lm", "-ldl", "-o"]).arg(&executable));

    let mut command = Command::new("env");
    command.args(runner().unwrap_or_default().split_whitespace()).arg(executable).current_dir(folder);
    command.args(matches!(link, Link::AtRunTime).then_some(shared));
    // Cargo's search path would outrank the program's own.
    command.env_remove("LD_LIBRARY_PATH").env("ASAN_OPTIONS", "detect_leaks=1").env_remove("LSAN_OPTIONS");
    command
}

pub fn passes(test: &str) {
    run(&mut program(format!("tests/c/{test}.c"), Link::Shared));
}
