//! The test suite: cargo's tests, which include the C ones, and then the scripts in real Godot and the docs.

use crate::godot::{Godot, OLDEST_FOR_TESTS, run_checked};
use crate::shell::{cargo, install, missing_for_opengl, root, run, target_dir};
use crate::{addon, docs, fresh};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub const TIME_LIMIT: Duration = Duration::from_secs(600);
/// One Godot mostly keeps one core busy.
const AT_ONCE: usize = 2;

/// One way of running a folder's scripts. Its name ends the test's.
#[derive(Clone, Copy)]
enum Mode {
    Headless,
    Renderer(&'static str),
    /// Headless, with a feature tag by which project.godot picks the physics engine.
    Physics(&'static str),
    /// A renderer, with one thread in Godot's pool.
    Starved(&'static str),
}

/// The scripts in `demo` run in the project in samples/godot.
const FOLDERS: [(&str, &[Mode]); 8] = [
    ("soak", &[Mode::Renderer("forward_plus")]),
    ("physics", &[Mode::Physics("jolt"), Mode::Physics("godot_physics")]),
    ("pictures", &[Mode::Renderer("forward_plus"), Mode::Renderer("mobile"), Mode::Renderer("gl_compatibility")]),
    ("looks", &[Mode::Renderer("forward_plus")]),
    ("starved", &[Mode::Starved("mobile")]),
    ("threads", &[Mode::Physics("threaded")]),
    ("demo", &[Mode::Headless]),
    ("logic", &[Mode::Headless]),
];

impl Mode {
    fn name(self) -> &'static str {
        match self {
            Self::Headless => "headless",
            Self::Renderer(name) | Self::Physics(name) | Self::Starved(name) => name,
        }
    }

    fn command(self, godot: &Godot, project: &Path) -> Result<Command> {
        let mut command = match self {
            Self::Renderer(renderer) | Self::Starved(renderer) => godot.drawing(project, renderer)?,
            _ => godot.headless(project),
        };
        let tag = match self {
            Self::Physics(tag) => Some(tag),
            Self::Starved(_) => Some("starved"),
            _ => None,
        };
        command.envs(tag.map(|tag| ("GODOT_EDITOR_CUSTOM_FEATURES", tag)));
        Ok(command)
    }
}

type Test<'a> = (String, Box<dyn Fn(&str) -> Result<()> + Sync + 'a>);

pub fn run_all(only: Option<&str>) -> Result<()> {
    let godot = &Godot::find_at_least(OLDEST_FOR_TESTS)?;
    if only.is_none() {
        run_cargo_tests()?;
    }
    let (project, demo) = (&root().join("tests/godot"), &root().join("samples/godot"));
    [project, demo].into_iter().try_for_each(|project| addon::install_in(project))?;

    // The slowest come first, so that the last few do not run alone.
    let mut tests: Vec<Test> = Vec::new();
    for (name, test) in fresh::TESTS {
        tests.push((name.into(), Box::new(move |name| test(&fresh::Project::new(godot, name)?))));
    }
    for (folder, modes) in FOLDERS {
        let (home, scripts) = if folder == "demo" { (demo, project.join(folder)) } else { (project, folder.into()) };
        for name in scripts_in(&project.join(folder))? {
            for mode in modes {
                let script = scripts.join(format!("{name}.gd"));
                let run =
                    move |name: &str| run_script(name, mode.command(godot, home)?, &script, &[], TIME_LIMIT).map(drop);
                tests.push((format!("{folder}.{name}.{}", mode.name()), Box::new(run)));
            }
        }
    }
    tests.extend(docs::TESTS.iter().map(|&(name, test)| -> Test { (name.into(), Box::new(move |_| test())) }));
    tests.retain(|(name, _)| only.is_none_or(|only| name.contains(only)));
    ensure!(!tests.is_empty(), "no test's name contains that");
    if !ignores_nothing()
        && let Err(reason) = godot.export_template()
        && let Some((name, _)) = tests.extract_if(.., |(name, _)| name == fresh::EXPORT).next()
    {
        println!("test {name} ... ignored: {reason}");
    }
    let failed = count_failures(&tests);
    println!("Godot and docs: {} passed, {failed} failed", tests.len() - failed);
    ensure!(failed == 0 && !tests.is_empty(), "the tests of Godot and the docs did not pass");
    Ok(())
}

fn count_failures(tests: &[Test]) -> usize {
    let (next, failed) = (AtomicUsize::new(0), AtomicUsize::new(0));
    std::thread::scope(|scope| {
        for number in 0..AT_ONCE {
            let runner = std::thread::Builder::new().name(format!("user-{number}")).spawn_scoped(scope, || {
                while let Some((name, test)) = tests.get(next.fetch_add(1, Relaxed)) {
                    failed.fetch_add((!passes(name, || test(name))).into(), Relaxed);
                }
            });
            runner.expect("a thread starts");
        }
    });
    failed.into_inner()
}

/// Without their extension, and without those of subfolders.
fn scripts_in(folder: &Path) -> Result<Vec<String>> {
    let names = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?.flatten();
    let mut scripts: Vec<String> =
        names.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".gd")?.to_owned())).collect();
    scripts.sort();
    Ok(scripts)
}

