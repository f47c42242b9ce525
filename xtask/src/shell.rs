//! Running other programs.

use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use wait_timeout::ChildExt;

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace").into()
}

pub fn target_dir() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn cargo(arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root()).args(arguments);
    command
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// What the command printed on stdout. A failure shows all that it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output.status.success(), "{stdout}{stderr}\n{command:?} ended with {}", output.status);
    Ok(stdout.into())
}

/// For Godot, which an error dialog would hold for ever.
pub fn run_within(command: &mut Command, limit: Duration) -> Result<()> {
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    match child.wait_timeout(limit)? {
        Some(status) if status.success() => Ok(()),
        Some(status) => bail!("{command:?} ended with {status}"),
        None => {
            // Under xvfb-run, Godot and the X server are children of the process that we hold.
            let _ = Command::new("pkill").args(["-P", &child.id().to_string()]).status();
            child.kill()?;
            child.wait()?;
            bail!("{command:?} was still running after {limit:?}")
        }
    }
}

pub fn is_debian() -> bool {
    std::fs::read_to_string("/etc/os-release").is_ok_and(|text| text.lines().any(|line| line == "ID=debian"))
}

/// Whether this is a Debian on which we may install packages.
pub fn can_install() -> bool {
    is_debian() && Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0")
}

/// Makes sure that a program is on the PATH, by installing Debian's packages where it can.
pub fn require(program: &str, packages: &[&str]) -> Result<()> {
    which::which(program).map(drop).or_else(|_| install(&format!("`{program}`"), packages))
}

/// Debian's packages for the C++ viewer, unless it has what it needs.
pub fn missing_for_opengl() -> &'static [&'static str] {
    match output(Command::new("pkg-config").args(["glfw3", "gl"])) {
        Ok(_) => &[],
        Err(_) => &["pkg-config", "libglfw3-dev", "libgl-dev", "libgl1-mesa-dri"],
    }
}

pub fn install(what: &str, packages: &[&str]) -> Result<()> {
    if packages.is_empty() {
        return Ok(());
    }
    ensure!(can_install(), "{what} is needed. On Debian or Ubuntu: sudo apt-get install {}", packages.join(" "));
    eprintln!("Installing {what} with apt: {}", packages.join(" "));
    let apt =
        |arguments: &[&str]| output(Command::new("apt-get").env("DEBIAN_FRONTEND", "noninteractive").args(arguments));
    apt(&["update", "-qq"])?;
    apt(&[&["install", "-y", "-qq"], packages].concat()).map(drop)
}
