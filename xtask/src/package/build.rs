//! Builds the addon's library and libfacett for one platform.

use super::Platform;
use super::toolchain::{OLDEST_GLIBC, Toolchain};
use crate::shell::output;
use anyhow::{Context, Result, ensure};
use object::Object;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

const PACKAGES: [&str; 2] = ["facett-ffi", "facett-godot"];
const ADDON_LIMIT_MB: f64 = 25.0;

pub struct Built {
    pub toolchain: Toolchain,
    /// What a program that links the static library must link too, as the linker spells it.
    pub system_libraries: Vec<String>,
}

impl Built {
    pub fn new(platform: Platform) -> Result<Self> {
        let toolchain = Toolchain::find(platform)?;
        let messages = compile(&toolchain)?;
        let system_libraries = messages.lines().find_map(|line| {
            let message: Value = serde_json::from_str(line).ok()?;
            let libraries = message["message"]["message"].as_str()?.strip_prefix("native-static-libs:")?;
            Some(libraries.split_whitespace().map(String::from).collect())
        });
        let built = Self { toolchain, system_libraries: system_libraries.context("rustc named no system libraries")? };

        let size_mb = fs::metadata(built.shared_library("facett_godot"))?.len() as f64 / 1e6;
        println!("{}: the addon's library is {size_mb:.1} MB", platform.name());
        ensure!(size_mb <= ADDON_LIMIT_MB, "that is over the limit of {ADDON_LIMIT_MB} MB");
        if platform.is_linux() {
            ["facett_godot", "facett"].into_iter().try_for_each(|name| check_glibc(&built.shared_library(name)))?;
        }
        Ok(built)
    }

    pub fn platform(&self) -> Platform {
        self.toolchain.platform
    }

    pub fn shared_library(&self, name: &str) -> PathBuf {
        self.toolchain.products().join(self.platform().shared_library(name))
    }
}

/// Returns cargo's messages.
fn compile(toolchain: &Toolchain) -> Result<String> {
    let platform = toolchain.platform;
    let run = |verb, packages: &[&str], flags: &[String]| {
        let mut cargo = toolchain.cargo(verb)?;
        cargo.args(packages.iter().flat_map(|package| ["--package", package])).args(features(platform));
        if platform.triple().ends_with("windows-gnu") {
            // MinGW's linker keeps unused functions, which are a third of the addon.
            cargo.env("CARGO_PROFILE_RELEASE_LTO", "fat");
        }
        output(cargo.args(["--message-format", "json"]).args(flags).stderr(Stdio::inherit()))
    };
    if platform == Platform::Mac && !platform.has_native_tools() {
        let flags = [vec!["--".into()], toolchain.mac_linker_flags()?].concat();
        return PACKAGES.iter().map(|package| run("rustc", &[package], &flags)).collect();
    }
    run("build", &PACKAGES, &[])
}

/// The GPU producer links Metal, which only Apple's SDK has.
pub fn features(platform: Platform) -> &'static [&'static str] {
    match platform {
        Platform::Mac if !platform.has_native_tools() => {
            &["--no-default-features", "--features", "facett/archive,facett/readers,facett/vectors"]
        }
        _ => &[],
    }
}

fn check_glibc(library: &Path) -> Result<()> {
    let bytes = fs::read(library)?;
    let file = object::File::parse(&*bytes)?;
    let names = object::ObjectSection::data(&file.section_by_name(".dynstr").context("it has no dynamic strings")?)?;
    let versions = names.split(|&byte| byte == 0).filter_map(|name| str::from_utf8(name).ok()?.strip_prefix("GLIBC_"));
    let newest = versions.filter_map(|version| version.split('.').map(|part| part.parse().ok()).collect()).max();
    let newest: Vec<u32> = newest.with_context(|| format!("{} names no glibc", library.display()))?;
    ensure!(newest[..] <= OLDEST_GLIBC[..], "{} needs glibc {newest:?}", library.display());
    Ok(())
}