fn ignores_nothing() -> bool {
    std::env::var_os("FACETT_TEST_DATA").is_some()
}

/// Debian's packages for all that the tests lack, so that a user is asked once.
fn missing_packages() -> Vec<&'static str> {
    let programs = [
        ("cc", "gcc"),
        ("c++", "g++"),
        ("nm", "binutils"),
        ("make", "make"),
        ("glslangValidator", "glslang-tools"),
        ("python3", "python3"),
        ("xvfb-run", "xvfb"),
        ("xauth", "xauth"),
    ];
    let missing = programs.into_iter().filter(|(program, _)| which::which(program).is_err());
    let mut packages: Vec<_> = missing.map(|(_, package)| package).collect();
    packages.extend(missing_for_opengl());
    // Another driver's file may be there without its hardware.
    let mut drivers = fs::read_dir("/usr/share/vulkan/icd.d").into_iter().flatten().flatten();
    if !drivers.any(|driver| driver.file_name().to_string_lossy().starts_with("lvp_icd")) {
        packages.extend(["mesa-vulkan-drivers", "libvulkan1"]);
    }
    packages
}

fn run_cargo_tests() -> Result<()> {
    if cfg!(target_os = "linux") {
        install("more software for the tests", &missing_packages())?;
    }
    let libraries = addon::libraries()?;
    let test = |arguments: &[&str]| run(cargo(&["test"]).args(arguments).env("FACETT_LIBRARY_DIR", &libraries));
    test(&["--package", "xtask"])?;
    if ignores_nothing() {
        return test(&["--no-fail-fast", "--", "--include-ignored"]);
    }
    test(&[])?;
    // Plain `cargo test` leaves these out, because it cannot install a driver.
    if cfg!(target_os = "linux") {
        test(&["--test", "cpp_programs", "--", "--ignored"])?;
    }
    test(&["--test", "gpu", "--", "--ignored"])
}

pub fn logs() -> PathBuf {
    target_dir().join("godot-tests")
}

/// Runs a test, and prints its name and verdict.
pub fn passes(name: &str, test: impl FnOnce() -> Result<()>) -> bool {
    let start = Instant::now();
    let outcome = test();
    println!("test {name} ... {} ({:.0?})", if outcome.is_ok() { "ok" } else { "FAILED" }, start.elapsed());
    outcome.inspect_err(|error| println!("{error:#}")).is_ok()
}

/// Returns what the script printed.
pub fn run_script(
    name: &str,
    mut command: Command,
    script: &Path,
    arguments: &[&str],
    limit: Duration,
) -> Result<String> {
    // Tests that run at once must not share `user://`. Those that follow each other gain from its shader cache.
    command.env("XDG_DATA_HOME", logs().join(std::thread::current().name().unwrap_or("user")));
    command.args(["--fixed-fps", "60", "--script"]).arg(script).arg("--").arg(logs().join(name)).args(arguments);
    let (outcome, output) = run_checked(&mut command, &logs().join(format!("{name}.log")), limit)?;
    outcome.with_context(|| output.clone())?;
    check_verdict(&output).map(|()| output)
}

/// Godot exits 0 after a leak too, which it reports after the script's verdict.
pub fn check_verdict(output: &str) -> Result<()> {
    let after_verdict = output.split_once("ALL CHECKS PASSED").map(|(_, rest)| rest);
    ensure!(after_verdict.is_some_and(|rest| !rest.contains("ERROR") && !rest.contains("leaked")), "{output}");
    Ok(())
}
