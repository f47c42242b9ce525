//! The crates as cargo fetches it from a git URL.

use crate::files::copy;
use crate::shell::{cargo, output, root, target_dir};
use anyhow::{Result, ensure};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

/// Of `moonlike` at 23.5, 0.7, with terrain version 1.
const HEIGHT_M: &str = "-2073.19";

const INSTALL: &str = "install --locked --git URL facett-cli";
const ADD: &str = "add --git URL facett";
/// As the docs have them.
pub const CARGO_COMMANDS: [&str; 2] = [INSTALL, ADD];

/// Commits the checkout to a repository of its own, as it may be shallow or have changes.
fn url() -> Result<String> {
    let repository = target_dir().join("from-git/facett.git");
    output(Command::new("git").args(["init", "--quiet", "--bare"]).arg(&repository))?;
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.current_dir(root()).env("GIT_DIR", &repository).env("GIT_WORK_TREE", root());
        output(git.args(["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]).args(arguments))
    };
    git(&["add", "--all"])?;
    if !git(&["status", "--porcelain"])?.is_empty() {
        git(&["commit", "--quiet", "--no-verify", "--message", "The checkout"])?;
    }
    Ok(format!("file:///{}", repository.to_string_lossy().replace('\\', "/").trim_start_matches('/')))
}

/// Unoptimised, in a folder that both tests share, as each would otherwise take minutes.
fn cargo_in(home: &TempDir, arguments: &[&str]) -> Command {
    let mut command = cargo(arguments);
    command.args(["--quiet", "--config", "profile.dev.opt-level=0", "--config", "profile.dev.debug=false"]);
    command.current_dir(home.path()).env("CARGO_TARGET_DIR", target_dir().join("from-git"));
    command
}

fn from_git(home: &TempDir, line: &str) -> Result<Command> {
    let url = url()?;
    Ok(cargo_in(home, &line.split(' ').map(|word| if word == "URL" { &url } else { word }).collect::<Vec<_>>()))
}

pub fn install() -> Result<()> {
    let home = TempDir::new()?;
    output(from_git(&home, INSTALL)?.args(["--debug", "--root", "."]))?;
    fs::write(home.path().join("points.csv"), "lon,lat\n23.5,0.7\n")?;
    let mut facett = Command::new(home.path().join("bin/facett"));
    let printed = output(facett.args(["height", "moonlike", "--points", "points.csv"]).current_dir(home.path()))?;
    ensure!(printed.contains(HEIGHT_M), "{printed}");
    Ok(())
}

/// With no lock file, so it takes the newest dependencies, as a user's new crate does.
pub fn depend() -> Result<()> {
    let home = TempDir::new()?;
    fs::write(home.path().join("Cargo.toml"), "[package]\nname = 'game'\nedition = '2024'\n")?;
    copy(&root().join("tests/package/dependent.rs"), &home.path().join("src/main.rs"))?;
    output(&mut from_git(&home, ADD)?)?;
    let printed = output(&mut cargo_in(&home, &["run"]))?;
    ensure!(printed.contains(HEIGHT_M), "{printed}");
    Ok(())
}
