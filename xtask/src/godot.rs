//! Finds Godot, or installs it.

use crate::package::Platform;
use crate::shell::{can_install, is_debian, require, root, run_within};
use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// What the addon needs.
const OLDEST: (u32, u32) = (4, 4);
/// The tests catch errors with `Logger`.
pub const OLDEST_FOR_TESTS: (u32, u32) = (4, 5);
const INSTALL_FOLDER: &str = "/opt/facett-godot";
const PLACES: [&str; 4] = ["godot", "godot4", "/Applications/Godot.app", "/opt/facett-godot/godot"];
const HOW_TO_GET: &str = "Download Godot 4.6 (the standard build) from https://godotengine.org/download, and put it on \
    the PATH as `godot` or set GODOT to its path.";

pub struct Godot {
    program: PathBuf,
    /// Such as `4.6.1.stable.official.14d19694e`.
    version: String,
}

pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// On a virtual display if there is no real one.
pub fn on_a_display(program: &Path) -> Result<Command> {
    if has_display() {
        return Ok(Command::new(program));
    }
    require("xvfb-run", &["xvfb", "xauth"])?;
    let mut command = Command::new("xvfb-run");
    command.args(["--auto-servernum", "--server-args=-screen 0 1920x1080x24"]).arg(program);
    Ok(command)
}

impl Godot {
    pub fn find() -> Result<Self> {
        Self::find_at_least(OLDEST)
    }

    pub fn find_at_least(oldest: (u32, u32)) -> Result<Self> {
        if let Some(named) = std::env::var_os("GODOT").filter(|path| !path.is_empty()) {
            return Self::at(named.as_ref(), oldest).map_err(|fault| anyhow!("GODOT: {fault:#}. {HOW_TO_GET}"));
        }
        let mut fault = anyhow!("Godot was not found");
        for place in PLACES.map(Path::new).into_iter().filter(|place| program_at(place).is_ok()) {
            match Self::at(place, oldest) {
                Ok(godot) => return Ok(godot),
                Err(its_own) => fault = its_own,
            }
        }
        Self::at(&install(&fault)?, oldest)
    }

    fn at(place: &Path, (major, minor): (u32, u32)) -> Result<Self> {
        let program = program_at(place)?;
        let output = Command::new(&program).args(["--headless", "--version"]).output();
        let output = output.with_context(|| format!("cannot run {}", program.display()))?;
        let version = String::from_utf8_lossy(&output.stdout).trim().lines().last().unwrap_or_default().to_owned();
        let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
        let found = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
        ensure!(
            found >= (major, minor),
            "{} is version `{version}`, and this needs Godot {major}.{minor} or later",
            program.display()
        );
        Ok(Self { program, version })
    }

    /// The program that an exported game is made from.
    pub fn export_template(&self) -> Result<PathBuf> {
        ensure!(Platform::Linux.is_host(), "the game is exported for x86-64 Linux");
        if let Some(named) = std::env::var_os("GODOT_TEMPLATE") {
            return Ok(std::path::absolute(named)?);
        }
        let data = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from);
        let data = data.or_else(|| Some(std::env::home_dir()?.join(".local/share"))).unwrap_or_default();
        let release = self.version.split(".official").next().unwrap_or_default();
        let by_editor = data.join("godot/export_templates").join(release).join("linux_release.x86_64");
        let by_us = self.program.with_file_name("usr/bin/godot-template-release");
        [by_us, by_editor].into_iter().find(|template| template.is_file()).context(
            "there is no export template. Install it with Editor > Manage Export Templates, or set GODOT_TEMPLATE to \
             the path of linux_release.x86_64",
        )
    }

    pub fn headless(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("--headless").arg("--path").arg(project);
        command
    }

    pub fn drawing(&self, project: &Path, renderer: &str) -> Result<Command> {
        let mut command = on_a_display(&self.program)?;
        if !has_display() {
            command.args(["--audio-driver", "Dummy"]);
        }
        command.arg("--path").arg(project).args(["--rendering-method", renderer]);
        Ok(command)
    }
}

/// Returns the verdict and the output, which is also kept in `log`.
pub fn run_checked(command: &mut Command, log: &Path, limit: Duration) -> Result<(Result<()>, String)> {
    fs::create_dir_all(log.parent().unwrap_or(log))?;
    let file = File::create(log)?;
    let outcome = run_within(command.stdout(file.try_clone()?).stderr(file), limit);
    let output = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    Ok((outcome.and_then(|()| check_output(&output)), output))
}

/// Godot exits 0 after a broken script, a broken shader or a panic.
fn check_output(output: &str) -> Result<()> {
    let marks = ["SCRIPT ERROR", "SHADER ERROR", "Shader compilation failed", "[panic", "panicked"];
    match output.lines().find(|line| marks.iter().any(|mark| line.contains(mark))) {
        Some(line) => bail!("Godot printed: {line}"),
        None => Ok(()),
    }
}

/// A name on the PATH, a path, or a Mac's application.
fn program_at(place: &Path) -> Result<PathBuf> {
    let program = if place.is_dir() && place.extension().is_some_and(|extension| extension == "app") {
        place.join("Contents/MacOS/Godot")
    } else {
        place.into()
    };
    which::which(program).ok().with_context(|| format!("{} is not a program", place.display()))
}

/// `fault` is why no Godot on the machine will do.
fn install(fault: &Error) -> Result<PathBuf> {
    let script = root().join("tools/install-godot");
    ensure!(is_debian() && Platform::Linux.is_host(), "{fault:#}. {HOW_TO_GET}");
    ensure!(can_install(), "{fault:#}. {HOW_TO_GET} Or install it with: sudo {script:?} {INSTALL_FOLDER}");
    eprintln!("{fault:#}. Installing it in {INSTALL_FOLDER}, which takes a minute or two.");
    let output = Command::new("bash").arg(script).arg(INSTALL_FOLDER).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "installing Godot failed. {HOW_TO_GET}");
    Ok(String::from_utf8(output.stdout)?.trim().into())
}

#[test]
fn a_script_shader_or_panic_error_fails_a_run() {
    for line in ["SCRIPT ERROR: Invalid call.", "SHADER ERROR: Unknown identifier.", "ERROR: [panic src/a.rs:1] oh"] {
        assert!(check_output(&format!("Godot Engine\n{line}\ndone\n")).is_err(), "{line}");
    }
    assert!(check_output("Godot Engine\nWARNING: Could not set V-Sync mode\n").is_ok());
}
