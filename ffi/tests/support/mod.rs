//! Builds the library, and runs the tools that look at it from outside.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The compiler that `$CC` or `$CXX` names, or else the usual one.
pub fn compiler(variable: &str, usual: &str) -> Command {
    Command::new(std::env::var_os(variable).unwrap_or(usual.into()))
}

/// Returns what the command printed, and fails the test if it is missing or fails.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?} ended with {}\n{stdout}{stderr}", output.status);
    stdout.into()
}

/// The library with this extension: the one in `$FACETT_LIBRARY_DIR`, or else one built now, as cargo builds no C
/// library for a test.
pub fn library(extension: &str) -> &'static Path {
    static FILES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        if let Some(folder) = std::env::var_os("FACETT_LIBRARY_DIR") {
            let library = Path::new(&folder).join("libfacett");
            return [std::env::consts::DLL_EXTENSION, "a"].map(|extension| library.with_extension(extension)).into();
        }
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--package", "facett-ffi", "--message-format", "json-render-diagnostics"]);
        cargo.args(["--profile", if cfg!(debug_assertions) { "dev" } else { "release" }]);
        let messages = run(&mut cargo);
        let mut messages = messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        let built = messages.find(|message| {
            message["manifest_path"] == env!("CARGO_MANIFEST_PATH") && message["target"]["name"] == "facett"
        });
        serde_json::from_value(built.expect("cargo reports the library")["filenames"].take()).unwrap()
    });
    let file = FILES.iter().find(|file| file.extension().is_some_and(|actual| actual == extension));
    file.unwrap_or_else(|| panic!("no .{extension} among {:?}", *FILES))
}
