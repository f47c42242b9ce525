//! Tests of the packages in `dist/`, used as a customer would: outside the checkout.

mod crates;
mod foreign;
mod sdk;

pub use crates::CARGO_COMMANDS;

use crate::fresh;
use crate::godot::{Godot, OLDEST_FOR_TESTS};
use crate::package::{Platform, Toolchain};
use crate::shell::output;
use crate::suite::passes;
use anyhow::{Result, ensure};
use foreign::Machine;

type Test = fn(Platform) -> Result<()>;
type Applies = fn(Platform) -> bool;

const TESTS: [(&str, Applies, Test); 7] = [
    ("addon", is_linux_host, addon),
    ("samples", is_linux_host, sdk::samples),
    ("libraries", Machine::exists, sdk::libraries),
    ("link", |platform| !Machine::exists(platform), sdk::link_only),
    ("hash", Machine::exists, pinned_hashes),
    ("install", Platform::is_host, |_| crates::install()),
    ("dependent", Platform::is_host, |_| crates::depend()),
];

pub fn run_all(platforms: &[Platform], only: &[String]) -> Result<()> {
    let mut verdicts = Vec::new();
    for &platform in platforms {
        for (name, applies, test) in TESTS {
            if applies(platform) && (only.is_empty() || only.iter().any(|wanted| wanted == name)) {
                verdicts.push(passes(&format!("package {name}.{}", platform.name()), || test(platform)));
            }
        }
    }
    let names = TESTS.map(|(name, ..)| name);
    ensure!(only.iter().all(|name| names.contains(&&**name)), "the tests are {}", names.join(", "));
    ensure!(!verdicts.is_empty(), "none of those tests runs for those platforms on this machine");
    ensure!(!verdicts.contains(&false), "the packages' tests did not pass");
    Ok(())
}

/// These draw, which needs a virtual display.
fn is_linux_host(platform: Platform) -> bool {
    platform.is_host() && platform.is_linux()
}

fn addon(_: Platform) -> Result<()> {
    fresh::dropped_zip(&fresh::Project::new(&Godot::find_at_least(OLDEST_FOR_TESTS)?, "dropped")?)
}

/// The core's own test, built for the platform. It needs no package.
fn pinned_hashes(platform: Platform) -> Result<()> {
    let (machine, mut cargo) = (Machine::new(platform)?, Toolchain::find(platform)?.cargo("test")?);
    cargo.args(["--package", "facett", "--no-default-features", "--features", "geotiff", "--test", "field", "pinned"]);
    let printed = output(machine.runs_tests_of(&mut cargo))?;
    ensure!(printed.contains(" 1 passed"), "{printed}");
    Ok(())
}
