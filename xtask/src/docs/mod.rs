//! Runs every fenced block of the Markdown pages, and checks their links. docs/development.md says how.

mod faults;
mod manual;
mod page;

pub use manual::Manual;

use crate::addon;
use crate::shell::{cargo, output, root};
use crate::suite::{TIME_LIMIT, logs};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use tempfile::TempDir;

type Test = fn() -> Result<()>;

/// Those that need no Godot and no package.
pub const TESTS: &[(&str, Test)] = &[
    #[cfg(unix)]
    ("docs.commands", || run_with_build("commands.sh")),
    #[cfg(unix)]
    ("docs.programs", || run_with_build("programs.sh")),
    ("docs.pages", check_pages),
];

fn check_pages() -> Result<()> {
    let faults = faults::faults(&Manual::read()?, &fs::read_to_string(root().join(".ci/run"))?);
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

/// Has `bash` run a script of `tests/docs/`, in a new folder that holds all the hosts.
pub fn run_script(script: &str, bash: &mut Command) -> Result<()> {
    let folder = TempDir::with_prefix("facett docs ")?;
    Manual::read()?.write_hosts("", folder.path())?;
    bash.arg(script).current_dir(folder.path()).stdin(Stdio::null());
    bash.env("REPOSITORY", root()).env("FACETT_CACHE_DIR", folder.path().join("cache")).env_remove("FACETT_CACHE");
    let (outcome, output) = crate::godot::run_checked(bash, &logs().join(format!("docs.{script}.log")), TIME_LIMIT)?;
    outcome.context(output)
}

/// With the command, the crate and the C library that the other tests use.
#[cfg(unix)]
fn run_with_build(script: &str) -> Result<()> {
    let messages = output(&mut cargo(&["test", "--no-run", "--test", "command", "--message-format", "json"]))?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let ours: Vec<_> = messages.filter(|message| message["target"]["name"] == "facett").collect();
    let built = |kind: &str| -> Result<PathBuf> {
        let file = ours.iter().find(|message| message["target"]["kind"][0] == kind).map(|ours| &ours["filenames"][0]);
        Ok(file.and_then(Value::as_str).with_context(|| format!("cargo built no {kind} named facett"))?.into())
    };
    let mut bash = Command::new("bash");
    bash.env("FACETT", built("bin")?).env("CRATE", built("lib")?).env("LIBRARIES", addon::libraries()?);
    run_script(script, &mut bash)
}
