//! Compiles and runs a platform's programs: directly, or on Linux under qemu or Wine.

use crate::package::Platform;
use crate::shell::{output, require, root, target_dir};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

const MINGW: &str = "x86_64-w64-mingw32-gcc";

#[derive(Default)]
pub struct Machine {
    pub cmake_options: Vec<String>,
    /// What comes before a program's name.
    emulator: &'static [&'static str],
    settings: Vec<(&'static str, PathBuf)>,
    runner_variable: String,
}

impl Machine {
    pub fn exists(platform: Platform) -> bool {
        platform.is_host() || (Platform::Linux.is_host() && platform != Platform::Mac)
    }

    pub fn new(platform: Platform) -> Result<Self> {
        let cross =
            |system, compiler| vec![format!("-DCMAKE_SYSTEM_NAME={system}"), format!("-DCMAKE_C_COMPILER={compiler}")];
        let runner_variable = format!("CARGO_TARGET_{}_RUNNER", platform.triple().replace('-', "_").to_uppercase());
        match platform {
            Platform::LinuxArm if !platform.is_host() => {
                require("qemu-aarch64", &["qemu-user"])?;
                require("aarch64-linux-gnu-gcc", &["gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"])?;
                let emulator = &["qemu-aarch64", "-cpu", "cortex-a72", "-L", "/usr/aarch64-linux-gnu"];
                Ok(Self {
                    cmake_options: cross("Linux", "aarch64-linux-gnu-gcc"),
                    emulator,
                    runner_variable,
                    settings: vec![],
                })
            }
            Platform::Windows if !platform.is_host() => {
                let settings = wine_settings()?;
                Ok(Self { cmake_options: cross("Windows", MINGW), emulator: &["wine"], runner_variable, settings })
            }
            _ => Ok(Self::default()),
        }
    }

    pub fn command(&self, program: &Path) -> Command {
        let mut words = self.emulator.iter().map(Path::new).chain([program]);
        let mut command = Command::new(words.next().unwrap_or(program));
        // Cargo's search path would outrank the program's own.
        command.args(words).envs(self.settings.clone()).env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn runs_tests_of<'a>(&self, cargo: &'a mut Command) -> &'a mut Command {
        let runner = (!self.emulator.is_empty()).then(|| (&self.runner_variable, self.emulator.join(" ")));
        cargo.envs(runner).envs(self.settings.clone())
    }
}

fn wine_settings() -> Result<Vec<(&'static str, PathBuf)>> {
    require("wine", &["wine", "wine64"])?;
    require(MINGW, &["gcc-mingw-w64-x86-64-win32"])?;
    let home = target_dir().join("tools/wine");
    std::fs::create_dir_all(&home)?;
    let mut compiler = Command::new(MINGW);
    compiler.args(["-shared", "-Wall", "-Wextra", "-Werror"]).arg(root().join("tests/package/wine_random.c"));
    output(compiler.arg("-o").arg(home.join("bcryptprimitives.dll")).arg("-ladvapi32"))?;
    // Wine would otherwise offer to download .NET and a browser.
    let quiet = [("WINEDLLOVERRIDES", "mscoree,mshtml=".into()), ("WINEDEBUG", "-all".into())];
    Ok([("WINEPREFIX", home.join("prefix")), ("WINEPATH", home)].into_iter().chain(quiet).collect())
}
