//! Finds Godot, or installs it.

use crate::shell::{can_install, require, root, run_within};
use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// What the addon needs.
const OLDEST: (u32, u32) = (4, 4);
/// The tests catch errors with `Logger`.
pub const OLDEST_FOR_TESTS: (u32, u32) = (4, 5);
const INSTALL_FOLDER: &str = "/opt/facett-godot";
const HOW_TO_GET: &str = "Download Godot 4.6 (the standard build) from https://godotengine.org/download, and put it on \
    the PATH as `godot` or set GODOT to its path.";

pub struct Godot(PathBuf);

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
        let named = std::env::var_os("GODOT").filter(|path| !path.is_empty()).map(PathBuf::from);
        let installed = Path::new(INSTALL_FOLDER).join("godot");
        let found = named.or_else(|| {
            [Path::new("godot"), Path::new("godot4"), &installed].iter().find_map(|name| which::which(name).ok())
        });
        let godot = Self(found.map_or_else(install, Ok)?);
        godot.check_version(oldest)?;
        Ok(godot)
    }

    fn check_version(&self, (major, minor): (u32, u32)) -> Result<()> {
        let output = Command::new(&self.0).args(["--headless", "--version"]).output();
        let output = output.with_context(|| format!("cannot run {}. {HOW_TO_GET}", self.0.display()))?;
        let version = String::from_utf8_lossy(&output.stdout).trim().lines().last().unwrap_or_default().to_owned();
        let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
        let found = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
        ensure!(
            found >= (major, minor),
            "{} is version `{version}`, and this needs {major}.{minor} or later. {HOW_TO_GET}",
            self.0.display()
        );
        Ok(())
    }

    /// The program that an exported game is made from.
    pub fn export_template(&self) -> Result<PathBuf> {
        let installed = self.0.with_file_name("usr/bin/godot-template-release");
        let template = std::env::var_os("GODOT_TEMPLATE").map_or(installed, PathBuf::from);
        ensure!(
            template.is_file(),
            "there is no export template at {}. Set GODOT_TEMPLATE to the path of Godot's linux_release.x86_64, or \
             remove {INSTALL_FOLDER} to have it installed afresh.",
            template.display()
        );
        Ok(template)
    }

    pub fn headless(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.0);
        command.arg("--headless").arg("--path").arg(project);
        command
    }

    pub fn drawing(&self, project: &Path, renderer: &str) -> Result<Command> {
        let mut command = on_a_display(&self.0)?;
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

fn install() -> Result<PathBuf> {
    let script = root().join("tools/install-godot");
    ensure!(
        can_install() && cfg!(target_arch = "x86_64"),
        "Godot was not found. {HOW_TO_GET} On x86-64 Debian, this installs it instead: sudo {} {INSTALL_FOLDER}",
        script.display()
    );
    eprintln!("Installing Godot in {INSTALL_FOLDER}");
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
