//! The test suite: cargo's tests, which include the C ones, and then the scripts in real Godot.

use crate::addon;
use crate::godot::{Godot, OLDEST_FOR_TESTS, run_checked};
use crate::shell::{cargo, install, require, root, run, target_dir};
use anyhow::{Result, ensure};
use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

const RENDERERS: [&str; 3] = ["forward_plus", "mobile", "gl_compatibility"];
const HEADLESS: &str = "headless";

pub fn run_all(only: Option<&str>) -> Result<()> {
    let godot = Godot::find_at_least(OLDEST_FOR_TESTS)?;
    if only.is_none() {
        run_cargo_tests()?;
    }
    let project = root().join("tests/godot");
    addon::install_in(&project)?;

    let (mut passed, mut failed) = (0, 0);
    for (folder, renderers) in [("logic", &[HEADLESS][..]), ("pictures", &RENDERERS)] {
        let mut scripts: Vec<String> = fs::read_dir(project.join(folder))?
            .flatten()
            .map(|entry| entry.file_name().to_string_lossy().into())
            .collect();
        scripts.retain(|script| script.ends_with(".gd"));
        scripts.sort();
        for (script, &renderer) in
            scripts.iter().flat_map(|script| renderers.iter().map(move |renderer| (script, renderer)))
        {
            let name = format!("{}.{renderer}", script.trim_end_matches(".gd"));
            if only.is_some_and(|only| !name.contains(only)) {
                continue;
            }
            let mut command =
                if renderer == HEADLESS { godot.headless(&project) } else { godot.drawing(&project, renderer)? };
            command.args(["--fixed-fps", "60", "--script", &format!("{folder}/{script}")]);
            *if run_script(&name, &mut command)? { &mut passed } else { &mut failed } += 1;
        }
    }
    println!("godot: {passed} passed, {failed} failed");
    ensure!(failed == 0 && passed > 0, "the Godot tests did not pass");
    Ok(())
}

fn run_cargo_tests() -> Result<()> {
    if cfg!(target_os = "linux") {
        for (program, package) in [("cc", "gcc"), ("c++", "g++"), ("nm", "binutils"), ("make", "make")] {
            require(program, &[package])?;
        }
        // Another driver's file may be there without its hardware.
        let mut drivers = fs::read_dir("/usr/share/vulkan/icd.d").into_iter().flatten().flatten();
        if !drivers.any(|driver| driver.file_name().to_string_lossy().starts_with("lvp_icd")) {
            install("lavapipe, a software Vulkan driver,", &["mesa-vulkan-drivers", "libvulkan1"])?;
        }
    }
    if std::env::var_os("FACETT_TEST_DATA").is_some() {
        return run(&mut cargo(&["test", "--no-fail-fast", "--", "--include-ignored"]));
    }
    run(&mut cargo(&["test"]))?;
    // Plain `cargo test` leaves these out, because it cannot install a driver.
    run(&mut cargo(&["test", "--test", "gpu", "--", "--ignored"]))
}

/// Godot exits 0 after a leak too, which it reports after the script's verdict.
fn run_script(name: &str, command: &mut Command) -> Result<bool> {
    let folder = target_dir().join("godot-tests");
    let (log, start) = (folder.join(format!("{name}.log")), Instant::now());
    let (outcome, output) = run_checked(command.arg("--").arg(folder.join(name)), &log, Duration::from_secs(600))?;
    let after_verdict = output.split_once("ALL CHECKS PASSED").map(|(_, rest)| rest);
    let has_passed =
        outcome.is_ok() && after_verdict.is_some_and(|rest| !rest.contains("ERROR") && !rest.contains("leaked"));
    println!("test godot {name} ... {} ({:.0?})", if has_passed { "ok" } else { "FAILED" }, start.elapsed());
    if !has_passed {
        println!("{output}{}", outcome.err().map(|error| error.to_string()).unwrap_or_default());
    }
    Ok(has_passed)
}
