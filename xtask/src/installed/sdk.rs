//! Builds programs against an unpacked SDK, and runs them.

use super::foreign::Machine;
use crate::docs;
use crate::files::copy;
use crate::godot::on_a_display;
use crate::package::{self, Platform, zig};
use crate::shell::{install, missing_for_opengl, output, require, root, run_within};
use crate::suite::TIME_LIMIT;
use anyhow::{Result, ensure};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// What tests/package/host.c prints with terrain version 1, on every platform.
const HEIGHTS_HASH: &str = "da233d810976e156";

struct Sdk {
    home: TempDir,
    prefix: PathBuf,
}

impl Sdk {
    fn unpack(platform: Platform) -> Result<Self> {
        let home = TempDir::with_prefix("facett-sdk-")?;
        package::unpack(&package::sdk_archive(platform), home.path())?;
        copy(&root().join("tests/package"), &home.path().join("host"))?;
        Ok(Self { prefix: home.path().join(package::sdk_name(platform)), home })
    }

    /// Returns the folder of the programs.
    fn build_with_cmake(&self, source: &Path, options: &[String]) -> Result<PathBuf> {
        require("cmake", &["cmake"])?;
        let (build, programs) = (source.join("build"), source.join("programs"));
        let mut configure = Command::new("cmake");
        configure.arg("-S").arg(source).arg("-B").arg(&build).args(options).arg("-DCMAKE_BUILD_TYPE=Release");
        configure.arg(format!("-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE={}", programs.display()));
        output(configure.arg(format!("-DCMAKE_PREFIX_PATH={}", self.prefix.display())))?;
        output(Command::new("cmake").arg("--build").arg(build).args(["--config", "Release"]))?;
        Ok(programs)
    }

    /// What a program printed in an empty folder.
    fn run(&self, command: &mut Command) -> Result<String> {
        let (folder, log) = (TempDir::new_in(self.home.path())?, self.home.path().join("printed"));
        run_within(command.current_dir(folder.path()).stdout(File::create(&log)?), TIME_LIMIT)?;
        Ok(fs::read_to_string(log)?)
    }
}

pub fn libraries(platform: Platform) -> Result<()> {
    let (sdk, machine) = (Sdk::unpack(platform)?, Machine::new(platform)?);
    let programs = sdk.build_with_cmake(&sdk.home.path().join("host"), &machine.cmake_options)?;
    let extension = if platform == Platform::Windows { "exe" } else { "" };
    if platform == Platform::Windows {
        copy(&sdk.prefix.join("bin"), &programs)?;
    }
    for program in ["with_shared", "with_static"] {
        let hash = sdk.run(&mut machine.command(&programs.join(program).with_extension(extension)))?;
        ensure!(hash.trim() == HEIGHTS_HASH, "the heights' hash is {hash} {program}");
    }
    Ok(())
}

/// For a platform whose programs cannot run here.
pub fn link_only(platform: Platform) -> Result<()> {
    let sdk = Sdk::unpack(platform)?;
    let (system, processor) =
        platform.name().split_once('-').map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap_or_default();
    let shared =
        if platform == Platform::Windows { "facett.dll.lib".into() } else { platform.shared_library("facett") };
    let mut compiler = zig(&["cc", "-target", &format!("{processor}-{system}"), "host/host.c", "-o", "program", "-I"])?;
    compiler.arg(sdk.prefix.join("include")).arg(sdk.prefix.join("lib").join(shared));
    output(compiler.current_dir(sdk.home.path())).map(drop)
}

/// The samples that the SDK carries, built and run as the docs say.
pub fn samples(platform: Platform) -> Result<()> {
    install("GLFW", missing_for_opengl())?;
    require("cmake", &["cmake"])?;
    let sdk = Sdk::unpack(platform)?;
    docs::run_script("sdk.sh", on_a_display(Path::new("bash"))?.env("SDK", &sdk.prefix))
}
