//! The Rust toolchain and the linker that build for one platform.

use super::Platform;
use crate::shell::{install, output, require, root, run, target_dir};
use anyhow::{Context, Result, ensure};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const OLDEST_GLIBC: [u32; 2] = [2, 28];
const OLDEST_MACOS: &str = "11.0";
const ZIG_PACKAGES: [&str; 2] = ["ziglang==0.17.1", "cargo-zigbuild==0.24.1"];

pub struct Toolchain {
    pub platform: Platform,
    sysroot: PathBuf,
    /// It has the source of the platform's standard library, but no build of it.
    builds_std: bool,
}

impl Toolchain {
    /// The usual one, or for another platform the one in `$FACETT_CROSS_RUST`.
    pub fn find(platform: Platform) -> Result<Self> {
        let sysroot = match std::env::var_os("FACETT_CROSS_RUST").filter(|_| !platform.is_host()) {
            Some(folder) => std::path::absolute(folder)?,
            None => output(Command::new("rustc").args(["--print", "sysroot"]))?.trim().into(),
        };
        let (triple, libraries) = (platform.triple(), sysroot.join("lib/rustlib"));
        let builds_std = !libraries.join(triple).is_dir();
        ensure!(
            !builds_std || libraries.join("src/rust/library").is_dir(),
            "the Rust in {} cannot build for {}. Run `rustup target add {triple}`.",
            sysroot.display(),
            platform.name()
        );
        if triple.ends_with("windows-gnu") {
            require("x86_64-w64-mingw32-gcc", &["gcc-mingw-w64-x86-64-win32"])?;
        }
        Ok(Self { platform, sysroot, builds_std })
    }

    /// A cargo command in the release profile, such as `build` or `test`.
    pub fn cargo(&self, verb: &str) -> Result<Command> {
        let (platform, tools) = (self.platform, self.sysroot.join("bin"));
        let triple = platform.triple();
        // Zig links against an old glibc, and for macOS with no SDK.
        let uses_zig = platform != Platform::Windows && !platform.has_native_tools();
        let zig = uses_zig.then(zig_folder).transpose()?;
        let mut command = Command::new(zig.as_ref().map_or(tools.join("cargo"), |zig| zig.join("cargo-zigbuild")));
        let target = match OLDEST_GLIBC {
            [major, minor] if platform.is_linux() => format!("{triple}.{major}.{minor}"),
            _ => triple.into(),
        };
        command.current_dir(root()).args([verb, "--locked", "--release", "--target", &target]);
        command.arg("--target-dir").arg(self.target_dir());
        if self.builds_std {
            command.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std");
        }
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = [tools.clone()].into_iter().chain(zig).chain(std::env::split_paths(&path));
        command.env("PATH", std::env::join_paths(folders)?).env("CARGO", tools.join(format!("cargo{EXE_SUFFIX}")));
        // Panic messages would otherwise name the builder's home.
        let flags = format!("--print=native-static-libs\x1f--remap-path-prefix={}=cargo", cargo_home()?.display());
        command.env("CARGO_ENCODED_RUSTFLAGS", flags).env("CARGO_PROFILE_RELEASE_STRIP", "symbols");
        // `cargo xtask` points this at its own toolchain's libraries.
        command.env("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS).env_remove("LD_LIBRARY_PATH");
        Ok(command)
    }

    /// `RUSTC_BOOTSTRAP` changes build scripts, so builds with and without it would undo each other.
    fn target_dir(&self) -> PathBuf {
        target_dir().join(if self.builds_std { "package-with-std" } else { "package" })
    }

    /// Where `cargo("build")` puts the libraries.
    pub fn products(&self) -> PathBuf {
        self.target_dir().join(self.platform.triple()).join("release")
    }

    fn llvm_tool(&self, name: &str) -> Result<PathBuf> {
        let host = output(Command::new("rustc").arg("--print=host-tuple"))?;
        Ok(self.sysroot.join("lib/rustlib").join(host.trim()).join("bin").join(name))
    }

    /// Zig's linker for macOS exports every symbol and so drops none. This is LLVM's, with Zig's list of the system's.
    pub fn mac_linker_flags(&self) -> Result<Vec<String>> {
        let zig = output(
            Command::new(zig_folder()?.join("python")).args(["-c", "import ziglang; print(*ziglang.__path__)"]),
        )?;
        let (system, folder) =
            (Path::new(zig.trim()).join("lib/libc/darwin/libSystem.tbd"), self.target_dir().join("darwin"));
        // LLVM does not know this newer processor.
        let symbols = std::fs::read_to_string(system)?.replace("arm64e.x1", "arm64e");
        std::fs::create_dir_all(&folder)?;
        for name in ["System", "c", "m", "iconv"] {
            std::fs::write(folder.join(format!("lib{name}.tbd")), &symbols)?;
        }
        let linker = format!("-Clinker={}", self.llvm_tool("rust-lld")?.display());
        Ok(vec![linker, "-Clinker-flavor=ld64.lld".into(), format!("-Lnative={}", folder.display())])
    }

    /// LLVM's, which reads every platform's objects.
    pub fn objcopy(&self) -> Result<Command> {
        let mut command = Command::new(self.llvm_tool("rust-objcopy")?);
        // It does not find LLVM's library by itself.
        command.envs(["LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"].map(|name| (name, self.sysroot.join("lib"))));
        Ok(command)
    }
}

fn cargo_home() -> Result<PathBuf> {
    let usual = || std::env::home_dir().map(|home| home.join(".cargo"));
    std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(usual).context("set CARGO_HOME")
}

pub fn zig(arguments: &[&str]) -> Result<Command> {
    let mut command = Command::new(zig_folder()?.join("python"));
    command.args(["-m", "ziglang"]).args(arguments);
    Ok(command)
}

/// The programs of a Python environment that holds Zig, which is made on first use.
fn zig_folder() -> Result<PathBuf> {
    let home = target_dir().join(format!("tools/{}", ZIG_PACKAGES.join("-").replace("==", "-")));
    let folder = home.join(if cfg!(windows) { "Scripts" } else { "bin" });
    if !folder.join(format!("cargo-zigbuild{EXE_SUFFIX}")).is_file() {
        install_zig(&home, &folder).context("cannot install Zig, which needs Python 3 with venv and pip")?;
    }
    Ok(folder)
}

fn install_zig(home: &Path, programs: &Path) -> Result<()> {
    // Debian ships the part of venv that installs pip separately.
    if output(Command::new("python3").args(["-c", "import ensurepip"])).is_err() {
        install("Python's venv", &["python3-venv"])?;
    }
    eprintln!("Installing Zig in {}", home.display());
    run(Command::new("python3").args(["-m", "venv"]).arg(home))?;
    run(Command::new(programs.join("pip"))
        .args(["install", "--quiet", "--disable-pip-version-check"])
        .args(ZIG_PACKAGES))
}
